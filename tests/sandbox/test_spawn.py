import os
import signal
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from arena.sandbox.fork_client import ForkServerLost
from arena.sandbox.pipes import Log, pipes_of
from arena.sandbox.spawn import Confinement, compiled_script, installed_program, kill, start
from arena.sandbox.usage import Meter
from arena.sandbox.workspace import clear_workspace, unpack

from helpers import has_ended, linux_only, posix_only, wait_for

WAITS = "import sys\nprint('ready', flush=True)\nsys.stdin.read()\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bot").mkdir()
    return tmp_path.resolve() / "bot"


@pytest.fixture
def started(folder):
    """Starts a script, and returns once it has printed a line."""
    children = []

    def start_script(source, *arguments):
        whole = f"def main():\n{textwrap.indent(source, '    ')}\nif __name__ == '__main__':\n    main()"
        child = start(arguments, folder, Confinement(), 512, script=compiled_script(whole.encode(), "script.py"))
        children.append(child)
        child.line = child.stdout.readline().decode().strip()
        assert child.line, child.stderr.read()
        return child

    yield start_script
    for child in children:
        kill(child)
        pipes_of(child, Log()).close()


def test_a_script_runs_as_in_a_new_python(started, folder):
    source = """
import os, sys, tempfile
foreign = [name for name in sys.modules if name.partition('.')[0] not in (*sys.stdlib_module_names, '__main__')]
folders = {os.getcwd(), tempfile.gettempdir(), os.path.expanduser('~')}
print(sys.argv[1:], [name for name in foreign if 'sysconfigdata' not in name], *folders, flush=True)
sys.exit(7)
"""
    child = started(source, "象")
    assert (child.line, child.wait()) == (f"['象'] [] {folder}", 7)


@linux_only
def test_a_child_inherits_no_open_file_but_its_three_streams(started):
    started(WAITS)
    child = started(WAITS)
    assert sorted(path.name for path in Path(f"/proc/{child.pid}/fd").iterdir()) == ["0", "1", "2"]


@linux_only
def test_a_child_s_memory_holds_nothing_of_the_children_before_it(started):
    def memory_of(child):
        about = Path(f"/proc/{child.pid}")
        with (about / "mem").open("rb", buffering=0) as memory:
            for mapping in (about / "maps").read_text().splitlines():
                addresses, rights, *_ = mapping.split()
                if rights.startswith("rw"):
                    begin, end = (int(address, 16) for address in addresses.split("-"))
                    yield os.pread(memory.fileno(), end - begin, begin)

    first = started(WAITS, "a-rival-s-secret")
    second = started(WAITS)
    assert any(b"a-rival-s-secret" in part for part in memory_of(first))
    assert not any(b"a-rival-s-secret" in part for part in memory_of(second))


@linux_only
def test_children_end_with_their_server_and_the_next_gets_a_new_one(started):
    child = started(WAITS)
    process = psutil.Process(child.pid)
    process.parent().kill()
    wait_for(lambda: has_ended(process))
    with pytest.raises(ForkServerLost):
        child.poll()
    assert started(WAITS).line == "ready"


@linux_only
def test_a_confined_child_may_signal_itself(started):
    child = started("import os, signal\nprint('ready', flush=True)\nos.kill(os.getpid(), signal.SIGUSR1)")
    assert child.wait() == -signal.SIGUSR1


def test_clearing_a_workspace_ends_its_processes(started, folder):
    child = started(WAITS)
    clear_workspace(folder)
    assert child.wait(10) != 0


def test_a_program_that_cannot_start_raises(folder):
    with pytest.raises(FileNotFoundError):
        start([str(folder / "absent")], folder, Confinement(), 512)


def test_python_as_a_command_is_metered_and_ended(folder):
    """In a virtual environment on Windows, it is a launcher that starts the real Python."""
    source = "import os\nheld = b'x' * 200 * 2**20\nprint(os.getpid(), flush=True)\nwhile True: pass"
    child = start([installed_program("python"), "-c", source], folder, Confinement(), 512)
    try:
        real = psutil.Process(int(child.stdout.readline()))
        meter = Meter(child.pid)
        meter.waited(0)
        assert meter.megabytes() > 200
        wait_for(lambda: meter.seconds() > 0.5)
    finally:
        kill(child)
    wait_for(lambda: has_ended(real))


@pytest.mark.parametrize(("count", "is_full"), [(1, False), (2, True)])
def test_files_that_were_unlinked_while_open_count_as_scratch(started, folder, count, is_full):
    if sys.platform == "darwin":
        pytest.skip("macOS does not show them")
    source = f"""
import tempfile
files = [tempfile.TemporaryFile() for _ in range({count})]
for file in files:
    file.truncate(100 * 2**20)
"""
    assert Meter(started(source + WAITS).pid).scratch_is_full(folder) is is_full


@linux_only
def test_unlinked_files_that_are_only_mapped_count_too(started, folder):
    source = """
import ctypes, mmap, tempfile
for _ in range(2):
    with tempfile.TemporaryFile() as file:
        file.truncate(100 * 2**20)
        ctypes.CDLL(None).mmap(None, ctypes.c_size_t(1), mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), None)
"""
    assert Meter(started(source + WAITS).pid).scratch_is_full(folder)


def test_no_name_in_an_entry_stops_its_unpacking(tmp_path):
    names = ["why?.txt", "a:b/<c>.txt", "aux.py", "x" * 300, "both", "both/inner", "C:outside"]
    unpack(dict.fromkeys([*names, "bot.py"], b"text"), tmp_path / "entry")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 6
    assert {path.read_bytes() for path in files} == {b"text"}


@posix_only
def test_no_signal_goes_to_the_id_of_a_child_that_was_reaped(started, monkeypatch):
    child = started("print('done', flush=True)")
    assert child.wait() == 0
    signalled = []
    with monkeypatch.context() as patch:
        for name in ("kill", "killpg"):
            patch.setattr(os, name, lambda pid, _signal: signalled.append(pid))
        kill(child)
    assert signalled == []


@linux_only
def test_what_a_child_started_ends_with_it(folder):
    child = start(["sh", "-c", "sleep 60 & echo $!"], folder, Confinement(enabled=False), 512, may_fork=True)
    orphan = psutil.Process(int(child.stdout.readline()))
    assert child.wait() == 0
    kill(child)
    pipes_of(child, Log()).close()
    wait_for(lambda: has_ended(orphan), seconds=20)
