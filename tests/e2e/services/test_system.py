"""Disk space, file watches and WSL, in a namespace where they can be set."""

import shlex
import struct

import pytest

from support.sandbox import BINARY, SYSTEM_PATH, Report

CHECK = f"{shlex.quote(str(BINARY))} check --format json"


def in_namespace(sandbox, script, **options):
    if sandbox.shell("unshare -rm mount -t tmpfs none /mnt").returncode != 0:
        pytest.skip("user namespaces are not available")
    return sandbox.shell(f"unshare -rm bash -ec {shlex.quote(script)}", **options)


def check_command(sandbox):
    return f"PATH={sandbox.bin} {CHECK}"


@pytest.mark.parametrize(
    ("megabytes", "status"), [(499, "block"), (500, "warn"), (1023, "warn"), (1024, "pass")]
)
def test_free_space_has_two_thresholds(sandbox, megabytes, status):
    script = f"mount -t tmpfs -o size={megabytes}m none /mnt; {check_command(sandbox)} /mnt"
    finding = Report(in_namespace(sandbox, script)).one("system.disk", status=status)
    assert finding["found"] == ("1.0 GB" if status == "pass" else f"{megabytes} MB")


def test_free_space_is_counted_in_fragments(sandbox):
    """virtiofs reports a block size of 1 MiB. Here strace writes that over the kernel's answer."""
    kind_and_block_size = struct.pack("@ll", 0, 1 << 20).hex()
    strace = f"strace -o log -e inject=statfs:poke_exit=@arg2={kind_and_block_size} -e trace=statfs"
    check = f"{strace} env {check_command(sandbox)} /mnt"
    script = f"mount -t tmpfs -o size=100m none /mnt; ASAN_OPTIONS=detect_leaks=0 {check}"
    assert Report(in_namespace(sandbox, script)).one("system.disk")["found"] == "100 MB"
    assert "INJECTED" in (sandbox.project / "log").read_text()


def test_the_watch_limit_is_compared_with_the_number_of_folders(sandbox):
    sandbox.write({"package.json": {}, **{f"src/{n}/index.js": "" for n in range(20)}})
    lower = "echo 30 > /proc/sys/user/max_inotify_watches"
    report = Report(in_namespace(sandbox, f"{lower}; {check_command(sandbox)}"))
    [fix] = report.one("system.inotify", status="warn")["fix"]
    assert fix == "sysctl -w user.max_inotify_watches=524288"
    # A user namespace has a limit of its own, so here the real sysctl may run.
    real = f"PATH={SYSTEM_PATH} {fix}"
    fixed = in_namespace(sandbox, f"{lower}; {real} >&2; {check_command(sandbox)}")
    Report(fixed).one("system.inotify", status="pass")


def test_wsl_is_recognised(sandbox):
    sandbox.check(env={"WSL_DISTRO_NAME": "Debian"}).one("system.wsl", status="pass")


def test_a_project_on_a_windows_drive_is_copied_home_by_its_fix(sandbox):
    prepare = (
        "mount -t tmpfs none /mnt; mkdir -p '/mnt/c/my shop'; cd /mnt/c/my*; echo {} > package.json"
    )
    wsl = {"WSL_DISTRO_NAME": "Debian"}
    report = Report(in_namespace(sandbox, f"{prepare}; {check_command(sandbox)}", env=wsl))
    [fix] = report.one("system.wsl", status="warn")["fix"]
    assert in_namespace(sandbox, f"{prepare}; {fix}").returncode == 0
    assert (sandbox.home / "my shop/package.json").exists()
    sandbox.check(sandbox.home / "my shop", env=wsl).one("system.wsl", status="pass")
