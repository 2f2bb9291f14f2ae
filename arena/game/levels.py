"""A level: what the rule sets under one name of a config are worth, and what pupils are told about them."""

from dataclasses import dataclass

from arena.text.language import N_, language, translated

# A teacher's text, as pairs of a language and the words in it. The language is empty if they named none.
Wordings = tuple[tuple[str, str], ...]

# Contests that were made before release 2 say this of their duel at Chomp, and it is false.
_RETRACTED = (
    "Nobody can solve this in the time. ",
    "沒有人能在時限內解開它。",
    "too large to solve: it earns no points, and orders equal scores",
    "太大，無法求解：不計分，只用來排同分者的名次",  # noqa: RUF001
)
N_("The earlier your bot knows who is winning, the more games it wins.")  # the rest of that hint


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
        return _in_the_language(tuple((tag, without_retracted(hint)) for tag, hint in self.hints))


def without_retracted(text: str) -> str:
    """A hint or a config, without the claim that its duel cannot be solved."""
    for words in _RETRACTED:
        text = text.replace(words, "")
    return text


def _in_the_language(wordings: Wordings) -> str:
    """Pick the text in the language in force, or else the first. The catalogue translates Arena's own templates."""
    if not wordings:
        return ""
    return dict(wordings).get(language()) or translated(wordings[0][1])
