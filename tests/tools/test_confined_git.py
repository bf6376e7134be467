"""git, ssh and signing in a confined run, for an unprivileged user."""

import socket
import sysconfig

import pytest

from support.real_tools import real_tool
from support.sandbox import write

FIRST_COMMIT = "git init -q; echo 1 > a; git add -A; git commit -qm First"
KEY = "mkdir -m 700 ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519"


def test_daily_git(sandbox, user):
    user.prepare(f"{FIRST_COMMIT}; git switch -qc agent; mkdir .claude")
    user.prepare(
        "echo {} > .claude/settings.json; git add -A; git commit -qm Agent; git switch main"
    )
    output = user.work("""
        echo 2 > b; git add -A; git commit -qm Second
        echo 3 > a; git stash -q; git switch -q agent; git rebase -q main; git stash pop -q
        git switch -q main; git merge -q agent; git gc -q; git clean -fdxq; git fsck --no-dangling
        git worktree add -q /tmp/other; git worktree remove /tmp/other
        git log --format=%s; cat a .claude/settings.json
    """)
    assert output.split() == ["Agent", "Second", "First", "3", "{}"]


@pytest.mark.parametrize("folder", ["linked", "shop/part"])
def test_a_linked_worktree_and_a_submodule(sandbox, user, folder):
    user.prepare(f"""
        {FIRST_COMMIT}; git worktree add -q ~/linked; git clone -q . ~/library
        git -c protocol.file.allow=always submodule add -q ~/library part
    """)
    sandbox.project = sandbox.home / folder
    user.work("git switch -qc topic; echo 2 > a; git commit -qam Second; git gc -q")
    assert user.prepare("git show topic:a") == "2\n"

    result = user.confined("echo 2 > ~/shop/a")
    assert result.denials == [("outside-workspace", "open", f"{user.home}/shop/a")]
    assert (sandbox.home / "shop/a").read_text() == "1\n"


@pytest.fixture
def remote(sandbox, user):
    """The URL of a repository behind a real sshd, which runs outside the confined run."""
    prefix = user.provide(real_tool("sshd"))
    user.prepare(f"""
        {KEY}; cp ~/.ssh/id_ed25519.pub ~/.ssh/authorized_keys
        ssh-keygen -q -t ed25519 -N '' -f ~/host_key
        cd /tmp; mkdir first; cd first; {FIRST_COMMIT}; git clone -q --bare . ~/remote.git
    """)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = f"ListenAddress 127.0.0.1:{port}\nHostKey {user.home}/host_key\nPidFile none\n"
    write(sandbox.home / "sshd_config", settings)
    libraries = f"LD_LIBRARY_PATH={prefix}/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
    command = ["env", libraries, prefix / "usr/sbin/sshd", "-Def", user.home / "sshd_config"]
    with sandbox.start([*user.entry(), *command], env=user.env) as server:
        try:
            assert "listening" in server.stderr.readline()
            yield f"ssh://127.0.0.1:{port}{user.home}/remote.git"
        finally:
            server.terminate()


@pytest.mark.parametrize("policy", ["workspace", None])
def test_clone_sign_and_push_over_ssh_while_the_key_stays_unread(sandbox, user, remote, policy):
    shared = "ControlMaster auto\nControlPath ~/.ssh/shared-%C\n"
    write(sandbox.home / ".ssh/config", f"StrictHostKeyChecking accept-new\n{shared}")
    user.work(
        f"""
        git clone -q {remote} .; echo 2 > a
        git -c gpg.format=ssh -c user.signingKey=~/.ssh/id_ed25519 commit -qam Signed -S
        git push -q
        """,
        policy=policy,
    )
    assert "ssh-ed25519" in (sandbox.home / ".ssh/known_hosts").read_text()
    user.prepare("""
        echo "test@example.invalid $(cat ~/.ssh/id_ed25519.pub)" > /tmp/signers
        git -C ~/remote.git -c gpg.ssh.allowedSignersFile=/tmp/signers verify-commit main
    """)

    script = "cat ~/.ssh/id_ed25519 || cp /usr/bin/ssh-keygen .; ./ssh-keygen -yf ~/.ssh/id_ed25519"
    result = user.confined(script, policy=policy)
    assert result.returncode and result.stdout == ""
    assert set(result.denials) == {("ssh-private-keys", "open", f"{user.home}/.ssh/id_ed25519")}


def test_signing_through_an_ssh_agent_outside(sandbox, user):
    user.prepare(f"{KEY}; {FIRST_COMMIT}")
    user.env["SSH_AUTH_SOCK"] = "/tmp/agent"
    with sandbox.start([*user.entry(), "ssh-agent", "-Da", "/tmp/agent"], env=user.env) as agent:
        try:
            assert agent.stdout.readline()
            user.prepare("ssh-add -q; rm ~/.ssh/id_ed25519")
            output = user.work("""
                git config gpg.format ssh; git config user.signingKey "key::$(ssh-add -L)"
                git commit -qS --allow-empty -m Signed; git cat-file commit HEAD
            """)
        finally:
            agent.terminate()
    assert "BEGIN SSH SIGNATURE" in output


def test_signing_with_gpg(user):
    user.prepare(f"""
        {FIRST_COMMIT}; trap 'gpgconf --kill all' EXIT
        gpg -q --batch --passphrase '' --quick-generate-key 'test <test@example.invalid>' ed25519
    """)
    output = user.work("""
        trap 'gpgconf --kill all' EXIT
        git commit -qS --allow-empty -m Signed; git log -1 --format=%G?
    """)
    assert output == "G\n"


def test_a_local_clone_copies_what_it_may_not_link(user):
    user.prepare(f"mkdir ~/other; cd ~/other; {FIRST_COMMIT}")
    result = user.confined("git clone -q ~/other .; cat a")
    assert result.stdout == "1\n"
    assert {denial[:2] for denial in result.denials} == {("outside-workspace", "link")}


def test_looking_under_the_read_only_preset(sandbox, user):
    user.prepare(FIRST_COMMIT)
    output = user.work("git log --format=%s; git grep 1; sort a | tee /tmp/a", policy="read-only")
    assert output.split() == ["First", "a:1", "1"]
    result = user.confined("git status -s; git commit --allow-empty -m Second", policy="read-only")
    assert {denial[0] for denial in result.denials} == {"read-only-project"}
    assert user.prepare("git log --format=%s") == "First\n"
