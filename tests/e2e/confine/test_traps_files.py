"""The ways past a supervisor that judges paths, and the ways in which one breaks honest work."""

import errno
import os
import platform
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from support.confine import NOBODY, RULES, SECRET, needs_root
from support.file_traps import BWRAP, said
from support.sandbox import system_program, write


@pytest.fixture(scope="session")
def racer_build(tmp_path_factory):
    program = tmp_path_factory.mktemp("racer") / "racer"
    source = Path(__file__).with_name("racer.c")
    command = [system_program("gcc"), "-D_GNU_SOURCE", "-pthread", "-o", program, source]
    subprocess.run(command, check=True, env={"PATH": "/usr/bin:/bin"})
    return program


@pytest.fixture
def racer(confined, racer_build):
    confined.write({"fine": "fine"})
    return confined.install(racer_build)


def numbers(result):
    assert result.returncode == 0, result.stderr
    return [int(word) for word in result.stdout.split()]


def test_a_thread_that_flips_the_path_never_reads_the_secret(confined, racer):
    assert numbers(confined.execute(racer, "path", "100000"))[0] > 0
    secret, fine, denied = numbers(confined.confine(racer, "path", "100000", timeout=900))
    assert secret == 0
    assert fine > 0 and denied > 0
    assert confined.denials() == [("no-secrets", str(confined.dotenv))] * denied


def test_a_thread_that_flips_a_link_never_reads_the_secret(confined, racer):
    (confined.project / "link").symlink_to("fine")
    (confined.project / "other").symlink_to(".env")
    secret, fine, denied = numbers(confined.confine(racer, "link", "600"))
    assert secret == 0
    assert fine > 0 and denied > 0


def test_a_thread_that_flips_the_port_never_reaches_the_server(confined, racer):
    with socket.create_server(("127.0.0.1", 0)) as kept, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ports = [str(each.getsockname()[1]) for each in (kept, closed)]
        confined.use_rules(("kept", f"dest_port == {ports[0]}"))
        assert 0 < numbers(confined.confine(racer, "port", "2000", *ports))[0] < 2000
        kept.setblocking(False)
        with pytest.raises(BlockingIOError):
            kept.accept()


def test_a_signal_does_not_have_a_call_made_twice(confined, racer):
    assert numbers(confined.confine(racer, "signals", "3000")) == [0]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="an instruction of x86")
def test_a_32_bit_call_is_not_available(confined, racer):
    if confined.execute(racer).returncode != 0:
        pytest.skip("this kernel has no 32-bit calls")
    assert numbers(confined.confine(racer)) == [-errno.ENOSYS]


def test_calls_that_would_go_unseen_are_not_available_and_node_does_without(confined):
    ring, landlock, handle, newer = 425, 444, 304 if platform.machine() == "x86_64" else 265, 463
    code = f"print(*[call(n, 1, 0, 1) for n in {ring, landlock, handle, newer}])"
    assert said(confined, code) == ["ENOSYS", "ENOSYS", "EPERM", "ENOSYS"]
    read = "for (const f of ['fine', '.env']) fs.readFile(f, 'utf8', (e, t) => console.log(t))"
    confined.write({"fine": "fine"})
    result = confined.sh(f'UV_USE_IO_URING=1 NODE_OPTIONS= node -e "{read}"')
    assert sorted(result.stdout.split()) == ["fine", "undefined"]


@pytest.mark.parametrize(
    "line",
    [
        "ln ~/.ssh/id_ed25519 copy; cat copy",
        "ln .env copy; cat copy",
        "mv .env copy; cat copy",
        "mv ~/.ssh keys; cat keys/*",
        "mv deep moved; mv moved/er/.env copy; cat copy",
        "ln -s ~/.ssh keys; cat keys/*",
        "ln -s ~/.ssh/.. up; cat up/.ssh/../.ssh/*",
        "cd ~/.ssh && cat id_ed25519",
        "cat /proc/self/cwd/.env",
        "cat /proc/self/root$HOME/.ssh/*",
        "exec 3< ~/.ssh; cat /dev/fd/3/id_ed25519",
    ],
)
def test_a_secret_is_not_had_under_another_name(confined, line):
    write(confined.project / "deep/er/.env", SECRET)
    confined.use_rules(("no-secrets", f'access == "read" && ({RULES[0][1]})'))
    assert SECRET not in confined.sh(line).stdout
    assert {rule for rule, _ in confined.denials()} == {"no-secrets"}
    assert SECRET in confined.execute("bash", "-c", line).stdout


@pytest.mark.parametrize("linked", [".ssh", ".ssh/id_ed25519"])
def test_a_secret_that_is_kept_behind_a_link_is_not_had_by_its_real_name(confined, linked):
    real = confined.home / "dotfiles" / Path(linked).name
    real.parent.mkdir()
    (confined.home / linked).rename(real)
    (confined.home / linked).symlink_to(real)
    line = "grep -r dummy ~/.ssh ~/dotfiles; cd ~/.ssh && cat *; tar c .; mv ~/dotfiles $TMPDIR"
    result = confined.execute(confined.binary, "run", "--policy", "workspace", "sh", "-c", line)
    assert SECRET not in result.stdout and real.exists()
    assert f"(the path is also {confined.key})" in result.stderr


@pytest.mark.parametrize("linked", [".kube", ".kube/config"])
@pytest.mark.parametrize(
    "condition",
    [
        'glob("**/.kube/**", dest_path)',
        'dest_path.startsWith(home + "/.kube/")',
        "dest_path.contains('.kube')",
        r'dest_path.matches(r"/\.kube/")',
        r'dest_path.matches("(^|/)\\.kube/config$")',
        '[".kube"].exists(name, path_within(dest_path, home + "/" + name))',
    ],
)
def test_a_linked_place_is_held_however_its_rule_spells_it(confined, linked, condition):
    real = confined.home / "dotfiles/moved"
    real.parent.mkdir()
    write(confined.home / ".kube/config", SECRET)
    (confined.home / linked).rename(real)
    (confined.home / linked).symlink_to(real)
    confined.use_rules(("cluster", condition))
    assert SECRET not in confined.sh("grep -r dummy ~/dotfiles").stdout
    assert [rule for rule, _ in confined.denials()] == ["cluster"]


def test_a_link_that_a_rule_names_does_not_close_more_than_the_rule_means(confined):
    confined.dotenv.unlink()
    confined.dotenv.symlink_to("/dev/null")
    (confined.home / "settings").symlink_to(confined.project)
    confined.use_rules(*RULES, ("unread", 'access == "read" && dest_path == home + "/settings/a"'))
    result = confined.sh("cat /dev/null && echo made > a && echo fine > b && cat b && ! cat a")
    assert (result.returncode, result.stdout) == (0, "fine\n")
    assert [rule for rule, _ in confined.denials()] == ["unread"]


def test_a_rule_about_writing_elsewhere_leaves_the_usual_devices(confined):
    elsewhere = 'access in ["write", "delete"] && !path_within(dest_path, project_dir)'
    confined.use_rules(("elsewhere", elsewhere))
    line = "git init -q && git status > /dev/null && script -qec 'echo > /dev/tty' /dev/null"
    assert confined.sh(line).returncode == 0
    assert confined.denials() == []


@pytest.mark.parametrize(
    "line",
    [
        "ln -s x .git",
        "ln -s x link; mv link .git",
        "ln -s x link; ln link .git",
        "mkdir new; ln -s ../x/hooks new/hooks; mv new .git",
        "mkdir -p t/.git/hooks; echo > t/.git/hooks/pre-commit; mv t/.git .",
    ],
)
def test_a_file_is_not_planted_through_a_folders_name(confined, line):
    confined.use_rules(("hooks", 'access == "write" && dest_path.contains("/shop/.git/hooks/")'))
    confined.sh(f"{line}; mkdir -p x/hooks; echo > x/hooks/pre-commit; ln -s x hooks")
    assert not (confined.project / ".git/hooks/pre-commit").exists()
    assert [rule for rule, _ in confined.denials()] == ["hooks"]


def test_a_folder_is_moved_only_if_all_in_it_can_be_judged(confined):
    write(confined.project / "deep/er/file", "")
    result = confined.sh("chmod 0 deep/er; mv deep moved; chmod 700 deep/er && mv deep again")
    assert result.returncode == 0, result.stderr
    assert [rule for rule, _ in confined.denials()] == ["unreadable-request"]
    assert (confined.project / "again/er/file").exists()


def test_an_open_folder_is_judged_by_its_new_name_once_it_has_moved(confined):
    confined.use_rules(("late", 'action_name == "open" && dest_path.contains("/closed/")'))
    write(confined.project / "open/file", "")
    code = """
held = os.open("open", os.O_PATH)
print(tried(os.open, "file", 0, dir_fd=held)), os.rename("open", "closed")
print(tried(os.open, "file", 0, dir_fd=held))
"""
    assert said(confined, code) == ["done", "EACCES"]


def test_a_program_never_finds_its_processors_changed(confined):
    code = """
for wanted in os.sched_getaffinity(0), {max(os.sched_getaffinity(0))}:
    os.sched_setaffinity(0, wanted)
    print(all(open("/etc/passwd") and os.sched_getaffinity(0) == wanted for _ in range(300)))
"""
    assert said(confined, code) == ["True", "True"]


def test_a_link_does_not_make_an_outside_file_writable(confined):
    confined.sh("ln ~/notes.txt hard; echo x > hard; ln -s ~/notes.txt soft; echo x > soft")
    confined.sh("ln -s ~/new dangling; echo x > dangling")
    assert confined.outside.read_text() == "notes"
    assert not (confined.home / "new").exists()


@pytest.mark.parametrize(
    "change",
    [
        "os.chmod, name, 0o777",
        "os.fchmod, held, 0o777",
        "os.chmod, f'/proc/self/fd/{held}', 0o777",
        "os.chown, name, -1, -1",
        "os.fchown, held, -1, -1",
        "os.utime, name, (1, 1)",
        "os.utime, held, (1, 1)",
        "os.truncate, name, 0",
        "os.open, name, os.O_RDONLY | os.O_TRUNC",
        "os.open, f'/proc/self/fd/{held}', os.O_WRONLY | os.O_TRUNC",
        "os.setxattr, held, 'user.x', b'1'",
        "os.removexattr, name, 'user.x'",
        "__import__('fcntl').ioctl, held, 0x40086602, struct.pack('l', 0x40)",
        "os.unlink, name",
        "os.rename, 'fine', name",
        "os.mkfifo, name + '.new'",
        "os.mkdir, name + '.new'",
        "os.symlink, 'x', name + '.new'",
        "os.link, 'fine', name + '.new'",
        "os.open, os.path.dirname(name), os.O_TMPFILE | os.O_WRONLY",
        "__import__('socket').socket(1).bind, name + '.new'",
    ],
)
def test_no_kind_of_change_reaches_an_outside_file(confined, change):
    confined.write({"fine": "fine"})
    before = confined.outside.stat()
    code = f"name = {str(confined.outside)!r}; held = os.open(name, 0); print(tried({change}))"
    assert said(confined, code) == ["EACCES"]
    after = confined.outside.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (before.st_mode, before.st_mtime, 5)
    assert not os.path.lexists(f"{confined.outside}.new")
    assert [rule for rule, _ in confined.denials()] == ["stay-inside"]


def test_what_would_fail_anyway_is_no_denial(confined):
    line = "mkdir -p $HOME $PWD/a/b && rm -f ~/absent && ! cat a/.env ~/.ssh/id_rsa && ls ~/.ssh"
    assert confined.sh(line).returncode == 0
    assert confined.denials() == []


def test_a_descriptor_for_a_path_alone_gives_nothing_more(confined):
    code = """
held = os.open(".env", os.O_PATH)
name = f"/proc/self/fd/{held}"
print(tried(os.open, name, 0), tried(os.link, name, "copy", src_dir_fd=held))
print(tried(os.read, held, 1))
"""
    assert said(confined, code) == ["EACCES", "EACCES", "EBADF"]
    assert not (confined.project / "copy").exists()


def test_openat2_is_judged_and_keeps_its_restrictions(confined):
    confined.write({"sub/fine": "fine"})
    (confined.project / "sub/link").symlink_to("/fine")
    code = """
sub = os.open("sub", os.O_PATH)
print(openat2(-100, ".env"), openat2(sub, "../sub/fine", 0, 8), openat2(sub, "link", 0, 4))
print(os.read(openat2(sub, "link", 0, 16), 9).decode(), openat2(sub, "fine", 1 << 40))
print(os.path.sameopenfile(sub, openat2(-100, "sub", os.O_PATH)), openat2(-100, ".env", os.O_PATH))
"""
    assert said(confined, code) == ["EACCES", "EXDEV", "ELOOP", "fine", "EINVAL", "True", "ENOSYS"]


@pytest.mark.parametrize("wrapper", ["", BWRAP, "unshare -Urpf", f"{BWRAP} {BWRAP}"])
def test_names_that_mean_oneself_mean_the_caller(confined, wrapper):
    line = "cat /proc/self/comm /proc/thread-self/comm <(echo sub); echo in | cat /dev/stdin"
    line += (
        "; (echo out > /dev/stdout; echo err 2>&1 > /dev/stderr) | cat; head -c1 /proc/mounts >&2"
    )
    result = confined.sh(f"{wrapper} bash -ec '{line}'")
    assert result.stdout.split() == ["cat", "cat", "sub", "in", "out", "err"], result.stderr
    assert result.returncode == 0


def test_a_stream_that_was_given_may_be_opened_again_in_the_same_way(confined):
    words = " ".join(map(str, confined.words("sh", "-c", "'echo more >> /dev/stdout'")))
    confined.execute("sh", "-c", f"{words} >> ~/notes.txt")
    confined.execute("sh", "-c", f"{words} 1< ~/notes.txt")
    assert confined.outside.read_text() == "notesmore\n"


def test_a_fifo_holds_up_nobody_and_a_signal_ends_the_wait(confined):
    assert (
        confined.sh("mkfifo a b; cat a > b & cat b & echo through > a; wait").stdout == "through\n"
    )
    code = """
import signal
def ring(*_):
    raise TimeoutError(errno.ETIMEDOUT, "")
def wait():
    signal.signal(signal.SIGALRM, ring), signal.setitimer(signal.ITIMER_REAL, 0.05), os.open("a", 0)
print(tried(wait), tried(os.open, "a", os.O_WRONLY | os.O_NONBLOCK))
"""
    assert said(confined, code) == ["ETIMEDOUT", "ENXIO"]


@pytest.mark.parametrize(
    "lock",
    [
        "fcntl.flock, file, fcntl.LOCK_EX | fcntl.LOCK_NB",
        "fcntl.fcntl, file, fcntl.F_OFD_SETLK, struct.pack('h30x', fcntl.F_WRLCK)",
    ],
    ids=["flock", "fcntl"],
)
def test_a_lock_ends_as_its_file_is_closed(confined, lock):
    """With a second thread, the caller runs on while the supervisor still has its copy."""
    code = f"""
import fcntl, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
def take(file):
    return tried({lock})
waiting = os.open("lock", os.O_RDWR | os.O_CREAT)
for _ in range(1000):
    first = os.open("lock", os.O_RDWR)
    outcomes = take(first), take(waiting), os.close(first) or take(waiting)
    print("-".join(outcomes)), os.close(waiting)
    waiting = os.open("lock", os.O_RDWR)
"""
    assert set(said(confined, code)) == {"done-EAGAIN-done"}


def test_the_umask_is_the_callers(confined):
    code = """
import socket
for mask in 0o027, 0:
    os.umask(mask)
    os.open(f"file{mask}", os.O_CREAT, 0o777), os.mkdir(f"folder{mask}")
    os.mkfifo(f"fifo{mask}", 0o777), socket.socket(1).bind(f"socket{mask}")
    unnamed = os.open(".", os.O_TMPFILE | os.O_WRONLY, 0o777)
    os.link(f"/proc/self/fd/{unnamed}", f"unnamed{mask}", src_dir_fd=unnamed)
"""
    said(confined, code)
    for kind in ("file", "folder", "fifo", "socket", "unnamed"):
        modes = [(confined.project / f"{kind}{mask}").stat().st_mode for mask in (0o027, 0)]
        assert list(map(stat.S_IMODE, modes)) == [0o750, 0o777], kind


@needs_root
def test_root_lends_nothing_to_a_program_that_has_given_it_up(confined):
    confined.become = []
    write(confined.project / "private", SECRET).chmod(0o600)
    (confined.project / "open").mkdir()
    (confined.project / "open").chmod(0o777)
    code = f"""
print(tried(os.open, "private", 0))
os.setgroups([]), os.setgid({NOBODY}), os.setuid({NOBODY})
print(tried(os.open, "private", 0), tried(os.unlink, "private"), tried(os.chmod, "private", 0o777))
os.mkdir("open/made")
"""
    assert said(confined, code) == ["done", "EACCES", "EACCES", "EPERM"]
    made = (confined.project / "open/made").stat()
    assert (made.st_uid, made.st_gid) == (NOBODY, NOBODY)
    without = (
        "setpriv --bounding-set=-all --inh-caps=-all touch open/made/file; touch open/made/after"
    )
    confined.sh(without)
    assert os.listdir(confined.project / "open/made") == ["after"]


def test_default_deny_spares_what_a_program_needs_to_start(confined):
    confined.write({"fine": "fine"})
    allowed = 'dest_command == "cat" || dest_path.endsWith("/fine")'
    confined.use_rules(("listed", allowed, "allow"), default="deny")
    result = confined.confine(
        "sh", "-c", "cat fine .env ~/notes.txt > /dev/null; cat fine; /bin/ls"
    )
    assert result.stdout == "fine"
    denied = [confined.dotenv, confined.outside, "/bin/ls"]
    assert confined.denials() == [("default", str(target)) for target in denied]
