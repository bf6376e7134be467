"""What `audit` says to add does lift the denial, and little else."""

import json

import pytest

from support.gate import EVALUATE, reading
from support.policy import expect, install, uncommented
from support.sandbox import system_program, write


def running(line):
    return {"action_type": "command_exec", "action_name": "x", "command_line": line}


def writing(path):
    return reading(path, access="write")


def fetching(url):
    return {"action_type": "http_request", "action_name": "GET", "destination": {"url": url}}


@pytest.fixture
def advice(sandbox):
    """Puts the actions to a run's gate, and returns what `audit` then says to add."""

    def act(*actions):
        ask = '"$0" -s -H "Authorization: Bearer $SENTINELGATE_API_KEY" -d "$body" '
        ask += f"$SENTINELGATE_SERVER_ADDR{EVALUATE}"
        words = [
            "-c",
            f"for body; do {ask}; done",
            system_program("curl"),
            *map(json.dumps, actions),
        ]
        assert sandbox.run("run", "--no-confine", system_program("sh"), *words).returncode == 0
        return sandbox.run("audit").stdout.partition("add:\n")[2]

    return act


def test_files_outside_the_workspace_become_their_folder(sandbox, advice):
    install(sandbox, "extends: workspace\n")
    said = advice(*(writing(sandbox.home / f"notes/tmp{n}") for n in range(20)))
    assert said.endswith("files:\n  writable:\n    - ~/notes\n")
    install(sandbox, "extends: workspace\n" + said)
    expect(sandbox, [("write", "~/notes/tmp99", None), ("write", "~/a", "outside-workspace")])


def test_what_is_sensitive_is_marked_and_left_out_until_it_is_chosen(sandbox, advice):
    install(sandbox, "extends: workspace\n")
    cases = [
        ("read", sandbox.home / ".ssh/work", "ssh-private-keys"),
        ("write", sandbox.home / ".zshrc", "shell-startup-files"),
        ("write", sandbox.home / ".local/bin/ls", "outside-workspace"),
        ("exec", "sudo make install", "no-root"),
    ]
    said = advice(
        reading(cases[0][1]), writing(cases[1][1]), writing(cases[2][1]), running(cases[3][1])
    )
    assert said.count("# SENSITIVE: ") == len(cases)
    install(sandbox, "extends: workspace\n" + said)
    expect(sandbox, cases)
    install(sandbox, "extends: workspace\n" + uncommented(said))
    others = [("read", "~/.ssh/other", "ssh-private-keys"), ("exec", "sudo ls", "no-root")]
    expect(sandbox, [(*case[:2], None) for case in cases] + others)


def test_an_odd_name_stays_one_name(sandbox, advice):
    rule = "{name: no-env, condition: 'dest_path.endsWith(\".env\")', action: deny}"
    write(sandbox.home / "base.yaml", f"policies: [{{name: team, rules: [{rule}]}}]")
    text = "extends: ~/base.yaml\n"
    install(sandbox, text)
    path = '/srv/it\'s "a": #[*]{a,b}.env'
    install(sandbox, text + uncommented(advice(reading(path))))
    others = [("write", path, "no-env"), ("read", path.replace("[*]", "*"), "no-env")]
    expect(sandbox, [("read", path, None), *others])


def test_a_host_is_listed_only_where_that_closes_nothing(sandbox, advice):
    install(sandbox, "network:\n  allow: [a.test]\n")
    assert advice(fetching("https://b.test/x")).endswith("network:\n  allow:\n    - b.test\n")

    rule = "  - {name: no-web, condition: 'dest_domain != \"\"', action: deny, priority: 50}\n"
    text = f"policies:\n- name: mine\n  rules:\n{rule}"
    install(sandbox, text)
    said = advice(fetching("https://b.test/x"))
    assert "# above the first rule in " in said
    install(sandbox, text.replace(rule, said + rule))
    cases = [("url", "https://b.test/x", None), ("url", "https://b.test/y", "no-web")]
    expect(sandbox, cases, "--source", "sdk")


def test_a_rule_is_given_whole_for_a_policy_without_any(sandbox, advice):
    install(sandbox, "default: deny\n")
    said = advice({"action_type": "tool_call", "action_name": "refund"})
    install(sandbox, "default: deny\n" + said)
    expect(sandbox, [("tool", "refund", None), ("tool", "other", "default")])


def test_a_listed_denial_is_to_be_changed_at_its_line(sandbox, advice):
    install(sandbox, "files:\n  hide:\n    - a\n    - b\n")
    said = advice(reading(sandbox.project / "b"))
    assert said == "\n# change this entry: b is hidden by ~/.config/sentinel-env/policy.yaml:4\n"


def test_a_command_is_listed_up_to_what_the_log_left_out(sandbox, advice):
    install(sandbox, "default: deny\n")
    lines = ["deploy now --token SECRET1", "make all '" + "a" * 5000 + "'"]
    install(sandbox, "default: deny\n" + advice(*map(running, lines)))
    expect(sandbox, [*(("exec", line, None) for line in lines), ("exec", "make clean", "default")])
