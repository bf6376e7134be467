"""A throwaway machine: its own home, PATH and project folder, and nothing inherited."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SENTINEL_ENV_BUILD", REPOSITORY / "build" / "test"))
BINARY = BUILD / "sentinel-env"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
SANITIZER_EXIT = 99
# How many times longer a command may take, as on an emulated processor.
SLOWNESS = int(os.environ.get("SENTINEL_ENV_SLOWNESS", "1"))
# With these, a printed fix would change the real machine. A test may run only its own stand-in.
OFF_LIMITS = ["apt-get", "doas", "service", "su", "sudo", "sysctl", "systemctl", "usermod"]
# Commands that only show something, or that write a pin into someone else's project.
NO_FIX = re.compile(
    r"^(echo|ls|command -v) |\b(apt-cache|apt-file|brew|winget|dnf|apk) (search|provides)"
    r"|\b(mise use|npm pkg set|corepack use|(py|rb|nod|go)env local)\b"
)
STATUSES = ["pass", "warn", "block"]


def driver(name):
    """The program built from tests/drivers/NAME.c."""
    return BUILD / "tests" / f"driver-{name}"


def system_program(name):
    """The operating system's copy of a program, never one from the caller's PATH."""
    path = shutil.which(name, path=SYSTEM_PATH)
    assert path, f"{name} is not installed; ./dev test installs it"
    return Path(path)


def write(path, contents):
    """Write text, bytes, or a dict or list as JSON, creating the folders above."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(contents, (dict, list)):
        contents = json.dumps(contents, indent=2) + "\n"
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def read_worst_statuses():
    """By rule, as the reference gives them."""
    reference = (REPOSITORY / "docs/reference/findings.md").read_text()
    return {
        rule: status.lower()
        for rules, status in re.findall(r"^\| `(.*)` \| (PASS|WARN|BLOCK) \|", reference, re.M)
        for rule in rules.split("`, `")
    }


WORST_STATUSES = read_worst_statuses()


class Report:
    """The JSON report of one `check`, held to what the manual promises of every finding."""

    def __init__(self, result):
        assert result.returncode in (0, 1), result.stderr
        self.exit_code = result.returncode
        self.data = json.loads(result.stdout)
        self.verdict = self.data["verdict"]
        self.findings = self.data["findings"]
        for finding in self.findings:
            worst = WORST_STATUSES[finding["rule"]]
            assert STATUSES.index(finding["status"]) <= STATUSES.index(worst), finding
            assert finding["status"] == "pass" or finding["fix"], finding
            assert not any(map(NO_FIX.search, finding["fix"])), finding
            assert len(finding["fix"]) < 2 or not any(step[0] == "#" for step in finding["fix"])

    def select(self, rule="", subject=None, status=None):
        """The findings whose rule starts with `rule` and that match the rest."""
        return [
            finding
            for finding in self.findings
            if finding["rule"].startswith(rule)
            and subject in (None, finding["subject"])
            and status in (None, finding["status"])
        ]

    def one(self, rule="", subject=None, status=None):
        matches = self.select(rule, subject, status)
        assert len(matches) == 1, json.dumps(self.findings, indent=1)
        return matches[0]

    def problems(self, rule="", subject=None):
        return [finding for finding in self.select(rule, subject) if finding["status"] != "pass"]


class Plan:
    """The JSON plan for a project."""

    def __init__(self, result):
        assert result.returncode == 0, result.stderr
        self.data = json.loads(result.stdout)
        self.steps = self.data["steps"]
        self.kinds = [step["kind"] for step in self.steps]
        self.commands = [command for step in self.steps for command in step["commands"]]
        self.packages = [name for step in self.steps for name in step.get("packages", [])]
        self.left_to_a_person = [
            finding["subject"] for step in self.data["manual"] for finding in step["findings"]
        ]


class Sandbox:
    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.bin = root / "bin"
        self.tmp = root / "tmp"
        self.project = root / "work" / "shop"
        self.refusals = root / "refusals"
        for folder in (self.home, self.bin, self.tmp, self.project):
            folder.mkdir(parents=True)
        for name in OFF_LIMITS:
            if shutil.which(name, path=SYSTEM_PATH):
                self.script(name, 'echo "$0 $*" >> "${0%/*}/calls"; exit 1', self.refusals)
        # The system's programs, for a shell that runs what the product printed.
        self.system_path = f"{self.refusals}:{SYSTEM_PATH}"
        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "TMPDIR": str(self.tmp),
            "LANG": "C.UTF-8",
            # `check` also finds a Docker that is not on PATH, and would ask its real daemon.
            "DOCKER_HOST": f"unix://{self.tmp}/absent.sock",
            "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:print_stacktrace=1",
        }

    def write(self, files):
        """Write files into the project, from a dict of relative path to contents."""
        for name, contents in files.items():
            write(self.project / name, contents)

    def link(self, *names):
        """Put real system programs on PATH."""
        for name in names:
            if name in OFF_LIMITS:
                self.script(name, f'exec {shlex.quote(str(self.refusals / name))} "$@"')
            elif not (self.bin / name).exists():
                (self.bin / name).symlink_to(system_program(name))

    def script(self, name, body, folder=None):
        """Install a shell script: for a version or failure that no real tool at hand has."""
        path = (folder or self.bin) / name
        path.unlink(missing_ok=True)  # it may be a link to the system's program
        write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
        return path

    def fake(self, name, output, folder=None):
        """Install a program that prints `output` and succeeds."""
        return self.script(name, f"printf '%s\\n' {shlex.quote(output)}", folder)

    def execute(self, *command, env=None, cwd=None, stdin="", timeout=120):
        result = subprocess.run(
            [str(word) for word in command],
            env={**self.env, **(env or {})},
            cwd=cwd or self.project,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout * SLOWNESS,
            check=False,
        )
        assert result.returncode != SANITIZER_EXIT, result.stderr
        refused = self.refusals / "calls"
        assert not refused.exists(), f"it would have changed this machine: {refused.read_text()}"
        return result

    def start(self, command, env=None, **options):
        """Start a command and leave it running, with text pipes for its three streams."""
        return subprocess.Popen(
            command,
            env={**self.env, **(env or {})},
            cwd=self.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def run(self, *arguments, **options):
        """Run sentinel-env."""
        return self.execute(BINARY, *arguments, **options)

    def shell(self, line, **options):
        """Run a line as if pasted into a shell, with the system's programs behind ours."""
        env = {"PATH": f"{self.env['PATH']}:{self.system_path}", **options.pop("env", {})}
        return self.execute(system_program("bash"), "--norc", "-c", line, env=env, **options)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        result = self.execute(
            system_program("git"), *identity, *arguments, env={"PATH": SYSTEM_PATH}
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def check(self, *arguments, **options):
        return Report(self.run("check", "--format", "json", *arguments, **options))

    def plan(self, *arguments, **options):
        return Plan(self.run("plan", "--format", "json", *arguments, **options))

    def needs(self, *arguments, **options):
        result = self.run("needs", "--format", "json", *arguments, **options)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)["needs"]
