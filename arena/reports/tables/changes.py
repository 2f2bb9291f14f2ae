"""What changed and what is still wrong: as changes.md, as the text of a mail, and as a table."""

from collections.abc import Container, Mapping
from datetime import UTC, datetime, timedelta

import pandas as pd

from arena.reports.tables.text import escaped
from arena.reports.words.forfeits import forfeit_in_words
from arena.reports.words.verdicts import claim_title, verdict_name
from arena.standings.changes import PROBLEMS, Change, Changes, Kind
from arena.store.attempts import Attempt
from arena.store.runs import ClaimId, PastRun
from arena.text.language import N_, _, listed
from arena.text.wording import amount, one_line, percent, points, printable

_MOST_ITEMS = 6  # changes.md is short enough to paste into a chat
_MISSED_NIGHT = timedelta(hours=20)  # less than a day, as last night's run ended later than it began

_TITLES: dict[Kind, str] = {
    "new_bot": N_("New bots"),
    "changed_bot": N_("Changed bots"),
    "removed_bot": N_("Removed bots"),
    "changed_setting": N_("Changed settings"),
    "new_forfeits": N_("New forfeits"),
    "no_more_forfeits": N_("No longer forfeiting"),
    "changed_verdict": N_("Changed verdicts"),
    "score_fell": N_("Score fell"),
    "score_rose": N_("Score rose"),
    "win_rate_fell": N_("Win rate fell"),
    "win_rate_rose": N_("Win rate rose"),
    "forfeits": N_("Forfeiting"),
    "unexpected_verdict": N_("Claims not as expected"),
}
# By the ids of `settings_digests`.
_SETTINGS = {"rule sets": N_("rule sets"), "starts": N_("starts"), "games": N_("games"), "limits": N_("limits")}
_MOVES: tuple[Kind, ...] = ("score_fell", "score_rose", "win_rate_fell", "win_rate_rose")


def sections(
    changes: Changes, names: Mapping[str, str] | None = None, quotable: Container[str] | None = None
) -> dict[str, list[str]]:
    """The items under each title. A published page gives public `names`, and the rule sets where it may quote a bot."""
    found = {}
    for kind, title in _TITLES.items():
        items = changes.of_kind(kind)
        if names is not None and kind != "changed_setting":
            items = [_renamed(change, names) for change in items if _bot_of(change) in names]
            items.sort(key=_bot_of)  # the order of the real names would give them away
        if kind in _MOVES:
            items.sort(key=lambda change: -abs(change.now - change.before))
        if items:
            found[_(title)] = [_with_cause(change, quotable) for change in items]
    return found


def changes_markdown(name: str, changes: Changes, public_rule_sets: Container[str]) -> str:
    """A nightly job publishes this as its summary, so an error is quoted only under a rule set that is public."""
    found = sections(changes, quotable=public_rule_sets)
    lines = [f"- **{title}**: {listed(map(escaped, items), most=_MOST_ITEMS)}" for title, items in found.items()]
    paragraphs = [f"# {_heading(escaped(name), changes.run)}", _opening(changes), "\n".join(lines)]
    return "\n\n".join(filter(None, [*paragraphs, basis_of_win_rates(changes)])) + "\n"


def changes_text(name: str, changes: Changes, unfinished: Attempt | None) -> str:
    """The mail is empty if nothing changed and nothing is wrong, so that cron sends no mail."""
    if unfinished:  # the changes are then those of an earlier night
        return f"{_unfinished_run(one_line(name), unfinished)}\n"
    warning = _missing_run(changes.run)
    if not changes.items and not warning:
        return ""
    paragraphs = [_heading(one_line(name), changes.run), warning]
    if changes.items:
        lines = []
        for title, items in sections(changes).items():
            lines += [title, *(f"  {one_line(item)}" for item in items)]
        paragraphs += [_opening(changes), "\n".join(lines), basis_of_win_rates(changes)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def changes_table(changes: Changes) -> pd.DataFrame:
    rows = []
    for change in changes.items:
        is_setting = change.kind == "changed_setting"
        bot = "" if is_setting else _bot_of(change)
        about = _subject(change) if is_setting or isinstance(change.subject, ClaimId) else ""
        if change.cause:
            about = forfeit_in_words(*change.cause, may_quote=True)
        now = change.now.rank if change.kind == "new_bot" else change.now
        rows.append((change.kind, bot, about, change.before, now))
    return pd.DataFrame(rows, columns=["kind", "bot", "about", "before", "now"], dtype=object)


def basis_of_win_rates(changes: Changes) -> str:
    """Say why the listed win rates are not those of the leaderboard, if any are listed."""
    if changes.of_kind("win_rate_fell", "win_rate_rose"):
        return _("These win rates are against the opponents that played in both runs and were not changed.")
    return ""


def setting_name(setting: str) -> str:
    return _(_SETTINGS[setting]) if setting in _SETTINGS else setting


def _heading(name: str, run: PastRun) -> str:
    return _("{name}: run {number}, {date}", name=name, number=run.number, date=run.date[:10])


def _opening(changes: Changes) -> str:
    if changes.before is None:
        return _("This is the first run, so there is nothing to compare it with.")
    number = changes.before.number
    date = changes.before.date[:10]
    if not changes.items:
        return _("No changes since run {number} of {date}.", number=number, date=date)
    if changes.items == changes.of_kind(*PROBLEMS):
        return _("As in run {number} of {date}, this is still wrong:", number=number, date=date)
    return _("Since run {number} of {date}:", number=number, date=date)


def _unfinished_run(name: str, attempt: Attempt) -> str:
    when = {"date": f"{attempt.began:%Y-%m-%d}", "time": f"{attempt.began:%H:%M}"}
    if attempt.error:
        heading = _("{name}: the run of {date} at {time} UTC has failed.", name=name, **when)
        return f"{heading}\n\n{printable(attempt.error)}"
    return _(
        "{name}: the run of {date} at {time} UTC has not finished. It was stopped, or is still going.",
        name=name,
        **when,
    )


def _missing_run(latest: PastRun) -> str:
    age = datetime.now(UTC) - datetime.fromisoformat(latest.date)
    if age > _MISSED_NIGHT:
        return _("No run has finished in the last {hours:,} hours.", hours=age // timedelta(hours=1))
    return ""


def _bot_of(change: Change) -> str:
    return change.subject.bot if isinstance(change.subject, ClaimId) else change.subject


def _renamed(change: Change, names: Mapping[str, str]) -> Change:
    name = names[_bot_of(change)]
    return change._replace(subject=change.subject._replace(bot=name) if isinstance(change.subject, ClaimId) else name)


def _subject(change: Change) -> str:
    if isinstance(change.subject, ClaimId):
        return claim_title(*change.subject)
    return setting_name(change.subject) if change.kind == "changed_setting" else change.subject


def _with_cause(change: Change, quotable: Container[str] | None) -> str:
    if change.cause is None:
        return _in_words(change)
    rule_set, forfeit = change.cause
    cause = forfeit_in_words(rule_set, forfeit, may_quote=quotable is None or rule_set.name in quotable)
    return _("{place}: {problem}", place=_in_words(change), problem=cause)


def _in_words(change: Change) -> str:
    subject = _subject(change)
    match change.kind:
        case "new_bot" if change.now.rank:
            rank, win_rate = change.now
            return _("{bot} (rank {rank}, {win_rate})", bot=subject, rank=rank, win_rate=percent(win_rate))
        case "new_forfeits":
            return _("{bot} ({now}, was {before})", bot=subject, now=amount(change.now), before=amount(change.before))
        case "forfeits":
            return _("{bot} ({value})", bot=subject, value=amount(change.now))
        case "score_fell" | "score_rose" | "win_rate_fell" | "win_rate_rose":
            shown = points if change.kind in ("score_fell", "score_rose") else percent
            return _("{bot} ({before} to {now})", bot=subject, before=shown(change.before), now=shown(change.now))
        case "changed_verdict":
            now, before = (verdict_name(each) if each else _("not claimed") for each in (change.now, change.before))
            return _("{claim} (now {now}, was {before})", claim=subject, now=now, before=before)
        case "unexpected_verdict" if change.score is not None:
            verdict = verdict_name(change.now)
            return _(
                "{claim} ({verdict}: it scores {score})", claim=subject, verdict=verdict, score=points(change.score)
            )
        case "unexpected_verdict":
            return _("{claim} ({verdict})", claim=subject, verdict=verdict_name(change.now))
    return subject
