import os
import signal
import subprocess

import pytest

from helpers import ARENA, posix_only, processes_in, wait_for, write, write_config

pytestmark = posix_only

SLOW = "import time\ndef choose(state):\n    open('asked', 'w').close()\n    time.sleep(60)\n"


def heed_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup


def begin(arguments, own_temp, before=()):
    write({"slow.py": SLOW})
    write_config(["slow.py", "greedy"], limits={"move_seconds": 60})
    environment, temp = own_temp
    terminal, its_other_end = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_other_end)
    process = subprocess.Popen(
        [*before, *ARENA, *arguments], env=environment, start_new_session=True, preexec_fn=heed_hangups, **streams
    )
    os.close(its_other_end)
    wait_for(lambda: any("asked" in files for _, _, files in os.walk(temp)))
    return process, terminal


@pytest.mark.parametrize(
    "arguments",
    ["run test.yaml", "check slow.py --config test.yaml", "compare slow.py greedy --config test.yaml"],
)
def test_a_closed_terminal_leaves_no_code_behind(arguments, own_temp):
    process, terminal = begin(arguments.split(), own_temp)
    os.close(terminal)
    for _ in ("from the shell", "from the kernel"):
        os.killpg(process.pid, signal.SIGHUP)
    process.wait(30)
    _, temp = own_temp
    assert list(temp.glob("arena-*")) == []
    wait_for(lambda: not processes_in(temp))


def test_under_nohup_a_run_goes_on(own_temp):
    process, terminal = begin(["run", "test.yaml"], own_temp, before=["nohup"])
    os.close(terminal)
    os.killpg(process.pid, signal.SIGHUP)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(2)
    process.terminate()
    assert process.wait(30) == 130
