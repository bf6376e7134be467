"""What the presets say to the kernel's actions. Only `policy test` is asked: nothing is opened."""

import json

import pytest

from support.policy import decide, expect
from support.sandbox import write

CONFINING = ["workspace", "read-only"]
# Away from the temporary folder, which the presets leave writable.
HOME = "/absent/me"

SOCKETS = {
    "container-sockets": """
        /absent/run/docker.sock /run/user/70000/podman/podman.sock ~/.docker/desktop/docker.raw.sock
        /absent/containerd/containerd.sock.ttrpc ~/.colima/default/docker.sock
        /var/snap/lxd/common/lxd/unix.socket /var/lib/incus/unix.socket /run/libvirt/libvirt-sock
    """,
    "terminal-sockets": """
        /tmp/tmux-70000/default /tmp/tmux-70000/work /run/screen/S-me/1.pts-0.host ~/.screen/1.a
        /tmp/vscode-ipc-1.sock /tmp/emacs70000/server /tmp/nvim.me/a/nvim.1.0 @mykitty
    """,
    "desktop-sockets": "/tmp/.X11-unix/X7 @/tmp/.X11-unix/X0",
    "service-sockets": """
        /run/user/70000/bus /run/user/70000/systemd/private /run/dbus/system_bus_socket
        /run/systemd/private /var/run/WSL/1_interop /run/snapd.socket @/tmp/dbus-a1
        /run/user/70000/sway-ipc.1.sock /run/user/70000/keyring/control
    """,
    None: """
        /tmp/ssh-abc/agent.1 /run/user/70000/keyring/ssh /run/user/70000/gnupg/S.gpg-agent
        /run/user/70000/ssh-agent.socket /run/user/70000/openssh_agent ~/.1password/agent.sock
        /run/user/70000/vscode-git-1.sock /var/run/nscd/socket /run/systemd/journal/dev-log
        /run/systemd/resolve/io.systemd.Resolve /run/systemd/userdb/io.systemd.DynamicUser
        /var/run/postgresql/.s.PGSQL.5432 /run/mysqld/mysqld.sock /run/user/70000/wayland-0
        /tmp/.X11-unix/X99 /tmp/pymp-a/listener-b /tmp/own-tmux @1a2b3 /srv/docker-app/web.sock
    """,
}


def expect_of(sandbox, preset, cases, program="/usr/bin/cat", env=None, cwd="/usr/include"):
    cases = [(kind, str(value).replace("~", HOME), rule) for kind, value, rule in cases]
    options = ["--policy", preset, "--program", program]
    expect(sandbox, cases, *options, cwd=cwd, env={"HOME": HOME, **(env or {})})


def changes(paths, rule):
    return [(access, path, rule) for path in paths.split() for access in ("write", "delete")]


@pytest.mark.parametrize("preset", CONFINING)
def test_sockets(sandbox, preset):
    cases = [("connect", path, rule) for rule, paths in SOCKETS.items() for path in paths.split()]
    expect_of(sandbox, preset, cases)
    expect_of(sandbox, "default", [(*case[:2], None) for case in cases])
    denied = [("connect", paths.split()[0]) for rule, paths in SOCKETS.items() if rule]
    for decision in decide(sandbox, denied, "--policy", preset, "--source", "kernel"):
        assert "audit --denied" in decision["reason"]
        assert "allow-this-socket" in decision["allowing_rule"]


@pytest.mark.parametrize("preset", ["default", *CONFINING])
def test_only_the_systems_ssh_reads_keys(sandbox, preset):
    keys = {"~/.ssh/work": "ssh-private-keys", "/home/other/.ssh/id_rsa": "other-ssh-private-keys"}
    for program in ("/usr/bin/ssh", "/usr/bin/ssh-keygen"):
        expect_of(sandbox, preset, [("read", key, None) for key in keys], program)
    for program in ("/usr/bin/cat", "/usr/bin/scp", "/usr/bin/ssh-add", "/tmp/usr/bin/ssh"):
        expect_of(sandbox, preset, [("read", *row) for row in keys.items()], program)


def test_what_ssh_and_gpg_may_change(sandbox):
    for program, own, others in [
        ("ssh", "~/.ssh/known_hosts ~/.ssh/known_hosts.old", "~/.ssh/id_rsa ~/.bin/a"),
        ("gpg", "~/.gnupg/pubring.kbx.lock ~/.gnupg/trustdb.gpg", "~/.gnupg/gpg.conf"),
    ]:
        cases = changes(own, None) + changes(others, "outside-workspace")
        cases += [("write", f"~/.ssh/{name}", "outside-workspace") for name in ("config", "rc")]
        expect_of(sandbox, "workspace", cases, f"/usr/bin/{program}")
        expect_of(sandbox, "workspace", changes(own, "outside-workspace"))


def test_git_may_check_out_a_projects_agent_settings(sandbox):
    own, homes = ".claude/settings.json", "~/.claude/settings.json"
    cases = changes(own, None) + changes(homes, "agent-settings")
    expect_of(sandbox, "workspace", cases, "/usr/bin/git")
    expect_of(sandbox, "workspace", changes(f"{own} {homes}", "agent-settings"))


def test_devices_and_process_files(sandbox):
    allowed = """
        /dev/zero /dev/full /dev/pts/70000 /dev/dri/renderD128 /dev/shm/a /proc/self/uid_map
        /proc/7000000/setgroups /proc/7000000/oom_score_adj /proc/7000000/task/7000001/mem
        ~/.bash_history ~/.python_history-00017.tmp /proc/sys/user/max_user_namespaces
        ~/.config/git/ignore
    """
    denied = """
        /dev/sda /dev/mem /dev/kmsg /proc/sysrq-trigger /proc/sys/kernel/core_pattern ~/.a/b
        ~/.config/git ~/.config/git/config
    """
    cases = [("write", path, None) for path in allowed.split()]
    cases += [("write", path, "outside-workspace") for path in denied.split()]
    expect_of(sandbox, "workspace", [*cases, ("delete", "/dev/null", "outside-workspace")])
    # Without the supervisor, nothing would keep this to the run's own processes.
    cases = [("write", "/proc/7000000/mem", "outside-workspace")]
    expect(sandbox, cases, "--policy", "workspace", "--source", "python")


def test_folders_that_variables_have_moved(sandbox):
    env = {
        "XDG_CACHE_HOME": "/absent/cache/",
        "CARGO_HOME": "/absent/cargo",
        "GOPATH": "/absent/go:/absent/second",
        "GOCACHE": "off",
        "PIP_CACHE_DIR": "/absent",
        "CODEX_HOME": f"{HOME}/.codex-work",
        "GEMINI_CLI_HOME": "/absent/gemini",
    }
    allowed = """
        /absent/cache/a /absent/cargo/registry/a /absent/go/pkg/mod/a ~/.codex-work/history.jsonl
        /absent/gemini/.gemini/tmp/a
    """
    denied = "/absent/cargo/bin/a /absent/go/bin/a /absent/second/pkg/a /absent/gemini/a ~/a"
    settings = "~/.codex-work/config.toml /absent/gemini/.gemini/settings.json"
    cases = changes(allowed, None) + changes(denied, "outside-workspace")
    expect_of(sandbox, "workspace", cases + changes(settings, "moved-agent-settings"), env=env)
    expect_of(sandbox, "workspace", changes(allowed, "outside-workspace"))


def value_of(sandbox, variable, **options):
    return json.loads(sandbox.run("policy", "eval", variable, **options).stdout)


def test_a_cache_that_became_a_link_opens_nothing_else(sandbox):
    (sandbox.root / "cache").symlink_to(sandbox.bin)
    env = {"XDG_CACHE_HOME": str(sandbox.root / "cache")}
    assert value_of(sandbox, "cache_dirs", env=env) == [env["XDG_CACHE_HOME"]]


def test_git_dir_is_what_git_says_unless_the_repository_disagrees(sandbox):
    project, linked, library = sandbox.project, sandbox.root / "a #1", sandbox.root / "library"
    assert value_of(sandbox, "git_dir") == ""
    for folder in (library, project):
        sandbox.git("init", folder)
        sandbox.git("-C", folder, "commit", "--allow-empty", "-m", "First")
    add = ["-c", "protocol.file.allow=always", "submodule", "add", library]
    sandbox.git("worktree", "add", "--detach", linked)
    sandbox.git(*add, "part #2")
    sandbox.git("-C", linked, *add, "inner")
    for folder in (project, linked, project / "part #2", linked / "inner"):
        told = sandbox.git("-C", folder, "rev-parse", "--path-format=absolute", "--git-common-dir")
        assert value_of(sandbox, "git_dir", cwd=folder) == told.strip()

    # A run can write its project's .git, and must not widen the next run by it.
    other = sandbox.root / "other"
    write(sandbox.home / "worktrees/a/gitdir", f"{other}/.git\n")
    git = project / ".git"
    targets = [sandbox.home, sandbox.home / "worktrees/a", git, git / "modules/part #2"]
    for target in [*targets, *git.glob("worktrees/*")]:
        write(other / ".git", f"gitdir: {target}\n")
        assert value_of(sandbox, "git_dir", cwd=other) == ""
    (other / ".git").unlink()
    (other / ".git").symlink_to(git)
    assert value_of(sandbox, "git_dir", cwd=other) == ""
