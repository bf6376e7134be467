"""What addons need to compile, and what packages need to run."""

import platform

import pytest

from support.node_projects import FORMATS, Locked, indirect, project
from support.sysroot import Sysroot
from support.toolchain import assume_absent

GYP = {"c++", "make", "python3"}
EXPAT = indirect("node-expat", "2.4.0")


def lacking(sandbox, status="block", **options):
    report = sandbox.check(**options)
    found = report.select("tool.missing", status=status) + report.select("library.", status=status)
    return {finding["subject"] for finding in found} - {"git"}


@pytest.fixture(autouse=True)
def bare_machine(sandbox):
    assume_absent(*GYP, "ffmpeg", "ssh", "pkg-config")
    return Sysroot(sandbox)


@pytest.mark.parametrize("lock", FORMATS)
def test_an_indirect_addon_needs_a_compiler_unless_it_is_optional(sandbox, lock):
    project(sandbox, EXPAT, lock=lock, trustedDependencies=["node-expat"])
    assert lacking(sandbox) == GYP
    project(sandbox, indirect("node-expat", "2.4.0", is_optional=True), lock=lock)
    assert not lacking(sandbox) and not lacking(sandbox, "warn")


def test_what_only_an_optional_package_requires_is_optional(sandbox):
    project(sandbox, indirect("extra", "1.0.0", is_optional=True), lock="yarn 1")
    with open(sandbox.project / "yarn.lock", "a") as lock:
        lock.write('  dependencies:\n    iconv "^3"\n\niconv@^3:\n  version "3.0.1"\n')
    assert not lacking(sandbox)


@pytest.mark.parametrize(
    ("lock", "files"),
    [
        ("npm 3", {".npmrc": "ignore-scripts=true"}),
        ("yarn 4", {".yarnrc.yml": "enableScripts: false"}),
        ("pnpm 9", {"pnpm-workspace.yaml": "onlyBuiltDependencies: [esbuild]"}),
        (
            "npm 3",
            {
                "node_modules/node-expat/package.json": {"version": "2.4.0"},
                "node_modules/node-expat/build/Release/expat.node": "",
            },
        ),
    ],
)
def test_nothing_is_needed_for_what_will_not_be_compiled(sandbox, lock, files):
    project(sandbox, EXPAT, lock=lock)
    sandbox.write(files)
    assert not lacking(sandbox)


def test_pnpm_10_compiles_only_what_is_allowed(sandbox):
    project(sandbox, EXPAT, lock="pnpm 9", packageManager="pnpm@10.18.0")
    assert not lacking(sandbox)
    sandbox.write({"pnpm-workspace.yaml": "allowBuilds:\n  node-expat: true\n"})
    assert lacking(sandbox) == GYP


@pytest.mark.skipif(platform.machine() != "x86_64", reason="canvas 2 has no binary for others")
@pytest.mark.parametrize(
    ("version", "node", "compiles"),
    [("2.11.2", "20.1.0", False), ("2.11.2", "22.1.0", True), ("3.1.0", "22.1.0", False)],
)
def test_an_addon_compiles_only_where_it_has_no_binary(sandbox, version, node, compiles):
    project(sandbox, Locked("canvas", version), node=node)
    found = lacking(sandbox)
    assert found >= GYP | {"cairo", "pkg-config"} if compiles else not found


def test_being_told_to_build_from_source(sandbox):
    project(sandbox, Locked("sqlite3", "5.1.7"))
    assert not lacking(sandbox)
    assert lacking(sandbox, env={"npm_config_build_from_source": "true"}) == GYP


def test_headers_are_needed_only_where_they_are_not_downloaded(sandbox):
    project(sandbox, EXPAT)
    assert not sandbox.check().select("runtime.incomplete")
    env = {"npm_config_nodedir": str(sandbox.project / "node")}
    assert (
        "node-expat" in sandbox.check(env=env).one("runtime.incomplete", status="block")["message"]
    )
    sandbox.write({"node/include/node/node.h": ""})
    assert not sandbox.check(env=env).select("runtime.incomplete")


@pytest.mark.parametrize(
    ("packages", "wanted"),
    [
        ([Locked("fluent-ffmpeg", "2.1.3")], {"ffmpeg"}),
        ([Locked("fluent-ffmpeg", "2.1.3"), Locked("ffmpeg-static", "5.2.0")], set()),
        ([indirect("fluent-ffmpeg", "2.1.3")], set()),
    ],
)
def test_programs_that_a_package_runs(sandbox, packages, wanted):
    project(sandbox, *packages)
    assert lacking(sandbox, "warn") == wanted


def test_a_program_that_the_code_runs_too_is_reported_once(sandbox):
    project(sandbox, Locked("fluent-ffmpeg", "2.1.3"))
    sandbox.write({"index.js": 'require("child_process").execFileSync("ffmpeg", []);\n'})
    sandbox.check().one(subject="ffmpeg")


@pytest.mark.parametrize(
    ("address", "statuses"),
    [
        ("git+ssh://git@git.example.com/a.git", ["block"]),
        ("git+ssh://git@github.com/a/b.git", ["warn"]),
        ("git+https://git.example.com/a.git", []),
    ],
)
def test_git_over_ssh(sandbox, address, statuses):
    project(sandbox, lock=None, dependencies={"a": address})
    assert [finding["status"] for finding in sandbox.check().select(subject="ssh")] == statuses


@pytest.mark.parametrize(("host", "wanted"), [("git.example.com", {"ssh"}), ("github.com", set())])
def test_git_over_ssh_in_a_lockfile(sandbox, host, wanted):
    project(sandbox, indirect("a", "1.0.0", extra={"resolved": f"git+ssh://git@{host}/a/a.git#0"}))
    assert lacking(sandbox) == wanted


BINDING = """# It's the addon.
{
  'targets': [{
    'target_name': "sound" 'card',
    'libraries': ['-lz', '-lm', '-lits_own', '-l<(chosen)'],
    'conditions': [
      ['OS=="win"', {'libraries': ['-lssl']},
       "OS == 'linux' or OS == 'freebsd'", {'cflags': ['<!@(pkg-config --cflags alsa | sort)']},
       {'libraries': ['-lcurl']}],
      ['OS!="linux"', {'libraries': ['-lpq']}],
      ['OS=="linux" and with_png==1', {'libraries': ['-lpng']}, {'libraries': ['-ljpeg']}],
    ],
  },],
}
"""


def test_the_projects_own_addon(sandbox, bare_machine):
    project(sandbox)
    sandbox.write({"binding.gyp": BINDING})
    assert lacking(sandbox) - {"pkg-config"} == GYP | {"alsa", "zlib"}
    assert sandbox.check().one("library.", "alsa")["source"] == {"file": "binding.gyp", "line": 8}
    assert sandbox.check().data["project"]["types"] == ["node"]
    bare_machine.install("alsa")
    bare_machine.install("zlib")
    sandbox.link(*GYP, "pkg-config")
    assert not lacking(sandbox)


def test_an_own_addon_that_may_be_downloaded_only_warns(sandbox):
    project(sandbox, scripts={"install": "prebuild-install || node-gyp rebuild"})
    sandbox.write({"binding.gyp": "{}"})
    assert (lacking(sandbox), lacking(sandbox, "warn")) == (set(), GYP)
    sandbox.write({"build/Release/shop.node": ""})
    assert not lacking(sandbox, "warn")


@pytest.mark.parametrize(
    ("text", "rule"), [("{\n'a': 'b\n}", "project.malformed"), ("\n" + "[" * 99, "project.skipped")]
)
def test_a_binding_that_cannot_be_read_is_placed(sandbox, text, rule):
    project(sandbox)
    sandbox.write({"binding.gyp": text})
    assert sandbox.check().one(rule, status="warn")["source"] == {"file": "binding.gyp", "line": 2}
    assert lacking(sandbox) == GYP


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"dependencies": {"nan": "*"}}, GYP),
        ({"dependencies": {"node-addon-api": "*", "prebuild-install": "*"}}, set()),
        ({"dependencies": {"nan": "*"}, "optionalDependencies": {"a-linux-x64": "*"}}, set()),
        ({"dependencies": {"nan": "*"}, "optional": True}, set()),
    ],
)
def test_an_unknown_addon_shows_by_its_dependencies(sandbox, fields, wanted):
    project(sandbox, indirect("a", "1.0.0", extra=fields))
    assert (lacking(sandbox), lacking(sandbox, "warn")) == (set(), wanted)


@pytest.mark.parametrize(
    ("script", "status"), [("cmake-js compile", "block"), ("fetch || cmake-js compile", "warn")]
)
def test_an_own_addon_that_cmake_builds(sandbox, script, status):
    assume_absent("cmake")
    project(sandbox, scripts={"install": script})
    assert lacking(sandbox, status) == {"cmake", "c++"}
