"""The bytes on each side of the proxy."""

import hashlib
import json
import socket
import time

import pytest

from support.gate import Peer
from support.servers import BLOCK

EMPTY_OK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"
CHUNKED = "Transfer-Encoding: chunked\r\n"

AMBIGUOUS_FIELDS = [
    "Content-Length: 1\r\nContent-Length: 2\r\n",
    "Content-Length: +1\r\n",
    "Content-Length: 1, 2\r\n",
    "Content-Length: 1,\r\n",
    "Content-Length : 1\r\nContent-Length: 2\r\n",
    "Content-Length: 1\r\n 1\r\n",
    "A b: c\r\n",
    "Content-Length: 99999999999999999999\r\n",
    "Content-Length:\r\n",
    "Transfer-Encoding: xchunked\r\n",
    "Transfer-Encoding: gzip, chunked\r\n",
    CHUNKED * 2,
    "A: b\rContent-Length: 1\r\n",
    "A: b\0c\r\n",
    "A: b\r\n" * 300,
    f"A: {'b' * 70000}\r\n",
]

# Refused in a request. In a response they become these.
MENDED_FIELDS = {
    "A : b\r\nContent-Length\t: 1\r\n": "A: b\r\nContent-Length: 1\r\n",
    "A: b\r\n\t Content-Length: 2\r\nContent-Length:\r\n 1\r\n": (
        "A: b Content-Length: 2\r\nContent-Length: 1\r\n"
    ),
    " Content-Length: 2\r\n more\r\nContent-Length: 1\r\n": "Content-Length: 1\r\n",
    "A: b\nContent-Length: 1\n": "A: b\r\nContent-Length: 1\r\n",
    "Content-Length: 1, 1\r\n": "Content-Length: 1\r\n",
    "Content-Length: 1\r\n" + CHUNKED: CHUNKED,
}


@pytest.fixture
def relay(gate, listener):
    """Sends a request; gives the client, the server and the head that the server got."""

    def send(*arguments, **options):
        client = gate.request(listener.url + "/", *arguments, **options)
        server = listener.accept()
        return client, server, server.head()

    return send


def test_ambiguous_requests_go_nowhere(gate, listener):
    heads = [
        gate.head(listener.url, "POST", fields) for fields in [*AMBIGUOUS_FIELDS, *MENDED_FIELDS]
    ]
    heads += [
        gate.head(listener.url, fields="Host: a\r\nHost: b\r\n"),
        gate.head(listener.url, "POST", CHUNKED, version="1.0"),
        gate.head(listener.url, version="2.0"),
        gate.head(f" {listener.url}"),
        gate.head(f"ftp://{listener.authority}/"),
        gate.head(f"http://a%0d%0aB.localhost:{listener.port}/"),
        gate.head("127.0.0.1", "CONNECT"),
        gate.head(listener.authority, "CONNECT", "Content-Length: 1\r\n"),
    ]
    for head in heads:
        assert gate.connect().send(head).response()[0] == 400, head[:200]
    assert not listener.was_dialled()


def test_ambiguous_responses_become_502(relay):
    responses = [f"HTTP/1.1 200 OK\r\n{fields}\r\n" for fields in AMBIGUOUS_FIELDS]
    for response in [*responses, "SSH-2.0\r\n\r\n", "HTTP/1.1 101 Unasked\r\n\r\n"]:
        client, server, _ = relay()
        server.send(response)
        assert client.response()[0] == 502, response[:200]


def test_responses_are_mended_where_the_standard_allows(relay):
    for fields, mended in MENDED_FIELDS.items():
        client, server, _ = relay()
        server.send(f"HTTP/1.1 200 OK\r\n{fields}\r\n")
        assert client.head() == f"HTTP/1.1 200 OK\r\n{mended}\r\n"
        server.close()


@pytest.mark.parametrize(
    ("response", "passed"),
    [
        ("HTTP/1.1 200 OK\nContent-Length: 1\n\na", b"a"),
        (
            f"HTTP/1.1 200 OK\r\nContent-Length: 1\r\n{CHUNKED}\r\n0\r\nDigest : 1\r\n\r\n",
            b"0\r\nDigest: 1\r\n\r\n",
        ),
    ],
)
def test_a_server_whose_framing_was_mended_is_not_asked_again(relay, response, passed):
    client, server, _ = relay()
    server.send(response)
    client.head()
    assert client.file.read(len(passed)) == passed
    assert server.file.read() == b""


def test_interim_responses_are_not_endless(relay):
    client, server, _ = relay(version="1.0")
    server.send(f"HTTP/1.1 103 Hint\r\nLink: {'a' * 60000}\r\n\r\n" * 5)
    assert b"too many interim responses" in client.response()[1]


def test_a_bad_chunk_is_never_completed(relay):
    for chunks in (
        "1\nx\r\n",
        "1\r\nxy\r\n",
        "-1\r\n",
        "0x1\r\n",
        "1" * 17 + "\r\n",
        "0\r\nA b\r\n",
    ):
        client, server, _ = relay("POST", CHUNKED)
        assert client.send(chunks + "0\r\n\r\n").response()[0] == 400, chunks
        assert not server.file.read().endswith(b"0\r\n\r\n")


def test_the_body_of_a_denied_request_is_never_a_request(gate, origin):
    smuggled = gate.head(origin.url + "/inner")
    peer = gate.request(origin.url + "/secret", "POST", f"Content-Length: {len(smuggled)}\r\n")
    assert peer.send(smuggled).response()[0] == 403
    assert peer.file.read() == b""
    assert origin.paths == []


def test_messages_are_written_afresh(relay, listener):
    fields = "Host: elsewhere\r\nConnection: X-Hop, Transfer-Encoding\r\nX-Hop: 1\r\nX-End:\t2 \r\n"
    client, server, head = relay("POST", fields + "transfer-encoding: CHUNKED\r\n")
    assert head == f"POST / HTTP/1.1\r\nHost: {listener.authority}\r\nX-End: 2\r\n{CHUNKED}\r\n"
    client.send("03;a=b\r\nabc\r\n0\r\nDigest: 1\r\nContent-Length: 9\r\n\r\n")
    assert server.head() == "3\r\nabc\r\n0\r\nDigest: 1\r\n\r\n"
    server.send("HTTP/1.1 201\r\nKeep-Alive: 5\r\nA: 1\r\nA: 2\r\ncontent-length: 00\r\n\r\n")
    assert client.head() == "HTTP/1.1 201 \r\nA: 1\r\nA: 2\r\nContent-Length: 0\r\n\r\n"


def test_connections_are_kept_on_both_sides(gate, origin):
    for _ in range(2):
        peer = gate.connect()
        assert [peer.send(gate.head(origin.url)).response()[0] for _ in range(3)] == [200] * 3
    assert origin.connections == 1


def test_responses_without_a_body_keep_the_connection(gate, relay, listener):
    client, server, _ = relay("HEAD")
    for status in (200, 304, 204):
        server.send(f"HTTP/1.1 {status} X\r\nContent-Length: 5\r\n\r\n")
        assert client.head() == f"HTTP/1.1 {status} X\r\nContent-Length: 5\r\n\r\n"
        client.send(gate.head(listener.url))
        assert server.head().startswith("GET / ")


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_only_a_harmless_request_is_repeated_after_a_lost_connection(gate, relay, listener, method):
    client, server, _ = relay()
    server.send(EMPTY_OK)
    client.response()
    client.send(gate.head(listener.url, method))
    server.head()
    server.close()
    if method == "GET":
        assert listener.accept().send(EMPTY_OK).head().startswith("GET / ")
    assert client.response()[0] == (200 if method == "GET" else 502)


def test_surplus_bytes_from_a_server_answer_nobody(gate, relay, listener):
    client, server, _ = relay()
    server.send(EMPTY_OK + "HTTP/1.1 418 Surplus\r\nContent-Length: 0\r\n\r\n")
    client.response()
    client.send(gate.head(listener.url))
    listener.accept().send(EMPTY_OK)
    assert client.response()[0] == 200


def test_continue_and_early_answers_pass(relay):
    client, server, _ = relay("PUT", "Content-Length: 4\r\nExpect: 100-continue\r\n")
    server.send("HTTP/1.1 100 Continue\r\n\r\n")
    assert client.head().startswith("HTTP/1.1 100 ")
    client.send("ab")
    assert server.file.read(2) == b"ab"
    server.send(EMPTY_OK)
    assert "Connection: close" in client.head()
    client.send("cd")
    assert server.file.read(2) == b"cd"


def test_an_old_client_gets_no_chunks(relay):
    client, server, _ = relay(version="1.0")
    server.send(f"HTTP/1.1 200 OK\r\n{CHUNKED}\r\n2\r\nab\r\n0\r\n\r\n")
    assert client.file.read() == b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nab"


def test_a_broken_response_never_looks_whole(relay):
    client, server, _ = relay()
    server.send(f"HTTP/1.1 200 OK\r\n{CHUNKED}\r\n2\r\nab\r\n").close()
    assert client.file.read().endswith(b"\r\nab\r\n")

    client, server, _ = relay()
    server.send("HTTP/1.0 200 OK\r\n\r\nall").close()
    assert client.file.read().endswith(b"\r\n\r\nall")

    client, server, _ = relay()
    server.send("HTTP/1.0 200 OK\r\n\r\n")
    client.head()
    server.reset()
    with pytest.raises(ConnectionResetError):
        client.file.read()


def test_a_client_that_leaves_is_noticed_by_the_server(relay):
    for leave in (Peer.reset, Peer.close):
        client, server, _ = relay()
        leave(client)
        assert server.file.read() == b""


def test_a_half_closed_client_is_still_answered(relay):
    client, server, _ = relay()
    client.socket.shutdown(socket.SHUT_WR)
    assert server.file.read() == b""
    server.send(EMPTY_OK)
    assert client.response()[0] == 200


def test_a_websocket_upgrade_carries_both_directions(relay):
    upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n"
    client, server, head = relay(fields=upgrade)
    assert upgrade in head
    server.send(f"HTTP/1.1 101 Switching Protocols\r\n{upgrade}\r\n\x81\x02hi")
    assert upgrade in client.head()
    assert client.file.read(4) == b"\x81\x02hi"
    client.send("\x88\x00").close()
    assert server.file.read() == b"\x88\x00"


def test_a_tunnel_passes_early_bytes_and_half_closes(gate, listener):
    client = gate.connect().send(gate.head(listener.authority, "CONNECT") + "question")
    client.socket.shutdown(socket.SHUT_WR)
    server = listener.accept()
    assert server.file.read() == b"question"
    server.send("answer").close()
    assert client.file.read() == b"HTTP/1.1 200 Connection established\r\n\r\nanswer"


@pytest.mark.parametrize("is_tunnelled", [False, True])
def test_a_slow_reader_holds_the_server_back(gate, origin, is_tunnelled):
    if is_tunnelled:
        client = gate.tunnel(origin.authority).send("GET /blocks/128 HTTP/1.1\r\n\r\n")
    else:
        client = gate.request(origin.url + "/blocks/128")
    client.head()
    sent = -1
    while sent != (sent := origin.blocks_sent):
        time.sleep(0.1)
    assert sent < 64
    assert all(client.file.read(len(BLOCK)) == BLOCK for _ in range(128))


def test_a_length_beyond_32_bits_is_kept(relay):
    assert f"Content-Length: {5 << 30}\r\n" in relay("PUT", f"Content-Length: {5 << 30}\r\n")[2]


def test_a_large_upload_arrives_intact(gate, origin):
    client = gate.request(origin.url, "PUT", CHUNKED)
    for _ in range(32):
        client.send(b"%x\r\n%b\r\n" % (len(BLOCK), BLOCK))
    seen = json.loads(client.send("0\r\n\r\n").response()[1])
    assert seen["sha1"] == hashlib.sha1(BLOCK * 32).hexdigest()
