"""Seeded changes to a tree, kills of the run and of `undo`, and a comparison byte for byte."""

import json
import os
import random
import shutil
import tempfile

import pytest

from support import scramble
from support.confine import NOBODY, needs_root
from support.sandbox import Sandbox, system_program
from support.undo import differences, snapshot

FIRST, COUNT = map(int, os.environ.get("SENTINEL_ENV_UNDO_SEEDS", "0,24").split(","))
VICTIMS = ["nobody", "front", "keeper", "all"]
CHANGING_CALLS = ["pwrite64", "pwrite64", "unlinkat", "renameat", "linkat", "mkdirat", "chmod"]
CHANGING_CALLS += ["sendfile", "utimensat"]
OPERATIONS = 60

pytestmark = needs_root  # to read what the changes have closed to their user


def apart(box, *command, **options):
    """In a PID namespace, which lasts while anything has its output. The tree's owners stay."""
    namespace = [system_program("unshare"), "--pid", "--fork", "--mount-proc", "--kill-child"]
    shell = ["bash", "-o", "pipefail", "-c", 'exec 3>&1; "$@" 2>&1 >&3 | cat >&2', "bash"]
    return Sandbox.execute(box, *namespace, *shell, *box.become, *command, timeout=20, **options)


def undo(box, *words):
    result = apart(box, box.binary, "undo", "--yes", "--format", "json", *words)
    assert result.stdout, result.stderr
    report = json.loads(result.stdout)
    assert (report["left_alone"], result.returncode) == ([], 0)
    return report


def undo_until_killed(box, chance):
    call = chance.choice(CHANGING_CALLS)
    moment = chance.randint(1, 80 if call == "pwrite64" else 10)
    trace = ["strace", "-o", "/dev/null", "-e", f"inject={call}:signal=KILL:when={moment}"]
    env = {"ASAN_OPTIONS": box.env["ASAN_OPTIONS"] + ":detect_leaks=0"}
    result = apart(box, *trace, box.binary, "undo", "--yes", env=env)
    assert result.returncode in (0, 137), result.stdout + result.stderr


@pytest.fixture
def other_disk():
    folder = tempfile.mkdtemp(dir="/dev/shm")
    os.chown(folder, NOBODY, NOBODY)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + COUNT))
def test_the_tree_comes_back(confined, other_disk, seed):
    chance = random.Random(seed)
    victim = VICTIMS[seed % len(VICTIMS)]
    is_on_other_disk = seed % 3 == 2  # where the store can hold no links
    if is_on_other_disk:
        confined.env["XDG_STATE_HOME"] = other_disk
    tops = [confined.project / "tree", confined.home / "tree"]
    for top in tops:
        top.mkdir()
    planter = scramble.Scrambler(seed, tops)
    planter.go(planter.making(with_hard_links=not is_on_other_disk), 70)
    confined.use_rules()
    program = shutil.copy(scramble.__file__, confined.bin)
    confined.hand_over()
    before = snapshot(*tops)

    words = [seed, OPERATIONS, victim, chance.randrange(10, OPERATIONS - 10), *tops]
    result = apart(confined, *confined.words("python3", "-I", program, *words))
    assert victim != "nobody" or result.returncode == 0, result.stderr
    after = snapshot(*tops, with_times=False)
    assert snapshot(*tops) != before

    kills = chance.choice([0, 1, 3])
    for _ in range(kills):
        undo_until_killed(confined, chance)
    report = undo(confined)
    assert differences(before, snapshot(*tops)) == {}
    assert undo(confined)["changes"] == []
    if kills:
        return

    undo(confined, report["undo_id"])
    redone = snapshot(*tops, with_times=False)
    # The undo of an undo does not join hard links again.
    for path, entry in [*after.items(), *redone.items()]:
        entry.pop("is", None)
        if before.get(path, {}).get("names", 1) > 1:
            entry.clear()
    assert differences(after, redone) == {}
