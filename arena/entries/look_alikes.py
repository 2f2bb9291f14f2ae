"""Finds entries whose statements are mostly the same, but for their order, names, comments, imports and spacing."""

import json
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import resources
from pathlib import Path, PurePosixPath

from pygments.token import Comment, Name, String

from arena.config.lookup import bundled
from arena.entries.bot import Bot
from arena.entries.entry import lone_entry
from arena.entries.source.archives import file_in_folder
from arena.entries.source.languages import CODE_SUFFIXES, Language, language_of, used_sources
from arena.entries.source.scanning import LONGEST_LEXED, Token, as_text, suffix_of, tokens

_LEAST_SHARED = 0.8  # of the statements that either of two look-alikes has
_IMPORT_WORDS = ("import", "from", "package", "using")
_PACKAGE = Path(str(resources.files("arena")))
# The statements of the docs' bots of over five lines. The docs are not installed, so a test checks this file.
PRINTED_BOTS = _PACKAGE / "entries" / "printed_bots.json"


@dataclass(frozen=True)
class Fingerprint:
    statements: frozenset[int]  # a checksum of each
    data: frozenset[int] = frozenset()  # checksums of its params and tables, which look-alikes have in common

    def resembles(self, other: "Fingerprint") -> bool:
        shared = len(self.statements & other.statements)
        return self.data == other.data and shared >= _LEAST_SHARED * len(self.statements | other.statements)


def look_alikes(bots: Sequence[Bot], folder: Path) -> dict[str, list[str]]:
    """For each bot, the other bots and the file of Arena's that look like it."""
    return same_as(look_alike_groups(bots, folder))


def look_alike_groups(bots: Sequence[Bot], folder: Path) -> dict[str, str]:
    """For each bot, a label that its look-alikes share: a number, or the path of a file of Arena's.

    The statements of a starter, Arena's or the folder's, do not count. A bot that has no others gets an empty label.
    """
    group_of = {bot.name: "" for bot in bots}
    bots = [bot for bot in bots if not bot.bundled and bot.form in ("python", "source", "card")]
    languages = {language_of(bot.main) for bot in bots}
    starter_paths = [*(_PACKAGE / "contest" / "templates").glob("starters/*"), *folder.glob("starters/*")]
    starters = [_fingerprint_at(path, languages) for path in starter_paths]
    given = {statement for starter in starters for statement in starter.statements}

    def own_part(whole: Fingerprint) -> Fingerprint:
        return replace(whole, statements=whole.statements - given)

    published = {own_part(whole): file for file, whole in _published(languages).items()}
    of_bot = {bot.name: own_part(fingerprint(bot)) for bot in sorted(bots, key=lambda bot: bot.name)}
    first_alike = _first_alike([*published, *of_bot.values()])
    labels = {first: published.get(first, str(number)) for number, first in enumerate(first_alike.values())}
    return group_of | {name: labels[first_alike[own]] for name, own in of_bot.items() if own.statements}


def same_as(group_of: Mapping[str, str]) -> dict[str, list[str]]:
    """For each bot, the rest of its group. A label that is a path counts as one more member."""
    members = defaultdict(list)
    for name, group in sorted(group_of.items()):
        if group:
            members[group].append(name)
    for group in members:
        if "/" in group:
            members[group].append(group)
    return {name: [other for other in members[group] if other != name] for name, group in group_of.items()}


def _first_alike(fingerprints: list[Fingerprint]) -> dict[Fingerprint, Fingerprint]:
    """Group fingerprints. Each joins the earliest group whose first member it resembles, or begins a new one."""
    places = {each: place for place, each in enumerate(dict.fromkeys(fingerprints))}
    uses = Counter(statement for each in places for statement in each.statements)
    firsts_with: dict[object, list[Fingerprint]] = defaultdict(list)
    first_alike = {}
    for each in places:
        # Look-alikes differ in few statements, so they share one of their rarest. No other pair is compared.
        rarest_first = sorted(each.statements, key=lambda statement: (uses[statement], statement))
        most_unshared = math.ceil(len(rarest_first) * (1 - _LEAST_SHARED))
        keys = [(statement, each.data) for statement in rarest_first[: most_unshared + 1]]
        alike = [first for key in keys for first in firsts_with[key] if each.resembles(first)]
        first_alike[each] = min(alike, key=places.__getitem__, default=each)
        for key in () if alike else keys:
            firsts_with[key].append(each)
    return first_alike


def _published(languages: set[Language]) -> dict[str, Fingerprint]:
    """The bots that Arena installs or prints, by their paths in the repository."""
    configs = Path(str(resources.files("arena.configs")))
    paths = {f"bots/{path.name}": path for name, path in bundled("bots").items() if name not in ("greedy", "random")}
    paths |= {f"configs/{path.relative_to(configs).as_posix()}": path for path in sorted(configs.glob("*/*.*"))}
    printed = {file: Fingerprint(frozenset(found)) for file, found in json.loads(PRINTED_BOTS.read_bytes()).items()}
    return {file: _fingerprint_at(path, languages) for file, path in paths.items()} | printed


def _fingerprint_at(path: Path, languages: set[Language]) -> Fingerprint:
    if not any(suffix_of(path.name) in language.suffixes for language in languages):
        return Fingerprint(frozenset())
    return fingerprint(lone_entry(file_in_folder(path), lambda _: []))


def fingerprint(bot: Bot) -> Fingerprint:
    """A fingerprint covers the sources that the bot uses, and the data files that they name."""
    if bot.card:
        card = replace(bot.card, rows=tuple(replace(row, line=0) for row in bot.card.rows))
        return Fingerprint(frozenset([zlib.crc32(ascii(card).encode())]))
    files = bot.files_by_path
    sources = used_sources(PurePosixPath(bot.main), files) if bot.main else []
    data = [
        path
        for path in files
        if suffix_of(path) not in CODE_SUFFIXES and any(path.name.encode() in files[source] for source in sources)
    ]
    code = [path for path in sources if len(files[path]) <= LONGEST_LEXED]
    tables = [b"".join(files[path].split()) for path in [*sources, *data] if path not in code]
    params = [ascii(param).encode() for param in bot.params.items()]
    file_names = frozenset(path.name for path in [*sources, *data])
    statements = _checksums(tuple((files[path], language_of(path)) for path in code), file_names)
    return Fingerprint(statements, frozenset(map(zlib.crc32, [*tables, *params])))


@lru_cache(maxsize=64)
def _checksums(sources: tuple[tuple[bytes, Language], ...], file_names: frozenset[str]) -> frozenset[int]:
    statements = [statement for source, language in sources for statement in _statements(source, language)]
    own_attributes = {
        token.text
        for statement in statements
        for before, token, after in _with_neighbours(statement)
        if token.is_a(Name.Function) or (before, after) == (".", "=")
    }
    texts = (_without_names(statement, own_attributes, file_names) for statement in statements)
    return frozenset(zlib.crc32(ascii(text).encode()) for text in texts)


def _statements(source: bytes, language: Language) -> list[list[Token]]:
    """Split a source into statements, without spaces, docstrings, imports or the preprocessor's lines."""
    statements: list[list[Token]] = [[]]
    open_brackets = 0
    for token in tokens(as_text(source), language.lexer):
        if token.is_a(String.Doc) or token.is_a(Comment):
            continue
        sign = "" if token.is_a(String) else token.text.strip(" \t")[:1]
        open_brackets += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        if sign and sign in language.statement_ends and not (sign == "\n" and open_brackets):
            statements.append([])
        elif token.text.strip():
            statements[-1].append(token)
    return [statement for statement in statements if statement and statement[0].text not in _IMPORT_WORDS]


def _with_neighbours(statement: list[Token]) -> Iterator[tuple[str, Token, str]]:
    texts = ["", *(token.text for token in statement), ""]
    return zip(texts, statement, texts[2:], strict=False)


def _without_names(statement: list[Token], own_attributes: set[str], file_names: frozenset[str]) -> str:
    """The author's names become numbers, in the order of their first use. `max(` and `.pile` keep their meaning."""
    numbers: dict[str, int] = {}
    words = []
    for before, token, after in _with_neighbours(statement):
        text = token.text.strip("\"'")
        has_meaning = text not in own_attributes if before == "." else token.is_a(Name.Builtin) and after == "("
        if token.is_a(Name) and not has_meaning:
            words.append(f"#{numbers.setdefault(text, len(numbers))}")
        elif text not in file_names:
            words.append(text)
    return "".join(words)
