"""Names that can be published."""

import hashlib
from collections.abc import Iterable

from arena.store.reader import Reader

_COLOURS = """
    Amber Azure Beige Black Blue Bronze Coral Crimson Gold Green Grey Indigo Ivory Jade Lemon Lilac Lime Maroon Mint
    Navy Ochre Olive Peach Pink Plum Purple Rust Sage Silver Slate Teal White
""".split()  # noqa: SIM905
_ANIMALS = """
    Badger Beaver Bison Crane Dolphin Eagle Falcon Ferret Finch Fox Gecko Hare Heron Ibis Koala Lemur Llama Lynx Marten
    Moose Newt Otter Owl Panda Puffin Raven Seal Stork Swan Tiger Walrus Wren
""".split()  # noqa: SIM905
_SHORT_DRAWS = 20  # after so many clashes the short aliases are nearly all taken


def public_names(store: Reader) -> dict[str, str]:
    """The public name of every bot that the store has known, including those that have left."""
    manifest = store.manifest
    known = store.settled_names()
    names = [*known, *sorted({claim.bot for claim in manifest.all_claims} - known.keys())]
    if not manifest.aliases:
        return {name: name for name in names}
    keeps_name = {claim.bot: claim.bundled for claim in manifest.all_claims}
    keeps_name |= {bot.name: not bot.is_entrant for bot in manifest.bots}
    settled = {name: public for name, public in known.items() if public and name not in keeps_name}
    settled |= {name: name for name in names if keeps_name.get(name)}
    settled |= {bot.name: bot.submission.alias for bot in manifest.bots if bot.submission.alias}
    return settled | aliases_of(store.salt, [name for name in names if name not in settled], settled.values())


def aliases_of(salt: bytes, names: Iterable[str], in_use: Iterable[str] = ()) -> dict[str, str]:
    """Give the names in the order in which they came: then a late one never takes the alias of an earlier one.

    The salt is secret, so an alias cannot be worked out from a name.
    """
    aliases: dict[str, str] = {}
    taken = set(in_use)
    for name in names:
        draw = hashlib.sha256(salt + name.encode()).digest()
        clashes = 0
        while (alias := _alias(draw, is_long=clashes >= _SHORT_DRAWS)) in taken:
            draw = hashlib.sha256(draw).digest()
            clashes += 1
        aliases[name] = alias
        taken.add(alias)
    return aliases


def _alias(draw: bytes, is_long: bool) -> str:
    number = 100 + int.from_bytes(draw[2:4]) if is_long else 10 + draw[2] % 90
    return f"{_COLOURS[draw[0] % len(_COLOURS)]} {_ANIMALS[draw[1] % len(_ANIMALS)]} {number}"
