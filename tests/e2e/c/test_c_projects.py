"""What makes a C project, and what its four kinds of build file have in common."""

import pytest

from support.c_builds import TOOLS, required_tools, subjects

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
        ({"Makefile": "", "a.py": ""}, "make"),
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
