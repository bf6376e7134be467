"""Our reading of each version manager's files, against what the real one does."""

import os
import shutil
from pathlib import Path

import pytest

from support.real_tools import real_tool, require
from support.sandbox import write
from support.toolchain import (
    check_after_fix,
    install,
    outcome,
    put_first_on_path,
    started_programs,
    verdict,
)

CARGO_TOML = '[package]\nname = "shop"\nrust-version = "1.60"\n'


def with_system_path(sandbox):
    """Managers written in shell need the usual utilities."""
    sandbox.env["PATH"] += f":{sandbox.system_path}"


@pytest.fixture
def pyenv(sandbox):
    home = shutil.copytree(real_tool("pyenv"), sandbox.home / ".pyenv", symlinks=True)
    for version in ("3.9.2", "3.9.18", "3.12.1"):
        install(sandbox, "python3", version, home / f"versions/{version}/bin")
    write(home / "version", "3.9.2\n")
    put_first_on_path(sandbox, home / "shims", home / "bin")
    with_system_path(sandbox)
    assert sandbox.shell("pyenv rehash").returncode == 0
    sandbox.write({"pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3"\n'})


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("unrelated", ""),
        (".python-version", "3.9\n"),
        (".python-version", "# why\r\n3.12.1\r\n3.9.18\r\n"),
        (".python-version", "system\n"),
        ("../.python-version", "3.12\n"),
    ],
)
def test_pyenv_selects_what_we_say(sandbox, pyenv, check_both_ways, file, text):
    sandbox.write({file: text})
    finding = verdict(check_both_ways(), "python")
    assert finding["status"] == "pass"
    assert sandbox.shell("python3 --version").stdout == f"Python {finding['found']}\n"
    assert not [path for path in started_programs(sandbox)[1] if "shims" in path.parts]


def test_a_later_line_that_pyenv_falls_back_on_warns(sandbox, pyenv, check_both_ways):
    sandbox.write({".python-version": "3.14\n3.12\n"})
    finding = verdict(check_both_ways(), "python")
    assert (finding["status"], finding["found"]) == ("warn", "3.12.1")
    assert sandbox.shell("python3 --version").stdout == "Python 3.12.1\n"


def test_a_version_that_pyenv_lacks_blocks(sandbox, pyenv, check_both_ways):
    sandbox.write({".python-version": "3.14\n"})
    finding = verdict(check_both_ways(), "python")
    assert (finding["status"], finding["fix"][-1]) == ("block", "pyenv install -s 3.14")


@pytest.mark.parametrize("variables", [{}, {"PYENV_VERSION": "3.9.18"}])
def test_the_pyenv_fix_selects_an_installed_version(sandbox, pyenv, variables):
    sandbox.env |= variables
    sandbox.write({"pyproject.toml": '[project]\nname = "shop"\nrequires-python = "==3.12.*"\n'})
    finding = verdict(sandbox.check(), "python")
    assert finding["status"] == "block"
    assert verdict(check_after_fix(sandbox, finding), "python")["found"] == "3.12.1"


def test_rbenv_selects_what_we_say(sandbox, check_both_ways):
    home = sandbox.home / ".rbenv"
    for version in ("3.0.1", "3.3.4"):
        install(sandbox, "ruby", version, home / f"versions/{version}/bin")
    write(home / "version", "3.0.1\n")
    put_first_on_path(sandbox, home / "shims", real_tool("rbenv") / "usr/bin")
    with_system_path(sandbox)
    assert sandbox.shell("rbenv rehash").returncode == 0
    sandbox.write({"Gemfile": 'ruby "~> 3.3"\n'})
    finding = verdict(check_both_ways(), "ruby")
    assert (finding["status"], finding["found"]) == ("block", "3.0.1")
    assert verdict(check_after_fix(sandbox, finding), "ruby")["status"] == "pass"
    assert sandbox.shell(" && ".join([*finding["fix"], "ruby -v"])).stdout.startswith("ruby 3.3.4")


@pytest.fixture
def rustup(sandbox):
    prefix = real_tool("rustup")
    home, proxies = sandbox.home / ".rustup", sandbox.home / ".cargo/bin"
    shutil.copytree(prefix / "toolchains", home / "toolchains", symlinks=True)
    proxies.mkdir(parents=True)
    for name in ("rustup", "rustc", "cargo"):
        (proxies / name).symlink_to(prefix / "rustup")
    put_first_on_path(sandbox, proxies)
    sandbox.env["RUSTUP_DIST_SERVER"] = "http://127.0.0.1:9"
    stable = next((home / "toolchains").iterdir()).name
    write(home / "settings.toml", f'version = "12"\ndefault_toolchain = "{stable}"\n')
    sandbox.write({"Cargo.toml": CARGO_TOML})


def test_rustup_is_bypassed_and_the_compiler_not_started(sandbox, rustup, check_both_ways):
    report = check_both_ways()
    for name in ("rustc", "cargo"):
        finding = verdict(report, name)
        assert finding["status"] == "pass"
        assert sandbox.shell(f"{name} --version").stdout.split()[1] == finding["found"]
    programs = started_programs(sandbox)[1]
    assert [(path.name, "toolchains" in path.parts) for path in programs] == [("cargo", True)]


def test_a_compiler_that_has_lost_a_library_is_broken(sandbox, rustup, check_both_ways):
    link = next((sandbox.home / ".rustup/toolchains").iterdir())
    real = link.resolve()
    link.unlink()
    shutil.copytree(real / "bin", link / "bin", ignore=shutil.ignore_patterns("cargo*", "clippy*"))
    shutil.copytree(real / "lib", link / "lib", copy_function=os.symlink)
    assert verdict(check_both_ways(), "rustc")["status"] == "pass"
    next(link.glob("lib/librustc_driver*")).unlink()
    assert verdict(check_both_ways(), "rustc")["rule"] == "runtime.broken"


def test_rustup_does_not_install_the_pinned_toolchain(sandbox, rustup, check_both_ways):
    sandbox.write({"rust-toolchain.toml": '[toolchain]\nchannel = "1.70.0"\n'})
    finding = verdict(check_both_ways(), "rustc")
    assert (finding["status"], finding["fix"]) == ("warn", ["rustup toolchain install 1.70.0"])


def test_rustup_does_not_run_the_projects_toolchain(sandbox, rustup, check_both_ways):
    marker = sandbox.tmp / "ran"
    sandbox.script("rustc", f"echo > {marker}", sandbox.project / "own/bin")
    sandbox.write({"own/lib/keep": ""})
    sandbox.write({"rust-toolchain.toml": f'[toolchain]\npath = "{sandbox.project}/own"\n'})
    finding = verdict(check_both_ways(), "rustc")
    assert finding["status"] == "warn"
    assert "custom toolchain" in finding["message"]
    assert not marker.exists()
    sandbox.shell("rustc --version")
    assert marker.exists()


def test_the_rustup_fix_selects_an_installed_toolchain(sandbox, rustup):
    for name in ("rustc", "cargo"):
        install(sandbox, name, "1.50.0", sandbox.home / ".rustup/toolchains/old/bin")
    write(sandbox.home / ".rustup/settings.toml", 'version = "12"\ndefault_toolchain = "old"\n')
    finding = verdict(sandbox.check(), "rustc")
    assert (finding["status"], finding["found"]) == ("block", "1.50.0")
    assert verdict(check_after_fix(sandbox, finding), "rustc")["status"] == "pass"


@pytest.fixture
def mise(sandbox):
    program = real_tool("mise") / "bin/mise"
    home = sandbox.home / ".local/share/mise"
    for version in ("20.3.0", "22.1.0"):
        install(sandbox, "node", version, home / f"installs/node/{version}/bin")
    (home / "shims").mkdir()
    (home / "shims/node").symlink_to(program)
    (sandbox.bin / "mise").symlink_to(program)
    install(sandbox, "node", "18.0.0")
    put_first_on_path(sandbox, home / "shims")
    sandbox.env |= {"MISE_OFFLINE": "1", "MISE_AUTO_INSTALL": "0"}
    sandbox.write({"package.json": {"engines": {"node": ">=18"}}})


@pytest.mark.parametrize(
    ("pin", "status"), [("22.1.0", "pass"), ("20", "pass"), ("system", "pass"), ("24.0.0", "block")]
)
def test_mise_selects_what_we_say(sandbox, mise, check_both_ways, pin, status):
    sandbox.write({".tool-versions": f"nodejs {pin}\n"})
    finding = verdict(check_both_ways(), "node")
    assert finding["status"] == status
    assert sandbox.shell("node -v").stdout == f"v{finding['found']}\n"


def test_mise_does_not_run_the_projects_node(sandbox, mise, check_both_ways):
    marker = sandbox.tmp / "ran"
    sandbox.script("node", f"echo > {marker}", sandbox.project / "own/bin")
    sandbox.write({".tool-versions": f"node path:{sandbox.project}/own\n"})
    assert outcome(verdict(check_both_ways(), "node")) == ("warn", "runtime.unknown")
    assert not marker.exists()
    sandbox.shell("node -v")
    assert marker.exists()


def test_an_untrusted_mise_file_is_not_a_missing_node(sandbox, mise, check_both_ways):
    sandbox.write({"mise.toml": '[tools]\nnode = "22.1.0"\n[env]\nA = "1"\n'})
    finding = verdict(check_both_ways(), "node")
    assert finding["status"] == "warn"
    assert "untrusted" in finding["message"]
    assert sandbox.shell("node -v").returncode != 0
    assert verdict(check_after_fix(sandbox, finding), "node")["found"] == "22.1.0"


def test_the_fnm_fix_selects_an_installed_version(sandbox):
    (sandbox.bin / "fnm").symlink_to(real_tool("fnm") / "bin/fnm")
    home = sandbox.home / ".local/share/fnm"
    install(sandbox, "node", "22.1.0", home / "node-versions/v22.1.0/installation/bin")
    install(sandbox, "node", "18.0.0")
    sandbox.write({"package.json": {}, ".node-version": "22\n"})
    finding = verdict(sandbox.check(), "node")
    assert finding["fix"][-1] == "fnm use 22.1.0"
    assert check_after_fix(sandbox, finding).one(subject="node")["status"] == "pass"


@pytest.mark.parametrize(
    ("program", "files"),
    [
        ("go", {"go.mod": "module shop\ngo 1.18\ntoolchain go1.99.0\n"}),
        ("java", {"pom.xml": "<project/>"}),
    ],
)
def test_release_files_agree_with_the_program(sandbox, check_both_ways, program, files):
    (sandbox.bin / program).symlink_to(Path(require(program)).resolve())
    sandbox.write(files)
    sandbox.env["GOPROXY"] = "off"
    assert verdict(check_both_ways(), program)["found"]
    assert started_programs(sandbox)[1] == []


@pytest.mark.parametrize(
    ("program", "files"),
    [
        ("mvn", {"pom.xml": "<project/>", ".mvn/jvm.config": "-Xlog:gc:file=made-by-project"}),
        ("composer", {"composer.json": {"require": {"php": ">=7"}}}),
        ("bundle", {"Gemfile": "File.write('made-by-project', '')\n"}),
    ],
)
def test_other_real_tools_are_asked_without_a_trace(sandbox, check_both_ways, program, files):
    (sandbox.bin / program).symlink_to(require(program))
    with_system_path(sandbox)
    sandbox.write(files)
    assert verdict(check_both_ways(), program)["found"]
