"""Pinned copies of real package and version managers, installed once under build/tools."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.sandbox import REPOSITORY, system_program

CACHE = REPOSITORY / "build" / "tools"

NPM_PACKAGES = {
    "npm": "npm@10.9.2",
    "pnpm-10": "pnpm@10.18.0",
    "pnpm-11": "pnpm@11.1.0",
    "yarn-1": "yarn@1.22.22",
    "yarn-4": "@yarnpkg/cli-dist@4.5.0",
    "corepack": "corepack@0.31.0",
}
CONDA_PACKAGES = {
    "node-22": "nodejs=22",
    "python-3.12": "python=3.12",
    "go": "go-nocgo=1.26",
    "mise": "mise=2026.4.3",
    "pixi": "pixi=0.69.0",
    "powershell": "powershell=7.6.6",
    "fnm": "fnm=1.38.1",
    "compose": "docker-compose=5.5.1",
    "elixir": "elixir=1.19.5",
    "dart": "dart-sdk=3.12.1",
    "zig": "zig=0.15.2",
    "opentofu": "opentofu=1.11.5",
    "dotnet-8": "dotnet-sdk=8.0.408",
    "dotnet-10": "dotnet-sdk=10.0.100",
}
PYPI_PACKAGES = {"uv": "uv==0.9.5", "poetry": "poetry==2.2.1"}
# Unpacked, not installed: installing sshd would start it on the machine.
DEBIAN_PACKAGES = {"rbenv": "rbenv", "sshd": "openssh-server libwrap0"}


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def fetch(*command, cwd=None):
    """Run an installer with the caller's settings, which say where its registry is."""
    result = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        pytest.skip(f"{Path(command[0]).name} could not provide it: {result.stderr[-300:]}")


def install_from_npm(name, prefix):
    options = ["--global", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", prefix]
    fetch(require("npm"), "install", *options, "--cache", CACHE / "npm-cache", NPM_PACKAGES[name])


def install_from_conda(name, prefix):
    options = ["--yes", "--root-prefix", CACHE / "mamba", "--prefix", prefix, "-c", "conda-forge"]
    fetch(require("micromamba"), "create", *options, CONDA_PACKAGES[name])


def install_from_pypi(name, prefix):
    pip = [system_program("python3"), "-m", "pip"]
    fetch(*pip, "install", "--no-cache-dir", "--target", prefix, PYPI_PACKAGES[name])


def unpack_from_debian(name, prefix):
    prefix.mkdir()
    fetch(require("apt-get"), "download", *DEBIAN_PACKAGES[name].split(), cwd=prefix)
    for package in list(prefix.glob("*.deb")):
        fetch(require("dpkg"), "--extract", package, prefix)


def copy_pyenv(_, prefix):
    """No registry has pyenv, so its scripts are copied from an installed one."""
    root = Path(require("pyenv")).resolve().parents[1]
    for folder in ("bin", "libexec", "pyenv.d"):
        shutil.copytree(root / folder, prefix / folder, symlinks=True)


def copy_rustup(_, prefix):
    """Likewise rustup, with a link to one of its toolchains."""
    home = Path(os.environ.get("RUSTUP_HOME", Path.home() / ".rustup"))
    toolchains = sorted(home.glob("toolchains/stable-*"))
    if not toolchains:
        pytest.skip("rustup has no stable toolchain")
    (prefix / "toolchains").mkdir(parents=True)
    (prefix / "toolchains" / toolchains[0].name).symlink_to(toolchains[0])
    shutil.copy(require("rustup"), prefix / "rustup")


INSTALLERS = {
    **dict.fromkeys(NPM_PACKAGES, install_from_npm),
    **dict.fromkeys(CONDA_PACKAGES, install_from_conda),
    **dict.fromkeys(PYPI_PACKAGES, install_from_pypi),
    **dict.fromkeys(DEBIAN_PACKAGES, unpack_from_debian),
    "pyenv": copy_pyenv,
    "rustup": copy_rustup,
}


def installed_once(prefix, wanted, install):
    """Has `install(prefix)` fill the folder, unless it last did so for the same `wanted`."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    receipt = prefix.with_name(f"{prefix.name}.installed")
    with open(prefix.with_name(f"{prefix.name}.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not receipt.exists() or receipt.read_text() != wanted:
            receipt.unlink(missing_ok=True)
            shutil.rmtree(prefix, ignore_errors=True)
            install(prefix)
            receipt.write_text(wanted)
    return prefix


def real_tool(name):
    """The prefix that holds the tool. Skips the test where it cannot be had."""
    wanted = {**NPM_PACKAGES, **CONDA_PACKAGES, **PYPI_PACKAGES}.get(name, name)
    return installed_once(CACHE / name, wanted, lambda prefix: INSTALLERS[name](name, prefix))
