"""The evaluate route, for a hook that has no private channel."""

from __future__ import annotations

from .bindings import urandom
from .codec import to_json
from .extensions import _socket, look_up, sockets, ssl
from .settings import ADDRESS, GATE_AUTHORITY, GATE_HOST, GATE_PORT, KEY, SILENCE_MS, USES_TLS
from .transport import ASKING_HEAD, INTERIM_HEAD, READ_SIZE, Unapproved, Unreachable, is_from_hook


def dial_gate() -> _socket.socket:
    *others, last = look_up(GATE_HOST.encode(), GATE_PORT, 0, _socket.SOCK_STREAM)
    for entry in (*others, last):
        connection = _socket.socket(*entry[:3])
        try:
            connection.settimeout(SILENCE_MS / 1000)
            connection.connect(entry[4])
            break
        except OSError:
            connection.close()
            if entry is last:
                raise
    return connection


def exchange(connection: _socket.socket, request: bytes) -> bytes:
    connection.sendall(request)
    response, is_asking = b"", False
    try:
        while piece := connection.recv(READ_SIZE):
            response += piece
            while response.startswith(INTERIM_HEAD) and b"\r\n\r\n" in response:
                is_asking |= response.startswith(ASKING_HEAD)
                response = response.partition(b"\r\n\r\n")[2]
    except OSError as error:
        if not is_asking or not is_from_hook(error):
            raise
    if is_asking and not response:
        raise Unapproved
    return response


tls_contexts: list[ssl.SSLContext] = []  # one, made when first needed: loading the roots is slow


def exchange_securely(connection: _socket.socket, request: bytes) -> bytes:
    """Failures are raised anew, since those from within `ssl` would pass for the program's."""
    if not tls_contexts:
        tls_contexts.append(ssl.create_default_context())
    plain = sockets.socket(fileno=connection.detach())
    plain.settimeout(SILENCE_MS / 1000)
    host = GATE_HOST.encode()  # a string would load a codec, which is an action too
    try:
        with plain, tls_contexts[0].wrap_socket(plain, server_hostname=host) as secure:
            return exchange(secure, request)
    except ssl.SSLCertVerificationError as error:
        raise ValueError(f"the server is not trusted: {error.verify_message}") from None
    except OSError as error:
        raise Unreachable(error.strerror or "it does not answer") from None


def ask_http(body: str) -> bytes:
    if not USES_TLS and not ADDRESS.startswith("http://"):
        raise ValueError("SENTINELGATE_SERVER_ADDR must start with http:// or https://")
    token = urandom(32).hex()  # SentinelGate only compares the cookie with the header
    request = (
        f"POST /admin/api/v1/policy/evaluate HTTP/1.0\r\nHost: {GATE_AUTHORITY}\r\n"
        f"Authorization: Bearer {KEY}\r\nContent-Type: application/json\r\n"
        f"Cookie: sentinel_csrf_token={token}\r\nX-CSRF-Token: {token}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    )
    connection = dial_gate()
    try:
        response = (exchange_securely if USES_TLS else exchange)(connection, request.encode())
    finally:
        connection.close()
    if not response:
        raise Unreachable("it closed the connection")
    head, _, answer = response.partition(b"\r\n\r\n")
    status = head.partition(b"\r\n")[0].partition(b" ")[2].decode("latin-1")
    if status.startswith("200"):
        return answer
    return to_json({"decision": "deny", "reason": f"the server answered {status}"}).encode()
