"""An unprivileged user with an account, and a home that is in no temporary folder.

Each command gets a mount namespace in which the sandbox is /mnt. So the user needs no way through
the folders above it, ssh finds the home in /etc/passwd, and /tmp and /run are the test's own.
"""

import json
import os
import shlex
from pathlib import Path

import pytest

from support.sandbox import BINARY, SYSTEM_PATH, system_program, write

NAME = "worker"
ID = 61234
TOP = Path("/mnt")


class OrdinaryUser:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        if (
            os.geteuid() != 0
            or sandbox.execute(system_program("unshare"), "-m", "/bin/true").stderr
        ):
            pytest.skip("becoming another user needs root and a mount namespace")
        sandbox.project = sandbox.home / "shop"
        sandbox.project.mkdir()
        self.home = self.inside(sandbox.home)
        self.env = {"HOME": str(self.home), "TMPDIR": "/tmp", "PATH": f"{TOP}/bin:{SYSTEM_PATH}"}
        self.mounts = []
        rows = {"passwd": f"{NAME}:x:{ID}:{ID}::{self.home}:/bin/sh", "group": f"{NAME}:x:{ID}:"}
        for name, row in rows.items():
            system = Path("/etc", name)
            self.mounts.append((write(sandbox.root / name, f"{system.read_text()}{row}\n"), system))
        self.mounts.append((BINARY, write(sandbox.bin / BINARY.name, "")))
        (sandbox.root / "run").mkdir()
        sandbox.root.chmod(0o755)
        sandbox.tmp.chmod(0o1777)
        identity = "[user]\nname = test\nemail = test@example.invalid\n"
        write(sandbox.home / ".gitconfig", identity + "[init]\ndefaultBranch = main\n")

    def inside(self, path):
        """The user's name for a file of the sandbox."""
        return TOP / path.relative_to(self.sandbox.root)

    def provide(self, prefix):
        """Shows the user an installed tool, puts its programs first on PATH, and says where."""
        place = self.sandbox.root / "opt" / prefix.name
        place.mkdir(parents=True)
        self.mounts.append((prefix, place))
        self.env["PATH"] = f"{self.inside(place)}/bin:{self.env['PATH']}"
        return self.inside(place)

    def entry(self, is_offline=False):
        """The words that run the rest as the user, in the project."""
        sandbox = self.sandbox
        binds = [*self.mounts, (sandbox.root, TOP), (TOP / "run", "/run"), (TOP / "tmp", "/tmp")]
        steps = [["chown", "-Rh", f"{ID}:{ID}", sandbox.home]]
        steps += [["mount", "--no-mtab", "--rbind", *pair] for pair in binds]
        steps += [["ip", "link", "set", "lo", "up"]] * is_offline
        steps += [["cd", self.inside(sandbox.project)]]
        script = "".join(f"{shlex.join(map(str, step))}\n" for step in steps)
        script += f'exec setpriv --reuid={ID} --regid={ID} --clear-groups "$@"'
        return [system_program("unshare"), "-mn" if is_offline else "-m", "sh", "-ec", script, "sh"]

    def execute(self, *command, is_offline=False):
        return self.sandbox.execute(*self.entry(is_offline), *command, env=self.env)

    def prepare(self, script):
        """Runs a script unguarded, and gives its output."""
        result = self.execute("bash", "-ec", script)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def confined(self, script, policy="workspace", **options):
        """Runs a script confined. The result also has the `denials` of that run."""
        run = [BINARY.name, "run", "--confine", *(["--policy", policy] if policy else [])]
        result = self.execute(*run, "bash", "-eo", "pipefail", "-c", script, **options)
        log = self.prepare(f"{BINARY.name} audit --format jsonl")
        rows = [json.loads(line) for line in log.splitlines()]
        assert any(row["source"] == "kernel" for row in rows), result.stderr
        result.denials = [
            (row["rule"], row["action_name"], row["target"])
            for row in rows
            if row["decision"] != "allow" and row["agent_id"] == rows[-1]["agent_id"]
        ]
        return result

    def work(self, script, **options):
        """The output of a confined script that succeeds without a single denial."""
        result = self.confined(script, **options)
        assert (result.returncode, result.denials) == (0, []), result.stdout + result.stderr
        return result.stdout
