"""Builds SVG pictures, in which all text stays text."""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from arena.text.wording import one_line

FONT_SIZE = 13
LINE_HEIGHT = 16


def picture(title: str, width: float, height: float) -> Element:
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(root, width=round(width), height=round(height), viewBox=f"0 0 {round(width)} {round(height)}")
    _set(root, font_family="Helvetica, Arial, sans-serif", font_size=FONT_SIZE)
    add(root, "title").text = one_line(title)
    add(root, "rect", width="100%", height="100%", fill="white")
    return root


def add(parent: Element, tag: str, **attributes: object) -> Element:
    """An underscore in an attribute's name stands for a hyphen, and one at its end for nothing."""
    element = ElementTree.SubElement(parent, tag)
    _set(element, **attributes)
    return element


def add_text(parent: Element, lines: Iterable[str], x: float, top: float, **attributes: object) -> None:
    for number, line in enumerate(lines):
        baseline = top + number * LINE_HEIGHT + (LINE_HEIGHT + 0.7 * FONT_SIZE) / 2
        add(parent, "text", x=x, y=baseline, **attributes).text = one_line(line)


def text_width(lines: Iterable[str]) -> float:
    """An estimate that errs on the wide side, since the reader's font is not known."""

    def width(character: str) -> float:
        return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.57

    return FONT_SIZE * max((sum(map(width, one_line(line))) for line in lines), default=0)


def wrapped(text: str, width: float) -> list[str]:
    """Break a text into lines that fit. Chinese has no spaces, and may break after any character."""
    lines = [""]
    for word in re.findall(r"[!-~]+ ?|.", one_line(text)):
        if lines[-1] and text_width([lines[-1] + word]) > width:
            lines.append("")
        lines[-1] += word
    return lines


def as_text(root: Element) -> str:
    ElementTree.indent(root, space="")
    return ElementTree.tostring(root, "unicode") + "\n"


def _set(element: Element, **attributes: object) -> None:
    for name, value in attributes.items():
        element.set(name.rstrip("_").replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value))
