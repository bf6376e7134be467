"""A Go or Rust project blocks exactly where the real tool cannot build it."""

from pathlib import Path

import pytest

from support.cargo import manifest
from support.real_tools import real_tool, require

ABSENT = 'package main\n\n// #cgo pkg-config: absent\nimport "C"\n\nfunc play() {}\n'
CALLS = "package main\n\nfunc main() { play() }\n"
MODULES = {
    "calls its C": {"main.go": CALLS, "play.go": ABSENT},
    "never calls it": {"main.go": "package main\n\nfunc main() {}\n", "play.go": ABSENT},
    "has a fallback": {
        "main.go": CALLS,
        "play.go": ABSENT,
        "silent.go": "//go:build !cgo\n\npackage main\n\nfunc play() {}\n",
    },
    "has C elsewhere": {"main.go": CALLS + "func play() {}\n", "play_windows.go": ABSENT},
}


@pytest.mark.parametrize(
    ("module", "has_compiler", "builds"),
    [
        ("calls its C", False, False),
        ("never calls it", False, True),
        ("never calls it", True, False),
        ("has a fallback", False, True),
        ("has a fallback", True, False),
        ("has C elsewhere", True, True),
    ],
)
def test_go(sandbox, tmp_path_factory, module, has_compiler, builds):
    (sandbox.bin / "go").symlink_to(Path(require("go")).resolve())
    sandbox.link("git", "pkg-config", *["cc", "gcc", "as", "ld"] * has_compiler)
    sandbox.env["GOCACHE"] = str(tmp_path_factory.getbasetemp() / "go-cache")
    sandbox.write({"go.mod": "module example.test/shop\n\ngo 1.20\n", **MODULES[module]})
    assert (sandbox.check().exit_code == 0) == builds
    assert (sandbox.execute("go", "build", "./...", timeout=600).returncode == 0) == builds


@pytest.mark.parametrize("has_linker", [False, True])
def test_cargo(sandbox, has_linker):
    toolchain = next((real_tool("rustup") / "toolchains").iterdir())
    sandbox.env["PATH"] += f":{toolchain / 'bin'}"
    sandbox.link("git", *["cc", "ld"] * has_linker)
    sandbox.write({"Cargo.toml": manifest(), "src/main.rs": "fn main() {}\n"})
    assert [each["subject"] for each in sandbox.check().select(status="block")] == (
        [] if has_linker else ["cc"]
    )
    assert (sandbox.execute("cargo", "build", "--offline").returncode == 0) == has_linker
