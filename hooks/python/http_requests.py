"""Checks for HTTP requests."""

from __future__ import annotations

from .bindings import Any, Mapping
from .decisions import decide
from .hosts import host_text, is_gate
from .running_tool import running_tool
from .settings import split_authority

DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}


def check_request(
    method: str, scheme: str, host: str, port: int, target: str, headers: Mapping[str, str]
) -> None:
    """`host` and `port` are the peer's, which is a proxy if `target` names another."""
    # Our proxy judges these itself, but cannot know which tool is running.
    if is_gate(host, port) and (
        target.startswith("/") or method == "CONNECT" or not running_tool()
    ):
        return
    if method == "CONNECT" and not target.startswith("/"):
        scheme, target = "https", f"https://{target}/"
    if target.partition("://")[0] in DEFAULT_PORTS:
        scheme, _, rest = target.partition("://")
        authority = rest.partition("/")[0].partition("?")[0]
        host, port = split_authority(authority.rpartition("@")[2], DEFAULT_PORTS[scheme])
        target = rest[len(authority) :]
    authority = f"[{host}]" if ":" in host else host
    if port != DEFAULT_PORTS.get(scheme):
        authority += f":{port}"
    target = target if target.startswith("/") else f"/{target}"
    url, path = f"{scheme}://{authority}{target}", target.partition("?")[0]
    action = {
        "action_type": "http_request",
        "action_name": method,
        "destination": {"url": url, "scheme": scheme, "domain": host, "port": port, "path": path},
        "arguments": {"url": url, "headers": {name.title(): headers[name] for name in headers}},
    }
    decide(action, url.partition("?")[0])


def check_request_on(connection: Any, method: str, target: str, headers: Mapping[str, str]) -> None:
    """For a connection that has the attributes of `http.client`'s."""
    host, port = connection.host, connection.port
    if connection._tunnel_host and method != "CONNECT":
        host, port = connection._tunnel_host, connection._tunnel_port
    scheme = "https" if connection.default_port == DEFAULT_PORTS["https"] else "http"
    host, port = host_text(host.strip("[]")), int(port or connection.default_port)
    check_request(method, scheme, host, port, target, headers)


def on_http_send(connection: Any, data: object) -> None:
    """`http.client`, and so urllib, urllib3 and requests, which send a head in one piece."""
    method = getattr(connection, "_method", None)
    if not isinstance(data, bytes) or not data.startswith((f"{method} ".encode(), b"CONNECT ")):
        return
    line, *fields = data.partition(b"\r\n\r\n")[0].decode("latin-1").split("\r\n")
    words = line.split(" ")
    if len(words) != 3 or not words[2].startswith("HTTP/1."):
        return
    headers = dict(field.partition(": ")[::2] for field in fields)
    try:
        check_request_on(connection, words[0], words[1], headers)
    except PermissionError:
        connection.close()  # it would wait for the response to what was never sent
        raise
