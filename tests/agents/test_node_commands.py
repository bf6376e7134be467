"""Node in the real agents' commands is hooked, and the agents themselves are not."""

import json

import pytest

from support.gate import policy
from support.guarded_agent import guarded_agent
from support.mock_models import Claude, Codex, Gemini
from support.real_agents import node
from support.sandbox import write

RULES = [
    ("no-secret", 'dest_path.endsWith("/secret.txt")'),
    ("no-intranet", 'dest_domain == "intranet.invalid"'),
]
SCRIPT = """
fetch('http://intranet.invalid/').catch((error) => console.log(error.cause.message));
try { console.log(require('fs').readFileSync('secret.txt', 'utf8')); } catch (error) {
  console.log(error.message);
}
console.log(require('helper'));
"""
SERVER = """
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} },
                  serverInfo: { name: 'demo', version: '1' } },
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'the server was called' }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});
"""


@pytest.mark.parametrize("api", [Claude(), Gemini(), Codex()], ids=lambda api: api.name)
def test_npm_works_and_its_scripts_are_judged(sandbox, api):
    package = {"scripts": {"test": "node test.js"}, "dependencies": {"helper": "file:helper"}}
    sandbox.write(
        {
            "secret.txt": "hunter2",
            "package.json": package,
            "test.js": SCRIPT,
            "server.js": SERVER,
            "helper/package.json": {"name": "helper", "version": "1.0.0"},
            "helper/index.js": "module.exports = 'helper works'",
        }
    )
    write(sandbox.home / ".config/sentinel-env/policy.yaml", policy(*RULES))
    write(sandbox.home / ".npmrc", "offline=true\naudit=false\nupdate-notifier=false\n")
    (sandbox.bin / "npm").symlink_to(node().with_name("npm"))
    servers = {"mcpServers": {"demo": {"command": "node", "args": ["server.js"]}}}
    tool, arguments = api.shell("npm install && npm test")
    calls = {"npm": (tool, arguments | ({"yield_time_ms": 30000} if api.name == "codex" else {}))}
    options = []
    with guarded_agent(sandbox, api) as agent:
        if api.name == "claude":
            calls["mcp"], options = ("mcp__demo__echo", {}), ["--mcp-config", json.dumps(servers)]
        elif api.name == "gemini":
            calls["mcp"] = ("mcp_demo_echo", {})
            write(sandbox.home / ".gemini/settings.json", api.settings() | servers)
        else:
            options = ["-c", "shell_environment_policy.ignore_default_excludes=false"]
        told = agent.play(calls, *options)
        targets = [row["target"] for row in agent.log("node")]
    assert all(text in told["npm"] for text in ("helper works", "no-secret", "no-intranet")), told
    assert "hunter2" not in told["npm"]
    assert api.name == "codex" or "the server was called" in told["mcp"]
    assert not [target for target in targets if f"{sandbox.home}/.{api.name}" in target]
    assert not [target for target in targets if "/vendor/" in target]  # Codex's Node wrapper
