"""The fix for missing dependencies, run with each real package manager and checked again."""

import io
import tarfile

import pytest


def write_archive(path):
    manifest = b'{"name": "a", "version": "1.0.0"}'
    entry = tarfile.TarInfo("package/package.json")
    entry.size = len(manifest)
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(entry, io.BytesIO(manifest))


@pytest.mark.parametrize("tool", ["npm", "pnpm-10", "yarn-1", "yarn-4"])
def test_fix_installs_a_workspace(sandbox, node, use, tool):
    use(tool)
    manager = tool.split("-")[0]
    write_archive(sandbox.project / "a.tgz")
    root = {"private": True, "workspaces": ["p/*"], "engines": {manager: "*"}}
    link = "workspace:*" if manager == "pnpm" else "*"
    sandbox.write(
        {
            "package.json": root | {"dependencies": {"a": "file:./a.tgz"}},
            "p/x/package.json": {"name": "x", "version": "1.0.0", "dependencies": {"y": link}},
            "p/y/package.json": {"name": "y", "version": "1.0.0"},
        }
    )
    if manager == "pnpm":
        sandbox.write({"pnpm-workspace.yaml": "packages: ['p/*']"})
    sandbox.write({".yarnrc": "disable-self-update-check true\n"})
    offline = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    offline |= {
        "npm_config_audit": "false",
        "YARN_ENABLE_NETWORK": "0",
        "YARN_ENABLE_TELEMETRY": "0",
    }

    (fix,) = sandbox.check().one("deps.missing")["fix"]
    assert fix.split()[:2] == [manager, "install"]
    result = sandbox.shell(fix, env=offline)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not sandbox.check().problems("deps.")
