"""Which check each event and function gets."""

from __future__ import annotations

import os

from .bindings import Any, Callable, modules
from .child_environment import call_inheriting, call_with_environment
from .events import CHECK_BY_EVENT, reveal
from .extensions import _socket
from .files import (
    change_link,
    check_change,
    check_creation,
    check_file,
    make_node,
    on_database,
    on_link,
    on_list,
    on_open,
    on_rename,
    on_truncate,
)
from .http_requests import on_http_send
from .paths import absolute
from .processes import check_program, fork_and_exec, on_exec, on_system, spawn
from .sockets import get_address, get_addresses, on_bind, on_connect

CHECK_BY_EVENT.update(
    {
        "open": on_open,
        "os.listdir": on_list,
        "os.scandir": on_list,
        "os.truncate": on_truncate,
        "os.rename": on_rename,
        "os.link": on_link,
        "os.mkdir": lambda path, _, folder: check_creation("mkdir", path, folder),
        "os.symlink": lambda _, path, folder: check_creation("symlink", path, folder),
        "os.remove": lambda path, folder: check_file(
            "remove", absolute(path, folder), "delete", False
        ),
        "os.rmdir": lambda path, folder: check_file(
            "rmdir", absolute(path, folder), "delete", False
        ),
        "os.chmod": lambda path, *rest: check_change("chmod", path, rest[-1]),
        "os.chown": lambda path, *rest: check_change("chown", path, rest[-1]),
        "os.utime": lambda path, *rest: check_change("utime", path, rest[-1]),
        "os.chflags": lambda path, *_: check_change("chflags", path),
        "os.setxattr": lambda path, *_: check_change("setxattr", path),
        "os.removexattr": lambda path, *_: check_change("removexattr", path),
        "sqlite3.connect": on_database,
        "os.system": on_system,
        "os.exec": on_exec,
        "os.posix_spawn": lambda program, words, _: check_program(program, words),
        "pty.spawn": lambda words: check_program(words[0], words),
        "socket.bind": on_bind,
        "socket.connect": on_connect,
        "socket.sendto": on_connect,
        "socket.sendmsg": on_connect,
        "http.client.send": on_http_send,
    }
)

# What events cannot do: each of these is called with the real function and its arguments.
WRAPPERS: list[tuple[object, str, Callable[..., Any]]] = [
    (os, "open chmod chown utime chflags setxattr removexattr", reveal),
    (os, "lchmod lchown lchflags", change_link),
    (os, "mkfifo mknod", make_node),
    (os, "system execv", call_inheriting),
    (os, "execve posix_spawn posix_spawnp", call_with_environment),
    (os, "_spawnvef", spawn),
    (modules.get("_posixsubprocess"), "fork_exec", fork_and_exec),
    (_socket, "getaddrinfo", get_addresses),
    (_socket, "gethostbyname", get_address),
]
