"""Reads how a rule set counts in a tournament: its points, its games and its limits."""

import re
from collections.abc import Sequence
from dataclasses import replace

from arena.config.document import Node
from arena.config.numbers import tidy
from arena.errors import ArenaError
from arena.game.levels import Level, Wordings
from arena.game.limits import Limits, most_moves_in_a_game
from arena.game.model import RuleSet
from arena.text.language import LANGUAGES, _, language_tag
from arena.text.wording import one_line

MOST_GAMES = 10_000_000
LEVEL_KEYS = ("games", "limits", "points", "title", "hint")

_MOST_POINTS = 1_000
_LONGEST_TITLE = 100
_LONGEST_HINT = 2_000


def with_level(members: Sequence[RuleSet], name: str, fields: dict[str, Node], limits: Limits) -> list[RuleSet]:
    """`members` are what one item of `rules` stands for, and `limits` are the config's."""
    games = fields["games"].integer(0, MOST_GAMES) if "games" in fields else None
    if games == 0:
        check_scored(members, fields["games"])
    own_limits = read_limits(fields["limits"], limits) if "limits" in fields else None
    for member in members:
        _check_can_end(member, own_limits or limits)
    level = _read_level(members, name, fields)
    return [replace(member, games=games, limits=own_limits, level=level) for member in members]


def _check_can_end(rule_set: RuleSet, limits: Limits) -> None:
    """An unsolved game that is always cut short would be decided by the seats alone."""
    rules = rule_set.rules
    if rules.solve or not rules.pile_rules:
        return
    most = most_moves_in_a_game(limits.moves, is_solved=False)
    if any(sum(start) > most * rules.pile_rules.moves[-1] for start in rules.starts):
        raise ArenaError(
            _(
                "Games of '{name}' would be past the limit of {most:,} moves, and with 'solve: false' nobody can say "
                "who wins them. Use smaller starts, or raise limits.moves.",
                name=rule_set.name,
                most=most,
            )
        )


def check_scored(rule_sets: Sequence[RuleSet], games: Node) -> None:
    """Refuse an unsolved rule set among these, which have no matches and so need a score."""
    for rule_set in rule_sets:
        if not rule_set.rules.solve:
            games.fail(
                _("'{name}' is not solved, so it has only its matches. Give it 'games: 1' or more.", name=rule_set.name)
            )


def read_limits(node: Node, base: Limits) -> Limits:
    """Each key that is left out is as in `base`."""
    fields = node.fields(Limits.__dataclass_fields__) if node.items() else {}
    return Limits(
        move_seconds=fields["move_seconds"].seconds() if "move_seconds" in fields else base.move_seconds,
        load_seconds=fields["load_seconds"].seconds() if "load_seconds" in fields else base.load_seconds,
        memory_mb=fields["memory_mb"].integer(32, 1_000_000) if "memory_mb" in fields else base.memory_mb,
        moves=fields["moves"].integer(1, 1_000_000) if "moves" in fields else base.moves,
        match_seconds=fields["match_seconds"].seconds() if "match_seconds" in fields else base.match_seconds,
        level_seconds=fields["level_seconds"].seconds() if "level_seconds" in fields else base.level_seconds,
    )


def read_language(node: Node) -> str:
    return language_tag(node.text()) or node.fail(
        _("'{name}' is not one of Arena's languages. Write {known:or}.", name=node.text(), known=LANGUAGES)
    )


def _read_level(members: Sequence[RuleSet], name: str, fields: dict[str, Node]) -> Level | None:
    given = [fields[key] for key in ("points", "title", "hint") if key in fields]
    is_duel = not members[0].rules.solve
    if not (given or is_duel):
        return None
    if given and not name and len(members) > 1:
        given[0].fail(_("A level of several rule sets needs a name, as in 'rules: {{races: {{...}}}}'."))
    if not is_duel and "points" not in fields:
        given[0].fail(_("Only a level or a duel has this key. Add 'points: 10', for example."))
    points = read_points(fields["points"]) if "points" in fields else 0
    if is_duel and points:
        fields["points"].fail(_("A game with 'solve: false' has no score, so it can earn no points. Remove one key."))
    return Level(
        name or members[0].name,
        points,
        titles=_read_wordings(fields["title"], _LONGEST_TITLE) if "title" in fields else (),
        hints=_read_wordings(fields["hint"], _LONGEST_HINT) if "hint" in fields else (),
        is_secret="generate" in fields,
    )


def read_points(node: Node) -> float:
    typed = tidy(node.text())
    if not re.fullmatch(r"\d{1,4}|\d{0,4}\.\d{1,2}", typed) or float(typed) > _MOST_POINTS:
        node.fail(
            _(
                "'{typed}' is not a number of points from 0 to {most:,}. Write one such as 10 or 12.5.",
                typed=typed[:60],
                most=_MOST_POINTS,
            )
        )
    return float(typed)


def _read_wordings(node: Node, longest: int) -> Wordings:
    """Read one text, or a mapping from languages to texts."""
    if isinstance(node.value, dict):
        by_language = {read_language(replace(text, value=tag)): text for tag, text in node.value.items()}
    else:
        by_language = {"": node}
    for text in by_language.values():
        if len(text.text()) > longest:
            text.fail(_("This is past the limit of {most:,} characters. Shorten it.", most=longest))
    return tuple((tag, one_line(text.text())) for tag, text in by_language.items())
