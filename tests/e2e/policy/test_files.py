"""Finding, loading and linting policies, and the presets."""

import pytest

from support.policy import decide, expect, install, policy_text
from support.sandbox import write

RULE = "policies:\n  - name: p\n    rules:\n      - name: r\n        action: deny\n        "


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RULE + "conditon: 'true'", ":6:9: unknown key 'conditon'; did you mean 'condition'?"),
        (RULE + "condition: 'true && dest_pth == \"\"'", ":6:29: in the condition"),
        (RULE + "condition: >-\n          true &&\n          nope", ":8:11: in the condition"),
        (RULE + "condition: !is_tool_call true", "put it in quotes"),
        (RULE + 'condition: "-f" in dest_args', "in single quotes?"),
        (RULE + 'condition: !dest_path.endsWith(".md")', "in single quotes?"),
        (RULE + "condition: true\n- name: pasted", "indented like the others?"),
        (RULE + "condition: dest_path", "in the condition"),
        (RULE + "priority: 1", "'condition' is missing"),
        (RULE.replace("deny", "block") + "condition: true", ":5:17: unknown action 'block'"),
        ("polices: []", ":1:1: unknown key 'polices'"),
        ("", "the file is empty"),
        ("rules: []", "would never apply"),
        ("default: no", "unknown default 'no'"),
    ],
)
def test_a_policy_that_does_not_load_is_an_error(sandbox, text, message):
    sandbox.write({"sentinel-gate.yaml": text})
    result = sandbox.run("policy", "test", "--read", "a")
    assert (result.returncode, result.stdout) == (2, "")
    assert "sentinel-gate.yaml:" in result.stderr
    assert message in result.stderr


def test_which_policy_is_the_users(sandbox):
    sections = {"server": {"http_addr": ":1"}, "auth": {}, "audit": {}, "dev_mode": True}
    for name in (".sentinel-gate/sentinel-gate.yml", ".config/sentinel-env/policy.yaml"):
        path = write(sandbox.home / name, policy_text(("r", "true", "deny"), **sections))
        assert decide(sandbox, [("read", "a")])[0]["policy"] == str(path)
    assert sandbox.run("policy", "lint", "--policy", "missing.yaml").returncode == 2


def test_lint_warns_of_rules_that_cannot_apply(sandbox):
    conditions = [
        ('action_type == "file_acess"', "compares action_type with 'file_acess'"),
        ('access in ["read", "exec"]', "compares access with 'exec'"),
        ('"A.test" == dest_domain', "compares dest_domain"),
        ('dest_command in ["git push", "Google Chrome"]', "compares dest_command with 'git push'"),
        ('dest_path.startsWith("~/.ssh")', "expects dest_path"),
        ('glob(dest_path, "/a/*")', "has the arguments"),
        ('dest_ip_in_cidr(dest_ip, "10.0.0.0")', "gives dest_ip_in_cidr"),
        ("user_deny_rate > 0.5", "reads user_deny_rate"),
        ("1 == 2", "has a condition that is never true"),
        ("dest_port == 1", None),
        ("dest_port == 1 && is_tool_call || dest_port == 2", None),
        ("is_tool_call && dest_port==1", "is never reached: 'r9'"),
        ('dest_ip == "10.0.0.1" && dest_scheme == "http"', "joins dest_ip with parts"),
        ('action_type == "http_request" && dest_ip == "10.0.0.2"', "joins dest_ip with parts"),
        ('dest_ip == "10.0.0.3" && dest_port == 80', None),
        ('dest_ip == "10.0.0.4" || dest_scheme == "ftp"', None),
        ('dest_domain_matches(dest_domain, "bü*.test")', "fails for every host"),
        ("true", None),
        ("is_tool_call", "is never reached: 'r17'"),
    ]
    install(sandbox, policy_text(*[(f"r{i}", c, "deny") for i, (c, _) in enumerate(conditions)]))
    result = sandbox.run("policy", "lint", "--strict")
    expected = [f"rule 'r{i}' {text}" for i, (_, text) in enumerate(conditions) if text]
    assert result.returncode == 1
    assert [text for text in expected if text not in result.stdout] == []
    assert result.stdout.count("warning: ") == len(expected)


@pytest.mark.parametrize(
    ("condition", "action", "warning"),
    [
        ('glob("**/.env*", dest_path)', "deny", "allows {project}/.env first"),
        ('dest_path.endsWith(".pem")', "approval_required", "allows {project}/.pem first"),
        (
            'access == "write" && path_within(dest_path, project_dir + "/db")',
            "deny",
            "allows {project}/db first",
        ),
        ('access == "write" && dest_path == "/srv/a"', "allow", "denies /srv/a first"),
        ('access == "read" && dest_path == "/srv/a"', "deny", None),
    ],
)
def test_lint_finds_a_rule_placed_too_late(sandbox, condition, action, warning):
    preset = sandbox.run("policy", "init", "workspace", "--print").stdout
    rules = (
        f"  - name: mine\n    rules: [{{name: r, condition: '{condition}', action: {action}}}]\n"
    )
    install(sandbox, preset + rules)
    late = sandbox.run("policy", "lint", "--strict")
    assert late.returncode == bool(warning)
    assert (warning or "0 warnings").format(project=sandbox.project) in late.stdout

    install(sandbox, preset.replace("  # Your own rules", rules + "  # Your own rules"))
    assert sandbox.run("policy", "lint", "--strict").returncode == 0


def test_a_denied_command_is_told_which_file(sandbox):
    (decision,) = decide(sandbox, [("exec", "cat a ~/.ssh/work b")])
    assert decision["reason"].endswith(f"(the command would read {sandbox.home}/.ssh/work)")


def test_the_text_says_when_it_judges_tool_calls(sandbox):
    def notice(*options):
        return sandbox.run("policy", "test", "--read", "a", *options).stderr

    assert "an agent's tool calls" in notice()
    assert "an agent's tool calls" in notice("--source", "pyhton")
    assert notice("--source", "python") == ""


def test_the_built_in_policy(sandbox):
    for_all = [
        ("read", f"{sandbox.home}/.ssh/work", "ssh-private-keys"),
        ("read", f"{sandbox.home}/.mozilla/firefox/a/logins.json", "browser-credentials"),
        ("exec", "echo a >> ~/.bashrc", "shell-startup-files"),
        ("write", ".claude/settings.local.json", "agent-settings"),
        ("exec", "cat ~/.ssh/id_rsa.pub ~/.ssh/known_hosts ~/.bashrc .env", None),
        ("exec", "rm -rf build && git commit -am a && cp .bashrc x/.bashrc", None),
    ]
    for_tools = [
        ("read", f"{sandbox.home}/.aws/credentials", "cloud-credentials"),
        ("url", "http://169.254.169.254/", "cloud-metadata"),
        ("exec", "curl -s http://0xa9fea9fe/", "cloud-metadata"),
        ("write", ".git/hooks/pre-commit", "git-hooks"),
    ]
    expect(sandbox, for_all + for_tools, "--source", "claude")
    expect(sandbox, for_all + [(*case[:2], None) for case in for_tools], "--source", "python")


@pytest.mark.parametrize(
    ("preset", "inside", "outside"),
    [
        ("default", None, None),
        ("audit-only", None, None),
        ("workspace", None, "outside-workspace"),
        ("read-only", "read-only-project", "read-only-files"),
    ],
)
def test_presets(sandbox, preset, inside, outside):
    assert sandbox.run("policy", "init", preset).returncode == 0
    assert sandbox.run("policy", "init").returncode == 2
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    state = [".claude/projects/a.jsonl", ".claude.json", ".codex/history.jsonl", ".gemini/tmp/a"]
    cases = [("write", f"~/{name}", None) for name in state]
    cases += [("connect", "api.anthropic.com:443", None), ("exec", "git log | head", None)]
    cases += [("write", "__pycache__/a.pyc", None), ("write", "/dev/null", None)]
    cases += [("write", "a", inside), ("write", "~/a", outside), ("delete", "/srv/a", outside)]
    expect(sandbox, cases)


def test_eval(sandbox):
    globs = [
        ("/a/*", "/a/b/c", False),
        ("/a/**/c", "/a/c", True),
        ("/a/**/c", "/a/b/xc", False),
        ("**/*.p[^a-d]m", "/a/b.pem", True),
        ("/a/**", "/a", True),
        ("/**", "", False),
        ("?", "é", True),
        ("[", "[", False),
    ]
    calls = ", ".join(f"glob('{pattern}', '{text}')" for pattern, text, _ in globs)
    result = sandbox.run("policy", "eval", f"[{calls}]")
    assert result.stdout == str([row[2] for row in globs]).lower().replace(" ", "") + "\n"
    assert sandbox.run("policy", "eval", "--", "-1").stdout == "-1\n"
    assert sandbox.run("policy", "eval", "unknown || true").stdout == "true\n"
    assert sandbox.run("policy", "eval", "1 / 0").returncode == 2
