"""The commands `init` and `pack`."""

from pathlib import Path

import click

from arena.api.messages import tell
from arena.cli.options import PATH
from arena.files import replace_file
from arena.text.language import LANGUAGES, _, language, speaking, translated
from arena.text.wording import as_argument

_NIGHTLY_EXAMPLE = "bots/example.py"


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--template",
    type=click.Choice(["full", "beginners", "nightly"], case_sensitive=False),
    metavar="NAME",
    default="full",
    show_default=True,
    help="full: six levels and a duel. beginners: five easy levels. nightly: a nightly report for a folder of bots.",
)
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    metavar="en|zh-TW",
    help="The language of the handout, the starters, the reports and the feedback. [default: this command's]",
)
def init(folder: Path, template: str, lang: str | None) -> None:
    """Make a folder for a contest or a nightly report, which runs as it is."""
    if template == "nightly":
        _init_nightly(folder, lang or language())
    else:
        _init_contest(folder, template, lang or language())


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def pack(folder: Path) -> None:
    """Zip a contest's files for pupils and for Gradescope."""
    from arena.config.lookup import find_config
    from arena.contest.folder import Folder
    from arena.contest.packs import autograder_pack, practice_pack

    contest = Folder(folder)
    practice = find_config(contest.practice)
    with speaking(practice.language or language()):
        for_pupils = practice_pack(contest, practice)
    replace_file(folder / "practice.zip", for_pupils)
    tell(_("Wrote {file}. Hand it out.", file=folder / "practice.zip"))
    if autograder := autograder_pack(contest, practice):
        replace_file(folder / "gradescope.zip", autograder)
        tell(_("Wrote {file}. Upload it to Gradescope, and keep it secret.", file=folder / "gradescope.zip"))
    else:
        tell(
            _(
                "For Gradescope, and for pupils to install Arena from the zip, put Arena's wheel into {folder} and "
                "pack again. Make the wheel in a clone of Arena: pip wheel --no-deps .",
                folder=folder / "gradescope",
            )
        )


def _init_contest(folder: Path, template: str, lang: str) -> None:
    from arena.contest.new_folder import contest_files, write_folder

    with speaking(lang):
        files = contest_files(template)
    write_folder(folder, files)
    config = as_argument(folder / "practice.yaml")
    tell(_("Made a contest in {folder}. Try it: arena run {config}", folder=folder, config=config))
    tell(_("Hand out handout.md, practice.yaml and starters/. Keep final.yaml secret, and keep a copy of it."))
    tell(_("Or let pupils enter from a browser: arena serve {folder} --host 0.0.0.0", folder=as_argument(folder)))


def _init_nightly(folder: Path, lang: str) -> None:
    from arena.contest.new_folder import write_folder
    from arena.contest.starter_words import reword_file
    from arena.entries.source.archives import is_clutter

    with speaking(lang):
        files = {name: reword_file(name, text, translated) for name, text in nightly_files().items()}
    files["nightly.yaml"] = files["nightly.yaml"].replace("\nseed:", f"\nlanguage: {lang}\nseed:")
    if any(not is_clutter(path.name) for path in (folder / "bots").glob("*")):
        del files[_NIGHTLY_EXAMPLE]
    write_folder(folder, files)
    config = as_argument(folder / "nightly.yaml")
    tell(
        _(
            "Made a nightly report for the bots in {bots}. Try it: arena run {config}",
            bots=folder / "bots",
            config=config,
        )
    )
    tell(_("To have GitHub play it every night, see the top of {file}.", file=folder / ".github/workflows/nightly.yml"))


def nightly_files() -> dict[str, str]:
    from arena.contest.new_folder import template_files

    return template_files("arena.cli", "nightly_template")
