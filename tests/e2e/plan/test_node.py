"""What a plan chooses for Node.js. tests/tools/test_node_plans.py runs such plans."""

import platform
import re

import pytest

from support.node_projects import Locked, indirect, project
from support.sandbox import write
from support.sysroot import Sysroot
from support.toolchain import assume_absent, install, put_first_on_path

A = Locked("a", "1.2.0")
VITE = Locked("vite", "7.1.0", "^20.19.0 || >=22.12.0")
SYSTEM = platform.freedesktop_os_release()
on_debian_12 = pytest.mark.skipif(
    (SYSTEM["ID"], SYSTEM.get("VERSION_ID")) != ("debian", "12"), reason="apt's Node.js is not 18"
)


@pytest.fixture(autouse=True)
def machine(sandbox):
    assume_absent("node", "npm", "pnpm", "yarn", "bun", "mise")
    Sysroot(sandbox)
    sandbox.link("git")


def bare(sandbox, *packages, **options):
    """The project, with neither Node.js nor a package manager."""
    project(sandbox, *packages, **options)
    for name in ("node", "npm", "pnpm", "yarn", "bun"):
        (sandbox.bin / name).unlink(missing_ok=True)


def commands(sandbox, *arguments):
    result = sandbox.run("plan", *arguments)
    assert result.returncode == 0, result.stderr
    lines = [line.removesuffix(" &&") for line in result.stdout.splitlines()]
    return [re.sub(r"^\(cd \S+ && (.*)\)$", r"\1", line) for line in lines if line[:1] not in "#"]


def from_apt(plan):
    return {word for line in plan if "apt-get install" in line for word in line.split()}


def node_of(plan):
    """The version that a manager installs, or "apt"."""
    versions = re.findall(r"(?:mise install node@|nvm install )(\S+)", "\n".join(plan))
    (version,) = versions + ["apt"] * ("nodejs" in from_apt(plan))
    return version


def from_npm(plan):
    return [line.split()[-1] for line in plan if line.startswith("npm install -g")]


@pytest.mark.parametrize(
    ("lock", "matching", "stale"),
    [
        ("npm 3", "npm ci", "npm install --no-save"),
        ("npm 1", "npm ci --legacy-peer-deps", "npm install --no-save --legacy-peer-deps"),
        ("pnpm 9", "pnpm install --frozen-lockfile", "pnpm install --no-lockfile"),
        (
            "yarn 1",
            "yarn install --frozen-lockfile",
            "yarn install --pure-lockfile --non-interactive",
        ),
        ("yarn 4", "yarn install --immutable", "yarn install --immutable"),
        ("bun", "bun install --frozen-lockfile", "bun install --no-save"),
    ],
)
def test_the_install_command_follows_the_lockfile(sandbox, lock, matching, stale):
    bare(sandbox, A, lock=lock)
    assert commands(sandbox)[-2] == matching
    for dependencies in ({"a": "^2"}, {"a": "^1", "b": "1"}):
        sandbox.write({"package.json": {"dependencies": dependencies}})
        assert commands(sandbox)[-2] == stale


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"deno.json": ""}, ["deno install --no-lock"]),
        ({"deno.lock": {}}, ["deno install --frozen"]),
        ({"deno.json": {"nodeModulesDir": "auto"}}, []),
    ],
)
def test_deno_installs_what_a_package_json_lists(sandbox, files, wanted):
    bare(sandbox, A, lock=None)
    sandbox.fake("deno", "deno 2.5.0")
    sandbox.write(files)
    assert commands(sandbox)[:-1] == wanted


def test_members_and_addresses_do_not_make_a_lockfile_stale(sandbox):
    project(sandbox, A, workspaces=["b"], dependencies={"a": "^1", "b": "*", "c": "file:c"})
    sandbox.write({"b/package.json": {"name": "b"}})
    assert "npm ci" in commands(sandbox)


@on_debian_12
@pytest.mark.parametrize(
    ("packages", "options", "node"),
    [
        ([A], {}, "apt"),
        ([A], {"lock": None}, "apt"),
        ([], {"lock": None, "devDependencies": {"a": "^1"}}, "22"),
        ([], {"lock": None, "devDependencies": {"a": "^1"}, "engines": {"node": "20.x"}}, "20"),
        ([Locked("next", "16.0.0")], {"lock": None}, "20"),
        ([indirect("deep", "1.0.0", ">=22.12")], {}, "22"),
        ([indirect("glob", "11.0.0")], {"lock": "yarn 1"}, "22"),
        ([A], {"lock": "pnpm 9", "packageManager": "pnpm@11.1.0"}, "22"),
        ([A], {"lock": "pnpm 9", "engines": {"pnpm": "11.x"}}, "22"),
        ([A], {"engines": {"npm": ">=11"}}, "20"),
        ([A], {"lock": "bun"}, "apt"),
        ([VITE], {"lock": "bun"}, "20"),
    ],
)
def test_the_node_for_a_bare_machine(sandbox, packages, options, node):
    bare(sandbox, *packages, **options)
    assert node_of(commands(sandbox)) == node


def test_an_enforced_ceiling_is_seen_before_node_is_there(sandbox):
    bare(sandbox, indirect("new", "1.0.0", ">=16"), indirect("old", "1.0.0", "^14 || ^16"))
    sandbox.write({".npmrc": "engine-strict=true\n"})
    assert node_of(commands(sandbox)) == "16"


@pytest.mark.parametrize(
    ("lock", "manifest", "wanted"),
    [
        ("pnpm 9", {}, ["pnpm@10"]),
        ("pnpm 5", {}, ["pnpm@7"]),
        ("pnpm 6", {"engines": {"node": "16.x"}}, ["pnpm@8"]),
        ("pnpm 9", {"packageManager": "pnpm@9"}, ["pnpm@9"]),
        ("pnpm 9", {"packageManager": "pnpm@9.15.0+sha512.a"}, ["pnpm@9.15.0"]),
        ("yarn 1", {"packageManager": "yarn@1.0"}, ["yarn@1"]),
        ("yarn 1", {"packageManager": "yarn@1.22.6"}, ["yarn@1"]),
        ("yarn 1", {"packageManager": "yarn@1.22.19"}, ["yarn@1.22.19"]),
        ("yarn 4", {"packageManager": "yarn@4.10.0"}, ["@yarnpkg/cli-dist@4.10"]),
        ("npm 3", {"engines": {"node": "22.x", "npm": ">=10"}}, []),
        ("npm 3", {"engines": {"node": "22.x", "npm": ">=11"}}, ["npm@11"]),
        ("npm 3", {"engines": {"node": "14.x"}}, ["npm@9"]),
        ("npm 3", {"packageManager": "npm@10.2.4"}, ["npm@10.2.4"]),
    ],
)
def test_the_manager_reads_the_lockfile_and_runs_on_that_node(sandbox, lock, manifest, wanted):
    bare(sandbox, A, lock=lock, **manifest)
    plan = commands(sandbox)
    assert from_npm(plan) == wanted
    assert ("npm" in from_apt(plan)) == (node_of(plan) == "apt")


@pytest.mark.parametrize("name", ["npm", "pnpm", "yarn", "bun"])
@pytest.mark.parametrize(
    "version", ["https://evil.invalid/a.tgz", "--evil", "npm:evil@1", "1.22.22 evil", "9;evil"]
)
def test_only_a_version_is_taken_from_package_manager(sandbox, name, version):
    bare(sandbox, A, lock=None, packageManager=f"{name}@{version}")
    plan = commands(sandbox)
    assert plan[-2].startswith(f"{name} install")
    assert "evil" not in str(plan)


def test_a_project_that_carries_yarn_needs_only_any(sandbox):
    bare(sandbox, A, lock="yarn 4", packageManager="yarn@4.5.0")
    sandbox.write({".yarnrc.yml": "yarnPath: yarn-4.5.0.cjs\n", "yarn-4.5.0.cjs": ""})
    assert from_npm(commands(sandbox)) == ["yarn@1"]


@pytest.mark.parametrize(("is_beside_node", "wanted"), [(True, ["pnpm@9.15.0"]), (False, [])])
def test_a_manager_that_lives_with_the_old_node_is_got_again(sandbox, is_beside_node, wanted):
    bare(sandbox, VITE, lock="pnpm 9", scripts={"dev": "vite"})
    old = sandbox.home / ".nvm/versions/node/v18.20.0/bin"
    write(sandbox.home / ".nvm/nvm.sh", "")
    install(sandbox, "node", "18.20.0", old)
    install(sandbox, "npm", "10.8.2", old)
    install(sandbox, "pnpm", "9.15.0", old if is_beside_node else None)
    put_first_on_path(sandbox, old)
    plan = commands(sandbox)
    assert (node_of(plan), from_npm(plan)) == ("20", wanted)


def test_a_manager_in_the_node_that_mise_was_told_to_select_is_found(sandbox):
    bare(sandbox, lock="pnpm 9")
    home = sandbox.home / ".local/share/mise"
    (home / "shims").mkdir(parents=True)
    mise = sandbox.fake("mise", "2026.4.3")
    for name, version in (("node", "22.1.0"), ("pnpm", "10.18.0")):
        install(sandbox, name, version, home / "installs/node/22.1.0/bin")
        (home / "shims" / name).symlink_to(mise)
    put_first_on_path(sandbox, home / "shims")
    sandbox.env["MISE_NODE_VERSION"] = "22"
    assert commands(sandbox) == []


def test_a_new_manager_is_put_before_an_old_one_elsewhere(sandbox):
    project(sandbox, A, lock="pnpm 9", packageManager="pnpm@10.18.0")
    sandbox.env["npm_config_prefix"] = str(sandbox.home / "global")
    sandbox.env["PATH"] += f":{sandbox.home}/global/bin"
    assert f"{sandbox.home}/global/bin" in commands(sandbox)[-3]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="canvas 2 has no binary for others")
@pytest.mark.parametrize(
    ("package", "options", "compiles"),
    [
        (Locked("canvas", "2.11.2"), {"engines": {"node": "22.x"}}, True),
        (Locked("canvas", "2.11.2"), {"engines": {"node": "20.x"}}, False),
        (Locked("node-pty", "1.0.0"), {"lock": None}, True),
        (Locked("iconv", "3.0.1"), {"lock": "pnpm 6"}, True),
        (Locked("iconv", "3.0.1"), {"lock": "pnpm 9"}, False),
    ],
)
def test_what_will_compile_on_the_node_to_come(sandbox, package, options, compiles):
    assume_absent("c++", "make", "python3")
    bare(sandbox, package, **options)
    assert (from_apt(commands(sandbox)) >= {"build-essential", "python3"}) == compiles


@pytest.mark.parametrize(
    ("entry", "is_rebuilt"), [("node_register_module_v108", True), ("", False)]
)
def test_an_addon_is_built_again_for_the_new_node(sandbox, entry, is_rebuilt):
    project(sandbox, A, engines={"node": ">=22"})
    addon = {"package.json": {"version": "1.2.0"}, "build/Release/a.node": f"\x7fELF\0{entry}\0"}
    sandbox.write({f"node_modules/a/{name}": contents for name, contents in addon.items()})
    assert ("npm rebuild" in commands(sandbox)) == is_rebuilt


@pytest.mark.parametrize(
    ("name", "download"),
    [
        ("playwright", ["playwright install", "playwright install-deps"]),
        ("puppeteer", ["puppeteer browsers install chrome"]),
        ("cypress", ["cypress install"]),
    ],
)
def test_browsers_follow_the_dependencies_and_are_optional_for_tests(sandbox, name, download):
    project(sandbox, Locked(name, "1.0.0"), lock="pnpm 9")
    sandbox.link("apt-get")
    wanted = [f"pnpm exec {command}" for command in download]
    assert commands(sandbox)[1:-1] == wanted
    sandbox.write({"package.json": {"devDependencies": {name: "^1"}}})
    assert commands(sandbox)[1:-1] == []
    assert commands(sandbox, "--with-optional")[1:-1] == wanted
