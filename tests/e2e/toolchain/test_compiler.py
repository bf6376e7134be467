"""What stands for the C and C++ compilers, and whether they are whole."""

import sys

import pytest

from support.sandbox import Report, driver, write
from support.toolchain import assume_absent, outcome, started_programs, verdict, which

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's own compiler")


@pytest.fixture
def project(sandbox):
    assume_absent("cc", "gcc", "clang", "c++", "g++", "clang++")
    sandbox.write({".sentinel-env.toml": 'tools = ["cc"]\n'})
    return sandbox


def test_no_compiler_blocks(project):
    assert outcome(verdict(project.check(), "cc")) == ("block", "tool.missing")


@linux_only
@pytest.mark.parametrize("name", ["cc", "gcc"])
def test_a_whole_compiler_passes_without_being_run(project, name):
    project.link(name)
    report, programs = started_programs(project)
    assert verdict(report, "cc")["status"] == "pass"
    assert not [program for program in programs if "cc" in str(program).rsplit("/")[-1]]


@pytest.mark.parametrize("value", ["cross-cc", "cross-cc -m64", "{bin}/cross-cc"])
def test_the_compiler_that_cc_names_will_do(project, value):
    project.script("cross-cc", "")
    report = project.check(env={"CC": value.format(bin=project.bin)})
    assert verdict(report, "cc")["status"] == "pass"


def test_cc_that_names_nothing_warns(project):
    project.link("cc")
    finding = verdict(project.check(env={"CC": "gcc-99"}), "cc")
    assert (finding["status"], finding["fix"]) == ("warn", ["unset CC"])


@linux_only
@pytest.mark.parametrize(
    ("absent", "lack"),
    [
        ("usr/include/stdio.h", "headers"),
        ("usr/lib/arm-linux-gnueabihf/crt1.o", "start files"),
        ("usr/bin/ld", "linker"),
        (None, None),
    ],
)
def test_a_compiler_needs_the_c_library_and_a_linker(project, absent, lack):
    project.link("cc")
    root = project.root / "sysroot"
    for name in {"usr/include/stdio.h", "usr/lib/arm-linux-gnueabihf/crt1.o", "usr/bin/ld"} - {
        absent
    }:
        write(root / name, "")
    finding = verdict(project.check(env={"CFLAGS": f"-O2 --sysroot={root}"}), "cc")
    if lack:
        assert outcome(finding) == ("block", "tool.incomplete")
        assert lack in finding["message"]
    else:
        assert finding["status"] == "pass"


def test_visual_studio_need_not_be_on_path(project):
    def judged():
        env = {"ProgramFiles": str(project.root / "programs")}
        return verdict(Report(project.execute(driver("check_as"), "windows", env=env)), "cc")

    assert "VCTools" in judged()["fix"][0]
    (project.root / "programs/Microsoft Visual Studio/2022/Community/VC/Tools/MSVC").mkdir(
        parents=True
    )
    assert judged()["status"] == "pass"


@linux_only
def test_an_administrators_program_is_found_off_path(sandbox):
    assert which(sandbox, "ldconfig")["found"]
