"""A resolver and servers on dummy addresses, in network and mount namespaces of their own.

Run as a script, inside those namespaces, it is that network. Each line of its journal is a name
that was looked up, or an address that was reached.
"""

import contextlib
import socket
import ssl
import struct
import subprocess
import sys
import threading
from pathlib import Path

RESOLVER = "198.51.100.53"
ZONE = {
    "listed.test": "198.51.100.10",
    "neighbour.test": "198.51.100.10",
    "api.wild.test": "198.51.100.20",
    "dual.wild.test": "198.51.100.20",
    "evil.test": "198.51.100.66",
    "a.evil.test": "198.51.100.67",
    "sunk.test": "0.0.0.0",
}
# Nothing routes there.
ZONE_6 = {"dual.wild.test": "2001:db8::20"}
HOSTS = {"localhost": "127.0.0.1", "pinned.test": "198.51.100.30"}
ADDRESSES = {**ZONE, **HOSTS}
WEB_PORTS, TLS_PORTS, QUIET_PORTS, BANNER_PORT = (80, 8080), (443, 8443), (22, 5432, 9418), 3306
UDP_PORT = 9000
TYPE_A, TYPE_AAAA = 1, 28


def note(text):
    with open("journal", "a") as journal:
        journal.write(f"{text}\n")


def answer_query(query):
    labels, end = [], 12
    while query[end]:
        labels.append(query[end + 1 : end + 1 + query[end]].decode())
        end += 1 + query[end]
    name, kind = ".".join(labels), struct.unpack_from("!H", query, end + 1)[0]
    note(name)
    moved = Path(f"moved-{name}")
    address = {TYPE_A: ZONE, TYPE_AAAA: ZONE_6}.get(kind, {}).get(name)
    if kind == TYPE_A and moved.exists():
        address = moved.read_text()
    flags = 0x8180 if name in ZONE else 0x8183
    reply = query[:2] + struct.pack("!5H", flags, 1, bool(address), 0, 0) + query[12 : end + 5]
    if address:
        data = socket.inet_pton(socket.AF_INET if kind == TYPE_A else socket.AF_INET6, address)
        reply += struct.pack("!3HIH", 0xC00C, kind, 1, 0, len(data)) + data
    return reply


def serve_datagrams(server, answer):
    while True:
        data, client = server.recvfrom(4096)
        server.sendto(answer(data), client)


def converse(client, tls):
    address, port = client.getsockname()
    note(f"{address}:{port}")
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        stack.enter_context(client)
        if port in TLS_PORTS:
            client = stack.enter_context(tls.wrap_socket(client, server_side=True))
        if port == BANNER_PORT:
            client.sendall(b"welcome\n")
        request = client.recv(65536)
        if request.startswith(b"note "):
            note(request.decode())
        if port in WEB_PORTS + TLS_PORTS:
            client.sendall(f"HTTP/1.0 200 OK\r\nContent-Length: {len(address)}\r\n\r\n".encode())
            client.sendall(address.encode())


def serve_streams(server, tls):
    while True:
        start(converse, server.accept()[0], tls)


def start(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def serve_udp(address, port, answer):
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind((address, port))
    start(serve_datagrams, server, answer)


def main():
    settings = {
        "hosts": "".join(f"{address} {name}\n" for name, address in HOSTS.items()),
        "resolv.conf": f"# the test's own\nnameserver {RESOLVER}\n",
        "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    }
    for name, text in settings.items():
        Path(name).write_text(text)
        subprocess.run(["mount", "--bind", name, f"/etc/{name}"], check=True)
    addresses = set(ADDRESSES.values()) - {"0.0.0.0", "127.0.0.1"}
    setup = "link set lo up\n" + "".join(f"addr add {a} dev lo\n" for a in {RESOLVER, *addresses})
    subprocess.run(["ip", "-batch", "-"], input=setup, text=True, check=True)

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("server.pem", "server.key")
    for port in (*WEB_PORTS, *TLS_PORTS, *QUIET_PORTS, BANNER_PORT):
        start(serve_streams, socket.create_server(("", port), backlog=256), tls)
    serve_udp(RESOLVER, 53, answer_query)
    for address in addresses:
        for port in (53, UDP_PORT):
            serve_udp(address, port, lambda data, at=f"{address}:{port}": note(at) or data)
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
