"""The commands solve, verify, review and play."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import arena
from arena.api.messages import tell
from arena.cli import options
from arena.cli.options import PATH, RULES_HELP, show, show_json
from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import _, plural
from arena.text.wording import as_argument

if TYPE_CHECKING:
    from arena.game.model import RuleSet


@click.command(epilog=RULES_HELP)
@click.argument("rules")
@options.starts
@options.as_json
@click.option("--card", metavar="FILE", type=PATH, help="Write a winning strategy as a card.")
@click.option("--out", metavar="FILE", type=PATH, help="Write the grid of won and lost: .csv, .xlsx or .svg.")
@click.option("--lost", metavar="CONDITION", help="Test that exactly these starts are lost. Exits with 1 if not.")
def solve(rules: str, starts: str | None, as_json: bool, card: Path | None, out: Path | None, lost: str | None) -> None:
    """Say who wins, with which moves, and the proven period.

    \b
    Examples:
      arena solve dice --starts 1..30
      arena solve nim --starts 3+4+5
      arena solve race-2..9 --lost "pile % (k + 1) = 0"
    """
    from arena.config.lookup import find_rule_set

    if card:
        find_rule_set(rules)  # a family is refused before it is solved
    answers = list(arena.solve(rules, starts, lost=lost))
    # Both are made before either is written, so that a refusal leaves nothing behind.
    files: dict[Path, str | bytes] = {}
    notices = []
    if out:
        from arena.reports.pictures.poster import poster_bytes

        files[out] = poster_bytes([answer.rule_set for answer in answers], None, out.suffix)
        notices.append(_("Wrote {file}.", file=out))
    if card:
        files[card], notice = _card_file(card, answers[0].rule_set, rules)
        notices.append(notice)
    for path, content in files.items():
        replace_file(path, content)

    if as_json and len(answers) > 1:
        show_json([{"rules": answer.rules} | answer.to_dict() for answer in answers])
    elif as_json:
        show_json(answers[0].to_dict())
    else:
        from arena.reports.words.solutions import family_in_words, solution_in_words

        show(family_in_words(answers) if len(answers) > 1 else solution_in_words(answers[0]))
    tell("\n".join(notices))
    sys.exit(1 if any(each.conjecture and each.conjecture.verdict == "refuted" for each in answers) else 0)


def _card_file(path: Path, rule_set: "RuleSet", typed_rules: str) -> tuple[str, str]:
    """The card's text, and what to say once it is written."""
    from arena.config.cards import card_text
    from arena.proofs.winning_card import shortest_card

    card = shortest_card(rule_set)
    text = card_text(card, _("Wins every start of {name} that can be won.", name=rule_set.name))
    # Configs and people's own cards are YAML files too, and --card is easily taken for an input.
    if path.is_file() and path.read_bytes().splitlines() != text.encode().splitlines():
        raise ArenaError(
            _("--card writes a new card, and {file} exists. Choose another name, or delete it.", file=path)
        )
    notice = plural(
        "Wrote {file}, with {count:,} row. Prove it: arena verify {file} --rules {rules}",
        "Wrote {file}, with {count:,} rows. Prove it: arena verify {file} --rules {rules}",
        count=len(card.rows),
        file=as_argument(path),
        rules=as_argument(typed_rules),
    )
    return text, notice


@click.command(epilog=RULES_HELP, short_help="Does this strategy lose to any opponent?")
@click.argument("bot", required=False)
@click.option("--rules", metavar="RULES", help="The rule set to judge it under.")
@options.starts
@click.option("--seat", metavar="first|second", help="Claim that this seat wins.")
@options.as_json
@click.option("--tree", metavar="FILE.svg", type=PATH, help="Draw the strategy from one start.")
@click.option("--proof", metavar="FILE.md", type=PATH, help="Write out the proof of a card that is proved.")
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
    proof: Path | None,
    config: str | None,
    junit: Path | None,
    confine: str | None,
) -> None:
    """Does this strategy lose to any opponent? Exits with 1 if so.

    BOT is a bundled bot, a card or a bot's file. Starts may have no end, as in '4.. by 4'.

    \b
    Examples:
      arena verify nines --rules dice
      arena verify greedy --rules nim --starts 3+4+5
      arena verify key_numbers_card --rules race-3 --proof proof.md
    """
    from arena.api.verification import draw_tree
    from arena.proofs.verification import Verification
    from arena.reports.tables.junit import junit_xml
    from arena.reports.tables.text import as_markdown
    from arena.reports.words import verdicts
    from arena.reports.words.proofs import proof_blocks

    if proof and (config or proof.suffix.lower() != ".md"):
        raise ArenaError(_("A proof needs a card, --rules and a .md file: CARD --rules dice --proof proof.md"))
    if tree:
        if config or not bot or not rules or tree.suffix.lower() != ".svg":
            raise ArenaError(
                _("A tree needs BOT, --rules, one start and a .svg file: BOT --rules dice --starts 9 --tree t.svg")
            )
        replace_file(tree, draw_tree(bot, rules, starts, seat, confine))
    found = arena.verify(bot, rules, starts, seat, config=config, confine=confine)
    if junit:
        replace_file(junit, junit_xml(Path(config or bot or "").stem, found))
    if as_json:
        show_json([each.to_dict() for each in found])
    elif not found:
        tell(_("This config holds no claims."))
    elif config:
        show(verdicts.claims_in_words(found))
    elif len(found) > 1:
        show(verdicts.verdicts_table(found))
    else:
        show(verdicts.verdict_in_words(found[0]))
    as_expected = all(each.as_expected for each in found)
    if proof and as_expected:
        proofs = [block for each in found if isinstance(each, Verification) for block in proof_blocks(each)]
        replace_file(proof, as_markdown(proofs) + "\n")
        tell(_("Wrote {file}.", file=proof))
    sys.exit(0 if as_expected else 1)


@click.command(epilog=RULES_HELP)
@click.argument("rules")
@click.argument("moves", metavar="MOVE...", nargs=-1, required=True)
@options.start
@options.as_json
def review(rules: str, moves: tuple[str, ...], start: str, as_json: bool) -> None:
    """Mark the blunders of a game played on paper. With several piles, a move is the piles that it leaves.

    \b
    Examples:
      arena review dice --start 20 6 4 5 3 2
      arena review nim --start 3+4+5 1+4+5 1+4+0
    """
    reviewed = arena.review(rules, start, moves)
    if as_json:
        show_json(reviewed.to_dict())
    else:
        show(repr(reviewed))


@click.command(epilog=RULES_HELP)
@click.argument("rules")
@options.start
@click.option("--against", metavar="BOT", default="perfect", show_default=True, help="A bundled bot or a file.")
@click.option("--seat", metavar="first|second", default="first", show_default=True, help="Your seat.")
@options.confine
def play(rules: str, start: str, against: str, seat: str, confine: str | None) -> None:
    """Play against a bot, with hints on request.

    \b
    Examples:
      arena play race-3 --start 20 --against noisy
      arena play nim --start 3+4+5
    """
    from arena.cli.play import play_at_terminal

    play_at_terminal(rules, start, against, seat, confine)
