"""The whole check against the floor and against envinfo, with pyenv and rustup in front.

The project needs node, npm, python, pip, git, rustc and cargo. This machine's pyenv and rustup
supply the programs, which run with a scratch home.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BINARY, BUILD, SYSTEM_PATH, Command, Scratch, figure, scratch, target

ENVINFO = "envinfo@7.21.0"
PROJECT = {
    "package.json": '{"name": "shop", "engines": {"node": ">=18"}}',
    "package-lock.json": "{}",
    "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.8"\n',
    "requirements.txt": "",
    "Cargo.toml": '[package]\nname = "shop"\nrust-version = "1.60"\n',
    "src/main.rs": "fn main() {}\n",
    "README.md": "# shop\n",
}


def installed(program: str) -> Path:
    return Path(shutil.which(program) or sys.exit(f"this benchmark needs {program}")).resolve()


def set_up_pyenv(machine: Scratch) -> Path:
    """Return the Python behind the shims."""
    source, root = installed("pyenv").parents[1], machine.root / "home/.pyenv"
    for folder in ("bin", "libexec", "pyenv.d"):
        shutil.copytree(source / folder, root / folder, symlinks=True)
    version = max(source.glob("versions/3.*"))
    (root / "versions").mkdir()
    (root / "versions" / version.name).symlink_to(version)
    (root / "version").write_text(version.name)
    machine.env["PATH"] = f"{root}/shims:{root}/bin:{machine.env['PATH']}"
    machine.run(["pyenv", "rehash"])
    return version


def set_up_rustup(machine: Scratch) -> Path:
    """Return the toolchain behind the proxies."""
    source = Path(os.environ.get("RUSTUP_HOME", Path.home() / ".rustup"))
    toolchain = max(source.glob("toolchains/*"))
    root, proxies = machine.root / "home/.rustup", machine.root / "home/.cargo/bin"
    (root / "toolchains").mkdir(parents=True)
    (root / "toolchains" / toolchain.name).symlink_to(toolchain)
    (root / "settings.toml").write_text(f'version = "12"\ndefault_toolchain = "{toolchain.name}"\n')
    proxies.mkdir(parents=True)
    for name in ("rustup", "rustc", "cargo"):
        (proxies / name).symlink_to(installed("rustup"))
    machine.env["PATH"] = f"{proxies}:{machine.env['PATH']}"
    return toolchain


def install_envinfo() -> Path:
    prefix = BUILD / "envinfo"
    if not prefix.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", prefix, ENVINFO], check=True)
    return prefix / "node_modules/.bin/envinfo"


def system(program: str) -> Path:
    return Path(shutil.which(program, path=SYSTEM_PATH) or sys.exit(f"no {program}")).resolve()


def main() -> None:
    with scratch() as machine:
        python, rust = set_up_pyenv(machine), set_up_rustup(machine)
        project = machine.root / "shop"
        for name, text in PROJECT.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)

        report = json.loads(machine.run([BINARY, "--format", "json"], project))
        versions = {item["subject"] for item in report["findings"] if item.get("found")}
        assert versions >= {"node", "npm", "python", "pip", "git", "rustc", "cargo"}, versions

        programs = [system("node"), python / "bin/python3", system("git")]
        programs += [rust / "bin/rustc", rust / "bin/cargo"]
        metadata = [system("npm").parents[1] / "package.json"]
        metadata += python.glob("lib/*/site-packages/pip/__init__.py")
        floor: Command = [BUILD / "bench/bench-floor", *programs, "--", *metadata]
        wanted = {
            "Binaries": ["Node", "npm"],
            "Languages": ["Python3", "Rust"],
            "Managers": ["pip3", "Cargo"],
            "Utilities": ["Git"],
        }
        envinfo: Command = [install_envinfo(), "--raw", json.dumps(wanted)]
        machine.run(floor)
        assert "Not Found" not in machine.run(envinfo)

        fast = machine.time(
            {"floor": floor, "check": [BINARY], "plan": [BINARY, "plan"]}, runs=300, cwd=project
        )
        slow = machine.time(
            {"envinfo": envinfo, "check --thorough": [BINARY, "--thorough"]}, runs=10, cwd=project
        )
    for name, milliseconds in {**fast, **slow}.items():
        figure(name, milliseconds, "ms")
    target("check / floor", fast["check"] / fast["floor"], "x", at_most=1.5)
    target("plan / floor", fast["plan"] / fast["floor"], "x", at_most=1.5)
    target("envinfo / check", slow["envinfo"] / fast["check"], "x", at_least=30)


if __name__ == "__main__":
    main()
