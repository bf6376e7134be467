"""A version blocks exactly where the real tool refuses the project."""

import pytest

from support.toolchain import verdict


def mix(requirement):
    settings = f'app: :shop, version: "0.1.0", elixir: "{requirement}"'
    return {"mix.exs": f"defmodule A do\nuse Mix.Project\ndef project, do: [{settings}]\nend\n"}


def pubspec(sdk):
    return {"pubspec.yaml": f"name: shop\nenvironment:\n  sdk: '{sdk}'\n"}


def module(constraint):
    return {"main.tofu": f'terraform {{\n  required_version = "{constraint}"\n}}\n'}


TOOLS = {
    "elixir": ("elixir", mix, "mix compile"),
    "dart": ("dart", pubspec, "dart --suppress-analytics pub get --offline"),
    "opentofu": ("tofu", module, "tofu init"),
}


@pytest.mark.parametrize(
    ("tool", "works", "fails"),
    [
        ("elixir", "~> 1.14.0 or ~> 1.18", "~> 1.18.0"),
        ("dart", ">=2.12.0 <3.0.0", ">=2.7.0 <3.0.0"),
        ("opentofu", "~> 1.5", "~> 1.5.0"),
    ],
)
def test_the_verdict_is_the_tools_own(sandbox, use, check_both_ways, tool, works, fails):
    program, files, command = TOOLS[tool]
    use(tool)
    sandbox.link("sh", "dirname", "basename", "readlink", "sed")
    for constraint, status in ((works, "pass"), (fails, "block")):
        sandbox.write(files(constraint))
        assert verdict(check_both_ways(), program)["status"] == status
        assert (sandbox.shell(command).returncode == 0) == (status == "pass")


def test_zig_refuses_a_name_in_the_old_form(sandbox, use, check_both_ways):
    use("zig")
    sandbox.write({"build.zig": "", "build.zig.zon": '.{ .name = "shop", .version = "0.1.0" }'})
    assert verdict(check_both_ways(), "zig")["status"] == "block"
    assert "expected enum literal" in sandbox.shell("zig build").stderr
