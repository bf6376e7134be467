"""Files that are each within their limit cannot add up to a check without end."""

import pytest

from support.toolchain import install

LARGE = 3_900_000
CRATE = '[package]\nname = "a"\nversion = "1.0.0"\n'
CMAKE_PACKAGE = '[build-system]\nbuild-backend = "scikit_build_core.build"\n[project]\nname = "a"\n'


def numbered(text, count):
    return "".join(text.replace("@", str(number)) for number in range(count))


def in_parts(count, files):
    return {f"apps/{number}/{name}": files[name] for number in range(count) for name in files}


def stops(sandbox):
    """The files at which reading stopped."""
    sandbox.git("init", "-q")
    skipped = sandbox.check().select("project.skipped")
    return [one["subject"] for one in skipped if "a whole project" in one["message"]]


@pytest.mark.parametrize(("count", "expected"), [(10, 0), (14, 1)])
def test_the_sizes_of_manifests_add_up(sandbox, count, expected):
    sandbox.write({"large": "#" * LARGE, "main.tf": ""})
    for number in range(count):
        (sandbox.project / f"{number}.tf").symlink_to("large")
    assert len(stops(sandbox)) == expected


@pytest.mark.parametrize(("count", "expected"), [(7, []), (9, ["apps/7/Cargo.lock"])])
def test_the_sizes_of_lockfiles_add_up(sandbox, count, expected):
    sandbox.write(in_parts(count, {"Cargo.toml": CRATE}))
    with open(sandbox.project / "large", "wb") as large:
        large.truncate(55_000_000)
    for number in range(count):
        (sandbox.project / f"apps/{number}/Cargo.lock").symlink_to("../../large")
    assert stops(sandbox) == expected


COSTLY = {
    "memory": lambda: in_parts(5, {"package.json": '{"a": [' + "1," * (LARGE // 2) + "1]}"}),
    "cargo members": lambda: (
        in_parts(200, {"Cargo.toml": CRATE})
        | {
            "Cargo.toml": "[workspace]\nmembers = ["
            + '"apps/*",' * 2000
            + "]\nexclude = ["
            + numbered('"x@",', 2000)
            + "]"
        }
    ),
    "cargo features": lambda: {
        "Cargo.toml": CRATE
        + '[dependencies]\nd = "1"\n[features]\ndefault = ['
        + numbered('"f@",', 200)
        + "]\n"
        + numbered("f@ = [" + '"d/x",' * 2000 + "]\n", 200)
    },
    "cargo edges": lambda: {
        "Cargo.toml": CRATE + "[dependencies]\n" + numbered('d@ = "1"\n', 2000),
        "Cargo.lock": CRATE.replace("[package]", "[[package]]")
        + "dependencies = [\n"
        + '"b",\n' * 100_000
        + "]\n",
    },
    "build.rs": lambda: {"Cargo.toml": CRATE, "build.rs": "fn " * 80_000},
    "maven": lambda: in_parts(
        8,
        {
            "pom.xml": "<project><dependencyManagement><dependencies>"
            + "<dependency/>" * 2000
            + "</dependencies></dependencyManagement><dependencies>"
            + "<dependency><artifactId>lombok</artifactId></dependency>" * 2000
            + "</dependencies></project>"
        },
    ),
    "cgo": lambda: (
        {"go.mod": "module a.test/a\n"}
        | {
            f"{name}.go": "package a\n/*\n" + "#include <a>\n" * 30_000 + '*/\nimport "C"\n'
            for name in "ab"
        }
    ),
    "mix.exs": lambda: {"mix.exs": numbered("elixir: &a@\n", 30_000).replace("&", "@")},
    "submodules": lambda: {
        "setup.py": "b " + "a/" * 500_000,
        ".gitmodules": '[submodule "v"]\npath = ' + "a/" * 1500 + "b\n",
    },
    "cmake": lambda: in_parts(
        6,
        {
            "pyproject.toml": CMAKE_PACKAGE,
            "CMakeLists.txt": numbered("find_package(A@)\n", 15_000),
        },
    ),
    "make": lambda: {
        "a.c": "",
        "Makefile": "all:\n" + numbered("\t$(MAKE) -C s goal@\n", 5000),
        "s/Makefile": "#" * LARGE,
    },
}


@pytest.mark.parametrize("name", COSTLY)
def test_what_is_costly_to_follow_is_given_up_and_named(sandbox, name):
    sandbox.write(COSTLY[name]())
    (file,) = stops(sandbox)
    assert (sandbox.project / file).exists()


def test_one_folder_of_go_sources_counts_under_each_of_its_names(sandbox):
    imports = numbered('import "a.test/a/link@"\n', 500)
    sandbox.write({"go.mod": "module a.test/a\n", "a.go": "package a\n" + imports})
    sandbox.write({"z/z.go": "//" + "a" * 500_000 + "\npackage z\n"})
    for number in range(500):
        (sandbox.project / f"link{number}").symlink_to("z")
    (file,) = stops(sandbox)
    assert file.endswith("/z.go")


def test_a_variable_on_every_line_of_an_npmrc_is_named_once(sandbox):
    install(sandbox, "node", "22.0.0")
    sandbox.write({"package.json": {}, ".npmrc": "//h/:_authToken=${A}\n" * 45_000})
    assert sandbox.check().one("installer.variable")["subject"] == "A"


def test_a_member_whose_name_no_folder_can_have_holds_no_manifests(sandbox):
    sandbox.write({"settings.gradle": f"include '{'a' * 5000}'"})
    report = sandbox.check()
    assert report.data["project"]["types"] == ["java"]
    assert not report.select("project.unreadable")
