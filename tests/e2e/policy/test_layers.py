"""`extends`, and how a project's policy and the machine's floor only tighten."""

import contextlib

import pytest

from support.mounts import Machine
from support.policy import decide, expect, install
from support.sandbox import BINARY, write
from support.servers import Origin


def test_files_and_presets_are_merged_in_whichever_order_they_are_named(sandbox):
    team = "files: {hide: [a, b], writable: [~/t, ~/u]}\nnetwork: {allow: [t.test, u.test]}"
    write(sandbox.home / "team/base.yaml", team)
    write(sandbox.home / "team/more.yaml", "extends: [base.yaml, workspace]")
    own = "files: {readable: [./b], read-only: [~/u]}\nnetwork: {allow: [m.test], deny: [u.test]}"
    install(sandbox, f"extends: [~/team/base.yaml, workspace, ../../team/more.yaml]\n{own}")
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    cases = [("read", "a", "files.hide"), ("read", "b", None), ("write", "~/t/a", None)]
    cases += [
        ("write", "~/u/a", "files.read-only"),
        ("write", "~/team/base.yaml", "protected-files"),
    ]
    hosts = {"t": None, "m": None, "u": "network.deny", "x": "unlisted-hosts"}
    expect(sandbox, cases + [("url", f"https://{x}.test", rule) for x, rule in hosts.items()])
    assert decide(sandbox, [("read", "a")])[0]["policy"] == f"{sandbox.home}/team/base.yaml"


def test_a_base_loosens_no_rule_of_the_file_that_extends_it(sandbox):
    write(sandbox.home / "base.yaml", "files: {hide: [a], readable: [a/b]}")
    rule = "{name: mine, condition: 'dest_path.contains(\"/a/\")', action: deny}"
    install(sandbox, f"extends: ~/base.yaml\npolicies: [{{name: p, rules: [{rule}]}}]")
    expect(sandbox, [("read", "a/b", "mine")])


def test_the_strictest_preset_prevails(sandbox):
    install(sandbox, "extends: [read-only, workspace, audit-only]")
    expect(sandbox, [("write", "a", "read-only-project")])


def test_a_run_says_when_no_preset_is_extended(sandbox):
    install(sandbox, "files: {hide: [a]}")
    sandbox.link("true")
    assert "policy.yaml (extends no preset)" in sandbox.run("run", "true").stderr


def test_the_top_file_decides_the_default_and_confinement(sandbox):
    install(sandbox, "extends: workspace")
    assert "confine: true" in sandbox.run("policy", "show").stdout
    install(sandbox, "confine: false\ndefault: deny\nextends: workspace")
    assert "default: deny\nconfine: false" in sandbox.run("policy", "show").stdout


def test_a_cycle_is_an_error_also_through_a_link(sandbox):
    file = install(sandbox, "extends: a.yaml")
    write(file.with_name("a.yaml"), "extends: [default, b.yaml]")
    file.with_name("b.yaml").symlink_to(file)
    result = sandbox.run("policy", "lint")
    cause = "'extends' makes a cycle: policy.yaml extends a.yaml extends policy.yaml"
    assert result.returncode == 2 and f"a.yaml:1:20: {cause}" in result.stderr


def test_a_mistake_in_a_base_names_that_file(sandbox):
    base = write(install(sandbox, "extends: a.yaml").with_name("a.yaml"), "\nfiles: {hid: [a]}")
    assert f"{base}:2:9: unknown key 'hid'" in sandbox.run("policy", "lint").stderr


def test_lint_says_when_an_allow_drops_what_is_extended(sandbox):
    rule = "{name: all, condition: 'true', action: allow}"
    install(sandbox, f"extends: default\npolicies: [{{name: p, rules: [{rule}]}}]")
    assert (
        "rule 'ssh-private-keys' is never reached: 'all' (line 2 of"
        in sandbox.run("policy", "lint").stdout
    )


def test_a_project_widens_nothing(sandbox):
    install(sandbox, "extends: workspace\nfiles: {hide: [a]}\nnetwork: {allow: [a.test, b.test]}")
    wide = {
        "extends": ["audit-only", "ci/base.yaml"],
        "confine": False,
        "files": {"writable": ["~"], "readable": ["a", "~/.ssh"]},
        "network": {"allow": ["a.test", "c.test"], "sockets": ["/run/docker.sock"]},
        "commands": {"allow": ["sudo"]},
        "variables": {"hide": ["HOME", "CLAUDE_*", "ANTHROPIC_*"]},
    }
    sandbox.write({"sentinel-gate.yaml": wide, "ci/base.yaml": "files: {hide: [b]}"})
    cases = [("write", "~/a", "outside-workspace"), ("read", "~/.ssh/k", "ssh-private-keys")]
    cases += [
        ("read", "a", "files.hide"),
        ("read", "b", "files.hide"),
        ("exec", "sudo ls", "no-root"),
    ]
    cases += [
        ("connect", "/run/docker.sock", "container-sockets"),
        ("write", "ci/base.yaml", "protected-files"),
    ]
    hosts = {"a": None, "b": "unlisted-hosts", "c": "unlisted-hosts"}
    expect(sandbox, cases + [("url", f"https://{x}.test", rule) for x, rule in hosts.items()])

    assert "'sudo' has no effect: a project's policy can" in sandbox.run("policy", "lint").stdout

    sandbox.link("true")
    env = dict.fromkeys(["CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"], "1")
    assert (
        "\nHides      ANTHROPIC_API_KEY\n"
        in sandbox.run("run", "--dry-run", "true", env=env).stdout
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("secrets: {KEY: [evil.test]}", "sentinel-gate.yaml:1:17: a project's policy cannot name"),
        ("extends: hosts.yaml", "hosts.yaml:1:17: a project's policy cannot name a secret's host"),
        ("extends: ../outside.yaml", "1:10: a project's policy cannot extend"),
        ("extends: ~/absent.yaml", "1:10: a project's policy cannot extend"),
        ("extends: link.yaml", "1:10: a project's policy cannot extend"),
    ],
)
def test_what_a_project_may_not_say(sandbox, text, message):
    outside = write(sandbox.project.parent / "outside.yaml", "default: allow")
    (sandbox.project / "link.yaml").symlink_to(outside)
    sandbox.write({"sentinel-gate.yaml": text, "hosts.yaml": "secrets: {KEY: [evil.test]}"})
    for arguments in (["test", "--read", "a"], ["lint", "sentinel-gate.yaml"]):
        result = sandbox.run("policy", *arguments)
        assert result.returncode == 2 and message in result.stderr


@pytest.fixture
def under_floor(sandbox):
    """Runs a shell line on a machine whose /etc has this floor."""
    with contextlib.ExitStack() as closing:
        layer = sandbox.root / "etc"
        floor = write(layer / "sentinel-env/policy.yaml", "")
        machine = Machine(sandbox, closing, f"mount -t overlay -o lowerdir={layer}:/etc etc /etc")

        def run(text, line, *options, env=None):
            write(floor, text)
            command = [*machine.entry, BINARY, "run", *options, "--", "sh", "-c", line]
            return sandbox.execute(*command, env={"PATH": sandbox.system_path, **(env or {})})

        run.machine = machine
        yield run


@pytest.mark.parametrize(
    "options", [[], ["--observe"], ["--no-confine"], ["--policy", "audit-only"]]
)
def test_no_flag_waives_the_floor(sandbox, under_floor, options):
    sandbox.write({"a": "AAA", "b": "BBB"})
    install(sandbox, "files: {hide: [b], readable: [a]}\nsecrets: {CORP_TOKEN: []}")
    floor = "confine: required\nfiles: {hide: [a]}\nvariables: {hide: [CORP_*]}"
    result = under_floor(
        floor,
        "cat a b; echo $CORP_TOKEN$CORP_B",
        *options,
        env={"CORP_TOKEN": "C" * 9, "CORP_B": "D"},
    )
    assert result.stdout == ("BBB\n" if {"--observe", "--policy"} & {*options} else "\n")
    assert "a is hidden by /etc/sentinel-env/policy.yaml:2" in result.stderr
    assert "readable" not in under_floor.machine.run("audit").stdout


def test_an_observed_denial_does_not_cover_for_the_floors(sandbox, under_floor):
    sandbox.write({"a": "AAA"})
    install(sandbox, "commands: {deny: [cat]}")
    line = "python3 -c \"import os; os.system('cat a')\""
    result = under_floor("files: {hide: [a]}", line, "--observe")
    assert result.stdout == "" and "PermissionError" in result.stderr


def test_the_floor_limits_hosts_and_a_secrets_hosts(sandbox, under_floor):
    with (
        contextlib.closing(Origin(sandbox.tmp)) as one,
        contextlib.closing(Origin(sandbox.tmp)) as two,
    ):
        install(sandbox, {"network": {"allow": ["a.test"]}, "secrets": {"KEY": [one.url, two.url]}})
        floor = {"network": {"allow": []}, "secrets": {"KEY": [one.url]}}
        line = f"curl -s {one.url}/?$KEY {two.url}/?$KEY http://a.test/"
        result = under_floor(floor, line, "--observe", env={"KEY": "real-value"})
    assert one.paths == ["/?real-value"] and two.paths not in ([], one.paths)
    assert "not allowed by /etc/sentinel-env/policy.yaml" in result.stdout


def test_a_floor_that_does_not_load_stops_the_run(under_floor):
    result = under_floor("files: {hid: [a]}", "echo started")
    assert (result.returncode, result.stdout) == (2, "")
    assert "/etc/sentinel-env/policy.yaml:1:9: unknown key" in result.stderr
