"""The cached hooks, the run's folders, `ps` and `cleanup`."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.gate import PATIENCE
from support.launch import WAITING, child_environment, denying, live_run
from support.sandbox import BINARY, write

READERS = [["python3", "-c", "open('secret')"], ["node", "-e", "fs.readFileSync('secret')"]]


def assert_guarded(sandbox):
    rules = denying(sandbox, "no-secret", 'dest_path.endsWith("/secret")')
    for reader in READERS:
        result = sandbox.run("run", "--quiet", "--policy", rules, *reader)
        assert "rule no-secret" in result.stderr, result.stderr


def python_folder(sandbox):
    return Path(child_environment(sandbox)["PYTHONPATH"].split(":")[0])


def live(sandbox):
    return json.loads(sandbox.run("ps", "--format", "json").stdout)["runs"]


def test_hooks_load_from_awkward_folders(sandbox):
    awkward = sandbox.root / "a b \"c\" 'd' \\e é"
    write(awkward / "package.json", {"type": "module"})
    sandbox.env |= {"XDG_CACHE_HOME": str(awkward), "TMPDIR": str(awkward)}
    assert_guarded(sandbox)
    assert python_folder(sandbox).is_relative_to(awkward)


@pytest.mark.parametrize("trouble", ["no home", "cache is a file", "colon in the cache"])
def test_an_unusable_cache_has_a_fallback(sandbox, trouble):
    if trouble == "no home":
        del sandbox.env["HOME"]
    elif trouble == "cache is a file":
        write(sandbox.home / ".cache", "")
    else:
        sandbox.env["XDG_CACHE_HOME"] = str(sandbox.root / "a:b")
    assert_guarded(sandbox)
    assert python_folder(sandbox).is_relative_to(sandbox.tmp / f"sentinel-env-{os.geteuid()}")


def test_a_fallback_that_others_could_change_is_refused(sandbox):
    del sandbox.env["HOME"]
    spare = sandbox.tmp / f"sentinel-env-{os.geteuid()}"
    spare.mkdir()
    spare.chmod(0o777)
    result = sandbox.run("run", "true")
    assert result.returncode == 2
    assert f"{spare}: is not a private folder" in result.stderr


def test_a_missing_temporary_folder_is_named(sandbox):
    result = sandbox.run("run", "true", env={"TMPDIR": str(sandbox.root / "gone")})
    assert result.returncode == 2
    assert str(sandbox.root / "gone") in result.stderr


def test_cached_hooks_are_written_once_and_compiled_once(sandbox):
    def snapshot():
        sandbox.run("run", "python3", "-c", "")
        sandbox.run("run", "node", "-e", "")
        files = (sandbox.home / ".cache").rglob("*.*")
        return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}

    first = snapshot()
    assert any(name.endswith(".pyc") for name in first)
    assert any(name.startswith("compiled.v") for name in first)
    assert snapshot() == first


@pytest.mark.parametrize("share_kept", [0, 0.5])
def test_nodes_compiled_code_is_made_again_if_it_is_cut_short(sandbox, share_kept):
    assert_guarded(sandbox)
    [compiled] = sandbox.home.glob(".cache/*/hooks/*/node/*/compiled.*")
    size = int(compiled.stat().st_size * share_kept)
    os.truncate(compiled, size)
    assert_guarded(sandbox)
    assert compiled.stat().st_size > size


def test_changed_hooks_are_mended(sandbox):
    folder = python_folder(sandbox)
    for hook in (folder / "sitecustomize.py", *folder.parent.glob("node/*.js")):
        hook.write_bytes(b" " * hook.stat().st_size)
    write(folder / "sitecustomize/__init__.py", "")
    assert_guarded(sandbox)


def test_first_runs_may_race(sandbox):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: sandbox.run("run", "--quiet", "true"), range(8)))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 8
    assert not [*sandbox.tmp.iterdir(), *sandbox.home.glob(".local/state/*/runs/*")]


@pytest.mark.parametrize("is_cache_usable", [True, False])
def test_the_command_cannot_write_our_files(sandbox, is_cache_usable):
    if not is_cache_usable:
        write(sandbox.home / ".cache", "")
    script = """if True:
        import os, sys
        log = os.path.expanduser("~/.local/state/sentinel-env/audit.db")
        hooks, reserve = os.environ["PYTHONPATH"].split(":")
        for path in (
            log, log + "-wal", log + "-shm", sys.argv[1], hooks + "/sitecustomize.py",
            hooks + "/__pycache__/new.pyc", hooks + "/../node/package.json",
            reserve + "/json.py", os.environ["SSL_CERT_FILE"], "elsewhere",
        ):
            try:
                open(path, "a").close()
                print(path)
            except PermissionError as error:
                assert "protected-files" in str(error)
    """
    rules = denying(sandbox, "lenient", 'action_name == "unused"')
    options = ["--observe", "--inspect-tls", "--policy", rules]
    result = sandbox.run("run", *options, "python3", "-c", script, rules)
    assert (result.returncode, result.stdout) == (0, "elsewhere\n"), result.stderr


def test_a_job_that_outlives_the_run_can_still_start_interpreters(sandbox):
    later = "read line <&3; python3 -c 'print(1)' && node -p 2"
    with live_run(sandbox, "sh", "-c", f"exec 3<&0; ({later}) &") as run:
        assert run.wait(PATIENCE) == 0
        assert not list(sandbox.tmp.iterdir())
        assert run.communicate("go\n")[0] == "1\n2\n"


@pytest.mark.parametrize("has_home", [True, False])
@pytest.mark.parametrize("sweeper", [["cleanup"], ["run", "true"]])
def test_a_killed_run_is_swept_and_a_live_one_is_not(sandbox, sweeper, has_home):
    if not has_home:
        del sandbox.env["HOME"]

    def bootstraps():
        return [folder.name for folder in sandbox.tmp.glob("sentinelgate-bootstrap-*")]

    with live_run(sandbox, *WAITING) as killed, live_run(sandbox, *WAITING) as survivor:
        assert killed.stdout.readline() and survivor.stdout.readline()
        assert {run["pid"] for run in live(sandbox)} == {killed.pid, survivor.pid}
        killed.kill()
        killed.wait()
        (listed,) = live(sandbox)
        assert (listed["pid"], listed["folder"]) == (survivor.pid, str(sandbox.project))
        assert len(bootstraps()) == 2
        assert sandbox.run(*sweeper).returncode == 0
        assert bootstraps() == [f"sentinelgate-bootstrap-{listed['agent_id']}"]
        assert sandbox.run("cleanup").stdout == "Nothing to clean up\n"
        survivor.communicate("\n")
    assert (sandbox.run("ps").stdout, bootstraps()) == ("No live runs\n", [])


def test_ps_shows_commands_inert_and_without_secrets(sandbox):
    with live_run(sandbox, *WAITING, "--token", "hunter2hunter2", "\x1b[2J\n") as run:
        run.stdout.readline()
        _, row = sandbox.run("ps").stdout.splitlines()
    assert row.split()[0] == str(run.pid)
    assert shlex.join(WAITING) in row
    assert "hunter2" not in row
    assert "\x1b" not in row


def test_a_damaged_record_removes_nothing_else(sandbox):
    precious = write(sandbox.project / "precious/file", "")
    write(sandbox.home / ".local/state/sentinel-env/runs/odd/record", f"{{\n{precious.parent}")
    assert sandbox.run("cleanup").stdout == "Cleaned up after odd\n"
    assert precious.exists()


def test_a_plain_launch_never_waits_for_the_disk_or_starts_another_program(sandbox):
    sandbox.link("strace")
    sandbox.run("run", "true")
    trace = ["strace", "-fqq", "-e", "signal=none", "-e", "trace=fsync,fdatasync,execve"]
    env = {"ASAN_OPTIONS": "detect_leaks=0"}
    calls = sandbox.execute(*trace, BINARY, "run", "--quiet", "true", env=env).stderr
    assert (calls.count("execve("), calls.count("sync(")) == (2, 0), calls
