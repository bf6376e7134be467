"""A private channel to the gate on POSIX systems."""

from __future__ import annotations

import os

from .bindings import (
    Any,
    Callable,
    close,
    fstat,
    getpid,
    lstat,
    open_descriptor,
    read,
    urandom,
    write,
)
from .extensions import F_DUPFD_CLOEXEC, fcntl, monotonic, sleep
from .settings import CHANNELS, KEY, SILENCE_MS
from .transport import READ_SIZE, OwnPath, Unreachable, await_answer, is_from_hook


class Fifo:
    """One end of a channel."""

    # Out of the way of programs that count on getting the lowest free descriptor.
    LOWEST_DESCRIPTOR = 200
    FLAGS = getattr(os, "O_NONBLOCK", 0)

    def __init__(self, name: str, access: int) -> None:
        self.descriptor = open_descriptor(OwnPath(f"{CHANNELS}/{name}"), access | self.FLAGS)
        self.identity = fstat(self.descriptor)[1:3]
        try:
            moved = fcntl(self.descriptor, F_DUPFD_CLOEXEC, self.LOWEST_DESCRIPTOR)
        except OSError as error:
            if not is_from_hook(error):
                raise
        else:
            close(self.descriptor)
            self.descriptor = moved

    def is_intact(self) -> bool:
        """Daemons close every descriptor, and the number may then be some file of theirs."""
        try:
            return fstat(self.descriptor)[1:3] == self.identity
        except OSError as error:
            if not is_from_hook(error):
                raise
            return False

    def close(self) -> None:
        if self.is_intact():
            close(self.descriptor)


def unless_blocked(call: Callable[..., Any], *arguments: object) -> Any:
    try:
        return call(*arguments)
    except BlockingIOError as error:
        if not is_from_hook(error):
            raise
        return None


class Patience:
    """Waits between tries of a non-blocking call, since some macOS builds have no `select.poll`.

    Pauses are added up rather than timed, so that Ctrl-Z does not count as silence.
    """

    # Waking an idle processor can take longer than the decision, so we do not sleep at once.
    SPIN_SECONDS = 0.0001
    FIRST_PAUSE = 0.00001
    LONGEST_PAUSE = 0.01

    def __init__(self) -> None:
        self.awake_until = monotonic() + self.SPIN_SECONDS
        self.waited = 0.0

    def pause(self) -> None:
        if self.waited >= SILENCE_MS / 1000:
            raise Unreachable("it does not answer")
        if monotonic() >= self.awake_until:
            seconds = min(self.FIRST_PAUSE + self.waited / 4, self.LONGEST_PAUSE)
            sleep(seconds)
            self.waited += seconds


class FifoChannel:
    """A private line to the gate, for one question at a time."""

    READING, WRITING, BOTH = os.O_RDONLY, os.O_WRONLY, os.O_RDWR

    def __init__(self) -> None:
        self.process = getpid()
        name = f"{self.process}-{urandom(8).hex()}"
        lobby = Fifo("lobby", self.WRITING)
        try:
            write(lobby.descriptor, f"{name}\n".encode())
        finally:
            lobby.close()
        self.requests = self.await_requests(name)
        try:
            self.answers = Fifo(f"{name}.answers", self.READING)
        except BaseException:
            self.requests.close()
            raise

    def await_requests(self, name: str) -> Fifo:
        patience = Patience()
        while True:
            patience.pause()
            try:
                # With a reader of our own, a gate that has gone cannot cause a SIGPIPE.
                return Fifo(f"{name}.requests", self.BOTH)
            except FileNotFoundError:
                lstat(f"{CHANNELS}/lobby")

    def is_usable(self) -> bool:
        return self.process == getpid() and self.requests.is_intact() and self.answers.is_intact()

    def ask(self, body: str) -> bytes:
        """The answer may come before all is sent, if the question is too long."""
        unsent = memoryview(f"{KEY} {body}\n".encode())

        def receive() -> bytes:
            nonlocal unsent
            patience = None
            while True:
                if unsent and (sent := unless_blocked(write, self.requests.descriptor, unsent)):
                    unsent, patience = unsent[sent:], None
                elif (piece := unless_blocked(read, self.answers.descriptor, READ_SIZE)) is None:
                    patience = patience or Patience()
                    patience.pause()
                elif piece:
                    return bytes(piece)
                else:
                    raise Unreachable("the run has ended")

        return await_answer(receive)

    def close(self) -> None:
        self.requests.close()
        self.answers.close()
