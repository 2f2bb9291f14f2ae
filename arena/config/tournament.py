"""Reads a tournament's config."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, cast, get_args

from arena.config.document import Node, read_params
from arena.config.game_files import is_game_file
from arena.config.levels import MOST_GAMES, check_scored, read_language, read_limits
from arena.config.numbers import tidy
from arena.config.rule_sets import by_name, read_rule_sets
from arena.config.starts import (
    endless_starts,
    first_few,
    played_from,
    read_seed,
    read_starts,
    typed_starts,
    with_some_starts,
)
from arena.errors import suggest
from arena.game.limits import Limits as Limits
from arena.game.model import SEATS, RuleSet, Seat, Start, has_levels
from arena.game.presets import PRESET_FORMS, presets
from arena.text.language import _
from arena.text.wording import one_line

Confine = Literal["auto", "required", "off"]
Verdict = Literal["refuted", "no_fault_found", "holds", "proved"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # weakest first

RankColumn = Literal["score", "win_rate", "elo"]
RANK_COLUMNS: tuple[RankColumn, ...] = get_args(RankColumn)

_MOST_OPPONENTS = 20_000
_LARGEST_PLAYOFF = 100
_KEYS = (
    *("name", "seed", "rules", "starts", "games", "opponents", "playoff", "bots", "exclude", "roster"),
    *("encoding", "limits", "confine", "rank_by", "aliases", "language", "claims"),
)
_BOT_KEYS = ("use", "name", "params", "command", "files", "ranked")
# Files are made by Windows, whose versions of these encodings have more characters.
_WINDOWS_ENCODINGS = {"big5": "cp950", "gb2312": "gbk", "shift_jis": "cp932", "euc_kr": "cp949"}


@dataclass(frozen=True)
class BotLine:
    """One item of `bots`, before any file is looked for."""

    node: Node
    use: str = ""
    name: str = ""
    params: dict[str, object] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    function: object = None  # in place of `use`
    ranked: bool = True


@dataclass(frozen=True)
class Claim:
    bot: BotLine
    rule_sets: tuple[RuleSet, ...]
    gives_starts: bool = False  # its rule sets then have those
    seat: Seat | None = None
    expect: Verdict | None = None
    note: str = ""
    every: range | None = None  # starts with no end, of which its rule sets have the first few

    def starts_of(self, rule_set: RuleSet) -> tuple[Start, ...] | None:
        """Return None if the claim is about every start. Only a claim about amounts from one pile can be."""
        return rule_set.starts if self.gives_starts or not rule_set.rules.takes_amounts else None


@dataclass(frozen=True)
class ScoreClaim:
    bot: BotLine
    at_least: float
    rules_name: str  # of one of the config's rule sets or levels; empty for the whole score
    rule_sets: tuple[RuleSet, ...]
    note: str = ""


@dataclass(frozen=True)
class Config:
    node: Node
    folder: Path
    name: str
    seed: int = 0
    rule_sets: tuple[RuleSet, ...] = ()
    games: int = 1
    bots: tuple[BotLine, ...] = ()
    exclude: tuple[Node, ...] = ()
    limits: Limits = field(default_factory=Limits)
    confine: Confine = "auto"
    aliases: bool = False
    claims: tuple[Claim | ScoreClaim, ...] = ()
    rank_by: tuple[RankColumn, ...] = ("win_rate",)
    opponents: int | None = None  # None for the whole round robin
    playoff: int | None = None  # so many of the best bots all meet, and those games order them
    roster: Path | None = None
    encoding: str | None = None  # of names and sources that are not UTF-8, as Python calls it
    language: str | None = None

    def where(self, key: str) -> Node:
        """The place to blame for a key, whether it was given or not."""
        return self.node.fields(_KEYS).get(key, self.node)

    def playable_rule_sets(self) -> tuple[RuleSet, ...]:
        if not self.rule_sets:
            self.node.fail(_("The key 'rules' is missing. Add 'rules: dice', for example."))
        for rule_set in self.rule_sets:
            if not rule_set.starts:
                self.where("rules").fail(
                    _("'{name}' has no starts. Add 'starts: 50..100', for example.", name=rule_set.name)
                )
        return self.rule_sets


def read_config(node: Node, folder: Path, stem: str) -> Config:
    fields = node.fields(_KEYS)

    def items(key: str) -> list[Node]:
        return fields[key].items() if key in fields else []

    starts = read_starts(fields["starts"]) if "starts" in fields else ()
    limits = read_limits(fields["limits"], Limits()) if "limits" in fields else Limits()
    rule_sets = read_rule_sets(fields["rules"], folder, starts=starts, limits=limits) if "rules" in fields else []
    games = fields["games"].integer(0, MOST_GAMES) if "games" in fields else 1
    if games == 0:
        rule_sets = _without_matches(rule_sets, fields["games"])
    usual_rank_by: tuple[RankColumn, ...] = ("score", "elo") if has_levels(rule_sets) else ("win_rate",)
    return Config(
        node,
        folder,
        name=one_line(fields["name"].text() if "name" in fields else stem),
        seed=read_seed(fields),
        rule_sets=tuple(rule_sets),
        games=games,
        bots=tuple(map(read_bot_line, items("bots"))),
        exclude=tuple(items("exclude")),
        limits=limits,
        confine=read_confine(fields["confine"]) if "confine" in fields else "auto",
        aliases=fields["aliases"].flag() if "aliases" in fields else False,
        claims=tuple(claim for item in items("claims") for claim in _read_claims(item, folder, rule_sets)),
        rank_by=_read_rank_by(fields["rank_by"]) if "rank_by" in fields else usual_rank_by,
        opponents=fields["opponents"].integer(2, _MOST_OPPONENTS) if "opponents" in fields else None,
        playoff=fields["playoff"].integer(2, _LARGEST_PLAYOFF) if "playoff" in fields else None,
        roster=folder / fields["roster"].text().replace("\\", "/") if "roster" in fields else None,
        encoding=read_encoding(fields["encoding"]) if "encoding" in fields else None,
        language=read_language(fields["language"]) if "language" in fields else None,
    )


def read_bot_line(node: Node) -> BotLine:
    fields = node.fields(_BOT_KEYS) if isinstance(node.value, dict) else {"use": node}
    name = one_line(fields["name"].text()) if "name" in fields else ""
    ranked = fields["ranked"].flag() if "ranked" in fields else True
    if ("use" in fields) == ("command" in fields):
        node.fail(_("Give either 'use', with a bundled bot or a path, or 'command'."))
    if use := fields.get("use"):
        if "files" in fields:
            fields["files"].fail(_("Only a 'command' takes files. Put this bot and its files in a folder of entries."))
        params = read_params(fields)
        if use.function is None:
            return BotLine(node, use.text(), name, params, ranked=ranked)
        return BotLine(node, "", name or one_line(use.text()), params, function=use.function, ranked=ranked)
    if "params" in fields:
        fields["params"].fail(_("A program takes no params. Add its arguments to 'command'."))
    words = fields["command"]
    command = words.text().split() if isinstance(words.value, str) else [word.text() for word in words.items()]
    if not command:
        words.fail(_("The command is empty."))
    files = tuple(item.text() for item in fields["files"].items()) if "files" in fields else ()
    return BotLine(node, name=name, command=tuple(command), files=files, ranked=ranked)


def _read_rank_by(node: Node) -> tuple[RankColumn, ...]:
    columns = tuple(word.word(RANK_COLUMNS) for word in node.words())
    return columns or node.fail(_("Give one or more of {columns:and}.", columns=RANK_COLUMNS))


def _without_matches(rule_sets: list[RuleSet], games: Node) -> list[RuleSet]:
    """Apply the config's `games: 0` to the rule sets that have no `games` of their own."""
    check_scored([rule_set for rule_set in rule_sets if rule_set.games is None], games)
    return [replace(rule_set, games=rule_set.games or 0) for rule_set in rule_sets]


def read_encoding(node: Node) -> str:
    try:
        # Names and sources are told apart by ASCII marks, so an encoding must keep those.
        keeps_ascii = "a/b".encode(node.text()) == b"a/b"
    except (LookupError, ValueError):
        keeps_ascii = False
    if not keeps_ascii:
        node.fail(
            _("'{name}' is not an encoding for names and sources. Write one such as big5 or gbk.", name=node.text())
        )
    name = codecs.lookup(node.text()).name
    return _WINDOWS_ENCODINGS.get(name, name)


def read_confine(node: Node) -> Confine:
    # A program that writes YAML 1.1 turns `off` into `false`.
    return "off" if node.text().lower() == "false" else cast(Confine, node.word(get_args(Confine)))


def _claimed_rule_sets(node: Node, folder: Path, declared: list[RuleSet]) -> list[RuleSet]:
    """A claim's rules may be written out, or name a rule set of the config, a game's file or a preset."""
    if isinstance(node.value, dict) or is_game_file(node.text()):
        return read_rule_sets(node, folder)
    name = node.text()
    if own := by_name(declared).get(name):
        return [RuleSet(own.name, own.rules, own.starts, has_drawn_starts=own.has_drawn_starts)]
    with node.blamed():
        found = presets(name)
    if not found:
        suggestion = suggest(name, [*(rule_set.name for rule_set in declared), *PRESET_FORMS])
        node.fail(_("'{name}' is not a rule set. {suggestion}", name=name, suggestion=suggestion))
    return found


def _read_claims(node: Node, folder: Path, declared: list[RuleSet]) -> Sequence[Claim | ScoreClaim]:
    fields = node.fields(("bot", "rules", "starts", "seat", "expect", "score_at_least", "note"), required=["bot"])
    note = one_line(fields["note"].text()) if "note" in fields else ""
    if "score_at_least" in fields:
        return _read_score_claims(fields, declared, note)
    if "rules" not in fields:
        node.fail(_("A claim needs 'rules' or 'score_at_least'. Add 'rules: dice', for example."))
    return [_read_strategy_claim(node, fields, folder, declared, note)]


def _read_score_claims(fields: dict[str, Node], declared: list[RuleSet], note: str) -> list[ScoreClaim]:
    """Read one claim about the whole score, or one for each name under `rules`."""
    for key in ("starts", "seat", "expect"):
        if key in fields:
            fields[key].fail(_("A claim with 'score_at_least' does not take this key. Make two claims of it."))
    least = fields["score_at_least"]
    typed = tidy(least.text())
    if not re.fullmatch(r"\d{1,3}(\.\d+)?", typed) or float(typed) > 100:
        least.fail(_("'{typed}' is not a score from 0 to 100. Write one such as 90.", typed=typed[:60]))
    scored = [rule_set for rule_set in declared if rule_set.rules.solve]
    if not scored:
        least.fail(_("A score needs a solved rule set under the config's own 'rules'. Add 'rules: dice', for example."))

    members = {name: [rule_set] for name, rule_set in by_name(scored).items()}
    for level in dict.fromkeys(rule_set.level for rule_set in scored):
        if level:
            members[level.name] = [rule_set for rule_set in scored if rule_set.level == level]
    claimed = {}
    for item in fields["rules"].items() if "rules" in fields else ():
        name = item.text()
        claimed[name] = members.get(name) or item.fail(
            _("This config gives no score for '{name}'. {suggestion}", name=name, suggestion=suggest(name, members))
        )
    bot = read_bot_line(fields["bot"])
    return [ScoreClaim(bot, float(typed), name, tuple(own), note) for name, own in (claimed or {"": scored}).items()]


def _read_strategy_claim(
    node: Node, fields: dict[str, Node], folder: Path, declared: list[RuleSet], note: str
) -> Claim:
    starts, every = [], None
    if given := fields.get("starts"):
        with given.blamed():
            every = endless_starts(given.value)
        starts = typed_starts(first_few(every)) if every else read_starts(given)
    named = [rule_set for item in fields["rules"].items() for rule_set in _claimed_rule_sets(item, folder, declared)]
    rule_sets = [played_from(rule_set, starts) for rule_set in named]
    with node.blamed():
        rule_sets = list(map(with_some_starts, rule_sets))
    return Claim(
        read_bot_line(fields["bot"]),
        tuple(rule_sets) or fields["rules"].fail(_("No rule set is given. Write 'rules: dice', for example.")),
        gives_starts=bool(starts),
        every=every,
        seat=fields["seat"].word(SEATS) if "seat" in fields else None,
        expect=fields["expect"].word(VERDICTS) if "expect" in fields else None,
        note=note,
    )
