"""The presets keep out of the way of daily work."""

import pytest

from support.policy import expect

LOOKING = """
git -C src --no-pager log --format='%h %s' @{u}..HEAD
git branch --show-current; git remote -v; git stash list; git config --get user.name
set -euo pipefail; export LC_ALL=C; command -v python3
while IFS= read -r line; do echo "$line"; done < <(git ls-files)
for i in $(seq 1 3); do sleep 0; done
find . -name '*.py' | xargs grep -l main 2>/dev/null | sort | head -20
[[ $x =~ ^(a|b)+$ ]] && echo $((1 << 3))
diff <(sort a) <(sort b) | column -t
ls -la ~/.ssh; cat ~/.ssh/id_ed25519.pub
""".strip().split("\n")

CHANGING = [
    "git add -A && git commit -m \"$(cat <<'EOF'\nDon't (ever) `rm` it)\nEOF\n)\"",
    "git branch topic",
    "git branch -r -d origin/topic",
    "git -C status push",
    "git -c core.pager=x log",
    "git config user.name me",
    "command rm a",
    'd=$(mktemp -d); cp -r src "$d"; rm -rf "$d" build',
    "npx -y prettier --write . && python3 -c 'print(1)'",
    "find . -name __pycache__ | xargs rm -rf",
]


@pytest.mark.parametrize("preset", ["default", "workspace", "read-only", "audit-only"])
def test_daily_commands(sandbox, preset):
    assert sandbox.run("policy", "init", preset).returncode == 0
    rule = "read-only-commands" if preset == "read-only" else None
    cases = [("exec", line, None) for line in LOOKING] + [("exec", x, rule) for x in CHANGING]
    expect(sandbox, cases)


def test_keys_and_start_up_files_outside_the_home(sandbox):
    cases = [
        ("read", "/home/other/.ssh/id_rsa", "other-ssh-private-keys"),
        ("read", "/home/other/.ssh/id_rsa.pub", None),
        ("read", "tests/home/.ssh/id_rsa", None),
        ("write", "/etc/profile.d/a.sh", "system-shell-startup-files"),
    ]
    expect(sandbox, cases)


def test_package_stores_are_writable_but_not_what_lies_beside_them(sandbox):
    stores = """
        .local/share/pnpm/store/v10/a Library/pnpm/store/v10/a .local/share/virtualenvs/a/bin/python
        .yarn/berry/cache/a .bun/install/cache/a .cargo/registry/src/a go/pkg/mod/a
        .m2/repository/a .gradle/caches/a .nuget/packages/a .bundle/cache/a .composer/cache/a
    """
    others = """
        .local/bin/a .local/share/pnpm .local/share/pnpm/pnpm .local/share/pnpm/global/5/a
        .local/share/pnpm/store/../a Library/pnpm/pnpm .yarn/bin/a .bun/bin/a .deno/bin/a go/bin/a
        .cargo/bin/a .cargo/env .cargo/config.toml .m2/settings.xml .gradle/init.d/a.gradle
        .local/share/gem/ruby/3.1.0/bin/a .composer/vendor/bin/a .pub-cache/bin/a .npmrc
        .local/share/uv/tools/a/bin/a .local/share/pypoetry/venv/bin/poetry .config/go/env
    """
    assert sandbox.run("policy", "init", "workspace").returncode == 0
    cases = [
        (access, sandbox.home / path, rule)
        for paths, rule in ((stores, None), (others, "outside-workspace"))
        for path in paths.split()
        for access in ("write", "delete")
    ]
    expect(sandbox, cases)
