"""Putting a question to the gate by the best way there is."""

from __future__ import annotations

import sys

from .extensions import EISDIR, EMFILE, ENFILE
from .fifo_channel import FifoChannel
from .http_transport import ask_http
from .settings import CHANNELS
from .transport import LOST_WHILE_ASKING, Unapproved, Unreachable, is_from_hook

if sys.platform == "win32":
    from .pipe_channel import PipeChannel

    Channel = PipeChannel
else:
    Channel = FifoChannel

NO_ROOM = b'{"reason":"the gate has run out of file descriptors or threads; see ulimit -Hn"}'

# Taking a channel out while it is in use needs no lock, so a thread, a signal handler or a
# finaliser that comes in between simply gets another.
idle_channels: list[Channel] = []


def take_channel() -> Channel:
    while True:
        try:
            channel = idle_channels.pop()
        except IndexError:
            break
        if channel.is_usable():
            return channel
        channel.close()
    return Channel()


def ask_channel(body: str) -> bytes:
    channel = take_channel()
    try:
        answer = channel.ask(body)
    except BaseException:
        channel.close()  # or its late answer would be taken for the next
        raise
    idle_channels.append(channel)
    return answer


def ask(body: str) -> bytes:
    try:
        if CHANNELS:
            try:
                return ask_channel(body)
            except PermissionError as error:  # the program has become another user
                if not is_from_hook(error):
                    raise
        return ask_http(body)
    except Unapproved:
        return LOST_WHILE_ASKING
    except OSError as error:
        if error.errno in (EMFILE, ENFILE) or not is_from_hook(error):
            raise
        if error.errno == EISDIR:
            return NO_ROOM
        raise Unreachable(error.strerror or "it does not answer") from None
