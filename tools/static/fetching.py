"""Gets Pyodide with npm and the libraries with pip, each at the version that was tested."""

import importlib.util
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

PYODIDE = "314.0.8"

_PYTHON = "3.14"  # that Pyodide's
# Only NumPy has a wheel for WebAssembly. The others work without their compiled parts, so those for Linux serve.
_PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"Building the static workbench needs {name}, which is not on the PATH.")


def run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def fetch_pyodide(folder: Path) -> None:
    folder.mkdir()
    run(
        program("npm"),
        "pack",
        f"pyodide@{PYODIDE}",
        "--prefer-offline",
        "--loglevel=error",
        "--pack-destination",
        folder,
    )
    with tarfile.open(folder / f"pyodide-{PYODIDE}.tgz") as archive:
        for member in archive:
            if content := archive.extractfile(member):
                (folder / Path(member.name).name).write_bytes(content.read())


def fetch_wheels(folder: Path) -> list[Path]:
    # An environment that uv made has no pip of its own.
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else [program("pip")]
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:"]
    target = [f"--python-version={_PYTHON}", *(f"--platform={platform}" for platform in _PLATFORMS)]
    run(*pip, "download", *options, *target, "--dest", folder, "-r", Path(__file__).with_name("requirements.txt"))
    return sorted(folder.glob("*.whl"))
