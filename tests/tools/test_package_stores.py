"""Real package managers under the `workspace` preset, in a home that they have never used."""

import contextlib

import pytest

from support.launch import records
from support.policy import expect
from support.registry import Registry, fetching_command


@pytest.mark.parametrize("tool", ["pnpm-10", "pnpm-11", "yarn-1", "yarn-4", "cargo", "uv"])
def test_nothing_that_an_install_writes_is_denied(sandbox, node, tool):
    assert sandbox.run("policy", "init", "workspace").returncode == 0
    with contextlib.closing(Registry(sandbox.root / "registry")) as registry:
        result = sandbox.run("run", *fetching_command(sandbox, tool, registry.url))
    assert result.returncode == 0, result.stdout + result.stderr
    assert [(row["action_name"], row["target"]) for row in records(sandbox, "--denied")] == []

    # Where the run cannot be confined, nothing has judged what a native program wrote.
    files = [path for path in sandbox.home.rglob("*") if path.is_file()]
    expect(sandbox, [("write", path, None) for path in files if "sentinel-env" not in path.parts])
