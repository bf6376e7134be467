"""Libraries that only the sources name, and whether the build compiles those sources."""

import pytest

from support.c_builds import TOOLS, subjects
from support.sysroot import Sysroot

ZLIB = "#include <zlib.h>\n"
MAKEFILE = "shop: a.c\n\t$(CC) -o $@ $^\n"
CMAKE = "project(shop C)\nadd_executable(shop %s a.c)\n"
CONFIGURE = {"configure.ac": "AC_INIT([shop], [1])\n"}
AUTOMAKE = "bin_PROGRAMS = a-shop\na_shop_SOURCES = b.c c.c d.c\n"
MESON = {"meson.build": "project('shop', 'c')\n", "b.c": ZLIB, "c.c": ZLIB}
OTHERS = {"b.c": "", "c.c": "", "d.c": ""}


def zlib_status(sandbox, files):
    """Without zlib; with it, nothing is said."""
    system = Sysroot(sandbox)
    sandbox.link(*TOOLS)
    sandbox.write(files)
    statuses = [finding["status"] for finding in sandbox.check().problems("library.")]
    system.install("zlib")
    assert not sandbox.check().problems("library.")
    return " ".join(statuses)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (ZLIB, "block"),
        ("\ufeff#include <zlib.h>\r\nint a;", "block"),
        ('#include "zlib.h"', "block"),
        ('#include "shop.h"\n', "block"),
        (f"#ifdef _WIN32\n#include <windows.h>\n#else\n{ZLIB}#endif\n", "block"),
        (f"#if A\n{ZLIB}#elif B\n{ZLIB}#else\n{ZLIB}#endif\n", "block"),
        (f"#if A\n{ZLIB}#elif B\n{ZLIB}#endif\n", ""),
        (f"#ifndef NO_ZLIB_H\n{ZLIB}#endif\n", ""),
        (f"#if defined(__linux__) && A\n{ZLIB}#endif\n", ""),
        (f"#if 0\n{ZLIB}#endif\n", ""),
        (f"/* Use it so:\n{ZLIB}*/\n", ""),
        ("#if A\n" * 2000 + ZLIB, ""),
    ],
    ids=range(12),
)
def test_what_a_compiled_source_includes(sandbox, text, status):
    header = f'#ifndef SHOP\n#define SHOP\n#include "shop.h"\n{ZLIB}#endif\n'
    files = {"Makefile": MAKEFILE, "a.c": text.encode(), "shop.h": header}
    assert zlib_status(sandbox, files) == status


BUILDS = {
    "substitution": ({"Makefile": "S = a.c\nshop: $(S:.c=.o)\n"}, "block"),
    "wildcard": ({"Makefile": "shop: $(patsubst %.c,%.o,$(wildcard *.c))\n"}, "block"),
    "objects elsewhere": (
        {"Makefile": "shop: $(addprefix o/,$(addsuffix .o,a))\no/%.o: ./%.c\n"},
        "block",
    ),
    "another goal": ({"Makefile": "shop: b.o c.o d.o\nextra: a.o\n"}, ""),
    "unknown sources": ({"Makefile": "shop: $(shell ./list)\n"}, "warn"),
    "most sources": ({"Makefile": "shop: $(shell ./list)\n", "b.c": ZLIB, "c.c": ZLIB}, "block"),
    "bundled": ({"Makefile": MAKEFILE, "deps/z/zlib.h": ""}, ""),
    "generated": ({"Makefile": MAKEFILE, "zlib.h.in": ""}, ""),
    "archived": ({"Makefile": MAKEFILE, "deps/zlib-1.3.tar.gz": ""}, ""),
    "downloaded": ({"Makefile": MAKEFILE + "\t./get https://example.com/z\n"}, "warn"),
    "automake": ({**CONFIGURE, "Makefile.am": AUTOMAKE + "a_shop_SOURCES += a.c\n"}, "block"),
    "automake option": (
        {**CONFIGURE, "Makefile.am": AUTOMAKE + "if Z\na_shop_SOURCES += a.c\nendif\n"},
        "",
    ),
    "template": ({**CONFIGURE, "Makefile.in": "shop: @EXTRA@ a.o\n"}, "block"),
    "template without it": ({**CONFIGURE, "Makefile.in": "shop: @EXTRA@ b.o c.o d.o\n"}, ""),
    "main and configure agree": (
        {"configure.ac": "AC_INIT\nAC_CHECK_LIB(z, inflate)\n", "main.c": ZLIB},
        "block",
    ),
    "script": ({"configure": "", "Makefile.in": "shop: $(MORE) b.o c.o d.o\n"}, "warn"),
    "meson": (MESON, "block"),
    "meson wrap": ({**MESON, "subprojects/zlib.wrap": ""}, ""),
    "a wrap that make ignores": ({"Makefile": MAKEFILE, "subprojects/zlib.wrap": ""}, "block"),
    "cmake": ({"CMakeLists.txt": CMAKE % ""}, "block"),
    "cmake extra": ({"CMakeLists.txt": CMAKE % "EXCLUDE_FROM_ALL"}, ""),
    "cmake download": ({"CMakeLists.txt": CMAKE % "" + "FetchContent_Declare(z)\n"}, ""),
}


@pytest.mark.parametrize(("files", "status"), BUILDS.values(), ids=BUILDS.keys())
def test_whether_the_source_is_compiled(sandbox, files, status):
    assert zlib_status(sandbox, {"a.c": ZLIB, **OTHERS, **files}) == status


def test_a_header_that_several_versions_have(sandbox):
    Sysroot(sandbox)
    sandbox.write({"Makefile": MAKEFILE + "LDLIBS = -lfuse3\n", "a.c": "#include <fuse.h>\n"})
    assert subjects(sandbox.check(), "library.") == ["fuse3"]


@pytest.mark.parametrize(("folder", "blocked"), [("sqlite", []), ("shop", ["sqlite3"])])
def test_a_library_does_not_need_itself(sandbox, folder, blocked):
    Sysroot(sandbox)
    sandbox.write({f"{folder}/Makefile": MAKEFILE, f"{folder}/a.c": '#include "sqlite3.h"\n'})
    assert subjects(sandbox.check(folder), "library.") == blocked


@pytest.mark.parametrize(("search", "missing"), [("find_library(J NAMES json-c)\n", 1), ("", 0)])
def test_a_header_without_its_folder_is_of_the_library_that_is_sought(sandbox, search, missing):
    Sysroot(sandbox)
    sandbox.link(*TOOLS)
    sandbox.write({"CMakeLists.txt": CMAKE % "" + search, "a.c": "#include <json.h>\n"})
    assert len(sandbox.check().select("library.missing", "json-c", "block")) == missing
