"""The run's variables, and what to do when the hook cannot start."""

from __future__ import annotations

import os
import sys

from .bindings import write

ENVIRONMENT = dict(os.environ)
ADDRESS = ENVIRONMENT.get("SENTINELGATE_SERVER_ADDR", "")
# Gemini hides variables whose names hold KEY, so under it the key has a second name.
KEY = ENVIRONMENT.setdefault("SENTINELGATE_API_KEY", ENVIRONMENT.get("SENTINEL_ENV_TICKET", ""))
CHANNELS = ENVIRONMENT.get("SENTINELGATE_CHANNELS", "")
FAILS_OPEN = ENVIRONMENT.get("SENTINELGATE_FAIL_MODE", "") in ("", "open")
USES_TLS = ADDRESS.startswith("https://")
IS_QUIET = ENVIRONMENT.get("SENTINELGATE_QUIET") == "1"
RUN_ID = ENVIRONMENT.get("SENTINELGATE_AGENT_ID", "")
IS_SUPERVISED = ENVIRONMENT.get("SENTINELGATE_SUPERVISED") == RUN_ID
HOOK_FOLDER = os.path.dirname(__file__)
FILE_ENCODING = sys.getfilesystemencoding()
IS_WINDOWS = sys.platform == "win32"
PATH_SEPARATOR = os.pathsep

# This copy of the hook, and the one that stands by in case this cannot be read.
HOOK_FOLDERS = [HOOK_FOLDER] + [
    folder
    for folder in ENVIRONMENT.get("PYTHONPATH", "").split(PATH_SEPARATOR)
    if folder != HOOK_FOLDER and folder.split(os.sep)[-2:] == HOOK_FOLDER.split(os.sep)[-2:]
]

CANNOT_START = 126
CACHE_SIZE = 1000
SILENCE_MS = int("@GATE_SILENCE_MS@")  # the build fills it in from src/catalog/deadline.h

warned: set[str] = set()


def warn(message: str) -> None:
    """Says something once, without going through a `sys.stderr` that the program may own."""
    if message not in warned:
        warned.add(message)
        try:
            write(2, f"sentinel-env: {message}\n".encode(errors="replace"))
        except OSError:
            return


def give_up(error: Exception) -> None:
    outcome = "it runs unguarded" if FAILS_OPEN else "the fail mode is closed, so it stops"
    warn(f"the hook cannot start in {sys.executable} ({error!r}); {outcome}")
    if not FAILS_OPEN:
        os._exit(CANNOT_START)


def read_ttl(text: str) -> float:
    """Seconds, from a number with or without a unit."""
    number = text.rstrip("hms")
    units = {"": 1, "ms": 0.001, "s": 1, "m": 60, "h": 3600}
    try:
        return float(number) * units[text[len(number) :]]
    except (ValueError, KeyError):
        warn(f"SENTINELGATE_CACHE_TTL={text} is not a duration; nothing is cached")
        return 0


def split_authority(authority: str, default_port: int) -> tuple[str, int]:
    host, colon, port = authority.rpartition(":")
    if not colon or not port.isdigit():
        return authority.strip("[]"), default_port
    return host.strip("[]"), int(port)


CACHE_TTL = read_ttl(ENVIRONMENT.get("SENTINELGATE_CACHE_TTL") or "5")
GATE_AUTHORITY = ADDRESS.rpartition("://")[2].partition("/")[0]
GATE_HOST, GATE_PORT = split_authority(GATE_AUTHORITY, 443 if USES_TLS else 80)
