"""Finds entries whose statements are mostly the same, but for their order, names, comments, imports and spacing."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pygments
from pygments.token import Comment, Name, String

from arena.config.lookup import bundled
from arena.entries.bot import Bot
from arena.entries.entry import lone_entry
from arena.entries.grouping import grouped
from arena.entries.source.archives import file_in_folder
from arena.entries.source.cache import CacheFile
from arena.entries.source.languages import CODE_SUFFIXES, Language, language_of, used_sources
from arena.entries.source.scanning import LONGEST_LEXED, Token, as_text, suffix_of, tokens

_SHARED_PER_UNSHARED = 4  # so look-alikes share 80% of the statements that either of them has
_IMPORT_WORDS = ("import", "from", "package", "using")
_PACKAGE = Path(str(resources.files("arena")))
# The statements of the docs' bots of over five lines. The docs are not installed, so a test checks this file.
PRINTED_BOTS = _PACKAGE / "entries" / "printed_bots.json"


class Fingerprint(NamedTuple):
    statements: frozenset[int]  # a checksum of each
    data: frozenset[int] = frozenset()  # checksums of its params and tables, which look-alikes have in common


def look_alikes(bots: Sequence[Bot], folder: Path) -> dict[str, list[str]]:
    """For each bot, the other bots and the file of Arena's that look like it."""
    return same_as(look_alike_groups(bots, folder))


def look_alike_groups(bots: Sequence[Bot], folder: Path) -> dict[str, str]:
    """For each bot, a label that its look-alikes share: a number, or the path of a file of Arena's.

    The statements of a starter, Arena's or the folder's, do not count. A bot that has no others gets an empty label.
    """
    entries = {bot.name: bot for bot in bots if not bot.bundled and bot.form in ("python", "source", "card")}
    if not entries:
        return {bot.name: "" for bot in bots}
    languages = {language_of(bot.main) for bot in entries.values()}
    starter_paths = [*(_PACKAGE / "contest" / "templates").glob("starters/*"), *folder.glob("starters/*")]
    starters = _bots_at({str(path): path for path in starter_paths}, languages)
    installed = _bots_at(_installed_paths(), languages)
    of_digest = _fingerprints([*entries.values(), *starters.values(), *installed.values()], folder)
    given = {statement for starter in starters.values() for statement in of_digest[starter.digest].statements}

    def own_part(whole: Fingerprint) -> Fingerprint:
        return Fingerprint(whole.statements - given, whole.data)

    printed = json.loads(PRINTED_BOTS.read_bytes())
    published = {own_part(of_digest[bot.digest]): file for file, bot in installed.items()}
    published |= {own_part(Fingerprint(frozenset(statements))): file for file, statements in printed.items()}
    of_bot = {name: own_part(of_digest[bot.digest]) for name, bot in sorted(entries.items())}
    first_alike = _first_alike([*published, *of_bot.values()])
    labels = {first: published.get(first, str(number)) for number, first in enumerate(first_alike.values())}
    group_of = {name: labels[first_alike[own]] for name, own in of_bot.items() if own.statements}
    return {bot.name: group_of.get(bot.name, "") for bot in bots}


def group_members(group_of: Mapping[str, str]) -> dict[str, list[str]]:
    """The bots under each label. A label that is a path counts as one more member."""
    members = grouped(sorted(name for name, group in group_of.items() if group), lambda name: group_of[name])
    for group in members:
        if "/" in group:
            members[group].append(group)
    return members


def same_as(group_of: Mapping[str, str]) -> dict[str, list[str]]:
    """For each bot, the rest of its group."""
    members = group_members(group_of)
    return {name: [other for other in members.get(group, []) if other != name] for name, group in group_of.items()}


def _first_alike(fingerprints: list[Fingerprint]) -> dict[Fingerprint, Fingerprint]:
    """Group fingerprints. Each joins the earliest group whose first member it resembles, or begins a new one."""
    places = {each: place for place, each in enumerate(dict.fromkeys(fingerprints))}
    uses = Counter(statement for each in places for statement in each.statements)
    # By a statement and the data: the first members that have it, by how many rarer statements they have.
    firsts_with: dict[object, dict[int, list[Fingerprint]]] = defaultdict(dict)
    first_alike = {}
    for each in places:
        # The statements that are rarer than a pair's rarest shared one are unshared. That rules out nearly all pairs.
        rarest_first = sorted(each.statements, key=lambda statement: (uses[statement], statement))
        rare = rarest_first[: len(rarest_first) // (_SHARED_PER_UNSHARED + 1) + 1]
        alike = [
            first
            for rarer, statement in enumerate(rare)
            for others_rarer, firsts in firsts_with[statement, each.data].items()
            if len(rarest_first) - rarer >= _SHARED_PER_UNSHARED * (rarer + others_rarer)
            for first in firsts
            if _share_enough(each.statements, first.statements)
        ]
        first_alike[each] = min(alike, key=places.__getitem__, default=each)
        if not alike:
            for rarer, statement in enumerate(rare):
                firsts_with[statement, each.data].setdefault(rarer, []).append(each)
    return first_alike


def _share_enough(one: frozenset[int], other: frozenset[int]) -> bool:
    return len(one & other) >= _SHARED_PER_UNSHARED * len(one ^ other)


def _installed_paths() -> dict[str, Path]:
    """The bots that Arena installs, by their paths in the repository."""
    configs = Path(str(resources.files("arena.configs")))
    paths = {f"bots/{path.name}": path for name, path in bundled("bots").items() if name not in ("greedy", "random")}
    return paths | {f"configs/{path.relative_to(configs).as_posix()}": path for path in sorted(configs.glob("*/*.*"))}


def _bots_at(paths: Mapping[str, Path], languages: set[Language]) -> dict[str, Bot]:
    suffixes = {suffix for language in languages for suffix in language.suffixes}
    return {name: lone_entry(file_in_folder(path)) for name, path in paths.items() if suffix_of(path) in suffixes}


def _fingerprints(bots: list[Bot], folder: Path) -> dict[str, Fingerprint]:
    """By the bots' digests. Lexing is slow, so those of a folder's latest field are kept."""
    cached = CacheFile("fingerprints", folder.resolve(), pygments.__version__, PRINTED_BOTS.read_bytes())
    known = cached.read() or {}
    found = {bot.digest: known.get(bot.digest) or tuple(fingerprint(bot)) for bot in bots}
    if found.keys() - known.keys():
        cached.write(found)
    return {digest: Fingerprint(*fields) for digest, fields in found.items()}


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
    statements = [statement for path in code for statement in _statements(files[path], language_of(path))]
    own_attributes = {
        text
        for statement in statements
        for before, (kind, text), after in _with_neighbours(statement)
        if kind in Name.Function or (before, after) == (".", "=")
    }
    texts = [ascii(_without_names(statement, own_attributes, file_names)).encode() for statement in statements]
    return Fingerprint(frozenset(map(zlib.crc32, texts)), frozenset(map(zlib.crc32, [*tables, *params])))


def _statements(source: bytes, language: Language) -> list[list[Token]]:
    """Split a source into statements, without spaces, docstrings, imports or the preprocessor's lines."""
    statements: list[list[Token]] = [[]]
    open_brackets = 0
    for kind, text in tokens(as_text(source), language.lexer):
        if kind in String.Doc or kind in Comment:
            continue
        sign = "" if kind in String else text.strip(" \t")[:1]
        open_brackets += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        if sign and sign in language.statement_ends and not (sign == "\n" and open_brackets):
            statements.append([])
        elif text.strip():
            statements[-1].append((kind, text))
    return [statement for statement in statements if statement and statement[0][1] not in _IMPORT_WORDS]


def _with_neighbours(statement: list[Token]) -> Iterator[tuple[str, Token, str]]:
    texts = ["", *(text for _kind, text in statement), ""]
    return zip(texts, statement, texts[2:], strict=False)


def _without_names(statement: list[Token], own_attributes: set[str], file_names: frozenset[str]) -> str:
    """The author's names become numbers, in the order of their first use. `max(` and `.pile` keep their meaning."""
    numbers: dict[str, int] = {}
    words = []
    for before, (kind, text), after in _with_neighbours(statement):
        text = text.strip("\"'")
        has_meaning = text not in own_attributes if before == "." else kind in Name.Builtin and after == "("
        if kind in Name and not has_meaning:
            words.append(f"#{numbers.setdefault(text, len(numbers))}")
        elif text not in file_names:
            words.append(text)
    return "".join(words)
