"""What `policy test` and `policy lint` say of the kernel's actions."""

import json

import pytest

from support.launch import denying
from support.policy import decide, expect, install, policy_text
from support.sandbox import system_program


def test_the_program_is_its_real_path(sandbox):
    sandbox.link("cat")
    real = system_program("cat").resolve()
    install(sandbox, policy_text(("cat", f'source == "kernel" && program == "{real}"', "deny")))
    for program in ("cat", sandbox.bin / "cat", real):
        expect(sandbox, [("read", "a", "cat")], "--program", program)
    expect(sandbox, [("read", "a", None)], "--program", "/opt/absent/cat")
    expect(sandbox, [("read", "a", None)], "--source", "kernel")


def test_actions_look_as_the_supervisor_reports_them(sandbox):
    (sandbox.project / "link").symlink_to(sandbox.home / "secret")
    (sandbox.bin / "erase").symlink_to(system_program("rm"))
    rules = [
        ("secret", 'dest_path.endsWith("/secret") && access != ""', "deny"),
        ("rm", 'dest_command == "rm" && action_name == "exec" && dest_args == ["a b"]', "deny"),
        ("socket", 'dest_scheme == "unix" && dest_path in [home + "/secret", "@s"]', "deny"),
        ("port", 'dest_scheme == "tcp" && dest_ip == "192.0.2.1" && dest_port == 22', "deny"),
    ]
    install(sandbox, policy_text(*rules))
    cases = [
        ("read", "link", "secret"),
        ("delete", "link", None),
        ("exec", "cat link", None),
        ("exec", "A=1 erase 'a b'", "rm"),
        ("connect", sandbox.project / "link", "socket"),
        ("connect", "@s", "socket"),
        ("connect", "192.0.2.1:22", "port"),
    ]
    expect(sandbox, cases, "--source", "kernel")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--source=kernel", "--exec=a | b"], "no shell line"),
        (["--source=kernel", "--exec=a > b"], "no shell line"),
        (["--source=kernel", "--url=http://a.test/"], "only files, commands and connections"),
        (["--source=kernel", "--tool=a"], "only files, commands and connections"),
        (["--source=node", "--program=/bin/sh", "--read=a"], "only the kernel knows"),
        (["--program=absent", "--read=a"], "'absent' is not on PATH"),
    ],
)
def test_what_the_kernel_cannot_report_is_refused(sandbox, options, message):
    result = sandbox.run("policy", "test", *options)
    assert result.returncode == 2 and message in result.stderr


def test_the_suggested_rule_allows_one_socket(sandbox):
    (sandbox.project / "link").symlink_to(sandbox.home / "real")
    closed = "policies:\n- name: p\n  rules:\n{}  - {{name: r, condition: 'true', action: deny}}\n"
    for socket in (sandbox.project / "link", "@name"):
        install(sandbox, closed.format(""))
        (decision,) = decide(sandbox, [("connect", socket)], "--source", "kernel")
        rule = "".join(f"  {line}\n" for line in decision["allowing_rule"].splitlines())
        install(sandbox, closed.format(rule))
        cases = [("connect", socket, None), ("connect", "/srv/other", "r"), ("write", "link", "r")]
        expect(sandbox, cases, "--source", "kernel")


def lint(sandbox, *options):
    result = sandbox.run("policy", "lint", "--format", "json", *options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_lint_says_which_actions_of_the_kernel_a_rule_can_decide(sandbox):
    expected = {
        'dest_path.endsWith("/.env")': "read write delete connect",
        'access == "read" && program != "/usr/bin/ssh"': "read",
        'dest_command == "git" && "push" in dest_args': "exec",
        'dest_domain == "a.test"': "connect",
        'dest_scheme == "unix" && dest_path == "/a"': "connect",
        'action_name == "send"': "connect",
        'action_name == "exec"': "exec",
        'action_name == "chmod" && access == "write"': "write",
        'action_name == "POST"': "",
        'action_name == "exec" && access != ""': "",
        'is_tool_call && access == "read"': "",
        'source == "python"': "",
        'in_tool == "search"': "",
        'dest_scheme == "http"': "",
        'dest_url.contains("/admin")': "",
        'dest_domain == "a.test" && dest_path.startsWith("/admin")': "",
        'action_type == "http_request"': "",
    }
    rules = [(condition, condition, "deny") for condition in expected]
    for tools, kinds in {"mcp__*": "", "Bash": "", "conn*": "connect"}.items():
        rules.append({"name": tools, "tool_match": tools, "action": "deny"})
        expected[tools] = kinds
    install(sandbox, policy_text(*rules))
    assert {row["rule"]: " ".join(row["kernel"]) for row in lint(sandbox)["rules"]} == expected


def test_lint_says_what_changes_under_the_kernel(sandbox):
    rules = [
        ("ask", 'dest_command == "npm"', "approval_required"),
        ("count", 'session_write_count > 9 && access == "write"', "deny"),
        ("late", 'session_duration_seconds > 9 && access == "write"', "deny"),
        ("tool", "is_tool_call && session_call_count > 9", "approval_required"),
    ]
    path = install(sandbox, policy_text(*rules, confine="required"))
    assert sandbox.run("policy", "lint").stdout.splitlines() == [
        f"{path} requires confinement:",
        "  the kernel enforces: ask, count, late",
        "  of those, it denies rather than asks for: ask",
        "  of those, it leaves what depends on the history to the hooks in: count",
        "  only the hooks and the proxy apply: tool",
        f"{path}: 4 rules, 0 warnings",
    ]
    found = lint(sandbox)
    assert (found["policy"], found["confine"]) == (str(path), "required")
    assert [row["rule"] for row in found["rules"] if row["kernel_cannot_ask"]] == ["ask"]
    assert [row["rule"] for row in found["rules"] if row["kernel_reads_history"]] == ["count"]


def test_lint_warns_of_a_rule_that_would_stop_every_confined_program(sandbox):
    rule = ("sql", 'arguments.query.contains("DROP")', "deny")
    install(sandbox, policy_text(rule))
    assert lint(sandbox)["warnings"] == []
    install(sandbox, policy_text(rule, confine=True))
    (warning,) = lint(sandbox)["warnings"]
    assert "rule 'sql' denies every program's reads" in warning["message"]
    expect(sandbox, [("read", "a", "sql")], "--source", "kernel")


@pytest.mark.parametrize(
    ("line", "is_slip"),
    [
        *[(f"{key}: true", True) for key in ("confined", "Confine", "cofnine", "sandbox")],
        ("confinement: {mode: required}", True),
        ("dev_mode: true", False),
    ],
)
def test_a_key_that_looks_like_confine_is_mentioned_but_loads(sandbox, line, is_slip):
    install(sandbox, f"default: deny\n{line}\n")
    result = sandbox.run("policy", "lint", "--strict")
    assert (result.returncode, ":2:1: warning: the key" in result.stdout) == (is_slip, is_slip)
    sandbox.link("true")
    result = sandbox.run("run", "true")
    assert (result.returncode, "did you mean 'confine'?" in result.stderr) == (0, is_slip)


def test_which_presets_confine_and_what_stays_with_the_hooks(sandbox):
    for_tools = {"cloud-credentials", "cloud-metadata", "git-hooks"}
    for preset, confine, hooks_only in [
        ("default", "false", for_tools),
        ("audit-only", "false", set()),
        ("workspace", "true", for_tools),
        ("read-only", "true", for_tools | {"read-only-commands"}),
    ]:
        found = lint(sandbox, preset)
        assert found["confine"] == confine
        assert {row["rule"] for row in found["rules"] if not row["kernel"]} == hooks_only


@pytest.mark.parametrize("program", ["cat", "{link}"])
def test_lint_warns_of_a_program_that_no_real_path_could_be(sandbox, program):
    link = sandbox.bin / "cat"
    link.symlink_to("/usr/bin/cat")
    rules = denying(sandbox, "by-program", f'program == "{program.format(link=link)}"')
    result = sandbox.run("policy", "lint", "--strict", "--policy", rules)
    assert result.returncode == 1
    assert "an absolute path without links" in result.stdout + result.stderr
