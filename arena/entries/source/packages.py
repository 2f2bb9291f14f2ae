"""Runs a Python bot that is a module of a package, as one with `from .helper import pick` is."""

import re
import sys
from pathlib import PurePosixPath

from arena.entries.source.scanning import Files, as_text

LOADER = "__entry__.py"

_UNNAMED_PACKAGE = "__entry_package__"
# Only imports that are not indented: one inside `try` has a fallback, and runs without a package.
_RELATIVE_IMPORT = re.compile(r"^from +(\.+)", re.MULTILINE)
_ABSOLUTE_IMPORT = re.compile(r"^(?:from|import) +(\w+)", re.MULTILINE)
_LOADER_SOURCE = """\
from importlib import import_module

globals().update({{name: value for name, value in vars(import_module({module!r})).items() if name[:2] != "__"}})
"""


def package_files(main: PurePosixPath, files: Files) -> dict[str, bytes]:
    """The package around the main file, with a `LOADER` to start from. Empty if the bot needs no package."""
    source = as_text(files[main])
    imported = set(_ABSOLUTE_IMPORT.findall(source)) - _modules_in(main.parent, files) - sys.stdlib_module_names
    levels = max(map(len, _RELATIVE_IMPORT.findall(source)), default=0)
    for level, folder in enumerate(main.parents, start=1):
        if folder.name in imported and _imports_a_file_of(folder, source, files):
            levels = max(levels, level)
    if not levels:
        return {}

    root = main.parents[min(levels, len(main.parents)) - 1]
    package = root.name if root.name in imported else _UNNAMED_PACKAGE
    module_parts = main.relative_to(root).with_suffix("").parts
    module = ".".join((package, *module_parts)).removesuffix(".__init__")
    packaged = {f"{package}/{path.relative_to(root)}": files[path] for path in files if root in path.parents}
    return packaged | {LOADER: _LOADER_SOURCE.format(module=module).encode()}


def _modules_in(folder: PurePosixPath, files: Files) -> set[str]:
    return {path.relative_to(folder).parts[0].removesuffix(".py") for path in files if folder in path.parents}


def _imports_a_file_of(folder: PurePosixPath, source: str, files: Files) -> bool:
    """A folder may be named after a library by chance, as `numpy` is in a lesson on it."""
    lines = re.findall(rf"^(?:from|import) +{re.escape(folder.name)}\b(.*)", source, re.MULTILINE)
    return not _modules_in(folder, files).isdisjoint(re.findall(r"\w+", " ".join(lines)))
