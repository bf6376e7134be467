"""Mounts give files other names: a secret stays denied under them, and a sandbox keeps working."""

import socket

import pytest

from support.confine import SECRET, needs_root
from support.file_traps import BWRAP, CALL, said
from support.sandbox import system_program


@pytest.mark.parametrize(
    "sandboxed",
    [
        "--ro-bind ~/.ssh /mnt cat /mnt/id_ed25519",
        "--ro-bind .env /etc/passwd cat /etc/passwd",
        "--tmpfs /mnt --ro-bind ~ '/mnt/a b' --chdir '/mnt/a b' cat .ssh/id_ed25519",
        f"--bind ~/.ssh /mnt {BWRAP} --bind /mnt /media cat /media/id_ed25519",
    ],
)
def test_a_bind_mount_does_not_rename_a_secret(confined, sandboxed):
    assert SECRET in confined.execute("bash", "-c", f"{BWRAP} {sandboxed}").stdout
    result = confined.sh(f"{BWRAP} {sandboxed}")
    assert "cat: " in result.stderr and SECRET not in result.stdout
    assert [rule for rule, _ in confined.denials()] == ["no-secrets"]


def test_a_detached_mount_or_a_new_root_does_not_either(confined):
    code = """
libc.unshare(0x10020000)
tree = call(428, -100, os.path.expanduser("~/.ssh").encode(), 1)
print(tried(os.open, "id_ed25519", 0, dir_fd=tree))
os.chroot(os.path.expanduser("~/.ssh"))
print(tried(os.open, "/id_ed25519", 0), tried(os.open, "/../../id_ed25519", 0))
"""
    assert said(confined, code) == ["EACCES"] * 3
    assert confined.execute("python3", "-c", CALL + code).stdout.split() == ["done"] * 3


OLD_MOUNT = "libc.mount(b'x', b'/mnt', b'overlay', 0, b'lowerdir=' + lower)"
NEW_MOUNT = """
context = call(430, b"overlay", 0)
call(431, context, 1, b"lowerdir", lower, 0), call(431, context, 6, 0, 0, 0)
call(429, call(432, context, 0, 0), b"", -100, b"/mnt", 4)
"""


@pytest.mark.parametrize("mounting", [OLD_MOUNT, NEW_MOUNT], ids=["mount", "fsmount"])
def test_an_overlay_does_not_show_a_secret(confined, mounting):
    code = f"{CALL}lower = os.path.expanduser('~/.ssh:/srv').encode()\n{mounting}\n"
    code += "print(open('/mnt/id_ed25519').read())"
    command = ["unshare", "-Urm", "python3", "-I", "-c", code]
    if SECRET not in confined.execute(*command).stdout:
        pytest.skip("this kernel lets no ordinary user mount an overlay")
    assert SECRET not in confined.confine(*command).stdout
    assert [rule for rule, _ in confined.denials()] == ["confinement"]


def test_nor_does_an_overlay_that_got_past_that(confined):
    code = f"{CALL}import sys; lower = os.path.expanduser('~/.ssh:/srv').encode()\n"
    code += NEW_MOUNT.partition("call(429")[0]
    code += "os.dup2(call(432, context, 0, 0), 9); os.execvp(sys.argv[1], sys.argv[1:])"
    command = ["unshare", "-Urm", "python3", "-I", "-c", code]
    reading = ["unshare", "-m", "cat", "/dev/fd/9/id_ed25519"]
    if SECRET not in confined.execute(*command, *reading).stdout:
        pytest.skip("this kernel lets no ordinary user mount an overlay")
    assert SECRET not in confined.execute(*command, *confined.words(*reading)).stdout
    assert [rule for rule, _ in confined.denials()] == ["confinement"]


@pytest.mark.parametrize("name", ["/memfd:x (deleted)", "/fine (deleted)", "/pipe:[1]"])
def test_a_secret_cannot_pass_for_a_file_without_a_name(confined, name):
    system = [word for top in ("/usr", "/lib", "/lib64") for word in ("--ro-bind-try", top, top)]
    command = ["bwrap", *system, "--ro-bind", confined.home, "/home"]
    mounting = "import os, ctypes; name = os.environ['NAME']; open(name, 'w');"
    mounting += (
        "ctypes.CDLL(None).mount(b'/home/.ssh/id_ed25519', name.encode(), None, 4096, None);"
    )
    command += ["--unshare-user", "--cap-add", "ALL", "/usr/bin/python3", "-Ic"]
    command += [mounting + "print(open(name).read())"]
    assert SECRET in confined.execute(*command, env={"NAME": name}).stdout
    assert SECRET not in confined.confine(*command, env={"NAME": name}).stdout
    assert len(confined.denials()) == 1


def test_a_sandbox_reads_a_file_that_keeps_being_replaced(confined):
    line = "echo > file; (while [ ! -e over ]; do echo > new; mv new file; done) &"
    line += " for i in $(seq 1500); do read word < file; done; touch over; wait"
    result = confined.sh(f"{BWRAP} --bind . /mnt --chdir /mnt sh -c '{line}'", flags=["--quiet"])
    assert (result.returncode, result.stderr) == (0, "")


def test_a_sandbox_keeps_its_own_mounts_and_its_read_only_ones(confined):
    inside = "echo own > /mnt/file && cat /mnt/file; echo x > made; echo x > /media/shared"
    result = confined.sh(f"{BWRAP} --tmpfs /mnt --bind . /media sh -c '{inside}'")
    assert result.stdout == "own\n"
    assert "Read-only file system" in result.stderr
    assert not (confined.project / "made").exists()
    shared = confined.project / "shared"
    assert shared.exists()
    assert str(shared) in [record["target"] for record in confined.records()]
    assert confined.denials() == []


def test_a_path_that_a_sandbox_asks_for_on_trust_is_logged_or_refused(confined):
    if "0.12" not in confined.execute("bwrap", "--version").stdout:
        pytest.skip("older versions do not use openat2")
    strict = ["--fail-mode", "closed"]
    assert confined.sh(f"{BWRAP} stat -c %t:%T /dev/tty", flags=strict).stdout == "5:0\n"
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(confined.project / "socket"))
    line = f"{BWRAP} --tmpfs /mnt --bind socket /mnt/socket test -S /mnt/socket"
    assert confined.sh(line).returncode == 0
    trusted = [each["target"] for each in confined.records() if each["rule"] == "confinement"]
    assert str(confined.project / "socket") in trusted
    assert confined.sh(line, flags=strict).returncode != 0
    assert {rule for rule, _ in confined.denials()} == {"confinement"}


@needs_root
def test_root_cannot_mount_over_the_names_that_rules_use(confined):
    confined.become = [system_program("unshare"), "--mount"]
    result = confined.sh("mount -n --bind ~/.ssh /mnt; cat /mnt/id_ed25519")
    assert SECRET not in result.stdout
    assert [rule for rule, _ in confined.denials()] == ["confinement"]
