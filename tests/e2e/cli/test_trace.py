"""--trace: all that was read and run, and nothing that was in it."""

import os
import re
import shlex
import subprocess
from collections import Counter

import pytest

from support.gate import eventually
from support.sandbox import BINARY, system_program
from support.sockets import server
from support.terminal import run_on_terminal
from support.trace import programs, trace_own

COMMANDS = [["check"], ["check", "--thorough"], ["needs"], ["which", "git"]]
SECRET = "marked0value"
# Opened by the loader, the C library and the sanitizers.
NOT_OURS = re.compile(r"\.so(\.|$)|^/sys/|^/proc/self/(?!cgroup)|^/etc/localtime$")


def traced(stderr, verb):
    """The words of each line with that verb, as a shell would read them."""
    lines = [shlex.split(line) for line in stderr.splitlines() if line.startswith("trace: ")]
    return [words[2:] for words in lines if words[1] == verb]


def many_sources(count):
    return {f"src/part{n % 20}/file{n}.js": f"process.env.NAME{n % 3}\n" for n in range(count)}


@pytest.fixture
def shop(sandbox):
    sandbox.link("git")
    sandbox.fake("node", "v22.1.0")
    sandbox.write({"package.json": {"engines": {"node": ">=18"}}, ".gitignore": "dist\n"})
    sandbox.write({".env": "NAME0=1\n", ".env.example": "NAME0=\n", **many_sources(300)})
    sandbox.git("init")
    return sandbox


@pytest.mark.parametrize("command", [*COMMANDS, ["check", "--agents"]], ids=" ".join)
def test_the_trace_is_what_the_kernel_saw(shop, command):
    shop.fake("codex", "codex-cli 0.50.0")
    with server() as busy:
        shop.write({"compose.yaml": {"services": {"web": {"ports": [f"{busy.port}:80"]}}}})
        result, calls = trace_own(shop, *command, "--trace")
    opened = Counter(
        ("list" if "O_DIRECTORY" in call.arguments else "read", call.path)
        for call in calls
        if call.name.startswith("open") and "O_RDONLY" in call.arguments
        if not NOT_OURS.search(call.path)
    )
    told = Counter(
        (verb, path) for verb in ("read", "list") for [path] in traced(result.stderr, verb)
    )
    if "--agents" in command:
        opened["list", str(shop.project / ".rune")] -= 1  # opened to lock it
    assert told == +opened
    assert told["read", str(shop.project / "package.json")]
    assert bool(told["read", str(shop.project / "src/part19/file299.js")]) == ("git" not in command)
    assert bool(told["list", "/proc"]) == ("check" in command)

    started = sorted(words[0] for words in traced(result.stderr, "run"))
    assert started == sorted(map(str, programs(calls)))
    assert started == sorted(words[0] for words in traced(result.stderr, "end"))
    assert bool(started) == ("needs" not in command)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_the_answer_is_unchanged(shop, command):
    shop.write({".sentinel-env.toml": 'silence = ["system.*"]\n'})  # free space moves
    plain, told = shop.run(*command), shop.run(*command, "--trace")
    assert plain.stderr == ""
    assert all(line.startswith("trace: ") for line in told.stderr.splitlines())
    assert told.returncode == plain.returncode
    assert told.stdout == plain.stdout


@pytest.mark.parametrize("command", [*COMMANDS, ["which", "node"]], ids=" ".join)
def test_no_value_and_no_contents_are_shown(shop, command):
    shop.script("node", f'echo "v22.1.0 $TOKEN"; echo {SECRET} >&2')
    shop.write(
        {
            ".env": f"TOKEN={SECRET}\nCOMPOSE_FILE={SECRET}/{SECRET}.yml\n",
            f"{SECRET}/{SECRET}.yml": {"services": {"web": {"ports": ["${TOKEN}:80"]}}},
            ".gitignore": f"{SECRET}\n",
            ".nvmrc": SECRET,
            "requirements.txt": f"-r absent-{SECRET}.txt\n",
        }
    )
    names = "TOKEN NODE_OPTIONS NVM_DIR PYENV_ROOT VIRTUAL_ENV GOENV XDG_CONFIG_HOME GIT_BIN"
    env = dict.fromkeys(names.split(), f"/absent/{SECRET}")
    told = shop.run(*command, "--trace", env=env).stderr
    assert "package.json" in told
    assert SECRET not in told
    assert "trace: read (named by COMPOSE_FILE)\n" in told


def test_odd_names_stay_text(sandbox):
    names = ["a b", "it's", "$(id)", "\x1b[2J", "x\ntrace: read y", "\u202eup", "\udcff"]
    sandbox.write({"package.json": {}, **{f"src/{name}.js": "" for name in names}})
    lines = sandbox.run("needs", "--trace").stderr.splitlines()
    assert all(line.isprintable() for line in lines)
    words = [line.removeprefix("trace: read ") for line in lines if "read '" in line]
    paths = sandbox.shell(f"printf '%s\\0' {' '.join(words)}").stdout.split("\0")[:-1]
    assert sorted(paths) == sorted(f"{sandbox.project}/src/{name}.js" for name in names)


@pytest.mark.parametrize(
    ("body", "end"),
    [("exit 3", "exit 3"), ("kill -9 $$", "signal 9"), ("exec /usr/bin/yes", "too much output")],
)
def test_a_probe_is_shown_with_its_arguments_and_its_end(sandbox, body, end):
    node = sandbox.script("node", body, sandbox.home)
    told = sandbox.run("which", "node", "--trace", "--node-bin", node).stderr
    assert [str(node), "--version"] in traced(told, "run")
    assert re.search(rf"^trace: end  {node} \({end}, \d+ ms\)$", told, re.M)


def test_the_status_line_gives_way(shop):
    shop.script("node", f"{system_program('sleep')} 1; echo v22.1.0")
    assert "Waiting for" in run_on_terminal(shop, "check")
    screen = run_on_terminal(shop, "check", "--trace", env={"NO_COLOR": "1"})
    assert "\r" not in screen
    is_trace = [line.startswith("trace: ") for line in screen.splitlines()]
    assert is_trace[0]
    assert not is_trace[-1]
    assert is_trace == sorted(is_trace, reverse=True)


def test_a_reader_that_has_quit_does_not_end_the_check(shop):
    reader, writer = os.pipe()
    os.close(reader)
    options = {"env": shop.env, "cwd": shop.project, "stdout": subprocess.PIPE, "text": True}
    result = subprocess.run([BINARY, "needs", "--trace"], stderr=writer, check=True, **options)
    os.close(writer)
    assert result.stdout == shop.run("needs").stdout


def test_a_reader_that_is_slow_does_not_hold_up_the_check(shop):
    shop.write(many_sources(3000))  # more lines than a pipe holds
    with shop.start([BINARY, "check", "--trace", "--agents"]) as check:
        eventually((shop.project / ".rune/runtimes.json").exists)
        told = check.communicate(timeout=60)[1]
    assert len(traced(told, "read")) > 3000


def test_a_tool_may_still_be_called_trace(sandbox):
    program = sandbox.fake("tracer", "1.0", sandbox.home)
    result = sandbox.run("which", "trace", "--trace-bin", program)
    assert result.stdout.startswith(f"trace: {program}")
    assert result.stderr == ""
    assert "did you mean '--thorough'" in sandbox.run("check", "-t").stderr
