"""Lockfiles, written by the real tools at test time because they name the registry."""

from support.fresh_image import TRUST
from support.real_tools import real_tool
from support.sandbox import SYSTEM_PATH, system_program


def generate(sandbox, *command, **env):
    result = sandbox.execute(*command, env={"PATH": SYSTEM_PATH, **TRUST, **env}, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def npm(sandbox):
    generate(sandbox, system_program("npm"), "install", "--package-lock-only", "--no-audit")


def pnpm(sandbox):
    generate(sandbox, real_tool("pnpm-10") / "bin/pnpm", "install", "--lockfile-only")


def yarn(sandbox):
    modules = ["--modules-folder", sandbox.tmp / "node_modules"]
    generate(sandbox, real_tool("yarn-1") / "bin/yarn", "install", *modules)


def uv(sandbox):
    generate(sandbox, real_tool("uv") / "bin/uv", "lock")


def poetry(sandbox):
    python = system_program("python3")
    generate(sandbox, python, "-m", "poetry", "lock", PYTHONPATH=str(real_tool("poetry")))


def go(sandbox):
    program = real_tool("go") / "bin/go"
    generate(sandbox, program, "mod", "tidy", GOFLAGS="-modcacherw", GOTOOLCHAIN="local")


def run_cargo(sandbox, *arguments):
    programs = next((real_tool("rustup") / "toolchains").iterdir()) / "bin"
    return generate(
        sandbox,
        programs / "cargo",
        *arguments,
        RUSTC=str(programs / "rustc"),
        CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS="fallback",
    )


def cargo(sandbox):
    run_cargo(sandbox, "generate-lockfile")


def cargo_vendor(sandbox):
    """Debian 12's cargo reads the index only through git, which a registry's mirror may lack."""
    sandbox.write({".cargo/config.toml": run_cargo(sandbox, "vendor")})
