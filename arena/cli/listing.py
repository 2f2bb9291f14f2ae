"""The command `list`."""

import click

from arena.cli.options import show
from arena.text.language import N_, _, translated

# Any other game is described by its rules.
_GAMES = {
    "dice": N_("The die game: take 1 to 6, but neither the last move nor its opposite face."),
    "dice-N": N_("The die game with N faces."),
    "race-K": N_("Add 1 to K to a running total. Whoever reaches the goal wins."),
    "no-repeat-K": N_("The race, in which a move may not repeat the last one."),
    "pentagon": N_("The race without repeats, with the moves 1 to 5."),
    "thirty-one": N_("The race with the moves 1 to 6, each of which can be played four times."),
    "fibonacci-K": N_("Take 1 to K, but at most twice the last move."),
    "moore-K": N_("Take any number of counters from each of up to K piles."),
    "wythoff": N_("Take any number of counters from one of two piles, or the same number from both."),
    "euclid": N_("Take a multiple of the smaller of two piles from the larger."),
    "chomp": N_("Bite into a chocolate bar, and avoid its poisoned square."),
    "staircase": N_("Move counters one step down a staircase."),
    "kayles": N_("Knock down one pin, or two neighbours."),
    "dawson": N_("Take a counter from a row, with its neighbours."),
    "domineering": N_("Place dominoes on a board: upright in the first seat, and flat in the second."),
    "octal-CODE": N_("Any octal game, such as octal-0.137."),
}


@click.command("list")
def list_bundled() -> None:
    """Show the bundled games, bots, configs and templates."""
    from arena.config.lookup import find_rule_set
    from arena.contest.new_folder import TEMPLATES
    from arena.game.presets import PRESET_FORMS

    games = {form: _(_GAMES[form]) if form in _GAMES else find_rule_set(form).rules.describe() for form in PRESET_FORMS}
    templates = {name: _(about) for name, about in TEMPLATES.items()}
    sections = {
        _("Games, as in: arena solve dice"): games,
        _("Bots, as in: arena verify dice_repaired --rules dice"): bundled_descriptions("bots"),
        _("Configs, as in: arena run papers"): bundled_descriptions("configs"),
        _("Templates, as in: arena init cup --template beginners"): templates
        | {"nightly": _("A nightly report for a folder of bots.")},
    }
    for heading, lines in sections.items():
        show(heading)
        for name, about in lines.items():
            show(f"  {name:18}{translated(about)}")
        show("")


def bundled_descriptions(kind: str) -> dict[str, str]:
    """The English descriptions of the bundled `bots` or `configs`, by name."""
    from arena.config.lookup import bundled
    from arena.entries.descriptions import description

    return {name: description(path.name, path.read_bytes()) for name, path in bundled(kind).items()}
