"""Two hosts with one home. Each has its own bindfs mount of it, which like a network file system
keeps a host's locks on folders and its mapped memory to itself."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from support.otlp import AS_JSON, Sink
from support.released import stored
from support.sandbox import SYSTEM_PATH, write
from support.user_settings import HOOKS, survey

UNCACHED = "attr_timeout=0,entry_timeout=0"


@pytest.fixture
def host(sandbox, machine):
    if not shutil.which("bindfs", path=SYSTEM_PATH):
        pytest.skip("bindfs is not installed")

    def boot(name, identity="0", caching=UNCACHED):
        home, identity = sandbox.home, write(sandbox.root / f"id-{identity}", identity)
        setup = f"hostname {name}; mount -t tmpfs none {sandbox.tmp}"
        setup += f"; mount --bind {identity} /etc/machine-id"
        setup += f"; bindfs --no-allow-other -o nonempty,{caching} {home} {home} >&2"
        return machine(setup, f"umount -l {home}")

    return boot


def targets(machine, *options):
    return [record["target"] for record in machine.records(*options)]


@pytest.mark.parametrize("other", [("two",), ("one", "1")], ids=["name", "machine-id"])
def test_no_record_is_lost_and_each_host_shows_all(host, machine, other):
    hosts = [host("one"), host(*other)]
    runs = [each.begin("--fail-mode", "closed") for each in hosts]
    paths = [f"/{number}" for number in range(40)]
    assert {runs[number % 2].read(path) for number, path in enumerate(paths)} == {"allow"}
    assert [targets(each, "--all") for each in hosts] == [paths] * 2
    for run in runs:
        run.end()
    for each in [*hosts, machine()]:
        assert (targets(each, "--all"), targets(each)) == (paths, paths[1::2])


def test_a_journal_that_has_gone_since_it_was_last_seen_is_no_error(host, log):
    one, two = host("one"), host("two", caching="attr_timeout=60,entry_timeout=60")
    run = one.begin()
    run.read("/a")
    assert targets(two) == ["/a"]
    run.end()
    assert targets(one) == ["/a"]
    assert not list(log.parent.glob("hosts/*/audit.db-wal"))
    assert two.run("audit").stderr == ""


def test_a_log_from_before_is_still_shown_and_left_as_it_was(host, log):
    dump = stored("audit.sql")[0]
    with contextlib.closing(sqlite3.connect(write(log, ""))) as database:
        database.executescript(dump.read_text())
    old = [
        json.loads(line)["target"] for line in dump.with_suffix(".jsonl").read_text().splitlines()
    ]
    before = log.read_bytes()
    one = host("one")
    assert targets(one)[-1] == old[-1]
    run = one.begin()
    run.read("/new")
    run.end()
    assert sorted(targets(one, "--all")) == sorted([*old, "/new"])
    assert log.read_bytes() == before


@pytest.mark.parametrize("roles", ["two clients", "the server sweeps", "the server runs"])
def test_only_its_own_host_takes_a_run_for_dead(sandbox, host, machine, roles):
    owner = machine() if roles == "the server runs" else host("one")
    other = machine() if roles == "the server sweeps" else host("two")
    gemini = write(sandbox.home / ".gemini/settings.json", {"theme": "dark"}).parent
    before = survey(gemini)
    run = owner.begin(*HOOKS)
    during = survey(gemini)
    assert gemini / "extensions/sentinel-env/gemini-extension.json" in during

    assert other.run("cleanup").stdout == "Nothing to clean up\n"
    other.begin(*HOOKS).end()
    assert survey(gemini) == during
    assert other.run("ps").stdout == "No live runs\n"
    assert str(run.process.pid) in owner.run("ps").stdout

    run.kill()
    assert owner.run("cleanup").stdout.startswith("Cleaned up after")
    assert survey(gemini) == before


def test_a_killed_run_from_before_is_swept_by_the_host_that_has_its_files(sandbox, host, log):
    one, two = host("one"), host("two")
    bootstrap = sandbox.tmp / "sentinelgate-bootstrap-old"
    one.path(bootstrap).mkdir()
    write(log.parent / "runs/old/record", f"{{}}\n{bootstrap}")
    assert two.run("cleanup").stdout == "Nothing to clean up\n"
    assert one.run("cleanup").stdout == "Cleaned up after old\n"


def test_the_policy_protects_every_hosts_state(host, log):
    hosts = [host("one"), host("two")]
    for each in hosts:
        each.begin().end()
    logs = list(log.parent.glob("hosts/*/audit.db"))
    assert len(logs) == 2
    for path in [log, *logs]:
        assert "protected-files" in hosts[0].run("policy", "test", "--write", path).stdout


def test_an_export_keeps_its_place_in_each_log_and_names_each_host(sandbox, host):
    one, two = host("one"), host("two")
    runs = {"one": one.begin(), "two": two.begin()}
    sandbox.env |= AS_JSON
    with contextlib.closing(Sink()) as sink:
        for turn, names in enumerate([["one", "one", "two"], ["two"], ["two", "one"]]):
            expected = [(name, f"/{turn}/{number}") for number, name in enumerate(names)]
            for name, path in expected:
                runs[name].read(path)
            assert one.run("audit", "--otlp", sink.url).returncode == 0
            assert sorted((each["host.name"], each["file.path"]) for each in sink.take()) == sorted(
                expected
            )
