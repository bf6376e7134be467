"""What the ways of reaching the gate share."""

from __future__ import annotations

from .bindings import Callable

READ_SIZE = 65536

# How the gate says that it is still deciding, on a channel and over HTTP.
INTERIM_LINE = b'{"decision":"pending"'
INTERIM_HEAD = b"HTTP/1.1 102 "

# And that it is asking a person. Silence is never an allow, so the fail mode then has no say.
ASKING_LINE = b'{"decision":"pending","asking":true'
ASKING_HEAD = b"HTTP/1.1 102 Asking"
LOST_WHILE_ASKING = b'{"reason":"the gate was lost while it waited for an approval"}'


class Unreachable(Exception):
    """The gate is gone or stuck: the one case that the fail mode decides."""


class Unapproved(Exception):
    """The same, while it was asking a person."""


class OwnPath(str):
    """A path that the hook itself opens, which is no action."""


def await_answer(receive: Callable[[], bytes]) -> bytes:
    """The first line from a channel that is not an interim answer."""
    received, is_asking = b"", False
    while not received.endswith(b"\n"):
        try:
            received += receive()
        except (Unreachable, OSError) as error:
            if not is_asking or not is_from_hook(error):
                raise
            raise Unapproved from None
        while received.startswith(INTERIM_LINE) and b"\n" in received:
            is_asking |= received.startswith(ASKING_LINE)
            received = received.partition(b"\n")[2]
    return received


def is_from_hook(error: BaseException) -> bool:
    """False for what a signal handler raised while the hook happened to be running."""
    # The parts share their globals once they are joined.
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    return trace is None
