"""Wrappers as people type them. tests/unit/wrappers.c goes over every row of the table."""

import json
import shlex

import pytest

from support.agent_hooks import shell_payload
from support.hooks import run_guarded
from support.policy import expect, install, policy_text
from support.sandbox import BINARY, SYSTEM_PATH, driver, system_program, write

# Each runs `cat FILE` in the current folder, and nothing else.
RUNS_CAT = """
mise exec -- cat FILE
mise x -- cat FILE
mise exec node@20 python@3.12 -- cat FILE
mise -E test -q x node@20 -j 4 --raw -- cat FILE
mise exec -c 'cat FILE'
mise x node@20 --command='cat FILE | cat'
mise x -c='cat FILE'
asdf exec cat FILE
pyenv exec cat FILE
rbenv exec cat FILE
rustup run stable cat FILE
rustup -q run --install nightly -- cat FILE
volta run cat FILE
volta run --node 20 --no-yarn --env A=1 -- cat FILE
fnm exec --using 20 cat FILE
fnm --log-level quiet exec --using=20 -- cat FILE
cross-env-shell cat FILE
cross-env-shell A='x y' B="it's" 'cat a && cat FILE'
op plugin run -- cat FILE
op --account me plugin run -- cat FILE
direnv exec . cat FILE
direnv exec sub cat FILE
dotenv cat FILE
dotenv -e .env.test -v A=1 -- cat FILE
dotenv -c -- cat FILE
dotenv -c test cat FILE
dotenv -c -e .env.test -q -- cat FILE
dotenv run cat FILE
dotenv -f .env.test -q never run --no-override -- cat FILE
dotenv -o -f .env.a,.env.b cat FILE
dotenv 'cat FILE | cat'
op run -- cat FILE
op --account me run --env-file .env.test --no-masking -- cat FILE
pnpx cat FILE
pnpx --package a --reporter silent cat FILE
pnpx -c 'cat FILE | cat'
pnpm -c exec 'cat FILE'
pnpm -w exec cat FILE
npm exec -c 'cat FILE'
bun exec 'cat FILE'
fish -C 'cat FILE' -c 'cat a'
fish -c 'cat FILE' --init-command 'cat a'
npm -w a exec -p cat FILE
npx --registry https://a.test dotenv-cli -- mise x -- direnv exec . cat FILE
"""

RUNS_NOTHING_ELSE = """
mise install node@20
mise run test -- --watch
mise exec node@20
direnv allow .
dotenv list
dotenv -f .env.test set A b
dotenv -p A
op item list
op plugin init gh
rustup toolchain install stable
volta install node
fnm use 20
pnpm install
"""


def cases(lines, file, rule):
    return [("exec", line.replace("FILE", file), rule) for line in lines.strip().splitlines()]


def test_the_default_policy_keeps_a_key_from_a_wrapped_command(sandbox):
    lines = RUNS_CAT + "direnv exec /bin/cat FILE"
    expect(sandbox, cases(lines, "~/.ssh/id_ed25519", "ssh-private-keys"))
    expect(sandbox, cases(lines, "README.md", None))


def test_no_word_of_the_wrappers_own_is_taken_for_a_command(sandbox):
    names = [
        "cat",
        "mise",
        "asdf",
        "pyenv",
        "rbenv",
        "direnv",
        "dotenv",
        "dotenv-cli",
        "op",
        "pnpx",
        "pnpm",
        "npm",
        "npx",
        "bun",
        "fish",
        "rustup",
        "volta",
        "fnm",
        "cross-env-shell",
    ]
    condition = f'action_type != "command_exec" || dest_command in {json.dumps(names)}'
    install(sandbox, policy_text(("known", condition, "allow"), default="deny"))
    expect(sandbox, cases(RUNS_CAT, "a", None) + cases(RUNS_NOTHING_ELSE, "a", None))


def test_a_wrapper_may_change_the_folder_of_its_command_alone(sandbox):
    sandbox.write({"sub/a": ""})
    install(sandbox, policy_text(("sub", 'dest_path == project_dir + "/sub/a"', "deny")))
    enters = """
mise -C sub exec -- cat FILE
mise x node@20 --cd sub -c 'cat FILE'
mise -C sub x -C=sub -- cat FILE
pnpm -C sub exec cat FILE
pnpx --dir=sub cat FILE
"""
    stays = """
direnv exec sub cat FILE
npm --prefix sub exec cat FILE
mise x -C sub -- true; cat FILE
mise x -- cat -C sub FILE
"""
    expect(sandbox, cases(enters, "a", "sub") + cases(stays, "a", None))


@pytest.mark.parametrize("runner", ["pnpm --prefix sub dlx", "pnpx -C sub"])
@pytest.mark.parametrize("file", ["a", "sub/a"])
def test_a_folder_that_only_some_versions_enter_is_judged_both_ways(sandbox, runner, file):
    sandbox.write({"sub/a": ""})
    install(sandbox, policy_text(("it", f'dest_path == project_dir + "/{file}"', "deny")))
    expect(sandbox, cases(f"{runner} cat FILE", "a", "it"))


# An agent's part: it asks its hook about a line, and runs the line unless that is denied.
AGENT = """
answer=$(printf %s "$CALL" | {binary} hook claude)
case $answer in *'"deny"'*) echo "$answer" ;; *) eval "$LINE" ;; esac
"""


@pytest.mark.parametrize("wrapper", ["direnv exec . cat", "direnv exec /bin/cat"])
def test_a_key_stays_unread_behind_the_real_direnv(sandbox, wrapper):
    sandbox.link("direnv")
    write(sandbox.home / ".ssh/id_ed25519", "the key")
    sandbox.write({"notes": "the notes"})
    sandbox.script("claude", AGENT.format(binary=shlex.quote(str(BINARY))))

    def output(file, *guard):
        line = f"{wrapper} {file}"
        call = shell_payload("claude", sandbox.project, line)
        env = {"PATH": f"{sandbox.bin}:{SYSTEM_PATH}", "LINE": line, "CALL": call}
        command = [*guard, sandbox.bin / "claude"] if guard else [system_program("sh"), "-c", line]
        return sandbox.execute(*command, env=env).stdout

    assert output("~/.ssh/id_ed25519") == "the key"
    assert output("notes", BINARY, "run", "--") == "the notes"
    guarded = output("~/.ssh/id_ed25519", BINARY, "run", "--")
    assert "the key" not in guarded
    assert "ssh-private-keys" in guarded


@pytest.mark.parametrize(
    ("command", "is_pointed_out"),
    [
        ("mise exec -- claude", True),
        ("mise run claude", True),
        ("op plugin run -- claude", True),
        ("setsid claude", True),
        ("uv run env A=1 claude", True),
        ("pnpm -C sub exec claude", True),
        ("uv run bot.py --model claude", False),
        ("npm install @anthropic-ai/claude-code", False),
        ("find . -name claude", False),
    ],
)
def test_an_agent_behind_a_wrapper_is_pointed_out(sandbox, command, is_pointed_out):
    sandbox.script(command.split()[0], "exit 0")
    result = sandbox.run("run", "--", *command.split())
    assert result.returncode == 0, result.stderr
    assert ("add '--agent claude'" in result.stderr) == is_pointed_out


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "import subprocess\nsubprocess.run([{}, '-c', 'PYTHONPATH=src :'])"),
        ("node", "require('child_process').execFileSync({}, ['-c', 'PYTHONPATH=src :'])"),
    ],
    ids=["python", "node"],
)
def test_the_hooks_know_the_shells_of_the_table(sandbox, language, source):
    def is_known(name):
        program = json.dumps(str(sandbox.script(name, "exit 0", sandbox.root / "shells")))
        return (
            "replaces PYTHONPATH" in run_guarded(sandbox, language, source.format(program)).stderr
        )

    shells = sandbox.execute(driver("posix_shells")).stdout.split()
    assert "bash" in shells
    assert not is_known("make")
    assert [name for name in shells if not is_known(name)] == []
