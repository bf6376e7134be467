"""What makes a C project, and what its four kinds of build file have in common."""

import re

import pytest

from support.c_builds import TOOLS, required_tools, subjects
from support.sandbox import system_program

CMAKE = "project(shop C)\n"
MESON = "project('shop', 'cpp')\n"
BUILDS = {
    "CMakeLists.txt": CMAKE + "if(NOT WIN32)\npkg_check_modules(A REQUIRED\n  liba)\nendif()\n",
    "meson.build": MESON + "if true\ndependency(\n  'liba')\nendif\n",
    "configure.ac": "AC_INIT(shop, 1)\nif true; then\nPKG_CHECK_MODULES(A,\n  liba)\nfi\n",
    "Makefile": "shop: a.c\n\tcc a.c $(LIBS)\nLIBS = `pkg-config liba \\\n  --libs`\n",
}


@pytest.mark.parametrize(
    ("files", "tools"),
    [
        ({"CMakeLists.txt": CMAKE}, "cc cmake make"),
        ({"CMakeLists.txt": "project(shop VERSION 1.0)\n"}, "c++ cc cmake make"),
        ({"meson.build": MESON}, "c++ meson ninja"),
        ({"Makefile": "", "a.cpp": ""}, "c++ make"),
        ({"configure": "", "a.c": ""}, "cc make"),
        ({"Makefile": "", "a.py": ""}, "make"),
        ({"Makefile": "", "src/a.c": "", "test.py": ""}, "cc make"),
        ({"Makefile": "", "a.c": "", "Dockerfile": "FROM scratch\n"}, "cc make"),
        (
            {"CMakeLists.txt": CMAKE, "meson.build": MESON, "README.md": "meson setup build\n"},
            "c++ meson ninja",
        ),
    ],
)
def test_compilers_and_build_tools(sandbox, files, tools):
    sandbox.write(files)
    assert required_tools(sandbox) == tools.split()


@pytest.mark.parametrize(
    ("readme", "kind"),
    [("cmake -B build\npip install shop\n", "c"), ("pip install shop\ncmake -B build\n", "python")],
)
def test_the_readme_tells_a_library_with_bindings_from_an_extension(sandbox, readme, kind):
    sandbox.write({"CMakeLists.txt": CMAKE, "README.md": readme, "a.c": "", "b.c": ""})
    sandbox.write({"setup.py": "setup(ext_modules=[Extension('a', ['a.c'])])\n"})
    assert sandbox.check().data["project"]["types"][0] == kind


@pytest.mark.parametrize(
    ("guide", "tools"),
    [
        ("", "cc make"),
        ("Run `cmake -B build`, or else:\n\n    make\n", "cc cmake make"),
        ("Be sure to\nmake a copy.\n\n    ./configure\n", "autoconf cc make"),
        ("\t$ make\r\n\nOr ./configure\n", "cc make"),
        ("Use `make GPU=no` (or `cmake -DGPU=no`)", "cc make"),
    ],
)
def test_a_tool_of_one_way_to_build_blocks_only_if_that_is_taught(sandbox, guide, tools):
    sandbox.write({"CMakeLists.txt": CMAKE, "configure.ac": "AC_INIT\n", "INSTALL.adoc": guide})
    sandbox.write({"Makefile": "CFLAGS = -O2\n", "a.c": ""})
    assert required_tools(sandbox) == tools.split()


@pytest.mark.parametrize(("script", "wants_cmake"), [("echo CC=cc", False), ("cmake .", True)])
def test_a_taught_script_is_a_way_to_build_unless_it_wraps_one(sandbox, script, wants_cmake):
    sandbox.write({"CMakeLists.txt": CMAKE, "configure": script, "a.c": ""})
    sandbox.write({"README": 'In short "./configure; make".\n'})
    assert (
        any(need["subject"] == "cmake" and not need["optional"] for need in sandbox.needs())
        == wants_cmake
    )


@pytest.mark.parametrize(
    ("files", "tool", "command"),
    [
        ({"meson.build": "project('a', meson_version: '>=0.59')"}, "meson", "install -y meson"),
        ({"meson.build": "project('a', meson_version: '>=1.90')"}, "meson", "--force meson"),
        ({"CMakeLists.txt": f"cmake_minimum_required(VERSION 2.8)\n{CMAKE}"}, "cmake", "-y cmake"),
        ({"configure.ac": "AC_PREREQ([2.69])\nAC_INIT\n"}, "autoconf", "install -y autoconf"),
    ],
)
def test_a_build_tool_comes_from_apt_where_that_is_new_enough(sandbox, files, tool, command):
    sandbox.link("apt-get")
    sandbox.write(files)
    fix = sandbox.check().one("tool.missing", tool, "block")["fix"]
    assert any(line.endswith(command) for line in fix), fix


def test_a_library_that_every_way_to_build_needs_blocks(sandbox):
    only_cmake = "pkg_check_modules(B REQUIRED libb)\n"
    sandbox.write({"CMakeLists.txt": BUILDS["CMakeLists.txt"] + only_cmake})
    sandbox.write({"meson.build": BUILDS["meson.build"]})
    needs = {n["subject"]: n["optional"] for n in sandbox.needs() if n["kind"] == "library"}
    assert needs == {"liba": False, "libb": True}


@pytest.mark.parametrize(("recipe", "kind"), [("$(MAKE) -C src", "c"), ("true", "python")])
def test_a_makefile_that_only_leads_to_the_sources(sandbox, recipe, kind):
    sandbox.write({"Makefile": f"all:\n\t{recipe}\n", "meson.build": MESON, "README": "make\n"})
    sandbox.write({"setup.py": "setup(ext_modules=[Extension('a', ['src/a.c'])])\n"})
    sandbox.write({"src/a.c": "", "src/b.c": ""})
    assert sandbox.check().data["project"]["types"][0] == kind


@pytest.mark.parametrize(
    ("name", "line", "statuses"),
    [
        ("README.md", "Requires at least GCC 90 or Clang 19.", ["warn"]),
        ("README.md", "* g++ >= 90", ["warn"]),
        ("Makefile", "ifdef OLD\n$(error GCC 90 or later is needed)\nendif", ["warn"]),
        ("README.md", "Requires at least GCC 9.", []),
        ("README.md", "GCC 90 or later is recommended.", []),
    ],
)
def test_the_oldest_compiler_in_prose(sandbox, name, line, statuses):
    if not re.search(r"g\+\+-\d+$", str(system_program("c++").resolve())):
        pytest.skip("c++ is not a distribution's GCC")
    sandbox.link(*TOOLS)
    files = {"Makefile": "CXXFLAGS = -std=c++20\n", "a.cpp": "", "README.md": ""}
    sandbox.write({**files, name: f"{files[name]}{line}\n"})
    assert [found["status"] for found in sandbox.check().problems("tool.version")] == statuses


@pytest.mark.parametrize(("folder", "is_needed"), [("tools", False), ("a/b/c", True)])
def test_a_copy_of_a_macro_from_the_archive(sandbox, folder, is_needed):
    sandbox.write({"configure.ac": "AC_INIT\nAX_SHOP\n"})
    sandbox.write({f"{folder}/ax_shop.m4": "AC_DEFUN([AX_SHOP], [:])\n"})
    assert ("autoconf-archive" in [need["subject"] for need in sandbox.needs()]) == is_needed


def test_bindings_and_helper_scripts_block_nothing(sandbox):
    sandbox.link("cmake", *TOOLS)
    script = "import subprocess\nsubprocess.run(['doxygen'], check=True)\n"
    sandbox.write({"src/a.c": "", "main.py": script, "bindings/go.mod": "module a\ngo 1.22\n"})
    sandbox.write({"CMakeLists.txt": CMAKE})
    report = sandbox.check()
    assert report.data["project"]["types"][0] == "c"
    assert subjects(report) == []


@pytest.mark.parametrize("name", BUILDS)
@pytest.mark.parametrize(
    "save",
    [str, str.rstrip, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text],
    ids=["plain", "no final newline", "crlf", "bom"],
)
def test_however_it_is_saved(sandbox, name, save):
    sandbox.write({name: save(BUILDS[name]).encode(), "a.c": ""})
    (need,) = [need for need in sandbox.needs() if need["kind"] == "library"]
    assert (need["subject"], need["optional"]) == ("liba", False)
    assert need["source"] == {"file": name, "line": 3}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("CMakeLists.txt", CMAKE + "set(a\n", "')' is missing"),
        ("CMakeLists.txt", CMAKE + "if(a)\n", "never ended"),
        ("meson.build", MESON + "a = ]\n", "expected a value"),
    ],
)
def test_bad_input_is_named_and_other_checks_go_on(sandbox, name, text, cause):
    sandbox.write({name: text})
    report = sandbox.check()
    finding = report.one("project.malformed")
    assert finding["source"] == {"file": name, "line": 2}
    assert cause in finding["message"]
    assert report.select("tool.missing")


MANY = 20_000
HOSTILE = {
    "cmake blocks": ("CMakeLists.txt", CMAKE + "if(1)\n" * MANY + "endif()\n" * MANY),
    "cmake references": ("CMakeLists.txt", CMAKE + "set(a " + "${" * MANY + ")"),
    "cmake conditions": ("CMakeLists.txt", CMAKE + "if(" + "NOT " * MANY + "a)\nendif()"),
    "cmake includes": ("CMakeLists.txt", CMAKE + "include(CMakeLists.txt)\n" * 2),
    "cmake loops": ("CMakeLists.txt", CMAKE + "foreach(a 1 2 3)\n" * 40 + "endforeach()\n" * 40),
    "cmake names": (
        "CMakeLists.txt",
        CMAKE + "".join(f"find_path(a {n}.h)\n" for n in range(MANY)),
    ),
    "meson lists": ("meson.build", MESON + "a = " + "[" * MANY),
    "meson doubling": ("meson.build", MESON + "a = [1]\n" + "a = [a, a]\n" * 60 + "files(a)"),
    "meson folders": ("meson.build", MESON + "subdir('.')\n" * 2),
    "shell blocks": ("configure.ac", "AC_INIT\n" + "if " * MANY),
    "macros": ("configure.ac", "AC_INIT\n" + "AS_IF([" * MANY),
    "make references": ("Makefile", "a := " + "$(" * MANY),
    "make doubling": (
        "Makefile",
        "".join(f"a{n} = $(a{n + 1})$(a{n + 1})\n" for n in range(60)) + "b := $(a0)",
    ),
}


@pytest.mark.parametrize(("name", "text"), HOSTILE.values(), ids=HOSTILE.keys())
def test_input_past_a_limit_is_refused(sandbox, name, text):
    sandbox.write({name: text, "a.c": ""})
    finding = sandbox.check().one("project.skipped")
    assert finding["source"]["file"] == name
    assert "more than" in finding["message"]
