"""init."""

import os
import secrets
from importlib import resources
from pathlib import Path

import click

from arena.api.messages import tell
from arena.cli.options import PATH
from arena.contest.folder import FIRST_ENTRIES
from arena.contest.starter_words import reword_file
from arena.entries.source.archives import is_clutter
from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import LANGUAGES, _, language, speaking, translated

# Packaging tools leave out hidden files, so these are kept under plain names.
_HIDDEN = {"gitignore": ".gitignore", "nightly.yml": ".github/workflows/nightly.yml"}
_NIGHTLY_EXAMPLE = "bots/example.py"


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--template",
    type=click.Choice(["contest", "nightly"], case_sensitive=False),
    default="contest",
    show_default=True,
    help="A class contest, or a nightly report for a folder of bots.",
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
        _init_contest(folder, lang or language())


def _init_contest(folder: Path, lang: str) -> None:
    with speaking(lang):
        files = _contest_files()
    _write(folder, files)
    tell(_("Made a contest in {folder}. Try it: arena run {config}", folder=folder, config=folder / "practice.yaml"))
    tell(_("Hand out handout.md, practice.yaml and starters/. Keep final.yaml secret, and keep a copy of it."))
    tell(_("Or let pupils enter from a browser: arena serve {folder} --host 0.0.0.0", folder=folder))


def _init_nightly(folder: Path, lang: str) -> None:
    with speaking(lang):
        files = {name: reword_file(name, text, translated) for name, text in nightly_files().items()}
    files["nightly.yaml"] = files["nightly.yaml"].replace("\nseed:", f"\nlanguage: {lang}\nseed:")
    if any(not is_clutter(path.name) for path in (folder / "bots").glob("*")):
        del files[_NIGHTLY_EXAMPLE]
    _write(folder, files)
    config = folder / "nightly.yaml"
    tell(
        _(
            "Made a nightly report for the bots in {bots}. Try it: arena run {config}",
            bots=folder / "bots",
            config=config,
        )
    )
    tell(_("To have GitHub play it every night, see the top of {file}.", file=folder / _HIDDEN["nightly.yml"]))


def _write(folder: Path, files: dict[str, str]) -> None:
    """Nothing is overwritten, and a .gitignore is added to."""
    existing = sorted(name for name in files if name != ".gitignore" and os.path.lexists(folder / name))
    if existing:
        message = _(
            "{folder} already holds {files:and 3}. Nothing was changed. Name a new folder.",
            folder=folder,
            files=existing,
        )
        raise ArenaError(message)
    for name, text in files.items():
        path = folder / name
        content = text.encode()
        if name == ".gitignore" and path.is_file():
            content = path.read_bytes() + b"\n" + content
        replace_file(path, content)
        if text.startswith("#!"):
            path.chmod(0o755)


def _contest_files() -> dict[str, str]:
    """In the language in force, and with new seeds for the final."""
    files = {name: reword_file(name, text, translated) for name, text in starter_files().items()}
    for config in ("practice.yaml", "final.yaml"):
        files[config] += f"language: {language()}\n"
    for name in FIRST_ENTRIES:
        files[f"entries/{name}"] = files[f"starters/{name}"]
    files["final.yaml"] = files["final.yaml"].replace("SECRET_SEED", str(secrets.randbits(100)))
    files["final.yaml"] = files["final.yaml"].replace("SEED", str(secrets.randbits(30)))
    return files


def starter_files() -> dict[str, str]:
    """In English, by their names in a contest folder."""
    return _template_files("arena.contest", "templates")


def nightly_files() -> dict[str, str]:
    return _template_files("arena.cli", "nightly_template")


def _template_files(package: str, folder: str) -> dict[str, str]:
    starter = Path(str(resources.files(package) / folder))
    sources = {path.relative_to(starter).as_posix(): path for path in starter.rglob("*") if path.is_file()}
    return {_HIDDEN.get(name, name): path.read_text("utf-8") for name, path in sources.items() if path.suffix != ".pyc"}
