"""The files of a new contest, and how they are written."""

import os
import random
import re
import secrets
import textwrap
from importlib import resources
from pathlib import Path

from arena.config.document import parse_document
from arena.config.tournament import read_config
from arena.contest.folder import FIRST_ENTRIES
from arena.contest.handout import filled_in
from arena.contest.starter_words import reword_file
from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import N_, _, language, translated

# The templates of a contest, each with a line about it. Their levels are in templates/levels/.
TEMPLATES = {
    "full": N_("Three weeks of a first-year course: from a race to secret games side by side, and a duel."),
    "beginners": N_("For strategy cards, or a first few lines of Python."),
}
SECRET_SEED_BITS = 100

# Packaging tools leave out hidden files, so these are kept under plain names.
_HIDDEN = {"gitignore": ".gitignore", "nightly.yml": ".github/workflows/nightly.yml"}
_PRACTICE_SEED = 1


def contest_files(template: str) -> dict[str, str]:
    """Make a new contest's files, by their names in its folder, in the language in force and with new secrets."""
    bundled = {name: reword_file(name, text, translated) for name, text in template_files().items()}
    files = {name: text for name, text in bundled.items() if not name.startswith("levels/")}
    for name in ("practice.yaml", "final.yaml"):
        levels = textwrap.indent(bundled[f"levels/{template}.yaml"], "  ")
        files[name] = bundled[f"levels/{name}"].replace("LEVELS\n", levels) + f"language: {language()}\n"
    files["practice.yaml"] = _drawn(files["practice.yaml"], random.Random(_PRACTICE_SEED), seed_bits=10)
    for name in ("final.yaml", "gradescope/run_autograder"):
        files[name] = _drawn(files[name], secrets.SystemRandom(), seed_bits=SECRET_SEED_BITS)
    for name in FIRST_ENTRIES:
        files[f"entries/{name}"] = files[f"starters/{name}"]
    practice = read_config(parse_document(files["practice.yaml"].encode(), "practice.yaml"), Path(), "practice")
    return files | {"handout.md": filled_in(files["handout.md"], practice)}


def template_files(package: str = "arena.contest", folder: str = "templates") -> dict[str, str]:
    """Read the files as they are bundled, in English."""
    root = Path(str(resources.files(package) / folder))
    sources = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {_HIDDEN.get(name, name): path.read_text("utf-8") for name, path in sources.items() if path.suffix != ".pyc"}


def write_folder(folder: Path, files: dict[str, str]) -> None:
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


def _drawn(text: str, rng: random.Random, seed_bits: int) -> str:
    text = re.sub(r"\bSECRET_SEED\b", lambda _found: str(rng.getrandbits(seed_bits)), text)
    return re.sub(r"\bSEED\b", lambda _found: str(rng.getrandbits(30)), text)
