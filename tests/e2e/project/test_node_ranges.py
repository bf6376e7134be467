"""The versions of Node.js and of its managers that follow from dependencies and lockfiles."""

import pytest

from support.node_projects import FORMATS, Locked, indirect, project
from support.sandbox import write
from support.toolchain import assume_absent, install, outcome, verdict

NEW = "^20.19.0 || >=22.12.0"
VITE = Locked("vite", "7.1.0", NEW)
DEV = {"dev": "vite --port 3000"}


def node(sandbox, **options):
    return verdict(sandbox.check(**options), "node")


@pytest.mark.parametrize("lock", [name for name in FORMATS if name != "bun"])
def test_the_locked_build_tool_sets_the_range(sandbox, lock):
    file = project(sandbox, VITE, lock=lock, scripts=DEV)
    finding = node(sandbox)
    assert outcome(finding) == ("block", "runtime.version")
    assert finding["message"].endswith(f"but {NEW} required by vite 7.1.0")
    lines = (sandbox.project / finding["source"]["file"]).read_text().splitlines()
    assert finding["source"]["file"] == file
    assert "vite" in lines[finding["source"]["line"] - 1]
    assert "apt-get install -y nodejs" not in str(finding["fix"])

    install(sandbox, "node", "22.12.0")
    assert outcome(node(sandbox)) == ("pass", "runtime.version")


def test_without_a_lockfile_the_installed_package_or_the_table_says(sandbox):
    project(sandbox, Locked("vite", "7.0.0"), lock=None)
    assert node(sandbox)["message"].endswith(f"{NEW} required by vite 7")
    sandbox.write(
        {"node_modules/vite/package.json": {"version": "7.9.0", "engines": {"node": ">=24"}}}
    )
    assert node(sandbox)["message"].endswith(">=24 required by vite 7.9.0")


@pytest.mark.parametrize("written", ["*", "latest", "npm:other@^7", "workspace-free/vite"])
def test_a_range_that_names_no_release_implies_nothing(sandbox, written):
    project(sandbox, lock=None, dependencies={"vite": written})
    assert node(sandbox)["rule"] == "runtime.unpinned"


DEEP = indirect("deep", "1.0.0", ">=20")
OLD = indirect("old", "1.0.0", "^14 || ^16")
OPTIONAL = indirect("deep", "1.0.0", ">=20", is_optional=True)
GLOB = indirect("glob", "11.0.0")
STRICT = {".npmrc": "engine-strict = true ; all of us\n"}
PINNED = {"engines": {"node": ">=18"}}
LIBRARY = {"scripts": {"build": "tsc", "docs:dev": "vite"}}


@pytest.mark.parametrize(
    ("packages", "options", "files", "status"),
    [
        ([DEEP, indirect("deeper", "1.0.0", ">=22")], {}, {}, "warn"),
        ([Locked("eslint", "10.0.0", ">=20")], {}, {}, "warn"),
        ([VITE], LIBRARY, {}, "warn"),
        ([VITE], {"node": "20.11.0"}, {}, "warn"),
        ([Locked("next", "16.0.0", ">=20.9.0")], {"node": "20.8.0"}, {}, "block"),
        ([Locked("vite", "2.0.0", "^14 || ^16")], {}, {}, "pass"),
        ([OLD], {}, {}, "pass"),
        ([OLD], {"engines": {"node": ">=14"}}, STRICT, "block"),
        ([DEEP], {}, STRICT, "block"),
        ([DEEP], {"engines": {"node": "18.x"}}, {}, "pass"),
        ([DEEP], {"lock": "pnpm 9"}, {"pnpm-workspace.yaml": "engineStrict: true"}, "block"),
        ([indirect("odd", "1.0.0", "node >= 0.4, or so")], {}, STRICT, "pass"),
        *[([OPTIONAL], {"lock": lock}, STRICT, "pass") for lock in ("npm 3", "pnpm 6", "pnpm 9")],
        ([GLOB], {"lock": "yarn 1"}, {}, "block"),
        ([GLOB], {"lock": "yarn 1"}, {".yarnrc": "--install.ignore-engines true"}, "warn"),
        ([GLOB], {"lock": "yarn 4"}, {}, "warn"),
        ([GLOB], {"lock": "bun"}, {}, "warn"),
        *[
            ([indirect("glob", "11.0.0", is_optional=True)], {"lock": lock}, {}, "pass")
            for lock in ("npm 1", "yarn 1", "yarn 4", "bun")
        ],
    ],
)
def test_how_much_a_dependencys_range_binds(sandbox, packages, options, files, status):
    project(sandbox, *packages, **PINNED | options)
    sandbox.write(files)
    assert outcome(node(sandbox)) == (status, "runtime.version")


def test_the_users_own_settings_enforce_engines(sandbox):
    project(sandbox, DEEP)
    assert node(sandbox, env={"npm_config_engine_strict": "true"})["status"] == "block"
    write(sandbox.home / ".npmrc", "engine-strict=true\n")
    assert node(sandbox)["status"] == "block"


def test_a_warning_does_not_weaken_a_pin(sandbox):
    project(sandbox, DEEP)
    sandbox.write({".nvmrc": "22"})
    assert node(sandbox)["status"] == "block"


@pytest.mark.parametrize(
    ("engines", "rule"), [(">=20.9", "runtime.version"), (">=12", "runtime.unpinned")]
)
def test_no_range_is_advised_that_a_dependency_contradicts(sandbox, engines, rule):
    project(sandbox, indirect("deep", "1.0.0", engines), node="20.11.0")
    assert node(sandbox)["rule"] == rule


LEGACY = {"start": "NODE_OPTIONS=--openssl-legacy-provider react-scripts start"}


@pytest.mark.parametrize(
    ("package", "options", "status"),
    [
        (Locked("react-scripts", "4.0.3"), {}, "block"),
        (Locked("react-scripts", "4.0.3"), {"node": "16.20.0"}, "pass"),
        (Locked("react-scripts", "4.0.3"), {"scripts": LEGACY}, "pass"),
        (Locked("react-scripts", "5.0.1"), {}, "pass"),
        (Locked("webpack", "4.46.0"), {"scripts": {"build": "webpack -p"}}, "block"),
        (Locked("webpack", "4.47.0"), {}, "pass"),
        (indirect("webpack", "4.46.0"), {}, "warn"),
        (Locked("gulp", "3.9.1"), {}, "block"),
        (indirect("node-sass", "4.14.1"), {}, "block"),
        (indirect("node-sass", "4.14.1", is_optional=True), {}, "pass"),
    ],
)
def test_clashes_with_a_newer_node(sandbox, package, options, status):
    project(sandbox, package, engines={"node": ">=8"}, **options)
    finding = node(sandbox)
    assert finding["status"] == status
    assert status == "pass" or f"by {package.name} {package.version}, as " in finding["message"]


@pytest.mark.parametrize(
    ("name", "version", "line"), [("webpack", "4.46.0", 16), ("gulp", "3.9.1", 10)]
)
def test_the_fix_for_a_clash_names_the_newest_line_that_works(sandbox, name, version, line):
    project(sandbox, Locked(name, version))
    assert f"mise install node@{line}" in node(sandbox)["fix"]


@pytest.mark.parametrize(
    ("lock", "files", "status"),
    [("npm 3", {}, "warn"), ("npm 3", STRICT, "block"), ("yarn 1", {}, "block")],
)
def test_being_newer_than_the_projects_own_range(sandbox, lock, files, status):
    project(sandbox, node="20.1.0", lock=lock, engines={"node": "18.x", "npm": "9.x"})
    sandbox.write(files)
    report = sandbox.check()
    assert verdict(report, "node")["status"] == status
    assert lock != "npm 3" or verdict(report, "npm")["status"] == status


@pytest.mark.parametrize(
    ("manifest", "files"),
    [
        ({}, {".npmrc": "use-node-version=22.12.0"}),
        ({}, {"pnpm-workspace.yaml": "useNodeVersion: 22.12.0"}),
        ({"devEngines": {"runtime": {"name": "node", "version": "22", "onFail": "download"}}}, {}),
    ],
)
def test_pnpm_may_supply_node(sandbox, manifest, files):
    project(sandbox, VITE, lock="pnpm 9", engines={"node": ">=22"}, **manifest)
    sandbox.write(files)
    finding = node(sandbox)
    assert (finding["status"], finding["fix"][0].split()[:2]) == ("warn", ["pnpm", "install"])


@pytest.mark.parametrize(
    ("fields", "lock", "statuses"),
    [
        ({"os": ["darwin"]}, "npm 3", ["block"]),
        ({"os": "!linux"}, "yarn 1", ["block"]),
        ({"cpu": ["mips"]}, "npm 3", ["block"]),
        ({"os": ["darwin"]}, "pnpm 9", ["warn"]),
        ({"os": ["!win32"], "cpu": ["x64", "arm64"]}, "npm 3", []),
    ],
)
def test_the_projects_own_platforms(sandbox, fields, lock, statuses):
    project(sandbox, lock=lock, **fields)
    assert [f["status"] for f in sandbox.check().select("project.platform")] == statuses


@pytest.mark.parametrize("is_optional", [False, True])
def test_a_required_package_for_another_system(sandbox, is_optional):
    project(
        sandbox, indirect("fsevents", "2.3.3", is_optional=is_optional, extra={"os": ["darwin"]})
    )
    found = [f["message"] for f in sandbox.check().select("project.platform", status="block")]
    assert found == ["fsevents has os 'darwin', but this machine's is linux"] * (not is_optional)


@pytest.mark.parametrize(
    ("lock", "manager", "version", "wanted"),
    [
        ("pnpm 6", "pnpm", "10.18.0", "pnpm@9"),
        ("pnpm 5", "pnpm", "9.15.0", "pnpm@7"),
        ("pnpm 9", "pnpm", "8.15.0", "pnpm@10"),
        ("yarn 4", "yarn", "1.22.22", "@yarnpkg/cli-dist@4.13"),
        ("npm 3", "npm", "6.14.0", "npm@10"),
    ],
)
def test_the_fix_installs_a_manager_that_reads_the_lockfile(
    sandbox, lock, manager, version, wanted
):
    project(sandbox, lock=lock)
    assert verdict(sandbox.check(), manager)["status"] == "pass"
    install(sandbox, manager, version)
    finding = verdict(sandbox.check(), manager)
    assert outcome(finding) == ("warn", "tool.lockfile")
    assert any(command.endswith(f" {wanted}") for command in finding["fix"])


@pytest.mark.parametrize(("format", "release"), [(6, "3"), (8, "4.13"), (9, "4.14"), (10, "4")])
def test_the_yarn_to_install_is_one_that_would_not_migrate_the_project(sandbox, format, release):
    install(sandbox, "node", "22.12.0")
    sandbox.write({"package.json": {}, "yarn.lock": f"__metadata:\n  version: {format}\n"})
    assert verdict(sandbox.check(), "yarn")["fix"][-1].endswith(f" @yarnpkg/cli-dist@{release}")


@pytest.mark.parametrize(
    ("written", "files", "manager", "status"),
    [
        ("workspace:*", {"pnpm-lock.yaml": ""}, "pnpm", "block"),
        ("catalog:", {"pnpm-lock.yaml": ""}, "pnpm", "block"),
        ("^1", {"pnpm-lock.yaml": ""}, "pnpm", "warn"),
        ("workspace:*", {}, "yarn", "block"),
    ],
)
def test_npm_cannot_stand_in_for_protocols_it_lacks(sandbox, written, files, manager, status):
    assume_absent(manager)
    project(sandbox, lock=None, dependencies={"a": written})
    sandbox.write(files)
    assert verdict(sandbox.check(), manager)["status"] == status


@pytest.mark.parametrize(("version", "status"), [("11.1.0", "block"), ("10.18.0", "pass")])
def test_the_manager_that_a_project_names_must_start_on_its_node(sandbox, version, status):
    project(sandbox, node="20.1.0", lock="pnpm 9", packageManager=f"pnpm@{version}", **PINNED)
    assert node(sandbox)["status"] == status


def test_only_the_last_of_pnpms_documents_is_the_projects(sandbox):
    project(sandbox, VITE, lock="pnpm 9")
    own = FORMATS["pnpm 9"][1]([Locked("vite", "7.0.0", ">=99")])
    text = (sandbox.project / "pnpm-lock.yaml").read_text()
    spread = text.replace("engines: {node: ", "engines:\n      {\n        node: ")
    sandbox.write({"pnpm-lock.yaml": f"---\n{own}\n---\n{spread}".replace("\n", "\r\n")})
    assert node(sandbox)["required"] == NEW


@pytest.mark.parametrize("lock", ["npm 3", "pnpm 9", "yarn 1", "bun"])
@pytest.mark.parametrize("damage", ["<<<<<<< HEAD", "stray"])
def test_a_damaged_lockfile_is_placed_and_the_rest_is_checked(sandbox, lock, damage):
    file = project(sandbox, VITE, lock=lock, scripts={"dev": "node ."})
    lines = (sandbox.project / file).read_text().splitlines()
    sandbox.write({file: "\n".join([*lines[:2], damage, *lines[2:]])})
    report = sandbox.check()
    assert report.one("project.malformed", status="warn")["source"] == {"file": file, "line": 3}
    assert verdict(report, "node")["required"] == NEW


def test_line_ends_that_hide_a_whole_lockfile_are_named(sandbox):
    path = sandbox.project / project(sandbox, VITE, lock="yarn 1")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert "CR alone" in sandbox.check().one("project.malformed")["message"]


def test_what_matters_is_still_found_past_the_limit(sandbox):
    many = [indirect(f"p{n}", "1.0.0", ">=8") for n in range(20100)]
    project(sandbox, *many, indirect("last", "1.0.0", ">=24"), lock="pnpm 9")
    assert node(sandbox)["message"].endswith(">=24 required by last 1.0.0")


def test_a_manifest_in_windows_1252_is_read(sandbox):
    install(sandbox, "node", "18.20.0")
    text = '{"description": "café", "engines": {"node": ">=20"}}'
    sandbox.write({"package.json": text.encode("cp1252")})
    report = sandbox.check()
    assert not report.select("project.")
    assert verdict(report, "node")["required"] == ">=20"
