"""The leaderboard and the win rates, for a terminal and as Markdown."""

from collections.abc import Iterator, Sequence

import pandas as pd

from arena.game.notation import spans_of
from arena.reports.tables.columns import cell, cell_of, columns_for, meaning, title
from arena.reports.tables.levels import entries_by_level
from arena.reports.tables.text import (
    Block,
    Heading,
    Legend,
    Table,
    Verbatim,
    amount,
    as_markdown,
    as_plain,
    percent,
    table,
)
from arena.reports.words.scores import cause_in_words
from arena.standings.tables import Conduct, Standings
from arena.text.language import N_, _, listed, plural

SHOWN_BOTS = 50
_SHOWN_RULE_SETS = 20
_SHOWN_LEADERS = 3
_MATRIX_BOTS = 20
_NAMED_COLUMNS = 12

_RANKED_BY = {
    "score": N_("Rank goes by score, and equal scores share a rank."),
    "win_rate": N_("Rank goes by win rate."),
    "elo": N_("Rank goes by the Elo rating, which allows for the strength of each bot's opponents."),
}
_MERITS = {"score": N_("the score"), "win_rate": N_("the win rate"), "elo": N_("the Elo rating")}


def summary(standings: Standings) -> list[Block]:
    """What the terminal shows after a run."""
    levels = entries_by_level(standings.store)
    notes = [
        "\n".join(ranking_notes(standings)),
        as_plain([levels]) if levels else _leaders(standings),
        _forfeits(standings),
        _claims(standings),
    ]
    columns = columns_for(standings.manifest.rule_sets, "terminal")
    return [
        _scope(standings),
        *_leaderboard(standings.leaderboard, columns),
        Verbatim("\n\n".join(filter(None, notes))),
    ]


def leaderboard_markdown(standings: Standings) -> str:
    board = standings.leaderboard
    columns = columns_for(standings.manifest.rule_sets)
    blocks: list[Block] = [
        Heading(_("Leaderboard: {name}", name=standings.manifest.name), level=1),
        _scope(standings),
        *_leaderboard(board, columns, most=len(board)),
        " ".join(ranking_notes(standings)),
        Legend({title(column): meaning(column) for column in columns if meaning(column)}),
    ]
    if levels := entries_by_level(standings.store):
        blocks += [Heading(_("The levels")), levels]
    for name, rule_set in standings.rule_sets.items():
        starts = _("Starts: {starts:and}.", starts=spans_of(rule_set.starts))
        blocks += [Heading(name), f"{rule_set.rules.describe()} {starts}"]
        blocks += _leaderboard(standings.leaderboards[name], columns_for([rule_set]))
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
        blocks += [Heading(_("All rule sets")), _matrix(standings, None)]
    for rules_name in standings.played:
        blocks += [Heading(rules_name), _matrix(standings, rules_name)]
    return as_markdown(blocks) + "\n"


def ranking_notes(standings: Standings, rules: str | None = None) -> list[str]:
    """Sentences on what the ranks go by, and how far they can be trusted. They name no bot."""
    notes = [ranked_by_in_words(standings.ranked_by(standings.leaderboard_of(rules)))]
    if not standings.played or (rules is not None and rules not in standings.played):
        return notes
    if opponents := standings.manifest.opponents:
        notes.append(sampling_in_words(opponents))
    if stretches := standings.close_ranks(rules):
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
        "games": plural("{count:,} game", "{count:,} games", count=int(standings.leaderboard["games"].sum()) // 2),
    }
    if manifest.exact:
        return _("{name}: {bots}, {rule_sets}, {games}, exact chances.", name=manifest.name, **sizes)
    return _("{name}: {bots}, {rule_sets}, {games}, seed {seed}.", name=manifest.name, seed=manifest.seed, **sizes)


def _leaderboard(board: pd.DataFrame, columns: Sequence[str], most: int = SHOWN_BOTS) -> Iterator[Block]:
    rows = [[cell_of(column, row) for column in columns] for row in board.head(most).to_dict("records")]
    align = "".join("l" if column == "bot" else "r" for column in columns)
    yield Table([title(column) for column in columns], rows, align)
    if len(board) > most:
        yield _("These are the first {shown} of {count:,} bots.", shown=most, count=len(board))


def _leaders(standings: Standings) -> str:
    if len(standings.rule_sets) == 1:
        return ""
    rows = []
    for name, board in list(standings.leaderboards.items())[:_SHOWN_RULE_SETS]:
        column = standings.ranked_by(board)[0]
        leaders = [
            _("{bot} ({value})", bot=row["bot"], value=cell(column, row[column]))
            for row in board.head(_SHOWN_LEADERS).to_dict("records")
        ]
        last_shown_rank = board["rank"].head(_SHOWN_LEADERS).max()
        tied = int((board["rank"] <= last_shown_rank).sum()) - len(leaders)
        if tied:
            leaders.append(_("{count:,} more tied", count=tied))
        rows.append((name, listed(leaders)))
    text = table([_("Rule set"), _("Leaders")], rows, "ll")
    if len(standings.rule_sets) > _SHOWN_RULE_SETS:
        text += "\n\n" + _("leaderboard.md has all {count:,} rule sets.", count=len(standings.rule_sets))
    return text


def _forfeits(standings: Standings) -> str:
    faulty = [bot for bot in standings.leaderboard["bot"] if standings.conduct[bot].forfeits]
    if not faulty:
        return ""
    lines = [_forfeits_of(bot, standings.conduct[bot]) for bot in faulty[:SHOWN_BOTS]]
    if len(faulty) > SHOWN_BOTS:
        lines.append(
            plural(
                "and {count:,} more bot: see its feedback.",
                "and {count:,} more bots: see their feedback.",
                count=len(faulty) - SHOWN_BOTS,
            )
        )
    return "\n  ".join([_("Forfeits, with the first cause:"), *lines])


def _forfeits_of(bot: str, conduct: Conduct) -> str:
    kinds = [
        _("{games} {kind}", games=amount(cause.games), kind=kind) for kind, (_rules, cause) in conduct.forfeits.items()
    ]
    first_cause = cause_in_words(*next(iter(conduct.forfeits.values())))
    return _("{bot} ({kinds}): {cause}", bot=bot, kinds=_(", ").join(kinds), cause=first_cause)


def _claims(standings: Standings) -> str:
    claims = standings.manifest.all_claims
    if not claims:
        return ""
    unexpected = sum(not claim.as_expected for claim in claims)
    if not unexpected:
        return _("Claims: {count} checked, all as expected.", count=len(claims))
    return _(
        "Claims: {count} checked, {unexpected} NOT as expected: see 'arena verify --config'.",
        count=len(claims),
        unexpected=unexpected,
    )


def _matrix(standings: Standings, rules: str | None) -> Table:
    bots = standings.leaderboard["bot"].head(_MATRIX_BOTS).tolist()
    headers = labels = bots
    if len(bots) > _NAMED_COLUMNS:
        headers = [str(number) for number in range(1, len(bots) + 1)]
        labels = [f"{number}. {bot}" for number, bot in enumerate(bots, 1)]
    rates = standings.head_to_head(rules, bots).tolist()
    rows = [[label, *map(percent, row)] for label, row in zip(labels, rates, strict=True)]
    return Table([title("bot"), *headers], rows, "l" + "r" * len(bots))
