"""A child's three standard streams, without ever blocking on one of them."""

import contextlib
import os
import queue
import select
import threading
from typing import IO, Protocol

_CHUNK = 1 << 16
_HEAD = 1_500
_TAIL = 1_200  # enough for an error and its stack


class Log:
    """The start and the end of a bot's output."""

    def __init__(self) -> None:
        self._head = b""
        self._tail = b""
        self._size = 0
        self.hidden: list[bytes] = []  # such as the path of the bot's folder

    def add(self, data: bytes) -> None:
        for text in self.hidden:
            data = data.replace(text, b"")
        room = _HEAD - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:][-_TAIL:])[-_TAIL:]
        self._size += len(data)

    def __str__(self) -> str:
        gap = b"\n[...]\n" if self._size > _HEAD + _TAIL else b""
        return (self._head + gap + self._tail).decode(errors="replace")


class Child(Protocol):
    """A started process, as `subprocess.Popen` shows one."""

    pid: int
    returncode: int | None
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def poll(self) -> int | None: ...
    def wait(self, timeout: float | None = None) -> int: ...
    def kill(self) -> None: ...


class Pipes(Protocol):
    log: Log

    def send(self, data: bytes) -> None: ...
    def receive(self, seconds: float) -> bytes | None:
        """What has come from standard output, which may be nothing; None once it is closed."""

    def end_input(self) -> None: ...
    def close(self) -> None:
        """Call this once the child is dead. Its last words still reach the log."""


def _streams(child: Child) -> tuple[IO[bytes], IO[bytes], IO[bytes]]:
    assert child.stdin and child.stdout and child.stderr
    return child.stdin, child.stdout, child.stderr


class PolledPipes:
    def __init__(self, child: Child, log: Log) -> None:
        self.log = log
        self._streams = _streams(child)
        self._input, self._output, self._errors = (stream.fileno() for stream in self._streams)
        self._unsent = memoryview(b"")
        self._poll = select.poll()
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)

    def send(self, data: bytes) -> None:
        if self._unsent:
            self._unsent = memoryview(bytes(self._unsent) + data)
            return
        self._unsent = memoryview(data)
        self._write()
        if self._unsent:
            self._poll.register(self._input, select.POLLOUT)

    def receive(self, seconds: float) -> bytes | None:
        received: bytes | None = b""
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._output:
                received = os.read(descriptor, _CHUNK) or None
            elif descriptor == self._input:
                self._write()
                if not self._unsent:
                    self._poll.unregister(descriptor)
            elif text := os.read(descriptor, _CHUNK):
                self.log.add(text)
            else:
                self._poll.unregister(descriptor)
        return received

    def end_input(self) -> None:
        if self._unsent:
            self._unsent = memoryview(b"")
            self._poll.unregister(self._input)
        self._streams[0].close()

    def close(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self.log.add(os.read(self._errors, _CHUNK))
        for stream in self._streams:
            stream.close()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")


class ThreadedPipes:
    """Serves each stream by a thread, since Windows cannot poll a pipe."""

    def __init__(self, child: Child, log: Log) -> None:
        self.log = log
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._received: queue.Queue[bytes | None] = queue.Queue(maxsize=16)
        self._closed = False
        stdin, stdout, stderr = _streams(child)
        self._threads = [
            threading.Thread(target=self._write_input, args=[stdin], daemon=True),
            threading.Thread(target=self._read_output, args=[stdout], daemon=True),
            threading.Thread(target=self._log_errors, args=[stderr], daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def send(self, data: bytes) -> None:
        if data:
            self._unsent.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._received.get(timeout=seconds)
        except queue.Empty:
            return b""

    def end_input(self) -> None:
        self._unsent.put(b"")

    def close(self) -> None:
        self._closed = True
        self.end_input()
        while self.receive(0):
            pass
        for thread in self._threads:
            thread.join(0.5)

    def _write_input(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while unsent := memoryview(self._unsent.get()):
                while unsent:
                    unsent = unsent[stream.write(unsent) :]

    def _read_output(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._closed and (data := stream.read(_CHUNK)):
                self._received.put(data)
            self._received.put(None)

    def _log_errors(self, stream: IO[bytes]) -> None:
        with stream:
            while data := stream.read(_CHUNK):
                self.log.add(data)


def pipes_of(child: Child, log: Log) -> Pipes:
    return PolledPipes(child, log) if hasattr(select, "poll") else ThreadedPipes(child, log)
