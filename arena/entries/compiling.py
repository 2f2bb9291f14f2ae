"""Compiles entries in other languages, confined, and keeps the results in the cache."""

import hashlib
import io
import os
import re
import shutil
import time
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.files import replace_file
from arena.language import listed
from arena.problems import problem
from arena.sandbox.pipes import Log, pipes_of
from arena.sandbox.spawn import Confinement, kill, start
from arena.sandbox.workspace import cache_folder, clear_workspace, new_workspace, unpack
from arena.version import VERSION

BUILD_SECONDS = 60
_BUILD_MEMORY_MB = 1024
_COMPLAINT = "compiler.txt"
_JAVA_FLAGS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1")
_BINARY = "bot.exe"  # Windows needs the suffix, and other systems ignore it


@dataclass(frozen=True)
class Recipe:
    source: str  # the name under which the entry is compiled
    arguments: tuple[str, ...]
    products: str  # a glob
    run: tuple[str, ...]


@dataclass(frozen=True)
class Language:
    name: str
    compilers: tuple[str, ...]
    recipe: Callable[[Bot, int], Recipe]


def _native(suffix: str, *flags: str) -> Callable[[Bot, int], Recipe]:
    def recipe(bot: Bot, memory_mb: int) -> Recipe:
        source = f"./{PurePosixPath(bot.main).stem.lstrip('@')}{suffix}"
        return Recipe(source[2:], ("-O2", "-w", "-o", _BINARY, source, *flags), _BINARY, (f"./{_BINARY}",))

    return recipe


def _java(bot: Bot, memory_mb: int) -> Recipe:
    # Course sites rename files, but javac wants the file named after its public class.
    code = re.sub(r"//.*|/\*(?s:.{0,20000}?)\*/", "", bot.files[bot.main].decode(errors="replace"))
    before_main = re.split(r"\bvoid\s+main\b", code)[0]
    public = re.findall(r"^public\s+(?:final\s+)?class\s+(\w{1,100})", code, re.MULTILINE)
    outer = re.findall(r"^(?:public\s+|final\s+){0,2}class\s+(\w{1,100})", before_main, re.MULTILINE)
    main = (outer[-1:] or re.findall(r"\bclass\s+(\w{1,100})", code) or ["Main"])[0]
    package = "".join(f"{name}." for name in re.findall(r"\bpackage\s+([\w.]{1,200})\s*;", code)[:1])
    source = f"{public[0] if public else main}.java"
    flags = (*(f"-J{flag}" for flag in (*_JAVA_FLAGS, "-Xmx512m")), "-encoding", "UTF-8", "-proc:none", "-nowarn")
    run = ("java", *_JAVA_FLAGS, f"-Xmx{memory_mb // 2}m", "-cp", ".", package + main)
    return Recipe(source, (*flags, "-d", ".", source), "**/*.class", run)


def _javascript(bot: Bot, memory_mb: int) -> Recipe:
    return Recipe(bot.main, ("--check", f"./{bot.main}"), _BINARY, ("node", f"./{bot.main}"))


_CPP = Language("C++", ("c++", "g++", "clang++"), _native(".cpp", "-std=c++20", "-pthread"))
LANGUAGES = {
    ".c": Language("C", ("cc", "gcc", "clang"), _native(".c", "-lm", "-pthread")),
    ".cpp": _CPP,
    ".cc": _CPP,
    ".java": Language("Java", ("javac",), _java),
    ".js": Language("JavaScript", ("node",), _javascript),
}


def built(bots: Sequence[Bot], confinement: Confinement, memory_mb: int) -> list[Bot]:
    """The same bots, with each source turned into a program or into its compiler's complaint."""
    sources = [bot for bot in bots if bot.form == "source"]
    lacking = [
        f"{listed(names, most=50)} {'need' if len(names) > 1 else 'needs'} {listed(language.compilers, 'or')} "
        f"({language.name}), which is not installed."
        for language in dict.fromkeys(map(_language, sources))
        if not _compiler(language) and (names := [bot.name for bot in sources if _language(bot) is language])
    ]
    if lacking:
        raise ArenaError(f"{' '.join(lacking)} Install what is missing, or list those entries under 'exclude'.")
    if not sources:
        return list(bots)
    workspace, pool = new_workspace(), ThreadPoolExecutor(os.cpu_count())
    try:
        folders = [workspace / str(number) for number in range(len(bots))]
        return list(pool.map(lambda bot, folder: _built(bot, folder, confinement, memory_mb), bots, folders))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        clear_workspace(workspace)
        pool.shutdown()


def stamp(program: str) -> str:
    """Changes when an installed program does."""
    status = Path(program).stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def _language(bot: Bot) -> Language:
    return LANGUAGES[PurePosixPath(bot.main).suffix.lower()]


def _compiler(language: Language) -> str | None:
    return next(filter(None, map(shutil.which, language.compilers)), None)


def _built(bot: Bot, folder: Path, confinement: Confinement, memory_mb: int) -> Bot:
    if bot.form != "source":
        return bot
    language = _language(bot)
    recipe, compiler = language.recipe(bot, memory_mb), _compiler(language)
    assert compiler
    inputs = (VERSION, bot.digest, compiler, stamp(compiler), recipe.arguments, confinement.enabled)
    cached = cache_folder() / "builds" / f"{hashlib.sha256(ascii(inputs).encode()).hexdigest()}.zip"
    if cached.exists():
        with zipfile.ZipFile(cached) as archive:
            products = {name: archive.read(name) for name in archive.namelist()}
    else:
        files = {path: content for path, content in bot.files.items() if path != bot.main}
        unpack(files | {recipe.source: bot.files[bot.main]}, folder)
        products, lasting = _compile([compiler, *recipe.arguments], recipe.products, folder, confinement)
        if lasting:
            replace_file(cached, _zipped(products))
    if _COMPLAINT not in products:
        return replace(bot, form="program", files=bot.files | products, command=recipe.run)
    complaint = products[_COMPLAINT].decode()
    lines = complaint.strip().splitlines() or ["the compiler gave no reason"]
    gist = next((line for line in lines if re.search(r"error\b|undefined", line, re.IGNORECASE)), lines[0])
    return replace(bot, form="broken", problem=problem("compile_error", line=gist.strip()[:200]), detail=complaint)


def _compile(
    command: list[str], products: str, folder: Path, confinement: Confinement
) -> tuple[dict[str, bytes], bool]:
    """The compiler's products, and whether another try would give the same."""
    child, log = start(command, folder, confinement, _BUILD_MEMORY_MB, may_fork=True), Log()
    pipes, deadline = pipes_of(child, log), time.monotonic() + BUILD_SECONDS
    try:
        pipes.end_input()
        while child.poll() is None and time.monotonic() < deadline:
            if (output := pipes.receive(0.02)) is None:
                time.sleep(0.005)
            log.add(output or b"")
    finally:
        kill(child)
        pipes.close()
    if child.returncode == 0:
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob(products)}, True
    if child.returncode < 0:
        return {_COMPLAINT: f"the compiler did not finish within {BUILD_SECONDS} s".encode()}, False
    return {_COMPLAINT: str(log).replace(f"{folder}{os.sep}", "").encode()}, "No space left" not in str(log)


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
