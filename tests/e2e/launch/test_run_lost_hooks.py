"""Python says nothing of a hook that it cannot read, and Node.js does not start without its own."""

import os
import tempfile
from pathlib import Path

import pytest

from support.gate import eventually
from support.launch import child_environment, denying, live_run
from support.sandbox import Sandbox, system_program

PYTHON = "python3 -c \"print(open('secret').read())\""
NODE = "node -p \"fs.readFileSync('secret', 'utf8')\""
AS_NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")


def options(sandbox):
    sandbox.link("sh", "python3", "node", "rm", "setpriv")
    sandbox.write({"secret": "contents"})
    return ["--quiet", "--policy", denying(sandbox, "no-secret", 'dest_path.endsWith("/secret")')]


def expect_denials(result, count):
    assert (result.stdout, result.stderr.count("sentinel-env: matched rule no-secret")) == (
        "",
        count,
    )


@pytest.fixture
def open_sandbox():
    """One that other users can enter, but for its home."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        sandbox = Sandbox(Path(folder).resolve())
        sandbox.home.chmod(0o700)
        yield sandbox


def test_python_is_guarded_right_after_the_cache_is_cleared(sandbox):
    child = "import subprocess as s, sys; s.run([sys.executable, 'clear.py'], env={})"
    sandbox.write({"clear.py": f"import os\nos.system({'sh clear.sh'!r})"})
    sandbox.write({"clear.sh": f"/bin/rm -r {sandbox.home}/.cache; PATH={sandbox.bin}; {PYTHON}"})
    expect_denials(sandbox.run("run", *options(sandbox), "sh", "clear.sh"), 1)
    expect_denials(sandbox.run("run", *options(sandbox), "python3", "-c", child), 1)


def test_node_starts_again_soon_after_the_cache_is_cleared(sandbox):
    line = f"rm -r ~/.cache; echo; read -r _; {NODE}"
    with live_run(sandbox, *options(sandbox), "sh", "-c", line) as run:
        run.stdout.readline()
        eventually(lambda: list(sandbox.home.glob(".cache/*/hooks/*/node/*.js")))
        output, errors = run.communicate("\n")
    assert (output, "matched rule no-secret" in errors) == ("", True)


@needs_root
def test_another_users_interpreters_are_guarded(open_sandbox):
    line = f"{AS_NOBODY} {PYTHON}; {AS_NOBODY} {NODE}"
    umask = os.umask(0o022)
    words = options(open_sandbox)
    try:
        os.umask(0o077)
        expect_denials(open_sandbox.run("run", *words, "sh", "-c", line), 2)
    finally:
        os.umask(umask)


@needs_root
def test_a_public_folder_that_is_not_ours_is_not_used(open_sandbox):
    public = open_sandbox.tmp / "sentinel-env-0-public"
    public.mkdir()
    os.chown(public, 65534, 65534)
    assert not [value for value in child_environment(open_sandbox).values() if str(public) in value]
    assert not list(public.iterdir())


@needs_root
def test_the_fail_mode_decides_when_no_other_user_can_enter_the_temporary_folder(open_sandbox):
    open_sandbox.tmp.chmod(0o700)
    command = [system_program("setpriv"), *AS_NOBODY.split()[1:], system_program("echo"), "ran"]
    for mode, output in (("open", "ran\n"), ("closed", "")):
        result = open_sandbox.run("run", "--fail-mode", mode, *command)
        assert (result.stdout, "Python cannot read its hook" in result.stderr) == (output, True)
