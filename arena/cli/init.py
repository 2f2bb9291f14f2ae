"""init."""

import secrets
from importlib import resources
from pathlib import Path

import click

from arena.api.messages import tell
from arena.api.starter_words import reword_file
from arena.cli.options import PATH
from arena.errors import ArenaError
from arena.files import replace_file
from arena.language import LANGUAGES, language, listed, speaking, translations

# Packaging tools leave out hidden files, so these are kept under plain names.
_HIDDEN = {"gitignore": ".gitignore", "nightly.yml": ".github/workflows/nightly.yml"}
_FIRST_ENTRIES = ("starter.py", "starter_card.yaml")  # these need no compiler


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
        files = {name: reword_file(name, text, translations().gettext) for name, text in starter_files().items()}
        for config in ("practice.yaml", "final.yaml"):
            files[config] += f"language: {language()}\n"
    files |= {f"entries/{name}": files[f"starters/{name}"] for name in _FIRST_ENTRIES}
    files["final.yaml"] = (
        files["final.yaml"]
        .replace("SECRET_SEED", str(secrets.randbits(100)))
        .replace("SEED", str(secrets.randbits(30)))
    )
    if existing := sorted(name for name in files if (folder / name).exists() and name != ".gitignore"):
        raise ArenaError(f"{folder} already holds {listed(existing, most=3)}. Nothing was changed. Name a new folder.")
    if (folder / ".gitignore").exists():
        files[".gitignore"] = f"{(folder / '.gitignore').read_text('utf-8')}\n{files['.gitignore']}"
    for name, text in files.items():
        replace_file(folder / name, text)
    tell(
        f"Made a contest in {folder}. Try it: arena run {folder / 'practice.yaml'}\n"
        "Hand out handout.md, practice.yaml and starters/. Keep final.yaml secret, and keep a copy of it."
    )


def starter_files() -> dict[str, str]:
    """In English, by their names in a contest folder."""
    starter = Path(str(resources.files("arena.cli") / "starter"))
    sources = {path.relative_to(starter).as_posix(): path for path in starter.rglob("*") if path.is_file()}
    return {_HIDDEN.get(name, name): path.read_text("utf-8") for name, path in sources.items() if path.suffix != ".pyc"}
