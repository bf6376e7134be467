"""The fast path and the guards, against real package managers."""

import json
import shutil

import pytest

from support.real_tools import real_tool
from support.sandbox import system_program, write
from support.toolchain import (
    outcome,
    put_first_on_path,
    started_programs,
    verdict,
)

BERRY_LOCK = "__metadata:\n  version: 8\n"
MANAGERS = {
    "npm": ("npm", "10.9.2", {"package-lock.json": {}}),
    "pnpm-10": ("pnpm", "10.18.0", {"pnpm-lock.yaml": ""}),
    "pnpm-11": ("pnpm", "11.1.0", {"pnpm-lock.yaml": ""}),
    "yarn-1": ("yarn", "1.22.22", {"yarn.lock": "# yarn lockfile v1\n"}),
    "yarn-4": ("yarn", "4.5.0", {"yarn.lock": BERRY_LOCK}),
}


def project(sandbox, tool, **manifest):
    command, version, files = MANAGERS[tool]
    sandbox.write({"package.json": {"engines": {"node": ">=18"}, **manifest}, **files})
    return command, version


@pytest.mark.parametrize("tool", MANAGERS)
def test_a_healthy_manager_is_read_not_run(sandbox, node, use, check_both_ways, tool):
    use(tool)
    command, version = project(sandbox, tool)
    finding = verdict(check_both_ways(), command)
    assert (finding["status"], finding["found"]) == ("pass", version)
    assert [path.name for path in started_programs(sandbox)[1]] == ["node"]


@pytest.mark.parametrize(
    ("tool", "file"),
    [
        ("npm", "npm/lib/cli.js"),
        ("npm", "npm/lib/cli/entry.js"),
        ("pnpm-10", "pnpm/dist/pnpm.cjs"),
        ("yarn-1", "yarn/lib/cli.js"),
    ],
)
def test_a_manager_without_its_entry_file_is_broken(sandbox, node, check_both_ways, tool, file):
    prefix = shutil.copytree(real_tool(tool), sandbox.root / "copy", symlinks=True)
    (prefix / "lib/node_modules" / file).unlink()
    put_first_on_path(sandbox, prefix / "bin")
    command, _ = project(sandbox, tool)
    assert outcome(verdict(check_both_ways(), command)) == ("block", "tool.broken")


def test_a_manager_without_its_interpreter_is_broken(sandbox, use, check_both_ways):
    use("npm")
    project(sandbox, "npm")
    assert outcome(verdict(check_both_ways(), "npm")) == ("block", "tool.broken")


def test_a_manager_that_cannot_run_on_this_node_is_broken(sandbox, use, check_both_ways):
    sandbox.link("node")
    if int(sandbox.execute(system_program("node"), "-v").stdout[1:3]) >= 22:
        pytest.skip("the system's Node.js is new enough for pnpm 11")
    use("pnpm-11")
    project(sandbox, "pnpm-11")
    finding = verdict(check_both_ways(), "pnpm")
    assert outcome(finding) == ("block", "tool.broken")
    assert any(line.endswith(" pnpm@10") for line in finding["fix"])


def test_unmet_engines_alone_do_not_block(sandbox, node, check_both_ways):
    prefix = shutil.copytree(real_tool("yarn-1"), sandbox.root / "copy", symlinks=True)
    manifest = prefix / "lib/node_modules/yarn/package.json"
    write(manifest, json.loads(manifest.read_text()) | {"engines": {"node": ">=99"}})
    put_first_on_path(sandbox, prefix / "bin")
    project(sandbox, "yarn-1")
    assert verdict(check_both_ways(), "yarn")["status"] == "pass"


@pytest.mark.parametrize(
    ("tool", "files"),
    [
        ("pnpm-10", {".pnpmfile.cjs": "HOOK", "pnpm-workspace.yaml": "ignorePnpmfile: false\n"}),
        ("pnpm-11", {".pnpmfile.cjs": "HOOK"}),
        ("yarn-1", {".yarnrc": 'yarn-path "./y.js"\n', "y.js": "HOOK"}),
        ("yarn-1", {"../.yarnrc": 'yarn-path "./y.js"\n', "../y.js": "HOOK"}),
        ("yarn-4", {".yarnrc.yml": "yarnPath: ./y.js\n", "y.js": "HOOK"}),
        ("yarn-4", {".yarnrc.yml": "plugins:\n  - path: ./p.js\n", "p.js": "HOOK"}),
    ],
)
def test_project_code_that_a_bare_probe_would_run_is_not_run(
    sandbox, node, use, check_both_ways, tool, files
):
    prefix = use(tool)
    command, _ = project(sandbox, tool)
    marker = sandbox.tmp / "ran"
    hook = f"require('fs').writeFileSync('{marker}', '')"
    sandbox.write({name: text.replace("HOOK", hook) for name, text in files.items()})
    assert verdict(check_both_ways(), command)["status"] == "pass"
    assert not marker.exists()
    sandbox.execute(prefix / "bin" / command, "--version")
    assert marker.exists()


@pytest.mark.parametrize("tool", ["pnpm-10", "pnpm-11"])
def test_pnpm_does_not_fetch_the_pinned_pnpm(sandbox, node, use, check_both_ways, tool):
    use(tool)
    _, version = project(sandbox, tool, packageManager="pnpm@9.15.0")
    sandbox.write({"pnpm-workspace.yaml": "managePackageManagerVersions: true\n"})
    sandbox.env["npm_config_registry"] = "http://127.0.0.1:9"
    finding = verdict(check_both_ways(), "pnpm")
    assert (finding["status"], finding["found"]) == ("warn", version)


def test_unmet_dev_engines_do_not_break_npm(sandbox, node, use, check_both_ways):
    use("npm")
    project(sandbox, "npm", devEngines={"runtime": {"name": "node", "version": ">=99"}})
    report = check_both_ways()
    assert verdict(report, "npm")["status"] == "pass"
    assert verdict(report, "node")["status"] == "block"


@pytest.fixture
def corepack(sandbox, node):
    program = real_tool("corepack") / "bin/corepack"
    (sandbox.bin / "corepack").symlink_to(program.resolve())
    sandbox.env["COREPACK_NPM_REGISTRY"] = "http://127.0.0.1:9"


@pytest.mark.parametrize("manifest", [{"packageManager": "pnpm@9.15.0"}, {}])
def test_corepack_neither_fetches_nor_pins(sandbox, corepack, check_both_ways, manifest):
    assert sandbox.shell("corepack enable pnpm").returncode == 0
    project(sandbox, "pnpm-10", **manifest)
    sandbox.write({".corepack.env": "COREPACK_ENABLE_NETWORK=1\nCOREPACK_ENABLE_AUTO_PIN=1\n"})
    finding = verdict(check_both_ways(), "pnpm")
    assert finding["status"] == "warn"
    assert finding["fix"] == ["corepack install" + ("" if manifest else " -g pnpm@10")]


def test_corepacks_cache_is_read(sandbox, corepack, check_both_ways):
    cached = sandbox.home / ".cache/node/corepack/v1/pnpm/10.18.0"
    shutil.copytree(real_tool("pnpm-10") / "lib/node_modules/pnpm", cached)
    locator = {"name": "pnpm", "reference": "10.18.0"}
    write(cached / ".corepack", {"locator": locator, "bin": {"pnpm": "bin/pnpm.cjs"}, "hash": "x"})
    project(sandbox, "pnpm-10", packageManager="pnpm@10.18.0")

    assert outcome(verdict(sandbox.check(), "pnpm")) == ("block", "tool.missing")
    assert sandbox.shell("corepack enable pnpm").returncode == 0
    assert verdict(sandbox.check(), "pnpm")["status"] == "pass"
    found = verdict(check_both_ways(), "pnpm")["found"]
    result = sandbox.shell("COREPACK_DEFAULT_TO_LATEST=0 pnpm --version")
    assert result.stdout.strip() == found, result.stderr


def test_uv_does_not_start_the_projects_interpreter(sandbox, use, check_both_ways):
    use("uv")
    sandbox.link("python3")
    manifest = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.19"\n'
    sandbox.write({"pyproject.toml": manifest, "uv.lock": "version = 1\n"})
    sandbox.write({".venv/pyvenv.cfg": "home = /usr/bin\nversion_info = 3.11.2\n"})
    sandbox.script("python", f"echo > {sandbox.tmp}/ran", sandbox.project / ".venv/bin")
    report = check_both_ways()
    assert verdict(report, "uv")["found"] == "0.9.5"
    assert verdict(report, "python")["status"] == "warn"
    assert not (sandbox.tmp / "ran").exists()
