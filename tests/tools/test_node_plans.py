"""Plans sourced with real package managers. Every package comes from a file or npm's own cache."""

import json
import shlex

import pytest

from support.node_projects import tarball
from support.real_tools import CACHE, real_tool
from support.sandbox import BINARY, write
from support.toolchain import assume_absent

LOAD = "node -p 'require(\"a/package.json\").version'"
INSTALL = {
    "npm": "npm install",
    "pnpm-10": "pnpm install",
    "pnpm-11": "pnpm install",
    "yarn-1": "yarn install",
    "yarn-4": "touch yarn.lock && yarn install",
}


@pytest.fixture(autouse=True)
def machine(sandbox, node, use):
    assume_absent("pnpm", "yarn")
    use("npm")
    sandbox.link("git")
    sandbox.env |= {
        "npm_config_prefix": str(sandbox.home / "global"),
        "npm_config_cache": str(CACHE / "npm-cache"),
        "npm_config_offline": "true",
        "npm_config_audit": "false",
        "npm_config_update_notifier": "false",
        "YARN_ENABLE_TELEMETRY": "0",
        "pnpm_config_update_notifier": "false",
        "COREPACK_DEFAULT_TO_LATEST": "0",
    }
    write(sandbox.home / ".yarnrc", "disable-self-update-check true\n")
    sandbox.git("init", "-q")
    sandbox.write({".gitignore": "node_modules\n.yarn\n.pnp.*\n"})


def manifest(sandbox, *names, **fields):
    dependencies = {}
    for name in names:
        dependencies |= tarball(sandbox, name)
    sandbox.write({"package.json": {"name": "shop", "dependencies": dependencies, **fields}})


def lock(sandbox, tool):
    """Have the manager write its lockfile, without putting it on PATH."""
    result = sandbox.shell(f"PATH={real_tool(tool)}/bin:$PATH; {INSTALL[tool]}")
    assert result.returncode == 0, result.stdout + result.stderr
    sandbox.git("clean", "-dfXq")


def assert_plan_sets_up(sandbox, then=LOAD):
    """Twice over, with no input; nothing in the checkout changes, and nothing is left to plan."""
    sandbox.git("add", "-A")
    sandbox.git("commit", "-qm", "shop")
    plan = sandbox.run("plan").stdout
    (sandbox.tmp / "setup.sh").write_text(plan)
    source = f". {sandbox.tmp}/setup.sh >&2"
    again = f"PATH=${{PATH%:{sandbox.system_path}}} {shlex.quote(str(BINARY))} plan --format json"
    result = sandbox.shell(f"{source} && {source} && {then} >&2 && {again}", timeout=600)
    assert result.returncode == 0, plan + result.stderr
    assert json.loads(result.stdout)["steps"] == []
    assert sandbox.git("status", "--porcelain") == ""


@pytest.mark.parametrize("tool", ["npm", "pnpm-10", "yarn-1"])
@pytest.mark.parametrize("is_locked", [True, False])
def test_dependencies_are_installed_without_a_trace(sandbox, use, tool, is_locked):
    use(tool)
    manifest(sandbox, "a", engines={INSTALL[tool].split()[0]: "*"})
    if is_locked:
        lock(sandbox, tool)
    assert_plan_sets_up(sandbox)


@pytest.mark.parametrize(
    ("tool", "named"),
    [
        ("yarn-1", "yarn@1.0"),
        ("yarn-1", "yarn@^1.22.0"),
        ("yarn-4", "yarn@4.5.0"),
        ("pnpm-11", "pnpm@11.1.0"),
    ],
)
def test_the_named_manager_is_installed(sandbox, tool, named):
    manifest(sandbox, "a")
    lock(sandbox, tool)
    written = json.loads((sandbox.project / "package.json").read_text())
    sandbox.write({"package.json": written | {"packageManager": named}})
    assert_plan_sets_up(sandbox, f"yarn {LOAD}" if tool == "yarn-4" else LOAD)


def test_yarn_1_is_replaced_for_a_later_project(sandbox, use):
    use("yarn-1")
    manifest(sandbox, "a", packageManager="yarn@4.5.0")
    lock(sandbox, "yarn-4")
    assert_plan_sets_up(sandbox, f"yarn {LOAD}")


def test_corepack_is_passed_by_where_it_refuses_the_field(sandbox):
    manifest(sandbox, "a", packageManager="yarn@1.0")
    lock(sandbox, "yarn-1")
    (sandbox.bin / "corepack").symlink_to((real_tool("corepack") / "bin/corepack").resolve())
    assert sandbox.shell("corepack enable yarn").returncode == 0
    assert "expected a semver version" in sandbox.shell("yarn --version 2>&1").stdout
    assert_plan_sets_up(sandbox)


def test_pnpm_11_takes_over_what_pnpm_10_installed(sandbox, use):
    dependency = tarball(sandbox, "a", scripts={"postinstall": "true"})
    sandbox.write({"package.json": {"dependencies": dependency | tarball(sandbox, "b")}})
    assert sandbox.shell(f"{real_tool('pnpm-10')}/bin/pnpm install").returncode == 0
    (sandbox.project / "node_modules/b").unlink()
    # The first releases of 11 note the script there, whatever they are told.
    sandbox.write({".git/info/exclude": "pnpm-workspace.yaml\n"})
    use("pnpm-11")
    assert_plan_sets_up(sandbox)
