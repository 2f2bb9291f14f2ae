"""Which paths confined code may read."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources
from pathlib import Path

from arena.sandbox.workspace import cache_folder

PACKAGE = Path(__file__).resolve().parents[1]

_SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/sys/devices/system/cpu", "/nix/store")
_SYSTEM_FILES = (
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
)
_MARKS_OF_A_PROJECT = (".git", "pyproject.toml")
_TOOL_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "ssl/openssl.cnf")


@cache
def library_folders() -> tuple[Path, ...]:
    """The folders from which entries may import libraries, in the order in which Python searches them."""
    installed = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    layered = [folder for folder in sys.path if Path(folder).name == "site-packages"]  # as by `uv run --with`
    folders = [*added_library_folders(), *(Path(folder).resolve() for folder in (*layered, *installed))]
    return tuple(dict.fromkeys(folder for folder in folders if folder.is_dir()))


def added_library_folders() -> list[Path]:
    """The folders on PYTHONPATH, except those with the user's own work, such as a contest or a clone of Arena."""
    folders = [Path(text).resolve() for text in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    return [
        folder
        for folder in folders
        if not any(own.resolve().is_relative_to(folder) for own in (Path.cwd(), Path.home()))
        and not any(os.path.exists(folder / mark) for mark in _MARKS_OF_A_PROJECT)  # noqa: PTH110
    ]


@cache
def open_library_folders(private: tuple[Path, ...]) -> list[Path]:
    """A folder on PYTHONPATH that holds a config or entries may hold others beside them, so all of it stays closed."""
    closed = [folder for folder in added_library_folders() if any(path.is_relative_to(folder) for path in private)]
    return [folder for folder in library_folders() if folder not in closed]


@cache
def readable_paths(tool: str, private: tuple[Path, ...]) -> tuple[Path, ...]:
    """The system, Python and the tool that is to run, with Arena itself and all private paths carved out."""
    secrets = {path.resolve() for path in (*private, *_always_private())}
    granted: set[Path] = set()
    for root in (*_needed_to_run(tool), *open_library_folders(private)):
        if root.exists():
            granted.update(_without(root.resolve(), secrets))
    outermost = [path for path in granted if granted.isdisjoint(path.parents)]
    return tuple(sorted(outermost))


def _always_private() -> list[Path]:
    paths = [Path.home(), Path.cwd(), cache_folder(), PACKAGE]
    paths += [Path(str(resources.files(package))) for package in ("arena.bots", "arena.configs")]
    base_libraries = Path(sysconfig.get_path("purelib", vars={"base": sys.base_prefix}))
    other_copies = [folder / "arena" for folder in (*library_folders(), base_libraries)]
    return paths + [copy for copy in other_copies if copy.exists()]


def _needed_to_run(tool: str) -> list[Path]:
    paths = [Path(name) for name in (*_SYSTEM, *_SYSTEM_FILES)]
    paths += Path("/etc").glob("java*")
    paths += [Path(sys.base_prefix, "lib"), Path(sys.base_prefix, "lib64"), Path(sys.prefix, "pyvenv.cfg")]
    paths += _installation_of(Path(sys.executable))
    if tool:
        paths += _installation_of(Path(tool))
    return paths


def _installation_of(program: Path) -> list[Path]:
    """The program, and the folders that usually lie beside its `bin`."""
    paths = [program]
    for folder in (program.parent, program.resolve().parent):
        if folder.name == "bin" and folder.parent != Path.home():
            paths += [folder.parent / part for part in _TOOL_PARTS]
    return paths


def _without(root: Path, secrets: Iterable[Path]) -> Iterator[Path]:
    """Landlock grants whole trees, so a tree that holds a secret is granted child by child."""
    inside = [secret for secret in secrets if secret.is_relative_to(root)]
    if not inside:
        yield root
    elif root not in inside:
        for child in root.iterdir():
            if not child.is_symlink() and not child.name.endswith((".dist-info", ".egg-info")):
                yield from _without(child, inside)
