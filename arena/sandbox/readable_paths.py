"""Which paths confined code may read."""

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
_TOOL_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "ssl/openssl.cnf")


@cache
def library_folders() -> tuple[Path, ...]:
    """Where the libraries that entries may import are installed."""
    folders = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    return tuple(dict.fromkeys(Path(folder).resolve() for folder in folders if Path(folder).is_dir()))


@cache
def readable_paths(tool: str, private: tuple[Path, ...]) -> tuple[Path, ...]:
    """The system, Python and the tool that is to run, with Arena itself and all private paths carved out."""
    secrets = {path.resolve() for path in (*private, *_always_private())}
    granted: set[Path] = set()
    for root in _needed_to_run(tool):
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
    paths += library_folders()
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
