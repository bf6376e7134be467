"""Functions of C modules, bound by name: programs mock `os`, and Python empties it at exit."""

# ruff: noqa: F401
# mypy: implicit-reexport

from __future__ import annotations

import builtins
from os import close, fspath, fstat, getcwd, getpid, lstat, read, readlink, urandom, write
from os import open as open_descriptor
from sys import _getframe, modules

globals()["__builtins__"] = vars(builtins).copy()  # built-in functions are mocked too

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections import OrderedDict
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any

    Action = dict[str, Any]
    Wrap = Callable[[Any], Any]
    # A module's name, or after a dot the ending that its forks share; the functions or classes in
    # it to replace ("a|b" is the first that exists, and "a?" may be absent); and what with.
    Seam = tuple[str, str, Wrap]
else:
    from _collections import OrderedDict
