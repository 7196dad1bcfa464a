"""The game's end of the link to the web server. Nothing that the server does can hold it up."""

import os
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, cast

from companion.phone.web import messages
from companion.phone.web.messages import FromGame, FromServer

MOST_WAITING = 200
MOST_AT_ONCE = 20
FAREWELL_S = 1.5


class Link:
    """Under the service, connecting makes systemd start the server in its own sandbox.

    Raises OSError. Once it `is_broken`, close it and make another.
    """

    def __init__(self, on_message: Callable[[], None]) -> None:
        self.is_broken, self._on_message = False, on_message
        self._stack = ExitStack()
        self._inbox: queue.Queue[FromServer] = queue.Queue(MOST_AT_ONCE)
        self._outbox: queue.Queue[bytearray | None] = queue.Queue(MOST_WAITING)
        path = os.environ.get("MAGIC_CARPET_PHONE_SOCKET")
        reader, writer = self._connect(path) if path else self._spawn()
        self._reader = threading.Thread(
            target=self._read, args=[reader], name="phone in", daemon=True
        )
        self._reader.start()
        threading.Thread(target=self._write, args=[writer], name="phone out", daemon=True).start()

    def _connect(self, path: str) -> tuple[IO[bytes], IO[bytes]]:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(path)
            channel = self._stack.enter_context(probe.dup())
        self._stack.callback(channel.shutdown, socket.SHUT_RDWR)
        return cast(IO[bytes], channel.makefile("rb")), cast(IO[bytes], channel.makefile("wb"))

    def _spawn(self) -> tuple[IO[bytes], IO[bytes]]:
        command, pipe = [sys.executable, "-m", "companion.phone.web"], subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2])
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        assert process.stdout
        assert process.stdin
        return process.stdout, process.stdin

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            for message in messages.unpacked(stream, FromServer):
                self._inbox.put(message)
                self._on_message()
                del message  # it may be an upload, and the next may be long in coming
        self.is_broken = True

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while packed := self._outbox.get():
                stream.write(packed)
                stream.flush()
                del packed

    def send(self, message: FromGame) -> None:
        """From any thread."""
        try:
            self._outbox.put_nowait(messages.packed(message))
        except queue.Full:
            self.is_broken = True

    def received(self) -> Iterator[FromServer]:
        for _ in range(self._inbox.qsize()):
            yield self._inbox.get_nowait()

    def switch_off(self) -> None:
        """Gives the server a moment to tell its pages."""
        self.send(messages.SwitchedOff())
        self._reader.join(FAREWELL_S)

    def close(self) -> None:
        with suppress(OSError):
            self._stack.close()
        with suppress(queue.Full):
            self._outbox.put_nowait(None)
        list(self.received())
