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
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf", "/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
)
_TOOL_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg")


@cache
def library_folders() -> tuple[Path, ...]:
    """Where the libraries that entries may import are installed."""
    folders = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    return tuple(dict.fromkeys(Path(folder).resolve() for folder in folders if Path(folder).is_dir()))


@cache
def readable_paths(tool: str, private: tuple[Path, ...]) -> tuple[Path, ...]:
    """The system, Python and the tool that is to run, with Arena itself and all private paths carved out."""
    base_libraries = Path(sysconfig.get_path("purelib", vars={"base": sys.base_prefix}))
    secrets = {
        *private,
        *(Path.home(), Path.cwd(), cache_folder(), PACKAGE),
        *(Path(str(resources.files(f"arena.{kind}"))) for kind in ("bots", "configs")),
        *(folder / "arena" for folder in (*library_folders(), base_libraries) if (folder / "arena").exists()),
    }
    roots = [*map(Path, _SYSTEM + _SYSTEM_FILES), *Path("/etc").glob("java*"), *library_folders()]
    roots += [Path(sys.base_prefix, part) for part in ("lib", "lib64")] + [Path(sys.prefix, "pyvenv.cfg")]
    for program in map(Path, filter(None, (tool, sys.executable))):
        roots.append(program)
        for folder in (program.parent, program.resolve().parent):
            if folder.name == "bin" and folder.parent != Path.home():
                roots += [folder.parent / part for part in _TOOL_PARTS]
    resolved = {secret.resolve() for secret in secrets}
    granted = {path for root in roots if root.exists() for path in _without(root.resolve(), resolved)}
    return tuple(sorted(path for path in granted if granted.isdisjoint(path.parents)))


def _without(root: Path, secrets: Iterable[Path]) -> Iterator[Path]:
    """Landlock grants whole trees, so a tree that holds a secret is granted child by child."""
    inside = [secret for secret in secrets if secret.is_relative_to(root)]
    if not inside:
        yield root
    elif root not in inside:
        for child in root.iterdir():
            if not child.is_symlink() and not child.name.endswith((".dist-info", ".egg-info")):
                yield from _without(child, inside)
