"""A team's server judges what a confined run's programs do."""

import contextlib
import socket

import pytest

from support.gate import EVALUATE, policy
from support.launch import records
from support.sandbox import BINARY, SYSTEM_PATH, write
from support.servers import Origin
from support.team_run import Front, FrontHandler
from support.team_server import VERSIONS, TeamServer


@pytest.fixture
def front(sandbox):
    with (
        contextlib.closing(TeamServer(VERSIONS[-1], sandbox.root / "server")) as server,
        contextlib.closing(Front(server)) as recording,
    ):
        yield recording


@pytest.fixture
def confined(sandbox, front):
    sandbox.write({name: f"{name}\n" for name in ("plans", "mine", "free")})
    rules = write(sandbox.root / "policy.yaml", policy(("local", 'dest_path.endsWith("/mine")')))

    def run(line, *options, around=()):
        command = [
            *around,
            BINARY,
            "run",
            "--confine",
            "--policy",
            rules,
            "--server-addr",
            front.url,
        ]
        return sandbox.execute(*command, *options, "sh", "-c", line, env={"PATH": SYSTEM_PATH})

    return run


def asked(front, name):
    """What the server was told of the actions on that file."""
    return [
        question["arguments"]["sentinel_env"]
        for question in front.questions()
        if question["destination"].get("path", "").endswith(f"/{name}")
    ]


def test_its_rules_hold_for_every_program(sandbox, confined):
    result = confined("cat plans mine free; ln plans link; mv plans moved; sh -c 'shred -u free'")
    assert result.stdout == "free\n"
    assert sorted(path.name for path in sandbox.project.iterdir()) == ["free", "mine", "plans"]
    denied = [record["rule"] for record in records(sandbox, "--denied")]
    assert sorted(set(denied)) == ["local", "server:no-plans", "server:no-shred"]


def test_they_hold_for_an_inner_run(sandbox, confined):
    result = confined("cat plans mine free", around=[BINARY, "run", "--confine"])
    assert result.stdout == "free\n"
    assert [record["rule"] for record in records(sandbox, "--denied")] == [
        "server:no-plans",
        "local",
    ]


def test_it_hears_exactly_what_is_done(sandbox, front, confined):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(sandbox.tmp / "s"))
        confined("mv free new; ln new link; cat absent 2>/dev/null; curl --unix-socket $TMPDIR/s x")
    assert sorted(action["access"] for action in asked(front, "free")) == ["delete", "read"]
    assert [action["access"] for action in asked(front, "link")] == ["write"]
    (connection,) = asked(front, "s")
    assert (connection["source"], connection["program"]) == ("kernel", "/usr/bin/curl")
    assert connection["destination"]["scheme"] == "unix"
    assert not [name for name in ("libc.so.6", "null", "absent") if asked(front, name)]


@pytest.mark.parametrize(("ttl", "count"), [("1m", 1), ("0", 5)])
def test_allowed_reads_are_reused_and_not_logged(sandbox, front, confined, ttl, count):
    assert confined("cat free free free free free", "--cache-ttl", ttl).stdout == "free\n" * 5
    assert len(asked(front, "free")) == count
    assert not [record for record in records(sandbox) if record["access"] == "read"]


def test_it_is_told_the_name_that_a_program_used(sandbox, confined):
    with contextlib.closing(Origin(sandbox.root)) as origin:
        line = "curl -s --noproxy '*' http://{0}.localhost:{1}/{0}"
        confined(line.format("rival", origin.port))
        confined(line.format("friend", origin.port))
    assert origin.paths == ["/friend"]


@pytest.mark.parametrize("options", [[], ["--observe"]])
def test_no_program_reaches_it(sandbox, front, confined, options):
    hosts = ["127.0.0.1", "localhost", "0.0.0.0", "[::ffff:127.0.0.1]"]
    urls = " ".join(f"'http://{host}:{front.port}/stray'" for host in hosts)
    confined(f"curl -sg --noproxy '*' {urls}", *options)
    assert "/stray" not in [path for _, path, *_ in front.seen]
    assert {record["rule"] for record in records(sandbox, "--denied")} == {"forbidden-endpoint"}


@pytest.mark.parametrize(("mode", "output"), [("open", "plans\n"), ("closed", "")])
def test_an_outage_never_opens_the_local_rules(front, confined, mode, output):
    front.spoil(FrontHandler.hang_up, lambda request: request.path == EVALUATE and request.body)
    line = "for name in plans mine; do read -r text <$name && echo $text; done"
    assert confined(line, "--fail-mode", mode).stdout == output
