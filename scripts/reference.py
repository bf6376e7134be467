"""Write the generated pages of docs/reference/ from the program's own tables.

Usage: reference.py BUILD FOLDER, where BUILD holds the test drivers. `./dev docs` runs it.
"""

from __future__ import annotations

import json
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

# The program gives the names and types. A name that only one side has is an error.
VARIABLES = {
    "action_type": "`file_access`, `command_exec`, `http_request`, `network_connect` or "
    "`tool_call`",
    "action_name tool_name": "The tool, function or HTTP method, as its source calls it. The "
    "kernel's are {kernel_calls}, `exec`, `connect` and `send`.",
    "source": "`kernel` in a [confined run](../confinement.md), `python`, `node`, `proxy`, `sdk` "
    "or the agent's name",
    "program": "The real path of the executable that acts, so a script's interpreter. Only the "
    "kernel knows it.",
    "is_tool_call": "Whether a model asked for it through an agent's tool",
    "in_tool": "The [framework's tool](../integrations/agent-frameworks.md) that is running",
    "access": "`read`, `write` or `delete`",
    "dest_path": "A file's or Unix socket's absolute path (`@NAME` for an abstract socket), or a "
    "URL's path",
    "dest_command": "A program's base name",
    "dest_args": "Its arguments, without quotes",
    "dest_url dest_scheme dest_port": "The URL, without credentials or fragment, and its parts. "
    "The kernel sees no URL, and its schemes are `tcp`, `udp` and `unix`.",
    "dest_domain": "In lower case and Punycode, mapped as in UTS 46, with no final dot. Combining "
    "accents, rarer scripts and emoji are refused, except in the `xn--` form.",
    "dest_ip": "In its usual spelling. A named host has one only in connections and in the proxy.",
    "project_dir": "In a project's policy, its folder. In yours, the top of the git repository, or "
    "`start_dir` if there is none or it contains your home.",
    "start_dir home temp_dir": "Where the run began, and your folders, spelt as in `dest_path`",
    "git_dir": "The `.git` folder of your project, or for a linked worktree or a submodule the "
    "folder outside that holds its history. Empty unless that repository points back at the "
    "project, so also with `--separate-git-dir`.",
    "cache_dirs": "The caches and package stores that variables such as `XDG_CACHE_HOME`, "
    "`CARGO_HOME` and `GOPATH` had moved when the run began. `policy eval cache_dirs` prints them.",
    "agent_dirs": "Likewise the folders of agents, from `CLAUDE_CONFIG_DIR`, `CODEX_HOME` and "
    "`GEMINI_CLI_HOME`",
    "arguments tool_args": "The call's arguments, with numbers as doubles. `path`, `file_path`, "
    "`access`, `command`, `full_command`, `args` and `url` are added where they apply. `args` "
    "starts with the program from Python but not from Node.js.",
    "protocol framework gateway session_id identity_name identity_roles user_roles": "As in "
    "SentinelGate. The identity is `runtime-<agent id>`, with the role `agent`.",
    "request_time session_duration_seconds": "Now, and the age of the run",
    "session_call_count session_write_count session_delete_count": "Requests allowed so far, "
    "but for frameworks' tool calls and the kernel's actions",
    "session_action_history": "The latest 1,000, as `{tool_name, call_type, timestamp, arg_keys}`",
    "session_action_set session_arg_key_set": "Every tool name and argument key so far",
    "identity_id session_cumulative_cost user_deny_rate user_drift_score user_error_rate "
    "user_violation_count user_total_calls": "Always empty or 0",
}

FUNCTIONS = {
    "glob(pattern, text)": "`*`, `?` and `[a-z]` stop at `/`, but `**` does not. `/a/**` also "
    "matches `/a`.",
    "path_within(path, folder)": "Whether the path is the folder or below it",
    "path_matches(path, folder, pattern)": "Whether a `.gitignore` in the folder with that one "
    "line would ignore the path. A leading `/..` goes up. It looks inside `.git` only if it "
    "names that.",
    "args_match(args, words)": "Whether the arguments have that [subcommand and those "
    "flags](../writing-a-policy.md#commands), wherever other options stand",
    "args_start(args, words)": "Whether the arguments start with these words, which may be globs",
    "keeps_git_hooks(path)": "Whether git's `PATH.lock` is there, with the same `core.hooksPath` "
    "and includes as the file",
    "dest_domain_matches(domain, pattern)": "`*.x` matches any depth below `x`, but not `x`",
    "dest_ip_in_cidr(ip, network)": "False when either does not parse",
    "action_arg(map, key)": "The value, or null",
    "action_arg_contains(map, text)": "Whether a string at any depth contains the text",
    "session_count(history, type)": "Calls of type `read`, `write`, `delete` or `other`",
    "session_count_for(history, tool)": "Calls of the tool",
    "session_count_window(history, tool, seconds)": "Its recent calls, up to 1,000",
    "session_has_action(set, tool)": "Whether the tool was called",
    "session_has_arg(set, key)": "Whether any call had the argument",
    "session_has_arg_in(history, key, tool)": "Whether a call of the tool had it",
    "session_sequence(history, a, b)": "Whether some `b` came at or after the first `a`",
    "session_time_since_action(history, tool)": "Seconds, or -1",
}

POLICY_PAGE = """\
# Variables and functions in a policy

<!-- Made from scripts/reference.py by ./dev docs. -->

A variable that does not apply to an action is empty or 0.

| Variable | Type | Value |
|---|---|---|
{variables}

## Functions

These come on top of [CEL's own](conditions.md). `history` is `session_action_history`.

| Function | Result |
|---|---|
{functions}

The `session_` functions cover the whole run, not only the latest 1,000 calls. Past 512 tool names
or 1 MB of names, asking about a name that was not kept is an error.
"""

COMMANDS_PAGE = """\
# Commands and options

<!-- Made from src/cli/table.c by ./dev docs. -->

`sentinel-env COMMAND --help` and `man sentinel-env` explain each option. Without a command,
`sentinel-env` runs `check`. Exit code 0 means yes, 1 no, and 2 bad usage or trouble;
[`run` has its own](../running-an-agent.md#exit-codes-and-signals).

```text
{commands}
```
"""


def run_driver(build: Path, name: str) -> str:
    return subprocess.check_output([build / "tests" / f"driver-{name}"], env={}, encoding="utf-8")


def require_same(what: str, in_program: set[str], described: set[str]) -> None:
    if in_program != described:
        sys.exit(
            f"{__file__}: {what} lacks {sorted(in_program - described)}, "
            f"and the program lacks {sorted(described - in_program)}"
        )


def synopsis(command: dict[str, Any]) -> str:
    # A no-break space keeps each option on one line.
    options = [f"[{option}]".replace(" ", "\xa0") for option in command["options"]]
    line = " ".join(["sentinel-env", command["path"], *options, command["operands"]])
    wrapped = textwrap.fill(line, 96, subsequent_indent="    ", break_on_hyphens=False)
    return f"# {command['summary']}\n" + wrapped.replace("\xa0", " ")


def variable_rows(types: dict[str, str]) -> str:
    require_same("VARIABLES", set(types), set(" ".join(VARIABLES).split()))
    rows = []
    for group, meaning in VARIABLES.items():
        names = ", ".join(f"`{name}`" for name in group.split())
        kinds = ", ".join(dict.fromkeys(types[name] for name in group.split()))
        rows.append(f"| {names} | {kinds} | {meaning} |")
    return "\n".join(rows)


def function_rows(arities: dict[str, int]) -> str:
    require_same(
        "FUNCTIONS",
        {f"{name}/{arity}" for name, arity in arities.items()},
        {f"{call.partition('(')[0]}/{call.count(',') + 1}" for call in FUNCTIONS},
    )
    return "\n".join(f"| `{call}` | {meaning} |" for call, meaning in FUNCTIONS.items())


def pages(build: Path) -> dict[str, str]:
    tables = json.loads(run_driver(build, "reference"))
    commands = "\n\n".join(synopsis(command) for command in tables["commands"])
    kernel_calls = ", ".join(f"`{call}`" for call in tables["kernel_calls"].split())
    return {
        "commands.md": COMMANDS_PAGE.format(commands=commands),
        "findings.md": run_driver(build, "findings"),
        "policy-variables.md": POLICY_PAGE.format(
            variables=variable_rows(tables["variables"]).replace("{kernel_calls}", kernel_calls),
            functions=function_rows(tables["functions"]),
        ),
    }


def main() -> None:
    build, folder = map(Path, sys.argv[1:])
    for name, text in pages(build).items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
