"""Which version manager a plan takes, and what it foresees of a runtime that it installs."""

import pytest

from support.plans import SHELLS, record, save, source
from support.sandbox import write
from support.toolchain import assume_absent, install

CARGO = '[package]\nname = "shop"\nrust-version = "{}"\n'
LOCKED_CRATE = '[[package]]\nname = "itoa"\nversion = "1.0.0"\nsource = "registry+https://a.test"\n'
NODE_22 = {"package.json": {}, ".nvmrc": "22\n"}
GO = {"go.mod": "module shop\ngo 1.99\n"}


def with_word(plan, word):
    return [command for command in plan.commands if word in command]


def test_the_projects_own_manager_serves_its_only_runtime(sandbox):
    assume_absent("node", "mise")
    sandbox.write(NODE_22)
    plan = sandbox.plan()
    assert "nvm install 22" in plan.commands and not with_word(plan, "mise")
    assert "nodejs" not in plan.packages and "npm" not in plan.packages


def test_one_manager_serves_several_runtimes(sandbox):
    assume_absent("node", "mise", "go")
    sandbox.write(NODE_22 | GO)
    plan = sandbox.plan()
    assert {"mise install node@22", "mise install go@1.99"} <= set(plan.commands)
    assert len(with_word(plan, "curl -fsSL")) == 1
    assert "nvm" not in str(plan.commands) + str([each["fix"] for each in sandbox.check().findings])


def test_only_the_step_that_runs_an_installer_is_marked(sandbox):
    assume_absent("node", "mise", "go")
    sandbox.write(NODE_22 | GO)
    for step in sandbox.plan().steps:
        assert step["runs_installer"] == ("| sh" in str(step["commands"]))
    (marked,) = [part for part in sandbox.run("plan").stdout.split("\n\n") if "| sh" in part]
    assert "downloads an installer and runs it" in marked


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("files", [NODE_22, GO], ids=["nvm", "mise"])
def test_a_download_that_fails_is_the_last_thing_done(sandbox, files, shell):
    assume_absent("node", "mise", "go")
    sandbox.write(files)
    record(sandbox, "curl", status=6)
    result = source(sandbox, save(sandbox), shell)
    assert (result.stdout, result.stderr) == ("status=1\n", "")


def test_an_installed_manager_comes_before_the_projects(sandbox):
    assume_absent("node")
    sandbox.fake("mise", "2026.1.0")
    sandbox.write(NODE_22)
    plan = sandbox.plan()
    assert plan.commands[-3:-1] == ["mise install node@22", "export MISE_NODE_VERSION=22"]
    assert not with_word(plan, "curl")


def test_a_file_that_mise_must_trust_is_named_with_a_caution(sandbox):
    assume_absent("node", "mise")
    sandbox.write({"package.json": {}, "mise.toml": '[tools]\nnode = "24"\n'})
    commands = sandbox.plan().commands
    assert commands.index(f"mise trust {sandbox.project}/mise.toml") < commands.index(
        "mise install node@24"
    )
    assert not [command for command in commands if "MISE_NODE_VERSION" in command]
    assert "CAUTION: Read that file first" in sandbox.run("plan").stdout


def test_a_nightly_that_happens_to_be_here_is_passed_over(sandbox):
    sandbox.fake("rustup", "rustup 1.28.0")
    install(sandbox, "rustc", "1.95.0")
    toolchain = sandbox.home / ".rustup/toolchains/nightly-x86_64-unknown-linux-gnu"
    install(sandbox, "rustc", "1.97.0-nightly", toolchain / "bin")
    sandbox.write({"Cargo.toml": CARGO.format("1.96")})
    plan = sandbox.plan()
    assert "rustup toolchain install stable" in plan.commands and not with_word(plan, " nightly")


@pytest.mark.parametrize(
    ("files", "toolchain", "last"),
    [
        ({}, "stable", "rustup override set stable"),
        ({"src/main.rs": "#![feature(never_type)]\n"}, "nightly", "rustup override set nightly"),
        (
            {".cargo/config.toml": 'build.target = "wasm32-wasip1"'},
            "stable",
            "rustup target add wasm32-wasip1",
        ),
    ],
)
def test_a_first_rust_is_all_that_the_project_needs(sandbox, files, toolchain, last):
    assume_absent("rustc")
    sandbox.write({"Cargo.toml": CARGO.format("1.56")} | files)
    plan = sandbox.plan()
    assert with_word(plan, "toolchain install") == [f"rustup toolchain install {toolchain}"]
    assert last in plan.commands[-1]
    assert "cargo" not in plan.packages


@pytest.mark.parametrize(
    ("files", "is_apts"),
    [
        ({"Cargo.lock": "version = 3\n"}, True),
        ({"Cargo.lock": LOCKED_CRATE}, False),
        ({"Cargo.lock": LOCKED_CRATE, "vendor/itoa/Cargo.toml": ""}, True),
    ],
)
def test_apts_rust_is_taken_only_where_every_floor_is_known(sandbox, files, is_apts):
    assume_absent("rustc")
    sandbox.write({"Cargo.toml": CARGO.format("1.56")} | files)
    plan = sandbox.plan()
    assert ("cargo" in plan.packages, bool(with_word(plan, "rustup"))) == (is_apts, not is_apts)


def test_a_new_jdk_is_not_hidden_by_java_home(sandbox):
    old = sandbox.home / "jdk"
    for folder in (sandbox.bin, old / "bin"):
        install(sandbox, "java", "11.0.2", folder)
    write(old / "bin/javac", "")
    release = "<properties><maven.compiler.release>29</maven.compiler.release></properties>"
    sandbox.write({"pom.xml": f"<project>{release}</project>"})
    commands = sandbox.plan(env={"JAVA_HOME": str(old)}).commands
    assert {"mise install java@temurin-29", "unset JAVA_HOME"} <= set(commands)


def test_a_members_rust_is_selected_at_the_top_of_its_workspace(sandbox):
    assume_absent("rustc")
    sandbox.write(
        {"Cargo.toml": '[workspace]\nmembers = ["a"]\n', "a/Cargo.toml": CARGO.format("1.80")}
    )
    (command,) = with_word(sandbox.plan(), "override")
    assert command.startswith(f"(cd {sandbox.project} && ")


def test_a_library_in_doubt_comes_with_the_pkg_config_that_finds_it(sandbox):
    probe = 'if let Ok(_) = env::var("A") {} else { pkg_config::probe_library("alsa").unwrap(); }'
    sandbox.write({"Cargo.toml": CARGO.format("1.80"), "build.rs": f"fn main() {{ {probe} }}"})
    assert sandbox.check().one("tool.missing", "pkg-config")["status"] == "warn"
    assert "pkg-config" in sandbox.plan().packages


def test_what_cgo_will_need_once_there_is_a_go_is_foreseen(sandbox):
    assume_absent("go")
    source = 'package main\n\n// #cgo pkg-config: libpcap\nimport "C"\n'
    files = {"go.mod": "module shop\ngo 1.99\n", "main.go": "package main\n", "capture.go": source}
    sandbox.write(files | {"plain.go": "//go:build !cgo\n\npackage main\n"})
    assert "build-essential" in sandbox.plan().packages


def test_managers_that_the_user_has_are_no_reason_for_another(sandbox):
    assume_absent("node", "mise", "python3")
    write(sandbox.home / ".nvm/nvm.sh", "")
    sandbox.fake("pyenv", "pyenv 2.6.0")
    sandbox.write(NODE_22 | {"requirements.txt": "", ".python-version": "3.19\n"})
    plan = sandbox.plan()
    assert {"nvm install 22", "pyenv install -s 3.19"} <= set(plan.commands)
    assert not with_word(plan, "mise")
    assert {"build-essential", "libssl-dev"} <= set(plan.packages), "pyenv compiles it"


def test_mise_is_asked_only_for_tools_of_the_catalog(sandbox):
    assume_absent("pixi")
    sandbox.fake("mise", "2026.1.0")
    sandbox.write({"package.json": {}, ".tool-versions": "pixi 0.60.0\nfrob 1.2\n"})
    plan = sandbox.plan("--with-optional")
    (command,) = [each for each in with_word(plan, "mise install") if "node@" not in each]
    assert "mise install pixi" in command and "frob" in plan.left_to_a_person


@pytest.mark.parametrize(("more", "packages"), [({}, ["maven"]), ({"gradlew": ""}, [])])
def test_of_two_builders_that_would_each_do_one_is_installed(sandbox, more, packages):
    assume_absent("mvn", "gradle")
    sandbox.write({"pom.xml": "<project/>", "build.gradle": ""} | more)
    assert [name for name in sandbox.plan().packages if name in ("maven", "gradle")] == packages


@pytest.mark.parametrize(
    ("pom", "is_apts"),
    [
        ("", False),
        ("<properties><maven.compiler.source>8</maven.compiler.source></properties>", True),
        ("<parent><artifactId>elsewhere</artifactId></parent>", True),
    ],
)
def test_a_pom_without_a_source_level_gets_a_maven_whose_default_compiles(sandbox, pom, is_apts):
    assume_absent("mvn", "mise")
    sandbox.write({"pom.xml": f"<project>{pom}</project>", "src/main/java/A.java": ""})
    plan = sandbox.plan()
    assert ("maven" in plan.packages) == is_apts
    assert bool(with_word(plan, "mise install maven@3")) != is_apts


@pytest.mark.parametrize("has", [None, "wget", "jar"])
def test_a_maven_wrapper_gets_something_to_download_its_jar_with(sandbox, has):
    script = "#!/bin/sh\njava -cp .mvn/wrapper/maven-wrapper.jar\n"
    sandbox.write({"pom.xml": "<project/>", ".mvn/wrapper/maven-wrapper.properties": ""})
    write(sandbox.project / "mvnw", script).chmod(0o755)
    if has == "jar":
        sandbox.write({".mvn/wrapper/maven-wrapper.jar": ""})
    elif has:
        sandbox.fake(has, "GNU Wget 1.21.3")
    assert ("curl" in sandbox.plan().packages) == (not has)
