"""The leaderboard and the win rates, for a terminal and as Markdown."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import pandas as pd

from arena.reports.tables.by_rule_set import by_rule_set, descriptions, entries_by_level
from arena.reports.tables.text import Block, Heading, Legend, Table, Verbatim, as_markdown
from arena.reports.words.forfeits import cause_in_words
from arena.reports.words.levels import rule_set_in_words
from arena.reports.words.statements import claim_blocks, statement_blocks
from arena.standings.columns import Column, meanings
from arena.standings.tables import Standings
from arena.text.language import N_, _, plural
from arena.text.wording import amount, percent

SHOWN_BOTS = 50
_TERMINAL_RULE_SETS = 8
_MARKDOWN_RULE_SETS = 20
_TERMINAL_STATEMENTS = 20
_TERMINAL_MATRIX_BOTS = 8
_MATRIX_BOTS = 20
_NAMED_COLUMNS = 12

_RANKED_BY = {
    "score": N_("Rank goes by score, and equal scores share a rank."),
    "win_rate": N_("Rank goes by win rate."),
    "elo": N_("Rank goes by the Elo rating, which allows for the strength of each bot's opponents."),
}
_MERITS = {"score": N_("the score"), "win_rate": N_("the win rate"), "elo": N_("the Elo rating")}


def summary(standings: Standings) -> list[Block]:
    """Make the tables that the terminal shows after a run."""
    manifest = standings.manifest
    columns = [each for each in standings.columns("terminal") if each.name != "elo" or "elo" in standings.ranking.by]
    blocks: list[Block] = [_scope(standings), *_by_rule_set(standings, _TERMINAL_RULE_SETS)]
    blocks += [*_leaderboard(standings, columns), Verbatim("\n".join(ranking_notes(standings)))]
    if levels := entries_by_level(standings.store):
        blocks.append(levels)
    elif standings.played and len(standings.bots) <= _TERMINAL_MATRIX_BOTS:
        blocks += [_("How often the row's bot beat the column's."), _matrix(standings, standings.leaderboard)]
    if forfeits := _forfeits(standings):
        blocks.append(Verbatim(forfeits))
    if manifest.all_claims:
        blocks += statement_blocks(manifest, _TERMINAL_STATEMENTS)
    return blocks


def leaderboard_markdown(standings: Standings) -> str:
    manifest, columns = standings.manifest, standings.columns()
    blocks: list[Block] = [Heading(_("Leaderboard: {name}", name=manifest.name), level=1), _scope(standings)]
    if manifest.all_claims:
        blocks += [Heading(_("Claims")), *statement_blocks(manifest)]
    if first_table := _by_rule_set(standings, _MARKDOWN_RULE_SETS):
        blocks += [Heading(_("By rule set")), *first_table]
    if manifest.all_claims or first_table:
        blocks.append(Heading(_("Overall")))
    blocks += [*_leaderboard(standings, columns, most=len(standings.bots)), " ".join(ranking_notes(standings))]
    blocks.append(Legend(meanings(columns)))
    if not first_table and (about := descriptions(standings)):
        blocks += [Heading(_("The bots")), Legend(about)]
    if levels := entries_by_level(standings.store):
        blocks += [Heading(_("The levels")), levels]
    for name, own in standings.by_rule_set.items():
        blocks += [Heading(name), rule_set_in_words(own.rule_sets[name]), *_leaderboard(own, own.columns())]
    if manifest.all_claims:
        blocks += [Heading(_("The claims, one by one")), *claim_blocks(manifest)]
    return as_markdown(blocks) + "\n"


def winrates_markdown(standings: Standings) -> str:
    blocks: list[Block] = [
        Heading(_("Win rates: {name}", name=standings.manifest.name), level=1),
        _("How often the row's bot beat the column's."),
    ]
    if standings.manifest.opponents:
        blocks.append(_("Pairs were sampled, and a dash stands for two bots that did not meet."))
    if len(standings.bots) > _MATRIX_BOTS:
        blocks.append(
            _(
                "These are the first {shown} of {count:,} bots. winrates.csv has them all.",
                shown=_MATRIX_BOTS,
                count=len(standings.bots),
            )
        )
    if not standings.played:
        blocks[1:] = [_("No matches were played: every rule set has 'games: 0'.")]
    if len(standings.played) > 1:
        blocks += [Heading(_("All rule sets")), _matrix(standings, standings.leaderboard)]
    for rules_name in standings.played:
        blocks += [Heading(rules_name), _matrix(standings.by_rule_set[rules_name], standings.leaderboard)]
    return as_markdown(blocks) + "\n"


def ranking_notes(standings: Standings) -> list[str]:
    """Sentences on what the ranks go by, and how far they can be trusted. They name no bot."""
    notes = [ranked_by_in_words(standings.ranking.by)]
    if not standings.played:
        return notes
    if opponents := standings.manifest.opponents:
        notes.append(sampling_in_words(opponents))
    if standings.playoff:
        notes.append(playoff_in_words(len(standings.playoff), standings.ranking.by))
    if stretches := standings.ranking.close_stretches():
        ranks = [_("{low} to {high}", low=stretch[0], high=stretch[-1]) for stretch in stretches]
        notes.append(
            _("In ranks {ranks:and 6}, luck alone could explain the gap from each bot to the next.", ranks=ranks)
        )
    if standings.draws_at_load.any():
        notes.append(_("A bot draws at random as it loads, so its win rate and its opponents' are less certain."))
    return notes


def ranked_by_in_words(columns: Sequence[str]) -> str:
    first, *others = columns
    if not others:
        return _(_RANKED_BY[first])
    return _(
        "Rank goes by {first}, and where that is equal, by {others:and}.",
        first=_(_MERITS[first]),
        others=[_(_MERITS[column]) for column in others],
    )


def playoff_in_words(bots: int, ranked_by: Sequence[str]) -> str:
    if ranked_by[0] == "score":
        return _("The best {count:,} all met in a playoff, and those games break their ties of score.", count=bots)
    return _("The best {count:,} all met in a playoff, and those games decide their order.", count=bots)


def sampling_in_words(opponents: int) -> str:
    return plural(
        "Pairs were sampled: each bot met about {count:,} opponent, so close results can differ by luck.",
        "Pairs were sampled: each bot met about {count:,} opponents, so close results can differ by luck.",
        count=opponents,
    )


def _scope(standings: Standings) -> str:
    manifest = standings.manifest
    sizes = {
        "bots": plural("{count:,} bot", "{count:,} bots", count=len(standings.bots)),
        "rule_sets": plural("{count:,} rule set", "{count:,} rule sets", count=len(standings.rule_sets)),
        "games": plural("{count:,} game", "{count:,} games", count=standings.games),
    }
    if manifest.exact:
        return _("{name}: {bots}, {rule_sets}, {games}, exact chances.", name=manifest.name, **sizes)
    return _("{name}: {bots}, {rule_sets}, {games}, seed {seed}.", name=manifest.name, seed=manifest.seed, **sizes)


def _leaderboard(standings: Standings, columns: Sequence[Column], most: int = SHOWN_BOTS) -> Iterator[Block]:
    rows = [[column.cell(row) for column in columns] for row in standings.leaderboard.head(most).to_dict("records")]
    align = "".join("l" if column.kind == "text" else "r" for column in columns)
    yield Table([column.title for column in columns], rows, align)
    if len(standings.bots) > most:
        yield _("These are the first {shown} of {count:,} bots.", shown=most, count=len(standings.bots))


def _by_rule_set(standings: Standings, most_rule_sets: int) -> list[Block]:
    return list(by_rule_set(standings, standings.leaderboard["bot"].tolist(), most_rule_sets) or ())


def _forfeits(standings: Standings) -> str:
    faulty = [bot for bot in standings.leaderboard["bot"] if standings.store.conduct[bot].forfeits]
    if not faulty:
        return ""
    lines = [_forfeits_of(bot, standings) for bot in faulty[:SHOWN_BOTS]]
    if len(faulty) > SHOWN_BOTS:
        lines.append(
            plural(
                "and {count:,} more bot: see its feedback.",
                "and {count:,} more bots: see their feedback.",
                count=len(faulty) - SHOWN_BOTS,
            )
        )
    return "\n  ".join([_("Forfeits, with the first cause:"), *lines])


def _forfeits_of(bot: str, standings: Standings) -> str:
    cases = list(standings.store.conduct[bot].forfeits.values())
    kinds = [_("{games} {kind}", games=amount(cause.games), kind=cause.kind) for _rules, cause in cases]
    rules_name, cause = cases[0]
    first_cause = cause_in_words(standings.rule_sets[rules_name], cause)
    return _("{bot} ({kinds}): {cause}", bot=bot, kinds=_(", ").join(kinds), cause=first_cause)


def _matrix(standings: Standings, overall_leaderboard: pd.DataFrame) -> Table:
    shown = overall_leaderboard.head(_MATRIX_BOTS)
    headers = labels = bots = shown["bot"].tolist()
    if len(bots) > _NAMED_COLUMNS:
        headers = _rank_labels(shown["rank"].tolist())
        labels = [f"{label}. {bot}" for label, bot in zip(headers, bots, strict=True)]
    rates = standings.head_to_head(bots).tolist()
    rows = [[label, *map(percent, row)] for label, row in zip(labels, rates, strict=True)]
    return Table([_("Bot"), *headers], rows, "l" + "r" * len(bots))


def _rank_labels(ranks: list[int]) -> list[str]:
    """Bots that share a rank are told apart by letters: 4, 5a, 5b, 7."""
    return [
        f"{rank}{ascii_lowercase[place - ranks.index(rank)] if ranks.count(rank) > 1 else ''}"
        for place, rank in enumerate(ranks)
    ]
