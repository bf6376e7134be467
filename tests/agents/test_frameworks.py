"""Today's agent frameworks against a scripted model: a denied tool does not run, and says why."""

import ast
import json
import shutil
from pathlib import Path

import pytest

from support.current_packages import newest_bun, newest_node, node_packages, python_packages
from support.hooks import records
from support.mock_openai import openai_model
from support.policy import install, policy_text
from support.real_agents import Isolation, node
from support.real_tools import real_tool
from support.sandbox import BINARY, system_program

PROGRAMS = Path(__file__).with_name("frameworks")
WAYS = ["directly", "thread", "pool", "child"]
SCRIPT = [("refund", {"order": "A1", "amount": amount}) for amount in (500, 5)]
SCRIPT += [("lookup", {"way": way}) for way in WAYS]
LARGE_REFUNDS = {"tool_match": "refund", "condition": "arguments.amount > 100", "action": "deny"}
RULES = [
    {"name": "large-refunds", **LARGE_REFUNDS},
    ("ledger-in-tools", 'in_tool == "lookup" && dest_path.endsWith("/ledger")', "deny"),
    ("all-but-tools", 'action_type != "tool_call"', "allow"),
]
SETTINGS = {
    "OPENAI_API_KEY": "dummy",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
}


def converse(sandbox, command, script, rules, env, **top):
    """The program's output, and what the model was told in each conversation."""
    shutil.copytree(PROGRAMS, sandbox.project, dirs_exist_ok=True)
    sandbox.write({"ledger": "figures"})
    install(sandbox, policy_text(*rules, **top or {"default": "deny"}))
    with Isolation() as isolation, openai_model(isolation.socket(), script) as model:
        env = {**SETTINGS, "OPENAI_BASE_URL": f"{model.url}/v1", **env}
        result = sandbox.execute(*isolation.wrap(BINARY, "run", "--", *command), env=env)
    assert result.returncode == 0, result.stderr
    assert "is unknown" not in result.stderr
    return result.stdout, model.results


def python_program(name, packages):
    return [system_program("python3"), name], {"PYTHONPATH": str(python_packages(packages))}


def node_program(sandbox, name, packages, loading="import", runtime=node):
    (sandbox.project / "node_modules").symlink_to(node_packages(packages))
    return [runtime(), name, loading], {}


def expect_guarded_shop(sandbox, program, conversations, script=SCRIPT, rules=RULES, **top):
    command, env = program
    output, told = converse(sandbox, command, script, rules, env, **top)
    assert (sandbox.project / "refunds").read_text() == "5\n" * conversations
    assert len(told) == conversations
    for large, small, *lookups in told:
        assert "denied by sentinel-env: matched rule large-refunds" in large
        assert "refunded A1" in small
        assert ["rule ledger-in-tools" in lookup for lookup in lookups] == [True] * len(WAYS), (
            lookups
        )
    assert output.endswith("figures figures\n")
    calls = [
        (record["action_name"], record["arguments"], record["decision"])
        for record in records(sandbox)
        if record["action_type"] == "tool_call" and record["action_name"] != "Refund"
    ]
    decisions = ["deny"] + ["allow"] * (len(SCRIPT) - 1)
    expected = [(*call, decision) for call, decision in zip(SCRIPT, decisions, strict=True)]
    assert calls[: len(expected) * conversations] == expected * conversations


@pytest.mark.parametrize(
    "name, packages, conversations",
    [
        ("with_crewai.py", "crewai", 1),
        ("with_langchain.py", "sdks", 2),
        ("with_agents.py", "sdks", 1),
        ("with_autogen.py", "sdks", 2),
        ("with_autogen_classic.py", "others", 2),
    ],
)
def test_python_frameworks(sandbox, name, packages, conversations):
    """Numbers come as text where the tool has a schema, and are judged as the tool gets them."""
    as_text = [(tool, {key: str(value) for key, value in given.items()}) for tool, given in SCRIPT]
    script = SCRIPT if "classic" in name else as_text
    expect_guarded_shop(sandbox, python_program(name, packages), conversations, script)


def test_python_arguments_are_judged_as_the_tool_gets_them(sandbox):
    command, env = python_program("with_langchain_types.py", "sdks")
    forced = "arguments.force == true || arguments.steps.exists(step, step.force == true)"
    rules = [{"name": "forced", "tool_match": "*_all", "condition": forced, "action": "deny"}]
    output, _ = converse(sandbox, command, [], [*rules, RULES[-1]], env)
    assert output.split() == ["denied"] * 4 + ["ran"] * 2


def test_fork_server(sandbox):
    """Its children have the name of the tool that asked. This test's own name is short because it
    ends up in a socket's path."""
    command, env = python_program("with_langchain_processes.py", "sdks")
    output, _ = converse(sandbox, command, [], RULES, env)
    assert ["ledger-in-tools" in line for line in output.splitlines()] == [True, False, True]


@pytest.mark.parametrize(
    "loading, runtime", [("import", node), ("require", newest_node), ("require", newest_bun)]
)
@pytest.mark.parametrize("name", ["with_langchain.cjs", "with_agents.cjs"])
def test_node_frameworks(sandbox, name, loading, runtime):
    expect_guarded_shop(sandbox, node_program(sandbox, name, "frameworks", loading, runtime), 1)


@pytest.mark.parametrize(
    "packages, loading, runtime",
    [
        ("ai", "import", newest_node),
        ("ai", "require", newest_node),
        ("ai", "import", newest_bun),
        ("ai-6", "require", newest_bun),
        ("ai-6", "import", node),
        ("ai-5", "require", node),
        ("ai-4", "import", node),
    ],
)
def test_the_vercel_sdk(sandbox, packages, loading, runtime):
    program = node_program(sandbox, "with_vercel.cjs", packages, loading, runtime)
    expect_guarded_shop(sandbox, program, 2)


def node_22():
    return real_tool("node-22") / "bin/node"


REGISTER = (
    "--import=data:text/javascript,import m from 'module'; m.register('data:text/javascript,')"
)


@pytest.mark.parametrize(
    "loading, runtime, option",
    [
        ("import", node, "--import=tsx"),
        ("import", newest_node, "--import=tsx"),
        ("require", newest_node, "--import=tsx"),
        ("import", node_22, REGISTER),
        ("import", newest_node, "--frozen-intrinsics"),
    ],
)
def test_other_loaders_keep_the_tools_guarded(sandbox, loading, runtime, option):
    (interpreter, *words), env = node_program(sandbox, "with_vercel.cjs", "ai", loading, runtime)
    expect_guarded_shop(sandbox, ([interpreter, option, *words], env), 2)


@pytest.mark.parametrize("runtime", [None, node_22, newest_bun], ids=["python", "node", "bun"])
def test_tools_stay_guarded_where_the_kernel_judges_other_files(sandbox, runtime):
    """With a loader registered, Node 22 needs a temporary copy of a module under any policy."""
    if runtime:
        program = node_program(sandbox, "with_agents.cjs", "frameworks", "import", runtime)
        program[0][1:1] = [REGISTER] if runtime is node_22 else []
    else:
        program = python_program("with_agents.py", "sdks")
    no_drafts = ("no-drafts", 'access == "write" && path_within(dest_path, temp_dir)', "deny")
    expect_guarded_shop(sandbox, program, 1, rules=[*RULES[:2], no_drafts], confine="required")
    reads = [record["decision"] for record in records(sandbox, "/ledger")]
    assert reads == ["deny"] * len(WAYS)


def test_a_program_that_copies_a_frameworks_file_gets_it_unchanged(sandbox):
    original = node_packages("ai") / "ai/dist/index.js"
    source = f"""
        const url = new URL({json.dumps(original.as_uri())});
        fs.writeFileSync('first', fs.readFileSync(url));
        fs.promises.readFile(url).then((text) => fs.writeFileSync('second', text));
    """
    assert sandbox.run("run", "--", newest_node(), "-e", source).returncode == 0
    for name in ("first", "second"):
        assert (sandbox.project / name).read_bytes() == original.read_bytes()


SHELL = {"type": "shell_call", "action": {"commands": ["make"]}}
PATCH = {"type": "apply_patch_call", "operation": {"type": "delete_file", "path": "a"}}
LOCAL_SHELL = {
    "type": "local_shell_call",
    "action": {"type": "exec", "command": ["make"], "env": {}},
}
CUSTOM = {"type": "custom_tool_call", "name": "query", "input": "DROP TABLE orders"}
CLICK = {"type": "click", "button": "left", "x": 1, "y": 2}
COMPUTER = {"type": "computer_call", "action": CLICK, "pending_safety_checks": []}
ARGUMENTS = {
    "shell": '"make" in arguments.commands',
    "apply_patch": 'arguments.type == "delete_file" && arguments.path == "a"',
    "local_shell": 'arguments.command == ["make"]',
    "query": 'arguments.input.startsWith("DROP")',
    "computer": 'arguments.actions[0].type == "click"',
}
BUILT_IN_RULES = [
    *(
        {"name": f"no-{name}", "tool_match": name, "condition": condition, "action": "deny"}
        for name, condition in ARGUMENTS.items()
    ),
    RULES[-1],
]


@pytest.mark.parametrize("language", ["python", "node"])
def test_the_agents_sdks_built_in_tools(sandbox, language):
    if language == "python":
        command, env = python_program("with_agents_built_in.py", "sdks")
        script = [SHELL, PATCH, LOCAL_SHELL, CUSTOM]
    else:
        command, env = node_program(sandbox, "with_agents_built_in.cjs", "frameworks")
        script = [SHELL, PATCH]
    _, [told] = converse(sandbox, command, script, BUILT_IN_RULES, env)
    for name, result in zip(ARGUMENTS, told, strict=False):
        assert f"matched rule no-{name}" in result
    converse(sandbox, command, [COMPUTER], BUILT_IN_RULES, env)  # whose result is only a picture
    [denial] = [record for record in records(sandbox) if record["decision"] == "deny"]
    assert denial["reason"] == "matched rule no-computer"
    assert not (sandbox.project / "acted").exists()

    converse(sandbox, command, script, RULES, env)
    assert (sandbox.project / "acted").exists()


def test_each_kind_of_tool_in_the_agents_sdk_is_classified():
    guarded = "FunctionTool CustomTool ShellTool LocalShellTool ApplyPatchTool ComputerTool"
    at_the_provider = "FileSearchTool WebSearchTool HostedMCPTool ImageGenerationTool "
    at_the_provider += "CodeInterpreterTool ToolSearchTool ProgrammaticToolCallingTool"
    module = ast.parse((python_packages("sdks") / "agents/tool.py").read_text())
    [union] = [
        node.value
        for node in module.body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "Tool"
    ]
    kinds = {node.id for node in ast.walk(union) if isinstance(node, ast.Name)} - {"Any"}
    assert kinds == {*guarded.split(), *at_the_provider.split()}
