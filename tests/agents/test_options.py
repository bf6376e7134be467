"""Every option and subcommand in the pinned agents' help is in classified/AGENT-options.txt.

When a new release fails this, ask of each new one whether it switches hooks off, moves the tools to
another process or machine, or reads other settings.
"""

import re
from pathlib import Path

import pytest

from support.guarded_agent import guarded_agent
from support.mock_models import Claude, Codex, Gemini

# The subcommands whose help is read too.
PAGES = {"claude": [], "gemini": [], "codex": ["exec", "resume"]}


def classified(name):
    """The names in each class."""
    text = (Path(__file__).parent / f"classified/{name}-options.txt").read_text()
    text = re.sub(r"^#.*", "", text, flags=re.M)
    return {kind: names.split() for kind, names in re.findall(r"^(\w+):(.*(?:\n .*)*)", text, re.M)}


def options_in(text):
    """Each option, and whether it takes a value."""
    for names, value in re.findall(r"^ {2,6}(-[\w-]+(?:, -[\w-]+)*)( [<\[])?", text, re.M):
        yield from ((name, bool(value)) for name in names.split(", "))


def subcommands_in(text):
    section = re.search(r"^Commands:\n(.*?)(\n\n|\Z)", text, re.M | re.S)[1]
    return "|".join(re.findall(r"^  (?:gemini )?([a-z][\w|-]*)", section, re.M)).split("|")


@pytest.mark.parametrize("api", [Claude(), Gemini(), Codex()], ids=lambda api: api.name)
def test_each_option_and_subcommand_is_classified(sandbox, api):
    def is_refused(*arguments):
        result = sandbox.run("run", "--dry-run", "--", api.name, *arguments)
        return "is not started" in result.stderr

    with guarded_agent(sandbox, api) as agent:
        main = agent.unguarded("--help").stdout
        others = "".join(agent.unguarded(page, "--help").stdout for page in PAGES[api.name])
    classes = classified(api.name)
    found = {*dict(options_in(main + others)), *subcommands_in(main)} - {"gemini"}
    assert found == {name for names in classes.values() for name in names}
    assert [name for name in classes["refused"] if not is_refused(name)] == []

    # An option must neither hide a refused subcommand, nor have its value taken for one.
    if "agents" in classes["refused"]:
        for name, has_value in options_in(main):
            if name not in classes["refused"] and name != "--settings":
                makes_prompt = api.name == "claude" and name in ("-p", "--print")
                assert is_refused(name, "agents") != (has_value or makes_prompt), name


LEAVING = "agents attach respawn ultrareview remote-control rc daemon self-hosted-runner"


def test_claude_takes_a_subcommand_after_print_for_a_prompt(sandbox):
    with guarded_agent(sandbox, Claude()) as agent:
        for arguments in [*(["-p", name] for name in LEAVING.split()), ["--print", "mcp", "serve"]]:
            agent.model.requests.clear()
            result = sandbox.execute(*agent.command(*arguments), timeout=300)
            assert result.returncode == 0 and agent.model.requests, result.stderr
