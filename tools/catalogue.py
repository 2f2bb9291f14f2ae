"""Brings the translations up to date with the source, and compiles them: python tools/catalogue.py"""

import ast
import io
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml
from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from arena import cli
from arena.cli.init import nightly_files
from arena.cli.languages import reword_help
from arena.cli.listing import bundled_descriptions
from arena.contest.new_folder import TEMPLATES, template_files
from arena.contest.starter_words import reword_file
from arena.reports.scripts import templates_in
from arena.text.language import CATALOGUES

PACKAGE = CATALOGUES.parent
CONFIGS = PACKAGE.parent / "configs"
FOLDER = CATALOGUES / "zh_TW" / "LC_MESSAGES"

Template = str | tuple[str, str]  # a pair is a singular and a plural

_MARKERS = {"_": (1,), "N_": (1,), "plural": (1, 2), "gettext": (1,), "ngettext": (1, 2)}  # with the templates' places


def templates() -> dict[Template, str]:
    """All that needs a translation, each with the first place that uses it."""
    found: dict[Template, str] = {}
    for path in sorted(PACKAGE.rglob("*")):
        place = path.relative_to(PACKAGE).as_posix()
        for template in _marked_in(path):
            found.setdefault(template, place)

    def noting(place: str) -> Callable[[str], str]:
        def note(text: str) -> str:
            found.setdefault(text, place)
            return text

        return note

    reword_help(cli.commands, noting("--help"))
    for name, text in [*sorted(template_files().items()), *sorted(nightly_files().items())]:
        reword_file(name, text, noting(name))
    for name in (f"levels/{template}.yaml" for template in TEMPLATES):
        for level in yaml.safe_load(template_files()[name]).values():
            found.setdefault(level["title"], name)
            found.setdefault(level["hint"], name)
    for kind in ("bots", "configs"):
        for text in bundled_descriptions(kind).values():
            found.setdefault(text, kind)
    for path in sorted(CONFIGS.glob("*.yaml")):
        for claim in yaml.safe_load(path.read_bytes()).get("claims", ()):
            if "note" in claim:
                found.setdefault(claim["note"], path.name)
    return found


def _marked_in(path: Path) -> Iterator[Template]:
    if path.suffix == ".html":
        for _, template, _, _ in extract_from_file("jinja2", path, _MARKERS, options={"silent": "false"}):
            yield template
    elif path.suffix == ".js":
        yield from templates_in(path.read_text("utf-8"))
    elif path.suffix == ".py":
        # Babel's own reader of Python goes by tokens, and loses a call that stands in another's arguments.
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if isinstance(call.func, ast.Name) and call.func.id in _MARKERS:
                arguments = call.args[: len(_MARKERS[call.func.id])]
                texts = [str(argument.value) for argument in arguments if isinstance(argument, ast.Constant)]
                if len(texts) == len(arguments):
                    yield texts[0] if len(texts) == 1 else (texts[0], texts[1])


def read(domain: str) -> Catalog:
    with (FOLDER / f"{domain}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def updated(old: Catalog) -> Catalog:
    """With an empty entry for each new template, and none for those that are gone."""
    new = Catalog("zh_TW", header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for template, place in templates().items():
        known = old.get(template)
        text = (known.string if known else None) or ""
        translation = text if isinstance(text, str) else text[0]  # Chinese has no plural
        message = new.add(template, translation if isinstance(template, str) else (translation,), [(place, 0)])
        message.flags.clear()  # Babel takes "95% interval" for a format of printf's
    return new


def save(catalogue: Catalog) -> None:
    with (FOLDER / "arena.po").open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)
    for domain in ("arena", "click"):
        (FOLDER / f"{domain}.mo").write_bytes(compiled(read(domain)))


def untranslated(catalogue: Catalog) -> list[Template]:
    return [message.id for message in catalogue if message.id and not any(message.string or "")]


if __name__ == "__main__":
    catalogue = updated(read("arena"))
    save(catalogue)
    for template in untranslated(catalogue):
        print(f"Not translated: {template!r}")
