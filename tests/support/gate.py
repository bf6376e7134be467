"""A running gate, and the ways to talk to it."""

import base64
import contextlib
import http.client
import json
import os
import socket
import sqlite3
import struct
import time
import uuid
from pathlib import Path

from support.sandbox import driver, write

EVALUATE = "/admin/api/v1/policy/evaluate"
PATIENCE = 30


def eventually(probe):
    """The first true result of `probe`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return result


def policy(*rules, default="allow"):
    """A policy file from (name, condition) rules, which deny unless a third item says otherwise."""
    rules = rules or [("unused", 'action_name == "unused"')]
    listed = [
        {"name": name, "condition": condition, "action": action[0] if action else "deny"}
        for name, condition, *action in rules
    ]
    return {"default": default, "policies": [{"name": "test", "rules": listed}]}


def reading(path, **fields):
    """An evaluate body for reading a file."""
    action = {"action_type": "file_access", "action_name": "open", "access": "read"}
    return {**action, "destination": {"path": str(path)}, **fields}


class Peer:
    """One end of a TCP connection, for saying exactly these bytes."""

    def __init__(self, connection):
        connection.settimeout(PATIENCE)
        self.socket = connection
        self.file = connection.makefile("rb")

    def send(self, data):
        self.socket.sendall(data if isinstance(data, bytes) else data.encode("latin-1"))
        return self

    def head(self):
        """The next message's head, or as much as came before the end."""
        text = b""
        while not text.endswith(b"\r\n\r\n") and (line := self.file.readline()):
            text += line
        return text.decode("latin-1")

    def response(self):
        """The status and body of a response that has a Content-Length."""
        head = self.head()
        length = head.lower().partition("content-length:")[2].split()[0]
        return int(head.split()[1]), self.file.read(int(length))

    def close(self):
        self.file.close()
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()


class Channel:
    """A private channel, opened as docs/reference/gate-api-and-proxy.md says."""

    def __init__(self, folder, key):
        self.key = key
        name = uuid.uuid4().hex
        lobby = os.open(folder / "lobby", os.O_WRONLY | os.O_NONBLOCK)
        os.write(lobby, f"{name}\n".encode())
        os.close(lobby)

        def attempt():
            try:
                return os.open(folder / f"{name}.requests", os.O_WRONLY | os.O_NONBLOCK)
            except IsADirectoryError:
                raise
            except OSError:
                return None

        self.requests = os.fdopen(eventually(attempt), "wb")
        self.answers = os.fdopen(os.open(folder / f"{name}.answers", os.O_RDONLY), "rb")
        os.set_blocking(self.requests.fileno(), True)

    def send(self, data):
        self.requests.write(data)
        self.requests.flush()

    def ask(self, body, key=None):
        text = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send((key or self.key).encode() + b" " + text + b"\n")
        return json.loads(self.answers.readline())

    def close(self):
        with contextlib.suppress(BrokenPipeError):
            self.requests.close()
        self.answers.close()


class Gate:
    def __init__(self, sandbox, *options, rules=(), default="allow", env=None):
        self.sandbox = sandbox
        self.folder = sandbox.tmp / uuid.uuid4().hex
        self.channels = self.folder / "channels"
        self.channels.mkdir(parents=True, mode=0o700)
        policy_file = write(self.folder / "policy.yaml", policy(*rules, default=default))
        self.process = sandbox.start(
            [driver("gate"), f"policy={policy_file}", f"channels={self.channels}", *options],
            env=env,
        )
        self.closing = contextlib.ExitStack()
        self.counts = self.notices = None
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        started = json.loads(line)
        self.address, self.key = started["address"], started["key"]
        self.port = int(self.address.rpartition(":")[2])
        self.proxy_url = self.address.replace("://", f"://sg:{self.key}@")
        self.log = Path(started["log"])
        self.bundle = write(self.folder / "bundle.pem", started["bundle"])
        password = base64.b64encode(f"sg:{self.key}".encode()).decode()
        self.credentials = f"Proxy-Authorization: Basic {password}\r\n"

    def stop(self):
        """Stop it while its clients are still connected, and require a clean exit."""
        with self.closing:
            if self.process.returncode is None:
                output, self.notices = self.process.communicate(timeout=PATIENCE)
                assert self.process.returncode == 0, self.notices
                self.counts = {name: count for name, count in json.loads(output).items() if count}
        return self.counts

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def descriptors(self):
        return sorted(map(int, os.listdir(f"/proc/{self.process.pid}/fd")))

    def records(self):
        if not self.log.exists():
            return []
        with contextlib.closing(sqlite3.connect(self.log)) as log:
            log.row_factory = sqlite3.Row
            query = "SELECT * FROM records WHERE agent_id = ? ORDER BY id"
            return [dict(row) for row in log.execute(query, (str(self.process.pid),))]

    def decisions(self):
        return [(row["action_name"], row["decision"]) for row in self.records()]

    def post(self, body, key=None):
        """The status and answer of an evaluate call over HTTP."""
        text = body if isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        with contextlib.closing(connection):
            connection.request(
                "POST", EVALUATE, text, {"Authorization": f"Bearer {key or self.key}"}
            )
            response = connection.getresponse()
            return response.status, json.load(response)

    def channel(self):
        return self.closing.enter_context(contextlib.closing(Channel(self.channels, self.key)))

    def connect(self):
        peer = Peer(socket.create_connection(("127.0.0.1", self.port)))
        return self.closing.enter_context(contextlib.closing(peer))

    def head(self, url, method="GET", fields="", version="1.1"):
        """The head of a request to the proxy, with the key."""
        return f"{method} {url} HTTP/{version}\r\n{self.credentials}{fields}\r\n"

    def request(self, *arguments, **options):
        """A new connection on which that head has been sent."""
        return self.connect().send(self.head(*arguments, **options))

    def tunnel(self, authority):
        peer = self.request(authority, "CONNECT")
        assert peer.head().startswith("HTTP/1.1 200 ")
        return peer

    def child_env(self):
        """What sends a program through the proxy, to loopback servers too."""
        env = {"http_proxy": self.proxy_url, "https_proxy": self.proxy_url}
        if self.bundle.read_text():
            names = (
                "SSL_CERT_FILE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS CURL_CA_BUNDLE GIT_SSL_CAINFO"
            )
            env.update(dict.fromkeys(names.split(), str(self.bundle)))
        return env
