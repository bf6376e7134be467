"""`undo` as people use it. Each result is read from the files."""

import json
import os
import re
import time

import pytest

from support.sandbox import Sandbox, write
from support.undo import differences, snapshot, stores

FILES = {"src/main.c": "int main;\n", "scripts/deploy.sh": "deploy\n", "notes.md": "notes\n"}


@pytest.fixture
def box(confined):
    confined.use_rules()
    confined.write(FILES)
    confined.hand_over()
    return confined


def work(box, line, **options):
    result = box.sh(line, **options)
    assert result.returncode == 0, result.stderr
    return result


def undo(box, *words, status=0):
    result = box.run("undo", "--yes", *words)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def text(box, name):
    return (box.project / name).read_text()


def test_lost_work_comes_back_with_ignored_files_history_and_the_home(box):
    box.write({".gitignore": "build/\n", "build/data.bin": b"\0\1"})
    git = "git -c user.name=test -c user.email=test@example.invalid"
    box.execute("bash", "-c", f"git init -q && git add . && {git} commit -qm one")
    box.write({"notes.md": "an hour's work\n", "draft.md": "untracked\n"})
    box.hand_over()
    before = snapshot(box.project, box.outside)

    line = f"rm -rf scripts && git reset -q --hard && git clean -qfdx && {git} commit -qm two "
    ended = work(box, line + "--allow-empty && git gc -q --prune=now && : > ~/notes.txt")
    assert re.search(r"; \d+ files changed: see 'sentinel-env review'", ended.stderr)
    assert not (box.project / "draft.md").exists()
    shown = undo(box).stdout
    assert differences(before, snapshot(box.project, box.outside)) == {}
    assert "draft.md" in shown
    assert "~/notes.txt" in shown


@pytest.mark.parametrize(
    ("answer", "status"), [("y\n", 0), ("YES\r\n", 0), ("n\n", 1), ("\n", 1), ("", 1)]
)
def test_it_shows_its_plan_and_asks(box, answer, status):
    work(box, "rm notes.md")
    result = box.run("undo", stdin=answer)
    assert re.search(r"restore +notes.md", result.stdout)
    assert (result.returncode, (box.project / "notes.md").exists()) == (status, status == 0)


def test_a_dry_run_changes_nothing(box):
    work(box, "rm notes.md; echo more >> src/main.c")
    before = snapshot(box.project), [entry.read_bytes() for entry in stores(box)[0].iterdir()]
    assert "src/main.c" in undo(box, "--dry-run").stdout
    assert before == (
        snapshot(box.project),
        [entry.read_bytes() for entry in stores(box)[0].iterdir()],
    )
    assert len(stores(box)) == 1


def test_a_path_brings_back_its_folders_and_nothing_else(box):
    box.write({"scripts/other.sh": "other\n"})
    work(box, "rm -r scripts; echo changed > notes.md; mv src lib")
    undo(box, "scripts/deploy.sh")
    assert os.listdir(box.project / "scripts") == ["deploy.sh"]
    assert text(box, "notes.md") == "changed\n"
    undo(box, "lib/main.c")
    assert text(box, "src/main.c") == FILES["src/main.c"]
    assert "kept nothing at 'nowhere'" in undo(box, "nowhere", status=2).stderr
    undo(box)
    assert sorted(os.listdir(box.project)) == [".env", "notes.md", "scripts", "src"]


def test_a_deleted_file_is_not_taken_for_a_run(box):
    work(box, "echo first > notes.md")
    name = stores(box)[0].name[:2]
    box.write({name: "data\n"})
    work(box, f"rm {name}")
    undo(box, name)
    assert (text(box, name), text(box, "notes.md")) == ("data\n", "first\n")


def test_what_changed_since_is_left_alone_unless_forced(box):
    before = snapshot(box.project)
    work(box, "echo agent > notes.md; rm src/main.c; mkdir new; touch new/a; mv scripts/* run.sh")
    mine = {"notes.md": "mine\n", "new/b": "mine\n", "run.sh": "mine, longer\n"}
    box.write(mine)
    shown = undo(box, status=1).stdout
    assert "notes.md  (it has changed since the run)" in shown
    assert "new  (it holds files that the run did not make)" in shown
    assert "scripts/deploy.sh  (it depends on run.sh)" in shown
    assert {name: text(box, name) for name in mine} == mine
    assert text(box, "src/main.c") == FILES["src/main.c"]

    forced = json.loads(undo(box, "--force", "--format", "json").stdout)
    # A file that was only moved has no copy, so it goes back as it now is.
    assert list(differences(before, snapshot(box.project))) == [f"{box.project}/scripts/deploy.sh"]
    undo(box, forced["undo_id"][:8])
    assert {name: text(box, name) for name in mine} == mine


def test_runs_come_off_in_reverse_order(box):
    before = snapshot(box.project)
    work(box, "echo one >> notes.md; mv src lib")
    work(box, "echo two >> notes.md; sed -i s/int/long/ lib/main.c; touch scripts/*")
    first, second = (store.name for store in stores(box))
    undo(box, first, "--dry-run", status=1)
    undo(box, second)
    undo(box, first)
    assert differences(before, snapshot(box.project)) == {}


def test_an_undone_undo_can_be_done_again(box):
    before = snapshot(box.project)
    work(box, "rm -r scripts; echo changed > notes.md; mv src lib")
    after = snapshot(box.project)
    hint = re.search(r"sentinel-env undo (\w+)\n$", undo(box).stdout)
    undo(box, hint[1])
    assert differences(after, snapshot(box.project)) == {}
    undo(box)
    assert differences(before, snapshot(box.project)) == {}
    assert "Nothing to undo" in undo(box).stdout
    assert "notes.md  (undone)" in box.run("review").stdout


@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_it_never_writes_through_a_link(box, flags):
    elsewhere = write(box.home / "elsewhere/deploy.sh", "not ours\n").parent
    box.hand_over()
    before, untouched = snapshot(box.project), snapshot(elsewhere)
    work(box, "rm -r scripts notes.md; ln -s ~/elsewhere scripts; ln -s scripts/deploy.sh notes.md")
    undo(box, "scripts/deploy.sh", "notes.md", *flags)
    assert (snapshot(box.project), snapshot(elsewhere)) == (before, untouched)

    work(box, "rm src/main.c")
    (box.project / "src").rmdir()
    (box.project / "src").symlink_to(elsewhere)
    assert "its folder is gone" in undo(box, *flags, status=1).stdout
    assert snapshot(elsewhere) == untouched


@pytest.mark.parametrize("line", ["rm notes.md", "true"])
def test_it_refuses_while_the_run_lives(box, line):
    with box.start(box.words("sh", "-c", f"{line}; echo ready; read -r _")) as process:
        assert process.stdout.readline() == "ready\n"
        deadline = time.monotonic() + 30
        while "no run yet" in (refusal := undo(box, status=2).stderr):
            assert time.monotonic() < deadline
        assert "still going on" in refusal
        assert (box.project / "notes.md").exists() == (line == "true")
        process.communicate("\n")
    undo(box)
    assert text(box, "notes.md") == FILES["notes.md"]


def test_what_the_command_left_running_is_covered(box):
    os.mkfifo(box.tmp / "go")
    later = "(read -r _ < $TMPDIR/go; rm notes.md) >/dev/null 2>&1 &"
    work(box, f"{later} rm src/main.c; echo agent | tee notes.md draft")
    box.write({"draft": "mine, back at the prompt\n"})
    assert "still going on" in undo(box, status=2).stderr
    (box.tmp / "go").write_text("\n")
    deadline = time.monotonic() + 30
    while (result := box.run("undo", "--yes")).returncode == 2:
        assert time.monotonic() < deadline
    assert (result.returncode, text(box, "draft")) == (1, "mine, back at the prompt\n")
    assert {name: text(box, name) for name in FILES} == FILES


def test_after_a_kill_a_later_edit_is_still_told_from_the_runs(box):
    box.sh("echo agent | tee notes.md src/main.c; kill -9 $PPID; sleep 60")
    time.sleep(0.6)  # the store's last sign of life is good for half a second
    box.write({"notes.md": "mine\n"})
    # Without `hand_over`, which would touch every file.
    result = Sandbox.execute(box, *box.become, box.binary, "undo", "--yes")
    assert result.returncode == 1, result.stderr
    assert (text(box, "notes.md"), text(box, "src/main.c")) == ("mine\n", FILES["src/main.c"])


@pytest.mark.parametrize(
    ("flags", "reason"), [(["--no-confine"], "not confined"), (["--confine", "--no-undo"], "--no-")]
)
def test_a_run_that_kept_nothing_is_not_passed_over(box, flags, reason):
    work(box, "rm notes.md")
    box.run("run", *flags, "--", "rm", "src/main.c")
    assert reason in undo(box, status=2).stderr
    assert not (box.project / "notes.md").exists()
    assert len(stores(box)) == 1


def test_a_run_that_changes_nothing_leaves_no_store(box):
    assert "there has been no run yet" in undo(box, status=2).stderr
    assert "changed" not in work(box, "cat notes.md >/dev/null").stderr
    assert "Nothing to undo" in undo(box).stdout
    assert stores(box) == []
    work(box, "touch notes.md")
    assert "Nothing to undo" in box.run("undo").stdout


def test_an_agents_own_files_are_undone_only_when_named(box):
    folder = write(box.home / ".claude/CLAUDE.md", "written by hand\n").parent
    earlier = write(folder / "earlier.jsonl", "talk\n")
    ended = work(box, "rm ~/.claude/*; echo talk > ~/.claude/latest.jsonl")
    assert "; 1 file changed" in ended.stderr
    assert "agent's own history and login stay" in undo(box).stdout
    assert sorted(os.listdir(folder)) == ["CLAUDE.md", "latest.jsonl"]
    undo(box, earlier)
    assert sorted(os.listdir(folder)) == ["CLAUDE.md", "earlier.jsonl", "latest.jsonl"]


def test_caches_and_temporary_files_are_left_out(box):
    for path in (box.home / ".cache/old", box.home / ".cargo/registry/old", box.tmp / "old"):
        write(path, "old")
    box.hand_over()
    before = snapshot(box.project)
    line = "rm ~/.cache/old ~/.cargo/registry/old $TMPDIR/old; mkdir -p ~/go/pkg/mod; "
    # What leaves for such a place is kept at once, since nobody follows it there.
    line += "mv scripts $TMPDIR; rm -r $TMPDIR/scripts; ln notes.md ~/.cache/n; : > ~/.cache/n"
    work(box, line)
    undo(box)
    assert differences(before, snapshot(box.project)).keys() == {f"{box.project}/notes.md"}
    assert text(box, "notes.md") == FILES["notes.md"]
    assert not [*box.home.glob("**/old"), *box.tmp.glob("old")]
    assert (box.home / "go/pkg/mod").is_dir()


def test_a_run_inside_a_confined_one_is_undone_with_it(box):
    inner = " ".join(map(str, box.words("rm", "notes.md")))
    work(box, f"{inner} && rm src/main.c")
    undo(box)
    assert {name: text(box, name) for name in FILES} == FILES


def test_extended_attributes_come_back_with_a_file(box):
    try:
        os.setxattr(box.project / "notes.md", "user.origin", b"mine")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    work(box, "rm notes.md")
    undo(box)
    assert os.getxattr(box.project / "notes.md", "user.origin") == b"mine"


def test_with_yes_the_last_run_must_be_of_this_project(box):
    work(box, "rm notes.md")
    other = box.project.with_name("other")
    other.mkdir()
    refused = box.run("undo", "--yes", cwd=other)
    assert (refused.returncode, (box.project / "notes.md").exists()) == (2, False)
    box.run("undo", "--yes", refused.stderr.split()[-1], cwd=other)
    assert text(box, "notes.md") == FILES["notes.md"]


def test_a_step_that_failed_gives_no_right_to_later_work(box):
    box.write({"program": "old\n"})
    work(box, "cp /bin/cat program; chmod +x program")
    with box.start([box.project / "program"]) as process:
        process.stdin.write("running\n"), process.stdin.flush(), process.stdout.readline()
        assert "Text file busy" in undo(box, status=1).stdout
        process.communicate()
    box.write({"program": "mine\n"})
    undo(box, status=1)
    assert text(box, "program") == "mine\n"


def test_contents_that_cannot_be_put_back_keep_their_time(box):
    work(box, "chmod +x notes.md")
    box.write({"notes.md": "NOTES\n"})
    edited = (box.project / "notes.md").stat()
    os.utime(box.project / "notes.md", ns=(0, edited.st_mtime_ns + 10**9))
    undo(box, "--force")
    now = (box.project / "notes.md").stat()
    assert (now.st_mode & 0o111, now.st_mtime_ns) == (0, edited.st_mtime_ns + 10**9)


def test_the_store_adds_no_name_to_a_file_that_lives_on(box):
    assert work(box, "ln notes.md other; rm notes.md; stat -c %h other").stdout == "1\n"


def test_holes_stay_holes(box):
    with open(box.project / "disk", "wb") as file:
        file.write(b"start"), file.seek(1 << 22), file.write(b"middle"), file.truncate(1 << 24)
    box.hand_over()
    before = snapshot(box.project)
    work(box, "echo x 1<>disk")
    undo(box)
    assert differences(before, snapshot(box.project)) == {}
    files = [box.project / "disk", *stores(box)[0].iterdir()]
    assert sum(file.stat().st_blocks for file in files) * 512 < 1 << 20


def test_a_cache_that_is_moved_into_the_project_is_kept(box):
    work(box, "rm src/main.c", env={"CARGO_TARGET_DIR": str(box.project / "src")})
    undo(box)
    assert text(box, "src/main.c") == FILES["src/main.c"]


def test_a_link_that_gave_way_to_another_name_of_an_older_link(box):
    (box.project / "one").symlink_to("src"), (box.project / "two").symlink_to("scripts")
    work(box, "rm two; ln -P one two")
    undo(box)
    assert os.readlink(box.project / "two") == "scripts"
