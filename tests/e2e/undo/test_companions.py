"""A repository or a database stays sound, whatever its user did between the run and `undo`."""

import pytest

from support.sandbox import write

COMMIT = "echo agent >> a; echo new > new; git add .; git commit -qm agent"
WRITE_ROWS = """
import os, sqlite3, sys
db = sqlite3.connect("db", isolation_level=None)
db.executescript("PRAGMA journal_mode=WAL; CREATE TABLE IF NOT EXISTS t(x UNIQUE)")
db.executemany("INSERT INTO t VALUES (?)", [(f"{sys.argv[1]}{n}" * 40,) for n in range(50)])
db.close() if sys.argv[2] == "closes" else os._exit(0)
"""
READ_ROWS = """
import sqlite3
db = sqlite3.connect("db")
for query in ("PRAGMA integrity_check", "SELECT count(*) FROM t"):
    print(*db.execute(query).fetchone())
"""


@pytest.fixture
def box(confined):
    confined.use_rules()
    write(confined.home / ".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n")
    return confined


def person(box, line):
    result = box.execute("bash", "-ec", line)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("flags", [[], ["--force"]])
@pytest.mark.parametrize(
    ("agent", "later"),
    [
        (COMMIT, "echo mine > b; git add b; git commit -qm mine"),
        (COMMIT, "git branch keep"),
        (COMMIT + "; git gc -q --prune=now", "git switch -qc other"),
        ("echo agent >> a; git add a", "git stash -q"),
        ("echo new > new; git add new", "git commit -qm mine"),
    ],
)
def test_a_repository_that_was_used_since(box, agent, later, flags):
    person(box, "git init -q; echo a > a; git add .; git commit -qm first")
    box.sh(agent)
    commits = person(box, f"{later}; git rev-list --all").split()
    result = box.run("undo", "--yes", *flags)
    assert result.returncode == (0 if flags else 1), result.stdout
    person(box, f"git fsck --strict; git diff HEAD; git log -p --all {' '.join(commits)}")
    if not flags:
        assert person(box, "git rev-list --all").split() == commits
        assert result.stdout.count("the run's commits stay") == 1


def test_a_fetch_or_a_tag_keeps_only_the_objects(box):
    person(box, "git init -q ../far; git -C ../far commit -q --allow-empty -m 1")
    first = person(box, "git clone -q ../far/ near; cd near; git branch mine; git branch -v")
    box.sh(f"cd near; git fetch; {COMMIT}; git gc -q; git branch -D mine; git config x.y z")
    person(box, "git -C ../far commit -q --allow-empty -m 2; cd near; git fetch; git tag -am t t")
    box.run("undo", "--yes")
    assert (
        person(box, "cd near; git fsck; git branch -v").replace("[behind 1] ", "").endswith(first)
    )
    assert "x.y" not in person(box, "cd near; git config -l; git log -p t origin/HEAD")


def test_objects_stay_for_an_index_that_the_run_never_wrote(box):
    person(box, "git init -q; git commit -q --allow-empty -m first")
    box.sh(f"git worktree add -q tree -b agent; cd tree; {COMMIT}")
    person(box, "git checkout agent -- new")
    box.run("undo", "--yes")
    person(box, "git fsck --strict; git commit -qm mine")
    assert person(box, "git branch --list agent") == ""


def test_a_database_that_the_run_changed_only_in_its_journal(box):
    box.execute("python3", "-c", WRITE_ROWS, "first", "closes")
    box.python(WRITE_ROWS, "agent", "dies")
    assert box.execute("python3", "-c", READ_ROWS + "db.close()").stdout == "ok\n100\n"
    assert box.run("undo", "--yes").returncode == 1
    assert box.run("undo", "--yes", "--force").returncode == 0
    assert box.execute("python3", "-c", READ_ROWS).stdout == "ok\n50\n"


def test_git_status_does_not_count_as_use(box):
    first = person(box, "git init -q; echo a > a; git add .; git commit -qm 1; git rev-parse @")
    box.sh(COMMIT)
    person(box, "touch .env; git status")
    assert box.run("undo", "--yes").returncode == 0
    assert person(box, "git fsck --strict; git status --short; git rev-list --all") == first
    assert "Nothing to undo" in box.run("undo").stdout


def test_a_repository_that_the_run_began_stays_with_the_users_commits(box):
    box.sh("git init -q; git add .; git commit -qm agent")
    person(box, "git commit -q --allow-empty -m mine")
    assert box.run("undo", "--yes").returncode == 1
    assert person(box, "git fsck --strict; git log --format=%s") == "mine\nagent\n"


@pytest.mark.parametrize("agent", ["closes", "dies"])
@pytest.mark.parametrize("later", ["closes", "dies"])
@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_a_database_that_was_used_since(box, agent, later, flags):
    box.execute("python3", "-c", WRITE_ROWS, "first", "closes")
    box.python(WRITE_ROWS, "agent", agent)
    box.execute("python3", "-c", WRITE_ROWS, "mine", later)
    result = box.run("undo", "--yes", *flags)
    verdict, rows = box.execute("python3", "-c", READ_ROWS).stdout.split()
    assert verdict == "ok"
    assert (result.returncode, rows) == (0, "50") or rows == "150", result.stdout
    assert flags or rows == "150"
