"""Confined runs, as an unprivileged user wherever the tests themselves are root."""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.gate import policy
from support.sandbox import BINARY, Sandbox, system_program, write

NOBODY = 65534
SECRET = "dummy-secret-0123"
# What everyone wants: `.env` and ~/.ssh unread, and nothing changed outside the project.
RULES = [
    ("no-secrets", 'dest_path.endsWith("/.env") || path_within(dest_path, home + "/.ssh")'),
    (
        "stay-inside",
        'access in ["write", "delete"] && ![project_dir, temp_dir, "/dev", "/proc"]'
        ".exists(place, path_within(dest_path, place))",
    ),
]

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change users")


class Confined(Sandbox):
    """A sandbox with a dummy key and `.env`, whose commands run as its own user."""

    def __init__(self, root):
        super().__init__(root)
        self.env["PATH"] = f"{self.bin}:{self.system_path}"
        self.key = write(self.home / ".ssh" / "id_ed25519", SECRET)
        self.dotenv = write(self.project / ".env", SECRET)
        self.outside = write(self.home / "notes.txt", "notes")
        self.become = []
        if os.geteuid() == 0:
            ids = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
            self.become = [system_program("setpriv"), *ids]
        # The build may lie where that user cannot go.
        self.binary = self.install(BINARY)
        self.use_rules(*RULES)

    def install(self, program):
        copy = self.bin / program.name
        try:
            os.link(program, copy)
        except OSError:
            shutil.copy2(program, copy)
        return copy

    def use_rules(self, *rules, default="allow"):
        self.policy = write(self.root / "policy.yaml", policy(*rules, default=default))

    def hand_over(self):
        """Give the user whatever the test has made."""
        for top in (self.home, self.tmp, self.project.parent) if self.become else ():
            # A run that has survivors may be removing its folders meanwhile.
            below = [Path(at, name) for at, inner, files in os.walk(top) for name in inner + files]
            for path in (top, *below):
                with contextlib.suppress(FileNotFoundError):
                    os.chown(path, NOBODY, NOBODY, follow_symlinks=False)

    def execute(self, *command, **options):
        self.hand_over()
        return super().execute(*self.become, *command, **options)

    def start(self, command, env=None, **options):
        self.hand_over()
        return super().start([*self.become, *command], env, **options)

    def run(self, *arguments, **options):
        return self.execute(self.binary, *arguments, **options)

    def words(self, *command, flags=()):
        return [self.binary, "run", "--confine", "--policy", self.policy, *flags, "--", *command]

    def confine(self, *command, flags=(), **options):
        return self.execute(*self.words(*command, flags=flags), **options)

    def sh(self, line, **options):
        return self.confine("bash", "-c", line, **options)

    def python(self, code, *arguments, **options):
        """Without its hook, so that only the kernel stands in the way."""
        return self.confine("python3", "-I", "-c", code, *arguments, **options)

    def records(self, *options):
        result = self.run("audit", "--format", "jsonl", *options)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def denials(self):
        """The last run's, as (rule, target)."""
        return [(record["rule"], record["target"]) for record in self.records("--denied")]


@contextlib.contextmanager
def confined_sandbox(parent=None):
    """Not below pytest's own folder, which is closed to other users."""
    root = Path(tempfile.mkdtemp(prefix="confined-", dir=parent)).resolve()
    root.chmod(0o755)
    try:
        yield Confined(root)
    finally:
        shutil.rmtree(root, ignore_errors=True)
