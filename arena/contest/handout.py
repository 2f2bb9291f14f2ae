"""The parts of a handout that are made from the practice config, and how they are kept up to date.

Each lies between two Markdown comments. The first holds a digest of the part, which shows whether it was edited.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence

from arena.config.tournament import Config
from arena.config.workbench_address import workbench_query
from arena.game.bands import band_of
from arena.game.limits import Limits
from arena.game.model import RuleSet
from arena.game.notation import written
from arena.game.sparring import playable_start
from arena.reports.tables.text import escaped
from arena.reports.words.levels import level_rules
from arena.score.levels import LevelScore, level_scores
from arena.text.language import _, paragraph, plural
from arena.text.wording import printable

_PART = re.compile(
    r"<!-- from practice\.yaml: (?P<name>games|limits|trying)(?: (?P<digest>\w+))? -->(?P<text>.*?)<!-- end -->",
    re.DOTALL,
)
_OWN_WORKBENCH = "http://127.0.0.1:8000/workbench/"  # that of a plain `arena serve`
_MOST_LISTED = 12


def filled_in(handout: str, config: Config, site_workbench: str | None = None) -> str:
    """Fill in the parts that were not edited, in the language in force. A site gives its workbench's address."""
    paragraphs = {
        "games": list(_games(config.rule_sets, site_workbench or _OWN_WORKBENCH)),
        "limits": list(_limits(config)),
        "trying": list(_on_the_site() if site_workbench else _at_a_terminal()),
    }

    def renewed(part: re.Match[str]) -> str:
        if _is_edited(part):
            return part[0]
        text = "\n\n".join(paragraphs[part["name"]])
        return f"<!-- from practice.yaml: {part['name']} {digest(text)} -->\n\n{text}\n\n<!-- end -->"

    return _PART.sub(renewed, handout)


def follows_the_config(handout: str) -> bool:
    """Does the handout have its part about the games, and no part that was edited?"""
    parts = list(_PART.finditer(handout))
    return any(part["name"] == "games" for part in parts) and not any(map(_is_edited, parts))


def without_marks(handout: str) -> str:
    return _PART.sub(lambda part: part["text"], handout)


def digest(text: str) -> str:
    """The digest ignores spacing, since an editor may wrap the lines anew."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:8]


def _is_edited(part: re.Match[str]) -> bool:
    return bool(part["text"].strip()) and part["digest"] != digest(part["text"])


def _games(rule_sets: Sequence[RuleSet], workbench: str) -> Iterator[str]:
    levels = level_scores((), rule_sets)
    if not levels:
        yield "## " + _("The games")
        yield _(
            "Each rule set counts the same, and huge piles count as much as small ones. These are for practice. The "
            "final may use **secret rule sets**, so your bot has to work out how to win from the rules it is given."
        )
        yield _listed(rule_sets, workbench)
        return
    yield "## " + _("The levels")
    yield _("Your score is the share of these points that you earn. Your result names the next level, with a hint.")
    for number, level in enumerate(levels, 1):
        yield f"### {number}. {_heading(level)}"
        yield from _about(level, workbench)


def _heading(level: LevelScore) -> str:
    title = escaped(level.level.title)
    if level.is_duel:
        return title
    return plural("{title} ({count:g} point)", "{title} ({count:g} points)", count=level.level.points, title=title)


def _about(level: LevelScore, workbench: str) -> Iterator[str]:
    first, *others = level.rule_sets
    if level.level.is_secret:
        yield escaped(level_rules(level))
        yield _("The practice round has others than the final. Here is one of them:")
        yield _listed([first], workbench)
    elif others:
        yield _listed(level.rule_sets, workbench)
    else:
        sentences, start = [level_rules(level)], first.starts[0]
        board = first.rules.drawn_rows(first.rules.start(start))
        if isinstance(start, tuple):
            sentences.append(_("A game may start from {start}.", start=written(start)))
        yield paragraph([*map(escaped, sentences), *_link(first, workbench)])
        if board:
            yield "\n".join(f"    {printable(row)}" for row in board)


def _listed(rule_sets: Sequence[RuleSet], workbench: str) -> str:
    lines = [paragraph([escaped(each.rules.describe()), *_link(each, workbench)]) for each in rule_sets[:_MOST_LISTED]]
    if len(rule_sets) > _MOST_LISTED:
        lines.append(_("{count:,} more", count=len(rule_sets) - _MOST_LISTED))
    return "\n".join(f"- {line}" for line in lines)


def _link(rule_set: RuleSet, workbench: str) -> Iterator[str]:
    if rule_set.starts and (query := workbench_query(rule_set, playable_start(rule_set))):
        yield f"[{_('Play it')}]({workbench}play?{query})"


def _limits(config: Config) -> Iterator[str]:
    levels = level_scores((), config.rule_sets)
    usual = _limits_in_words(config.limits, config.rule_sets)
    yield paragraph(usual)
    for level in levels:
        own = _limits_in_words(level.rule_sets[0].limits or config.limits, level.rule_sets)
        if differences := [sentence for sentence in own if sentence not in usual]:
            yield _("{place}: {problem}", place=escaped(level.level.title), problem=paragraph(differences))


def _limits_in_words(limits: Limits, rule_sets: Sequence[RuleSet]) -> list[str]:
    sentences = [
        _(
            "You have {move:g} s for a move, {load:g} s to load, and {memory:,} MB.",
            move=limits.move_seconds,
            load=limits.load_seconds,
            memory=limits.memory_mb,
        )
    ]
    if any(each.level and each.rules.solve for each in rule_sets):
        sentences.append(
            _("All the questions of one level share {seconds:g} s, loading included.", seconds=limits.level_seconds)
        )
    played = [each for each in rule_sets if each.has_matches]
    if played and limits.match_seconds:
        sentences.append(
            _(
                "All your games against one opponent under one rule set share {seconds:g} s.",
                seconds=limits.match_seconds,
            )
        )
    if any(each.rules.solve and each.starts and band_of(each.starts[-1]) for each in played):
        sentences.append(
            _("After {moves:,} moves, the game goes to whoever could force a win from there.", moves=limits.moves)
        )
    return sentences


def _on_the_site() -> Iterator[str]:
    yield _(
        "Open **Write**, change a starter or upload your file, and press **Submit**. You then see your score, where "
        "your bot goes wrong, and what it printed. Submit as often as you like: your latest version is your entry, "
        "unless you choose another under **Versions**."
    )


def _at_a_terminal() -> Iterator[str]:
    yield _("Copy a file from `starters/`. This shows its score, where it goes wrong, and what it printed:")
    yield "    arena check my_bot.py --config practice.yaml"
    yield _("To see whether a change helped:")
    yield "    arena compare old_bot.py my_bot.py --config practice.yaml"
    yield _("The links to the games work while `arena serve` runs on your computer.")
