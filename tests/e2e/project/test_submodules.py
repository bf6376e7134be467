"""A submodule that is not initialised blocks only where the build uses it."""

import pytest

from support.sandbox import write
from support.sysroot import Sysroot

GITMODULES = '[submodule "a"]\n\tpath = vendor/liba\n\turl = ../liba\n'
CMAKE = "project(shop NONE)\n"
ADD = "add_subdirectory(vendor/liba)\n"
PRESENT = "EXISTS ${CMAKE_SOURCE_DIR}/vendor/liba/CMakeLists.txt"

CASES = {
    "cmake": ("CMakeLists.txt", CMAKE + ADD, "block"),
    "cmake source": ("CMakeLists.txt", CMAKE + "add_library(a vendor/liba/a.c)\n", "block"),
    "cmake option": ("CMakeLists.txt", f"{CMAKE}if(TESTS)\n{ADD}endif()\n", "warn"),
    "cmake if present": ("CMakeLists.txt", f"{CMAKE}if({PRESENT})\n{ADD}endif()\n", "warn"),
    "cmake gets it": (
        "CMakeLists.txt",
        f"{CMAKE}execute_process(COMMAND git submodule update --init)\n{ADD}",
        "warn",
    ),
    "meson": ("meson.build", "project('shop')\nsubdir('vendor/liba')\n", "block"),
    "autoconf": ("configure.ac", "AC_INIT\nAC_CONFIG_SUBDIRS([vendor/liba])\n", "block"),
    "automake": ("configure.ac", "AC_INIT\nAC_CONFIG_FILES([vendor/liba/Makefile])\n", "block"),
    "Makefile.in": ("Makefile.in", "all: @srcdir@/vendor/liba/a.c\n", "block"),
    "Makefile.in test": ("Makefile.in", "all:\ntest: @srcdir@/vendor/liba/a.c\n", "warn"),
    "Makefile.am": ("Makefile.am", "SUBDIRS = . vendor/liba\n", "block"),
    "Makefile.am option": ("Makefile.am", "if A\nSUBDIRS = vendor/liba\nendif\n", "warn"),
    "make": ("Makefile", "all:\n\t$(MAKE) -C vendor/liba\n", "block"),
    "make test": ("Makefile", "all:\ntest:\n\t$(MAKE) -C vendor/liba\n", "warn"),
    "setup.py": ("setup.py", "DIR = os.path.join(HERE, 'vendor', 'liba')\n", "block"),
    "setup.py comment": ("setup.py", "# see vendor/liba/README\n", "warn"),
    "setup.py namesake": ("setup.py", "DIR = 'vendor/liba2'\n", "warn"),
    "cargo": ("Cargo.toml", '[dependencies]\na = { path = "vendor/liba" }\n', "block"),
    "cargo exclude": ("Cargo.toml", '[package]\nexclude = ["vendor/liba/"]\n', "warn"),
}


@pytest.mark.parametrize(("name", "text", "status"), CASES.values(), ids=CASES.keys())
def test_an_empty_submodule(sandbox, name, text, status):
    sandbox.write({".gitmodules": GITMODULES, name: text})
    if name == "Makefile":
        sandbox.write({"a.c": ""})
    if name.startswith("Makefile."):
        sandbox.write({"configure.ac": "AC_INIT\n"})
    (sandbox.project / "vendor/liba").mkdir(parents=True)
    finding = sandbox.check().one("deps.submodule", status=status)
    assert finding["source"]["file"] == (name if status == "block" else ".gitmodules")
    write(sandbox.project / "vendor/liba/README", "")
    sandbox.check().one("deps.submodule", status="pass")


def test_an_entry_that_git_does_not_track_is_quiet(sandbox):
    sandbox.git("init", "-q")
    sandbox.write({".gitmodules": GITMODULES, "Makefile": ""})
    sandbox.git("add", ".")
    assert sandbox.git("submodule", "status") == ""
    assert not sandbox.check().select("deps.submodule")
    sandbox.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/liba")
    sandbox.check().one("deps.submodule", status="warn")


def test_an_empty_submodule_leaves_the_library_that_it_stands_in_for(sandbox):
    system = Sysroot(sandbox)
    text = f"{CMAKE}find_package(ZLIB)\nif(NOT ZLIB_FOUND)\n{ADD}endif()\n"
    sandbox.write({".gitmodules": GITMODULES, "CMakeLists.txt": text})
    assert "vendor/liba" in sandbox.check().one("library.", "zlib", "block")["message"]
    write(sandbox.project / "vendor/liba/CMakeLists.txt", "")
    assert not sandbox.check().problems("library.")
    (sandbox.project / "vendor/liba/CMakeLists.txt").unlink()
    system.install("zlib")
    report = sandbox.check()
    assert not report.problems("library.")
    report.one("deps.submodule", status="warn")
