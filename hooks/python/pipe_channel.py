"""A private channel to the gate on Windows."""

from __future__ import annotations

import os
import sys

from .bindings import close, open_descriptor, read
from .extensions import EISDIR
from .settings import CHANNELS, KEY, SILENCE_MS
from .transport import READ_SIZE, OwnPath, Unreachable, await_answer

if sys.platform == "win32":
    from .extensions import _winapi

    WELCOME = b"+"

    class PipeChannel:
        """An instance of the gate's named pipe, for one question at a time."""

        def __init__(self) -> None:
            lobby = open_descriptor(OwnPath(f"{CHANNELS}/lobby"), os.O_RDONLY)
            try:
                self.pipe = self.connect(read(lobby, READ_SIZE).decode())
            finally:
                close(lobby)
            try:
                if self.receive() != WELCOME:
                    raise IsADirectoryError(EISDIR, "the gate has no thread to spare")
            except BaseException:
                self.close()
                raise

        def connect(self, name: str) -> int:
            access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
            manner = (_winapi.OPEN_EXISTING, _winapi.FILE_FLAG_OVERLAPPED)
            while True:
                try:
                    return _winapi.CreateFile(name, access, 0, _winapi.NULL, *manner, _winapi.NULL)
                except OSError as error:
                    if error.winerror != _winapi.ERROR_PIPE_BUSY:
                        raise
                _winapi.WaitNamedPipe(name, SILENCE_MS)

        def complete(self, operation: _winapi.Overlapped) -> int:
            try:
                if _winapi.WaitForMultipleObjects([operation.event], False, SILENCE_MS):
                    raise Unreachable("it does not answer")
            except BaseException:
                operation.cancel()
                raise
            return operation.GetOverlappedResult(True)[0]

        def receive(self) -> bytes:
            operation = _winapi.ReadFile(self.pipe, READ_SIZE, overlapped=True)[0]
            if not self.complete(operation):
                raise Unreachable("the run has ended")
            return operation.getbuffer() or b""

        def is_usable(self) -> bool:
            return True  # there is no fork, and closing every descriptor leaves handles alone

        def ask(self, body: str) -> bytes:
            line = f"{KEY} {body}\n".encode()
            self.complete(_winapi.WriteFile(self.pipe, line, overlapped=True)[0])
            return await_answer(self.receive)

        def close(self) -> None:
            _winapi.CloseHandle(self.pipe)
