"""One rule means the same for every source and spelling."""

import json
import os

from support.policy import decide, expect, install, policy_text
from support.sandbox import BINARY, system_program, write


def request(action_type, name, arguments, rule, **destination):
    body = {"action_type": action_type, "action_name": name, "arguments": arguments}
    return ("request", json.dumps({**body, "destination": destination}), rule)


def test_the_shapes_that_hooks_and_sdks_send(sandbox):
    rules = [
        ("env", 'dest_path.endsWith("/.env") && access == "read"', "deny"),
        ("rm", 'dest_command == "rm"', "deny"),
        ("host", 'dest_domain == "bad.test"', "deny"),
    ]
    install(sandbox, policy_text(*rules))
    file, run, http = "file_access", "command_exec", "http_request"
    cases = [
        request(file, "Read", {"file_path": ".env"}, "env"),
        request(file, "Write", {"file_path": ".env"}, None),
        request(file, "open", {"path": ".env", "mode": "r+", "access": "readwrite"}, "env"),
        request(file, "readFileSync", {"mode": "read"}, "env", path=".env"),
        request(run, "Bash", {"command": "a; rm x"}, "rm"),
        request(run, "/bin/rm", {"args": ["/bin/rm", "x"], "full_command": "/bin/rm x"}, "rm"),
        request(run, "a;", {"args": ["a;", "rm", "x"], "full_command": "a; rm x"}, "rm"),
        request(run, "a", {"args": ["a", "b; rm x"], "full_command": "a b; rm x"}, None),
        request(run, "cat", {"args": [".env"], "full_command": "cat .env"}, "env", command="cat"),
        request(run, "a|rm", {"args": [], "full_command": "a|rm"}, "rm", command="a|rm"),
        request(http, "WebFetch", {"url": "https://BAD.test./"}, "host"),
        request(http, "GET", {}, "host", url="https://good.test/", domain="bad.test"),
        request("tool_call", "mcp__fs__read_file", {"path": ".env"}, "env"),
        request("tool_call", "mcp__fs__move_file", {"source": ".env", "destination": "a"}, "env"),
        request("tool_call", "mcp__fs__read_multiple_files", {"paths": ["a", ".env"]}, "env"),
        request("tool_call", "mcp__update__read_file", {"path": ".env"}, "env"),
        request(file, "open", {"path": ".env"}, "env"),
        request(file, "copyFile", {"src": "a", "dest": "sentinel-gate.yaml"}, "protected-files"),
        request("tool_call", "create_issue", {"path": ".env"}, None),
        request(file, "open", {"path": ".env\0.txt"}, "unreadable-request"),
    ]
    expect(sandbox, cases)


def test_paths_are_judged_as_written_and_resolved(sandbox):
    sandbox.write({"secret/a": "", "open/a": ""})
    links = {"in": "secret", "dangling": "secret/new/b", "secret/out": "../open", "loop": "loop"}
    for name, target in {**links, "open/deep": "../secret/sub"}.items():
        (sandbox.project / name).symlink_to(target)
    install(sandbox, policy_text(("no", 'glob(project_dir + "/secret/**", dest_path)', "deny")))
    denied = ["in/a", "in/new/b", "dangling", "secret/out/a", "open/deep/../a"]
    denied += ["node_modules/../secret/a.lock", f"/dev/..{sandbox.project}/secret/a"]
    denied += ["/proc/self/cwd/secret/a"]
    cases = [("write", path, "no") for path in denied] + [("delete", "in/a", "no")]
    cases += [("delete", "in", None), ("read", "loop", None), ("read", "secrets", None)]
    expect(sandbox, cases)


def test_streams_are_not_resolved(sandbox):
    paths = ["/dev/stdout", "/dev/fd/1", "/proc/self/environ"]
    install(sandbox, policy_text(("ok", f"dest_path in {paths}", "allow"), default="deny"))
    expect(sandbox, [("read", path, None) for path in paths])


def test_addresses_and_hosts_in_any_spelling(sandbox):
    rules = [
        ("net", 'dest_ip_in_cidr(dest_ip, "192.0.2.0/25") || dest_ip == "2001:db8::1"', "deny"),
        ("name", 'dest_domain_matches(dest_domain, "*.test")', "deny"),
        ("idn", 'dest_domain == "xn--bcher-kva.example"', "deny"),
        ("admin", 'dest_path == "/admin" && arguments.path == "/admin"', "deny"),
    ]
    install(sandbox, policy_text(*rules))
    hosts = ["3221225985", "0xc0000201", "0300.0.513", "192.0.2.1.", "[::ffff:c000:201]"]
    hosts += ["[::FFFF:192.0.2.1]:81", "a.example@192.0.2.1", "[2001:DB8:0::0:1]", "%31%392.0.2.1"]
    cases = [("url", f"http://{host}/", "net") for host in hosts]
    cases += [("url", "http://A.b.TEST./", "name"), ("connect", "a。ｔest:22", "name")]
    cases += [("url", "http://bücher.example", "idn"), ("url", "http://192.0.2.128", None)]
    cases += [("url", "http://h/a/..//%61dmin?path=/x", "admin")]
    cases += [("url", "http://a\\@b/", "unreadable-request")]
    expect(sandbox, cases)
    expect(sandbox, [("url", "http://h/", "net")], "--ip", "192.0.2.9")


def test_a_rule_that_raises_an_error(sandbox):
    condition = 'arguments.missing.contains("x")'
    install(sandbox, policy_text(("first", condition, "allow"), ("second", condition, "deny")))
    (decision,) = decide(sandbox, [("exec", "ls")])
    assert decision["decision"] == "deny"
    assert "rule second raised an error" in decision["reason"]


def test_nested_arguments_are_searched(sandbox):
    install(sandbox, policy_text(("key", 'action_arg_contains(arguments, "KEY")', "deny")))
    expect(
        sandbox, [request("tool_call", "t", {"a": [{"b": "a KEY"}]}, "key"), ("tool", "t", None)]
    )


def test_order_is_priority_and_then_the_file(sandbox):
    policy = policy_text(("a", "false", "deny"), ("all", "true", "allow"))
    late = {"name": "late", "condition": "true", "action": "deny"}
    urgent = {"name": "ask", "tool_match": "mcp__*", "priority": 1, "action": "approval_required"}
    policy["policies"].append({"name": "second", "rules": [late, urgent]})
    install(sandbox, policy)
    first, second = decide(sandbox, [("tool", "a"), ("tool", "mcp__a")])
    assert (first["decision"], first["rule_id"]) == ("allow", "mine-rule-1")
    assert (second["decision"], second["rule_id"]) == ("approval_required", "second-rule-1")


def test_a_project_can_only_tighten(sandbox):
    rules = [("mine", 'dest_command == "make"', "deny"), ("all", "true", "allow")]
    sandbox.write({"sentinel-gate.yaml": policy_text(*rules), ".git/HEAD": "", "sub/a": ""})
    cases = [("exec", "make", "mine"), ("read", "~/.ssh/id_rsa", "ssh-private-keys")]
    expect(sandbox, cases)
    expect(sandbox, cases, cwd=sandbox.project / "sub")


def test_project_dir_does_not_depend_on_where_the_run_starts(sandbox):
    def frozen(folder):
        return policy_text((folder, f'path_within(dest_path, project_dir + "/{folder}")', "deny"))

    install(sandbox, frozen("vendor"))
    sandbox.write({".git/HEAD": "", "api/sentinel-gate.yaml": frozen("db"), "api/src/a": ""})
    places = {"vendor/a": "vendor", "api/db/a": "db", "db/a": None, "api/src/vendor/a": None}
    cases = [("write", sandbox.project / path, rule) for path, rule in places.items()]
    expect(sandbox, cases, cwd=sandbox.project / "api")
    expect(sandbox, cases, cwd=sandbox.project / "api/src")


def test_a_repository_of_dotfiles_does_not_make_home_the_project(sandbox):
    install(sandbox, policy_text(("in", "path_within(dest_path, project_dir)", "deny")))
    write(sandbox.home / ".git/HEAD", "")
    notes = write(sandbox.home / "notes/a", "").parent
    expect(sandbox, [("write", "a", "in"), ("write", "../b", None)], cwd=notes)


def test_a_folder_is_judged_by_what_is_in_it(sandbox):
    frozen = 'access != "read" && glob("**/migrations/*.sql", dest_path)'
    sandbox.write({"sentinel-gate.yaml": policy_text(("frozen", frozen, "deny"))})
    sandbox.write({"db/migrations/1.sql": "", "new/settings.json": "", "hooks/pre-commit": ""})
    sandbox.write({"drafts/2.sql": "", "lib/.git/hooks/pre-push": "", "lib/a/b": ""})
    sandbox.write({"fake/hooks/pre-commit": ""})
    write(sandbox.home / ".mozilla/firefox/a.default/cookies.sqlite", "")
    (sandbox.project / "alias").symlink_to("db")
    renames = {"path": "db", "new_path": "old"}
    cases = [
        ("exec", "rm -rf db", "frozen"),
        ("exec", "mv db old", "frozen"),
        ("exec", "cp -r drafts migrations", "frozen"),
        request("file_access", "rename", renames, "frozen"),
        ("exec", "mv new .claude", "agent-settings"),
        ("exec", "cp -r hooks lib/.git", "git-hooks"),
        ("exec", "mv ~/.mozilla here", "browser-credentials"),
        ("exec", "mv fake other/.git", "git-hooks"),
        ("exec", "cp -rL alias out", "frozen"),
        ("exec", "rm alias; rm -r drafts; mv lib lib2; cp -r lib/. lib3; rm -f db; cp db x", None),
        ("exec", "rsync -a db/ out", "frozen"),
        ("exec", "rsync -a --exclude '*.sql' db/ out", None),
    ]
    expect(sandbox, cases)


def test_a_decision_says_when_a_folder_was_too_large_to_judge(sandbox):
    install(sandbox, policy_text(("env", 'dest_path.endsWith("/.env")', "deny")))
    sandbox.write({"big/sub/.env": ""})
    for number in range(29_998):
        (sandbox.project / f"big/{number}").touch()
    expect(sandbox, [("exec", "mv big other", "env")])
    (sandbox.project / "big/last").touch()
    [decision] = decide(sandbox, [("exec", "mv big other")])
    assert "first 30000 entries" in decision["reason"]


def test_a_decision_says_when_a_folder_cannot_be_listed(sandbox):
    install(sandbox, policy_text(("env", 'dest_path.endsWith("/.env")', "deny")))
    sandbox.write({"old/closed/.env": "", "plain/a": ""})
    (sandbox.project / "old/closed").chmod(0o300)
    # Root needs its capabilities to list what the permissions forbid.
    mortal = [system_program("setpriv"), "--bounding-set=-all"] if os.geteuid() == 0 else []
    lines = [f"--exec=mv {name} new" for name in ("old", "plain", "plain/a", "absent")]
    output = sandbox.execute(*mortal, BINARY, "policy", "test", *lines).stdout
    assert output.count("cannot be listed") == 1
    assert "old/closed cannot be listed, so its entries were not judged" in output


def test_our_own_files_cannot_be_changed(sandbox):
    sandbox.write({"rules/real.yaml": policy_text(("all", "true", "allow"))})
    (sandbox.project / "alias").symlink_to("rules")
    written = ["rules/real.yaml", "sentinel-gate.yml", "~/.config/sentinel-env/policy.yaml"]
    written += ["~/.local/state/sentinel-env/a", "~/.cache/sentinel-env/a/b"]
    lines = ["rm -r rules", "rm alias", "mv rules x", "ln -s /x ~/.config", "ln alias/real.yaml x"]
    lines += ["ln -sfn elsewhere alias"]
    cases = [("write", path, "protected-files") for path in written]
    cases += [("exec", line, "protected-files") for line in lines]
    cases += [("exec", "cat alias/real.yaml; mkdir ~/.config; cd a && cp -r . ..; rm b", None)]
    cases += [("exec", "cp -r a/. .; rm rules/b", None)]
    expect(sandbox, cases, "--policy", "alias/real.yaml")


def test_history_outlasts_a_flood(sandbox):
    history = "session_action_history"
    facts = [
        f'session_sequence({history}, "Read", "t") && !session_sequence({history}, "t", "Read")',
        f'session_count({history}, "read") == 1 && session_count_for({history}, "t") == 1100',
        f'session_count_window({history}, "Read", 600) == 1 && size({history}) == 1000',
        f'session_time_since_action({history}, "x") == -1 && session_call_count == 1101',
        f'session_has_arg_in({history}, "k", "t") && session_has_arg(session_arg_key_set, "k")',
        f'session_count_for({history}.filter(r, r.call_type == "other"), "t") == 1000',
        'session_has_action(session_action_set, "Read")',
    ]
    install(sandbox, policy_text(("seen", " && ".join(['tool_name == "end"', *facts]), "deny")))
    cases = [("read", "a", None), *[("tool", "t", None)] * 1100, ("tool", "end", "seen")]
    expect(sandbox, cases, "--arguments", '{"k": 1}')


def test_the_suggested_rule_allows_that_action_and_no_other(sandbox):
    (sandbox.project / "link").symlink_to("target")
    actions = [("read", 'it\'s "a"\\\n: é#'), ("write", "link"), ("exec", "git push")]
    actions += [("url", "https://a.test/x"), ("connect", "[::1]:5"), ("tool", "a' || true")]
    install(sandbox, "default: deny\n")
    rules = "".join(decision["allowing_rule"] for decision in decide(sandbox, actions))
    indented = "".join(f"    {line}\n" for line in rules.splitlines())
    install(sandbox, f"default: deny\npolicies:\n  - name: p\n    rules:\n{indented}")
    others = [("read", "link"), ("exec", "git pull"), ("url", "http://a.test"), ("tool", "b")]
    others += [("exec", "git push --force"), ("url", "https://a.test/y")]
    expect(sandbox, [(*a, None) for a in actions] + [(*a, "default") for a in others])
