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
from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import LANGUAGES, _, language, speaking, translated

# Packaging tools leave out hidden files, so these are kept under plain names.
_HIDDEN = {"gitignore": ".gitignore", "nightly.yml": ".github/workflows/nightly.yml"}


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    metavar="en|zh-TW",
    help="The language of the handout, the starters, the reports and the feedback. [default: this command's]",
)
def init(folder: Path, lang: str | None) -> None:
    """Make a contest folder that runs as it is."""
    with speaking(lang or language()):
        files = _contest_files()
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
    tell(_("Made a contest in {folder}. Try it: arena run {config}", folder=folder, config=folder / "practice.yaml"))
    tell(_("Hand out handout.md, practice.yaml and starters/. Keep final.yaml secret, and keep a copy of it."))
    tell(_("Or let pupils enter from a browser: arena serve {folder} --host 0.0.0.0", folder=folder))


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
    starter = Path(str(resources.files("arena.contest") / "templates"))
    sources = {path.relative_to(starter).as_posix(): path for path in starter.rglob("*") if path.is_file()}
    return {_HIDDEN.get(name, name): path.read_text("utf-8") for name, path in sources.items() if path.suffix != ".pyc"}
