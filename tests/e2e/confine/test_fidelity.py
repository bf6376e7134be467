"""An allowed call does what the kernel alone would have done, down to its error."""

import difflib
import shutil

import pytest

from support.confine import needs_root

# Each line of a case is a statement, whose value or error is printed.
PRELUDE = """
import ctypes, errno, resource, select, signal, socket, stat, sys
from os import *
from socket import AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, SOCK_DGRAM, SOCK_RAW
from socket import socket as Socket

def c(name, *arguments):
    result = getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments)
    return errno.errorcode[ctypes.get_errno()] if result < 0 else result

def mode(name):
    return oct(lstat(name).st_mode)

for line in filter(None, map(str.strip, sys.argv[1].splitlines())):
    print(line, "->", end=" ", flush=True)
    try:
        exec(compile(line, "case", "single"))
    except OSError as error:
        print(errno.errorcode.get(error.errno, error))
    print(flush=True)
"""
TREE = """
    mkdir folder folder/inner empty closed; echo text > file; echo other > other
    ln -s file link; ln -s folder folder-link; ln -s nowhere dangling; ln -s loop loop
    echo x > closed/file; chmod 0 closed
    printf '#!/nowhere\\n' > orphan; echo junk > junk; printf '#!./circle\\n' > circle
    chmod +x orphan junk circle
"""
ODD_PATHS = [
    *["", ".", "..", "folder/.", "folder/..", "folder/", "empty//", "file/", "file/x"],
    *["link", "link/", "folder-link/", "dangling", "dangling/", "loop", "loop/x", "closed/file"],
    *["new/", "new/x", "x" * 256, "folder-link/../other", "/proc/self/cwd/file"],
]
# What is done to each of those.
PATH_CALLS = [
    "mkdir({})",
    "mkfifo({})",
    "symlink('file', {})",
    "unlink({})",
    "rmdir({})",
    "rename({}, 'moved')",
    "close(open('source', O_CREAT)); rename('source', {})",
    "link({}, 'linked', follow_symlinks=False)",
    "link('junk', {})",
    "truncate({}, 1)",
    "utime({}, (1, 2), follow_symlinks=False)",
    "chown({}, -1, -1)",
    "setxattr({}, 'user.note', b'x')",
    "execv({}, ['x'])",
    "Socket(AF_UNIX).bind({})",
    "Socket(AF_UNIX).connect({})",
    "Socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', {})",
]
CASES = {
    "attributes": """
        utime("link", ns=(1, 2_000_000_003)); lstat("file").st_mtime_ns
        utime("link", (5, 6), follow_symlinks=False); lstat("link").st_mtime, lstat("file").st_mtime
        held = open("file", O_RDONLY); fchmod(held, 0o4751); mode("file")
        utime(held, (7, 8)); unlink("file"); fchmod(held, 0o600); fstat(held).st_mtime
        fchmod(pipe()[0], 0o600); fchmod(memfd_create("x"), 0o700)
        fchmod(99, 0o600)
        fchmod(-100, 0o600)
        chown("other", 1, 1)
        truncate("other", -1)
        setxattr("other", "user.a", b""); setxattr("other", "user.a", b"x", XATTR_CREATE)
        removexattr("other", "user.a"); removexattr("other", "user.a")
        setxattr("other", "user." + "x" * 300, b"")
        c("utimensat", -100, b"other", (ctypes.c_long * 4)(0, -5, 0, 0), 0)
        c("chmod", 1, 0)
    """,
    "a descriptor for a path alone": """
        held = open("file", O_PATH)
        fchmod(held, 0o600)
        fchown(held, -1, -1)
        utime(held)
        setxattr(held, "user.a", b"")
        c("fchownat", held, b"", -1, -1, 0x1000)
        chmod(f"/proc/self/fd/{held}", 0o640); mode("file")
    """,
    "a limit on the size of files": """
        _ = signal.signal(signal.SIGXFSZ, lambda *_: print("signalled"))
        truncate("other", 3000); resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        truncate("file", 1000)
        truncate("file", 1001)
        truncate("other", 2000)
        truncate("folder", 1 << 40)
        lstat("file").st_size, lstat("other").st_size
    """,
    "moves": """
        c("renameat2", -100, b"file", -100, b"other", 1)
        c("renameat2", -100, b"file", -100, b"folder", 2), mode("file")
        c("renameat2", -100, b"other", -100, b"nowhere", 2)
        rename("file", "file/inner/x")
        rename("other", "/dev/shm/x")
        link("other", "/dev/shm/x")
        link("other", "same"); rename("other", "same"); sorted(listdir())
    """,
    "programs": """
        execv("orphan", ["x"])
        execv("junk", ["x"])
        execv("circle", ["x"])
        execv("/bin/true", ["x" * 200_000])
        execv("/bin/true", ["x" * 100_000] * 70)
        held = open("junk", O_WRONLY); execv("junk", ["x"])
        held = memfd_create("x"); _ = write(held, read(open("/bin/echo", O_RDONLY), 1 << 20))
        execve(held, ["echo", "from memory"], {})
    """,
    "sockets": """
        server = Socket(AF_UNIX); _ = umask(0o027); server.bind("./folder//s"); server.listen()
        server.getsockname(), mode("folder/s")
        client = Socket(AF_UNIX); client.connect("folder-link/s"); client.getpeername()
        client.connect("folder/s")
        server.bind("again")
        Socket(AF_UNIX, SOCK_DGRAM).connect("folder/s")
        Socket(AF_UNIX).bind("x" * 107); mode("x" * 107)
        server = socket.create_server(("127.0.0.1", 0)); address = server.getsockname()
        client = Socket(); client.setblocking(False); client.connect_ex(address)
        _ = select.select([], [client], []); client.connect_ex(address), client.connect_ex(address)
        c("connect", client.fileno(), bytes(16), 16), client.connect_ex(address)
        server.connect(address)
        Socket().bind(address)
        c("connect", Socket().detach(), b"\\2\\0", 2), c("connect", open("file", 0), bytes(16), 16)
        route = Socket(AF_NETLINK, SOCK_RAW); route.bind((0, 0)); route.getsockname()[0] == getpid()
        again = Socket(AF_NETLINK, SOCK_RAW); again.bind((0, 0)); again.getsockname()[0] == getpid()
    """,
}
# A sandbox guards a file by mounting over it, so what is covered must stay where it is.
COVERED = """
    unlink("file")
    rmdir("file")
    rmdir("empty")
    unlink("empty")
    rename("file", "moved")
    rename("empty/", "moved")
    rename("junk", "file")
    rename("folder/inner", "empty")
    c("renameat2", -100, b"junk", -100, b"file", 1), c("renameat2", -100, b"junk", -100, b"file", 2)
    rename("other", "moved"); unlink("moved"); sorted(listdir())
"""
COVER = "mount --bind -o ro file file; mount -t tmpfs none empty"
BOUND = """
    server = Socket(AF_UNIX); server.bind("/mnt/s"); server.listen(); server.getsockname()
    Socket(AF_UNIX).connect(server.getsockname()), mode("/mnt/s")
    Socket(AF_UNIX).bind("/mnt/s")
    moved = Socket(AF_UNIX); moved.bind("/srv/s"); moved.getsockname()
    chdir("/mnt"); mkdir("below"); near = Socket(AF_UNIX); near.bind("below/s"); near.getsockname()
    chmod("below", 0o500); Socket(AF_UNIX).bind("below/t")
    Socket(AF_UNIX).bind("/opt/t")
    unlink("/srv/s"); listdir("/opt"), sorted(listdir())
"""


def assert_same(box, *cases, around=(), first="true"):
    """Each case starts in a fresh tree."""
    script = f"""
        number=0
        for case; do
            mkdir -p tree/$((number += 1)); cd tree/$number; {TREE}
            {first}; python3 -I -S -c "$0" "$case"; chmod 700 closed; cd ../..
        done
    """
    command = [*around, "sh", "-ec", script, PRELUDE, *cases]
    plain = box.execute(*command)
    assert plain.returncode == 0, plain.stderr
    assert plain.stdout.count(" -> ") == sum(len(case.strip().splitlines()) for case in cases)
    shutil.rmtree(box.project / "tree")
    box.use_rules(("no-secrets", 'dest_path.endsWith("/.env")'))
    result = box.confine(*command)
    differences = difflib.unified_diff(plain.stdout.splitlines(), result.stdout.splitlines(), n=0)
    assert result.stdout == plain.stdout, "\n".join([*differences, result.stderr])
    return result.stdout


def test_odd_paths(confined):
    cases = ["\n".join(call.format(repr(path)) for path in ODD_PATHS) for call in PATH_CALLS]
    assert_same(confined, *cases)


@pytest.mark.parametrize("name", CASES)
def test_calls(confined, name):
    assert_same(confined, CASES[name])


def test_what_a_sandbox_has_covered_cannot_be_moved_or_removed(confined):
    output = assert_same(confined, COVERED, around=["unshare", "-rm"], first=COVER)
    assert output.count("EBUSY") == 7


@needs_root
def test_nor_can_root_do_that(confined):
    confined.become = []
    assert assert_same(confined, COVERED, around=["unshare", "-m"], first=COVER).count("EBUSY") == 7


def test_a_socket_in_a_sandbox_has_the_address_that_it_was_given(confined):
    shared = confined.tmp / "shared"
    shared.mkdir()
    mounts = ["--tmpfs", "/mnt", "--bind", shared, "/srv", "--ro-bind", shared, "/opt"]
    around = ["bwrap", "--bind", "/", "/", "--dev", "/dev", *mounts]
    assert "-> '/mnt/s'" in assert_same(confined, BOUND, around=around)


def test_asking_again_whether_it_is_connected_is_no_new_connection(confined):
    result = confined.python("""
import select, socket
server, client = socket.create_server(("127.0.0.1", 0)), socket.socket()
client.setblocking(False)
while client.connect_ex(server.getsockname()):
    select.select([], [client], [])
""")
    assert result.returncode == 0, result.stderr
    assert [record["action_type"] for record in confined.records()].count("network_connect") == 1


def test_a_call_that_could_change_nothing_is_no_denial(confined):
    inbox = confined.home / "inbox"
    (inbox / "a" / "b").mkdir(parents=True)
    confined.use_rules(("kept", f'access != "read" && dest_path in [home, "{inbox}"]'))
    result = confined.sh(
        "touch f g; mv f ~/inbox/; ln g ~/inbox/; ln -s h ~/inbox; mkdir -p ~/inbox/a;"
        "rmdir -p --ignore-fail-on-non-empty ~/inbox/a/b && echo tidied; unlink ~/inbox"
    )
    assert result.stdout == "tidied\n"
    assert "Is a directory" in result.stderr
    assert sorted(path.name for path in inbox.iterdir()) == ["f", "g", "h"]
    assert confined.denials() == []

    assert confined.sh("rm -r ~/inbox").returncode == 1
    assert confined.denials() == [("kept", str(inbox))]
