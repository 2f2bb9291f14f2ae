"""Turns a notebook, or a Python file that was exported from one, into plain Python.

A magic that only measures or saves Python code gives way to that code. Any other magic or shell command does nothing.
"""

import ast
import json
import re
import warnings

_HOLDS_PYTHON = "(?:time|prun|capture|writefile|file)"
_CELL_MAGIC = re.compile(rf"\s*%%(?:(?P<holds_python>{_HOLDS_PYTHON})\b)?.*\n?")
_LEAD = r"^(?P<indent>[ \t]*)(?P<target>\w[\w, ]{0,200}= ?)?"
_COMMAND = re.compile(
    rf"{_LEAD}(?:%(?:time|prun)[ \t]+(?P<code>.+)|(?:%%?[a-z]|![a-z./])(?:.*\\\n)*.*|[\w.]+\?\??$)", re.MULTILINE
)
# A file that has none of these is ordinary Python, in which `done = !found` is a mistake and no shell command.
_SURELY_A_COMMAND = re.compile(r"^[ \t]*(?:%%?[a-z]|![a-z./])|= ?%time ", re.MULTILINE)
_JUPYTERS_CALL = re.compile(
    rf"{_LEAD}get_ipython\(\)\.(?P<method>run_line_magic|run_cell_magic|system|getoutput)(?P<arguments>\(.*\))[ \t]*$",
    re.MULTILINE,
)
_COLABS_NOTE = "# Commented out IPython magic"
_COLABS_CELL = re.compile(rf"^# %%{_HOLDS_PYTHON}\b.*\n(?:#.*\n?)*", re.MULTILINE)
_COLABS_LINE = re.compile(r"^# (?=[ \t]*%(?:time|prun) )", re.MULTILINE)


def notebook_code(content: bytes) -> str:
    cells = ["".join(cell["source"]) for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
    return "".join(_cell_code(cell) + "\n" for cell in cells)


def exported_code(source: str) -> str:
    """Replace the magics of an exported notebook. Each line keeps its number, and ordinary Python is unchanged."""
    if _COLABS_NOTE in source:
        source = _COLABS_CELL.sub(lambda cell: re.sub("^# ?", "", cell[0], flags=re.MULTILINE), source)
        source = _COLABS_LINE.sub("", source)
    if _SURELY_A_COMMAND.search(source):
        source = _without_commands(source)
    return _JUPYTERS_CALL.sub(_for_a_call, source)


def _cell_code(cell: str) -> str:
    magic = _CELL_MAGIC.match(cell)
    if magic:
        cell = cell[magic.end() :] if magic["holds_python"] else ""
    return exported_code(_without_commands(cell))


def _without_commands(code: str) -> str:
    """In code that Python can parse, a line that looks like a command is part of a string or an expression."""
    if not _COMMAND.search(code):
        return code
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _COMMAND.sub(lambda found: _statement(found, found["code"]), code)
    return code


def _for_a_call(call: re.Match[str]) -> str:
    try:
        magic, *_options, code = ast.literal_eval(call["arguments"])
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return _statement(call, None)
    if not (isinstance(code, str) and re.fullmatch(_HOLDS_PYTHON, str(magic))):
        return _statement(call, None)
    return _statement(call, f"exec({_without_commands(code)!r})" if call["method"] == "run_cell_magic" else code)


def _statement(command: re.Match[str], code: str | None) -> str:
    statement = f"{command['target']}{code or None}" if command["target"] else code or "pass"
    return command["indent"] + statement + "\n" * command[0].count("\n")
