"""Windows' own ways to start programs, copy files and connect."""

from __future__ import annotations

import os
import sys

from .bindings import Any, Callable, _getframe
from .child_environment import call_inheriting, guarded_environment
from .decisions import enforce
from .events import CHECK_BY_EVENT
from .extensions import _socket
from .files import check_creation, check_file
from .http_clients import HTTP_SEAMS, checked_by
from .paths import absolute
from .processes import check_program
from .sockets import on_connect
from .tables import WRAPPERS

if sys.platform == "win32":
    from .extensions import _winapi, basename

    def split_command_line(line: str) -> list[str]:
        """As the C runtime does. cmd.exe has rules of its own, which the gate applies."""
        words: list[str] = []
        is_quoted, is_in_word, backslashes, previous = False, False, 0, ""
        for position, letter in enumerate(line):
            if letter in " \t" and not is_quoted:
                is_in_word = False
            elif not is_in_word:
                is_shell = words and basename(words[0]).lower() in ("cmd", "cmd.exe")
                if is_shell and words[-1].lower() in ("/c", "/k"):
                    return [*words, line[position:]]
                words.append("")
                is_in_word = True
            if letter == '"':
                words[-1] = words[-1][: len(words[-1]) - (backslashes + 1) // 2]
                is_doubled = previous == "closing"
                words[-1] += '"' if backslashes % 2 or is_doubled else ""
                is_quoted ^= not backslashes % 2
                previous = "" if is_quoted or backslashes % 2 else "closing"
            else:
                words[-1:] = [word + letter * is_in_word for word in words[-1:]]
                previous = ""
            backslashes = backslashes + 1 if letter == "\\" else 0
        return words

    def create_process(function: Callable[..., Any], /, *arguments: Any) -> Any:
        """Behind `subprocess`, `asyncio` and `multiprocessing`."""
        program, line, *_, given, folder, startup = arguments
        words = split_command_line(line or "")
        if program or words:
            enforce(check_program, (program or words[0], words, folder))
        if given is None:
            return call_inheriting(function, *arguments)
        return function(*arguments[:-3], guarded_environment(given), folder, startup)

    def copy_file(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """`CopyFile2`, with which `shutil.copy2` opens nothing."""
        for path, access in zip(arguments, ("read", "write")):
            enforce(check_file, ("copy", absolute(path), access))
        return function(*arguments, **options)

    def on_socket_connect(socket: _socket.socket, address: Any) -> None:
        """A socket pair is made by connecting to oneself, which is no action."""
        frame: Any = _getframe()
        while frame.f_globals is globals():
            frame = frame.f_back
        if frame.f_globals.get("__name__") != "socket" or "socketpair" not in frame.f_code.co_name:
            on_connect(socket, address)

    CHECK_BY_EVENT.update(
        {
            "os.system": lambda line: check_program("cmd.exe", ["cmd.exe", "/c", line]),
            "os.spawn": lambda _, program, words, __: check_program(program, words),
            "os.startfile": lambda path, _: check_program(path, None),
            "_winapi.CreateJunction": lambda _, path: check_creation("symlink", path),
            "socket.connect": on_socket_connect,
        }
    )
    WRAPPERS.extend(
        [
            (_winapi, "CreateProcess", create_process),
            (_winapi, "CopyFile2", copy_file),
            (os, "spawnv startfile", call_inheriting),
        ]
    )
    # asyncio connects here with a call that raises no event.
    HTTP_SEAMS.append(
        (
            "asyncio.windows_events",
            "IocpProactor.connect",
            checked_by(lambda _, socket, address: on_connect(socket, address)),
        )
    )
