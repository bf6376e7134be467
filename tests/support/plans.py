"""Sourcing a plan in the sandbox, where nothing may reach the system or the network."""

import shlex

from support.sandbox import system_program, write

SHELLS = ["dash", "bash", "zsh"]


def record(sandbox, *names, status=0):
    """Stand-ins that only note how they were called, and from where."""
    for name in names:
        log = shlex.quote(str(sandbox.root / "calls"))
        sandbox.script(name, f'echo "{name} $*" >> {log}; exit {status}')


def calls(sandbox):
    log = sandbox.root / "calls"
    return log.read_text().splitlines() if log.exists() else []


def save(sandbox, *arguments, **options):
    result = sandbox.run("plan", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return write(sandbox.root / "setup.sh", result.stdout.encode(errors="surrogateescape"))


def source(sandbox, script, shell="dash", then="", **options):
    """The shell's result. It prints `status=N` after the script, and goes on with `then`."""
    record(sandbox, *(name for name in ("apt-get", "curl") if not (sandbox.bin / name).exists()))
    line = f'. {shlex.quote(str(script))}; echo "status=$?"; {then}'
    env = {"PATH": f"{sandbox.env['PATH']}:{sandbox.system_path}"}
    return sandbox.execute(system_program(shell), "-c", line, env=env, **options)
