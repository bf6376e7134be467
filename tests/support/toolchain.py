"""What the tests of runtimes and tools share."""

import json
import shlex
from pathlib import Path

import pytest

from support.sandbox import BINARY, Report
from support.trace import programs, trace

ANSWERS = {
    "node": "v{}",
    "python3": "Python {}",
    "python": "Python {}",
    "rustc": "rustc {} (0123abcde 2025-01-01)",
    "cargo": "cargo {} (0123abcde 2025-01-01)",
    "go": "go version go{} linux/amd64",
    "ruby": "ruby {} (2024-01-01 revision 0123abcde) [x86_64-linux]",
    "java": 'openjdk version "{}" 2024-01-16',
    "uv": "uv {}",
}


def install(sandbox, name, version, folder=None):
    """A stand-in for a version of a tool that is not at hand."""
    return sandbox.fake(name, ANSWERS.get(name, "{}").format(version), folder)


def assume_absent(*names):
    """Skip where a folder that every lookup searches holds one of these."""
    for name in names:
        if any(
            (Path(folder) / name).exists() for folder in ("/usr/local/bin", "/opt/homebrew/bin")
        ):
            pytest.skip(f"{name} is installed machine-wide")


def check_bare(sandbox, *arguments, emptied="/usr/local/bin"):
    """Check with a folder empty: by default the one that every lookup searches."""
    if sandbox.shell("unshare -rm true").returncode != 0:
        pytest.skip("user namespaces are not available")
    check = shlex.join([str(BINARY), "check", "--format", "json", *arguments])
    script = f"mount -t tmpfs none {emptied}; PATH={shlex.quote(sandbox.env['PATH'])} {check}"
    return Report(sandbox.shell(f"unshare -rm sh -ec {shlex.quote(script)}"))


def put_first_on_path(sandbox, *folders):
    sandbox.env["PATH"] = ":".join([*map(str, folders), sandbox.env["PATH"]])


def findings(report, subject):
    """Those of a runtime or tool, less the one that this machine's own copies may cause."""
    return [
        finding
        for finding in report.select(subject=subject)
        if finding["rule"].startswith(("runtime.", "tool.")) and finding["rule"] != "tool.ambiguous"
    ]


def verdict(report, subject):
    """The only finding about a subject."""
    found = findings(report, subject)
    assert len(found) == 1, json.dumps(report.findings, indent=1)
    return found[0]


def outcome(finding):
    return finding["status"], finding["rule"]


def check_after_fix(sandbox, finding):
    """Paste the fix into a shell, and check again from that shell."""
    script = " && ".join(f"{{ {step}\n}} >&2" for step in finding["fix"])
    added = shlex.quote(f":{sandbox.system_path}")
    check = f"PATH=${{PATH%{added}}} {shlex.quote(str(BINARY))} check --format json"
    result = sandbox.shell(f"{script} || exit 9\n{check}")
    return Report(result)


def which(sandbox, *arguments, **options):
    result = sandbox.run("which", "--format", "json", *arguments, **options)
    answer = json.loads(result.stdout)
    assert result.returncode == (0 if answer["found"] else 1), result.stderr
    return answer


def traced_check(sandbox, *arguments):
    """A report, and the system calls that it took."""
    result, calls = trace(sandbox, "check", "--format", "json", *arguments)
    return Report(result), calls


def started_programs(sandbox, *arguments):
    report, calls = traced_check(sandbox, *arguments)
    return report, programs(calls)


def as_on_windows(text):
    """With a BOM, CRLF and no final newline."""
    return "\ufeff" + text.rstrip("\n").replace("\n", "\r\n")
