"""Compiles entries in other languages, confined, and keeps the results in the cache."""

import os
import re
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from arena.entries.bot import Bot
from arena.entries.grouping import grouped
from arena.entries.source.cache import CacheFile
from arena.entries.source.characters import stray_character
from arena.entries.source.languages import Language, language_of, used_sources
from arena.entries.source.recipes import Recipe
from arena.entries.source.scanning import is_utf8
from arena.errors import ArenaError
from arena.sandbox.pipes import Log, pipes_of
from arena.sandbox.spawn import Confinement, kill, start
from arena.sandbox.workspace import clear_workspace, new_workspace, unpack
from arena.text.language import _, plural
from arena.text.problems import Problem, problem

BUILD_SECONDS = 60
_BUILD_MEMORY_MB = 1024
_KILLED = (-9, -15, 128 + 9, 128 + 15)  # by SIGKILL or SIGTERM, as Python and as a shell report it
# An entry can make a compiler print these words too, so they alone never stop a run.
_OUT_OF_RESOURCES = re.compile(
    r"Killed|signal terminated|internal compiler error|No space left|quota exceeded|Cannot allocate memory"
    r"|memory exhausted|out of memory|OutOfMemoryError|insufficient memory|Resource temporarily unavailable"
)


class _Build(NamedTuple):
    outcome: Literal["built", "rejected", "exhausted", "killed", "too_slow"]
    output: str
    products: dict[str, bytes] | None = None  # if it was built


def compile_bots(bots: Sequence[Bot], confinement: Confinement, memory_mb: int) -> list[Bot]:
    """The same bots, with each source turned into a program or into its compiler's complaint."""
    sources = [bot for bot in bots if bot.form == "source"]
    if not sources:
        return list(bots)
    _check_installed(sources)
    workspace = new_workspace()
    builder = _Builder(workspace, confinement, memory_mb)
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return list(pool.map(builder.built, bots))
    finally:
        builder.is_stopped = True
        pool.shutdown(cancel_futures=True)
        clear_workspace(workspace)


def stamp(program: str) -> str:
    """Return a value that changes when an installed program does."""
    status = Path(program).stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def _compiler(language: Language) -> str | None:
    return next(filter(None, map(shutil.which, language.compilers)), None)


def _check_installed(sources: list[Bot]) -> None:
    sentences = [
        plural(
            "{bots:and} needs {compilers:or} ({language}), which is not installed.",
            "{bots:and 50} need {compilers:or} ({language}), which is not installed.",
            count=len(bots),
            bots=[bot.name for bot in bots],
            compilers=language.compilers,
            language=language.name,
        )
        for language, bots in grouped(sources, lambda bot: language_of(bot.main)).items()
        if not _compiler(language)
    ]
    if sentences:
        remedy = _("Install what is missing, or list those entries under 'exclude'.")
        raise ArenaError(" ".join([*sentences, remedy]))


class _Builder:
    """Only a success is cached, or a rejection by a compiler that has just built a sound program."""

    def __init__(self, workspace: Path, confinement: Confinement, memory_mb: int) -> None:
        self.is_stopped = False
        self._workspace = workspace
        self._confinement = confinement
        self._memory_mb = memory_mb
        self._folder_numbers = count()
        self._sound_compilers: set[str] = set()

    def built(self, bot: Bot) -> Bot:
        if bot.form != "source":
            return bot
        language = language_of(bot.main)
        compiler = _compiler(language)
        assert compiler
        recipes = self._recipes(bot)
        arguments = [recipe.arguments for recipe in recipes]
        cached = CacheFile("builds", bot.digest, compiler, stamp(compiler), arguments, self._confinement.enabled)
        if stored := cached.read():
            build = _Build(*stored)
        else:
            build = self._first_that_builds(compiler, recipes)
            if build.outcome != "built":
                self._check_compiler(compiler, language, build)
            if build.outcome in ("built", "rejected"):
                cached.write(tuple(build))
        if build.products is not None:
            return replace(bot, form="program", files=bot.files | build.products, command=recipes[0].run)
        if stray := stray_character(bot.main, bot.files, build.output):
            return replace(bot, form="broken", problem=stray.problem, detail=stray.detail)
        return replace(bot, form="broken", problem=_problem(bot, build), detail=build.output)

    def _recipes(self, bot: Bot) -> list[Recipe]:
        recipes = language_of(bot.main).recipes
        assert recipes
        return recipes(bot, used_sources(PurePosixPath(bot.main), bot.files_by_path), self._memory_mb)

    def _first_that_builds(self, compiler: str, recipes: list[Recipe]) -> _Build:
        """The first build that succeeds, or else the last failure."""
        for recipe in recipes:
            build = self._compile(compiler, recipe)
            if build.outcome in ("exhausted", "killed"):  # the machine may have been short for a moment
                build = self._compile(compiler, recipe)
            if build.outcome != "rejected":
                break
        return build

    def _check_compiler(self, compiler: str, language: Language, failure: _Build) -> None:
        """Before an entry is blamed, make sure that the machine is not at fault."""
        if failure.outcome == "rejected" and compiler in self._sound_compilers:
            return
        if failure.outcome != "killed":
            main = f"Sample{language.suffixes[0]}"
            sample = Bot("sample", "source", {main: language.sample.encode()}, main)
            failure = self._compile(compiler, self._recipes(sample)[0])
        if failure.outcome == "killed":
            raise ArenaError(
                _(
                    "The compiler {compiler} was killed. That is this machine's fault and no entry's: "
                    "it may be short of memory. Try again.",
                    compiler=compiler,
                )
            )
        if failure.outcome != "built":
            raise ArenaError(
                _(
                    "The compiler {compiler} cannot build even a sound {language} program. That is this machine's "
                    "fault and no entry's. Repair it, or list those entries under 'exclude'. It said: {output}",
                    compiler=compiler,
                    language=language.name,
                    output=_gist(failure.output) or "-",
                )
            )
        self._sound_compilers.add(compiler)

    def _compile(self, compiler: str, recipe: Recipe) -> _Build:
        folder = self._workspace / str(next(self._folder_numbers))
        unpack(recipe.files, folder)
        try:
            status, output = self._run([compiler, *recipe.arguments], folder)
        except OSError as error:
            return _Build("rejected", str(error))
        output = output.replace(f"{folder}{os.sep}", "")
        if status is None:
            return _Build("too_slow", output)
        if status in _KILLED:
            return _Build("killed", output)
        paths = list(folder.glob(recipe.products)) if recipe.products else []
        if status == 0 and (paths or not recipe.products):
            return _Build("built", "", {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
        is_exhausted = status < 0 or _OUT_OF_RESOURCES.search(_gist(output))
        return _Build("exhausted" if is_exhausted else "rejected", output)

    def _run(self, command: list[str], folder: Path) -> tuple[int | None, str]:
        """The exit status, which is None if time ran out, and all that it printed."""
        child = start(command, folder, self._confinement, _BUILD_MEMORY_MB, may_fork=True)
        log = Log()
        pipes = pipes_of(child, log)
        deadline = time.monotonic() + BUILD_SECONDS
        try:
            pipes.end_input()
            while (status := child.poll()) is None and time.monotonic() < deadline and not self.is_stopped:
                output = pipes.receive(0.02)
                if output is None:
                    time.sleep(0.005)
                else:
                    log.add(output)
        finally:
            kill(child)
            pipes.close()
        return status, str(log)


def _gist(output: str) -> str:
    """The line of a compiler's output that says most."""
    lines = output.strip().splitlines() or [""]
    errors = (line for line in lines if re.search(r"error\b|undefined|multiple definition", line, re.IGNORECASE))
    return next(errors, lines[0]).strip()[:200]


def _problem(bot: Bot, build: _Build) -> Problem:
    if build.outcome == "too_slow":
        return problem("compile_too_slow", seconds=BUILD_SECONDS)
    if build.outcome == "exhausted":
        return problem("compiler_exhausted")
    files = bot.files_by_path
    for path in used_sources(PurePosixPath(bot.main), files):
        if not is_utf8(files[path]):
            return problem("compile_error_not_utf8", output=_gist(build.output), path=path.name)
    return problem("compile_error", output=_gist(build.output) or "-")
