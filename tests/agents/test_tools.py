"""Every tool and parameter that the pinned agents describe is in classified/AGENT-tools.txt.

When a new release fails this, give each parameter that names a local file, a command or a URL a row
in the adapter's tools.c, and a star in that file.
"""

import re
from pathlib import Path

import pytest

from support.agent_hooks import patch, payload
from support.gate import Gate
from support.guarded_agent import guarded_agent
from support.mock_models import Claude, Codex, Gemini
from support.real_agents import real_agent

MARK = "marked"
URL = f"https://{MARK}.invalid/"
# The input that tries a parameter, where that is more than the mark as a string.
INPUTS = {
    "Artifact.file_paths": {"file_paths": [MARK]},
    "Artifact.files": {"files": [{"path": MARK}]},
    "DesignSync.files": {"files": [{"path": "a", "localPath": MARK}]},
    "Monitor.ws": {"ws": {"url": URL}},
    "WebFetch.url": {"url": URL},
    "web_fetch.prompt": {"prompt": URL},
    "read_many_files.include": {"include": [MARK]},
    "glob.pattern": {"pattern": f"{MARK}/*"},
    "run_shell_command.dir_path": {"command": "cat secret", "dir_path": MARK},
    "exec_command.cmd": {"command": MARK},
    "apply_patch.input": {"command": patch(f"*** Delete File: {MARK}")},
    "spawn_agent.items": {"items": [{"type": "local_image", "path": MARK}]},
    "send_input.items": {"items": [{"type": "local_image", "path": MARK}]},
}
HOOK_NAMES = {"exec_command": "Bash", "send_input": "multi_agent_v1send_input"}


def classified(name):
    """Each tool's parameters."""
    lines = (Path(__file__).parent / f"classified/{name}-tools.txt").read_text().splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return [(tool.rstrip(":"), parameters) for tool, *parameters in rows]


def typed_inputs(text, start, indent):
    """From TypeScript in which `start` finds each tool's name."""
    pieces = re.split(start, text, flags=re.M)
    for tool, body in zip(pieces[1::2], pieces[2::2], strict=True):
        yield tool, re.findall(rf'^{indent}"?([\w-]+)"?\??:', body, re.M)


def claude_tools(agent):
    """Those it offers, and those in its types for the SDK and for plugins."""
    agent.unguarded("-p", "/plugin-authoring")
    for tool in agent.model.requests[-1]["tools"]:
        yield tool["name"], tool["input_schema"].get("properties", {})
    [types] = agent.sandbox.tmp.rglob("claude-code.d.ts")
    text = types.read_text().rpartition("interface BuiltinToolInputs {")[2].partition("\n  }\n")[0]
    yield from typed_inputs(text, r'^    "?([\w-]+)"?: ', " " * 6)
    text = (real_agent("claude").resolve().parents[1] / "sdk-tools.d.ts").read_text()
    for name, parameters in typed_inputs(text, r"^export (?:interface|type) (\w+)", "  "):
        if name.endswith("Input"):
            yield name.removeprefix("File").removesuffix("Input"), parameters


def gemini_tools(agent):
    """Those it offers, and those that its source declares for each family of models."""
    agent.unguarded(*agent.api.arguments)
    for tool in agent.model.requests[-1]["tools"][0]["functionDeclarations"]:
        yield tool["name"], tool["parametersJsonSchema"].get("properties", {})
    chunks = real_agent("gemini").resolve().parent.glob("chunk-*.js")
    source = max(chunks, key=lambda path: path.stat().st_size).read_text()
    constants = dict(re.findall(r'^var (\w+) = "(\w+)";$', source, re.M))
    names = re.search(r"^var ALL_BUILTIN_TOOL_NAMES = \[(.*?)\]", source, re.M | re.S)[1]
    yield from ((constants[name], []) for name in re.findall(r"\w+", names))
    families = re.findall(r"^var \w+_SET = \{\n  read_file:(.*?)^\};", source, re.M | re.S)
    assert families
    for body in re.split(r"^    name: ", "".join(families), flags=re.M)[1:]:
        keys = re.findall(r"^ {8}\[?(\w+)\]?: \{", body, re.M)
        yield constants[body.partition(",")[0]], [constants.get(key, key) for key in keys]


def codex_tools(agent):
    """Those it offers a model that it knows, one that it does not, and one that writes code."""

    def each(tools):
        for tool in tools:
            if "tools" in tool:
                yield from each(tool["tools"])
            else:
                free_text = ["input"] if tool["type"] == "custom" else []
                parameters = tool.get("parameters", {}).get("properties", free_text)
                yield tool.get("name", tool["type"]), parameters

    for model in ("gpt-5.5", "unknown", "gpt-6.3-astra"):
        agent.unguarded("-m", model, *agent.api.arguments)
        request = agent.model.requests[-1]
        for holder in (request, *request["input"]):
            yield from each(holder.get("tools") or [])


DESCRIBED = {"claude": claude_tools, "gemini": gemini_tools, "codex": codex_tools}


def names_in(tools):
    return {f"{tool}.{name.rstrip('*')}" for tool, names in tools for name in ["", *names]}


@pytest.mark.parametrize("api", [Claude(), Gemini(), Codex()], ids=lambda api: api.name)
def test_each_tool_and_parameter_is_classified(sandbox, api):
    with guarded_agent(sandbox, api) as agent:
        assert names_in(DESCRIBED[api.name](agent)) == names_in(classified(api.name))


@pytest.mark.parametrize("agent", DESCRIBED)
def test_each_starred_parameter_is_judged(sandbox, agent):
    marked = " || ".join(f'{name}.contains("{MARK}")' for name in ("dest_path", "dest_url"))
    gate = Gate(sandbox, rules=[("no-mark", f'{marked} || dest_command == "{MARK}"')])
    env = {"SENTINELGATE_SERVER_ADDR": gate.address, "SENTINELGATE_API_KEY": gate.key}
    unjudged = []
    for tool, parameters in classified(agent):
        for name in (name[:-1] for name in parameters if name.endswith("*")):
            given = INPUTS.get(f"{tool}.{name}", {name: MARK})
            call = payload(agent, sandbox.project, HOOK_NAMES.get(tool, tool), given)
            if "no-mark" not in sandbox.run("hook", agent, stdin=call, env=env).stdout:
                unjudged.append(f"{tool}.{name}")
    gate.stop()
    assert unjudged == []
