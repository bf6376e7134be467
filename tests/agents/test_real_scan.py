import json

import pytest

from support.agent_scan import RUNTIMES, Scanner, snapshot
from support.real_agents import Isolation, install_agents, node, real_agent
from support.real_tools import real_tool
from support.sandbox import system_program, write

VERSIONS = {"claude": "2.1.358 (Claude Code)", "codex": "codex-cli 0.177.4", "gemini": "0.72.0"}


@pytest.fixture
def isolation():
    with Isolation() as isolation:
        yield isolation


def test_the_namespace_has_loopback_alone(sandbox, isolation):
    script = "import socket, sys; socket.create_connection(('127.0.0.1', sys.argv[1]))"
    script += "; print(socket.if_nameindex())"
    with isolation.listen() as listener:
        command = [system_program("python3"), "-c", script, listener.getsockname()[1]]
        assert sandbox.execute(*isolation.wrap(*command)).stdout == "[(1, 'lo')]\n"


def test_real_agents_answer_and_leave_the_home_as_it_was(sandbox, isolation):
    install_agents(sandbox, *VERSIONS)
    for name in (".gemini/settings.json", ".claude/settings.json", ".claude.json"):
        write(sandbox.home / name, "{}")
    for name in VERSIONS:  # each sets itself up
        sandbox.execute(*isolation.wrap(sandbox.bin / name, "--version"))
    for name in (".codex/config.toml", ".cache/claude/a", ".config/configstore/a"):
        write(sandbox.home / name, "")
    before = snapshot(sandbox.home)
    agents = Scanner(sandbox, isolation).scan()
    for name, version in VERSIONS.items():
        assert agents[name] == {"available": True, "version": version}
    assert snapshot(sandbox.home) == before
    assert snapshot(sandbox.tmp) == {}

    sandbox.execute(*isolation.wrap(sandbox.bin / "codex", "--version"))
    assert snapshot(sandbox.home) != before


def test_claude_alone_needs_nothing_from_the_home(sandbox, isolation):
    install_agents(sandbox, "claude")
    assert Scanner(sandbox, isolation).scan()["claude"]["version"] == VERSIONS["claude"]
    assert snapshot(sandbox.home) == snapshot(sandbox.tmp) == {}


@pytest.mark.parametrize("pin", ["home/.config/mise/config.toml", "work/shop/.tool-versions"])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_an_agent_behind_a_mise_shim_works(sandbox, isolation, pin, is_wrapped):
    mise = real_tool("mise") / "bin/mise"
    data = sandbox.home / ".local/share/mise"
    links = {
        "installs/node/22.1.0/bin/node": node(),
        "installs/node/22.1.0/bin/codex": real_agent("codex"),
        "shims/codex": mise,
        "shims/node": mise,
    }
    for name, target in links.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).symlink_to(target)
    (sandbox.bin / "mise").symlink_to(mise)
    write(sandbox.root / pin, '[tools]\nnode = "22.1.0"\n' if "toml" in pin else "node 22.1.0\n")
    if is_wrapped:
        sandbox.script("codex", 'exec "$HOME/.local/share/mise/shims/codex" "$@"')
    before = snapshot(sandbox.home)
    agents = Scanner(sandbox, isolation).scan(env={"PATH": f"{sandbox.bin}:{data / 'shims'}"})
    assert agents["codex"] == {"available": True, "version": VERSIONS["codex"]}
    assert snapshot(sandbox.home) == before


def test_real_agents_that_the_bridge_lacks_are_only_reported(sandbox, isolation):
    install_agents(sandbox, *VERSIONS)
    sandbox.fake("1devtool-agent", '[{"id": "codex", "status": "detected"}]')
    program = Scanner(sandbox, isolation).program
    result = sandbox.execute(*program, "check", "--agents", "--format", "json")
    assert json.loads(result.stdout)["agents"]["unreachable"] == ["claude", "gemini"]
    detected = json.loads((sandbox.project / RUNTIMES).read_text())["detected"]
    assert [entry["runtime"] for entry in detected] == ["codex"]
