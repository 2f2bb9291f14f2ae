"""Starts processes through this process's own fork server, on Linux."""

import atexit
import contextlib
import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from arena.errors import ArenaError
from arena.sandbox.orders import BRANCH, FOLDER_VARIABLES, FORK, LOAD_SCRIPT, NUMBER, STILL_RUNNING, Order
from arena.text.language import _

_LONGEST_PATH = 4_096
_SERVE = """
import sys
standard_path = list(sys.path)
sys.path += sys.argv[1:]
from arena.sandbox.fork_server import serve
serve(standard_path)
"""


class ForkServerLost(ArenaError):
    """The fork server has ended, and with it every process that it started. No bot is to blame."""


class ForkServer:
    """The connection to a fork server that was started here, or to a branch of another process's server."""

    def __init__(self, connection: socket.socket, scripts: dict[bytes, int], pid: int) -> None:
        self.pid = pid
        self._socket = connection
        self._scripts = scripts  # their numbers
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._last_words = ""

    @staticmethod
    def start(environment: dict[str, str]) -> "ForkServer":
        """Start a server, without waiting until it is ready."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", _SERVE, *_import_folders()],
                cwd="/",
                env=environment | dict.fromkeys(FOLDER_VARIABLES, "/" * _LONGEST_PATH),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        server = ForkServer(ours, {}, process.pid)
        server._process = process
        return server

    def branch(self) -> "ForkServer":
        """Fork the server for a worker to `adopt`, which is far quicker than starting another."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        scripts = dict(self._scripts)
        with theirs:
            pid = self.ask(BRANCH, [theirs.fileno()])
        if pid < 0:
            raise OSError(-pid, os.strerror(-pid))
        return ForkServer(ours, scripts, pid)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is spawned gets its branch by pickling."""
        return ForkServer, (self._socket, self._scripts, self.pid)

    def is_running(self) -> bool:
        if self._process:
            return self._process.poll() is None
        return self._socket.fileno() >= 0  # `ask` closes it once the branch is gone

    def script_number(self, script: bytes) -> int:
        if script not in self._scripts:
            with tempfile.TemporaryFile() as file:
                file.write(script)
                file.flush()
                file.seek(0)
                self._scripts[script] = self.ask(LOAD_SCRIPT, [file.fileno()])
        return self._scripts[script]

    def ask(self, request: int, descriptors: Sequence[int] = ()) -> int:
        with self._lock:
            try:
                socket.send_fds(self._socket, [NUMBER.pack(request)], descriptors)
                answer = self._socket.recv(NUMBER.size)
            except OSError:
                answer = b""
            except BaseException:  # after an interrupt, the next request would get this one's answer
                self.close()
                raise
            if not answer:
                self.close()
                message = _("The process that starts bots has ended. Try again. {output}", output=self._last_words)
                raise ForkServerLost(message)
        return int(NUMBER.unpack(answer)[0])

    def close(self) -> None:
        self._socket.close()
        if self._process and self._process.stderr and not self._process.stderr.closed:
            self._process.kill()
            self._last_words = self._process.communicate()[1].decode(errors="replace")[-300:]

    def disown(self) -> None:
        """Let go of the server in a fork of its client, which must not keep the server alive."""
        self._socket.close()


class ForkedChild:
    """A child of the fork server, with as much of the interface of `subprocess.Popen` as Arena uses."""

    def __init__(self, server: ForkServer, order: Order) -> None:
        self._server = server
        self.returncode: int | None = None
        with contextlib.ExitStack() as on_failure:
            with contextlib.ExitStack() as childs_ends:
                childs_input, stdin = _pipe(childs_ends, on_failure)
                stdout, childs_output = _pipe(on_failure, childs_ends)
                stderr, childs_errors = _pipe(on_failure, childs_ends)
                channel, childs_channel = socket.socketpair()
                on_failure.enter_context(channel)
                childs_ends.enter_context(childs_channel)
                ends = (childs_input, childs_output, childs_errors, childs_channel)
                self.pid = server.ask(FORK, [end.fileno() for end in ends])
            if self.pid < 0:
                raise OSError(-self.pid, os.strerror(-self.pid))
            on_failure.callback(self.kill)
            _send_order(channel, order)
            on_failure.pop_all()
        self.stdin: IO[bytes] | None = stdin
        self.stdout: IO[bytes] | None = stdout
        self.stderr: IO[bytes] | None = stderr

    def poll(self) -> int | None:
        if self.returncode is None and (status := self._server.ask(self.pid)) != STILL_RUNNING:
            self.returncode = status
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        began = time.monotonic()
        while (status := self.poll()) is None:
            waited = time.monotonic() - began
            if timeout is not None and waited > timeout:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            time.sleep(min(0.02, 0.0003 + waited / 2))
        return status

    def kill(self) -> None:
        """End the child and its process group, and wait for that."""
        try:
            if self.poll() is None:  # or else the server has ended the group, and its id may be another's by now
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, signal.SIGKILL)
                os.kill(self.pid, signal.SIGKILL)  # it may not have had a group of its own yet
                self.wait()
        except (ForkServerLost, ProcessLookupError):
            self.returncode = -signal.SIGKILL


def _pipe(reader_closes: contextlib.ExitStack, writer_closes: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reader, writer = os.pipe()
    return (
        reader_closes.enter_context(os.fdopen(reader, "rb", buffering=0)),
        writer_closes.enter_context(os.fdopen(writer, "wb", buffering=0)),
    )


def _send_order(channel: socket.socket, order: Order) -> None:
    """Send the order. Return once the child runs its command, and raise if it cannot."""
    channel.sendall(marshal.dumps(order))  # type: ignore[arg-type]
    channel.shutdown(socket.SHUT_WR)
    if failure := channel.recv(NUMBER.size):
        [number] = NUMBER.unpack(failure)
        raise OSError(number, os.strerror(number))
    channel.close()


def _import_folders() -> list[str]:
    """Where this process finds what the server imports."""
    folders = []
    for name in ("arena", "landlockpy", "pyseccomp"):
        spec = find_spec(name)
        if spec and spec.origin:
            module = Path(spec.origin).absolute()
            folders.append(str(module.parent.parent if spec.submodule_search_locations else module.parent))
    return folders


_servers: dict[int, ForkServer] = {}  # by their client's process id, since workers may be forks
_servers_lock = threading.Lock()


def own_server(environment: dict[str, str]) -> ForkServer:
    """This process's server starts when it is first needed, and ends with this process."""
    with _servers_lock:
        server = _servers.get(os.getpid())
        if server is None or not server.is_running():
            server = _servers[os.getpid()] = ForkServer.start(environment)
        return server


def adopt(branch: ForkServer) -> None:
    _servers[os.getpid()] = branch


@atexit.register
def close_own_server() -> None:
    if server := _servers.pop(os.getpid(), None):
        server.close()


def _disown_servers() -> None:
    global _servers_lock
    _servers_lock = threading.Lock()  # another thread may have held it at the fork
    for server in _servers.values():
        server.disown()


if sys.platform == "linux":
    os.register_at_fork(after_in_child=_disown_servers)
