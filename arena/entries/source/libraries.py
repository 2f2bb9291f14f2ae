"""Adds the libraries that a Python bot uses to its digest, since an upgrade may change its play."""

import hashlib
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath

from arena.entries.bot import Bot
from arena.entries.source.languages import PYTHON
from arena.sandbox.readable_paths import library_folders

_PICKLED_NAME = re.compile(rb"\x8c.([A-Za-z_]\w*)", re.DOTALL)  # a short string, as a pickle names a module
_REQUIRED_NAME = re.compile(r"[\w.-]+")


def with_library_stamps(bots: Sequence[Bot]) -> list[Bot]:
    stamps_of = cache(_stamps_of)

    def stamped(bot: Bot) -> Bot:
        stamps = set().union(*map(stamps_of, outside_modules(bot))) if bot.form == "python" else ()
        return replace(bot, tool_stamp=" ".join(sorted(stamps))) if stamps else bot

    return list(map(stamped, bots))


def library_stamps(modules: Iterable[str]) -> dict[str, list[str]]:
    return {module: sorted(_stamps_of(module)) for module in modules}


def _stamps_of(module: str) -> set[str]:
    folders = library_folders()
    spec = PathFinder.find_spec(module, list(map(str, folders)))
    if spec is None:
        return set()
    providers = _providers(tuple((path, path.stat().st_mtime_ns) for path in folders if path.exists()))
    if module in providers:
        return _versions(providers[module])
    return {_digest_of_sources(spec.submodule_search_locations or [spec.origin or ""])}


@lru_cache(maxsize=1)
def _providers(folders_and_times: tuple[tuple[Path, int], ...]) -> Mapping[str, list[str]]:
    """The distributions of each module. They are slow to read, so they are kept until an install changes a folder."""
    return metadata.packages_distributions()


def outside_modules(bot: Bot) -> set[str]:
    named: set[str] = set()
    for path, content in bot.files.items():
        if path.endswith(".py"):
            named |= PYTHON.names_used(content)
        elif path.endswith((".pickle", ".pkl")):
            named.update(name.decode() for name in set(_PICKLED_NAME.findall(content)))
    own = {PurePosixPath(path).parts[0].removesuffix(".py") for path in bot.files}
    return named - own - sys.stdlib_module_names - {"arena"}


def _versions(distributions: Iterable[str]) -> set[str]:
    """The versions of these distributions, and of all the installed ones that they require."""
    found: set[str] = set()
    unread = list(distributions)
    while unread:
        for each in metadata.distributions(name=unread.pop()):
            if (stamp := f"{each.name}=={each.version}") not in found:
                found.add(stamp)
                required = [line for line in each.requires or () if "extra" not in line.partition(";")[2]]
                unread += [_REQUIRED_NAME.findall(line)[0] for line in required]
    return found


def _digest_of_sources(places: Iterable[str]) -> str:
    """Hash a library's files, since one that was copied into place has no version."""
    digest = hashlib.sha256()
    for place in map(Path, places):
        for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            digest.update(file.read_bytes())
    return digest.hexdigest()
