"""Runs `arena` in forks of a Python that has its imports done, since those take longer than most commands do.

Each fork is a whole process, with its own folder, environment, streams and exit. Only Linux can fork so safely.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

LONGEST_SECONDS = 300
_STREAMS = ("stdin", "stdout", "stderr")


def run(arguments, cwd=".", env=os.environ, input=""):
    """As `subprocess.run` does with its output captured."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in _STREAMS]
        for stream, text in zip(streams, (input, "", ""), strict=True):
            stream.write_text(text, "utf-8")
        order = [arguments, str(Path(cwd).resolve()), dict(env), list(map(str, streams))]
        print(json.dumps(order), file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        return subprocess.CompletedProcess(arguments, status, *(stream.read_text("utf-8") for stream in streams[1:]))


@cache
def _server():
    server = subprocess.Popen(
        [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd="/"
    )
    atexit.register(server.communicate)
    return server


def _serve():
    from arena import api, cli

    for module in pkgutil.iter_modules(api.__path__, "arena.api."):
        importlib.import_module(module.name)
    gc.freeze()
    for order in sys.stdin.buffer:
        if os.fork() == 0:
            _take_on(*json.loads(order))
            sys.exit(cli.main())
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)


def _take_on(arguments, folder, environment, streams):
    signal.alarm(LONGEST_SECONDS)
    sys.argv = ["arena", *arguments]
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for descriptor, path in enumerate(streams):
        with Path(path).open("r+b") as file:
            os.dup2(file.fileno(), descriptor)


if __name__ == "__main__":
    _serve()
