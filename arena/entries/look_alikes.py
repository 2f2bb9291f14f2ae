"""Finds entries that are the same but for names, comments and spacing."""

import builtins
import hashlib
import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import resources
from pathlib import Path, PurePosixPath

from arena.config.lookup import bundled
from arena.entries.bot import Bot
from arena.entries.entry import lone_entry
from arena.entries.source.archives import file_in_folder
from arena.entries.source.scanning import CODE_SUFFIXES, as_text, comment_or_string, suffix_of, used_sources

_LARGEST_TOKENISED = 300_000  # bytes; a larger file is a table, and is compared but for spacing only

# The likenesses of the docs' bots, but for those of a few lines, which anyone might write. The docs are not
# installed, so a test checks this.
PRINTED_BOTS = {
    "docs/bots.md: searcher.py": "9a9ee381848e9d14",
    "docs/bots.md: balancer.py": "e6d2cd3f15122f75",
    "docs/bots.md: echo.py": "f127e65cf1dce809",
    "docs/protocol.md: smallest.c": "f980f180e7d96608",
}

# After one of these words, a name is being used. After any other word it is being declared, as in `int pile`.
_WORDS_BEFORE_A_USE = """
    and assert await case del elif else except extends from if implements import in include instanceof is namespace
    new not of or raise return throw throws typeof using while with yield
"""
_OTHER_KEYWORDS = """
    auto bool boolean break catch char const constexpr default do double false final function int interface let long
    null nullptr private protected public short signed static struct switch this true undefined unsigned var void
"""
_BEFORE_A_USE = frozenset(_WORDS_BEFORE_A_USE.split())
_KEYWORDS = frozenset([*keyword.kwlist, *_BEFORE_A_USE, *_OTHER_KEYWORDS.split()])
_BUILT_IN = frozenset(dir(builtins))
_DOTS = (".", "::", "->")


def look_alikes(bots: Iterable[Bot], folder: Path) -> dict[str, list[str]]:
    """For each bot, the others and the files of Arena's that look like it. Starters are Arena's and the folder's."""
    return same_as(likenesses(bots, folder))


def likenesses(bots: Iterable[Bot], folder: Path) -> dict[str, str]:
    """A digest for each bot that look-alikes share. It is empty for a bundled bot, a starter, and no code at all."""
    starters = set(map(_likeness, _starters(folder)))
    found = {bot.name: "" if bot.bundled else _likeness(bot) for bot in bots}
    return {name: "" if likeness in starters else likeness for name, likeness in found.items()}


def same_as(likeness_of: Mapping[str, str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name, likeness in sorted(likeness_of.items()):
        if likeness:
            groups[likeness].append(name)
    for file, likeness in _published().items() if groups else ():
        groups[likeness].append(file)
    return {name: [other for other in groups[likeness] if other != name] for name, likeness in likeness_of.items()}


@cache
def _published() -> dict[str, str]:
    """The likeness of each bot that Arena installs or prints, by its path in the repository."""
    configs = Path(str(resources.files("arena.configs")))
    paths = {f"bots/{path.name}": path for name, path in bundled("bots").items() if name not in ("greedy", "random")}
    paths |= {f"configs/{path.relative_to(configs).as_posix()}": path for path in sorted(configs.glob("*/*.*"))}
    found = {name: _likeness(_read(path)) for name, path in paths.items() if path.suffix != ".pyc"}
    return {name: likeness for name, likeness in found.items() if likeness} | PRINTED_BOTS


def _starters(folder: Path) -> list[Bot]:
    folders = (Path(str(resources.files("arena"))) / "contest" / "templates" / "starters", folder / "starters")
    paths = [path for each in folders for path in each.glob("*") if path.is_file()]
    return list(map(_read, paths))


def _read(path: Path) -> Bot:
    return lone_entry(file_in_folder(path), lambda _: [])


def _likeness(bot: Bot) -> str:
    if bot.card:
        parts = [ascii(replace(bot.card, rows=tuple(replace(row, line=0) for row in bot.card.rows)))]
    elif bot.form in ("python", "source"):
        parts = _normalised_files(bot)
    else:
        parts = []
    if not any(parts):
        return ""
    return hashlib.sha256(ascii((sorted(set(parts)), sorted(bot.params.items()))).encode()).hexdigest()[:16]


def _normalised_files(bot: Bot) -> list[str]:
    """The sources that the bot uses, and the data files that they name."""
    files = {PurePosixPath(name): content for name, content in bot.files.items()}
    sources = used_sources(PurePosixPath(bot.main), files)
    data = [
        path
        for path in files
        if suffix_of(path) not in CODE_SUFFIXES and any(path.name.encode() in files[source] for source in sources)
    ]
    tokenised = [path for path in sources if len(files[path]) <= _LARGEST_TOKENISED]
    tables = [path for path in [*sources, *data] if path not in tokenised]
    file_names = {path.name for path in [*sources, *data]}
    token_lists = [_tokens(files[path], suffix_of(path), file_names) for path in tokenised]

    variables = {path.stem for path in sources[1:]}
    attributes = set[str]()
    for tokens in token_lists:
        _collect_own_names(tokens, variables, attributes)
    return [
        *(" ".join(_renamed(tokens, variables, attributes)) for tokens in token_lists),
        *(hashlib.sha256(b"".join(files[path].split())).hexdigest() for path in tables),
    ]


def _tokens(source: bytes, suffix: str, file_names: set[str]) -> list[str]:
    """Without comments and docstrings. Strings lose their kind of quotes, and the names of the entry's own files."""
    tokens: list[str] = []
    for token in re.finditer(rf"{comment_or_string(suffix).pattern}|[\w$]+|==|::|->|\S", as_text(source), re.DOTALL):
        if not token.lastgroup:
            tokens.append(token[0])
        elif token.lastgroup == "string":
            is_docstring = token[0].startswith(('"""', "'''")) and (not tokens or tokens[-1] not in "=(,")
            text = token[0].strip("\"'")
            if not is_docstring:
                tokens.append("'" if text in file_names else f"'{text}")
    return tokens


def _collect_own_names(tokens: list[str], variables: set[str], attributes: set[str]) -> None:
    """Add the names that the author chose. Others, such as `max` or `state.pile`, have a meaning of their own."""
    for before, name, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if not name.isidentifier() or name in _KEYWORDS:
            continue
        is_declared = before.isidentifier() and before not in _BEFORE_A_USE
        if before in _DOTS:
            if after == "=":
                attributes.add(name)
        elif is_declared and after == "(":  # a function, which other files reach through a dot
            variables.add(name)
            attributes.add(name)
        elif is_declared or after == "=" or (after in (",", ")", ":", ";", "in") and name not in _BUILT_IN):
            variables.add(name)


def _renamed(tokens: list[str], variables: set[str], attributes: set[str]) -> list[str]:
    """The author's names become numbers, in the order of their first use."""
    numbers: dict[tuple[bool, str], int] = {}
    renamed = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        is_attribute = before in _DOTS
        if token in (attributes if is_attribute else variables):
            renamed.append(f"#{numbers.setdefault((is_attribute, token), len(numbers))}")
        else:
            renamed.append(token)
    return renamed
