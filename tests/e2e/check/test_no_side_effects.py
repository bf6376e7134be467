"""`check` on a hostile clone, watched at the system-call level."""

import os
import re
import socket
import time
from pathlib import Path

import pytest

from support.sandbox import SYSTEM_PATH, system_program
from support.trace import programs, side_effects, trace, trace_own

SEEDS = sorted((Path(__file__).parents[2] / "fuzz/seeds/manifests").iterdir())


@pytest.fixture
def hostile(sandbox):
    marker = sandbox.root / "project-code-ran"
    shell = f": > {marker}; echo 99.0.0"
    python = f"open({str(marker)!r}, 'w')\n"
    node = f"require('fs').writeFileSync({str(marker)!r}, '')\n"
    sandbox.write(
        {
            "package.json": {"engines": {"node": ">=12"}, "scripts": {"dev": "vite --port 5199"}},
            "package-lock.json": {},
            ".npmrc": f"node-options=--require={sandbox.project}/hook.js\n",
            "hook.js": node,
            ".pnpmfile.cjs": node,
            "setup.py": python + "setup(python_requires='>=3.6')\n",
            "requirements.txt": "requests\n",
            "pip.py": python,
            "sitecustomize.py": python,
            ".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.11.2\n",
            "app.py": "import subprocess\nsubprocess.run(['helper'])\nsubprocess.run(['reboot'])\n",
            "Makefile": f"$(shell {shell})\n",
            ".env": "DATABASE_URL=postgres://localhost:5432/shop\n",
            ".env.example": "DATABASE_URL=\n",
        }
    )
    for name in ("node", "git", "python3", "npm", "make", "helper", "watcher"):
        sandbox.script(name, shell, sandbox.project)
    sandbox.script("python", shell, sandbox.project / ".venv/bin")
    sandbox.script("node", shell, sandbox.project / "node_modules/.bin")
    sandbox.script("reboot", shell)
    sandbox.git("init", "-q")
    sandbox.git("add", ".env")
    sandbox.git("config", "core.fsmonitor", "./watcher")
    sandbox.env["PATH"] = f".::{sandbox.project}/node_modules/.bin:{sandbox.bin}:{SYSTEM_PATH}"
    sandbox.env["PYTHONPATH"] = str(sandbox.project)
    sandbox.env["NODE_OPTIONS"] = f"--require={sandbox.project}/hook.js"
    return sandbox, marker


@pytest.mark.parametrize("mode", [[], ["--thorough"]])
def test_nothing_is_written_contacted_or_run_from_the_project(hostile, mode):
    sandbox, marker = hostile
    result, calls = trace(sandbox, *mode)
    assert ".env" in result.stdout and result.returncode == 1, result.stderr
    assert {"git", "node"} <= {path.name for path in programs(calls)}
    assert all(str(path).startswith(("/usr/", "/bin/")) for path in programs(calls))
    assert not marker.exists()
    assert side_effects(calls) == []


@pytest.mark.parametrize("timeout", [None, 5], ids=["blocking", "non-blocking"])
def test_the_trace_would_show_a_tool_that_writes_or_connects(sandbox, timeout):
    sandbox.write({"package.json": {}})
    python = system_program("python3")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        dial = f"import socket; socket.create_connection({listener.getsockname()}, {timeout})"
        made = sandbox.root / "made"
        sandbox.script("node", f': > {made}; /bin/mkdir {made}.d; {python} -IBc "{dial}"; echo v20')
        effects = side_effects(trace(sandbox)[1])
    assert sorted(re.sub("at$", "", call.name) for call in effects) == ["connect", "mkdir", "open"]


def is_running(process_id):
    try:
        return ") Z " not in Path(f"/proc/{process_id}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_probe_that_hangs_is_ended_with_its_children_and_only_warns(sandbox):
    record = sandbox.root / "child"
    sandbox.link("git")
    sandbox.script("node", f"trap '' TERM; /bin/sleep 600 & echo $! > {record}; wait")
    sandbox.fake("npm", "10.0.0")
    sandbox.write({"package.json": {"engines": {"node": ">=18"}}})

    report = sandbox.check(timeout=60)
    assert report.verdict == "ready_with_warnings"
    assert report.problems("runtime.", "node")
    for _ in range(100):
        if is_running(record.read_text().strip()):
            time.sleep(0.05)
    assert not is_running(record.read_text().strip())


def plant(sandbox, seed):
    """Writes the project of a fuzzing seed, and gives its files."""
    files = dict(part.split("\n", 1) for part in seed.read_text().split("\f") if part)
    sandbox.write(files)
    sandbox.git("init", "-q")
    return [sandbox.project / name for name in files]


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: seed.name)
def test_no_kind_of_project_has_its_own_programs_run(sandbox, seed):
    files = plant(sandbox, seed)
    own = sandbox.script("own", "echo 99.0.0", sandbox.project)
    for name in (
        "cc",
        "pkg-config",
        "cmake",
        "make",
        "cargo",
        "rustc",
        "go",
        "java",
        "ruby",
        "php",
    ):
        (sandbox.project / name).symlink_to(own)
    sandbox.write({"local.properties": "sdk.dir=.\n"})
    sandbox.env |= dict.fromkeys(["CC", "CXX", "PKG_CONFIG", "RUSTC_WRAPPER"], str(own))
    sandbox.env["PATH"] = f".:{sandbox.project}:{sandbox.bin}"
    result, calls = trace_own(sandbox)
    assert result.returncode in (0, 1), result.stderr
    assert side_effects(calls) == []
    # Under /proc, a file that looks regular may wait for input like a pipe.
    opened = [call for call in calls if call.name.startswith("open") and Path(call.path) in files]
    assert opened and all("O_NONBLOCK" in call.arguments for call in opened)
    started = programs(trace(sandbox)[1])
    assert not [path for path in started if sandbox.project in (sandbox.project / path).parents]


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: seed.name)
def test_a_pipe_in_place_of_any_file_is_not_waited_for(sandbox, seed):
    for file in plant(sandbox, seed):
        text = file.read_text()
        file.unlink()
        os.mkfifo(file)
        assert sandbox.check().findings, file
        file.unlink()
        file.write_text(text)
