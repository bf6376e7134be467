"""Checks for file actions."""

from __future__ import annotations

import os

from .bindings import Action, Any, Callable
from .decisions import decide, enforce
from .events import hidden_options
from .paths import absolute, exists, resolve, text_of
from .running_tool import running_tool
from .settings import CHANNELS, IS_SUPERVISED
from .transport import OwnPath

ACCESS_BY_FLAG = {os.O_RDONLY: "read", os.O_WRONLY: "write", os.O_RDWR: "readwrite"}
ACCESS_FLAGS = os.O_RDONLY | os.O_WRONLY | os.O_RDWR
CHANGING_FLAGS = os.O_CREAT | os.O_TRUNC
NO_FOLLOW_FLAG = getattr(os, "O_NOFOLLOW", 0)
MODULE_SUFFIXES = (".py", ".pyc", ".so", ".pyd", ".zip", ".egg")

library_folders: list[str] = []  # resolved, each with a final slash


def is_left_to_supervisor() -> bool:
    """The kernel's supervisor judges all but listings, and does not know which tool is running."""
    return IS_SUPERVISED and not running_tool()


def is_library(resolved: str) -> bool:
    return f"{resolved}/".startswith(tuple(library_folders))


def spellings(path: str, resolved: str) -> tuple[str, ...]:
    """The path, and where it leads if the gate cannot find that out for itself."""
    is_opaque = not CHANNELS or not path.isprintable() or "/proc/" in path or "/dev/fd/" in path
    is_news = resolved != path and not resolved.startswith("/proc/")
    return (path, resolved) if is_opaque and is_news else (path,)


def file_action(name: str, path: str, access: str, **arguments: str) -> Action:
    return {
        "action_type": "file_access",
        "action_name": name,
        "access": access,
        "destination": {"path": path},
        "arguments": {"path": path, "access": access, **arguments},
    }


def check_file(name: str, path: str, access: str, follows: bool = True, **arguments: str) -> None:
    if not path or (name != "listdir" and is_left_to_supervisor()):
        return
    resolved = resolve(path, follows)
    may_load_module = name == "listdir" or resolved.endswith(MODULE_SUFFIXES)
    if access == "read" and may_load_module and is_library(resolved):
        return
    for spelling in spellings(path, resolved):
        action = file_action(name, spelling, access, **arguments)
        action["follow_last_link"] = follows
        decide(action, path, resolved)


def on_open(path: Any, mode: str | None, flags: int) -> None:
    if isinstance(path, (int, OwnPath)) or is_left_to_supervisor():
        return
    access = ACCESS_BY_FLAG.get(flags & ACCESS_FLAGS, "readwrite")
    if access == "read" and flags & CHANGING_FLAGS:
        access = "readwrite"
    if mode and not flags:  # C code that calls fopen() reports only the mode
        access = "readwrite" if "+" in mode else "read" if "r" in mode else "write"
    place = absolute(path, None if mode else hidden_options().get("dir_fd"))
    check_file("open", place, access, not flags & NO_FOLLOW_FLAG, mode=mode or "")


def on_list(path: Any) -> None:
    # Otherwise a descriptor was judged when it was opened.
    if not isinstance(path, int) or is_left_to_supervisor():
        check_file("listdir", absolute("." if path is None else path), "read")


def on_truncate(path: Any, _length: int) -> None:
    if not isinstance(path, int):
        check_file("truncate", absolute(path), "write")


def check_creation(name: str, path: Any, folder: int | None = None) -> None:
    """For calls that never replace anything: where something exists, they fail by themselves."""
    place = absolute(path, folder)
    if not exists(place):
        check_file(name, place, "write", follows=False)


def check_change(name: str, path: Any, folder: int | None = None) -> None:
    follows = bool(hidden_options().get("follow_symlinks", True))
    check_file(name, absolute(path, folder), "write", follows)


def on_rename(source: Any, target: Any, source_folder: int, target_folder: int) -> None:
    old, new = absolute(source, source_folder), absolute(target, target_folder)
    if not old or not new or is_left_to_supervisor():
        return
    olds, news = spellings(old, resolve(old, False)), spellings(new, resolve(new, False))
    for path, new_path in dict.fromkeys([(old, new), (olds[-1], news[-1])]):
        action = file_action("rename", path, "delete", new_path=new_path)
        decide({**action, "new_path": new_path}, old, None)
    if not CHANNELS:  # SentinelGate knows one path an action
        check_file("rename", new, "write", follows=False)


def on_link(source: Any, target: Any, source_folder: int, target_folder: int) -> None:
    # The file can afterwards be read and written under a name that no rule knows.
    check_file("link", absolute(source, source_folder), "readwrite")
    check_creation("link", target, target_folder)


def on_database(database: Any) -> None:
    if not isinstance(database, (str, bytes)) and not hasattr(database, "__fspath__"):
        return
    path, options = text_of(database), []
    if path.startswith("file:"):
        from urllib.parse import unquote, urlsplit

        parts = urlsplit(path)
        path, options = unquote(parts.path), parts.query.split("&")
    if path != ":memory:" and "mode=memory" not in options and "\0" not in path:
        access = "read" if "mode=ro" in options else "readwrite"
        check_file("sqlite3.connect", absolute(path), access)


def make_node(function: Callable[..., None], /, *arguments: Any, **options: Any) -> None:
    """`os.mkfifo` and `os.mknod`, which raise no event."""
    path = text_of(arguments[0] if arguments else options.get("path", ""))
    if "\0" not in path:
        enforce(check_creation, (function.__name__, path, options.get("dir_fd")))
    function(*arguments, **options)


def change_link(function: Callable[..., None], /, *arguments: Any, **options: Any) -> None:
    """`os.lchown` and its like, whose events are those of the calls that follow links."""
    if arguments:
        getattr(os, function.__name__[1:])(*arguments, **options, follow_symlinks=False)
    else:
        function(**options)
