"""Writes the workbench as plain files for any static host: python tools/static/build.py dist/workbench"""

import hashlib
import json
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from arena.site.serverless import BUDGET, app
from arena.site.workbench.downloads import FILES
from arena.site.workbench.pages import STEPS
from arena.text.language import LANGUAGES, speaking

from fetching import PYODIDE, fetch_pyodide, fetch_wheels, program, run

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]

Files = dict[str, bytes]  # by path

_ARENA_FOLDERS = {"arena": "arena", "bots": "arena/bots", "games": "arena/games"}
_UNUSED_OF_ARENA = re.compile(r"arena/(api|cli|contest|site/contest|reports/assets/vendor)/")
_SUFFIXES = (".py", ".yaml", ".html", ".css", ".js", ".svg", ".mo")
_UNUSED_OF_WHEELS = re.compile(r"/(tests|f2py|include)/|\.(pyi|pxd|a|c)$|(?<!emscripten)\.so$|_tests\.cpython|\.data/")
_LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICEN[CS]E[^/]*)$")
_LARGE = ("pyodide.asm.wasm", "python_stdlib.zip", "libraries.zip", "arena.zip")  # what the progress bar counts
_SERVICE_WORKER = "offline.js"


def build(out: Path) -> None:
    if out.exists() and any(out.iterdir()) and not (out / _SERVICE_WORKER).exists():
        sys.exit(f"{out} holds other files, which would be lost. Choose a new folder.")
    with tempfile.TemporaryDirectory() as work:
        files = _site(Path(work))
    shutil.rmtree(out, ignore_errors=True)
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    print(f"Wrote {out}: {len(files)} files, {sum(map(len, files.values())) / 1e6:.1f} MB.")


def _site(work: Path) -> Files:
    fetch_pyodide(work / "pyodide")
    libraries = _library_files(fetch_wheels(work / "wheels"))
    _write_archive(work / "libraries.zip", libraries)
    _write_archive(work / "arena.zip", _arena_files())
    shutil.copy(work / "pyodide/python_stdlib.zip", work)
    run(program("node"), HERE / "compile.mjs", work)

    # Some hosts do not know that .mjs is a script.
    pyodide = {name: work / "pyodide" / name.replace(".js", ".mjs") for name in ("pyodide.js", "pyodide.asm.js")}
    pyodide["pyodide.asm.wasm"] = work / "pyodide/pyodide.asm.wasm"
    own = [*(HERE / "web").iterdir(), REPOSITORY / "arena/site/static/logo.svg"]
    own.append(REPOSITORY / "arena/reports/assets/shared/look.css")
    files = _in_a_folder_named_for_them(pyodide) | _in_a_folder_named_for_them({path.name: path for path in own})
    for archive in ("python_stdlib.zip", "libraries.zip", "arena.zip"):
        files |= _in_a_folder_named_for_them({archive: work / archive})

    files |= _loading_pages(files, json.loads((work / "pyodide/pyodide-lock.json").read_bytes())["info"])
    files["licences.txt"] = _licences(libraries)
    return {_SERVICE_WORKER: _service_worker(files)} | files


def _library_files(wheels: list[Path]) -> Files:
    files = {}
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if _LICENCE.search(name) or not _UNUSED_OF_WHEELS.search(name)]
            files |= {name: archive.read(name) for name in names if not name.endswith("/")}
    return files


def _arena_files() -> Files:
    files = {}
    for folder, home in _ARENA_FOLDERS.items():
        for path in (REPOSITORY / folder).rglob("*"):
            name = f"{home}/{path.relative_to(REPOSITORY / folder).as_posix()}"
            if path.suffix in _SUFFIXES and not _UNUSED_OF_ARENA.match(name):
                files[name] = path.read_bytes()
    return files


def _write_archive(path: Path, files: Files) -> None:
    """The archive has no dates, so that the same files give the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)


def _in_a_folder_named_for_them(paths: dict[str, Path]) -> Files:
    """A folder is named by its digest, so no cache can mix two releases, and unchanged files are not fetched again."""
    files = {name: path.read_bytes() for name, path in paths.items()}
    folder = _digest(files)
    return {f"{folder}/{name}": content for name, content in files.items()}


def _digest(files: Files) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()[:12]


def _loading_pages(files: Files, pyodide_info: dict[str, str]) -> Files:
    """Every address that a link can lead to gets a loading page, so that it opens on a first visit too."""
    paths = {Path(path).name: path for path in sorted(files)}
    release = {
        "files": paths,
        "bytes": sum(len(files[paths[name]]) for name in _LARGE),
        "lock": {"info": pyodide_info, "packages": {}},
        "seconds": BUDGET.seconds,
        "megabytes": BUDGET.megabytes,
    }
    template = app.jinja_env.get_template("loading.html", globals={"LANGUAGES": LANGUAGES, "in_language": _in_language})
    folders = [*STEPS, *(f"files/{name}" for name in FILES), *(f"language/{tag}" for tag in LANGUAGES)]
    pages = {}
    for page in ("index.html", *(f"{folder}/index.html" for folder in folders)):
        root = "../" * page.count("/")
        pages[page] = template.render(
            root=root, own=root + Path(paths["page.js"]).parent.name, release=release
        ).encode()
    return pages


def _in_language(tag: str, caller: Callable[[], str]) -> str:
    with speaking(tag):
        return caller()


def _licences(libraries: Files) -> bytes:
    of_pyodide = ("Notices", "MPL-2.0", "Python", "Software-in-Python")
    texts = {f"Pyodide {PYODIDE}: {name}": (HERE / f"licences/{name}.txt").read_bytes() for name in of_pyodide}
    texts |= {name.replace(".dist-info", ""): text for name, text in libraries.items() if _LICENCE.search(name)}
    parts = [b"\n".join([b"=" * 80, title.encode(), b"=" * 80, b"", text]) for title, text in texts.items()]
    return "\ufeff".encode() + b"\n\n".join(parts)  # a host may name no encoding


def _service_worker(files: Files) -> bytes:
    addresses = sorted(name.removesuffix("index.html") for name in files)
    constants = f'const RELEASE = "{_digest(files)}";\nconst FILES = {json.dumps(addresses, indent=2)};\n\n'
    return constants.encode() + (HERE / _SERVICE_WORKER).read_bytes()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]))
