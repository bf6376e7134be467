"""Autoconf projects, with the real autoreconf and configure as the judge."""

import pytest

from support.c_builds import TOOLS, assert_agrees, required_tools, subjects, table
from support.sysroot import Sysroot

CONFIGURE = "{ test -f ../configure || { aclocal && autoconf -o ../configure; }; } && ../configure"
START = "AC_INIT([shop], [1])\nPKG_PROG_PKG_CONFIG\n"
NEED = "PKG_CHECK_MODULES([A], [liba >= 1.2])\n"
TRY = "PKG_CHECK_MODULES([A], [liba], [have=yes], [have=no])\n"
OPTION = "AC_ARG_ENABLE([x], [help], [], [enable_x=%s])\n"

SCRIPT = "#! /bin/sh\n# Guess values for system-dependent variables and create Makefiles.\n"

CASES = {
    "required": (NEED, "liba"),
    "optional": (f"{TRY}dnl {NEED}", ""),
    "option on": (f'{OPTION % "yes"}if test "x$enable_x" = xyes; then\n{NEED}fi', "liba"),
    "option off": (f'{OPTION % "no"}AS_IF([test "$enable_x" != no], [{NEED}])', ""),
    "an argument in several quotes": (f"AS_IF([true], [a=1]\n[{NEED}]\n[b=2])", "liba"),
    "stops by hand": (f"{TRY}test $have = yes || AC_MSG_ERROR([no])", "liba"),
    "true or false": (
        "PKG_CHECK_MODULES(A, liba, have=true, have=false)\nif $have; then :; else exit 1; fi",
        "liba",
    ),
    "tries many in turn": (
        "f=no\n"
        + "".join(
            f"if test $f = no; then PKG_CHECK_MODULES(A{n}, lib{n}, f=yes, f=no); fi\n"
            for n in "abcdefg"
        )
        + "test $f = yes || AC_MSG_ERROR(no)",
        "liba",
    ),
    "gathers its complaints": (
        "m=\n"
        + "".join(
            f'PKG_CHECK_MODULES(A{n}, lib{n}, , m="$m$nl- there is no such {n}")\n'
            for n in "abcdef"
        )
        + 'if test x"$m" != x; then AC_MSG_ERROR($m); fi',
        "liba libb libc libd libe libf",
    ),
    "a macro that may be absent": (
        "m4_ifdef([GTK_DOC_CHECK], [:; m4_ifdef([X], [GTK_DOC_CHECK])])",
        "",
    ),
    "program": ('AC_PATH_PROG(F, frob)\nif test -z "$F"; then AC_MSG_ERROR(no); fi', "frob"),
    "own macro": ("AC_DEFUN([SHOP_NEED], [PKG_CHECK_MODULES(A, $1)])\nSHOP_NEED(libb)", "libb"),
}


@pytest.fixture
def project(sandbox):
    sandbox.link("autoconf", *TOOLS)
    return sandbox


@table(CASES)
def test_agrees_with_configure(project, text, required):
    project.write({"configure.ac": f"{START}{text}\n"})
    assert_agrees(project, f"{CONFIGURE} --srcdir=.", required)


@pytest.mark.parametrize(
    ("files", "tools"),
    [
        ({}, ["autoconf", "automake", "cc", "libtoolize", "make"]),
        ({"configure": SCRIPT}, ["cc", "make"]),
        ({"configure": SCRIPT, "src/a.y": ""}, ["cc", "make", "yacc"]),
        ({"configure": SCRIPT, "src/a.y": "", "src/a.c": ""}, ["cc", "make"]),
    ],
)
def test_generators_are_needed_for_what_is_not_committed(sandbox, files, tools):
    text = "AC_INIT([shop], [1])\nAM_INIT_AUTOMAKE\nLT_INIT\nAC_PROG_YACC\n"
    sandbox.write({"configure.ac": text} | files)
    assert required_tools(sandbox) == tools


@pytest.mark.parametrize(("main", "is_required"), [("src/lib/a.cc", True), ("src/lib/a.c", False)])
def test_a_cxx_compiler_is_required_only_of_a_cxx_project(sandbox, main, is_required):
    sandbox.write({"configure.ac": "AC_INIT([shop], [1])\nAC_PROG_CXX\n", "os/haiku.cc": ""})
    sandbox.write({main: "", "src/lib/b.c": ""})
    assert ("c++" in required_tools(sandbox)) == is_required


def test_no_autoconf_blocks(sandbox):
    sandbox.link(*TOOLS)
    sandbox.write({"configure.ac": "AC_INIT([shop], [1])\n"})
    assert subjects(sandbox.check()) == ["autoconf"]
    sandbox.link("autoconf")
    assert subjects(sandbox.check()) == []


@pytest.mark.parametrize(
    ("text", "blocked"),
    [
        ("AC_SEARCH_LIBS([initscr], [ncursesw ncurses], [], [AC_MSG_ERROR([no])])", ["ncurses"]),
        ("AC_CHECK_HEADERS([zlib.h], , AC_MSG_FAILURE([no]))", ["zlib"]),
        ("AC_CHECK_LIB([z], [inflate])", []),
        ("AX_BOOST_BASE([1.66], [], [AC_MSG_ERROR([no])])", ["libboost"]),
        ("AX_BOOST_BASE([1.66])", []),
        ("AC_SEARCH_LIBS(argp_parse, argp, , AC_MSG_ERROR(no))", []),
        ('AC_PATH_PROG(P, pcre-config)\ntest -n "$P" || exit 1', ["libpcre"]),
        ("AM_CONDITIONAL(A, [true])\nAM_COND_IF(A, [AX_CHECK_ZLIB])", ["zlib"]),
        ("AM_CONDITIONAL(A, [false])\nAM_COND_IF(A, [AX_CHECK_ZLIB])", []),
        ("case $host_os in\n*bsd*) AC_CHECK_LIB(z, inflate, , AC_MSG_ERROR(no));;\nesac", []),
    ],
)
def test_headers_and_link_names(project, text, blocked):
    system = Sysroot(project)
    project.write({"configure.ac": f"{START}{text}\n"})
    assert subjects(project.check(), "library.") == blocked
    system.install(*blocked)
    assert not project.check().problems("library.")


def test_a_link_name_outside_the_catalog_blocks(project):
    system = Sysroot(project)
    project.write({"configure.ac": START + "AC_CHECK_LIB(frob, f, , AC_MSG_ERROR(no))\n"})
    assert "libfrob" in project.check().one("library.missing", status="block")["message"]
    system.binary("libfrob.so")
    assert not project.check().problems("library.")


@pytest.mark.parametrize(
    ("script", "statuses"),
    [
        ("libtoolize --automake || exit 1", ["warn"]),
        ("# libtoolize", []),
        ("grep -q ^LT_INIT configure.ac && libtoolize", []),
    ],
)
def test_a_generator_that_only_the_bootstrap_script_runs_warns(sandbox, script, statuses):
    sandbox.write({"configure.ac": "AC_INIT([shop], [1])\n", "autogen.sh": script})
    assert [each["status"] for each in sandbox.check().select("tool.", "libtoolize")] == statuses
