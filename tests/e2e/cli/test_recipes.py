"""The snippets of docs/integrations/shells-and-ci.md, taken from the page."""

import json
import re

import pytest

from support.sandbox import BINARY, REPOSITORY, system_program, write

PROBLEM = "but >=999 required"


def snippets(heading, page="docs/integrations/shells-and-ci.md"):
    section = (REPOSITORY / page).read_text().partition(f"# {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def blocked_project(sandbox):
    (sandbox.bin / "sentinel-env").symlink_to(BINARY)
    sandbox.env["PATH"] += f":{sandbox.system_path}"
    sandbox.write({"package.json": {"engines": {"node": ">=999"}}})
    sandbox.git("init", "-q")


@pytest.mark.parametrize(("index", "shell"), [(0, ["bash", "--norc"]), (1, ["zsh", "-f"])])
def test_entering_a_project_checks_it_once(sandbox, index, shell):
    session = snippets("On entering a project")[index] + "cd shop\ntrue\ncd ..\n"
    name, option = shell
    result = sandbox.execute(
        "setsid", "--wait", system_program(name), option, "-is",
        stdin=session, cwd=sandbox.project.parent,
    )  # fmt: skip
    assert result.stdout.count(PROBLEM) == 1


def test_direnv_reports_and_still_loads(sandbox):
    sandbox.write({".envrc": "export LOADED=yes\n" + snippets("With direnv")[0]})
    result = sandbox.shell("direnv allow && direnv exec . printenv LOADED")
    assert (result.stdout, PROBLEM in result.stderr) == ("yes\n", True)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_failed_install_is_followed_by_a_check(sandbox, shell):
    script = (
        snippets("After a failed install")[0] + "pip --version && pip install --no-index ./none"
    )
    result = sandbox.execute(system_program(shell), "-c", script)
    assert (result.returncode, result.stderr.count(PROBLEM)) == (1, 1)


def test_a_scaffolded_project_is_checked(sandbox):
    (sandbox.project / "package.json").unlink()
    assert "**Project type**: Node.js" in sandbox.shell(snippets("After scaffolding")[0]).stdout


@pytest.mark.parametrize("definition", ["page", "repository"])
def test_pre_commit_stops_a_commit_that_adds_a_env_file(sandbox, definition):
    configuration = snippets("Before a commit")[0]
    if definition == "repository":
        hooks = sandbox.root / "hooks"
        write(hooks / ".pre-commit-hooks.yaml", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "hooks"], ["tag", "v1"]):
            sandbox.git("-C", hooks, *command)
        configuration = {
            "repos": [{"repo": str(hooks), "rev": "v1", "hooks": [{"id": "sentinel-env"}]}]
        }
    sandbox.write({"package.json": {}, ".pre-commit-config.yaml": configuration})
    commit = "git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm x"
    assert sandbox.shell(f"pre-commit install && {commit}").returncode == 0
    sandbox.write({".env": "TOKEN=value\n"})
    result = sandbox.shell(commit)
    assert (result.returncode, ".env is tracked by git" in result.stderr) == (1, True)


def test_the_ci_step_fails_with_an_annotation(sandbox):
    result = sandbox.shell(snippets("In CI")[0].removeprefix("- run: "))
    assert (result.returncode, result.stdout.startswith("::error file=package.json")) == (1, True)


def test_the_agent_hook_reports_and_succeeds(sandbox):
    (entry,) = json.loads(snippets("When an agent starts")[0])["hooks"]["SessionStart"]
    result = sandbox.shell(entry["hooks"][0]["command"])
    assert (result.returncode, PROBLEM in result.stdout) == (0, True)


def test_the_skill_describes_what_its_command_prints(sandbox):
    (command,) = snippets("Checking the environment", "skills/env-check/SKILL.md")
    report = json.loads(sandbox.shell(command).stdout)
    assert report["verdict"] == "blocked"
    assert report["findings"][0].keys() >= {"status", "message", "source", "fix", "hints"}
