import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena import ArenaError
from arena.api.setup import named_bot
from arena.entries.source.compiling import compile_bots
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import unpack

from helpers import needs, write

C_MAIN = '#include <stdio.h>\n#include "{}"\nint main() {{ printf("%d", pick()); }}\n'
C_PICK = "int pick() { return 7; } // what remains, as main() wants it\n"
JAVA_MAIN = "public class Main { public static void main(String[] a) { System.out.print(Pick.pick()); } }"
JAVA_PICK = "public class Pick { public static int pick() { int remaining = 7; return remaining; } }"


def build(path, confined=True):
    return compile_bots([named_bot(path)], Confinement(enabled=confined), 256)[0]


def output_of(bot):
    assert bot.form == "program", bot.detail
    folder = Path("run").resolve()
    unpack(bot.files, folder)
    program = shutil.which(bot.command[0]) or folder / bot.command[0]
    return subprocess.run([program, *bot.command[1:]], cwd=folder, capture_output=True, text=True, timeout=60).stdout


def case(program, path, files):
    return pytest.param(path, files, marks=needs(program))


HEADER_AND_SOURCE = {"e/main.cpp": C_MAIN.format("pick.h"), "e/pick.h": "int pick();", "e/pick.cpp": C_PICK}


@pytest.mark.parametrize(
    ("path", "files"),
    [
        case("c++", "e", HEADER_AND_SOURCE | {"e/old_pick.cpp": C_PICK}),
        case("c++", "e/main.cpp", HEADER_AND_SOURCE),
        case("c++", "e", {"e/main.cpp": C_MAIN.format("pick.cpp"), "e/pick.cpp": C_PICK, "e/scrap.cpp": "?"}),
        case("cc", "e", {"e/src/a.c": C_MAIN.format("b.h"), "e/include/b.h": "int pick();", "e/src/c.c": C_PICK}),
        case(
            "javac", "e", {"e/src/g/Main.java": "package g;" + JAVA_MAIN, "e/src/g/Pick.java": "package g;" + JAVA_PICK}
        ),
        case(
            "javac",
            "e",
            {
                "e/a/Main.java": "\ufeffpackage a; import b.Pick;" + JAVA_MAIN,
                "e/b/Pick(1).java": "\ufeffpackage b;" + JAVA_PICK,
                "e/a/MainTest.java": "package a; import org.junit.Test; class MainTest { Main it; }",
            },
        ),
        case(
            "javac",
            "x.java",
            {"x.java": 'class Pick { static int pick() { return "}//    ".length(); } }\n  ' + JAVA_MAIN},
        ),
        case(
            "node",
            "a.mjs",
            {"a.mjs": 'import { n } from "./b.mjs"; process.stdout.write(`${n}`);', "b.mjs": "export const n = 7;"},
        ),
    ],
)
def test_sources_as_people_save_them(path, files):
    write(files)
    assert output_of(build(path)) == "7"


@needs("cc")
def test_a_compile_error_in_big5_names_the_key():
    write({"a.c": 'char *s = "成功";\nint main() {}'.encode("big5")})
    assert "'encoding: big5'" in str(build("a.c").problem)


@needs("cc")
def test_an_entry_cannot_pass_its_error_off_as_the_machines():
    write({"a.c": "#error fatal error: Killed signal terminated program cc1\nint main() {}"})
    assert build("a.c").form == "broken"


@pytest.fixture
def compiler(monkeypatch, tmp_path):
    """Puts a `cc` first on the PATH that runs the script `fault`, and then the real one."""
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    write({"bin/cc": f'#!/bin/sh\n. "{tmp_path}/fault"\nexec {shutil.which("cc")} "$@"\n', "a.c": "int main() {}"})
    Path("bin/cc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


@needs("cc")
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in compiler is a shell script")
@pytest.mark.parametrize(
    "fault",
    [
        "echo 'cc: error: cannot execute cc1' >&2; exit 1",
        "echo 'cc: fatal error: Killed signal terminated program cc1' >&2; exit 1",
        "kill -9 $$",
        "exit 0",
    ],
)
def test_a_broken_compiler_is_the_machines_fault_and_is_not_cached(compiler, fault):
    write({"fault": fault})
    with pytest.raises(ArenaError, match="this machine's fault"):
        build("a.c", confined=False)
    write({"fault": ""})
    assert build("a.c", confined=False).form == "program"


@needs("cc")
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in compiler is a shell script")
def test_a_compiler_that_is_killed_once_gets_another_try_and_a_damaged_cache_is_rebuilt(compiler, tmp_path):
    write({"fault": f": > '{tmp_path}/fault'; kill -9 $$"})
    assert build("a.c", confined=False).form == "program"
    [cached] = Path("cache/builds").iterdir()
    cached.write_bytes(b"")
    assert build("a.c", confined=False).form == "program"
