"""How much confinement a system allows, who may ask for it or decline, and what is said of it."""

import json
import socket

import pytest

from support.confine import RULES, SECRET
from support.gate import policy
from support.sandbox import REPOSITORY, system_program, write

FULL = "(confined: every program's files, commands and connections"
FILES = "(confined: every program's files and commands, and connections short of a race"
NONE = "; not confined: other programs can reach any file or host"
SHORTFALLS = {
    "occupied": "cannot be had: another program already supervises this one through seccomp",
    "old-kernel": "cannot be had: it needs Linux 5.19 or newer",
}


def imitate(box, system):
    if system:
        launcher = box.install(REPOSITORY / "tests/support/under_filter.py")
        box.become = [*box.become, system_program("python3"), "-I", "-S", launcher, system]


@pytest.fixture
def docker(confined):
    imitate(confined, "docker")
    return confined


def asking(confine):
    return {**policy(*RULES), "confine": confine}


def read_secret(box, *flags):
    return box.run("run", *flags, "--", "cat", ".env")


def start_line(result):
    (line,) = [line for line in result.stderr.splitlines() if " guarding " in line]
    return line


def assert_held(box, result):
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    assert box.denials() == [("no-secrets", str(box.dotenv))]


def test_in_docker_files_are_held_and_the_race_is_owned_up_to(docker):
    result = docker.sh(
        "cat .env; exec 3<.; cat /dev/fd/3/.env; rm ~/notes.txt; mv .env x;"
        "mkdir -p a/b && echo made > a/b/c && chmod 600 a/b/c && mv a d && cat d/b/c && rm -r d"
    )
    assert (result.returncode, result.stdout) == (0, "made\n"), result.stderr
    assert FILES in start_line(result)
    assert "pidfd_getfd is forbidden here, as in Docker, so a thread that races" in result.stderr
    assert docker.outside.exists()
    assert list(docker.project.iterdir()) == [docker.dotenv]
    assert {rule for rule, _ in docker.denials()} == {"no-secrets", "stay-inside"}


def test_in_docker_each_process_keeps_its_own_umask(docker):
    """There the supervisor's threads have one umask between them."""
    masks = [0o000, 0o027, 0o077, 0o022]
    result = docker.python(f"""
import os
for mask in {masks}:
    if os.fork() == 0:
        os.umask(mask)
        for i in range(100):
            os.mkdir(f"{{mask}}-folder-{{i}}")
            os.mkfifo(f"{{mask}}-fifo-{{i}}", 0o777)
            os.close(os.open(f"{{mask}}-file-{{i}}", os.O_CREAT | os.O_WRONLY))
        os._exit(0)
for mask in {masks}:
    assert os.wait()[1] == 0
""")
    assert result.returncode == 0, result.stderr
    for mask in masks:
        modes = [path.stat().st_mode & 0o777 for path in docker.project.glob(f"{mask}-*")]
        assert modes == [0o777 & ~mask] * 300


def test_in_docker_connections_are_judged(docker):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        port, path = tcp.getsockname()[1], str(docker.tmp / "service")
        unix.bind(path)
        unix.listen()
        docker.use_rules(
            ("no-port", f"dest_port == {port}"), ("no-service", f'dest_path == "{path}"')
        )
        result = docker.python(f"""
from socket import *
print(socket().connect_ex(("127.0.0.1", {port})))
print(socket(AF_INET6).connect_ex(("::ffff:127.0.0.1", {port})))
print(socket(AF_UNIX).connect_ex({path!r}))
try:
    socket(type=SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {port}))
except OSError as error:
    print(error.errno)
""")
        assert result.stdout.split() == ["13"] * 4, result.stderr
        for server in (tcp, unix):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.accept()
    assert {rule for rule, _ in docker.denials()} == {"no-port", "no-service"}


def test_in_docker_servers_work_where_the_policy_lets_them_be(docker):
    result = docker.python("""
import os
from socket import *
for family, address in [(AF_INET, ("127.0.0.1", 0)), (AF_UNIX, "s"), (AF_UNIX, "")]:
    server, client = socket(family), socket(family)
    server.bind(address)
    server.listen()
    client.connect(server.getsockname())
    client.send(b"hello")
    print(server.accept()[0].recv(5).decode())
socket(AF_UNIX).bind(os.path.expanduser("~/s"))
""")
    assert result.stdout.split() == ["hello"] * 3, result.stderr
    assert docker.denials() == [("stay-inside", str(docker.home / "s"))]
    assert not (docker.home / "s").exists()


@pytest.mark.parametrize("system", SHORTFALLS)
def test_where_it_cannot_be_had_a_demand_refuses_and_a_wish_warns(confined, system):
    imitate(confined, system)
    required = write(confined.root / "required.yaml", asking("required"))
    wanted = write(confined.root / "wanted.yaml", asking(True))
    for flags, who in [(["--confine"], "--confine"), (["--policy", required], "the policy")]:
        result = read_secret(confined, *flags)
        assert (result.returncode, result.stdout) == (2, "")
        assert f"{who} requires confinement, which {SHORTFALLS[system]}" in result.stderr

    result = read_secret(confined, "--policy", wanted)
    assert (result.returncode, result.stdout) == (0, SECRET)
    assert f"the policy asks for confinement, which {SHORTFALLS[system]}" in result.stderr
    assert start_line(result).endswith(NONE)


@pytest.mark.parametrize("confine", [True, "required"])
def test_the_user_may_decline_what_their_own_policy_asks(confined, confine):
    write(confined.policy, asking(confine))
    assert_held(confined, read_secret(confined, "--policy", confined.policy))
    result = read_secret(confined, "--policy", confined.policy, "--no-confine")
    assert (result.returncode, result.stdout) == (0, SECRET)
    assert NONE in start_line(result)


@pytest.mark.parametrize("confine", [True, "required"])
def test_the_user_may_not_decline_what_the_project_asks(confined, confine):
    confined.write({"sentinel-gate.yaml": asking(confine)})
    result = read_secret(confined, "--no-confine")
    assert_held(confined, result)
    assert "--no-confine does not override the project's policy" in result.stderr


def test_the_two_flags_exclude_each_other(confined):
    result = read_secret(confined, "--confine", "--no-confine")
    assert (result.returncode, result.stdout) == (2, "")
    assert "not both" in result.stderr


@pytest.mark.parametrize(
    ("system", "confine", "level", "phrase"),
    [
        (None, True, "full", FULL),
        ("docker", True, "files", FILES),
        ("occupied", True, "none", NONE + "\n"),
        (None, False, "none", NONE + " unless you add --confine\n"),
    ],
    ids=["full", "files", "not to be had", "not asked for"],
)
def test_every_report_states_the_real_level(confined, system, confine, level, phrase):
    imitate(confined, system)
    flags = ["--policy", write(confined.policy, asking(confine))]
    plan = confined.run("run", *flags, "--dry-run", "--", "true").stdout
    (row,) = [line.split() for line in plan.splitlines() if line.startswith("Confined ")]
    assert row[1].rstrip(":") == level

    command = [confined.binary, "run", *flags, "--", "sh", "-c", "echo ready; read line"]
    with confined.start(command) as run:
        assert run.stdout.readline() == "ready\n"
        heading, row = confined.run("ps").stdout.splitlines()
        (listed,) = json.loads(confined.run("ps", "--format", "json").stdout)["runs"]
        _, errors = run.communicate("\n")
    assert row[heading.index("CONFINED") :].split()[0] == level
    assert (listed["confinement"], listed["pid"]) == (level, run.pid)
    assert phrase in errors


@pytest.mark.parametrize("system", ["", "no-landlock"])
def test_an_outsiders_memory_stays_unread_though_no_rule_is_about_reading(confined, system):
    confined.use_rules(RULES[1])
    with confined.start(["cat"]) as outsider:
        imitate(confined, system)
        result = confined.python(f"open('/proc/{outsider.pid}/mem', 'rb')")
    assert "PermissionError" in result.stderr
