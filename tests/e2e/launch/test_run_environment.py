"""What the command inherits, and what `run` says about it."""

import json
import re
import uuid
from pathlib import Path

import pytest

from support.launch import child_environment, denying, live_run, records
from support.sandbox import system_program, write

CA_VARIABLES = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE"]


def plan(sandbox, *arguments, **options):
    result = sandbox.run("run", "--dry-run", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def test_the_environment_is_the_parents_plus_ours(sandbox):
    inherited = {"MINE": "a=b", "PYTHONPATH": "/mine", "NODE_OPTIONS": "--no-warnings"}
    proxies = {"HTTPS_PROXY": "http://127.0.0.1:9", "NO_PROXY": "corp.test", "http_proxy": ""}
    env = child_environment(sandbox, env={**inherited, **proxies})
    key, address = env["SENTINELGATE_API_KEY"], env["SENTINELGATE_SERVER_ADDR"]
    assert re.fullmatch("sg_runtime_[0-9a-f]{32}", key)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", address)
    assert uuid.UUID(env["SENTINELGATE_AGENT_ID"]).version == 4
    settings = [env[f"SENTINELGATE_{name}"] for name in ("CACHE_TTL", "FAIL_MODE", "FRAMEWORK")]
    assert (settings, env["MINE"]) == (["5", "open", ""], "a=b")

    hook_folder, _, mine = env["PYTHONPATH"].split(":")
    assert (Path(hook_folder) / "sitecustomize.py").is_file()
    assert mine == "/mine"
    assert re.fullmatch(r"--no-warnings --require /\S+/sentinelgate-hook\.js", env["NODE_OPTIONS"])
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
        assert env[name] == address.replace("//", f"//sg:{key}@")
    assert env["NO_PROXY"] == env["no_proxy"] == "localhost,127.0.0.1,::1"
    assert not set(CA_VARIABLES) & set(env)
    assert child_environment(sandbox)["SENTINELGATE_API_KEY"] != key


@pytest.mark.parametrize(("typed", "seconds"), [("0", "0"), ("1m30s", "90"), ("7", "7")])
def test_the_cache_time(sandbox, typed, seconds):
    assert child_environment(sandbox, "--cache-ttl", typed)["SENTINELGATE_CACHE_TTL"] == seconds


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cache-ttl", "junk"], "--cache-ttl takes a length of time"),
        (["--cache-ttl=-1s"], "--cache-ttl takes a length of time"),
        (["--fail-mode", "ajar"], "fail-mode"),
        (["--no-inspect", "*.test"], "needs --inspect-tls"),
        (["--policy", "missing.yaml"], "missing.yaml"),
        (["--policy", "broken.yaml"], "broken.yaml:2:"),
        (["--ca-cert", "broken.yaml"], "broken.yaml"),
    ],
)
def test_bad_options_start_nothing_and_leave_nothing(sandbox, options, cause):
    sandbox.write({"broken.yaml": "default: allow\npolicies: 3\n"})
    result = sandbox.run("run", *options, "sh", "-c", "echo ran")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert not [*sandbox.tmp.iterdir(), *sandbox.home.glob(".local/state/*/runs/*")]


@pytest.mark.parametrize(
    ("words", "env", "framework"),
    [
        (["-m", "LangServe"], {}, "langchain"),
        (["crewai_app.py", "langchain"], {}, "crewai"),
        (["autogen.py"], {"CREWAI_API_KEY": "x"}, "autogen"),
        (["openai.py", "--swarm"], {}, "openai-agents-sdk"),
        (["-m", "swarm"], {}, "openai-agents-sdk"),
        (["-mswarm.repl"], {}, "openai-agents-sdk"),
        (["docker", "swarm"], {}, ""),
        (["openai.py"], {"LANGCHAIN_API_KEY": ""}, ""),
        ([], {"LANGCHAIN_TRACING_V2": "true"}, "langchain"),
        ([], {"OPENAI_AGENTS_DEBUG": ""}, "openai-agents-sdk"),
    ],
)
def test_the_framework(sandbox, words, env, framework):
    show = ["sh", "-c", 'printf %s "$SENTINELGATE_FRAMEWORK"']
    assert sandbox.run("run", *show, *words, env=env).stdout == framework


def test_site_packages_are_added_only_when_asked_and_found(sandbox):
    show = ["python3", "-c", "import os; print(os.environ['PYTHONPATH'])"]
    env = {"PYTHONPATH": "/mine"}
    plain = sandbox.run("run", *show, env=env).stdout.strip().split(":")
    added = sandbox.run("run", "--python-site-packages", *show, env=env).stdout.strip().split(":")
    assert plain[2:] == ["/mine"]
    assert added[:3] == plain
    assert "/usr/lib/python3/dist-packages" in added[3:]

    sandbox.script("python", 'echo /usr; [ "$1" = -c ] && exit 1; echo "$PYTHONPATH"')
    result = sandbox.run("run", "--python-site-packages", "python", env=env)
    assert result.stdout.split()[1].split(":") == plain


@pytest.mark.parametrize(
    ("command", "obstacle"),
    [
        (["python3", "-I", "a.py"], "python -I"),
        (["python3", "-uE", "a.py"], "python -E"),
        (["python3", "-W", "ignore", "-S"], "python -S"),
        (["env", "A=1", "python3", "-I"], "python -I"),
        (["env", "-i", "node"], "env -i"),
        (["env", "PYTHONPATH=src", "python3"], "env PYTHONPATH="),
        (["./isolated"], "python -E"),
        (["python3", "-s", "a.py", "-I"], None),
        (["python3", "-m", "pip", "-I"], None),
        (["python3", "-WIgnore", "-cI"], None),
    ],
)
def test_a_hook_that_cannot_load_gets_a_warning(sandbox, command, obstacle):
    write(sandbox.project / "isolated", "#!/usr/bin/python3 -Es\n").chmod(0o755)
    warning = plan(sandbox, "--quiet", *command).stderr
    assert f"'{obstacle}' turns the hook off" in warning if obstacle else warning == ""


@pytest.mark.parametrize(
    ("command", "variable"),
    [
        (["sh", "-c", "cd app && PYTHONPATH=src python3 a.py"], "PYTHONPATH"),
        (["env", "A=1", "sh", "-c", "export NODE_OPTIONS=--trace-warnings"], "NODE_OPTIONS"),
        (["env", "-u", "NODE_OPTIONS", "node"], "NODE_OPTIONS"),
        (["env", "--unset=BUN_OPTIONS", "sh"], "BUN_OPTIONS"),
        (["sh", "-c", "PYTHONPATH=src:$PYTHONPATH python3"], None),
        (["sh", "-c", 'NODE_OPTIONS="-r x ${NODE_OPTIONS}" node'], None),
        (["env", "MY_PYTHONPATH=src", "python3", "PYTHONPATH=src"], None),
    ],
)
def test_replacing_a_hooks_variable_gets_a_warning(sandbox, command, variable):
    warning = plan(sandbox, "--quiet", *command).stderr
    assert f"replaces {variable}," in warning if variable else warning == ""


@pytest.mark.parametrize(
    ("contents", "coverage"),
    [
        (b"#!/usr/bin/env python3\n", "Python hook"),
        (b"#!/usr/bin/env -S node --no-warnings\n// Bun.env\n", "Node hook"),
        (b"\x7fELF" + bytes(99_999) + b"\n---- Bun! ----\n", "Bun hook"),
        (b"#!/bin/sh\n", "no hook"),
        (b"#!./tool\n", "no hook"),
    ],
    ids=["python", "node", "bun", "shell", "loop"],
)
def test_the_plan_says_which_hook_applies(sandbox, contents, coverage):
    tool = write(sandbox.project / "gemini" / "tool", contents)
    tool.chmod(0o755)
    shown = plan(sandbox, tool, cwd=tool.parent).stdout
    assert re.search(f"^Guards +{coverage}", shown, re.MULTILINE)
    assert "NODE_OPTIONS" in shown


def test_a_dry_run_changes_nothing_and_shows_no_secret(sandbox):
    shown = plan(sandbox, "sh", "-c", ": >made", "--token", "hunter2hunter2", "\x1b[2J").stdout
    assert "the built-in policy" in shown
    assert not re.search("hunter2|sg_runtime_|\x1b", shown)
    assert not [*sandbox.home.iterdir(), *sandbox.tmp.iterdir(), *sandbox.project.iterdir()]


def test_one_line_at_the_start_and_one_at_the_end(sandbox):
    rules = denying(sandbox, "no-b", 'dest_path.endsWith("/b")')
    command = ["--policy", rules, "node", "-e", "for (const n of 'ab') fs.writeFileSync(n, '')"]
    lines = sandbox.run("run", *command).stderr.splitlines()
    assert lines[0].startswith("sentinel-env: guarding node (Node hook")
    left_open = "other programs can reach any file or host unless you add --confine"
    assert lines[0].endswith(f"{rules}; not confined: {left_open}")
    assert lines[-1].startswith("sentinel-env: 1 allowed, 1 denied")
    assert not (sandbox.project / "b").exists()

    first, last = sandbox.run("run", "--observe", *command).stderr.splitlines()
    assert first.startswith("sentinel-env: observing node")
    assert last.startswith("sentinel-env: 2 allowed, 0 denied, 1 would have been denied")
    assert (sandbox.project / "b").exists()


def test_a_run_that_records_nothing_is_the_last_run(sandbox):
    sandbox.run("run", "python3", "-c", "open('a', 'w')")
    assert records(sandbox)
    sandbox.run("run", "true", "--password", "hunter2hunter2")
    assert records(sandbox) == []
    assert "true --password '[redacted]'" in sandbox.run("audit").stdout


def test_the_key_is_in_no_file_and_on_no_command_line(sandbox):
    script = "import os, sys; key = os.environ['SENTINELGATE_API_KEY']; open(key, 'w')\n"
    script += "os.remove(key); print(key, flush=True); sys.stdin.read()"
    with live_run(sandbox, "--inspect-tls", "python3", "-c", script) as run:
        key = run.stdout.readline().strip()
        assert key.startswith("sg_runtime_")
        files = [p for top in (sandbox.home, sandbox.tmp) for p in top.rglob("*") if p.is_file()]
        assert any(file.name == "audit.db-wal" for file in files)
        assert not [file for file in files if key.encode() in file.read_bytes()]
        assert (
            key not in sandbox.execute(system_program("ps"), "-wwo", "args", "-s", run.pid).stdout
        )
        assert [folder.stat().st_mode & 0o777 for folder in sandbox.tmp.iterdir()] == [0o700]


def test_check_stops_a_blocked_run(sandbox):
    command = ["run", "--check", "sh", "-c", "echo ran"]
    assert sandbox.run(*command).stdout == "ran\n"
    sandbox.write({"package.json": {"engines": {"node": ">=999"}}})
    result = sandbox.run(*command)
    assert (result.returncode, result.stdout) == (1, "")
    assert ">=999" in result.stderr


def test_a_disabled_agent_is_refused_until_it_is_enabled(sandbox):
    sandbox.fake("aider", "ran")
    assert sandbox.run("agents", "disable", "aider").returncode == 0
    result = sandbox.run("run", sandbox.bin / "aider")
    assert (result.returncode, result.stdout) == (2, "")
    assert sandbox.run("run", "true").returncode == 0
    advice = result.stderr.partition("run: sentinel-env ")[2]
    assert sandbox.run(*advice.split()).returncode == 0
    assert sandbox.run("run", "aider").stdout == "ran\n"

    sandbox.write({"docs/environment_state.json": json.dumps({"agents": {}})[:-1]})
    assert "environment_state.json:1" in sandbox.run("run", "aider").stderr
    assert sandbox.run("run", "true").returncode == 0
