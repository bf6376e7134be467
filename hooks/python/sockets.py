"""Checks for connections and look-ups."""

from __future__ import annotations

from .bindings import Any, Callable, OrderedDict
from .decisions import decide, enforce
from .extensions import _socket, look_up
from .files import check_creation
from .hosts import host_text, is_address, is_gate
from .imports import adapt_loaded_modules
from .paths import absolute, resolve, text_of
from .settings import CACHE_SIZE

LOCAL_FAMILY = getattr(_socket, "AF_UNIX", None)

# A connection is made to an address, but rules name hosts. Port 0 stands for any.
name_by_address: OrderedDict[tuple[str, int], str] = OrderedDict()


def check_connection(host: str, port: int, ip: str = "") -> None:
    if not is_gate(ip or host, port):
        place = {"domain": host, "port": port, "ip": ip}
        action = {"action_type": "network_connect", "action_name": "connect"}
        decide({**action, "destination": place, "arguments": place}, f"{host}:{port}")


def remember_name(name: str, ip: str, port: int) -> None:
    name_by_address.pop((ip, port), None)
    name_by_address[ip, port] = name if not is_address(name) else ip
    if len(name_by_address) > CACHE_SIZE:
        name_by_address.popitem(last=False)


def get_addresses(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """`getaddrinfo`. A denied host is not looked up, unless it is to listen there."""
    given = {
        **dict(zip(("host", "port", "family", "type", "proto", "flags"), arguments)),
        **options,
    }
    host, port = given.get("host"), given.get("port")
    if not host or not isinstance(host, (str, bytes)) or given.get("flags", 0) & _socket.AI_PASSIVE:
        return function(*arguments, **options)
    name = host_text(host)
    if isinstance(port, (str, bytes)) and port.isascii() and port.isdigit():
        port = int(port)
    if isinstance(port, int) and 0 < port < 1 << 16 and not is_address(name):
        enforce(check_connection, (name, port))
    entries = function(*arguments, **options)
    for *_, address in entries:
        remember_name(name, *address[:2])
    return entries


def get_address(function: Callable[[Any], str], host: Any, /) -> str:
    """`gethostbyname`."""
    ip = function(host)
    remember_name(host_text(host) or ip, ip, 0)
    return ip


def check_local_socket(address: Any) -> None:
    name = text_of(address)
    path = f"@{name[1:]}" if name.startswith("\0") else resolve(absolute(name.partition("\0")[0]))
    place = {"scheme": "unix", "domain": "localhost", "path": path.replace("\0", "@")}
    action = {"action_type": "network_connect", "action_name": "connect"}
    decide({**action, "destination": place, "arguments": place}, path)


def on_connect(socket: _socket.socket, address: Any) -> None:
    adapt_loaded_modules()
    if address is not None and socket.family == LOCAL_FAMILY:
        check_local_socket(address)
    if address is None or socket.family not in (_socket.AF_INET, _socket.AF_INET6):
        return
    host, port = host_text(address[0]), address[1].__index__()
    host = {"": "0.0.0.0", "<broadcast>": "255.255.255.255"}.get(host, host)
    if is_address(host):
        name = name_by_address.get((host, port)) or name_by_address.get((host, 0), host)
        check_connection(name, port, host)
        return
    # The interpreter has resolved the name already, but does not say to what.
    for *_, found in look_up(host.encode(), None, socket.family, _socket.SOCK_STREAM):
        check_connection(host, port, str(found[0]))


def on_bind(socket: _socket.socket, address: Any) -> None:
    if socket.family == LOCAL_FAMILY:
        path = text_of(address)
        check_creation("bind", path.partition("\0")[0])
