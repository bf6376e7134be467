"""A run inside a run can tighten the policy, and never loosen it."""

import contextlib
import json
import shlex

import pytest

from support.gate import PATIENCE, policy
from support.launch import denying, live_run, records
from support.sandbox import BINARY, write
from support.servers import Origin

WRITER = """
for name in ("outer", "inner", "free"):
    try:
        open(name, "w").close()
        print("allowed")
    except PermissionError as error:
        print(error)
"""


def nested(sandbox, outer_condition, *arguments, outer_options=()):
    rules = denying(sandbox, "outer-rule", outer_condition)
    return sandbox.run("run", *outer_options, "--policy", rules, BINARY, "run", *arguments)


def test_both_policies_apply(sandbox):
    inner = ["--policy", denying(sandbox, "inner-rule", 'dest_path.endsWith("/inner")')]
    result = nested(sandbox, 'dest_path.endsWith("/outer")', *inner, "python3", "-c", WRITER)
    first, second, third = result.stdout.splitlines()
    assert "outer-rule" in first
    assert "inner-rule" in second
    assert third == "allowed"


def test_observing_does_not_let_through_what_both_policies_deny(sandbox):
    rules = denying(sandbox, "inner-rule", 'dest_path.matches("/(outer|inner)$")')
    inner = ["--observe", "--policy", rules, "python3", "-c", WRITER]
    result = nested(sandbox, 'dest_path.endsWith("/outer")', *inner)
    first, *others = result.stdout.splitlines()
    assert "outer-rule" in first
    assert others == ["allowed", "allowed"]
    assert "1 would have been denied" in result.stderr
    assert not (sandbox.project / "outer").exists()


def test_observing_does_not_waive_an_outer_runs_call_for_approval(sandbox):
    asking = policy(("ask-first", 'dest_path.endsWith("/outer")', "approval_required"))
    rules = write(sandbox.root / "asking.yaml", asking)
    inner = [BINARY, "run", "--observe", "python3", "-c", WRITER]
    result = sandbox.run("run", "--policy", rules, *inner)
    assert "ask-first" in result.stdout.splitlines()[0]


def test_the_outer_policy_judges_the_inner_command(sandbox):
    result = nested(sandbox, 'dest_command == "cat"', "cat", "/dev/null")
    assert result.returncode == 2
    assert "outer-rule" in result.stderr


def test_a_closed_fail_mode_is_inherited_and_hooks_are_not_doubled(sandbox):
    result = nested(
        sandbox, "false", "--fail-mode=open", "env", outer_options=["--fail-mode=closed"]
    )
    assert "SENTINELGATE_FAIL_MODE=closed" in result.stdout.splitlines()
    assert (result.stdout.count("--require"), result.stdout.count("/python")) == (1, 2)


def test_proxied_requests_pass_both_gates(sandbox):
    sandbox.link("curl")
    result = nested(sandbox, 'action_name == "GET"', "curl", "--silent", "http://127.0.0.2:9/")
    assert json.loads(result.stdout)["rule"] == "outer-rule"
    proxied = [record for record in records(sandbox, "--all") if record["source"] == "proxy"]
    assert [record["decision"] for record in proxied] == ["allow", "deny"]


def test_requests_that_the_inner_proxy_would_dial_itself_pass_both_too(sandbox):
    sandbox.link("curl")
    with contextlib.closing(Origin(sandbox.root)) as origin:
        command = ["curl", "--silent", "--noproxy", "", f"{origin.url}/no", f"{origin.url}/yes"]
        nested(sandbox, 'action_name == "GET" && dest_path == "/no"', *command)
    assert origin.paths == ["/yes"]


@pytest.mark.parametrize(
    ("mode", "output", "notice"),
    [("open", "ran\n", "that run has ended"), ("closed", "", "fails closed")],
)
def test_starting_after_the_outer_run_has_ended(sandbox, mode, output, notice):
    later = f"read line <&3; {shlex.quote(str(BINARY))} run sh -c 'echo ran'"
    with live_run(sandbox, "--fail-mode", mode, "sh", "-c", f"exec 3<&0; ({later}) &") as run:
        run.wait(PATIENCE)
        stdout, stderr = run.communicate("go\n")
    assert stdout == output
    assert notice in stderr


@pytest.mark.parametrize(("mode", "is_made"), [("open", True), ("closed", False)])
def test_the_outer_run_ending_meanwhile(sandbox, mode, is_made):
    sandbox.write({"agent.py": "print(flush=True); input(); open('made', 'w')"})
    inner = f"{shlex.quote(str(BINARY))} run python3 agent.py <&3"
    script = f"exec 3<&0; {inner} & wait"
    with live_run(sandbox, "--fail-mode", mode, "sh", "-c", script) as run:
        run.stdout.readline()
        run.terminate()
        run.wait(PATIENCE)
        stderr = run.communicate("go\n")[1]
    assert (sandbox.project / "made").exists() == is_made
    assert ("its policy with it" if is_made else "PermissionError") in stderr
