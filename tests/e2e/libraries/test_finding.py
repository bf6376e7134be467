"""Libraries that the settings name, on systems that have them in various places."""

import platform

import pytest

from support.sandbox import system_program, write
from support.sysroot import Prefix, Sysroot
from support.toolchain import check_after_fix, outcome, put_first_on_path, traced_check
from support.trace import programs, side_effects

FILE = ".sentinel-env.toml"
MULTIARCH = f"{platform.machine()}-linux-gnu"


@pytest.fixture
def system(sandbox):
    sandbox.link("pkg-config")
    return Sysroot(sandbox)


def ask(sandbox, *libraries, more=""):
    sandbox.write({FILE: f"libraries = {list(libraries)}\n{more}"})


def only(sandbox):
    return sandbox.check().one("library.")


def test_missing_library_blocks_until_it_is_installed(sandbox, system):
    ask(sandbox, "alsa")
    system.install_runtime("alsa")
    finding = sandbox.check().one("library.missing", "alsa", "block")
    assert finding["source"] == {"file": FILE, "line": 1}
    assert finding["fix"][-1].endswith("apt-get install -y libasound2-dev")
    system.install("alsa", version="1.2.8")
    assert sandbox.check().one("library.version", "alsa", "pass")["found"] == "1.2.8"


@pytest.mark.parametrize(
    ("command", "packages"),
    [
        ("dnf install -y", "'pkgconfig(alsa)' bzip2-devel"),
        ("apk add", "pc:alsa bzip2-dev"),
        ("pacman -S --needed", "alsa-lib bzip2"),
    ],
)
def test_one_command_installs_all_that_the_catalog_knows(sandbox, system, command, packages):
    sandbox.fake(command.split()[0], "")
    ask(sandbox, "alsa", "bzip2", "rare")
    assert sandbox.run("check", "--format", "text").stdout.count(packages) == 1
    plan = sandbox.plan()
    (line,) = plan.commands
    assert command in line and line.endswith(packages)
    assert "rare" not in str(plan.commands)
    assert plan.left_to_a_person == ["rare"]


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("PKG_CONFIG_PATH", "/absent:{}/lib/pkgconfig"),
        ("CPATH", "{}/include"),
        ("C_INCLUDE_PATH", "{}/include"),
        ("CPPFLAGS", "-O2 -I{}/include"),
        ("CXXFLAGS", "-I {}/include"),
        ("NIX_CFLAGS_COMPILE", "-isystem {}/include"),
        ("CMAKE_PREFIX_PATH", "{}"),
        ("CONDA_PREFIX", "{}"),
        ("HOMEBREW_PREFIX", "{}"),
        ("VCPKG_ROOT", "{}/../.."),
        ("OPENSSL_DIR", "{}"),
    ],
)
def test_variable_that_shows_where_it_is(sandbox, system, variable, value):
    prefix = Prefix(sandbox.root / "installed/x64-linux")
    prefix.install("openssl")
    ask(sandbox, "openssl")
    assert only(sandbox)["status"] == "block"
    sandbox.env[variable] = value.format(prefix.path)
    assert only(sandbox)["status"] == "pass"


@pytest.mark.parametrize(
    ("library", "file", "status"),
    [
        ("zlib", f"usr/lib/{MULTIARCH}/pkgconfig/zlib.pc", "pass"),
        ("zlib", "usr/lib/mips-linux-gnu/pkgconfig/zlib.pc", "block"),
        ("zlib", "usr/lib64/pkgconfig/zlib.pc", "pass"),
        ("zlib", "usr/local/include/zlib.h", "pass"),
        ("gmp", f"usr/include/{MULTIARCH}/gmp.h", "pass"),
        ("libpq", "usr/include/postgresql/libpq-fe.h", "pass"),
        ("libpq", "usr/include/libpq-fe.h", "pass"),
        ("libboost_regex", "usr/lib64/libboost_regex.a", "pass"),
        ("libboost_regex", "usr/lib64/libboost_regex.so.1.74.0", "block"),
        ("libclang", "usr/lib/llvm-14/lib/libclang-14.so.1", "pass"),
        ("libclang", "usr/lib/llvm-14/lib/libclang-cpp.so.14", "block"),
    ],
)
def test_the_systems_own_folders(sandbox, system, library, file, status):
    del sandbox.env["PKG_CONFIG_LIBDIR"]
    write(system.root / file, "")
    ask(sandbox, library)
    assert only(sandbox)["status"] == status


def test_config_program_shows_the_prefix_and_is_never_run(sandbox, system):
    prefix = Prefix(sandbox.root / "postgres")
    put_first_on_path(sandbox, sandbox.fake("pg_config", "", prefix.path / "bin").parent)
    ask(sandbox, "libpq")
    assert only(sandbox)["status"] == "block"
    prefix.header("libpq-fe.h")
    report, calls = traced_check(sandbox)
    assert report.one("library.")["status"] == "pass"
    assert "pg_config" not in str(programs(calls))
    assert side_effects(calls, writable=("/dev/null",)) == []


def test_keg_only_formula_warns_and_the_fix_makes_it_found(sandbox, system):
    brew = sandbox.root / "it's $brew"
    sandbox.env["HOMEBREW_PREFIX"] = str(brew)
    Prefix(brew / "opt/icu4c").install("icu-uc")
    ask(sandbox, "icu-i18n")
    finding = only(sandbox)
    assert outcome(finding) == ("warn", "library.missing")
    assert check_after_fix(sandbox, finding).one("library.")["status"] == "pass"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Version: 2.1", "pass"),
        ("Version: 1.9.9", "block"),
        ("Version: 1.1.1w", "block"),
        ("Version: 2.0.0.1 # four", "pass"),
        ("v=1.0\r\nVersion: ${v}\r", "block"),
        ("Version: 2\nRequires: here >= 1, also", "pass"),
        ("Version: 2\nRequires: here >= 1 absent", "block"),
        ("Version: 2\nRequires.private: deep", "block"),
        ("Version: 2\nRequires: rare", "pass"),
    ],
)
def test_verdict_is_that_of_pkg_config(sandbox, system, text, status):
    system.install("here", "also")
    system.module("deep", requires="absent")
    write(system.path / "lib/pkgconfig/rare.pc", f"Name: a\nDescription: b\n{text}\n")
    ask(sandbox, "rare >=2")
    real = sandbox.execute(system_program("pkg-config"), "--cflags", "rare >= 2")
    assert ("block" if real.returncode else "pass", only(sandbox)["status"]) == (status, status)


def test_module_that_another_requires_is_the_one_named(sandbox, system):
    system.module("rare", requires="zlib")
    ask(sandbox, "rare")
    finding = sandbox.check().one("library.missing", "zlib", "block")
    assert finding["message"].endswith("required by rare")


def test_pkg_config_is_needed_only_where_the_build_asks_it(sandbox, system):
    for library, is_needed in [("zlib", False), ("rare", True)]:
        ask(sandbox, library)
        assert bool(sandbox.check().select("tool.", "pkg-config")) == is_needed


def test_many_passes_share_a_line(sandbox, system):
    names = ["zlib", "alsa", "cairo", "libpng"]
    system.install(*names)
    ask(sandbox, *names, "libm", "libiconv")
    assert [each["subject"] for each in sandbox.check().select("library.")] == names
    assert "] 4 libraries were found: zlib, alsa, cairo, libpng ✓" in sandbox.run("check").stdout


def test_optional_and_silenced_libraries(sandbox, system):
    ask(sandbox, "alsa", "zlib", "libssl", more="optional = ['openssl']\nsilence = ['alsa']")
    found = {each["subject"]: each for each in sandbox.check().select("library.")}
    assert {name: found[name]["status"] for name in found} == {"zlib": "block", "openssl": "warn"}
    assert found["zlib"]["fix"][-1].endswith("install -y zlib1g-dev")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("libssl-dev", "'libssl-dev' is a package's name; the library is 'openssl'"),
        ("../zlib", "'libraries' must be a list of pkg-config names"),
        ("zlib; id", "'libraries' must be a list of pkg-config names"),
        (7, "'libraries' must be a list of pkg-config names"),
    ],
)
def test_mistake_is_named_and_the_rest_applies(sandbox, system, entry, message):
    ask(sandbox, entry, "alsa")
    report = sandbox.check()
    assert message in report.one("project.settings", status="warn")["message"]
    assert report.one("library.")["subject"] == "alsa"
