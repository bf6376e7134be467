"""The linker, and the Rust that a project's files imply."""

import pytest

from support.builds import lacking
from support.cargo import depending_on, lockfile, manifest
from support.toolchain import install, verdict


def test_no_linker_blocks(sandbox):
    sandbox.write({"Cargo.toml": manifest()})
    assert not lacking(sandbox)
    for name in ("cc", "gcc"):
        (sandbox.bin / name).unlink()
    assert "linking" in sandbox.check().one("tool.missing", "cc", "block")["message"]


@pytest.mark.parametrize(("target", "expected"), [("unix", "clang mold"), ("windows", "")])
def test_the_linker_that_the_settings_name(sandbox, target, expected):
    settings = 'linker = "clang"\nrustflags = ["-C", "link-arg=-fuse-ld=mold"]\n'
    sandbox.write(
        {"Cargo.toml": manifest(), ".cargo/config.toml": f"[target.'cfg({target})']\n{settings}"}
    )
    assert lacking(sandbox) == expected


FLOORS = {
    "edition 2024": ({"Cargo.toml": manifest(edition="2024")}, "1.84.1", "1.85.0"),
    "resolver 3": ({"Cargo.toml": manifest('resolver = "3"')}, "1.83.0", "1.84.0"),
    "format": ({"Cargo.toml": manifest(), "Cargo.lock": lockfile(version=4)}, "1.77.2", "1.78.0"),
    "clap 4.5.20": (
        {
            "Cargo.toml": depending_on('clap = "4"'),
            "Cargo.lock": lockfile("shop 0.1.0 clap", "clap 4.5.20"),
        },
        "1.73.0",
        "1.74.0",
    ),
    "tiny 1.0.0": (
        {
            "Cargo.toml": depending_on('tiny = "1"'),
            "Cargo.lock": lockfile("shop 0.1.0 tiny", "tiny 1.0.0"),
            "vendor/tiny/Cargo.toml": '[package]\nrust-version = "1.82"\nversion = "1.0.0"\n',
        },
        "1.81.0",
        "1.82.0",
    ),
}


@pytest.mark.parametrize("cause", FLOORS)
def test_a_floor_that_nobody_declares(sandbox, cause):
    files, too_old, enough = FLOORS[cause]
    sandbox.write(files)
    install(sandbox, "rustc", too_old)
    finding = verdict(sandbox.check(), "rustc")
    assert finding["status"] == "block" and cause in finding["message"]
    assert "nightly" not in " ".join(finding["fix"])
    install(sandbox, "rustc", enough)
    assert verdict(sandbox.check(), "rustc")["status"] == "pass"


def test_a_python_extension_in_rust_has_the_floor_of_its_edition(sandbox):
    requires = '[build-system]\nrequires = ["setuptools", "setuptools-rust"]\n'
    sandbox.write({"pyproject.toml": requires, "Cargo.toml": manifest(edition="2024")})
    finding = verdict(sandbox.check(), "rustc")
    assert finding["status"] == "block" and "1.85" in finding["message"]


def test_unstable_features_need_a_nightly(sandbox):
    sandbox.write({"Cargo.toml": manifest(), "src/main.rs": "#![feature(never_type)]\n"})
    assert "src/main.rs" in str(sandbox.check().one("runtime.", "rust-nightly", "block"))
    install(sandbox, "rustc", "1.90.0-nightly")
    assert not sandbox.check().select(subject="rust-nightly")


def test_the_standard_library_of_another_target(sandbox):
    triple = "thumbv7em-none-eabihf"
    sandbox.write({"Cargo.toml": manifest(), ".cargo/config.toml": f'build.target = "{triple}"'})
    (sandbox.root / "lib/rustlib").mkdir(parents=True)
    fix = sandbox.check().one("runtime.", triple, "block")["fix"]
    assert "rustup toolchain install stable" in fix, "this Rust is not rustup's"
    assert fix[-1] == f"rustup target add {triple}"
    (sandbox.root / "lib/rustlib" / triple).mkdir()
    assert not sandbox.check().select(subject=triple)


@pytest.mark.parametrize(
    ("line", "files", "status"),
    [
        ('log = "0.4.8"', {}, "block"),
        ('serde = { version = "1", features = ["derive"] }', {}, "block"),
        ('log = "0.3"', {}, "pass"),
        ('log = "=0.4.8"', {}, "pass"),
        ('log = "0.4.8, <0.4.20"', {}, "pass"),
        ('log = "0.4.8"', {"Cargo.lock": lockfile("shop 0.1.0 log", "log 0.4.8")}, "pass"),
    ],
)
def test_without_a_lockfile_the_newest_releases_set_the_floor(sandbox, line, files, status):
    sandbox.write({"Cargo.toml": depending_on(line), **files})
    install(sandbox, "rustc", "1.63.0")
    assert verdict(sandbox.check(), "rustc")["status"] == status


def test_settings_that_pick_releases_for_this_rust(sandbox):
    sandbox.write({"Cargo.toml": depending_on('url = "2"')})
    install(sandbox, "rustc", "1.85.0")
    assert verdict(sandbox.check(), "rustc")["status"] == "block"
    sandbox.write({".cargo/config.toml": 'resolver.incompatible-rust-versions = "fallback"'})
    assert verdict(sandbox.check(), "rustc")["status"] == "pass"
