"""What `--hooks user` adds to each agent's own way of being hooked."""

import json

import pytest

from support.agent_hooks import ruling, shell_payload
from support.sandbox import write
from support.user_settings import HOOKS, HeldRun

EVENTS = {"claude": "PreToolUse", "gemini": "BeforeTool"}
EXTENSION_HOOKS = ".gemini/extensions/sentinel-env/hooks/hooks.json"

# Puts the call on its input to the hook in the file that its last argument names.
CALLS_THE_HOOK = """
import json, subprocess, sys
[groups] = json.load(open(sys.argv[-1]))["hooks"].values()
sys.exit(subprocess.call(groups[0]["hooks"][0]["command"], shell=True))
"""


def only_hook(path):
    hooks = json.loads(path.read_text())["hooks"]
    [group] = hooks.get("BeforeTool") or hooks["PreToolUse"]
    return group["hooks"][0]


@pytest.mark.parametrize("agent", EVENTS)
def test_the_entry_is_awake_when_the_agent_is_the_command(sandbox, agent):
    sandbox.link("python3")
    program = write(sandbox.root / "agent.py", CALLS_THE_HOOK)
    sandbox.script(agent, f'exec python3 -IS {program} "$@"')
    settings = sandbox.home / f".{agent}/settings.json"
    call = shell_payload(agent, sandbox.project, "cat ~/.ssh/id_rsa")
    result = sandbox.run("run", *HOOKS, "--", agent, settings, stdin=call)
    assert result.returncode == 0, result.stderr
    assert ruling(agent, result.stdout)[0] == "deny"
    assert not settings.parent.exists()


def test_a_wrapped_gemini_has_the_same_hook_in_the_extension(sandbox):
    run = HeldRun(sandbox, *HOOKS).started()
    hooks = [only_hook(sandbox.home / name) for name in (".gemini/settings.json", EXTENSION_HOOKS)]
    assert run.end() == ""
    assert hooks[0] == hooks[1]
    assert not (sandbox.home / ".gemini").exists()


@pytest.mark.parametrize(
    ("options", "is_for_an_agent"),
    [([], True), (["--agent", "claude"], True), (["--agent", "none"], False)],
)
def test_a_wrapper_gets_a_waiting_node_hook_and_a_quiet_python(sandbox, options, is_for_an_agent):
    run = HeldRun(sandbox, *HOOKS, *options).started()
    run.end()
    assert ("SENTINEL_ENV_COMMAND_MARKS" in run.env) == is_for_an_agent
    assert ("SENTINELGATE_QUIET" in run.env) == is_for_an_agent


def test_a_node_program_keeps_its_hook(sandbox):
    sandbox.link("node")
    write(sandbox.home / ".ssh/id_rsa", "key")
    line = f"fs.readFileSync('{sandbox.home}/.ssh/id_rsa')"
    assert "ssh-private-keys" in sandbox.run("run", *HOOKS, "--", "node", "-e", line).stderr


@pytest.mark.parametrize("change", [{"timeout": 1}, {"env": {"GEMINI_CLI_SENTINELGATE_HOOKS": ""}}])
def test_a_project_may_not_stand_in_for_our_entry(sandbox, change):
    run = HeldRun(sandbox, *HOOKS).started()
    hook = only_hook(sandbox.home / ".gemini/settings.json")
    run.end()
    sandbox.write(
        {".gemini/settings.json": {"hooks": {"BeforeTool": [{"hooks": [hook | change]}]}}}
    )
    result = sandbox.run("run", *HOOKS, "--", "/bin/true")
    assert result.returncode == 2 and "hooks.BeforeTool" in result.stderr
