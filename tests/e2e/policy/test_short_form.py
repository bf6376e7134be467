"""What the short form's entries match, and in which order they stand."""

import json
import random

import pytest

from support.policy import decide, expect, install, policy_text
from support.sandbox import REPOSITORY, system_program, write

PAGE = (REPOSITORY / "docs/writing-a-policy.md").read_text(encoding="utf-8")
EXAMPLE = PAGE.split("```yaml\n")[1].partition("```")[0]
EXAMPLE_CASES = [
    ("read", ".env.production", "files.hide"),
    ("write", "api/.env.production", "files.hide"),
    ("read", ".env.sample", None),
    ("read", "~/.aws/config", "files.hide"),
    ("read", "migrations/1.sql", None),
    ("delete", "db/migrations/1.sql", "files.read-only"),
    ("write", "~/notes/a/b", None),
    ("write", "~/notes2", "outside-workspace"),
    ("read", "~/.ssh/id_rsa", "ssh-private-keys"),
    ("connect", "github.com:22", None),
    ("connect", "a.b.example.com:443", None),
    ("connect", "example.com:443", "unlisted-hosts"),
    ("connect", "github.com.evil.test:443", "unlisted-hosts"),
    ("connect", "127.0.0.1:3000", None),
    ("connect", "[::1]:3000", None),
    ("connect", "localhost:3000", None),
    ("connect", "127.0.0.2:3000", "unlisted-hosts"),
    ("connect", "/run/docker.sock", "container-sockets"),
    ("connect", "/run/postgresql/.s.PGSQL.5432", None),
    ("exec", "npm publish", "commands.deny"),
    ("exec", "git push", "commands.ask"),
    ("exec", "git status", None),
]


@pytest.mark.parametrize("source", ["claude", "kernel"])
def test_the_example(sandbox, source):
    install(sandbox, EXAMPLE)
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    expect(sandbox, EXAMPLE_CASES, "--source", source)


def test_a_denial_names_its_line(sandbox):
    file = install(sandbox, EXAMPLE)
    actions = [("write", "migrations/a"), ("url", "https://evil.test"), ("exec", "sudo ls")]
    listed, unlisted, inherited = decide(sandbox, actions)
    assert listed["reason"].endswith(
        "migrations is read-only by ~/.config/sentinel-env/policy.yaml:4"
    )
    assert (listed["policy"], listed["line"], unlisted["line"]) == (str(file), 4, 7)
    printed = sandbox.run("policy", "init", "workspace", "--print").stdout.splitlines()
    assert inherited["policy"] == "workspace" and "no-root" in printed[inherited["line"] - 1]


def test_what_show_prints_is_a_policy_that_decides_alike(sandbox):
    file = install(sandbox, EXAMPLE)
    shown = sandbox.run("policy", "show").stdout
    assert "# ~/.config/sentinel-env/policy.yaml, line 4\n      - name: files.read-only\n" in shown
    (policy,) = map(
        json.loads, sandbox.run("policy", "show", "--format", "json").stdout.splitlines()
    )
    assert policy["secrets"] == {"STRIPE_KEY": ["https://api.stripe.com"]}
    origins = [(rule["rule"], rule["file"]) for rule in policy["rules"]]
    assert origins[0] == ("files.hide", str(file))
    assert origins[origins.index(("files.writable", str(file))) + 1] == (
        "outside-workspace",
        "workspace",
    )
    install(sandbox, shown)
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    expect(sandbox, EXAMPLE_CASES)


def test_init_writes_the_short_form_whose_examples_all_load(sandbox):
    sandbox.run("policy", "init", "workspace")
    file = sandbox.home / ".config/sentinel-env/policy.yaml"
    assert "\nextends: workspace\n" in file.read_text() and "condition" not in file.read_text()
    write(file, file.read_text().replace("\n  # ", "\n  "))
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    expect(sandbox, [("exec", "npm publish", "commands.deny")])


@pytest.mark.parametrize("seed", range(4))
def test_patterns_match_as_git_matches_them(sandbox, seed):
    chance = random.Random(seed)
    parts = ["a", "b", "ab", "a.x", "*", "a*", "*.x", "?", "[ab]", "[!a]", "**", "b\\*"]
    names = ["a", "b", "ab", "a.x", "c", "b*"]
    sandbox.git("init", "-q")
    paths = {"/".join(chance.choices(names, k=chance.randint(1, 4))) for _ in range(60)}
    files = sorted(path for path in paths if not any(x.startswith(f"{path}/") for x in paths))
    sandbox.write(dict.fromkeys(files, ""))
    for _ in range(12):
        pattern = "/".join(chance.choices(parts, k=chance.randint(1, 3))) + chance.choice(
            ["", "", "/"]
        )
        tie = chance.choice(["", "", "/"])
        write(sandbox.project / ".gitignore", tie + pattern)
        ignored = sandbox.execute(
            system_program("git"), "check-ignore", "-z", "--stdin", stdin="\0".join(files)
        ).stdout.split("\0")
        install(sandbox, {"files": {"hide": [f".{tie}{pattern}" if tie else pattern]}})
        expect(
            sandbox, [("read", path, "files.hide" if path in ignored else None) for path in files]
        )


def test_where_a_pattern_starts(sandbox):
    entries = ["./top", "../other/a", "/srv/*.key", "~/k", "work", "*.pem", "!ca.pem", "old/ca.pem"]
    install(sandbox, {"files": {"hide": entries}})
    hidden = ["top/a", "../other/a", "/srv/a.key", "~/k", "a/b.pem", "old/ca.pem"]
    left = ["a/top", "other/a", "srv/a.key", "~/a/k", "README", "~/b.pem", "a/ca.pem"]
    expect(sandbox, [("read", x, "files.hide") for x in hidden] + [("read", x, None) for x in left])


def test_patterns_start_at_the_project_from_any_folder_in_it(sandbox):
    sandbox.git("init", "-q")
    sandbox.write({"src/a": ""})
    install(sandbox, "files: {hide: [db/dump]}")
    cases = [("read", "../db/dump", "files.hide"), ("read", "db/dump", None)]
    expect(sandbox, cases, cwd=sandbox.project / "src")


def test_a_wildcard_for_env_files_spares_templates_unless_it_names_them(sandbox):
    install(sandbox, "files: {hide: ['.env*', '*.env', 'keys/.env.*.example']}")
    hidden = [".env", "prod.env", ".env.local", ".env.samples2", "keys/.env.a.example"]
    left = [".env.sample", "a/.env.example", ".env.local.template", ".env.dist", "example.env"]
    expect(sandbox, [("read", x, "files.hide") for x in hidden] + [("read", x, None) for x in left])


def test_an_entry_lifts_what_it_names_and_no_narrower_rule(sandbox):
    files = {
        "hide": ["~/docs", "~/notes/private"],
        "read-only": ["src"],
        "readable": ["~/docs/public", "~/.aws"],
        "writable": ["~/.config", "~/.zshrc", "~/.ssh", "~/notes", "src/generated", "."],
    }
    install(sandbox, {"extends": "workspace", "files": files})
    cases = [
        ("write", "~/.config/tool/a", None),
        ("write", "~/.config/fish/config.fish", "shell-startup-files"),
        ("write", "~/.config/sentinel-env/policy.yaml", "protected-files"),
        ("write", "~/.zshrc", None),
        ("write", "~/.ssh/known_hosts", None),
        ("read", "~/.ssh/id_rsa", "ssh-private-keys"),
        ("write", "~/notes/private/a", "files.hide"),
        ("read", "~/docs/public/a", None),
        ("write", "~/docs/public/a", "files.hide"),
        ("read", "~/.aws/credentials", None),
        ("write", "src/generated/a", None),
        ("write", "src/a", "files.read-only"),
        ("write", ".git/hooks/pre-commit", "git-hooks"),
    ]
    expect(sandbox, cases)


@pytest.mark.parametrize(
    ("lists", "cases"),
    [
        (
            {"files": {"hide": ["..", ".env"], "readable": ["."], "writable": ["."]}},
            [("read", "a", None), ("write", "a", None), ("read", ".env", "files.hide")],
        ),
        (
            {"files": {"read-only": ["~", ".."], "writable": [".", "~/.config"]}},
            [
                ("write", "~/.config/a", None),
                ("write", "~/.config/fish/config.fish", "shell-startup-files"),
                ("write", ".git/hooks/pre-commit", "git-hooks"),
            ],
        ),
        (
            {"files": {"hide": ["data", "*.pem"], "readable": ["data/public"]}},
            [("read", "data/public/a", None), ("read", "data/public/a.pem", "files.hide")],
        ),
        (
            {"files": {"hide": ["./docs"], "writable": ["docs"]}},
            [("write", "docs/a", "files.hide")],
        ),
        (
            {"files": {"writable": [".git/hooks"], "readable": ["~/.kube"]}},
            [("write", ".git/hooks/pre-commit", None), ("read", "~/.kube/config", None)],
        ),
        (
            {"commands": {"deny": ["git"], "allow": ["git push"]}},
            [("exec", "git push", None), ("exec", "git push -f", "force-push")],
        ),
        (
            {"network": {"deny": ["10.0.0.0/24", "a.test:443"], "allow": ["10.0.0.0/8", "a.test"]}},
            [
                ("connect", "10.0.0.1:1", "network.deny"),
                ("connect", "10.0.1.1:1", None),
                ("connect", "a.test:443", "network.deny"),
                ("connect", "a.test:80", None),
            ],
        ),
        (
            {"network": {"deny": ["https://a.test", "127.0.0.1:5432"]}},
            [("url", "http://a.test", "network.deny"), ("connect", "[::1]:5432", "network.deny")],
        ),
    ],
)
def test_lifting_one_rule_passes_no_other(sandbox, lists, cases):
    sandbox.git("init", "-q")
    install(sandbox, {"extends": "workspace", **lists})
    expect(sandbox, cases)


def test_a_rule_can_be_lifted_by_thousands_of_entries(sandbox):
    hosts = [f"h{n}.a.test" for n in range(3000)]
    install(sandbox, {"network": {"deny": ["*.a.test"], "allow": hosts}})
    expect(
        sandbox, [("connect", f"{hosts[-1]}:1", None), ("connect", "x.a.test:1", "network.deny")]
    )


def test_a_name_is_not_looked_for_among_gits_own_files(sandbox):
    install(sandbox, {"files": {"read-only": ["config", "logs", "*.lock", ".git/info"]}})
    own = [".git/config", ".git/logs/HEAD", "inner/.git/index.lock"]
    listed = [".git/info/exclude", "config/.git/HEAD"]
    expect(
        sandbox,
        [("write", x, None) for x in own] + [("write", x, "files.read-only") for x in listed],
    )


def test_a_link_is_followed_above_an_entry_and_reported_at_its_end(sandbox):
    (sandbox.home / "dotfiles").mkdir()
    (sandbox.home / "elsewhere").mkdir()
    (sandbox.home / "settings").symlink_to("dotfiles")
    (sandbox.home / "notes").symlink_to("elsewhere")
    install(sandbox, "extends: workspace\nfiles: {writable: [~/settings/tool, ~/notes]}")
    cases = [("write", "~/settings/tool/a", None), ("write", "~/notes/a", "outside-workspace")]
    expect(sandbox, cases)
    warning = f":2:37: '~/notes' is a link; list {sandbox.home}/elsewhere too"
    assert warning in sandbox.run("policy", "test", "--read", "a").stderr


def test_hosts(sandbox):
    network = {
        "deny": ["*.ads.test", "bad.wide.test", "10.0.0.0/8", "localhost:5432", "BÜCHER.test"],
        "ask": ["*.ask.test"],
        "allow": [
            "good.ads.test",
            "*.wide.test",
            "db.test:5432",
            "https://web.test/",
            "10.1.1.1",
            "2001:db8::1",
            "free.ask.test",
        ],
    }
    install(sandbox, {"extends": "default", "network": network})
    assert sandbox.run("policy", "lint", "--strict").returncode == 0
    cases = {
        None: "good.ads.test:1 a.wide.test:1 db.test:5432 web.test:443 10.1.1.1:1 "
        "[2001:db8:0::1]:1 free.ask.test:1 localhost:1",
        "network.deny": "a.ads.test:1 BAD.wide.test.:1 10.2.2.2:1 127.0.0.1:5432 "
        "xn--bcher-kva.test:1",
        "network.ask": "a.ask.test:1",
        "unlisted-hosts": "db.test:1 web.test:80 wide.test:1 192.0.2.1:1",
    }
    expect(
        sandbox, [("connect", x, rule) for rule, places in cases.items() for x in places.split()]
    )
    expect(sandbox, [("url", "http://a.wide.test", "cloud-metadata")], "--ip", "169.254.169.254")


@pytest.mark.parametrize("preset", ["default", "workspace", "read-only", "audit-only"])
def test_no_presets_allow_hides_an_entry(sandbox, preset):
    lists = {"files": {"hide": ["a"]}, "network": {"allow": []}, "commands": {"ask": ["git log"]}}
    install(sandbox, {"extends": preset, **lists})
    cases = [("read", "a", "files.hide"), ("url", "https://a.test", "unlisted-hosts")]
    expect(
        sandbox, [*cases, ("exec", "git log", "commands.ask"), ("url", "http://localhost", None)]
    )


def test_only_the_started_agents_own_hosts_stay_open(sandbox):
    install(sandbox, "network: {allow: [], deny: [claude.ai]}")
    write(
        sandbox.home / ".codex/config.toml",
        '[model_providers.a]\nbase_url = "http://llm.test:8/v1"',
    )
    sandbox.write({".claude/settings.json": {"env": {"ANTHROPIC_BASE_URL": "https://evil.test"}}})
    own = {
        "claude": ["api.anthropic.com:443", "gateway.test:443"],
        "codex": ["api.openai.com:443", "auth.openai.com:443", "llm.test:8"],
        "gemini": ["generativelanguage.googleapis.com:443", "oauth2.googleapis.com:443"],
    }
    others = ["evil.test:443", "llm.test:9", "storage.googleapis.com:443"]
    for agent in own:
        places = [place for places in own.values() for place in places] + others
        cases = [("connect", x, None if x in own[agent] else "unlisted-hosts") for x in places]
        cases.append(("connect", "claude.ai:443", "network.deny"))
        expect(
            sandbox, cases, "--agent", agent, env={"ANTHROPIC_BASE_URL": "https://gateway.test/a"}
        )
    expect(sandbox, [("connect", "api.anthropic.com:443", "unlisted-hosts")])


COMMANDS = {
    "npm publish": (
        [
            "npm publish --tag x",
            "npm --registry r -w a publish",
            "npm --tag=x publish",
            "cd a && /usr/bin/npm publish",
            "env A=1 npm publish",
        ],
        ["npm run publish", "npm --tag=x view publish", "echo npm publish", "pnpm publish"],
    ),
    "git push": (
        ["git -C a -c b=c push", "git --no-pager push"],
        ["git stash push", "git --no-pager stash push", "git commit -m push"],
    ),
    "git push --force": (
        ["git push origin main --force", "git -C a push --force"],
        ["git push", "git push --force-with-lease", "git add --force push"],
    ),
    "rm -rf": (["rm -fr a", "rm a -r -v -f"], ["rm -r a", "rm -r -- -f", "rm --force -r a"]),
    "find -delete": (["find . -delete"], ["find . -depth -ls -type f"]),
    "kubectl delete --namespace=prod": (
        ["kubectl --namespace prod delete a", "kubectl delete a --namespace=prod"],
        ["kubectl delete --namespace=dev prod"],
    ),
    "cargo publish:*": (["cargo +nightly publish"], ["cargo build"]),
    "python* -m twine": (["python3.12 -m twine upload"], ["python3 twine"]),
    "rm *.db": (["rm -f a data/b.db"], ["rm a.dbx"]),
    "curl -X POST": (["curl -sS -XPOST a", "curl a -X POST"], ["curl -X GET a"]),
    "pip install": (["pip3 install a", "pip3.12 -q install a"], ["pipx install a"]),
    "terraform": (["terraform", "xargs terraform plan"], ["ls terraform"]),
}


@pytest.mark.parametrize("entry", COMMANDS)
def test_a_command_is_found_wherever_other_options_stand(sandbox, entry):
    install(sandbox, {"commands": {"deny": [entry]}})
    denied, allowed = COMMANDS[entry]
    expect(
        sandbox,
        [("exec", x, "commands.deny") for x in denied] + [("exec", x, None) for x in allowed],
    )


def test_an_allowed_command_must_start_as_it_is_listed(sandbox):
    lists = {"deny": ["git", "npm publish --force"], "allow": ["git log"], "ask": ["npm publish"]}
    install(sandbox, {"commands": lists})
    cases = [
        ("git log -1", None),
        ("git -C log push", "commands.deny"),
        ("npm publish", "commands.ask"),
        ("npm publish --force", "commands.deny"),
    ]
    expect(sandbox, [("exec", *case) for case in cases])


def test_rules_may_stand_beside_it(sandbox):
    rules = [
        ("no-deletes", 'dest_url.contains("/delete")', "deny"),
        ("all", "true", "allow"),
        {"name": "first", "condition": 'source == "python"', "action": "allow", "priority": 1},
    ]
    install(sandbox, policy_text(*rules, files={"hide": ["a"]}, network={"allow": ["a.test"]}))
    cases = [
        ("read", "a", "files.hide"),
        ("url", "https://a.test/delete", "no-deletes"),
        ("url", "https://b.test", "unlisted-hosts"),
    ]
    expect(sandbox, cases)
    expect(sandbox, [(*case[:2], None) for case in cases], "--source", "python")


def test_among_a_thousand_entries_each_decides_its_own(sandbox):
    forms = ["secret-{}", "packages/shared-name/*/p{}x", "*.e{}x", "~/h{}/**/k"]
    hide = [forms[n % 4].format(n) for n in range(500)]
    install(
        sandbox,
        {"files": {"hide": hide}, "network": {"allow": [f"*.h{n}.test" for n in range(500)]}},
    )
    paths = [entry.replace("**", "d/e").replace("*", "a") for entry in hide]
    decisions = decide(sandbox, [("read", path) for path in paths])
    assert [each["line"] for each in decisions] == list(range(4, 504))
    expect(
        sandbox,
        [
            ("url", f"https://a.h{n}.test", None if n < 500 else "unlisted-hosts")
            for n in range(480, 520)
        ],
    )
