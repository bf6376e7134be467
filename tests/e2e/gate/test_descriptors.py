"""Many connections at once, under a limit on open files."""

import json
import resource
import sys

import pytest

from support.gate import PATIENCE
from support.hooks import script
from support.sandbox import BINARY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses prlimit")

# Asks for every tunnel before reading any answer, and then opens a file while it holds them. The
# server is its own, and never accepts.
FLOOD = """
import collections, json, os, resource, socket, sys
count = int(sys.argv[1])
server = socket.create_server(("127.0.0.1", 0), backlog=count)
port = int(os.environ["SENTINELGATE_SERVER_ADDR"].rpartition(":")[2])
head = "CONNECT 127.0.0.1:%d HTTP/1.1\\r\\nProxy-Authorization: Bearer %s\\r\\n\\r\\n" % (
    server.getsockname()[1], os.environ["SENTINELGATE_API_KEY"])
if len(sys.argv) > 2:
    resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (int(sys.argv[2]),) * 2)
clients = [socket.create_connection(("127.0.0.1", port)) for _ in range(count)]
for client in clients:
    client.sendall(head.encode())
answers = collections.Counter()
for client in clients:
    answer = client.recv(4096).decode()
    answers[answer.partition("\\r\\n\\r\\n")[2] or answer[:12]] += 1
    if not answer.startswith("HTTP/1.1 200"):
        client.close()
open("afterwards", "w").close()
print(json.dumps([answers, resource.getrlimit(resource.RLIMIT_NOFILE)[0]]))
"""


def flood(sandbox, *arguments):
    command = [BINARY, "run", "--", *script(sandbox, "python", FLOOD), *arguments]
    sandbox.link("prlimit")
    result = sandbox.execute("prlimit", "--nofile=1024:4096", *command, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_gate_takes_the_hard_limit_and_the_child_keeps_the_soft_one(sandbox):
    assert flood(sandbox, 600) == [{"HTTP/1.1 200": 600}, 1024]


def test_past_the_hard_limit_each_client_is_told_why_and_decisions_go_on(sandbox):
    answers, _ = flood(sandbox, 80, 150)
    assert answers.pop("HTTP/1.1 200") >= 10
    (refusal,) = answers
    assert "out of file descriptors" in json.loads(refusal)["message"]


def test_more_clients_than_descriptors_are_all_answered(gate, listener):
    resource.prlimit(gate.process.pid, resource.RLIMIT_NOFILE, (64, 64))
    clients = [gate.request(listener.authority, "CONNECT") for _ in range(100)]
    for client in clients:
        assert client.head()[:12] in ("HTTP/1.1 200", "HTTP/1.1 502")
        client.reset()


@pytest.mark.parametrize(
    ("language", "source"),
    [("python", "open('file', 'w')"), ("node", "require('fs').writeFileSync('file', '')")],
    ids=["python", "node"],
)
def test_a_hook_names_the_cause(sandbox, language, source):
    sandbox.link("sh", "prlimit")
    line = 'prlimit --pid $PPID --nofile=8: && "$@"; prlimit --pid $PPID --nofile=1024:'
    result = sandbox.run("run", "sh", "-c", line, "sh", *script(sandbox, language, source))
    assert "denied by sentinel-env: the gate has run out of file descriptors" in result.stderr
    assert not (sandbox.project / "file").exists()
