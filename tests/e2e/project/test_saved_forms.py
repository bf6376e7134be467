"""A build file gives the same needs however an editor saved it."""

import pytest

CRATE = {"Cargo.toml": '[package]\nname = "a"\n'}
GRADLE = {"build.gradle": "sourceCompatibility = level\n"}
WRAPPER = {"build.gradle": "", "gradlew": "#!/bin/sh\n"}

# The file, its text, the files beside it, and a need that only it gives.
SAMPLES = [
    ("src/main.rs", "#![feature(test)]\n", CRATE, ("rust-nightly", None)),
    (
        "build.rs",
        '// A probe.\nfn main() { pkg_config::probe_library("zlib").unwrap(); }\n',
        CRATE,
        ("zlib", None),
    ),
    ("gradle.properties", "level=21\na=b\n", GRADLE, ("java", "21")),
    ("gradle/gradle-daemon-jvm.properties", "toolchainVersion=21\na=b\n", GRADLE, ("java", "21")),
    (
        "gradle/wrapper/gradle-wrapper.properties",
        "distributionUrl=a/gradle-8.6-bin.zip\na=b\n",
        WRAPPER,
        ("java", "8 - 21"),
    ),
    ("CMakeLists.txt", "project(a C)\nfind_package(Shop REQUIRED)\n", {}, ("Shop", None)),
    ("meson.build", "project('a', 'c')\ndependency('shop')\n", {}, ("shop", None)),
    ("configure.ac", "AC_INIT(a, 1)\nPKG_CHECK_MODULES(A, shop)\n", {}, ("shop", None)),
    ("a.c", "#include <png.h>\n", {"Makefile": "a: a.c\n"}, ("libpng", None)),
    (
        "Makefile",
        "include a.mk\na: a.c\n\tcc a.c $(LIBS)\n",
        {"a.c": "", "a.mk": "LIBS = `pkg-config --libs shop`\n"},
        ("shop", None),
    ),
    ("mix.exs", 'def project, do: [elixir: "1.16.0"]\n', {}, ("elixir", "1.16.0")),
]

FORMS = {
    "plain": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("name", "text", "beside", "need"), SAMPLES, ids=[s[0] for s in SAMPLES])
def test_the_need_is_found(sandbox, name, text, beside, need, form):
    sandbox.write(beside | {name: FORMS[form](text)})
    assert need in [(one["subject"], one["constraint"]) for one in sandbox.needs()]


def test_an_npmrc_whose_lines_end_in_cr_is_read(sandbox):
    sandbox.write({"package.json": {}, ".npmrc": b"# Ours.\r//h/:_authToken=${TOKEN}\r"})
    assert sandbox.check().one("installer.variable", "TOKEN")["source"]["line"] == 2


def test_a_lockfile_whose_lines_end_in_cr_is_refused_with_the_cause(sandbox):
    sandbox.write({"Gemfile": "", "Gemfile.lock": b"GEM\r  specs:\r    pg (1.5.0)\r"})
    assert "CR alone" in sandbox.check().one("project.malformed", "Gemfile.lock")["message"]
