"""File systems and host names that exist only in namespaces of a test's own."""

import json
from pathlib import Path

import pytest

from support.gate import PATIENCE, reading
from support.sandbox import BINARY, system_program

# Asks the gate about each line of its input.
ASKER = """
echo ready
while read -r body; do
    "$CURL" -sS --noproxy '*' -H "Authorization: Bearer $SENTINELGATE_API_KEY" -d "$body" \
        "$SENTINELGATE_SERVER_ADDR/admin/api/v1/policy/evaluate" | "$TR" -d '\\n'
    echo
done
"""


class Machine:
    """Where commands run: here, or with `setup`, in the namespaces that this line prepares."""

    def __init__(self, sandbox, closing, setup=None, teardown=""):
        self.sandbox, self.closing = sandbox, closing
        self.entry, self.root = [], Path("/")
        if setup is None:
            return
        script = f"{setup}; echo ready; read -r _ || true; {teardown}"
        command = [system_program("unshare"), "-rmu", system_program("sh"), "-ec", script]
        keeper = closing.enter_context(sandbox.start(command, env={"PATH": sandbox.system_path}))
        if not keeper.stdout.readline():
            pytest.skip(f"this mount cannot be had here: {keeper.stderr.read()}")
        self.entry = [system_program("nsenter"), "-t", str(keeper.pid), "-U", "-m", "-u"]
        self.entry += ["--preserve-credentials", system_program("env"), "-C", sandbox.project]
        self.root = Path(f"/proc/{keeper.pid}/root")

    def path(self, path):
        """For the test to reach the file that this machine has at `path`."""
        return self.root / path.relative_to("/")

    def run(self, *arguments):
        return self.sandbox.execute(*self.entry, BINARY, *arguments)

    def records(self, *options):
        result = self.run("audit", "--format", "jsonl", *options)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def start(self, *arguments):
        env = {"CURL": str(system_program("curl")), "TR": str(system_program("tr"))}
        process = self.sandbox.start([*self.entry, BINARY, *arguments], env=env)
        self.closing.enter_context(process)
        self.closing.callback(process.kill)
        return process

    def begin(self, *options):
        process = self.start("run", *options, "--", system_program("sh"), "-c", ASKER)
        assert process.stdout.readline(), process.stderr.read()
        return AskingRun(process)


class AskingRun:
    def __init__(self, process):
        self.process = process

    def read(self, path, **fields):
        """The decision on reading a file."""
        self.process.stdin.write(json.dumps(reading(path, **fields)) + "\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["decision"]

    def end(self):
        """What it wrote to standard error."""
        notices = self.process.communicate(timeout=PATIENCE)[1]
        assert self.process.returncode == 0, notices
        return notices

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=PATIENCE)
