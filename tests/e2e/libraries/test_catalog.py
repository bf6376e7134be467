"""The tables of libraries, tools and dependencies agree with each other."""

import collections
import re

from support.catalog import catalog
from support.sandbox import REPOSITORY
from support.sysroot import library_files


def dependency_rows():
    return [row for table in catalog()["dependencies"].values() for row in table]


def named(*fields):
    """Each name in these fields of the dependencies' rows, with `a|b` taken apart."""
    lists = [row[field] for row in dependency_rows() for field in fields]
    return {name for words in lists for word in words for name in word.split("|")}


def test_every_table_of_dependencies_is_held_to_this():
    headers = "".join(path.read_text() for path in REPOSITORY.glob("src/catalog/dependencies/*.h"))
    tables = re.findall(r"extern const KnownDependency (\w+)", headers)
    assert set(tables) == set(catalog()["dependencies"])


def test_enough_are_covered():
    assert len(catalog()["libraries"]) >= 200
    assert len(named("names")) >= 200


def test_dependencies_name_only_libraries_of_the_catalog():
    rows = {name: row for row in catalog()["libraries"] for name in [row["name"], *row["modules"]]}
    assert named("libraries", "loads") - set(rows) == set()
    assert [name for name in named("loads") if not rows[name]["links"]] == []


def test_dependencies_name_only_tools_of_the_catalog():
    tools = {name for row in catalog()["tools"] for name in [row["name"], *row["other_names"]]}
    words = [word for row in dependency_rows() for word in row["tools"] + row["programs"]]
    # A fix installs the first of several. PHP's extensions and npm's builder are their files' own.
    firsts = {word.split("|")[0] for word in words if not word.startswith("ext-")}
    assert firsts - tools <= {"node-gyp"}
    assert named("systems") <= {"linux", "macos", "windows"}


def test_no_name_stands_for_two_libraries():
    counts = collections.Counter()
    for row in catalog()["libraries"]:
        counts.update(("module", name) for name in [row["name"], *row["modules"]])
        counts.update(("cmake", name.lower()) for name in row["cmake"])
        counts.update(("link", name) for name in row["links"])
        counts.update({("header", name.rpartition(":")[2]) for name in row["headers"]})
    assert [name for name, count in counts.items() if count > 1] == []


def test_each_library_can_be_found_and_installed():
    for row in catalog()["libraries"]:
        assert row["has_module"] or row["headers"] or row["links"] or row["cmake"], row
        assert row["apt-get"] and row["dnf"], row
        assert not (row["is_linux_only"] and row["is_in_sdk"]), row


def test_the_sysroot_reads_the_same_rows():
    assert set(library_files()) == {row["name"] for row in catalog()["libraries"]}
