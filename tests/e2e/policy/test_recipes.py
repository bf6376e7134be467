"""The recipes of the manual do what their pages say."""

import re
import shlex
import textwrap

import pytest

from support.policy import install
from support.sandbox import REPOSITORY

PAGE = (REPOSITORY / "docs/writing-rules.md").read_text(encoding="utf-8")
FRAMEWORKS = (REPOSITORY / "docs/integrations/agent-frameworks.md").read_text(encoding="utf-8")
RECIPE = re.compile(r"```yaml\n(- name: (\S+).*?)```", re.DOTALL)
RECIPES = {name: text for text, name in RECIPE.findall(PAGE + FRAMEWORKS)}


def test_no_recipe_is_missed():
    section = PAGE.split("## Recipes")[1].split("\n## ")[0]
    assert len(RECIPE.findall(PAGE)) == section.count("\n### ") >= 8


@pytest.mark.parametrize("name", RECIPES)
def test_recipe(sandbox, name):
    install(sandbox, "policies:\n- name: p\n  rules:\n" + textwrap.indent(RECIPES[name], "  "))
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    examples = re.findall(r"^# (allow|deny): (.*)", RECIPES[name], re.MULTILINE)
    assert {answer for answer, _ in examples} == {"allow", "deny"}
    for answer, arguments in examples:
        result = sandbox.run("policy", "test", *shlex.split(arguments))
        assert result.returncode == (answer == "deny"), result.stdout + result.stderr
        assert bool(re.search(rf"rule {name}[\s:]", result.stdout)) == (answer == "deny")


def test_the_example_of_the_cel_page(sandbox):
    page = (REPOSITORY / "docs/reference/conditions.md").read_text(encoding="utf-8")
    ((arguments, output),) = re.findall(
        r"```console\n\$ sentinel-env (.*?)\n(.*?)```", page, re.DOTALL
    )
    assert sandbox.run(*shlex.split(arguments)).stdout == output
