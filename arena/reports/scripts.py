"""The scripts and styles in `assets`, and the translations of the sentences that the scripts say."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import resources

from arena.text.language import translated


@cache
def asset(name: str) -> str:
    return (resources.files("arena.reports") / "assets" / name).read_text("utf-8")


@cache
def templates_in(script: str) -> list[str]:
    """A script marks a sentence for the catalogue by writing `say("{bot} won.", { bot })`."""
    return re.findall(r'\bsay\("([^"]+)"', script)


def script_words(names: Iterable[str]) -> dict[str, str]:
    """What `say` in shared/elements.js needs, for these scripts to speak the language in force."""
    return {template: translated(template) for name in names for template in templates_in(asset(name))}
