"""A level: what the rule sets under one name of a config are worth, and what pupils are told about them."""

from dataclasses import dataclass

from arena.text.language import language, translated

# A teacher's text, as pairs of a language and the words in it. The language is empty if they named none.
Wordings = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Level:
    """A duel is a level without points."""

    name: str
    points: float = 0
    titles: Wordings = ()
    hints: Wordings = ()
    is_secret: bool = False  # its rule sets are drawn from a seed

    @property
    def title(self) -> str:
        return _in_the_language(self.titles) or self.name

    @property
    def hint(self) -> str:
        return _in_the_language(self.hints)


def _in_the_language(wordings: Wordings) -> str:
    """Pick the text in the language in force, or else the first. The catalogue translates Arena's own templates."""
    if not wordings:
        return ""
    return dict(wordings).get(language()) or translated(wordings[0][1])
