"""Names that can be published."""

import hashlib

from arena.store.reader import Reader

_COLOURS = """
    Amber Azure Beige Black Blue Bronze Coral Crimson Gold Green Grey Indigo Ivory Jade Lemon Lilac Lime Maroon Mint
    Navy Ochre Olive Peach Pink Plum Purple Rust Sage Silver Slate Teal White
"""
_ANIMALS = """
    Badger Beaver Bison Crane Dolphin Eagle Falcon Ferret Finch Fox Gecko Hare Heron Ibis Koala Lemur Llama Lynx Marten
    Moose Newt Otter Owl Panda Puffin Raven Seal Stork Swan Tiger Walrus Wren
"""


def public_names(store: Reader) -> dict[str, str]:
    """Aliases come from a secret of the store, so they last from run to run and cannot be worked out from the page."""
    manifest = store.manifest
    bundled = {claim.bot: claim.bundled for claim in manifest.claims}
    bundled |= {entrant.name: entrant.bundled for entrant in manifest.entrants}
    if not manifest.aliases:
        return {name: name for name in bundled}
    names: dict[str, str] = {}
    for name in sorted(bundled):
        draw = hashlib.sha256(store.salt + name.encode()).digest()
        alias = name if bundled[name] else _alias(draw)
        while alias in names.values():
            draw = hashlib.sha256(draw).digest()
            alias = _alias(draw)
        names[name] = alias
    return names


def _alias(draw: bytes) -> str:
    colours, animals = _COLOURS.split(), _ANIMALS.split()
    return f"{colours[draw[0] % len(colours)]} {animals[draw[1] % len(animals)]} {10 + draw[2] % 90}"
