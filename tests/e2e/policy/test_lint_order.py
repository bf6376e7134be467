"""Lint finds the earlier rule that decides, whatever the shape of its condition."""

import json
import random

import pytest

from support.policy import install, policy_text

SHAPES = [
    'dest_path == "/srv/{a}/{b}"',
    '"/srv/{a}/" + "{b}" == dest_path',
    'dest_path in ["/srv/{a}/{b}", "/srv/{b}/{a}"]',
    'dest_path.startsWith("/srv/{a}") && dest_path.endsWith("/{b}")',
    'dest_path.contains("{a}/{b}") || dest_command == "{a}"',
    'path_within(dest_path, "/srv/{a}/{b}/") && access != "delete"',
    'glob("/srv/{a}/{b}/**", dest_path)',
    'glob("**/{a}/**/{b}", dest_path)',
    'glob("/s[qr]v/{a}/[a-z]*", dest_path) && !dest_path.endsWith("{b}")',
    'dest_path.matches("^/srvx?/{a}/({b}|zz)$")',
    'dest_path.matches("zz|{a}/{b}")',
    'dest_path.matches("(?i)/SRV/{a}/{b}")',
    r'dest_path.matches("/[r-v(]{{3}}/{a}\\b.{b}z{{0,12}}")',
    'action_arg_contains(arguments, "{a}/{b}")',
    'arguments.path == "/srv/{a}/{b}"',
    'dest_command == "{a}" && dest_path.endsWith("{b}")',
    'dest_domain_matches(dest_domain, "*.{a}.test")',
]
WORDS = ["a", "ab", "Ab", "key", "keys", "x-1", "x-10"]


@pytest.mark.parametrize("seed", range(8))
def test_the_rule_that_lint_blames_is_the_one_that_decides(sandbox, seed):
    pick = random.Random(seed).choice
    conditions = [pick(SHAPES).format(a=pick(WORDS), b=pick(WORDS)) for _ in range(40)]
    paths = [f"/srv/{first}/{second}" for first in WORDS for second in WORDS]
    rules = [(f"d{i}", condition, "deny") for i, condition in enumerate(conditions)]
    rules += [(path, f'access == "read" && dest_path == "{path}"', "allow") for path in paths]
    install(sandbox, policy_text(*rules))

    actions = [f"--read={path}" for path in paths]
    answers = sandbox.run("policy", "test", "--format", "json", *actions).stdout.splitlines()
    deciders = {path: json.loads(line)["rule"] for path, line in zip(paths, answers, strict=True)}
    blamed = dict(zip(paths, paths, strict=True))
    for line in sandbox.run("policy", "lint").stdout.splitlines():
        if "warning: rule '/srv" in line:
            _, path, _, earlier, *_ = line.split("'")
            blamed[path] = earlier
    assert blamed == deciders
    assert 5 < sum(rule != path for path, rule in blamed.items()) < len(paths)


def test_a_rule_for_some_tools_covers_only_rules_for_the_same(sandbox):
    pairs = [("a*", "true"), ("b*", "dest_port == 1"), ("*", "dest_port == 1")]
    pairs += [("a*", "dest_port == 1"), ("b*", "is_tool_call && dest_port == 1")]
    pairs += [("c*", "dest_port == 1")]
    rules = [
        {"name": f"r{i}", "tool_match": tools, "condition": condition, "action": "deny"}
        for i, (tools, condition) in enumerate(pairs)
    ]
    install(sandbox, {"policies": [{"name": "p", "rules": rules}]})
    lines = [
        line for line in sandbox.run("policy", "lint").stdout.splitlines() if "warning:" in line
    ]
    assert [line.split("'")[1::2] for line in lines] == [["r3", "r0"], ["r4", "r1"], ["r5", "r2"]]
