"""What `audit` shows when the log could not take a decision, or was removed under a run."""

import contextlib
import csv
import io
import json
import os
import shutil
import sqlite3

import pytest

from support.gate import PATIENCE
from support.sandbox import write
from support.user_settings import HOOKS, survey


@pytest.fixture
def here(machine):
    return machine()


@pytest.fixture
def small(machine, log):
    """A machine whose state folder is on a small disk."""
    log.parents[1].mkdir(parents=True)
    return machine(f"mount -t tmpfs -o size=512k,nr_inodes=64 none {log.parents[1]}")


def fill(machine, log, with_files=False):
    folder = machine.path(log.parents[1])
    with pytest.raises(OSError, match="No space"), (folder / "filler").open("wb", 0) as file:
        while True:
            file.write(bytes(4096))
    with contextlib.suppress(OSError):
        for number in range(100 if with_files else 0):
            (folder / str(number)).touch()
    return folder / "filler"


def story(machine, *options):
    """Each record's target, and for a gap how many of its actions were allowed and denied."""
    return [
        (row["arguments"]["allowed"], row["arguments"]["denied"])
        if row["decision"] == "not_logged"
        else row["target"]
        for row in machine.records(*options)
    ]


def assert_one_count(machine, notices, counts):
    assert notices.splitlines()[-1].partition(";")[0] == f"sentinel-env: {counts}"
    assert f"\nShown: {counts}\n" in machine.run("audit").stdout


@pytest.mark.parametrize("ending", ["end", "kill"])
@pytest.mark.parametrize("lacks_inodes", [False, True])
def test_a_disk_that_stays_full_leaves_a_gap_in_every_format(small, log, ending, lacks_inodes):
    run = small.begin()
    run.read("/before")
    fill(small, log, lacks_inodes)
    assert run.read("/.env") == "deny"
    getattr(run, ending)()
    small.run("cleanup")
    assert story(small) == ["/before", (0, 1)]
    assert story(small, "--denied") == story(small, "--denied", "--since", "1h") == [(0, 1)]
    assert story(small, "--since", "2999-01-01") == []
    reason = "not logged because the disk was full: 0 allowed, 1 denied"
    assert f"GAP    {reason}" in small.run("audit").stdout
    _, row = csv.DictReader(io.StringIO(small.run("audit", "--format", "csv").stdout))
    assert (row["action_type"], row["decision"], row["reason"]) == ("gap", "not_logged", reason)


@pytest.mark.parametrize(
    ("mode", "gap", "counts"),
    [
        ("open", (1, 1), "3 allowed, 1 denied, 2 not logged"),
        ("closed", (0, 2), "2 allowed, 2 denied, 2 not logged"),
    ],
)
def test_a_gap_stands_where_it_happened(small, log, mode, gap, counts):
    run = small.begin("--fail-mode", mode)
    run.read("/before")
    filler = fill(small, log)
    assert [run.read("/a"), run.read("/.env")] == ["allow" if gap[0] else "deny", "deny"]
    filler.unlink()
    assert run.read("/after") == "allow"
    assert_one_count(small, run.end(), counts)
    assert story(small) == ["/before", gap, "/after"]
    small.begin().end()
    assert (story(small), story(small, "--all")) == ([], ["/before", gap, "/after"])


@pytest.mark.parametrize("earlier", [[], ["/earlier"]])
def test_a_run_that_starts_on_a_full_disk_is_the_last_run(small, log, earlier):
    for path in earlier:
        run = small.begin()
        run.read(path)
        run.end()
        assert story(small) == earlier  # which also removes the log's side files
    fill(small, log)
    run = small.begin()
    run.read("/.env")
    assert_one_count(small, run.end(), "0 allowed, 1 denied, 1 not logged")
    assert (story(small), story(small, "--all")) == ([(0, 1)], [*earlier, (0, 1)])


@pytest.mark.parametrize("is_killed", [True, False])
def test_a_denial_that_waits_for_the_lock_is_a_gap_until_it_is_written(here, log, is_killed):
    run = here.begin()
    run.read("/before")
    with contextlib.closing(sqlite3.connect(log, timeout=PATIENCE)) as database:
        database.execute("BEGIN IMMEDIATE")
        assert run.read("/.env") == "deny"
        if is_killed:
            run.kill()
    if not is_killed:
        run.end()
    assert story(here) == ["/before", (0, 1) if is_killed else "/.env"]
    assert ("the log was locked" in here.run("audit").stdout) == is_killed


def test_the_gap_in_a_damaged_log_comes_with_the_error(here, log):
    write(log, "not a database " * 100)
    run = here.begin()
    run.read("/.env")
    run.end()
    result = here.run("audit")
    assert "because the log was damaged: 0 allowed, 1 denied" in result.stdout
    assert result.returncode == 2 and "move it aside" in result.stderr


def test_follow_shows_each_lost_decision_once(small, log):
    run = small.begin()
    run.read("/before")
    follower = small.start("audit", "--follow", "--format", "jsonl")
    assert json.loads(follower.stdout.readline())["target"] == "/before"
    fill(small, log)
    for path, counts in [("/.env", (0, 1)), ("/a", (1, 0))]:
        run.read(path)
        gap = json.loads(follower.stdout.readline())["arguments"]
        assert (gap["allowed"], gap["denied"]) == counts


def test_an_old_gap_goes_like_an_old_record(here, log):
    write(log, "not a database " * 100)
    old = write(log.with_name("audit.db-gap.1.1.1.0.1.0.0.1.0.old"), "")
    assert "Run old" not in here.run("audit", "--all").stdout
    here.begin().end()
    assert not old.exists()


def side(log, suffix):
    return log.with_name(log.name + suffix)


def replace_with_a_copy(log):
    """As restoring a backup would, of a time before the run."""
    with contextlib.closing(sqlite3.connect(side(log, ".copy"))) as copy:
        with contextlib.closing(sqlite3.connect(log)) as original:
            original.backup(copy)
        copy.executescript("DELETE FROM records; DELETE FROM runs")
    side(log, ".copy").replace(log)


# What is done to the log, and whether its records can be saved.
MISHAPS = {
    "folder removed": (lambda log: shutil.rmtree(log.parent), False),
    "folder moved": (lambda log: log.parent.rename(side(log.parent, ".old")), False),
    "file removed": (lambda log: log.unlink(), False),
    "file emptied": (lambda log: os.truncate(log, 0), False),
    "file replaced": (replace_with_a_copy, False),
    "journal removed": (lambda log: side(log, "-wal").unlink(), True),
    "index removed": (lambda log: side(log, "-shm").unlink(), True),
}


@pytest.mark.parametrize("mode", ["open", "closed"])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_removed_log_is_noticed_and_follows_the_fail_mode(here, log, mishap, mode):
    spoil, is_saved = MISHAPS[mishap]
    run = here.begin("--fail-mode", mode)
    run.read("/before")
    spoil(log)
    assert {run.read("/a"), run.read("/b")} == {"allow" if mode == "open" else "deny"}
    assert f"{log} was removed or replaced" in run.end()
    if mode == "open":
        assert story(here) == ["/before" if is_saved else (1, 0), "/a", "/b"]
    else:
        assert story(here) == (["/before", (0, 2)] if is_saved else [(1, 2)])


@pytest.mark.parametrize("mishap", MISHAPS)
def test_runs_that_shared_a_removed_log_share_the_next(here, log, mishap):
    spoil, is_saved = MISHAPS[mishap]
    runs = [here.begin(), here.begin()]
    for run in runs:
        run.read("/before")
    spoil(log)
    for number in range(4):
        runs[number % 2].read(f"/{number}")
    for run in runs:
        run.end()
    assert story(here, "--all") == ["/before" if is_saved else (1, 0)] * 2 + [
        "/0",
        "/1",
        "/2",
        "/3",
    ]
    with contextlib.closing(sqlite3.connect(log)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_new_log_is_not_mixed_up_with_the_side_files_of_a_removed_one(here, log):
    idle = here.begin()
    idle.read("/before")
    log.unlink()
    run = here.begin("--fail-mode", "closed")
    assert run.read("/a") == "allow"
    idle.end()
    assert run.read("/b") == "allow"
    run.end()
    assert story(here, "--all") == [(1, 0), "/a", "/b"]


def test_a_removal_after_the_last_decision_is_noticed_and_the_run_still_undone(sandbox, here, log):
    settings = write(sandbox.home / ".gemini/settings.json", {"theme": "dark"})
    before = survey(settings.parent)
    run = here.begin(*HOOKS)
    run.read("/.env")
    assert survey(settings.parent) != before
    shutil.rmtree(log.parent)
    assert_one_count(here, run.end(), "0 allowed, 1 denied, 1 not logged")
    assert survey(settings.parent) == before


def test_follow_goes_on_in_the_new_log(here, log):
    run = here.begin()
    run.read("/before")
    follower = here.start("audit", "--follow", "--format", "jsonl")
    assert json.loads(follower.stdout.readline())["target"] == "/before"
    shutil.rmtree(log.parent)
    run.read("/after")
    rows = [json.loads(follower.stdout.readline()) for _ in range(2)]
    assert sorted(row["target"] or row["decision"] for row in rows) == ["/after", "not_logged"]
