"""Elixir, Dart, Flutter, Swift, Zig, Terraform, and kinds of project that are not read.
tests/tools/test_ecosystems.py compares the verdicts with the real tools."""

import pytest

from support.sandbox import write
from support.toolchain import (
    assume_absent,
    check_bare,
    outcome,
    put_first_on_path,
    started_programs,
    verdict,
)


def mix(settings, top=""):
    return {"mix.exs": f"defmodule A.MixProject do\n{top}\n  def project, do: [{settings}]\nend\n"}


def pubspec(sdk, more=""):
    return {"pubspec.yaml": f"name: shop\nenvironment:\n  sdk: '{sdk}'\n{more}"}


def zon(fields):
    return {"build.zig": "", "build.zig.zon": f".{{\n{fields}\n}}\n"}


def terraform(line):
    return {"main.tf": "", "versions.tf": f"terraform {{\n  {line}\n}}\n"}


FLUTTER = "dependencies:\n  flutter:\n    sdk: flutter\n"
ANSWERS = {
    "elixir": "Erlang/OTP 26 [erts-14.2]\n\nElixir {} (compiled with Erlang/OTP 26)",
    "swift": "swift-driver version: 1.90.11 Apple Swift version {} (swiftlang-5.10.0.13)",
    "zig": "{}",
    "terraform": "Terraform v{}",
    "tofu": "OpenTofu v{}",
}
# Files, the program, and for each of its versions the status.
CASES = [
    (mix('elixir: "~> 1.15"'), "elixir", {"1.14.5": "block", "1.18.1": "pass"}),
    (mix('elixir: "~> 1.15.2"'), "elixir", {"1.15.7": "pass", "1.16.0": "block"}),
    (mix("elixir: @least", '@least "~> 1.16"'), "elixir", {"1.15.0": "block", "1.16.0": "pass"}),
    (mix('elixir: ">= 1.14.0 and < 1.17.0"'), "elixir", {"1.16.0": "pass", "1.17.0": "block"}),
    (
        mix('elixir: "~> 1.14.1 or ~> 1.16"'),
        "elixir",
        {"1.14.3": "pass", "1.15.0": "block", "1.18.0": "pass"},
    ),
    (
        {"Package.swift": "// swift-tools-version: 5.9\r\n"},
        "swift",
        {"5.8.1": "block", "5.10": "pass"},
    ),
    (
        {
            "Package.swift": "// swift-tools-version:6.0\n",
            "Package@swift-5.8.swift": "// swift-tools-version:5.8\n",
        },
        "swift",
        {"5.7": "block", "5.8.1": "pass"},
    ),
    (
        zon('.minimum_zig_version = "0.14.0",'),
        "zig",
        {"0.13.0": "block", "0.14.1": "pass", "0.15.2": "warn"},
    ),
    (zon(".name = .shop,"), "zig", {"0.13.0": "block", "0.15.2": "pass"}),
    (zon('.name = "shop",'), "zig", {"0.13.0": "pass", "0.15.2": "block"}),
    (
        terraform('required_version = ">= 1.5, != 1.6.0, < 2.0"'),
        "terraform",
        {"1.4.7": "block", "1.6.0": "block", "1.9.0": "pass"},
    ),
    (terraform('required_version = "~> 1.5.0"'), "terraform", {"1.5.7": "pass", "1.6.0": "block"}),
    (terraform('// required_version = "9"'), "terraform", {"1.5.7": "pass"}),
    (terraform('required_version = ">= 1.8"'), "tofu", {"1.7.0": "block", "1.8.0": "pass"}),
    ({"main.tf": "", ".terraform-version": "1.5.7\n"}, "terraform", {"1.9.0": "warn"}),
]


@pytest.mark.parametrize(("files", "program", "statuses"), CASES)
def test_the_version_is_compared(sandbox, files, program, statuses):
    sandbox.write(files)
    for version, status in statuses.items():
        sandbox.fake(program, ANSWERS[program].format(version))
        assert verdict(check_bare(sandbox), program)["status"] == status, version


@pytest.mark.parametrize(
    ("files", "kind", "program"),
    [
        (mix(""), "elixir", "elixir"),
        (pubspec("^3.0.0"), "dart", "dart"),
        (pubspec("^3.0.0", FLUTTER), "flutter", "flutter"),
        ({"Package.swift": ""}, "swift", "swift"),
        ({"build.zig": ""}, "zig", "zig"),
        ({"main.tf": ""}, "terraform", "terraform"),
        ({"main.tofu": ""}, "terraform", "tofu"),
    ],
)
def test_the_program_is_needed_even_beside_a_dockerfile(sandbox, files, kind, program):
    sandbox.write({**files, "Dockerfile": "FROM scratch\n"})
    sandbox.link("git")
    report = check_bare(sandbox)
    assert kind in report.data["project"]["types"]
    blocked = {finding["subject"] for finding in report.select(status="block")}
    assert blocked - {"erl"} == {program}


@pytest.mark.parametrize("file", ["main.tf", "build.zig", "Package.swift"])
def test_beside_a_language_they_only_warn(sandbox, file):
    sandbox.write({file: "", "go.mod": "module shop\n"})
    blocked = {finding["subject"] for finding in sandbox.check().select(status="block")}
    assert blocked <= {"go", "git"}


def test_a_locked_package_with_native_code_needs_a_compiler_until_it_is_built(sandbox):
    entry = '  "{}": {{:hex, :a, "3.0.0", "ab", [:make, :mix], [{}], "hexpm", "cd"}},\n'
    helper = '{{:{0}, "~> 0.1", [hex: :{0}, repo: "hexpm", optional: false]}}'

    def tools(name, needs):
        sandbox.write(
            {**mix(""), "mix.lock": "%{\n" + entry.format(name, helper.format(needs)) + "}"}
        )
        return {need["subject"] for need in sandbox.needs() if need.get("reason") == name}

    assert tools("bcrypt_elixir", "elixir_make") == {"cc", "make"}
    assert tools("bcrypt_elixir", "cc_precompiler") == set()
    assert tools("jason", "decimal") == set()
    (sandbox.project / "_build/dev/lib/bcrypt_elixir/ebin").mkdir(parents=True)
    assert tools("bcrypt_elixir", "elixir_make") == set()


def install_flutter(sandbox, flutter, dart):
    """Its scripts download and build when they start, so only its files are at hand."""
    home = sandbox.root / "flutter"
    for name in ("flutter", "dart"):
        sandbox.script(name, "exit 1", home / "bin")
    write(home / "bin/cache/flutter.version.json", {"frameworkVersion": flutter})
    write(home / "bin/cache/dart-sdk/version", f"{dart}\n")
    put_first_on_path(sandbox, home / "bin")


@pytest.mark.parametrize(
    ("sdk", "status"),
    [
        ("^3.4.0", "pass"),
        ("^3.6.0", "block"),
        (">=2.12.0 <3.0.0", "pass"),
        (">=2.7.0 <3.0.0", "block"),
    ],
)
def test_flutters_dart_is_read_and_never_run(sandbox, sdk, status):
    install_flutter(sandbox, "3.24.3", "3.5.3")
    sandbox.write(pubspec(sdk, FLUTTER))
    report, started = started_programs(sandbox)
    assert (verdict(report, "dart")["status"], verdict(report, "dart")["found"]) == (
        status,
        "3.5.3",
    )
    assert not [program for program in started if "flutter" in str(program)]


@pytest.mark.parametrize(
    ("files", "status"),
    [
        (pubspec("^3.0.0", "  flutter: '>=3.27.0'\n"), "block"),
        (pubspec("^3.0.0", "  flutter: '>=3.0.0 <3.1.0'\n"), "pass"),
        ({"pubspec.lock": 'sdks:\n  flutter: ">=3.27.0"\n'}, "warn"),
        ({".fvmrc": {"flutter": "3.27.1"}}, "warn"),
    ],
)
def test_flutters_version(sandbox, files, status):
    install_flutter(sandbox, "3.24.3", "3.5.3")
    sandbox.write({**pubspec("^3.0.0", FLUTTER), **files})
    finding = verdict(sandbox.check(), "flutter")
    assert finding["status"] == status
    assert status != "block" or finding["fix"] == ["flutter upgrade"]


@pytest.mark.parametrize(
    ("files", "kind", "program"),
    [
        ({"shop.cabal": ""}, "haskell", "cabal"),
        ({"build.sbt": ""}, "scala", "sbt"),
        ({"DESCRIPTION": "Package: shop\n"}, "r", "Rscript"),
        ({"Project.toml": ""}, "julia", "julia"),
        ({"dune-project": ""}, "ocaml", "opam"),
        ({"MODULE.bazel": ""}, "bazel", "bazel"),
        ({"flake.nix": ""}, "nix", "nix"),
    ],
)
def test_an_unread_kind_has_its_program_looked_up_and_is_never_plainly_ready(
    sandbox, files, kind, program
):
    assume_absent(program)
    sandbox.write(files)
    sandbox.link("git")
    sandbox.fake("java", 'openjdk version "21.0.2" 2024-01-16')
    assert outcome(verdict(sandbox.check(), program)) == ("block", "tool.missing")
    sandbox.script(program, "exit 1")
    report = sandbox.check()
    assert report.data["project"]["types"] == [kind]
    assert report.problems() == [report.one("project.unchecked", kind, "warn")]


def test_an_unread_language_beside_a_read_one_warns(sandbox):
    assume_absent("sbt")
    sandbox.write({"go.mod": "module shop\n", "build.sbt": ""})
    report = sandbox.check()
    report.one("project.unchecked", "scala")
    assert verdict(report, "sbt")["status"] == "warn"


@pytest.mark.parametrize(
    ("envrc", "wants_nix"),
    [("dotenv\r\nuse flake\r\n", True), ("# use flake\nif has nix; then\n  use nix\nfi\n", False)],
)
def test_a_project_that_always_enters_a_nix_shell_wants_nix(sandbox, envrc, wants_nix):
    assume_absent("nix")
    sandbox.write({"go.mod": "module shop\n", "flake.nix": "", ".envrc": envrc})
    found = [(each["status"], each["source"]) for each in sandbox.check().select(subject="nix")]
    assert found == [("warn", {"file": ".envrc", "line": 2})] * wants_nix


def test_an_unread_kind_is_spelled_as_its_makers_do(sandbox):
    sandbox.write({"dune-project": ""})
    assert "OCaml\n" in sandbox.run("check", "--format", "text").stdout


@pytest.mark.parametrize("files", [{"flake.nix": ""}, {"WORKSPACE": ""}, {"DESCRIPTION": "A shop"}])
def test_another_way_to_build_a_read_language_is_quiet(sandbox, files):
    sandbox.write({"go.mod": "module shop\n", **files})
    report = sandbox.check()
    assert report.data["project"]["types"] == ["go"]
    assert {finding["subject"] for finding in report.problems()} <= {"go", "git"}


def test_a_lone_makefile_is_not_understood(sandbox):
    sandbox.write({"Makefile": "all:\n", "shop.f90": ""})
    sandbox.link("git", "make")
    report = sandbox.check()
    assert report.problems() == [report.one("project.unchecked", status="warn")]
    sandbox.link("tar")
    sandbox.write({".sentinel-env.toml": 'tools = ["tar"]\n'})
    assert sandbox.check().problems() == []
