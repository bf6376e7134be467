"""Private channels: many clients, clients that die, and a gate that does."""

import errno
import json
import os
import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.gate import eventually, reading
from support.sandbox import system_program

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")

NODE_CLIENT = """
const fs = require("fs"), { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;
const [folder, line] = process.argv.slice(1);
const retry = (call) => {
  for (;;) {
    try { return call(); } catch (error) {
      if (!["ENOENT", "ENXIO", "EAGAIN"].includes(error.code)) throw error;
    }
  }
};
fs.writeSync(fs.openSync(`${folder}/lobby`, O_WRONLY | O_NONBLOCK), "node\\n");
const requests = retry(() => fs.openSync(`${folder}/node.requests`, O_WRONLY | O_NONBLOCK));
const answers = fs.openSync(`${folder}/node.answers`, O_RDONLY | O_NONBLOCK);
fs.writeSync(requests, line + "\\n");
const bytes = Buffer.alloc(4096);
console.log(bytes.toString("utf8", 0, retry(() => fs.readSync(answers, bytes))));
"""


def test_node_needs_only_synchronous_file_calls(gate, sandbox):
    line = f"{gate.key} {json.dumps(reading('secret'))}"
    result = sandbox.execute(system_program("node"), "-e", NODE_CLIENT, gate.channels, line)
    assert json.loads(result.stdout)["rule_name"] == "no-secrets"


def test_concurrent_gates_and_clients_lose_and_swap_nothing(start_gate):
    gates = [start_gate(rules=[("no-odd", 'dest_path.endsWith("1")')]) for _ in range(3)]

    def work(channel):
        return [channel.ask(reading(f"{index % 2}"))["decision"] for index in range(50)]

    channels = [gate.channel() for gate in gates for _ in range(6)]
    with ThreadPoolExecutor(len(channels)) as pool:
        assert list(pool.map(work, channels)) == [["allow", "deny"] * 25] * len(channels)
    for gate in gates:
        assert len(gate.records()) == 300
        assert gate.stop() == {"allowed": 150, "denied": 150}


def test_lines_may_be_split_or_sent_together(gate):
    channel = gate.channel()
    lines = "".join(f"{gate.key} {json.dumps(reading(name))}\n" for name in ("a", "secret", "b"))
    channel.send(lines[:-9].encode())
    answers = [channel.answers.readline(), channel.answers.readline()]
    channel.send(lines[-9:].encode())
    answers.append(channel.answers.readline())
    assert [json.loads(answer)["decision"] for answer in answers] == ["allow", "deny", "allow"]


@needs_proc
def test_clients_that_die_leave_nothing_behind(gate):
    survivor = gate.channel()
    survivor.ask(reading("a"))
    before = gate.descriptors()
    line = f"{gate.key} {json.dumps(reading('b'))}\n".encode()
    for said in (line[:20], line):
        channel = gate.channel()
        channel.send(said)
        channel.close()
    eventually(lambda: gate.descriptors() == before)
    assert os.listdir(gate.channels) == ["lobby"]
    assert survivor.ask(reading("c"))["decision"] == "allow"
    assert [Path(row["target"]).name for row in gate.records()] == ["a", "b", "c"]


def test_a_bad_name_creates_nothing(gate):
    (gate.channels / "lobby").write_text(f"../outside\n\nwith space\n{'x' * 65}\n")
    assert gate.channel().ask(reading("a"))["decision"] == "allow"
    assert os.listdir(gate.channels) == ["lobby"]
    assert not list(gate.folder.glob("outside*"))


def test_a_killed_gate_is_noticed_at_once(gate):
    channel = gate.channel()
    channel.ask(reading("a"))
    gate.kill()
    assert channel.answers.readline() == b""
    with pytest.raises(BrokenPipeError):
        channel.ask(reading("a"))
    with pytest.raises(OSError, match=os.strerror(errno.ENXIO)):
        gate.channel()


def test_stopping_removes_every_fifo(gate):
    gate.channel().ask(reading("a"))
    gate.channel()
    gate.stop()
    assert os.listdir(gate.channels) == []


@needs_proc
@pytest.mark.parametrize("spare", [0, 1, 2])
def test_a_gate_without_descriptors_refuses_rather_than_hangs(gate, spare):
    taken = gate.descriptors()
    free = [number for number in range(len(taken) + 3) if number not in taken]
    limits = resource.prlimit(gate.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(gate.process.pid, resource.RLIMIT_NOFILE, (free[spare], limits[1]))
    try:
        with pytest.raises(IsADirectoryError):
            gate.channel()
    finally:
        resource.prlimit(gate.process.pid, resource.RLIMIT_NOFILE, limits)
    assert gate.channel().ask(reading("a"))["decision"] == "allow"


@needs_proc
def test_no_descriptor_is_inherited_and_no_thread_takes_signals(gate, listener):
    gate.channel().ask(reading("a"))
    for _ in range(2):  # the log gets a thread once a stream must not be kept waiting
        gate.tunnel(listener.authority)
    process = Path(f"/proc/{gate.process.pid}")

    def field(path, name):
        return path.read_text().partition(f"{name}:")[2].split()[0]

    for number in gate.descriptors()[3:]:
        assert int(field(process / f"fdinfo/{number}", "flags"), 8) & os.O_CLOEXEC
    threads = [task for task in (process / "task").iterdir() if task.name != process.name]
    assert len(threads) == 4
    for task in threads:
        assert int(field(task / "status", "SigBlk"), 16) & 0x7FFFFFFF == 0x7FFBFEFF
