"""Where each HTTP library that bypasses `http.client` sends a request's head."""

from __future__ import annotations

import sys

from .bindings import Any, Callable, Iterable, Seam, Wrap
from .decisions import enforce
from .hosts import is_gate
from .http_requests import DEFAULT_PORTS, check_request, check_request_on, on_http_send
from .paths import text_of


def header_texts(pairs: Iterable[tuple[Any, Any]]) -> dict[str, str]:
    return {text_of(name): text_of(value) for name, value in pairs}


def check_httpcore(_connection: object, request: Any) -> None:
    url = request.url
    scheme, host, target = text_of(url.scheme), text_of(url.host), text_of(url.target)
    port = url.port or DEFAULT_PORTS[scheme]
    check_request(
        text_of(request.method), scheme, host, port, target, header_texts(request.headers)
    )


def check_aiohttp(request: Any, _connection: object) -> None:
    url, proxy = request.url, request.proxy
    if request.method == "CONNECT":  # what goes through it is judged next
        return
    if proxy and not request.is_ssl() and is_gate(proxy.raw_host, proxy.port):
        place = (url.scheme, proxy.raw_host, proxy.port, str(url))
    else:
        place = (url.scheme, url.raw_host, url.port, url.raw_path_qs)
    check_request(request.method, *place, request.headers)


def check_urllib3_future(connection: Any) -> None:
    """Behind niquests. Installing it replaces urllib3, so requests and botocore come here too."""
    pairs = getattr(connection, "_HfaceBackend__headers", None)
    fields = header_texts(pairs or connection._AsyncHfaceBackend__headers)
    headers = {name: value for name, value in fields.items() if not name.startswith(":")}
    check_request_on(connection, fields[":method"], fields[":path"], headers)


def check_tornado(connection: Any, _stream: object) -> None:
    request, url = connection.request, connection.parsed
    target = f"{url.path}?{url.query}" if url.query else url.path
    port = url.port or DEFAULT_PORTS[url.scheme]
    check_request(request.method, url.scheme, url.hostname, port, target, request.headers)


def check_websockets(_protocol: object, uri: Any) -> None:
    """Before its headers are known: in 17.4, an error from sending them hangs a TLS client."""
    check_request(
        "GET", "https" if uri.secure else "http", uri.host, uri.port, uri.resource_name, {}
    )


def check_websocket(_socket: object, url: str, host: str, port: int, target: str) -> None:
    check_request("GET", "https" if url.startswith("wss:") else "http", host, port, target, {})


def checked_by(check: Callable[..., None]) -> Wrap:
    """`check` takes as many of the function's first arguments as it needs."""

    def wrap(function: Callable[..., Any]) -> Callable[..., Any]:
        def send(*arguments: Any, **options: Any) -> Any:
            enforce(check, (*arguments, *options.values())[: check.__code__.co_argcount])
            return function(*arguments, **options)

        return send

    return wrap


# httpcore is known by its layout, which forks keep, such as the httpcore2 behind openai 3.
HTTP_SEAMS: list[Seam] = [
    ("._sync.http11", "HTTP11Connection._send_request_headers", checked_by(check_httpcore)),
    ("._sync.http2", "HTTP2Connection._send_request_headers", checked_by(check_httpcore)),
    ("._async.http11", "AsyncHTTP11Connection._send_request_headers", checked_by(check_httpcore)),
    ("._async.http2", "AsyncHTTP2Connection._send_request_headers", checked_by(check_httpcore)),
    ("aiohttp.client_reqrep", "ClientRequest.send", checked_by(check_aiohttp)),
    (".backend.hface", "HfaceBackend.endheaders", checked_by(check_urllib3_future)),
    (".backend._async.hface", "AsyncHfaceBackend.endheaders", checked_by(check_urllib3_future)),
    ("tornado.simple_httpclient", "_HTTPConnection._create_connection", checked_by(check_tornado)),
    ("websockets.client", "ClientProtocol.__init__", checked_by(check_websockets)),
    ("websocket._handshake", "handshake", checked_by(check_websocket)),
]
if sys.version_info < (3, 10):  # from which on it has an audit event
    HTTP_SEAMS.append(("http.client", "HTTPConnection.send", checked_by(on_http_send)))
