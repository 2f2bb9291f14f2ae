"""The handout and the starters, in the visitor's language where Arena wrote them."""

from functools import cache, lru_cache
from importlib import resources
from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.config.tournament import Config
from arena.contest.folder import Folder, text_in
from arena.contest.handout import filled_in, without_marks
from arena.contest.starter_words import reword_file
from arena.entries.source.languages import BOT_SUFFIXES
from arena.text.language import LANGUAGES, language, speaking, translated

HANDOUT = "handout.md"

_BUNDLED = Path(str(resources.files("arena") / "contest" / "templates"))
_MARKDOWN = MarkdownIt("js-default").disable("image")  # this preset has tables, and shows HTML as text
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


def handout_text(folder: Folder, practice: Config, site_workbench: str | None = None) -> str:
    own = folder.root / HANDOUT
    text = text_in(own if own.is_file() else _BUNDLED / HANDOUT)
    return _reworded(HANDOUT, filled_in(text, practice, site_workbench), language())


def starters(folder: Folder) -> dict[str, str]:
    """The starters by file name. The folder's own come first, so a teacher can change them or drop a language."""
    return {path.name: _reworded(path.name, text_in(path), language()) for path in _own_or_bundled(folder)}


def starter_like(folder: Folder, file_name: str) -> str | None:
    """The starter in the same programming language."""
    return next((path.name for path in _own_or_bundled(folder) if path.suffix == Path(file_name).suffix.lower()), None)


def rendered(markdown: str, top_level: int = 1) -> Markup:
    tokens = _MARKDOWN.parse(without_marks(markdown))
    for token in tokens:
        # Columns are aligned with a style attribute, which the content security policy forbids.
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrs["class"] = "number"
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + top_level - 1, 6)}"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _own_or_bundled(folder: Folder) -> list[Path]:
    return _starter_paths(folder.root) or _starter_paths(_BUNDLED)


def _starter_paths(root: Path) -> list[Path]:
    paths = sorted((root / "starters").glob("*"))
    return [path for suffix in BOT_SUFFIXES for path in paths if path.suffix == suffix and path.is_file()]


@lru_cache(maxsize=64)
def _reworded(name: str, text: str, tag: str) -> str:
    """Paragraphs and comments that the teacher wrote stay as they are."""
    with speaking(tag):
        return reword_file(name, text, lambda words: translated(_in_english().get(words, words)))


@cache
def _in_english() -> dict[str, str]:
    """The bundled paragraphs and comments, by their translations."""
    originals: list[str] = []

    def note(words: str) -> str:
        originals.append(words)
        return words

    for path in (_BUNDLED / HANDOUT, *_starter_paths(_BUNDLED)):
        reword_file(path.name, path.read_text("utf-8"), note)
    found: dict[str, str] = {}
    for tag in LANGUAGES:
        with speaking(tag):
            found |= {translated(words): words for words in originals}
    return found
