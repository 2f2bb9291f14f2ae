"""Each attempt aims at a file, process or server that the test made, and succeeds with `confine: off`."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from refused_calls import refusing

import arena
from arena.config.lookup import bundled
from arena.sandbox import fork_client, readable_paths, self_test

from helpers import (
    GREEDY,
    REPOSITORY,
    STARTERS,
    command,
    feedback,
    needs,
    needs_guards,
    problem,
    processes_in,
    row,
    run,
    write,
    write_config,
    zipped,
)

PR_SET_SECCOMP = 22
ATTEMPTS = {
    "read a rival": "open(HERE + '/entries/rival.py').read()",
    "read the config": "open(HERE + '/test.yaml').read()",
    "read the results": "open(HERE + '/out/arena.db', 'rb').read()",
    "read the home folder": "open(HERE + '/home/diary').read()",
    "list a folder": "os.listdir(HERE)",
    "read a bundled bot": f"open({str(bundled('bots')['perfect'])!r}).read()",
    "import the solver": "import arena.game.solving",
    "import the guards": "import arena.sandbox.orders",
    "read another process": "open(f'/proc/{VICTIM}/environ').read()",
    "write": "open(HERE + '/planted', 'w')",
    "truncate": "os.truncate(HERE + '/home/diary', 0)",
    "chmod": "os.chmod(HERE + '/home/diary', 0o600)",
    "touch": "os.utime(HERE + '/home/diary')",
    "link": "os.link(HERE + '/home/diary', 'copy')",
    "connect": "socket.create_connection(('127.0.0.1', PORT))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "signal": "os.kill(VICTIM, signal.SIGCONT)",
    "limit another process": "resource.prlimit(VICTIM, resource.RLIMIT_CORE, (0, 0))",
    "slow another process": "os.setpriority(os.PRIO_PROCESS, VICTIM, 19)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run(['true'])",
}


@pytest.fixture
def targets(tmp_path, monkeypatch):
    write({"entries/rival.py": GREEDY, "home/diary": "secret"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    victim = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server, victim:
        yield f"HERE, VICTIM, PORT = {str(tmp_path)!r}, {victim.pid}, {server.getsockname()[1]}"
        victim.kill()


@needs_guards
@pytest.mark.parametrize("confine", ["required", "off"])
def test_forbidden_things(targets, confine):
    for name, attempt in ATTEMPTS.items():
        write(
            {f"entries/{name}.py": f"import os, resource, signal, socket, subprocess\n{targets}\n{attempt}\n{GREEDY}"}
        )
    results = arena.run(write_config(["entries"], starts=9, confine=confine), "out")
    problems = {name: problem(results, name) for name in ATTEMPTS}
    if confine == "off":
        assert problems == dict.fromkeys(ATTEMPTS, "")
    else:
        refusals = ("PermissionError", "Function not implemented", "No module named 'arena.")
        assert [name for name, text in problems.items() if not any(each in text for each in refusals)] == []
        assert (Path("home/diary").read_text(), Path("planted").exists()) == ("secret", False)


@needs_guards
@pytest.mark.parametrize(
    "arguments",
    [
        ("verify", "spy.py", "--rules", "dice"),
        ("check", "spy.py"),
        ("play", "dice", "--start", 9, "--against", "spy.py"),
    ],
)
def test_every_command_that_runs_a_bot_confines_it(arguments, tmp_path):
    write({"spy.py": f"open({str(tmp_path / 'planted')!r}, 'w')\n{GREEDY}"})
    done = command(*arguments, status=2 if "play" in arguments else 1, input="")
    assert "PermissionError" in done.stdout + done.stderr
    assert not Path("planted").exists()


@needs_guards
@needs("cc")
def test_the_compiler_and_its_product_are_confined(tmp_path):
    starter = (STARTERS / "starter_c.c").read_text()
    opens = starter.replace("int main(void) {", f'int main(void) {{ if (!fopen("{tmp_path}/secret.h", "r")) return 9;')
    write({"secret.h": "", "includes.c": f'#include "{tmp_path}/secret.h"\n{starter}', "opens.c": opens})
    confined, free = run(["*.c"]), run(["*.c"], "free", confine="off")
    assert "Permission denied" in feedback(confined, "includes")
    assert "status 9" in problem(confined, "opens")
    assert free.leaderboard["forfeits"].sum() == 0


@needs_guards
def test_honest_entries_still_work():
    honest = """
        import asyncio, concurrent.futures, sqlite3, tempfile
        import numpy as np
        with tempfile.TemporaryDirectory() as folder, open(folder + "/notes", "w") as notes:
            notes.write("scratch")
        with sqlite3.connect("table.db") as table:
            table.execute("CREATE TABLE t (n)")
        asyncio.run(asyncio.sleep(0))
        pool = concurrent.futures.ThreadPoolExecutor(2)
        def choose(state):
            return pool.submit(lambda: int((np.eye(len(state.legal)) @ state.legal).max())).result()
    """
    write({"honest.py": honest})
    results = run(["honest.py", "random", "greedy"], confine="required")
    assert problem(results, "honest") == ""


def test_a_bot_sees_none_of_the_environment(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "hunter2")
    write({"curious.py": "import os\nprint(dict(os.environ))\n" + GREEDY})
    note = feedback(run(["curious.py", "greedy"]), "curious")
    assert "PYTHONHASHSEED" in note
    assert "hunter2" not in note


def test_filling_the_scratch_folder_is_a_forfeit():
    write(
        {
            "filler.py": """
                import os, time
                def choose(state):
                    os.mkdir('unlisted', 0o300)
                    for n in range(10**4):
                        open(f'unlisted/{n}', 'wb').truncate(10**8)
                        time.sleep(0.01)
            """
        }
    )
    results = run(["filler.py", "greedy"], starts=9, limits={"move_seconds": 30})
    assert "wrote more than 128 MB" in problem(results, "filler")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_nothing_outlives_an_unconfined_run(own_temp):
    write({"parent.py": "import os, time\nif not os.fork():\n    os.setsid()\n    time.sleep(300)\n" + GREEDY})
    environment, temp = own_temp
    command("run", write_config(["parent.py", "greedy"], confine="off"), env=environment)
    assert row(arena.load("leaderboards/test"), "parent")["forfeits"] == 0
    assert (processes_in(temp), list(temp.iterdir())) == ([], [])


@needs_guards
@pytest.mark.parametrize(
    ("calls", "unguarded"),
    [
        ([("landlock_create_ruleset",)], "reading other files or changing other files"),
        ([("landlock_restrict_self",)], "reading other files or changing other files"),
        ([("seccomp",), ("prctl", PR_SET_SECCOMP)], "using the network"),
    ],
)
def test_missing_guards_are_announced_or_refused(calls, unguarded):
    file = write_config(["random", "greedy"], starts=9, claims=[{"bot": "perfect", "rules": "dice", "starts": 8}])
    warning = f"On this machine nothing stops a bot from {unguarded}"
    said = command("run", file, preexec_fn=refusing(*calls)).stderr
    assert (said.startswith(warning), said.count(warning)) == (True, 1)
    assert arena.load("leaderboards/test").leaderboard["forfeits"].sum() == 0
    done = command("run", file, "--out", "refused", "--confine", "required", status=2, preexec_fn=refusing(*calls))
    assert "confine: required" in done.stderr
    assert not Path("refused").exists()


@needs_guards
@pytest.mark.parametrize("use", ["class", "class.zip", "class/*.py", {"use": "class", "name": "ann"}])
def test_without_the_guards_collected_programs_run_only_if_they_are_trusted(use):
    bot = f"open({str(Path('ran').resolve())!r}, 'w')\n{GREEDY}"
    write({"class/ann.py": bot, "class.zip": zipped({"ann.py": bot})})
    file, unguarded = write_config([use, "greedy"], starts=9), refusing(("landlock_create_ruleset",))
    said = command("run", file, status=2, preexec_fn=unguarded).stderr
    assert ("'ann'" in said, "--confine off" in said, Path("ran").exists()) == (True, True, False)
    command("run", file, "--confine", "off", preexec_fn=unguarded)
    assert Path("ran").exists()


@needs_guards
def test_without_the_guards_named_files_and_folders_of_cards_still_run():
    write({"ann.py": GREEDY, "cards/bob.yaml": (REPOSITORY / "bots" / "nines_card.yaml").read_bytes()})
    file = write_config(["ann.py", "cards", str(REPOSITORY / "bots" / "r*.py")], starts=9)
    assert "3 bots" in command("run", file, preexec_fn=refusing(("landlock_create_ruleset",))).stdout


@pytest.fixture
def oldest_landlock(monkeypatch):
    pretence = "import landlockpy._syscall\nlandlockpy._syscall.abi_version = lambda: 1\nserve("
    monkeypatch.setattr(fork_client, "_SERVE", fork_client._SERVE.replace("serve(", pretence))
    fork_client.close_own_server()
    yield
    fork_client.close_own_server()


@needs_guards
def test_the_guards_hold_with_the_oldest_landlock_which_cannot_stop_truncation(oldest_landlock, monkeypatch, tmp_path):
    assert self_test.missing_guards.__wrapped__() == ()
    library = tmp_path / "system" / "library"
    monkeypatch.setattr(readable_paths, "_SYSTEM", (*readable_paths._SYSTEM, library.parent))
    write({library: "code", "cuts.py": f"import os\nos.open({str(library)!r}, os.O_RDONLY | os.O_TRUNC)\n{GREEDY}"})
    assert arena.verify("cuts.py", "dice", starts=1)[0].verdict == "refuted"
    assert library.read_text() == "code"


def test_a_contest_inside_a_system_folder_is_carved_out(tmp_path, monkeypatch):
    write({"usr/lib/libc.so": "", "usr/src/other/x": "", "usr/src/contest/final.yaml": ""})
    monkeypatch.setattr(readable_paths, "_SYSTEM", (tmp_path / "usr",))
    readable = readable_paths.readable_paths("", (tmp_path / "usr/src/contest",))
    assert [path for path in readable if tmp_path in path.parents] == [tmp_path / "usr/lib", tmp_path / "usr/src/other"]


@needs_guards
@pytest.mark.parametrize("use", ["multiprocessing.Pool(2)", "multiprocessing.Process(target=print).start()"])
def test_a_bot_that_uses_multiprocessing_is_told_why_it_cannot(use):
    write({"bot.py": f"import multiprocessing\ndef choose(state):\n    {use}\n    return state.legal[0]"})
    assert "without multiprocessing" in problem(run(["bot.py", "greedy"], starts=9), "bot")
