"""CMake projects, with the real CMake as the judge."""

import re

import pytest

from support.c_builds import TOOLS, assert_agrees, subjects, table
from support.sandbox import system_program
from support.sysroot import Sysroot

CONFIGURE = "rm -rf ../build; cmake -S . -B ../build"
START = "cmake_minimum_required(VERSION 3.16)\nproject(shop NONE)\nfind_package(PkgConfig)\n"
NEED = "pkg_check_modules(A REQUIRED liba)\n"
TRY = "pkg_check_modules(A liba)\n"
STOP = 'message(FATAL_ERROR "no")\n'

CASES = {
    "required": (NEED, "liba"),
    "optional": (TRY, ""),
    "several": ("pkg_check_modules(A REQUIRED IMPORTED_TARGET liba>=1.2 libb)", "liba libb"),
    "any of them": ("pkg_search_module(A REQUIRED liba libb)", "liba"),
    "in comments": (f"# {NEED}#[[\n{NEED}]]", ""),
    "option on": (f'option(X "" ON)\nif(X)\n{NEED}endif()', "liba"),
    "option off": (f'option(X "")\nif(X)\n{NEED}endif()', ""),
    "set before its option": (f'set(X OFF)\noption(X "" ON)\nif(X)\n{NEED}endif()', ""),
    "dependent option": (
        f'include(CMakeDependentOption)\ncmake_dependent_option(X "" ON "WIN32" OFF)\n'
        f"if(X)\n{NEED}endif()",
        "",
    ),
    "another system": (f"if(WIN32)\n{NEED}else()\nfind_program(F frob REQUIRED)\nendif()", "frob"),
    "system by name": (f'if(CMAKE_SYSTEM_NAME MATCHES "BSD|SunOS")\n{NEED}endif()', ""),
    "stops by hand": (f"{TRY}if(NOT A_FOUND)\n{STOP}endif()", "liba"),
    "has a fallback": (f"{TRY}if(NOT A_FOUND)\nadd_library(a INTERFACE)\nendif()", ""),
    "only with another": (f"pkg_check_modules(B libb)\nif(B_FOUND)\n{NEED}endif()", ""),
    "after return": (f"return()\n{NEED}", ""),
    "function not called": (f"function(f)\n{NEED}endfunction()", ""),
    "macro in a loop": (
        "macro(need name)\npkg_check_modules(${name} REQUIRED ${name})\nendmacro()\n"
        "foreach(one liba libb)\nneed(${one})\nendforeach()",
        "liba libb",
    ),
    "program": (f"find_program(F NAMES frob frob2)\nif(NOT F)\n{STOP}endif()", "frob"),
    "if pkg-config is there": (f"if(PKG_CONFIG_FOUND)\n{NEED}endif()", "liba"),
    "linked though optional": (
        "enable_language(C)\npkg_check_modules(A IMPORTED_TARGET liba)\n"
        "add_executable(a a.c)\ntarget_link_libraries(a PkgConfig::A)",
        "liba",
    ),
    "after costly functions": (
        "function(f)\n"
        + "foreach(a 1 2 3 4 5 6)\n" * 4
        + "set(b ${a})\n"
        + "endforeach()\n" * 4
        + "endfunction()\n"
        + "f()\n" * 200
        + NEED,
        "liba",
    ),
    "settled by a later line": (
        f"{TRY}if(A_FOUND)\npkg_check_modules(B REQUIRED libb)\nelse()\n{STOP}endif()",
        "liba libb",
    ),
    "default from a list": (f'set(L "OFF;ON")\nlist(GET L 1 X)\nif(X)\n{NEED}endif()', "liba"),
    "turned off in the cache": (
        f'option(X "" ON)\nset_property(CACHE X PROPERTY VALUE OFF)\nif(X)\n{NEED}endif()',
        "",
    ),
    "subfolder": ("add_subdirectory(sub)", "libsub"),
    "own find module": (
        "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\nfind_package(Own REQUIRED)",
        "libown",
    ),
}


@pytest.fixture
def project(sandbox):
    sandbox.link("cmake", *TOOLS)
    return sandbox


@table(CASES)
def test_agrees_with_cmake(project, text, required):
    project.write(
        {
            "CMakeLists.txt": START + text,
            "a.c": "",
            "sub/CMakeLists.txt": "pkg_check_modules(S REQUIRED libsub)\n",
            "cmake/FindOwn.cmake": "pkg_check_modules(PC libown)\n"
            "include(FindPackageHandleStandardArgs)\n"
            "find_package_handle_standard_args(Own DEFAULT_MSG PC_FOUND)\n",
        }
    )
    assert_agrees(project, CONFIGURE, required)


@pytest.mark.parametrize(("version", "blocked"), [("99.30", ["cmake"]), ("3.10...99.30", [])])
def test_its_minimum_version(project, version, blocked):
    project.write({"CMakeLists.txt": f"cmake_minimum_required(VERSION {version})\nproject(a C)\n"})
    assert subjects(project.check()) == blocked
    assert project.shell(CONFIGURE).returncode == len(blocked)


@pytest.mark.parametrize(("version", "blocked"), [("2.8", ["cmake"]), ("2.8...3.20", [])])
def test_cmake_4_refuses_old_policies(sandbox, version, blocked):
    sandbox.link(*TOOLS)
    sandbox.fake("cmake", "cmake version 4.0.1")
    sandbox.write({"CMakeLists.txt": f"cmake_minimum_required(VERSION {version})\nproject(a C)\n"})
    assert subjects(sandbox.check()) == blocked


def test_a_required_package_blocks_with_its_line_and_package(project):
    system = Sysroot(project)
    project.write({"CMakeLists.txt": START + "find_package(ZLIB REQUIRED)\nfind_package(PNG)\n"})
    finding = project.check().one("library.")
    assert (finding["status"], finding["subject"]) == ("block", "zlib")
    assert finding["source"] == {"file": "CMakeLists.txt", "line": 4}
    system.install("zlib")
    assert not project.check().problems("library.")


def test_a_package_outside_the_catalog_blocks(project):
    system = Sysroot(project)
    project.write({"CMakeLists.txt": START + "find_package(Frob REQUIRED)\n"})
    assert subjects(project.check(), "library.") == ["Frob"]
    system.cmake_package("Frob")
    assert not project.check().problems("library.")


def test_a_package_that_the_build_downloads_is_quiet(project):
    Sysroot(project)
    fetch = "FetchContent_Declare(ZLIB URL a.zip OVERRIDE_FIND_PACKAGE)\n"
    project.write({"CMakeLists.txt": START + fetch + "find_package(ZLIB REQUIRED)\n"})
    assert not project.check().problems("library.")


def test_doubt_warns(project):
    Sysroot(project)
    text = "try_compile(OK . a.c)\nif(OK)\nfind_package(ZLIB REQUIRED)\nendif()\n"
    project.write({"CMakeLists.txt": START + text})
    assert project.check().one("library.")["status"] == "warn"


LINKS = "add_executable(a a.c)\ntarget_link_libraries(a PRIVATE m png)\n"


@pytest.mark.parametrize(
    ("text", "blocked"),
    [
        (LINKS, ["libpng"]),
        (LINKS + "add_library(png png.c)", []),
        (LINKS + "link_directories(lib)", []),
        ("find_package(X11 REQUIRED COMPONENTS Xrandr)", ["x11", "xrandr"]),
        (f"find_package(X11 REQUIRED)\nif(NOT X11_Xi_INCLUDE_PATH)\n{STOP}endif()", ["x11", "xi"]),
        ("find_path(A unzip.h PATH_SUFFIXES minizip REQUIRED)", ["minizip"]),
        ("find_path(A zip.h PATH_SUFFIXES minizip REQUIRED)", ["minizip"]),
    ],
)
def test_other_ways_to_name_a_library(project, text, blocked):
    system = Sysroot(project)
    project.write({"CMakeLists.txt": START + text})
    assert subjects(project.check(), "library.") == blocked
    system.install(*blocked)
    assert not project.check().problems("library.")


@pytest.mark.parametrize(("major", "blocked"), [(9, []), (99, ["c++"])])
def test_the_oldest_compiler_that_it_accepts(project, major, blocked):
    if not re.search(r"g\+\+-\d+$", str(system_program("c++").resolve())):
        pytest.skip("c++ is not a distribution's GCC")
    text = f"if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS {major}.0)\n{STOP}endif()"
    project.write({"CMakeLists.txt": f"{START}enable_language(CXX)\n{text}"})
    assert subjects(project.check()) == blocked
    assert project.shell(CONFIGURE).returncode == len(blocked)


@pytest.mark.parametrize(
    ("settings", "status"), [("", "block"), ("[tool.scikit-build]\ncmake.args = ['-DA=1']", "warn")]
)
def test_a_python_package_that_cmake_builds(project, settings, status):
    Sysroot(project)
    backend = (
        "requires = ['scikit-build-core', 'pybind11']\nbuild-backend = 'scikit_build_core.build'"
    )
    text = "find_package(pybind11 CONFIG REQUIRED)\nfind_package(ZLIB REQUIRED)\n"
    project.write({"pyproject.toml": f"[build-system]\n{backend}\n{settings}\n"})
    project.write({"CMakeLists.txt": START + text})
    finding = project.check().one("library.")
    assert (finding["subject"], finding["status"]) == ("zlib", status)


def test_a_find_module_may_seek_any_header_of_its_library(project):
    Sysroot(project)
    module = "find_path(I SDL_version.h)\nfind_package_handle_standard_args(SDL2 DEFAULT_MSG I)\n"
    text = "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\nfind_package(SDL2 REQUIRED)\n"
    project.write({"CMakeLists.txt": START + text, "FindSDL2.cmake": module})
    assert subjects(project.check(), "library.") == ["sdl2"]
