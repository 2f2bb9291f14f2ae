"""solve, verify, review and play."""

import re
import sys
from pathlib import Path

import click

import arena
from arena.api.messages import tell
from arena.cli import options
from arena.cli.options import PATH, RULES_HELP, show, show_json
from arena.errors import ArenaError
from arena.files import replace_file
from arena.wording import counted


@click.command(epilog=RULES_HELP)
@click.argument("rules")
@options.starts
@options.as_json
@click.option("--card", metavar="FILE", type=PATH, help="Write a winning strategy as a card.")
def solve(rules: str, starts: str | None, as_json: bool, card: Path | None) -> None:
    """Say who wins, with which moves, and the proven period."""
    from arena.config.lookup import find_rule_set, find_rule_sets
    from arena.config.numbers import parse_starts
    from arena.proofs import solving

    rule_sets = [find_rule_set(rules)] if card else find_rule_sets(rules)
    answers = [solving.solve(rule_set, None if starts is None else parse_starts(starts)) for rule_set in rule_sets]
    if card:
        from arena.config.cards import card_text
        from arena.proofs.winning_card import winning_card

        strategy = winning_card(rule_sets[0])
        replace_file(card, card_text(strategy, f"Wins every start of {rule_sets[0].name} that can be won."))
    if as_json:
        show_json([{"rules": each.rules} | each.to_dict() for each in answers] if answers[1:] else answers[0].to_dict())
    else:
        from arena.reports.solutions import family_in_words, solution_in_words

        show(family_in_words(answers) if answers[1:] else solution_in_words(rule_sets[0], answers[0]))
    if card:
        tell(f"Wrote {card}, with {counted(len(strategy.rows), 'row')}. Prove it: arena verify {card} --rules {rules}")


@click.command(epilog=RULES_HELP, short_help="Does this strategy lose to any opponent?")
@click.argument("bot", required=False)
@click.option("--rules", metavar="RULES", help="The rule set to judge it under.")
@options.starts
@click.option("--seat", metavar="first|second", help="Claim that this seat wins.")
@options.as_json
@click.option("--tree", metavar="FILE.svg", type=PATH, help="Draw the strategy from one start.")
@click.option("--config", metavar="CONFIG", help="Check a config's claims.")
@click.option("--junit", metavar="FILE", type=PATH, help="Also write JUnit XML.")
@options.confine
def verify(
    bot: str | None,
    rules: str | None,
    starts: str | None,
    seat: str | None,
    as_json: bool,
    tree: Path | None,
    config: str | None,
    junit: Path | None,
    confine: str | None,
) -> None:
    """Does this strategy lose to any opponent? Exits with 1 if so.

    BOT is a bundled bot, a card or a bot's file.
    """
    from arena.api.verifying import draw_tree
    from arena.reports import verdicts

    if tree:
        if config or not bot or not rules or tree.suffix.lower() != ".svg":
            raise ArenaError(
                "A tree needs BOT, --rules, one start and a .svg file: BOT --rules dice --starts 9 --tree t.svg"
            )
        replace_file(tree, draw_tree(bot, rules, starts, seat, confine))
    found = arena.verify(bot, rules, starts, seat, config=config, confine=confine)
    if junit:
        replace_file(junit, verdicts.junit(Path(config or bot or "").stem, found))
    if as_json:
        show_json([each.to_dict() for each in found])
    elif not found:
        tell("This config holds no claims.")
    elif config:
        surprises = [verdicts.verdict_in_words(each) for each in found if not each.as_expected]
        total = f"{len(found) - len(surprises)} of {counted(len(found), 'verdict')} as expected."
        show("\n\n".join([verdicts.verdicts_table(found, expectations=True), *surprises, total]))
    else:
        show(verdicts.verdicts_table(found, expectations=False) if found[1:] else verdicts.verdict_in_words(found[0]))
    sys.exit(int(not all(each.as_expected for each in found)))


@click.command(epilog=RULES_HELP)
@click.argument("rules")
@click.argument("moves", metavar="MOVE...", nargs=-1, required=True)
@options.start
@options.as_json
def review(rules: str, moves: tuple[str, ...], start: str, as_json: bool) -> None:
    """Mark the blunders of a game played on paper."""
    from arena.config.lookup import find_rule_set
    from arena.config.numbers import parse_integer, tidy
    from arena.game import review as reviewing
    from arena.game.pattern import solved_up_to
    from arena.game.rules import LARGEST_START
    from arena.reports.games_in_words import review_in_words

    rule_set, pile = find_rule_set(rules), parse_integer(start, 1, LARGEST_START)
    solved_up_to(rule_set, pile)
    played = [parse_integer(move, 0, LARGEST_START) for move in re.findall(r"[^\s,]+", tidy(" ".join(moves)))]
    game = reviewing.review(rule_set.rules, pile, played)
    if as_json:
        show_json({"winner": game.winner, "blunders": [turn.number for turn in game.blunders]})
    else:
        show(review_in_words(game))


@click.command(epilog=RULES_HELP)
@click.argument("rules")
@options.start
@click.option("--against", metavar="BOT", default="perfect", show_default=True, help="A bundled bot or a file.")
@click.option("--seat", metavar="first|second", default="first", show_default=True, help="Your seat.")
@options.confine
def play(rules: str, start: str, against: str, seat: str, confine: str | None) -> None:
    """Play against a bot, with hints on request."""
    from arena.cli.play import play_at_terminal

    play_at_terminal(rules, start, against, seat, confine)
