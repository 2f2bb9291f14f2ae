"""What differs between the latest run and the one before."""

from dataclasses import dataclass, field

from arena.standings.ratings import differs
from arena.store.reader import Reader, Run

_SMALLEST_MOVE = 0.0005  # anything less rounds to nothing


@dataclass
class Changes:
    run: Run
    before: Run | None
    settings: list[str] = field(default_factory=list)
    new: dict[str, tuple[int, float]] = field(default_factory=dict)  # rank and win rate
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    forfeits: dict[str, tuple[float, float]] = field(default_factory=dict)  # before and now
    verdicts: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    moves: dict[str, tuple[float, float]] = field(default_factory=dict)  # the largest first


def changes(store: Reader) -> Changes:
    run, *earlier = store.last_runs(2)
    if not earlier:
        return Changes(run, None)
    before = earlier[0]
    history = store.standings_since(before.number)
    old, now = (history[history["run"] == each.number].set_index("bot").to_dict("index") for each in (before, run))
    found = Changes(run, before, [key for key, value in run.settings.items() if before.settings.get(key) != value])
    found.removed = sorted(map(str, old.keys() - now.keys()))
    for name, is_now in now.items():
        bot, was = str(name), old.get(name)
        if was is None:
            found.new[bot] = is_now["rank"], is_now["win_rate"]
            found.forfeits |= {bot: (0, is_now["forfeits"])} if is_now["forfeits"] else {}
            continue
        if was["digest"] != is_now["digest"]:
            found.changed.append(bot)
        games, wins, rates, forfeits = ((was[key], is_now[key]) for key in ("games", "wins", "win_rate", "forfeits"))
        if abs(rates[0] - rates[1]) > _SMALLEST_MOVE and (store.manifest.exact or differs(wins, games, len(now))):
            found.moves[bot] = rates
        more_often = forfeits[1] / games[1] > forfeits[0] / games[0] and differs(forfeits, games, len(now))
        if more_often or bool(forfeits[0]) != bool(forfeits[1]):
            found.forfeits[bot] = forfeits
    found.moves = dict(sorted(found.moves.items(), key=lambda item: -abs(item[1][0] - item[1][1])))
    pairs = {claim: (before.verdicts.get(claim), run.verdicts.get(claim)) for claim in before.verdicts | run.verdicts}
    found.verdicts = {claim: pair for claim, pair in pairs.items() if pair[0] != pair[1]}
    return found
