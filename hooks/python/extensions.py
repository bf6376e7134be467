"""The C modules that a Python may have been built without."""

# ruff: noqa: F401
# mypy: implicit-reexport

from __future__ import annotations

import sys

from .settings import USES_TLS, give_up

try:
    import _json
    import _socket
    from errno import EACCES, EISDIR, EMFILE, ENFILE
    from time import monotonic, sleep

    if sys.platform == "win32":
        import _winapi
        from ntpath import abspath, basename, realpath, split
    else:
        import _posixsubprocess  # noqa: F401 (WRAPPERS finds it by name)
        from fcntl import F_DUPFD_CLOEXEC, fcntl
    if USES_TLS:  # never so under `run`, whose gate is on loopback
        import socket as sockets
        import ssl
except ImportError as missing:
    give_up(missing)
    raise

look_up = _socket.getaddrinfo
