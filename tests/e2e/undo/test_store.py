"""The store: who can reach it, its bounds, and what happens when a file cannot be kept."""

import contextlib
import re
import stat
import time

import pytest

from support.mounts import Machine
from support.sandbox import Sandbox, write
from support.undo import snapshot, stores

MEGABYTE = 1024 * 1024


@pytest.fixture
def box(confined):
    confined.use_rules()
    confined.write({"notes.md": "notes\n"})
    return confined


@pytest.mark.parametrize("flags", [[], ["--observe"]])
def test_no_run_can_reach_a_store(box, flags):
    box.sh("rm notes.md")
    (store,) = stores(box)
    assert stat.S_IMODE(store.stat().st_mode) == stat.S_IMODE(store.parent.stat().st_mode) == 0o700
    names = sorted(store.iterdir())
    tries = ["cat S/1.link", "cat S/inventory", "ln S/1.link mine", "cp S/1.link mine"]
    tries += [": > S/1.link", "rm -r S", "mv S mine", "mv ~/.local ~/moved", "chmod 0 S"]
    tries += ["ln -s S near; cat near/1.link", f"{box.binary} undo --yes {store.name}"]
    line = "".join(f"({one.replace('S', str(store), 1)}) && echo reached; " for one in tries)
    result = box.sh(line, flags=flags)
    assert (result.stdout, sorted(store.iterdir())) == ("", names)
    assert box.run("undo", "--yes", store.name).returncode == 0
    assert (box.project / "notes.md").read_text() == "notes\n"


def test_a_file_past_the_limit_is_named_and_the_rest_comes_back(box):
    box.env["SENTINEL_ENV_UNDO_LIMIT_MB"] = "10"
    box.write({f"big{number}": bytes(2 * MEGABYTE) for number in range(5)})
    box.write({"huge": bytes(2 * MEGABYTE + 1), "moved": bytes(3 * MEGABYTE)})
    ended = box.sh("rm huge big* notes.md; mv moved there")
    assert "huge cannot be kept for undo: it is larger than 2 MB" in ended.stderr
    assert "8 files changed, of which 2 cannot be undone" in ended.stderr
    result = box.run("undo", "--yes")
    assert result.returncode == 1
    assert "big4  (it was not kept: the store's 10 MB are used up)" in result.stdout
    left = {path.name for path in box.project.iterdir()}
    assert left == {".env", "big0", "big1", "big2", "big3", "moved", "notes.md"}


def test_a_store_that_fills_the_limit_is_not_the_one_to_go(box):
    box.env["SENTINEL_ENV_UNDO_LIMIT_MB"] = "1"
    box.write({f"f{number}": bytes(MEGABYTE // 16) for number in range(17)})
    box.sh("rm f*")
    assert box.run("undo", "--yes").returncode == 1
    assert len([*box.project.glob("f*")]) == 16


def test_without_room_undo_loses_nothing_even_when_forced(sandbox):
    state = sandbox.home / ".local/state/sentinel-env/undo"
    state.mkdir(parents=True)
    sandbox.link("sh", "cat")
    mounts = [
        f"mount -t tmpfs -o size={size} none {at}" for size, at in [("2m", state), ("1m", ".")]
    ]
    with contextlib.ExitStack() as closing:
        machine = Machine(sandbox, closing, "; ".join(mounts))
        project = machine.path(sandbox.project)
        (project / "a").write_bytes(b"a" * (MEGABYTE // 2))
        (project / "b").write_text("b")
        machine.run("run", "--confine", "sh", "-c", "echo x > a; echo y > b")
        (project / "b").write_bytes(mine := b"b" * (MEGABYTE * 3 // 4))
        (machine.path(state) / "filler").write_bytes(bytes(MEGABYTE))
        assert machine.run("undo", "--yes", "--force").returncode == 1
        assert ((project / "a").read_text(), (project / "b").read_bytes()) == ("x\n", mine)


def test_a_closed_fail_mode_denies_what_cannot_be_kept(box):
    box.env["SENTINEL_ENV_UNDO_LIMIT_MB"] = "5"
    box.write({"huge": bytes(MEGABYTE + 1)})
    box.sh("rm huge; : > huge; mv notes.md huge; rm notes.md", flags=["--fail-mode", "closed"])
    assert (box.project / "huge").stat().st_size == MEGABYTE + 1
    assert [rule for rule, _ in box.denials()] == ["undo"] * 3
    assert box.run("undo", "--yes").returncode == 0
    assert (box.project / "notes.md").exists()


def test_a_bad_limit_is_refused(box):
    result = box.sh("rm notes.md", env={"SENTINEL_ENV_UNDO_LIMIT_MB": "5 GB"})
    assert "SENTINEL_ENV_UNDO_LIMIT_MB takes a whole number, not '5 GB'" in result.stderr
    assert (result.returncode, (box.project / "notes.md").exists()) == (2, True)


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_a_full_disk(sandbox, mode):
    state = sandbox.home / ".local/state/sentinel-env/undo"
    state.mkdir(parents=True)
    sandbox.write({"small": "small\n", "large": bytes(MEGABYTE)})
    sandbox.link("rm")
    with contextlib.ExitStack() as closing:
        machine = Machine(sandbox, closing, f"mount -t tmpfs -o size=512k none {state}")
        ended = machine.run("run", "--confine", "--fail-mode", mode, "rm", "small", "large")
        assert "large cannot be kept for undo: the disk is full" in ended.stderr
        result = machine.run("undo", "--yes")
    assert (sandbox.project / "small").read_text() == "small\n"
    assert (sandbox.project / "large").exists() == (mode == "closed")
    assert ("large  (it was not kept: the disk is full)" in result.stdout) == (mode == "open")


def test_a_store_that_cannot_be_made_is_said(box):
    write(box.home / ".local/state/sentinel-env/undo", "in the way")
    ended = box.sh("rm notes.md")
    assert "notes.md cannot be kept for undo" in ended.stderr
    assert "not all can be undone" in ended.stderr
    assert box.run("undo", "--yes").returncode == 2


@pytest.mark.parametrize("ending", ["", "os.kill(os.getppid(), 9)"])
def test_passing_files_are_forgotten_and_nothing_else_is(box, ending):
    box.write({"moved": "moved\n", "edited": "edited\n"})
    box.hand_over()
    before = snapshot(box.project)
    box.python(
        f"""import os
os.rename("moved", "there"), os.remove("notes.md"), os.truncate("edited", 0), os.mkdir("new")
for turn in range(2500):
    os.mkdir(f"new/{{turn}}"), os.rmdir(f"new/{{turn}}")
os.truncate("there", 0), os.mkdir("new/1")
{ending}"""
    )
    assert (stores(box)[0] / "inventory").read_bytes().count(b"/new/") < 1100
    assert Sandbox.execute(box, *box.become, box.binary, "undo", "--yes").returncode == 0
    assert snapshot(box.project) == before


def test_older_stores_make_room(box):
    box.env["SENTINEL_ENV_UNDO_LIMIT_MB"] = "5"
    names = []
    for _ in range(3):
        box.write({"a": bytes(MEGABYTE - 1), "b": bytes(MEGABYTE - 1)})
        box.sh("rm a b")
        names.append(stores(box)[-1].name)
    assert sorted(store.name for store in stores(box)) == sorted(names[1:])
    assert "its store is not on this machine" in box.run("undo", "--yes", names[0]).stderr


@pytest.mark.parametrize(("days", "is_kept"), [(13, True), (15, False)])
def test_a_store_lasts_two_weeks(box, days, is_kept):
    box.sh("rm notes.md")
    inventory = stores(box)[0] / "inventory"
    then = b"%020d" % ((time.time() - days * 86400) * 1e6)
    inventory.write_bytes(re.sub(rb"\d{20}", then, inventory.read_bytes(), count=1))
    assert ("to undo 1 run" in box.run("cleanup").stdout) != is_kept
    assert inventory.exists() == is_kept


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"undo 1 ", b"undo 2 ", "it has format 2, and this release knows only 1"),
        (b"\0N1 ", b"\0N7 ", "record 2 is damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_left_alone(box, old, new, cause):
    box.sh("rm notes.md")
    inventory = stores(box)[0] / "inventory"
    inventory.write_bytes(changed := inventory.read_bytes().replace(old, new))
    result = box.run("undo", "--yes")
    assert (result.returncode, result.stderr) == (2, f"sentinel-env: {inventory}: {cause}\n")
    assert inventory.read_bytes() == changed
