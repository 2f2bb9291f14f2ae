"""Runs the examples in the docs.

A block with a title is a file, a `console` block is commands and what they print, and a `pycon` block is a doctest.
A command must succeed, unless its line ends in a comment such as `# exits with 1`.
"""

import doctest
import re
import shlex
import subprocess

import pytest

from helpers import REPOSITORY, activated, needs, needs_guards, run_arena, write

PAGES = sorted([*REPOSITORY.glob("*.md"), *(REPOSITORY / "docs").glob("*.md")])
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(REPOSITORY).as_posix()


def examples(page):
    blocks = re.findall(r'^```(\w*)(?: title="(.+)")?\n((?s:.*?))^```$', page.read_text("utf-8"), re.MULTILINE)
    return [(kind, title, text) for kind, title, text in blocks if title or kind in ("console", "pycon")]


def run_line(line):
    program, *arguments = shlex.split(line, comments=True)
    if program == "arena" and not re.search(r"[|&;<>*$]", line):
        return run_arena(arguments, input="")
    return subprocess.run(line, shell=True, env=activated(), input="", capture_output=True, encoding="utf-8")


def run_commands(text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        done = run_line(line)
        stated = re.search(r"# exits with (\d+)$", line)
        assert done.returncode == (int(stated[1]) if stated else 0), line + done.stderr
        assert not shown or doctest.OutputChecker().check_output(shown, done.stdout, LOOSE), f"{line}\n{done.stdout}"


@needs_guards
@needs("cc")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name_of)
def test_the_examples_do_what_the_page_shows(page):
    names = {}
    for kind, title, text in examples(page):
        if title:
            write({title: text})
        elif kind == "console":
            run_commands(text)
        else:
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=LOOSE).run(example, clear_globs=False).failed == 0
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
