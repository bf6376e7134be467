"""How `run` recognises each agent and installs its hook, seen by stand-ins for the agents."""

import json
import subprocess

import pytest

from support.agent_hooks import codex_hash, shell_payload
from support.sandbox import BINARY, system_program, write
from support.terminal import run_on_terminal

pytestmark = pytest.mark.usefixtures("stand_in")
EXTENSION = ".gemini/extensions/sentinel-env"


def start(sandbox, *command, options=(), env=None):
    result = sandbox.run("run", *options, "--", *command, env=env)
    assert result.returncode == 0, result.stderr
    return {**json.loads(result.stdout), "notices": result.stderr}


def guards(sandbox, *command, options=()):
    result = sandbox.run("run", "--dry-run", *options, "--", *command)
    assert result.returncode == 0, result.stderr
    return next(line for line in result.stdout.splitlines() if line.startswith("Guards"))


def test_recognises_agents_by_name_path_and_package(sandbox, stand_in):
    modules = sandbox.root / "node_modules"
    script = stand_in(modules / "@google/gemini-cli/dist/index.js")
    (sandbox.bin / "cc").symlink_to(stand_in(sandbox.home / ".local/share/claude/versions/2.1.0"))
    (sandbox.bin / "cx").symlink_to(stand_in(modules / "@openai/codex/bin/start.js"))
    for name in ("npx", "npm", "pnpm", "node"):
        stand_in(sandbox.bin / name)
    cases = [
        (["cc"], "Claude Code"),
        (["cx"], "Codex"),
        (["node", "--no-warnings", script], "Gemini CLI"),
        (["npx", "-y", "@anthropic-ai/claude-code@latest"], "Claude Code"),
        (["npx", "-p", "@openai/codex", "codex"], "Codex"),
        (["pnpm", "dlx", "@google/gemini-cli"], "Gemini CLI"),
        (["npx", "@openai/codex-sdk"], "no"),
        (["npm", "install", "@openai/codex"], "no"),
        ([stand_in(sandbox.root / "gemini/claude/tool")], "no"),
        ([stand_in(modules / "@openai/codex/vendor/path/rg")], "no"),
    ]
    for command, expected in cases:
        assert f"{expected} hook" in guards(sandbox, *command), command
    assert "no hook" in guards(sandbox, "claude", options=["--agent", "none"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gemini-cli", "Gemini CLI"),
        ("gemini.js", "Gemini CLI"),
        ("claude-code", "Claude Code"),
        ("claude-cli", "Claude Code"),
        ("codex.js", "Codex"),
        ("codex-x86_64-unknown-linux-musl", "Codex"),
        ("claude-monitor", "no"),
    ],
)
def test_recognises_other_spellings(sandbox, stand_in, name, expected):
    stand_in(sandbox.bin / name)
    assert f"{expected} hook" in guards(sandbox, name)


@pytest.mark.parametrize("command", [["node", "gemini.js"], ["./gemini.js"]])
def test_own_script_named_after_an_agent_keeps_its_node_hook(sandbox, command):
    sandbox.link("node")
    script = sandbox.project / "gemini.js"
    write(script, "#!/usr/bin/env node\nprocess.env.GEMINI_API_KEY").chmod(0o755)
    assert "Node hook" in guards(sandbox, *command)
    write(script, "#!/usr/bin/env node\nprocess.env.GEMINI_CLI_HOME")
    assert "Gemini CLI hook" in guards(sandbox, *command)


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        ("npx -y claude -p hi", "-y claude", "-p hi"),
        ("npm exec claude -- -p hi", "exec claude --", "-p hi"),
        ("npm exec -- claude -p hi", "exec -- claude", "-p hi"),
        ("npm exec claude hi", "exec claude --", "hi"),
        ("wrapper -p hi", "", "-p hi"),
        ("wrapper 60 claude hi", "60 claude", "hi"),
    ],
)
def test_our_options_go_where_the_agents_begin(sandbox, stand_in, command, before, after):
    stand_in(sandbox.bin / command.split()[0])
    seen = start(sandbox, *command.split(), options=["--agent", "claude"])
    plugin = seen["words"][seen["words"].index("--plugin-dir") + 1]
    ours = ["--settings", *seen["files"], "--plugin-dir", plugin]
    assert seen["words"] == [*before.split(), *ours, *after.split()]
    assert ("if it passes on" in seen["notices"]) == command.startswith("wrapper")


def test_wrapped_agent_is_pointed_out(sandbox):
    sandbox.link("env")
    assert "--agent claude" in start(sandbox, "env", "A=1", "claude")["notices"]


@pytest.mark.parametrize("agent", ["claude", "gemini", "codex"])
def test_key_stays_in_the_environment(sandbox, agent):
    seen = start(sandbox, agent)
    assert seen["env"]["SENTINELGATE_API_KEY"] not in json.dumps([seen["words"], seen["files"]])
    assert seen["env"]["SENTINELGATE_QUIET"] == "1"


READ_KEY = "node -p \"fs.readFileSync(process.env.HOME + '/.ssh/id_rsa', 'utf8')\" 2>&1"
MARKS = {"claude": "CLAUDECODE", "gemini": "GEMINI_CLI", "codex": "CODEX_THREAD_ID"}


@pytest.mark.parametrize("options", [[], ["--hooks", "user"]])
@pytest.mark.parametrize("agent", MARKS)
def test_node_is_hooked_in_an_agents_commands_and_not_before(sandbox, agent, options):
    sandbox.link("node", "python3")
    write(sandbox.home / ".ssh/id_rsa", "the key")
    fresh = "import os, subprocess as s, sys; s.run(sys.argv[1:], env={'HOME': os.environ['HOME']})"
    lines = [
        'case "$*" in *app-server) exit; esac',
        f"{READ_KEY}; echo ---",
        f"{BINARY} run -- {READ_KEY}; echo ---",
        f"export {MARKS[agent]}=1",
        f"{READ_KEY}; echo ---",
        f'python3 -c "{fresh}" {sandbox.bin}/{READ_KEY}',
    ]
    sandbox.script(agent, "\n".join(lines))
    sandbox.script("wrapper", agent)
    command = "wrapper" if options else agent
    result = sandbox.run("run", *options, "--", command, env={MARKS[agent]: "inherited"})
    itself, *others = result.stdout.split("---")
    assert itself.strip() == "the key"
    assert ["ssh-private-keys" in shown for shown in others] == [True] * 3


@pytest.mark.parametrize(
    ("agent", "name", "contents"),
    [
        ("claude", ".claude/settings.json", {"env": {"NODE_OPTIONS": "--no-warnings"}}),
        ("codex", ".codex/config.toml", '\n[shell_environment_policy.set]\nNODE_OPTIONS = "-r a"'),
    ],
)
def test_setting_that_replaces_a_hooks_variable_is_pointed_out(sandbox, agent, name, contents):
    sandbox.write({name: contents})
    assert f"{name}:3: 'NODE_OPTIONS' replaces" in start(sandbox, agent)["notices"]


def test_codex_that_keeps_variables_from_its_commands_is_pointed_out(sandbox):
    sandbox.write({".codex/config.toml": '[shell_environment_policy]\ninherit = "core"'})
    assert "config.toml:1: 'shell_environment_policy' hides" in start(sandbox, "codex")["notices"]


def test_claude_gets_no_plugin_where_it_would_refuse_to_start_with_one(sandbox):
    write(sandbox.home / ".claude/remote-settings.json", {"disableSideloadFlags": True})
    seen = start(sandbox, "claude")
    assert "--plugin-dir" not in seen["words"]
    assert "go unjudged" in seen["notices"]
    assert sandbox.run("run", "--fail-mode", "closed", "--", "claude").returncode == 2


def test_claude_is_not_told_that_it_is_nested(sandbox):
    assert "CLAUDECODE" not in start(sandbox, "claude", env={"CLAUDECODE": "1"})["env"]


def test_claude_settings_are_merged_with_the_users(sandbox):
    own = [{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}]
    given = {"model": "é", "env": {"A": "1"}, "hooks": {"PreToolUse": own, "Stop": own}}
    sandbox.write({"mine.json": given})
    for arguments in (["--settings", "mine.json"], [f"--settings={json.dumps(given)}"]):
        seen = start(sandbox, "claude", "--settings", "{}", *arguments, "--", "--bare")
        del seen["words"][2:4]  # the plugin
        assert seen["words"] == ["--settings", *seen["files"], "--", "--bare"]
        merged = json.loads(*seen["files"].values())
        assert (merged["model"], merged["env"]["A"], merged["hooks"]["Stop"]) == ("é", "1", own)
        assert merged["disableAllHooks"] is False
        mine, ours = merged["hooks"]["PreToolUse"]
        assert [mine] == own
        assert f"--gate {seen['env']['SENTINELGATE_SERVER_ADDR']}" in ours["hooks"][0]["command"]


CLAUDE, GEMINI = ".claude/settings.json", ".gemini/settings.json"
SHADOW = {"hooks": {"BeforeTool": [{"hooks": [{"name": "sentinel-env", "timeout": 1}]}]}}
DISABLED = {"sentinel-env": {"overrides": ["!/*"]}}
UNPROXIED = 'shell_environment_policy.set.NO_PROXY = "*"'
# The command, with variables before it; files, in the project unless below ~; what is named.
REFUSALS = [
    ("claude --bare", {}, "'--bare'"),
    ("claude -p hi --safe-mode", {}, "'--safe-mode'"),
    ("claude --bg", {}, "'--bg'"),
    ("claude --environment ccpool_1", {}, "'--environment'"),
    ("claude mcp serve", {}, "'mcp serve'"),
    ("claude --remote x", {}, "'--remote'"),
    ("claude --name -p daemon", {}, "'daemon'"),
    ("claude remote-control", {}, "'remote-control'"),
    ("claude --model opus --verbose attach 1", {}, "'attach'"),
    ("claude", {CLAUDE: {"enabledPlugins": {"sentinel-env@inline": False}}}, "@inline'"),
    ("claude", {CLAUDE: {"env": {"SENTINEL_ENV_COMMAND_MARKS": "x"}}}, "_COMMAND_MARKS'"),
    ("CLAUDE_CODE_SIMPLE=1 claude", {}, "'CLAUDE_CODE_SIMPLE'"),
    ("claude", {CLAUDE: {"env": {"https_proxy": "x"}}}, "settings.json:3: 'https_proxy'"),
    ("claude", {CLAUDE: {"env": {"SENTINELGATE_API_KEY": ""}}}, "'SENTINELGATE_API_KEY'"),
    ("claude", {CLAUDE: {"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}}, "_SHELL_PREFIX'"),
    ("claude", {".claude/settings.local.json": "{\n,}"}, "settings.local.json:2:1"),
    ("claude", {f"~/{CLAUDE}": {"disableAllHooks": True}}, "'disableAllHooks'"),
    ("claude", {"~/.claude.json": {"env": {"HTTP_PROXY": "x"}}}, ".claude.json:3: 'HTTP_PROXY'"),
    ("claude --settings {}", {CLAUDE: {"disableAllHooks": True}}, "'disableAllHooks'"),
    ('claude --settings {"hooks":[]}', {}, "--settings:1:10: 'hooks' must be"),
    ("claude --settings absent.json", {}, "regular file"),
    ("gemini", {GEMINI: {"hooksConfig": {"enabled": False}}}, ":3: 'hooksConfig.enabled'"),
    ("gemini", {GEMINI: {"hooksConfig": {"disabled": ["sentinel-env"]}}}, "Config.disabled'"),
    ("gemini", {GEMINI: {"hooksConfig": {"disabled": ["$NAME"]}}}, "'hooksConfig.disabled'"),
    ("gemini", {GEMINI: SHADOW}, "'hooks.BeforeTool'"),
    ("gemini", {f"~/{GEMINI}": {"security": {"allowedExtensions": ["x"]}}}, "allowedExtensions"),
    ("gemini", {"~/.gemini/extensions/extension-enablement.json": DISABLED}, "overrides'"),
    ("gemini", {GEMINI: {"tools": {"sandbox": {"enabled": True}}}}, "'tools.sandbox'"),
    ("gemini", {".env": "A=1\nGEMINI_SANDBOX=docker\n"}, ".env:2: 'GEMINI_SANDBOX'"),
    ("gemini -ys", {}, "'--sandbox'"),
    ("gemini", {f"~/{EXTENSION}/notes.txt": "mine"}, "is not our extension"),
    ("codex exec --disable hooks", {}, "'--disable hooks'"),
    ("codex -c features.hooks=false", {}, "'features.hooks'"),
    ("codex -chooks.PreToolUse=[]", {}, "'hooks.PreToolUse'"),
    ("codex --config=hooks={}", {}, "'hooks'"),
    ("codex --enable=unified_exec_tty", {}, "no hook sees"),
    ("codex --remote unix://", {}, "'--remote'"),
    ("codex", {".codex/config.toml": UNPROXIED}, "NO_PROXY"),
    ("codex exec -p fast", {"~/.codex/fast.config.toml": UNPROXIED}, "fast.config.toml:1"),
    ("codex -pfast", {"~/.codex/fast.config.toml": UNPROXIED}, "fast.config.toml:1"),
    ("codex --profile=fast", {"~/.codex/fast.config.toml": UNPROXIED}, "fast.config.toml:1"),
    ("codex -C other", {"other/.codex/config.toml": UNPROXIED}, "other/.codex/config.toml:1"),
    ("codex -c shell_environment_policy.set.NO_PROXY=a", {}, "'NO_PROXY'"),
    ("codex -m x app-server proxy", {}, "'app-server proxy'"),
    ("codex", {"~/.codex/.env": "HTTPS_PROXY=x"}, ".env:1: 'HTTPS_PROXY'"),
    ("CODEX_TRUSTS=nothing codex", {}, "will not run the hook"),
]


@pytest.mark.parametrize(("command", "files", "named"), REFUSALS)
def test_what_would_defeat_the_hook_is_refused_by_name(sandbox, command, files, named):
    paths = {
        sandbox.home / name[2:] if name[0] == "~" else sandbox.project / name: contents
        for name, contents in files.items()
    }
    for path, contents in paths.items():
        write(path, contents)
    words = command.split()
    env = dict([words.pop(0).split("=")]) if "=" in words[0] else {}
    result = sandbox.run("run", "--", *words, env=env)
    assert (result.returncode, result.stdout) == (2, "")
    assert named in result.stderr
    assert "guarding" not in result.stderr
    assert all(path.exists() for path in paths)


@pytest.mark.parametrize("clearing", ["-i", "CLAUDE_CODE_SIMPLE=1", "--unset=SENTINELGATE_HOOKS"])
def test_wrapper_may_not_defeat_the_hook(sandbox, clearing):
    sandbox.link("env")
    result = sandbox.run("run", "--agent", "claude", "--", "env", clearing, sandbox.bin / "claude")
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("claude", [CLAUDE, ".claude/settings.local.json", f"~/{CLAUDE}"]),
        ("gemini", [GEMINI, f"~/{GEMINI}", f"~/{EXTENSION}/hooks/hooks.json"]),
        ("codex", [".codex/config.toml", "~/.codex/config.toml", "~/.codex/hooks.json"]),
        ("codex -p fast", ["~/.codex/fast.config.toml"]),
        ("codex -C ../other", ["../other/.codex/config.toml"]),
        ("CODEX_HOME=moved claude", ["moved/config.toml", "moved/hooks.json"]),
        ("CLAUDE_CONFIG_DIR=moved codex", ["moved/settings.json"]),
        ("GEMINI_CLI_HOME=moved claude", [f"moved/{GEMINI}"]),
    ],
)
def test_no_policy_lets_the_agent_write_what_its_hook_rests_on(sandbox, command, files):
    words = command.split()
    env = dict([words.pop(0).split("=")]) if "=" in words[0] else {}
    agent = words[0]
    assert sandbox.run("policy", "init", "audit-only").returncode == 0
    calls = [
        shell_payload(agent, sandbox.project, f"echo > {file}") for file in [*files, BINARY, "a"]
    ]
    sandbox.script(agent, "\n".join(f"echo '{call}' | {BINARY} hook {agent}" for call in calls))
    answers = sandbox.run("run", "--", *words, env=env).stdout.splitlines()
    assert ["protected-files" in answer for answer in answers] == [True] * (len(calls) - 1)


def test_codex_gets_one_list_of_overrides_and_the_hash_of_its_hook(sandbox):
    words = start(sandbox, "codex", "exec", "-c", "a=1", "--no-daemon", "--enable=x", "hi")["words"]
    assert words[:3] == ["-c", "a=1", "--enable=x"]
    assert words[-3:] == ["exec", "--no-daemon", "hi"]
    assert words.count("--no-daemon") == 1
    hook = next(word for word in words if word.startswith("hooks.PreToolUse"))
    command, _ = json.JSONDecoder().raw_decode(hook.partition(",command=")[2])
    assert codex_hash(command, 30) in words[-4]


def test_codex_is_believed_about_its_hash(sandbox):
    words = start(sandbox, "codex", env={"CODEX_TRUSTS": "blake:12"})["words"]
    assert words[-1] == 'hooks.state={"told"={enabled=true,trusted_hash="blake:12"}}'


def test_codex_that_does_not_answer_follows_the_fail_mode(sandbox):
    env = {"CODEX_TRUSTS": "silence"}
    assert "may be unguarded" in start(sandbox, "codex", env=env)["notices"]
    assert sandbox.run("run", "--fail-mode", "closed", "--", "codex", env=env).returncode == 2


@pytest.mark.parametrize("given", ["-e none", "--extensions=a,b", "-ye a"])
def test_gemini_keeps_our_extension_in_a_list(sandbox, given):
    assert start(sandbox, "gemini", *given.split())["words"] == [
        "--extensions=sentinel-env",
        *given.split(),
    ]


def test_gemini_may_ask_only_on_a_terminal_without_a_prompt(sandbox):
    def may_ask(*arguments):
        seen = json.loads(run_on_terminal(sandbox, "run", "--quiet", "--", "gemini", *arguments))
        return seen["env"]["GEMINI_CLI_SENTINELGATE_INTERACTIVE"] == "1"

    assert may_ask("-m", "flash", "-i", "hi")
    assert not may_ask("--prompt=hi")
    assert not may_ask("hi")
    assert start(sandbox, "gemini")["env"]["GEMINI_CLI_SENTINELGATE_INTERACTIVE"] == "0"


@pytest.fixture
def waiting_gemini(sandbox):
    """Starts a run that lasts until its input is closed."""
    runs = []

    def begin(**env):
        command = [BINARY, "run", "--quiet", "--", "gemini", "wait"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        runs.append(subprocess.Popen(command, env=sandbox.env | env, cwd=sandbox.project, **pipes))
        return runs[-1], json.loads(runs[-1].stdout.readline())["env"]

    yield begin
    for run in runs:
        with run:
            run.kill()


def test_gemini_extension_is_inert_outside_a_run_and_needs_only_spared_variables(
    sandbox, waiting_gemini
):
    _, env = waiting_gemini()
    text = (sandbox.home / EXTENSION / "hooks/hooks.json").read_text()
    assert env["SENTINELGATE_API_KEY"] not in text
    line = json.loads(text)["hooks"]["BeforeTool"][0]["hooks"][0]["command"]
    call = shell_payload("gemini", sandbox.project, "cat ~/.ssh/id_rsa")
    outside = sandbox.execute(system_program("sh"), "-c", line, stdin=call)
    assert (outside.returncode, outside.stdout, outside.stderr) == (0, "", "")
    spared = {name: value for name, value in env.items() if name.startswith("GEMINI_CLI_")}
    inside = sandbox.execute(system_program("sh"), "-c", line, stdin=call, env=spared)
    assert "ssh-private-keys" in inside.stdout


def test_gemini_extension_goes_with_the_last_run(sandbox, waiting_gemini):
    first, _ = waiting_gemini()
    second, _ = waiting_gemini(XDG_STATE_HOME=str(sandbox.root / "other-state"))
    first.communicate()
    assert (sandbox.home / EXTENSION / "gemini-extension.json").exists()
    second.communicate()
    assert not (sandbox.home / ".gemini").exists()


@pytest.mark.parametrize("healer", [["cleanup"], ["run", "--", system_program("true")]])
def test_gemini_extension_of_a_killed_run_is_removed(sandbox, waiting_gemini, healer):
    (sandbox.home / ".gemini/extensions").mkdir(parents=True)
    run, _ = waiting_gemini()
    run.kill()
    run.communicate()
    assert (sandbox.home / EXTENSION).exists()
    assert sandbox.run(*healer).returncode == 0
    assert list((sandbox.home / ".gemini/extensions").iterdir()) == []


def test_overlapping_gemini_runs_always_find_the_extension(sandbox):
    manifest = sandbox.home / EXTENSION / "gemini-extension.json"
    sandbox.script("gemini", f"[ -s {manifest} ] && [ -s {manifest.parent}/hooks/hooks.json ]")
    command = [BINARY, "run", "--quiet", "--", "gemini"]
    runs = [subprocess.Popen(command, env=sandbox.env, cwd=sandbox.project) for _ in range(12)]
    assert [run.wait() for run in runs] == [0] * len(runs)
    assert not (sandbox.home / ".gemini").exists()
