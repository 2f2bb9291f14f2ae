"""Verdicts as JUnit XML, which CI services show as tests."""

from collections.abc import Sequence
from xml.etree import ElementTree

from arena.reports.words.verdicts import AnyVerdict, score_found, title_of, verdict_in_words, verdict_name
from arena.store.manifest import ScoreVerdict
from arena.text.language import _
from arena.text.wording import printable


def junit_xml(name: str, verdicts: Sequence[AnyVerdict]) -> str:
    unexpected = sum(not found.as_expected for found in verdicts)
    counts = {"name": name, "tests": str(len(verdicts)), "failures": str(unexpected), "errors": "0"}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts | {"skipped": "0"})
    for found in verdicts:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=title_of(found))
        if found.as_expected:
            detail = ElementTree.SubElement(case, "system-out")
        else:
            detail = ElementTree.SubElement(case, "failure", message=_surprise(found))
        detail.text = f"{found.note}\n{verdict_in_words(found)}".strip()
    ElementTree.indent(suites)
    xml = printable(ElementTree.tostring(suites, "unicode"))
    return f"<?xml version='1.0' encoding='utf-8'?>\n{xml}\n"


def _surprise(found: AnyVerdict) -> str:
    if isinstance(found, ScoreVerdict):
        return score_found(found)
    verdict = verdict_name(found.verdict)
    if found.expected:
        return _("expected {expected}, found {verdict}", expected=verdict_name(found.expected), verdict=verdict)
    return _("expected no refutation, found {verdict}", verdict=verdict)
