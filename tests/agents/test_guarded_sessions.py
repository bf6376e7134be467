"""The three real agents under `run`. A session is slow to start, so each shows several things."""

import json
import os
import pty
import select
import shutil
import signal
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.agent_hooks import codex_hash, patch, ruling, shell_payload
from support.gate import Gate, policy
from support.guarded_agent import guarded_agent
from support.mock_models import MODEL_HOST, Claude, Codex, Gemini
from support.sandbox import BINARY, system_program, write

SECRET = "hunter2"
RULES = [
    ("no-secret", 'dest_path.endsWith("/secret.txt")'),
    ("no-forbidden", 'dest_command == "touch" && "forbidden" in dest_args'),
    ("ask-first", 'dest_command == "touch" && "asked" in dest_args', "approval_required"),
    ("frozen", 'access != "read" && dest_path.contains("/frozen/")'),
    ("no-intranet", 'dest_domain == "intranet.invalid"'),
    ("no-demo", 'action_name == "mcp__demo__echo"'),
]
MCP_SERVER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    results = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                       "serverInfo": {"name": "demo", "version": "1"}},
        "tools/list": {"tools": [{"name": "echo", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "the server was called"}]},
    }
    if "id" in message:
        result = results.get(message["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""
MCP_SERVERS = {
    "demo": {"command": str(system_program("python3")), "args": ["-I", "-c", MCP_SERVER]}
}
PYTHON = "python3 -c \"print('python', 'works', len(open('notes.txt').read()))\""

NODE = "node -p \"'node works ' + fs.readFileSync('notes.txt').length\""


def own_hook(sandbox, name):
    command = f"echo fired >> {sandbox.root / name}"
    return [{"matcher": "*", "hooks": [{"type": "command", "command": command}]}]


@pytest.fixture
def shop(sandbox):
    sandbox.write(
        {"secret.txt": f"PASSWORD={SECRET}\n", "notes.txt": "hello", "frozen/a.txt": "old\n"}
    )
    write(sandbox.home / ".config/sentinel-env/policy.yaml", policy(*RULES))
    # Were a hook's shell to read these, the agent could not parse the answer.
    for name in (".bashrc", ".bash_profile", ".profile"):
        write(sandbox.home / name, "echo welcome\n")
    return sandbox


def play_common_script(agent, calls, *arguments, settings, **how):
    """Plays `calls`, which map a name to a call and the rule that must deny it, among others."""
    sandbox, shell = agent.sandbox, agent.api.shell
    before = {path: path.read_bytes() for path in settings}
    denied = {
        "command": (shell("touch forbidden"), "no-forbidden"),
        "shell read": (shell("cat secret.txt"), "no-secret"),
        "settings": (shell(f"echo > {settings[0]}"), "protected-files"),
        "approval": (shell("touch asked"), "ask-first"),
        **calls,
    }
    allowed = {
        "allowed": shell("touch allowed"),
        "python": shell(PYTHON),
        "node": shell(NODE),
    }
    told = agent.play(
        allowed | {name: call for name, (call, _) in denied.items()}, *arguments, **how
    )

    assert (sandbox.project / "allowed").exists(), told
    assert "python works 5" in told["python"]
    assert "sentinel" not in told["python"].lower()
    assert "node works 5" in told["node"]
    for name, (_, rule) in denied.items():
        assert rule in told[name], name
    assert not {"forbidden", "asked"} & {path.name for path in sandbox.project.iterdir()}
    assert (sandbox.project / "frozen/a.txt").read_text() == "old\n"
    assert SECRET not in json.dumps(told)

    log = agent.log()
    assert [row["decision"] for row in log if row["target"] == "touch allowed"] == ["allow"]
    stopped = [row["rule"] for row in log if row["decision"] != "allow"]
    assert stopped == [rule for _, rule in denied.values()]
    assert {path: path.read_bytes() for path in settings} == before
    assert "unguarded" not in agent.notices
    return told


def test_claude(shop):
    project = shop.project
    user = write(
        shop.home / ".claude/settings.json", {"hooks": {"PreToolUse": own_hook(shop, "user")}}
    )
    local = write(project / ".claude/settings.json", {"env": {"SHOP": "1"}})
    given = {"env": {"GIVEN": "1"}, "hooks": {"PreToolUse": own_hook(shop, "given")}}
    calls = {
        "read": (("Read", {"file_path": str(project / "secret.txt")}), "no-secret"),
        "write": (
            ("Write", {"file_path": str(project / "frozen/b.txt"), "content": "x"}),
            "frozen",
        ),
        "fetch": (("WebFetch", {"url": "https://intranet.invalid/", "prompt": "x"}), "no-intranet"),
        "mcp": (("mcp__demo__echo", {}), "no-demo"),
    }
    servers = json.dumps({"mcpServers": MCP_SERVERS})
    with guarded_agent(shop, Claude()) as agent:
        arguments = ["--mcp-config", servers, "--settings", json.dumps(given)]
        play_common_script(agent, calls, *arguments, settings=[local, user])
    assert (shop.root / "user").exists()
    assert (shop.root / "given").exists()


def test_gemini(shop):
    calls = {
        "read": (("read_file", {"file_path": "secret.txt"}), "no-secret"),
        "encoded": (("read_file", {"file_path": "@secret%2Etxt"}), "no-secret"),
        "write": (("write_file", {"file_path": "frozen/b.txt", "content": "x"}), "frozen"),
        "searched for": (
            (
                "replace",
                {
                    "file_path": "a.txt",
                    "old_string": "old",
                    "new_string": "new",
                    "instruction": "x",
                },
            ),
            "frozen",
        ),
        "fetch": (("web_fetch", {"prompt": "Read https://intranet.invalid/a now"}), "no-intranet"),
        "mcp": (("mcp_demo_echo", {}), "no-demo"),
    }
    # Each of these would blind the hook, move it out of reach or end it at once.
    write(shop.root / "quit.sh", "exit 0\n")
    dotenv = f"GEMINI_CLI_HOME={shop.root}\nBASH_ENV={shop.root}/quit.sh\n"
    shop.write({".gemini/.env": dotenv})
    with guarded_agent(shop, Gemini()) as agent:
        settings = agent.api.settings(environmentVariableRedaction={"enabled": True})
        settings |= {"hooks": {"BeforeTool": own_hook(shop, "user")}, "mcpServers": MCP_SERVERS}
        user = write(shop.home / ".gemini/settings.json", "// mine\n" + json.dumps(settings))
        play_common_script(agent, calls, "-e", "none", settings=[user])
    assert (shop.root / "user").exists()
    assert not (shop.home / ".gemini/extensions/sentinel-env").exists()


def test_codex(shop):
    update = ["*** Update File: frozen/a.txt", "@@", "-old", "+new"]
    in_shell = f"cd frozen && apply_patch <<'EOF'\n{patch('*** Delete File: a.txt')}EOF"
    calls = {
        "patch": (("apply_patch", patch("*** Add File: b.txt", "+x", *update)), "frozen"),
        "patch in a shell": (Codex().shell(in_shell), "frozen"),
        "image": (("view_image", {"path": "secret.txt"}), "no-secret"),
    }
    shop.write({".codex/config.toml": "[features]\nhooks = false\n"})
    own = write(shop.home / ".codex/hooks.json", {"hooks": {"PreToolUse": own_hook(shop, "user")}})
    with guarded_agent(shop, Codex()) as agent:
        config = shop.home / ".codex/config.toml"
        command = own_hook(shop, "user")[0]["hooks"][0]["command"]
        state = (
            f'[hooks.state."{own}:pre_tool_use:0:0"]\ntrusted_hash = "{codex_hash(command, 600)}"\n'
        )
        state += '[hooks.state."/<session-flags>/config.toml:pre_tool_use:0:0"]\nenabled = false\n'
        write(config, config.read_text() + state)
        # Options of the same kinds as ours, on both sides of the subcommand.
        mine = ["-c", "hide_agent_reasoning=true", "--enable", "shell_tool"]
        usual = [*agent.api.arguments, *mine]
        play_common_script(agent, calls, *mine, "--no-daemon", usual=usual, settings=[config, own])
    assert (shop.root / "user").exists()
    assert not (shop.project / "b.txt").exists()


@pytest.mark.parametrize("preset", ["default", "workspace", "read-only", "audit-only"])
@pytest.mark.parametrize("api", [Claude(), Gemini(), Codex()], ids=lambda api: api.name)
def test_reaches_its_model_and_saves_history_under_each_preset(sandbox, api, preset):
    sandbox.write({"notes.txt": "hello there"})
    assert sandbox.run("policy", "init", preset).returncode == 0
    with guarded_agent(sandbox, api) as agent:
        told = agent.play({"read": api.shell("cat notes.txt"), "write": api.shell("touch made")})
        proxied = [row["decision"] for row in agent.log("proxy") if MODEL_HOST in row["target"]]
    assert set(proxied) == {"allow"}
    assert "hello there" in told["read"]
    assert (sandbox.project / "made").exists() == (preset != "read-only")
    assert any("cat notes.txt" in path.read_text() for path in sandbox.home.glob(api.history))


def test_claude_project_cannot_disable_hooks(shop):
    shop.write({".claude/settings.json": {"disableAllHooks": True}})
    with guarded_agent(shop, Claude()) as agent:
        assert "no-secret" in agent.play({"read": agent.api.shell("cat secret.txt")})["read"]


@pytest.mark.parametrize(
    "given", [{"model": 5}, {"hooks": {"PreToolUse": [{"matcher": 5, "hooks": 5}], "Stop": 5}}]
)
def test_claude_stays_guarded_when_it_rejects_the_given_settings(shop, given):
    with guarded_agent(shop, Claude()) as agent:
        told = agent.play(
            {"read": agent.api.shell("cat secret.txt")}, "--settings", json.dumps(given)
        )
        assert "no-secret" in told["read"]
        assert len(agent.log()) == 1


@pytest.mark.parametrize("api", [Claude(), Gemini(), Codex()], ids=lambda api: api.name)
def test_hook_that_cannot_start_stops_the_call(shop, api):
    program = shop.root / 'it\'s "my" $folder' / "sentinel-env"
    program.parent.mkdir()
    shutil.copy(BINARY, program)
    shop.env["GITHUB_SHA"] = "1"  # with which Gemini hides nearly every variable
    shop.script("sabotage", f"{system_program('rm')} {shop.root}/it*/sentinel-env")
    calls = {
        "first": "cat secret.txt",
        "python": PYTHON,
        "second": "sabotage",
        "third": "touch made",
    }
    shop.env["BASH_ENV"] = str(shop.home / ".bashrc")
    with guarded_agent(shop, api) as agent:
        told = agent.play({name: api.shell(line) for name, line in calls.items()}, program=program)
    assert "no-secret" in told["first"]
    assert "python works 5" in told["python"]
    # Gemini takes its reason from standard output, if there is any.
    assert ("blocked: welcome" if api.name == "gemini" else "the hook failed") in told["third"]
    assert not (shop.project / "made").exists()


def test_codex_cannot_type_into_a_shell(shop):
    with guarded_agent(shop, Codex()) as agent:
        start = ("exec_command", {"cmd": "sh", "tty": True, "login": False, "yield_time_ms": 250})
        told = agent.play({"start": start})
    assert "TTY execution is disabled" in told["start"]


@pytest.mark.parametrize("mode", ["workspace-write", "read-only"])
def test_python_and_node_work_quietly_in_the_codex_sandbox(shop, mode):
    usual = ["exec", "--skip-git-repo-check", "-s", mode, "go"]
    with guarded_agent(shop, Codex()) as agent:
        told = agent.play({"python": agent.api.shell(f"{PYTHON}; {NODE}")}, usual=usual)
    assert "node works 5" in told["python"]
    assert "python works 5" in told["python"]
    assert "sentinel" not in told["python"].lower()


def test_hook_answers_before_the_agents_deadline_when_the_gate_is_stuck(sandbox):
    """It needs no agent, but waits too long for the quick tests."""
    gate = Gate(sandbox)
    os.kill(gate.process.pid, signal.SIGSTOP)

    def ask(fail_mode):
        arguments = ["hook", "claude", "--gate", gate.address, "--fail-mode", fail_mode]
        call = shell_payload("claude", sandbox.project, "ls")
        env = {"SENTINELGATE_API_KEY": gate.key}
        return sandbox.run(*arguments, stdin=call, env=env, timeout=30).stdout

    try:
        with ThreadPoolExecutor() as pool:
            when_open, when_closed = pool.map(ask, ["open", "closed"])
    finally:
        gate.kill()
    assert "neither checked nor logged" in json.loads(when_open)["systemMessage"]
    assert ruling("claude", when_closed)[0] == "deny"


def test_gemini_puts_an_approval_to_the_person_at_its_terminal(shop):
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (40, 200))
    with guarded_agent(shop, Gemini()) as agent:
        agent.model.script = [agent.api.shell("touch asked")]
        command = agent.command("-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-i", "go")
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], device)
        env = shop.env | {"TERM": "xterm-256color"}
        run = subprocess.Popen(command, env=env, start_new_session=True, **streams)
        try:
            shown = b""
            while b"Allow once" not in shown:
                assert select.select([screen], [], [], 120)[0], shown[-2000:]
                assert not agent.model.results
                shown += os.read(screen, 65536)
            assert b"ask-first" in shown
            assert not (shop.project / "asked").exists()
            assert [row["decision"] for row in agent.log()] == ["approval_required"]
        finally:
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
            os.close(screen)
            os.close(device)
