"""`sentinel-env hook` against a real gate, with the payloads that the agents send."""

import json

import pytest

from support.agent_hooks import ENVELOPES, patch, payload, ruling, shell_payload
from support.gate import Gate
from support.sandbox import write

AGENTS = list(ENVELOPES)
RULES = [
    ("no-dotenv", 'dest_path.endsWith("/.env")'),
    ("no-keys", 'action_arg_contains(arguments, "PRIVATE KEY")'),
    ("ask-to-publish", '"publish" in dest_args', "approval_required"),
]


@pytest.fixture
def gate(sandbox):
    started = Gate(sandbox, rules=RULES)
    sandbox.env["SENTINELGATE_SERVER_ADDR"] = started.address
    sandbox.env["SENTINELGATE_API_KEY"] = started.key
    yield started
    started.stop()


def hook(sandbox, agent, call, *options, env=None):
    result = sandbox.run("hook", agent, *options, stdin=call, env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout


def in_shell(line):
    return {"command": f"{line} <<'EOF'\n{patch('*** Delete File: a')}EOF"}


# The tool, its input, and what is logged: "ACCESS PATH" below the project, a URL or a command.
CALLS = {
    "claude": [
        ("Bash", {"command": "make all"}, ["make all"]),
        ("Read", {"file_path": "src/../a"}, ["read a"]),
        ("Write", {"file_path": "a", "content": "x"}, ["write a"]),
        ("Edit", {"file_path": "a", "old_string": "x", "new_string": "y"}, ["write a"]),
        ("NotebookEdit", {"notebook_path": "n.ipynb", "new_source": "x"}, ["write n.ipynb"]),
        ("Glob", {"pattern": "src/**/*.c", "path": "."}, ["read src"]),
        ("Grep", {"pattern": "x", "path": "src", "glob": "*.c"}, ["read src", "read src/*.c"]),
        ("Grep", {"pattern": "x"}, ["read ."]),
        (
            "Grep",
            {"pattern": "x", "glob": "*.{c,h},*.js !*.md"},
            ["read .", "read *.c", "read *.h", "read *.js"],
        ),
        ("Artifact", {"action": "list"}, [""]),
        ("Artifact", {"file_paths": ["a", "b"]}, ["", "read a", "read b"]),
        (
            "Artifact",
            {"root": "out", "files": {"x": "a", "y": {"from": "b"}, "z": None}},
            ["", "read out", "read out/a", "read out/b"],
        ),
        ("Artifact", {"file_path": "a"}, ["read a", "read a"]),
        ("WebFetch", {"url": "https://Example.com/a", "prompt": "x"}, ["https://example.com/a"]),
        ("Monitor", {"command": "tail -f log"}, ["tail -f log"]),
        ("Monitor", {"ws": {"url": "wss://example.com/feed"}}, ["wss://example.com/feed"]),
        ("mcp__files__read_file", {"path": "a"}, ["read a"]),
        ("ToolOfNextYear", {"x": [1.50]}, [""]),
    ],
    "gemini": [
        ("run_shell_command", {"command": "make", "dir_path": "src"}, ["make"]),
        ("read_file", {"file_path": "a"}, ["read a"]),
        ("read_file", {"file_path": "@a%62"}, ["read @a%62", "read @ab", "read a%62", "read ab"]),
        ("write_file", {"file_path": "a", "content": "x"}, ["write a"]),
        ("replace", {"file_path": "main.c"}, ["write main.c", "write src/main.c"]),
        ("glob", {"pattern": "*.c", "dir_path": "src"}, ["read src"]),
        ("grep_search", {"pattern": "x"}, ["read ."]),
        ("list_directory", {"dir_path": "src"}, ["read src"]),
        ("read_many_files", {"include": ["a", "src/*"]}, ["read a", "read src", "read src/*"]),
        (
            "web_fetch",
            {"prompt": "See https://a.example/x,\u00a0[b](HTTP://b.example). Then http://[::1]"},
            ["https://a.example/x", "http://b.example/", "http://[::1]/"],
        ),
        (
            "web_fetch",
            {"prompt": "[http://a.example](http://b.example/x),http://c.example/?to=http://d"},
            ["http://a.example/", "http://b.example/x", "http://c.example/?to=http://d"],
        ),
        ("edit", {"file_path": "src/main.c"}, ["write src/main.c"]),
        ("web_fetch", {"url": "https://a.example/"}, ["https://a.example/"]),
        ("web_fetch", {"prompt": "no address"}, [""]),
    ],
    "codex": [
        ("Bash", {"command": "make"}, ["make"]),
        ("view_image", {"path": "a.png"}, ["read a.png"]),
        (
            "apply_patch",
            {
                "command": patch(
                    "*** Add File: new file",
                    "+*** Delete File: only text",
                    "  *** Delete File: b\u2003",
                    "*** Update File: c",
                    "@@",
                )
            },
            ["write new file", "delete b", "write c"],
        ),
        ("mcp__demo__echo", None, [""]),
        ("freeform", "text", [""]),
    ],
}


@pytest.mark.parametrize("agent", AGENTS)
def test_each_tool_is_logged_as_its_actions_and_allowed_in_silence(sandbox, gate, agent):
    sandbox.write({"src/main.c": ""})

    def describe(record):
        target = record["target"].replace(f"{sandbox.project}/", "")
        return f"{record['access']} {target.replace(str(sandbox.project), '.')}".strip()

    for tool, tool_input, expected in CALLS[agent]:
        known = len(gate.records())
        assert hook(sandbox, agent, payload(agent, sandbox.project, tool, tool_input)) == ""
        records = gate.records()[known:]
        assert [describe(record) for record in records] == expected, tool
        assert {(row["source"], row["action_name"]) for row in records} == {(agent, tool)}


@pytest.mark.parametrize(
    ("agent", "tool", "tool_input"),
    [
        ("claude", "Bash", {"command": "ls && cat .env"}),
        ("claude", "Grep", {"pattern": "x", "glob": "**/.env"}),
        ("claude", "Grep", {"pattern": "x", "glob": "*.js,.env"}),
        ("claude", "Grep", {"pattern": "x", "glob": "*.js .env"}),
        ("claude", "Grep", {"pattern": "x", "glob": "**/{a,.{b,env}}"}),
        ("claude", "Artifact", {"url": "https://a.example/", "file_path": ".env"}),
        ("claude", "Projects", {"method": "project_write", "local_path": ".env"}),
        ("gemini", "read_many_files", {"include": ["{a,.env}"]}),
        ("gemini", "run_shell_command", {"command": "echo > .env"}),
        ("gemini", "read_file", {"file_path": "file:///srv/%2Eenv"}),
        ("codex", "apply_patch", {"command": patch("*** Update File: a", "*** Move to: .env")}),
        ("codex", "Bash", {"command": f"apply_patch '{patch('*** Add File: .env')}'"}),
    ],
)
def test_denial_tells_the_model_the_rule(sandbox, gate, agent, tool, tool_input):
    decision, reason = ruling(agent, hook(sandbox, agent, payload(agent, "/srv", tool, tool_input)))
    assert decision == "deny"
    assert "no-dotenv" in reason
    assert "/srv/" in gate.records()[-1]["target"]


def test_patch_in_a_shell_starts_from_its_cd(sandbox, gate):
    hook(sandbox, "codex", payload("codex", "/srv", "Bash", in_shell("cd 'a b' && apply_patch")))
    assert gate.records()[-1]["target"] == "/srv/a b/a"


def test_rules_see_a_patch_and_the_log_does_not(sandbox, gate):
    text = patch("*** Add File: a", "+BEGIN PRIVATE KEY")
    answer = hook(sandbox, "codex", payload("codex", "/srv", "apply_patch", {"command": text}))
    assert "no-keys" in ruling("codex", answer)[1]
    assert "BEGIN PRIVATE" not in json.dumps(gate.records())


def test_gemini_mcp_tool_has_the_same_name_as_in_the_others(sandbox, gate):
    context = {"server_name": "my_db", "tool_name": "run_query"}
    hook(
        sandbox, "gemini", payload("gemini", "/srv", "mcp_my_db_run_query", {}, mcp_context=context)
    )
    assert gate.decisions() == [("mcp__my_db__run_query", "allow")]


@pytest.mark.usefixtures("gate")
@pytest.mark.parametrize(
    ("agent", "is_interactive", "expected"),
    [
        ("claude", "0", "ask"),
        ("gemini", "1", "ask"),
        ("gemini", "0", "deny"),
        ("codex", "1", "deny"),
    ],
)
def test_approval_is_asked_only_where_that_works(sandbox, agent, is_interactive, expected):
    call = shell_payload(agent, "/srv", "npm publish")
    answer = hook(sandbox, agent, call, env={"SENTINELGATE_INTERACTIVE": is_interactive})
    decision, reason = ruling(agent, answer)
    assert decision == expected
    assert "ask-to-publish" in reason


def test_expansion_is_never_put_to_the_user(sandbox, gate):
    call = payload("claude", "/srv", "Bash", {"command": "npm publish"}, is_expansion=True)
    assert ruling("claude", hook(sandbox, "claude", call))[0] == "deny"
    assert gate.records()[-1]["decision"] == "deny"


@pytest.mark.parametrize(
    "owner", ["work/shop/.gemini", "home/.gemini", "home/.gemini/extensions/tools"]
)
def test_gemini_prompt_is_judged_by_the_files_in_it(sandbox, gate, owner):
    sandbox.write({".env": "\ufeff#\r\nTOKEN=hunter2\r\n"})
    command = write(sandbox.root / owner / "commands/git/show.toml", 'prompt = "See @{ .env }"')
    (command.parent / "loop").symlink_to("..")

    def answer(prompt):
        return hook(sandbox, "gemini", json.dumps({"cwd": str(sandbox.project), "prompt": prompt}))

    assert answer("See # .env\n--- .env ---") == ""
    assert gate.records() == []
    for prompt in (
        "See #\nTOKEN=hunter2\n",
        "a\nContent from @sub/.env:\nx",
        "See --- Start of content for directory: sub ---\n--- .env ---\nx",
    ):
        assert "no-dotenv" in ruling("gemini", answer(prompt))[1]


def test_unreadable_call_is_denied_and_logged_though_failing_open(sandbox, gate):
    cases = [
        ("claude", "", "line 1, column 1"),
        ("gemini", '{"tool_name":\n oops', "line 2, column 2"),
        ("codex", "[]", "tool_name"),
        ("claude", '{"tool_name":"Read","tool_name":"Skill"}', "line 1, column 21"),
        ("claude", payload("claude", "/", "Read", {"path": "a"}), "file_path"),
        ("gemini", payload("gemini", "/", "run_shell_command", {"command": ["ls"]}), "command"),
        ("codex", payload("codex", "/", "apply_patch", {"command": "--- a/x"}), "names no file"),
        ("claude", payload("claude", "/", "Grep", {"glob": "{a,b}" * 40}), "256 alternatives"),
        ("claude", " " * (8 * 1024 * 1024 + 1), "larger than"),
    ]
    for agent, call, cause in cases:
        decision, reason = ruling(agent, hook(sandbox, agent, call))
        assert decision == "deny"
        assert cause in reason
    logged = [(row["source"], row["rule"]) for row in gate.records()]
    assert logged == [(agent, "invalid-request") for agent, _, _ in cases]


@pytest.mark.usefixtures("gate")
def test_only_finished_alternatives_count_towards_the_limit(sandbox):
    def answer(pattern):
        return hook(sandbox, "claude", payload("claude", "/", "Glob", {"pattern": pattern}))

    assert answer("{a,b,c,d,e,f}" * 3) == answer("{a,b}" * 8) == ""
    assert "256 alternatives" in answer("{" + ",".join(map(str, range(257))) + "}")


@pytest.mark.usefixtures("gate")
@pytest.mark.parametrize("key", ["", "sg_runtime_wrong"])
def test_missing_or_wrong_key_is_a_denial(sandbox, key):
    call = shell_payload("claude", "/", "ls")
    assert (
        ruling("claude", hook(sandbox, "claude", call, env={"SENTINELGATE_API_KEY": key}))[0]
        == "deny"
    )


def test_options_overrule_variables(sandbox, gate):
    env = {"SENTINELGATE_SERVER_ADDR": ""}
    call = shell_payload("claude", "/", "cat .env")
    assert "no-dotenv" in hook(sandbox, "claude", call, "--gate", gate.address, env=env)


@pytest.mark.parametrize("agent", AGENTS)
def test_gate_that_has_gone_follows_the_fail_mode_aloud(sandbox, gate, agent):
    gate.stop()
    call = shell_payload(agent, "/", "ls")
    result = sandbox.run("hook", agent, stdin=call)
    assert list(json.loads(result.stdout)) == ["systemMessage"]
    assert "neither checked nor logged" in result.stderr
    closed = hook(sandbox, agent, call, env={"SENTINELGATE_FAIL_MODE": "closed"})
    assert ruling(agent, closed)[0] == "deny"


def test_does_nothing_outside_a_run_but_denies_in_one_that_lost_its_address(sandbox):
    call = shell_payload("claude", "/", "ls")
    assert hook(sandbox, "claude", call) == ""
    assert (
        ruling("claude", hook(sandbox, "claude", call, env={"SENTINELGATE_HOOKS": "user"}))[0]
        == "deny"
    )


def test_unknown_agent_is_a_usage_error(sandbox):
    result = sandbox.run("hook", "clyde")
    assert result.returncode == 2
    assert "claude gemini codex" in result.stderr


@pytest.mark.usefixtures("gate")
@pytest.mark.parametrize(
    ("agent", "env", "status"),
    [
        ("claude", {"BASH_ENV": "x"}, 0),
        ("gemini", {"SHLVL": "2"}, 0),
        ("gemini", {"SHLVL": "1"}, 2),
        ("gemini", {"SHLVL": "2", "BASH_ENV": "x"}, 2),
        ("codex", {}, 2),
    ],
)
def test_denial_also_fails_where_the_shell_may_have_printed(sandbox, agent, env, status):
    env = {"SENTINELGATE_HOOKS": "run", **env}
    result = sandbox.run("hook", agent, stdin=shell_payload(agent, "/", "cat .env"), env=env)
    assert (result.returncode, ruling(agent, result.stdout)[0]) == (status, "deny")
    assert ("no-dotenv" in result.stderr) == bool(status)
    assert hook(sandbox, agent, shell_payload(agent, "/", "ls"), env=env) == ""
