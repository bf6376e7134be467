"""What `policy test` and `policy lint` say of the kernel's actions."""

import pytest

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
