"""A mistake in the short form gets its line, column and cause."""

import pytest

from support.policy import expect, install

ERRORS = [
    ("extends: workspce", "1:10: no such file or preset: 'workspce'; did you mean 'workspace'?"),
    ("extends: [default, team.yaml]", "1:20: there is no file "),
    ("extends: https://a.test/p.yaml", "1:10: 'extends' takes presets and files"),
    ("extends:\nfiles: {}", "1:9: 'extends' names nothing"),
    ("files:\n  readonly: [a]", "2:3: unknown key 'readonly'; did you mean 'read-only'?"),
    ("files:\n  deny: [a]", "2:3: unknown key 'deny'; expected one of: hide, read-only"),
    ("files: [a]", "1:8: 'files' must hold lists by name: hide, "),
    ("files:\n  hide: {a: b}", "2:9: 'files.hide' must be a list"),
    ("files:\n  hide: a, b", "2:9: write the entries of 'files.hide' as [one, another]"),
    ("files:\n  hide:\n    -a", "3:5: write the entries"),
    ("files:\n  hide:\n  - a\n    - b", "3:5: an entry of 'files.hide' runs on into the next"),
    ("files:\n  hide: [a\n    b]", "2:10: an entry of 'files.hide' runs on into the next"),
    ("extends:\u00a0workspace\nfiles: {}", "replace the no-break spaces"),
    ("```yaml\nfiles: {}\n```", "remove Markdown's ``` lines"),
    ("files:\n  hide: [a, '']", "2:13: an entry of 'files.hide' is empty"),
    ("files:\n  hide: [*.pem]", "a pattern that starts with '*' or '!' needs quotes"),
    ("files:\n  hide:\n  - a\n  - !b", "4:5: an entry of 'files.hide' starts with '!'"),
    ("files:\n  hide: ['!a']", "2:10: '!' makes an exception"),
    ("files:\n  hide: [“a”]", "2:10: an entry of 'files.hide' has curly quotes"),
    ("files:\n  hide: [$HOME/a]", "2:10: variables are not expanded"),
    ("files:\n  hide: [~bob/a]", "2:10: '~' is your own home"),
    ("files:\n  hide: ['a[b']", "2:10: the pattern has a '['"),
    ("files:\n  hide: ['*.{a,b}']", "2:10: braces are not expanded"),
    ("files:\n  hide: [a/../b]", "2:10: '..' can stand only at the start"),
    (f"files:\n  hide: [{'a' * 513}]", "2:10: an entry can have at most 512 bytes"),
    (f"files:\n  hide: [{'a,' * 10001}]", "2:9: a policy can list at most 10000 entries"),
    ("files: {hide: [a]}\nfiles: {hide: [b]}", "merge the two"),
    ("network:\n  allow: [a.test/path]", "2:11: a host takes no path"),
    ("network:\n  allow: [.a.test]", '2:11: for the hosts below a domain, write "*.DOMAIN"'),
    ("network:\n  allow: [a.test b.test]", "2:11: this is not a host"),
    ("network:\n  allow: ['a.test:99999']", "2:11: this is not a host"),
    ("network:\n  deny: [10.*]", "2:10: write a range of addresses like"),
    ("commands:\n  deny: [curl | sh]", "2:10: a command is one program"),
    ("commands:\n  deny: [--force]", "2:10: a command starts with the name"),
    ("commands:\n  deny:\n  - git: push", "3:5: an entry of 'commands.deny' must be text"),
    ("variables:\n  hide: [$A]", "2:10: write a variable's name"),
    ("secrets: [A]", "1:10: 'secrets' must hold lines like"),
    ("secrets:\n  A: sk_live_REAL", "2:6: a secret takes a list of hosts"),
    ("secrets:\n  A: [REAL/+=]", "2:7: a host takes no path"),
    ("secrets:\n  A*: [a.test]", "2:3: a secret goes by its variable's exact name"),
    ("secrets:\n  A: ['*.com']", "2:7: a secret's host can have a wildcard only"),
    ("secrets:\n  A: ['postgres://db:5432']", "2:7: a secret can be put only into HTTP"),
]

WARNINGS = [
    ("extend: workspace", "1:1: the key 'extend' is ignored; did you mean 'extends'?"),
    ("file:\n  hide: [a]", "1:1: the key 'file' is ignored; did you mean 'files'?"),
    (
        "files:\nhide: [a]",
        "2:1: the key 'hide' is ignored; is it meant to be indented under 'files'?",
    ),
    ("x-notes: 1", "1:1: the key 'x-notes' is ignored; expected one of: extends, files"),
    ("files:\n\u00a0 hide: [a]", "2:1: the key '\u00a0 hide' is ignored; replace the no-break"),
    ("files: {hide: [a], writable: [a]}", "1:31: 'a' has no effect, since 'files.hide' on line 1"),
    (
        "files: {readable: [a]}\npolicies: [{name: p, rules: "
        "[{name: r, condition: 'access != \"\"', action: deny}]}]",
        "1:20: 'a' has no effect, since 'r' on line 2 is stricter",
    ),
    ("extends: workspace\nfiles: {readable: [~/.config]}", "2:20: '~/.config' lifts no rule"),
    ("files: {hide: [/migrations]}", "1:16: '/migrations' starts at the root of the disk"),
    (
        "policies: []\nnetwork: {allowed: [a]}",
        "2:1: the key 'network' is ignored, as it has no list",
    ),
    (
        "files: {hide: [a]}\npolicies: [{name: p, rules: "
        "[{name: r, condition: 'true', action: allow, priority: 1}]}]",
        "1:16: the rule 'r' has a priority, and allows this first",
    ),
]


@pytest.mark.parametrize(("text", "message"), ERRORS, ids=range(len(ERRORS)))
def test_an_error(sandbox, text, message):
    file = install(sandbox, text)
    result = sandbox.run("policy", "lint")
    assert result.returncode == 2 and f"{file}:" in result.stderr and message in result.stderr
    assert "REAL" not in result.stderr


@pytest.mark.parametrize(("text", "message"), WARNINGS, ids=range(len(WARNINGS)))
def test_a_warning_comes_at_load_and_fails_a_strict_lint(sandbox, text, message):
    sandbox.write({"migrations/a": ""})
    sandbox.link("true")
    file = install(sandbox, text + "\ndefault: allow")
    result = sandbox.run("run", "--quiet", "true")
    assert result.returncode == 0 and f"{file}:{message}" in result.stderr
    assert sandbox.run("policy", "lint", "--strict").returncode == 1


def test_a_stored_policy_may_have_used_the_new_keys_for_something_else(sandbox):
    rule = "{name: r, condition: *env, action: deny}"
    sections = "variables: {env: &env 'dest_path.endsWith(\"env\")'}\nsecrets: {a: b}\nfiles: [a]"
    sandbox.write({"sentinel-gate.yaml": f"{sections}\npolicies: [{{name: p, rules: [{rule}]}}]"})
    expect(sandbox, [("read", ".env", "r"), ("read", "a", None)])


def test_sentinelgates_own_sections_are_no_mistake(sandbox):
    keys = "server upstream auth audit audit_file rate_limit http_gateway dev_mode evidence webhook"
    install(sandbox, {"extends": "default", **dict.fromkeys(keys.split(), {})})
    assert sandbox.run("policy", "lint", "--strict").returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lists_as_people_type_and_save_them(sandbox, encoding):
    text = "extends: workspace\nfiles:\n  hide: 2024  # one\n  read-only:\n  writable:\n  - ~\n"
    install(sandbox, text.replace("\n", "\r\n").encode(encoding))
    expect(sandbox, [("read", "2024/a", "files.hide"), ("write", "~/a", None)])
