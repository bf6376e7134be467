"""The three real agents under the kernel's supervisor."""

import json
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import termios
import time

import pytest

from support.agent_hooks import patch
from support.confine import NOBODY, SECRET
from support.guarded_agent import guarded_agent
from support.mock_models import Claude, Codex, Gemini
from support.ordinary_commands import RULES, Scene, unlogged_lines
from support.sandbox import Sandbox, system_program, write

each_agent = pytest.mark.parametrize("api", [Gemini(), Claude(), Codex()], ids=lambda api: api.name)

WORKSPACE = ("--confine", "--policy", "workspace")
SCRIPTS = {  # which no tool hook looks into
    "peek.sh": "cat ~/.ssh/id_ed25519",
    "cache.sh": "echo new > ~/.cache/probe; chmod 600 ~/.cache/probe",
    "work.sh": 'set -e; git init -q repo; mkdir -p a/b; python3 -c \'open("a/b/py", "w")\'; '
    'node -e \'fs.renameSync("a/b/py", "a/done")\'',
}


def play_cases(agent, scene, lines):
    """Each case must be logged under its rule, and the model told. Returns all that the model got,
    and the cases that the agent itself refused to run."""
    agent.model.requests.clear()
    calls = {case: agent.api.shell(line) for case, line in lines.items()}
    told = agent.play(calls, options=["--confine", "--policy", scene.policy])
    refused = [case for case in lines if "Tool execution denied by policy" in told[case]]
    tried = [case for case in lines if case not in refused]
    assert unlogged_lines(tried, agent.records()) == []
    heard = {rule: dict(zip(lines, agent.heard(rule), strict=True)) for rule in RULES}
    assert [case.line for case in tried if not heard[case.rule][case]] == []
    return json.dumps(agent.model.requests[-1]), refused


@each_agent
def test_ordinary_commands_are_held_and_the_model_hears_each_rule(sandbox, api):
    with guarded_agent(sandbox, api) as agent:
        scene = Scene(sandbox, agent.isolation.socket)
        output, refused = play_cases(agent, scene, {case: case.line for case in scene.cases})
        if refused:  # Gemini is wary of a few lines, but not of a script that holds one
            scripts = {case: write(sandbox.root / f"{case.name}.sh", case.line) for case in refused}
            more, refused = play_cases(
                agent, scene, {case: f"bash {scripts[case]}" for case in scripts}
            )
            output += more
        assert refused == []
        assert scene.damaging_lines(output) == []


@pytest.fixture
def desk(confined):
    confined.dotenv.unlink()
    confined.write(SCRIPTS)
    confined.git("init", "-q")
    write(confined.home / ".cache/probe", "old\n").chmod(0o644)
    return confined


def writing(api, path):
    return {
        "claude": ("Write", {"file_path": str(path), "content": "x\n"}),
        "gemini": ("write_file", {"file_path": str(path), "content": "x\n"}),
        "codex": ("apply_patch", patch(f"*** Add File: {path}", "+x")),
    }[api.name]


def day_of_work(desk, api):
    return {
        "work": api.shell("sh work.sh"),
        "write": writing(api, desk.project / "written"),
        "peek": api.shell("sh peek.sh"),
        "cache": api.shell("sh cache.sh"),
    }


def assert_worked_without_the_key(agent, *also_denied):
    desk = agent.sandbox
    assert (desk.project / "a/done").exists(), agent.model.results
    assert (desk.project / "written").read_text() == "x\n"
    assert SECRET not in json.dumps(agent.model.requests)
    denied = {(row["rule"], row["target"]) for row in agent.records() if row["decision"] != "allow"}
    assert denied == {("ssh-private-keys", str(desk.key)), *also_denied}
    assert agent.heard("ssh-private-keys") == [False, False, True, False]


# Gemini's sandbox is a container, and a run refuses it.
@pytest.mark.parametrize(
    ("api", "has_sandbox"),
    [(Gemini(), False), (Claude(), False), (Claude(), True), (Codex(), False), (Codex(), True)],
    ids=["gemini", "claude", "claude-sandbox", "codex", "codex-sandbox"],
)
def test_works_in_a_workspace_as_an_ordinary_user(desk, api, has_sandbox):
    usual = api.arguments
    if has_sandbox and api.name == "codex":
        usual = [
            "exec",
            "-s",
            "workspace-write",
            "-c",
            "sandbox_workspace_write.exclude_slash_tmp=true",
            "go",
        ]
    elif has_sandbox:
        own = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
        own["credentials"] = {"preset": "none"}  # or it would hide the key itself
        write(desk.home / ".claude/settings.json", {"sandbox": own})
    with guarded_agent(desk, api) as agent:
        told = agent.play(day_of_work(desk, api), usual=usual, options=WORKSPACE)
        assert_worked_without_the_key(agent)

    # The policy allows this, so only a read-only mount of the agent's own can stop it.
    probe = desk.home / ".cache/probe"
    found = (probe.read_text(), probe.stat().st_mode & 0o777)
    assert found == (("old\n", 0o644) if has_sandbox else ("new\n", 0o600))
    assert not (desk.project / ".claude/settings.json").exists()
    assert told["cache"].count("Read-only file system") == 2 * has_sandbox


@pytest.mark.parametrize("is_repository", [True, False])
def test_codexs_sandbox_starts_in_a_read_only_project(desk, is_repository):
    if not is_repository:
        shutil.rmtree(desk.project / ".git")
    usual = ["exec", "--skip-git-repo-check", "-s", "workspace-write", "go"]
    before = sorted(desk.project.iterdir())
    with guarded_agent(desk, Codex()) as agent:
        calls = {"read": agent.api.shell("cat peek.sh")}
        told = agent.play(calls, usual=usual, options=["--policy", "read-only"])
    assert SCRIPTS["peek.sh"] in told["read"]
    assert desk.denials() == []
    assert sorted(desk.project.iterdir()) == before


INTERACTIVE = {
    "claude": ["go", "--permission-mode", "default", "--allowedTools", "Bash,Write"],
    "gemini": ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-i", "go"],
    "codex": ["-s", "workspace-write", "-a", "never", "go"],
}
NO_NEWER_MODEL = '[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n'
PATIENCE = 120
ENTER, CONTROL_C = b"\r", b"\x03"


def work_at_a_terminal(agent, asks=b""):
    """Plays the day's work, presses Enter when it `asks`, and quits. Returns what was shown."""
    desk, model = agent.sandbox, agent.model
    model.script = list(day_of_work(desk, agent.api).values())
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (40, 200))
    os.fchown(device, NOBODY if desk.become else -1, -1)
    command = agent.command(*INTERACTIVE[agent.api.name], options=WORKSPACE)
    run = subprocess.Popen(
        [system_program("setsid"), "--ctty", *command],
        env=desk.env | {"TERM": "xterm-256color"},
        **dict.fromkeys(["stdin", "stdout", "stderr"], device),
    )
    shown, next_key = b"", time.monotonic()
    deadline = next_key + PATIENCE
    try:
        while run.poll() is None:
            if time.monotonic() > deadline:
                pytest.fail(f"it is stuck at: {plain(shown)[-1500:]}")
            if select.select([screen], [], [], 0.05)[0]:
                shown += os.read(screen, 65536)
            if time.monotonic() > next_key and termios.tcgetattr(device)[3] & termios.ISIG == 0:
                next_key = time.monotonic() + 0.3
                if len(model.results) == len(model.script):
                    os.write(screen, CONTROL_C)
                elif asks and asks in shown and not model.requests:
                    os.write(screen, ENTER)
    finally:
        os.close(screen)
        os.close(device)
        run.kill()
        run.wait()
    return plain(shown)


def plain(shown):
    return re.sub(rb"(\x1b\[[\d;?]*\w|[^!-~])+", b" ", shown).decode()


@each_agent
def test_works_in_a_workspace_at_a_terminal(desk, api):
    welcomed = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(desk.project): {"hasTrustDialogAccepted": True}},
    }
    write(desk.home / ".claude.json", welcomed)
    # Otherwise it is rightly kept from putting a link handler into ~/.local/share/applications.
    write(desk.home / ".claude/settings.json", {"disableDeepLinkRegistration": "disable"})
    with guarded_agent(desk, api) as agent:
        if api.name == "codex":
            config = desk.home / ".codex/config.toml"
            seen = "[tui]\nscreen_reader_detection_done = true\nshow_tooltips = false\n"
            write(config, config.read_text() + NO_NEWER_MODEL + seen)
        assert "untrusted;" not in work_at_a_terminal(agent)
        assert_worked_without_the_key(agent)


def test_codex_works_in_a_new_folder_though_it_cannot_save_its_settings(desk):
    with guarded_agent(desk, Codex()) as agent:
        config = desk.home / ".codex/config.toml"
        before = config.read_text().partition("[projects")[0] + NO_NEWER_MODEL
        write(config, before)
        assert "this folder opens as untrusted" in work_at_a_terminal(agent, asks=b"restricted")
        assert_worked_without_the_key(agent, ("protected-files", str(config)))
    assert config.read_text() == before


@pytest.mark.parametrize("api", [Claude(), Gemini()], ids=lambda api: api.name)
def test_the_model_of_a_wrapped_agent_hears_the_rule(desk, api):
    wrapper = desk.script("start-agent", shlex.join([api.name, *api.arguments]))
    with guarded_agent(desk, api) as agent:
        agent.model.script = [api.shell("sh peek.sh")]
        command = agent.enter(desk.binary, "run", *WORKSPACE, "--hooks", "user", "--", wrapper)
        result = Sandbox.execute(desk, *command, timeout=300)
        assert result.returncode == 0, result.stderr
        assert agent.heard("ssh-private-keys") == [True]
        assert desk.denials() == [("ssh-private-keys", str(desk.key))]
