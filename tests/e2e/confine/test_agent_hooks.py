"""What a confined run adds for an agent. tests/agents has the same with the real ones."""

import json

import pytest

from support.sandbox import write

REPORT = "sentinel-env hook {} --after {}"


@pytest.mark.parametrize(
    ("agent", "event"),
    [("claude", "PostToolUseFailure"), ("gemini", "AfterTool"), ("codex", "PostToolUse")],
)
def test_the_hook_after_a_tool_reports_each_denial_once(confined, agent, event):
    report = REPORT.format(agent, event)
    # The first payload is past the limit, and its writer must not be cut off.
    line = f"set -o pipefail; cat .env; head -c 20M /dev/zero | {report} && echo {{}} | {report}"
    result = confined.sh(line)
    assert result.returncode == 0, result.stderr
    added = json.loads(result.stdout)["hookSpecificOutput"]
    assert added["hookEventName"] == event
    assert f"cat was not allowed to read {confined.dotenv}" in added["additionalContext"]
    assert "no-secrets" in added["additionalContext"]


def test_denials_follow_a_failure_to_which_gemini_would_add_nothing(confined):
    failed = json.dumps({"tool_response": {"error": {"message": "File not found"}}})
    report = f"echo '{failed}' | {REPORT.format('gemini', 'AfterTool')}"
    answer = json.loads(confined.sh(f"{report}; cat .env; {report}").stdout)
    assert answer["decision"] == "deny"
    assert answer["reason"].startswith("File not found\n") and "no-secrets" in answer["reason"]


def test_denials_are_given_only_for_the_key(confined):
    ask = "curl -s -X POST $SENTINELGATE_SERVER_ADDR/denials -H 'Authorization: Bearer '"
    output = confined.sh(f"cat .env; {ask}wrong; {ask}$SENTINELGATE_API_KEY").stdout
    refused, given = map(json.loads, output.splitlines())
    assert refused["error"] == "unauthorized"
    assert "no-secrets" in given["denials"]


@pytest.mark.parametrize("gate", ["http://127.0.0.1:1", "nonsense"])
def test_the_hook_after_a_tool_is_silent_without_its_gate(sandbox, gate):
    arguments = ["--after", "PostToolUse", "--gate", gate, "--fail-mode", "closed"]
    result = sandbox.run("hook", "claude", *arguments, env={"SENTINELGATE_API_KEY": "key"})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_an_unknown_event_is_named(sandbox):
    result = sandbox.run("hook", "codex", "--after", "AfterTool", "--gate", "http://127.0.0.1:1")
    assert result.returncode == 2
    assert (
        "'AfterTool' does not follow a tool in Codex; the events are: PostToolUse" in result.stderr
    )


def test_claudes_sandbox_may_mount_over_its_settings_but_nothing_can_fill_them(confined):
    settings = confined.project / ".claude/settings.json"
    kept = write(settings.with_name("settings.local.json"), {})
    confined.script(
        "claude",
        f"""echo '{{}}' > {settings}; echo '{{}}' >> {settings}; stat -c %s {settings}
        echo '{{}}' > new; mv -f new {settings}; stat -c %s {settings}; rm -f {settings} {kept}""",
    )
    assert confined.confine("claude").stdout.split() == ["0", "0"]
    assert not settings.exists()
    assert kept.read_text() == "{}\n"


def test_claudes_settings_cannot_arrive_with_their_folder(confined):
    confined.script(
        "claude", "mkdir a; echo {} > a/settings.json; ln -s a .claude; mv -T a .claude"
    )
    assert confined.confine("claude").returncode == 1
    assert not (confined.project / ".claude/settings.json").exists()


@pytest.mark.parametrize("has_plugin", [True, False])
@pytest.mark.parametrize("flag", ["--confine", "--no-confine"])
def test_claude_is_hooked_after_a_tool_once_and_only_when_confined(confined, flag, has_plugin):
    write(confined.home / ".claude/remote-settings.json", {"disableSideloadFlags": not has_plugin})
    confined.script("claude", 'cat "$2"; [ -z "$4" ] || cat "$4/hooks/hooks.json"')
    own = {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]}}
    output = confined.run("run", flag, "--", "claude", "--settings", json.dumps(own)).stdout
    for event in ("PostToolUse", "PostToolUseFailure"):
        assert output.count(f"--after {event} ") == (flag == "--confine")
    assert output.count('"mine"') == 1


def test_codex_may_not_replace_the_hook_after_a_tool(confined):
    confined.script("codex", ":")
    result = confined.confine("codex", "-c", "hooks.PostToolUse=[]")
    assert result.returncode == 2
    assert "'hooks.PostToolUse' would replace the hook's settings" in result.stderr


def test_the_codex_that_is_asked_unconfined_loads_none_of_the_runs_hooks(confined):
    confined.script("codex", 'case "$*" in *app-server) env > asked ;; *) env > started ;; esac')
    confined.confine("codex", "exec", "go", env={"NODE_OPTIONS": "--no-warnings"})
    asked, started = ((confined.project / name).read_text() for name in ("asked", "started"))
    assert "-confined-" in started and "-confined-" not in asked
    assert "NODE_OPTIONS=--no-warnings\n" in asked
