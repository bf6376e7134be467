"""Writing policies and asking `policy test` about many actions at once."""

import json
import re

from support.sandbox import write


def policy_text(*rules, **top):
    """A policy from (name, condition, action) rows, or dicts. JSON is YAML."""
    keys = ("name", "condition", "action")
    rules = [
        rule if isinstance(rule, dict) else dict(zip(keys, rule, strict=True)) for rule in rules
    ]
    return {**top, "policies": [{"name": "mine", "rules": rules}]}


def install(sandbox, contents):
    """Make `contents` the user's policy."""
    return write(sandbox.home / ".config/sentinel-env/policy.yaml", contents)


def uncommented(text):
    """What `audit` or `policy learn` printed, with its sensitive entries taken too."""
    return re.sub(r"^( +)# - ", r"\1- ", text, flags=re.MULTILINE)


def decide(sandbox, actions, *options, **keywords):
    """The decision for each (option, value), judged in order."""
    words = [f"--{kind}={value}" for kind, value in actions]
    result = sandbox.run("policy", "test", "--format", "json", *options, *words, **keywords)
    assert result.returncode in (0, 1), result.stderr
    decisions = [json.loads(line) for line in result.stdout.split("\n")[:-1]]
    assert len(decisions) == len(actions)
    assert result.returncode == any(each["decision"] != "allow" for each in decisions)
    return decisions


def expect(sandbox, cases, *options, **keywords):
    """Check (option, value, denying rule or None) rows."""
    decisions = decide(sandbox, [case[:2] for case in cases], *options, **keywords)
    wrong = [
        (*case, decision["reason"], decision["target"])
        for case, decision in zip(cases, decisions, strict=True)
        if (None if decision["decision"] == "allow" else decision["rule"]) != case[2]
    ]
    assert not wrong, "\n".join(map(repr, wrong))
