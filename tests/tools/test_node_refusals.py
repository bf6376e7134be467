"""`check` blocks a Node.js project when its real package manager refuses it, and only then."""

import pytest

from support.node_projects import tarball

NEWER = {"engines": {"node": "4.x"}}
STRICT = {".npmrc": "engine-strict=true\n"}
COMMANDS = {"npm": "npm", "pnpm-10": "pnpm", "yarn-1": "yarn"}


def install(sandbox, tool):
    return sandbox.shell(f"{COMMANDS[tool]} install --offline --ignore-scripts")


def assert_agreement(sandbox, tool, is_refused):
    blocks = [finding["rule"] for finding in sandbox.check().select(status="block")]
    assert (bool(blocks), install(sandbox, tool).returncode != 0) == (is_refused, is_refused)


@pytest.fixture(autouse=True)
def machine(sandbox):
    sandbox.link("node", "git", "env", "sh")
    sandbox.env["NO_UPDATE_NOTIFIER"] = "1"
    sandbox.env["npm_config_update_notifier"] = sandbox.env["npm_config_audit"] = "false"


@pytest.mark.parametrize(
    ("tool", "manifest", "files", "is_refused"),
    [
        ("npm", NEWER, {}, False),
        ("npm", NEWER, STRICT, True),
        ("npm", {"os": ["aix"]}, {}, True),
        ("pnpm-10", NEWER | {"os": ["aix"]}, {"pnpm-workspace.yaml": "packages: []"}, False),
        ("yarn-1", NEWER, {"yarn.lock": ""}, True),
        ("yarn-1", NEWER, {"yarn.lock": "", ".yarnrc": "ignore-engines true\n"}, False),
    ],
)
def test_the_projects_own_limits(sandbox, use, tool, manifest, files, is_refused):
    use(tool)
    sandbox.write({"package.json": manifest, **files})
    assert_agreement(sandbox, tool, is_refused)


@pytest.mark.parametrize("tool", ["npm", "pnpm-10"])
def test_an_indirect_packages_range_in_a_real_lockfile(sandbox, use, tool):
    use(tool)
    deep = tarball(sandbox, "deep", engines={"node": ">=99"})
    sandbox.write({"package.json": {"dependencies": tarball(sandbox, "a", dependencies=deep)}})
    assert install(sandbox, tool).returncode == 0
    report = sandbox.check()
    assert report.one("runtime.version", "node", "warn")["message"].endswith("by deep 1.0.0")
    report.one("deps.", status="pass")
    sandbox.write(STRICT)
    sandbox.shell("rm -r node_modules")
    assert_agreement(sandbox, tool, True)
