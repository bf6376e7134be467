"""How a policy treats an agent framework's tool calls, which programs made unjudged before."""

from support.policy import expect, install, policy_text

AS_PYTHON = ("--source", "python")


def test_only_a_rule_denies_them(sandbox):
    install(sandbox, policy_text(("refunds", 'tool_name == "refund"', "deny"), default="deny"))
    cases = [("tool", "refund", "refunds"), ("tool", "search", None), ("read", "a", "default")]
    expect(sandbox, cases, *AS_PYTHON)
    expect(sandbox, [("tool", "search", "default")])


def test_their_arguments_are_not_taken_for_files_or_addresses(sandbox):
    install(sandbox, policy_text(("no-writing", 'access == "write"', "deny")))
    for arguments in ('{"file_path": "/notes.txt"}', '{"url": "http://not a host/"}'):
        expect(sandbox, [("tool", "write_file", None)], *AS_PYTHON, "--arguments", arguments)


def test_a_missing_argument_denies_only_in_a_rule_that_names_the_tool(sandbox):
    rules = [
        ("paths", 'arguments.path.contains("private")', "deny"),
        {
            "name": "matched",
            "tool_match": "pay",
            "condition": "arguments.sum > 9",
            "action": "deny",
        },
        ("named", 'tool_name == "refund" && arguments.sum > 9', "deny"),
        ("any-tool", "arguments.sum > 9", "deny"),
    ]
    install(sandbox, policy_text(*rules))
    cases = [("tool", "search", None), ("tool", "pay", "matched"), ("tool", "refund", "named")]
    expect(sandbox, cases, *AS_PYTHON)
    expect(sandbox, [("tool", "search", "any-tool")], *AS_PYTHON, "--arguments", '{"sum": "10"}')
    expect(sandbox, [("tool", "search", "paths")])


def test_they_count_under_their_own_name_and_in_no_total(sandbox):
    history = "session_action_history"
    totals = f'session_call_count + size({history}) + session_count({history}, "other")'
    rules = [
        ("total", f"{totals} > 0", "deny"),
        ("third", f'tool_name == "pay" && session_count_for({history}, "pay") >= 2', "deny"),
        ("order", f'access == "write" && session_sequence({history}, "find", "pay")', "deny"),
        ("reversed", f'session_sequence({history}, "pay", "find")', "deny"),
    ]
    install(sandbox, policy_text(*rules))
    cases = [("tool", "find", None), *[("tool", "pay", None)] * 2, ("tool", "pay", "third")]
    cases += [("write", "a", "order"), ("read", "a", None), ("read", "a", "total")]
    expect(sandbox, cases, *AS_PYTHON)


def test_in_tool_tells_a_tool_from_its_program(sandbox):
    install(sandbox, policy_text(("tools", 'in_tool != "" && access == "write"', "deny")))
    expect(sandbox, [("write", "a", None)], *AS_PYTHON)
    expect(sandbox, [("write", "a", "tools")], *AS_PYTHON, "--in-tool", "search")
