"""Runs on Pyodide while building. It draws each step, and adds to the archives the bytecode of all that was imported.

That spares every visitor the compiling, which would be most of the start. Only Pyodide's Python can write its bytecode.
"""

import builtins
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import Any

WORK = Path("/work")
PACKAGES = Path("/packages")
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a header that says not to compare it with the source

_plain_compile = builtins.compile
_modules: dict[str, CodeType] = {}  # by path


def compile_once(source: Any, path: str, *arguments: Any, **options: Any) -> Any:
    """Compiling is most of the build, and a module of the standard library would get it three times."""
    if not path.endswith(".py"):
        return _plain_compile(source, path, *arguments, **options)
    if path not in _modules:
        _modules[path] = _plain_compile(source, path, *arguments, **options)
    return _modules[path]


def draw_each_step() -> None:
    from arena.site.serverless import respond
    from arena.site.workbench.pages import STEPS

    for step in ("", *STEPS):
        response = respond("http://localhost/", f"{step}?moves=1..3&start=20", [], lambda: None)
        assert response["status"] == 200, f"the step '{step}' failed"


def add_bytecode(archive_name: str, home: Path, imported: set[str]) -> None:
    with zipfile.ZipFile(WORK / archive_name, "a") as archive:
        for name in sorted(archive.namelist()):
            path = home / name
            if name.endswith(".py") and str(path) in imported:
                code = compile_once(archive.read(name), str(path), "exec", dont_inherit=True)
                # In an archive Python looks beside the source, and in a folder in __pycache__.
                cached = Path(name).parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
                entry = zipfile.ZipInfo(str(cached) if home == PACKAGES else f"{name}c")
                archive.writestr(entry, MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code), zipfile.ZIP_DEFLATED)


for archive_name in ("libraries.zip", "arena.zip"):
    with zipfile.ZipFile(WORK / archive_name) as archive:
        archive.extractall(PACKAGES)
sys.dont_write_bytecode = True
sys.path_importer_cache.clear()
builtins.compile = compile_once
draw_each_step()
imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
add_bytecode("libraries.zip", PACKAGES, imported)
add_bytecode("arena.zip", PACKAGES, imported)
add_bytecode("python_stdlib.zip", Path(zipfile.__file__).parents[1], imported)
