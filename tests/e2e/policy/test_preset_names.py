"""`--policy NAME` means a preset, unless a file has that name."""

import pytest

from support.launch import records
from support.policy import decide, expect, install, policy_text

COMMANDS = [("run", "true"), ("policy", "test", "--read=a"), ("policy", "lint")]


def with_policy(sandbox, command, name):
    sandbox.link("true")
    return (
        sandbox.run(*command[:-1], "--policy", name, command[-1])
        if command[0] == "run"
        else (sandbox.run(*command, "--policy", name))
    )


def test_a_preset_takes_the_place_of_the_users_policy(sandbox):
    install(sandbox, policy_text(("mine", "true", "deny")))
    (sandbox.project / "workspace").mkdir()
    allowed, denied = decide(sandbox, [("write", "a"), ("write", "~/a")], "--policy", "workspace")
    assert (allowed["decision"], denied["rule"]) == ("allow", "outside-workspace")
    printed = sandbox.run("policy", "init", "workspace", "--print").stdout.splitlines()
    assert denied["policy"] == "workspace"
    assert printed[denied["line"] - 1].endswith("name: outside-workspace")
    assert "the read-only preset: " in sandbox.run("policy", "lint", "read-only").stdout


def test_a_run_names_its_preset_and_audit_says_how_to_change_it(sandbox):
    sandbox.link("python3")
    result = sandbox.run("run", "--policy", "read-only", "python3", "-c", "open('a', 'w')")
    assert "the read-only preset" in result.stderr.splitlines()[0]
    assert not (sandbox.project / "a").exists()
    assert [row["rule"] for row in records(sandbox, "--denied")] == ["read-only-project"]
    advice = sandbox.run("audit", "--denied").stdout
    assert "policy init read-only" in advice
    assert f"\nfiles:\n  writable:\n    - {sandbox.project}/a\n" in advice


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_of_that_name_comes_first_and_is_mentioned(sandbox, command):
    sandbox.write({"workspace": "polices: []"})
    result = with_policy(sandbox, command, "workspace")
    assert result.returncode == 2
    assert "not the preset" in result.stderr and "workspace:1:1: unknown key" in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_mistyped_name(sandbox, command):
    for name, message in [
        ("readonly", "did you mean 'read-only'?"),
        ("strict", "the presets are: default read-only"),
        ("./workspace", f"{sandbox.project}/workspace"),
    ]:
        result = with_policy(sandbox, command, name)
        assert result.returncode == 2 and message in result.stderr


def test_a_run_cannot_leave_a_file_in_the_presets_place(sandbox):
    sandbox.link("python3")
    script = """
import os
open("a", "w").close()
for attempt in (lambda: open("workspace", "w"), lambda: os.rename("a", "workspace"),
                lambda: os.symlink("a", "workspace")):
    try:
        attempt()
    except PermissionError:
        pass
os.mkdir("workspace")
open("workspace/a", "w")
"""
    result = sandbox.run("run", "--policy", "workspace", "python3", "-c", script)
    assert (sandbox.project / "workspace/a").exists(), result.stderr
    assert {row["rule"] for row in records(sandbox, "--denied")} == {"protected-files"}
    expect(sandbox, [("write", "default", None)], "--policy", "workspace")
