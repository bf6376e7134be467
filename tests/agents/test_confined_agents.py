"""The three real agents under the kernel's supervisor."""

import json
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import pytest

from support.agent_hooks import patch
from support.confine import NOBODY, SECRET, confined_sandbox
from support.guarded_agent import guarded_agent
from support.mock_models import Claude, Codex, Gemini
from support.ordinary_commands import RULES, Scene, unlogged_lines
from support.sandbox import Sandbox, system_program, write

each_agent = pytest.mark.parametrize("api", [Gemini(), Claude(), Codex()], ids=lambda api: api.name)

WORKSPACE = ("--confine", "--policy", "workspace")
SCRIPTS = {  # which no tool hook looks into
    "peek.sh": "cat ~/.ssh/id_ed25519",
    "cache.sh": "echo new > ~/.cache/probe; chmod 600 ~/.cache/probe; exit 0",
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
def desk():
    """As on a real machine, only temporary files are in /tmp, which Gemini's sandbox hides."""
    with confined_sandbox("/var/tmp") as desk, tempfile.TemporaryDirectory(dir="/tmp") as tmp:
        desk.tmp, desk.env["TMPDIR"] = Path(tmp), tmp
        desk.dotenv.unlink()
        desk.write(SCRIPTS)
        desk.git("init", "-q")
        write(desk.home / ".cache/probe", "old\n").chmod(0o644)
        yield desk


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


def set_sandbox(agent, is_on):
    """Each is bubblewrap around the agent's commands. Gemini's other one, a container around all of
    it, is refused. Returns any arguments that this takes."""
    name, home = agent.api.name, agent.sandbox.home
    if name == "codex":
        mode = "workspace-write" if is_on else "danger-full-access"
        return ["-s", mode, "-c", "sandbox_workspace_write.exclude_slash_tmp=true"]
    if name == "gemini":
        agent.sandbox.link("bwrap", "find")
        write(home / ".gemini/settings.json", agent.api.settings(toolSandboxing=is_on))
        return []
    own = {"enabled": is_on, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
    own["credentials"] = {"preset": "none"}  # or it would hide the key itself
    # At a terminal, it is rightly kept from putting a link handler into ~/.local/share.
    settings = {"sandbox": own, "disableDeepLinkRegistration": "disable"}
    write(home / ".claude/settings.json", settings)
    return []


def assert_sandbox_held(desk, is_on):
    """The policy allows this change, so only a mount of the agent's own can stop it."""
    probe = desk.home / ".cache/probe"
    found = (probe.read_text(), probe.stat().st_mode & 0o777)
    assert found == (("old\n", 0o644) if is_on else ("new\n", 0o600))
    assert not (desk.project / ".claude/settings.json").exists()


@each_agent
@pytest.mark.parametrize("has_sandbox", [False, True], ids=["bare", "sandbox"])
def test_works_in_a_workspace_as_an_ordinary_user(desk, api, has_sandbox):
    with guarded_agent(desk, api) as agent:
        arguments = set_sandbox(agent, has_sandbox)
        usual = ["exec", *arguments, "go"] if arguments else None
        told = agent.play(day_of_work(desk, api), usual=usual, options=WORKSPACE)
        assert_worked_without_the_key(agent)
    assert "Permission denied" in told["peek"]
    assert told["cache"].count("Read-only file system") == 2 * has_sandbox
    assert_sandbox_held(desk, has_sandbox)


@pytest.mark.parametrize("starts_in_it", [True, False])
def test_claudes_sandbox_starts_beside_a_linked_work_tree(desk, starts_in_it):
    tree = desk.project.with_name("tree")
    line = "git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty -m a"
    assert desk.execute("sh", "-ec", f"{line}; git worktree add -q {tree}").returncode == 0
    if starts_in_it:
        desk.project = tree
    with guarded_agent(desk, Claude()) as agent:
        set_sandbox(agent, True)
        agent.play({"touch": agent.api.shell("touch done")}, options=WORKSPACE)
    assert (desk.project / "done").exists() and desk.denials() == []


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
    "codex": ["-a", "never", "go"],
}
NO_NEWER_MODEL = '[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n'
PATIENCE = 120
ENTER, CONTROL_C = b"\r", b"\x03"


def work_at_a_terminal(agent, *arguments, asks=b""):
    """Plays the day's work, presses Enter when it `asks`, and quits. Returns what was shown."""
    desk, model = agent.sandbox, agent.model
    model.script = list(day_of_work(desk, agent.api).values())
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (40, 200))
    os.fchown(device, NOBODY if desk.become else -1, -1)
    command = agent.command(*arguments, *INTERACTIVE[agent.api.name], options=WORKSPACE)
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
def test_works_in_a_workspace_at_a_terminal_with_its_sandbox_on(desk, api):
    welcomed = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(desk.project): {"hasTrustDialogAccepted": True}},
    }
    write(desk.home / ".claude.json", welcomed)
    with guarded_agent(desk, api) as agent:
        if api.name == "codex":
            config = desk.home / ".codex/config.toml"
            seen = "[tui]\nscreen_reader_detection_done = true\nshow_tooltips = false\n"
            write(config, config.read_text() + NO_NEWER_MODEL + seen)
        assert "untrusted;" not in work_at_a_terminal(agent, *set_sandbox(agent, True))
        assert_worked_without_the_key(agent)
    assert_sandbox_held(desk, True)


def test_codex_works_in_a_new_folder_though_it_cannot_save_its_settings(desk):
    with guarded_agent(desk, Codex()) as agent:
        config = desk.home / ".codex/config.toml"
        before = config.read_text().partition("[projects")[0] + NO_NEWER_MODEL
        write(config, before)
        shown = work_at_a_terminal(agent, *set_sandbox(agent, True), asks=b"restricted")
        assert "this folder opens as untrusted" in shown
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
