"""Runs that overlap, and runs that are killed."""

import contextlib
import itertools
import json
import os
import random
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.sandbox import BINARY, system_program, write
from support.user_settings import BACKUP, HOOKS, MARK, count, survey

TRUE = system_program("true")
COMMENTED = '// mine\n{\n  "theme": "dark" /* for now */\n}\n'


def test_the_first_run_installs_and_the_last_restores(hold, state, claude):
    original = write(claude, {"model": "x"}).read_bytes()
    before = state()
    first = hold(*HOOKS)
    installed = claude.read_bytes()
    second = hold(*HOOKS)
    assert (count(claude), claude.read_bytes()) == (2, installed)
    first.end()
    assert (count(claude), claude.read_bytes()) == (1, installed)
    assert (claude.parent / BACKUP).read_bytes() == original
    second.end()
    assert state() == before


def test_two_folders_that_link_to_one_file_share_one_count(sandbox, hold, state, claude):
    write(claude, {"model": "x"})
    other = sandbox.home / "dotfiles"
    other.mkdir()
    (other / "settings.json").symlink_to(claude)
    before = state()
    first, second = hold(*HOOKS, env={"CLAUDE_CONFIG_DIR": str(other)}), hold(*HOOKS)
    first.end()
    assert claude.read_text().count(MARK) == 1
    second.end()
    assert state() == before


def test_two_copies_of_the_program_share_one_entry(sandbox, hold, state, claude):
    copy = shutil.copy(BINARY, sandbox.root / "another copy")
    runs = [hold(*HOOKS), hold(*HOOKS, program=copy)]
    assert claude.read_text().count(MARK) == 1 and f"'{copy}' hook claude" in claude.read_text()
    for run in runs:
        run.end()
    assert state() == {}


def test_a_second_run_puts_back_an_entry_that_was_deleted(hold, claude):
    first = hold(*HOOKS)
    write(claude, {"model": "y"})
    second = hold(*HOOKS)
    assert MARK in claude.read_text()
    first.end()
    second.end()
    assert json.loads(claude.read_text()) == {"model": "y"}


@pytest.mark.parametrize("healer", [["cleanup"], ["run", TRUE], ["run", *HOOKS, TRUE]])
@pytest.mark.parametrize("loses_its_records", [False, True])
def test_a_killed_run_is_reported_and_healed(
    sandbox, hold, state, gemini, healer, loses_its_records
):
    write(gemini, COMMENTED)
    before = state()
    run = hold(*HOOKS)
    assert not sandbox.check().select("system.leftovers")
    run.kill()
    if loses_its_records:
        shutil.rmtree(sandbox.home / ".local")
    left = state()
    finding = sandbox.check().one("system.leftovers", "gemini", "warn")
    assert (finding["fix"], finding["path"]) == (["sentinel-env cleanup"], str(gemini))
    assert state() == left != before

    result = sandbox.run(*healer)
    assert result.returncode == 0 and "Nothing to clean up" not in result.stdout
    assert state() == before
    assert not sandbox.check().select("system.leftovers")


def test_a_killed_run_is_healed_wherever_its_settings_were(sandbox, hold):
    folder = sandbox.root / "profile"
    hold(*HOOKS, env={"CLAUDE_CONFIG_DIR": str(folder)}).kill()
    assert MARK in (folder / "settings.json").read_text()
    sandbox.run("cleanup")
    assert not folder.exists()


def test_cleanup_spares_a_live_run_that_it_has_no_record_of(sandbox, hold, claude):
    hold(*HOOKS, env={"XDG_STATE_HOME": str(sandbox.root / "other")})
    hold(*HOOKS).kill()
    assert count(claude) == 2
    assert sandbox.run("cleanup").returncode == 0
    assert count(claude) == 1 and MARK in claude.read_text()


def test_closing_the_terminal_restores_the_settings(hold, state):
    run = hold(*HOOKS)
    run.process.send_signal(signal.SIGHUP)
    run.process.wait(60)
    assert state() == {}


def test_cleanup_takes_out_an_entry_that_an_editor_saved_late(sandbox, hold, state, claude):
    write(claude, {"model": "x"})
    before = state()
    run = hold(*HOOKS)
    hooked = claude.read_bytes()
    run.end()
    claude.write_bytes(hooked)
    assert str(claude) in sandbox.run("cleanup").stdout
    assert state() == before


def traced(sandbox, call, fault, *arguments):
    """Run the program with a fault in one system call, and say whether it got that far."""
    log = sandbox.root / "trace"
    calls = f"/^{call}(at2?)?$"
    strace = [system_program("strace"), "-o", log, f"-etrace={calls}", f"-einject={calls}:{fault}"]
    result = sandbox.execute(*strace, BINARY, *arguments, env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert "Sanitizer" not in result.stderr
    return "INJECTED" in log.read_text() or "killed by SIGKILL" in log.read_text()


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        *((call, "signal=KILL") for call in ["mkdir", "rename", "unlink", "rmdir"]),
        ("fsync", "error=ENOSPC"),
    ],
)
def test_a_crash_or_a_full_disk_at_any_step_is_healed(sandbox, state, gemini, call, fault):
    write(gemini, COMMENTED)
    before = state()
    sandbox.run("run", TRUE)  # the first run makes folders that the others find
    for step in itertools.count(1):
        if not traced(sandbox, call, f"{fault}:when={step}", "run", *HOOKS, "--", TRUE):
            break
        assert '"theme": "dark" /* for now */' in gemini.read_text()
        assert sandbox.run("cleanup").returncode == 0
        assert state() == before, f"after {call} number {step}"
    assert step > 3


@pytest.mark.parametrize("call", ["unlink", "rmdir"])
def test_a_crash_while_removing_what_an_earlier_run_made_is_healed(
    sandbox, hold, state, gemini, call
):
    write(gemini, COMMENTED)
    before = state()
    for step in itertools.count(1):
        maker, last = hold(*HOOKS), hold(*HOOKS)
        maker.end()
        last.kill()
        if not traced(sandbox, call, f"signal=KILL:when={step}", "cleanup"):
            break
        assert sandbox.run("cleanup").returncode == 0
        assert state() == before, f"after {call} number {step}"
    assert step > 3


@contextlib.contextmanager
def stalled_before_restoring(sandbox, settings):
    """A run that has drafted the restored file, and waits a second before it takes effect."""
    write(settings, {"model": "x"})
    draft = settings.parent / ".settings.json.sentinel-env" / "draft"
    command = ["run", *HOOKS, system_program("touch"), "ran"]
    with ThreadPoolExecutor() as pool:
        run = pool.submit(traced, sandbox, "chmod", "delay_exit=1s:when=2", *command)
        while not ((sandbox.project / "ran").exists() and draft.exists()):
            assert not run.done()
            time.sleep(0.005)
        yield
        run.result()


def test_an_edit_made_while_the_file_is_restored_is_kept(sandbox, claude):
    with stalled_before_restoring(sandbox, claude):
        claude.write_text(claude.read_text().replace('"x"', '"y"'))
    assert json.loads(claude.read_text()) == {"model": "y"}


def test_a_run_that_starts_as_the_last_one_ends_is_not_unhooked(sandbox, hold, claude):
    with stalled_before_restoring(sandbox, claude):
        hold(*HOOKS)
    assert MARK in claude.read_text() and count(claude) == 1


def test_short_runs_race_to_create_and_remove_the_folders(sandbox, state, claude, gemini):
    def run(_):
        grep = [system_program("grep"), "-hc", MARK, claude, gemini]
        result = sandbox.run("run", "--quiet", *HOOKS, *grep)
        return result.stdout + result.stderr

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(run, range(24))) == {"1\n1\n"}
    assert state() == {}


def test_settings_that_vanish_just_as_they_are_read(sandbox, state, gemini):
    """As when the last run removes them between another's look and its read."""
    write(gemini, COMMENTED)
    before = state()
    log = sandbox.root / "trace"
    strace = [system_program("strace"), "-o", log, "-P", gemini, "-etrace=openat"]
    command = [BINARY, "run", "--quiet", *HOOKS, TRUE]
    for nth in itertools.count(1):
        fault = f"-einject=openat:error=ENOENT:when={nth}"
        result = sandbox.execute(*strace, fault, *command, env={"ASAN_OPTIONS": "detect_leaks=0"})
        assert (result.returncode, result.stderr, state()) == (0, "", before), nth
        if "INJECTED" not in log.read_text():
            break
    assert nth > 2


@pytest.mark.parametrize("seed", [random.randrange(10**6)], ids=["random"])
def test_fifty_overlapping_runs_with_random_kills(sandbox, hold, state, claude, gemini, seed):
    write(gemini, COMMENTED).chmod(0o640)
    before = state()

    def live(number):
        chance = random.Random(seed + number)
        time.sleep(chance.uniform(0, 1.5))
        run = hold(*HOOKS, wait=False)
        fate = chance.choice(["starting", "running", "ending", "spared"])
        if fate != "starting":
            run.started()
            for _ in range(3):
                assert claude.read_text().count(MARK) == gemini.read_text().count(MARK) == 1
                time.sleep(chance.uniform(0, 0.1))
        if fate == "spared":
            assert run.end() == "" and run.process.returncode == 0
            return
        if fate == "ending":
            os.write(run.process.stdin.fileno(), b"\n")
        time.sleep(chance.uniform(0, 0.1))
        run.kill()

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(live, range(50)))
    assert sandbox.run("cleanup").returncode == 0
    assert state() == before
    assert survey(sandbox.tmp).keys() == {sandbox.tmp}
