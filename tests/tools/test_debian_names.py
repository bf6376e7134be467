"""Every apt name in the catalogs, and each file that it should supply, against Debian's index."""

import platform
import re

import pytest

from support.catalog import catalog
from support.debian_index import DebianIndex

# Packages make these links as they are installed, so the index has only what they lead to.
ALTERNATIVES = {
    "blas.pc": "blas-netlib.pc",
    "cblas.h": "cblas-netlib.h",
    "hdf5.pc": "hdf5-serial.pc",
    "lapack.pc": "lapack-netlib.pc",
    "aclocal": "aclocal-1.16",
    "automake": "automake-1.16",
    "c++": "g++",
    "cc": "gcc",
    "convert": "convert-im6.q16",
    "gnuplot": "gnuplot-qt",
    "identify": "identify-im6.q16",
    "php": "php8.2",
    "yacc": "bison.yacc",
}
# The catalog's package for each only depends on this one, which has the program's own version.
VERSIONED_PACKAGES = {
    "clang": "clang-14",
    "go": "golang-1.19-go",
    "java": "openjdk-17-jdk",
    "php": "php8.2-cli",
    "ruby": "ruby3.1",
}


def real_name(name):
    return ALTERNATIVES.get(name, name)


@pytest.fixture(scope="module")
def debian():
    return DebianIndex()


def library_faults(debian, row):
    """What a row says of Debian that is not so."""
    yield from (
        f"no package {name}"
        for name in row["apt-get"] + row["loaded"]
        if name not in debian.depends
    )
    files = "\n".join(debian.supplied_by(row["apt-get"])) + "\n"
    for module in [row["name"]] * row["has_module"] + row["modules"]:
        if f"/pkgconfig/{real_name(f'{module}.pc')}\n" not in files:
            yield f"no {module}.pc"
    headers = [real_name(header).replace(":", "/") for header in row["headers"]]
    if headers and not re.search(rf"/include/([\w-]+-linux-\w+/)?{re.escape(headers[0])}\n", files):
        yield f"no {headers[0]}"
    for link in row["links"][:1]:
        if not re.search(rf"/lib{re.escape(link)}\.(so|a)\n", files):
            yield f"nothing for -l{link}"
        loaded = "\n".join(path for name in row["loaded"] for path in debian.files[name])
        if row["loaded"] and not re.search(rf"/lib{re.escape(link)}(-\d.*)?\.so", loaded):
            yield f"{row['loaded'][0]} has no lib{link}.so"


def tool_faults(debian, row):
    yield from (f"no package {name}" for name in row["apt-get"] if name not in debian.depends)
    names = {row["name"], *row["other_names"], real_name(row["name"])}
    files = "\n".join(debian.supplied_by(row["apt-get"], depth=3))
    programs = re.findall(r"/(?:s?bin|games)/(.*)", files)
    if row["apt-get"] and not names.intersection(programs):
        yield f"no program in {row['apt-get']}"


def test_each_library_package_supplies_its_files(debian):
    rows = catalog()["libraries"]
    assert [(row["name"], fault) for row in rows for fault in library_faults(debian, row)] == []


def test_each_tool_package_supplies_its_program(debian):
    rows = catalog()["tools"]
    assert [(row["name"], fault) for row in rows for fault in tool_faults(debian, row)] == []


def test_each_package_that_a_managers_build_needs_exists(debian):
    names = {name for row in catalog()["prerequisites"].values() for name in row}
    assert "libyaml-dev" in names
    assert names - set(debian.depends) == set()


def has_debians_version(debian, row):
    """Security updates raise the third number, so ours may be behind in that alone."""
    package = VERSIONED_PACKAGES.get(row["name"], row["apt-get"][0])
    ours, real = (
        [int(number) for number in version.split(".")]
        for version in (row["in_debian_12"], debian.versions[package])
    )
    return ours[:2] == real[:2] and ours <= real


def test_each_version_is_debians(debian):
    if platform.freedesktop_os_release().get("VERSION_ID") != "12":
        pytest.skip("this is not Debian 12")
    rows = [row for row in catalog()["tools"] if row["in_debian_12"]]
    assert [row["name"] for row in rows if not has_debians_version(debian, row)] == []
    assert not has_debians_version(debian, rows[0] | {"in_debian_12": "18.0.0"})


def test_each_packaged_tool_that_takes_a_range_has_a_version():
    rows = [row for row in catalog()["tools"] if row["takes_ranges"] and row["apt-get"]]
    # Debian numbers Cargo's package 0.66, and a project's range is on rustc.
    assert [row["name"] for row in rows if not row["in_debian_12"]] == ["cargo"]


def test_wrong_rows_are_noticed(debian):
    zlib = next(row for row in catalog()["libraries"] if row["name"] == "zlib")
    wrong = zlib | {"apt-get": ["libyaml-dev"], "loaded": ["libz0"]}
    assert len(list(library_faults(debian, wrong))) == 5
    yarn = {"name": "yarnpkg", "other_names": [], "apt-get": ["cmdtest"]}
    assert list(tool_faults(debian, yarn)) == ["no program in ['cmdtest']"]
