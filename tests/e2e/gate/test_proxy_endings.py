"""A stream ends for one side of the proxy as it did for the other: whole, or broken off."""

import contextlib
import fcntl
import signal
import socket
import ssl
import sys
import termios

import pytest

from support.gate import Peer, eventually
from support.launch import process_state
from support.sandbox import system_program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")

UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket\r\n"
UNTIL_CLOSE = "HTTP/1.1 200 OK\r\n\r\n"
TWO_WAY = ["tunnel", "upgrade", "inspected upgrade"]
KINDS = [*TWO_WAY, "response", "inspected response"]


@pytest.fixture
def gate(start_gate, trust, kind):
    return start_gate(*(["inspect-tls"] if "inspected" in kind else []), env=trust)


@pytest.fixture
def ends(gate, listener, server_tls, closing, kind):
    """The client and the server of a stream that only the end of the connection ends."""
    if kind == "tunnel":
        return gate.tunnel(listener.authority), listener.accept()
    fields = UPGRADE if "upgrade" in kind else ""
    if "inspected" in kind:
        context = ssl.create_default_context(cafile=gate.bundle)
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        plain = gate.tunnel(listener.authority).socket
        secure = context.wrap_socket(plain, server_hostname="127.0.0.1", suppress_ragged_eofs=False)
        client = closing(Peer(secure)).send(f"GET / HTTP/1.1\r\n{fields}\r\n")
        server_tls.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        options = {"server_side": True, "suppress_ragged_eofs": False}
        server = closing(Peer(server_tls.wrap_socket(listener.accept().socket, **options)))
    else:
        client, server = gate.request(listener.url, fields=fields), listener.accept()
    server.head()
    server.send(f"HTTP/1.1 101 Go on\r\n{UPGRADE}\r\n" if fields else UNTIL_CLOSE)
    client.head()
    return client, server


def read_to_end(peer):
    """What came, and whether it ended cleanly."""
    received = b""
    try:
        while piece := peer.file.read1():
            received += piece
    except (ConnectionResetError, ssl.SSLError):
        return received, False
    return received, True


def break_off(peer, last_words):
    """Resets once the gate's system has them."""
    peer.send(last_words)
    eventually(lambda: not any(fcntl.ioctl(peer.socket, termios.TIOCOUTQ, bytes(4))))
    peer.reset()


@contextlib.contextmanager
def paused(gate):
    """So that the gate finds all that happens meanwhile at once."""
    gate.process.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: process_state(gate.process.pid) == "T")
        yield
    finally:
        gate.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("kind", KINDS)
def test_a_servers_reset_is_passed_on(ends):
    client, server = ends
    server.send("half")
    assert client.file.read(4) == b"half"
    server.reset()
    assert read_to_end(client) == (b"", False)


@pytest.mark.parametrize("kind", TWO_WAY)
def test_a_clients_reset_is_passed_on(ends):
    client, server = ends
    break_off(client, "half")
    assert read_to_end(server) == (b"half", False)


@pytest.mark.parametrize("kind", KINDS)
def test_a_reset_that_comes_with_the_last_bytes(gate, ends):
    client, server = ends
    with paused(gate):
        break_off(server, "half")
    assert read_to_end(client) == (b"half", False)


@pytest.mark.parametrize("kind", TWO_WAY)
def test_a_reset_that_a_write_finds_first(gate, ends):
    client, server = ends
    with paused(gate):
        client.send("more")
        break_off(server, "half")
    assert read_to_end(client) == (b"half", False)


@pytest.mark.parametrize("kind", ["tunnel", "response"])
def test_a_slow_client_gets_all_that_came_before_the_reset(gate, ends):
    client, server = ends
    held = len(gate.descriptors())
    sent = b"x" * 400_000
    break_off(server, sent)
    eventually(lambda: len(gate.descriptors()) < held)
    assert read_to_end(client) == (sent, False)


@pytest.mark.parametrize("kind", KINDS)
def test_a_clean_end_stays_clean(ends, kind):
    client, server = ends
    server.send("all")
    if "inspected" in kind:
        server.socket.setblocking(False)
        with contextlib.suppress(OSError):  # only our own alert matters
            server.socket.unwrap()
    server.close()
    assert read_to_end(client) == (b"all", True)


@pytest.mark.parametrize("kind", ["inspected response", "inspected upgrade"])
def test_a_missing_closure_alert_is_not_made_up(ends):
    client, server = ends
    server.send("half").close()
    assert read_to_end(client) == (b"half", False)


@pytest.mark.parametrize("kind", KINDS)
def test_the_end_of_the_run_breaks_streams_off(gate, ends, kind):
    gate.process.communicate()
    for end in ends if kind in TWO_WAY else ends[:1]:
        assert read_to_end(end) == (b"", False)


@pytest.mark.parametrize("kind", ["tunnel", "upgrade", "response"])
def test_what_a_client_abandons_is_closed(gate, ends, listener):
    client, _ = ends
    waiting, slow_server = gate.tunnel(listener.authority), listener.accept()
    waiting.socket.shutdown(socket.SHUT_WR)
    held = len(gate.descriptors())
    # In place of the minute for which the system would remember the connection.
    client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_LINGER2, 1)
    client.close()
    eventually(lambda: len(gate.descriptors()) == held - 2)
    slow_server.send("late").close()
    assert read_to_end(waiting) == (b"late", True)


@pytest.mark.parametrize("kind", ["tunnel"])
def test_curl_does_not_keep_half_a_body(sandbox, gate, listener):
    command = [system_program("curl"), "--silent", "--no-buffer", "--proxytunnel", listener.url]
    with sandbox.start(command, env=gate.child_env()) as curl:
        server = listener.accept()
        server.head()
        server.send(UNTIL_CLOSE + "half\n")
        assert curl.stdout.readline() == "half\n"
        server.reset()
        assert curl.wait() == 56
