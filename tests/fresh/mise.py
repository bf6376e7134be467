"""A user who has the real mise, with one runtime in it that came from elsewhere.

mise downloads runtimes from their makers' sites, and the tests reach only package registries.
"""

import re
import subprocess

from support.fresh_image import USER
from support.fresh_machine import HOMES
from support.real_tools import real_tool

HOME = HOMES[USER]
INSTALLS = f"{HOME}/.local/share/mise/installs"


def version_of(*command):
    return re.search(r"\d+\.\d+\.\d+", subprocess.check_output(command, env={}, text=True))[0]


def give_node(machine):
    prefix = real_tool("node-22")
    machine.copy_in(prefix, f"{INSTALLS}/node/{version_of(prefix / 'bin/node', '-v')}", USER)


def give_python(machine):
    prefix = real_tool("python-3.12")
    folder = f"{INSTALLS}/python/{version_of(prefix / 'bin/python', '-V')}"
    machine.copy_in(prefix, folder, USER)
    machine.must('grep -rlIF "$1" "$2/bin" | xargs sed -i "s|$1|$2|"', prefix, folder)


def give_go(machine):
    prefix = real_tool("go")
    folder = f"{INSTALLS}/go/{version_of(prefix / 'bin/go', 'version')}"
    machine.copy_in(prefix / "go", folder, USER)


def give_rust(machine):
    """mise leaves Rust to rustup, and keeps only a link to rustup's programs."""
    prefix = real_tool("rustup")
    toolchain = next((prefix / "toolchains").iterdir())
    version = version_of(toolchain / "bin/rustc", "-V")
    name = toolchain.name.replace("stable", version)
    for part in ("bin", "lib"):
        machine.copy_in(toolchain / part, f"{HOME}/.rustup/toolchains/{name}/{part}", USER)
    machine.copy_in(prefix / "rustup", f"{HOME}/.cargo/bin/rustup", USER)
    script = """
        cd ~/.cargo/bin && ln -s rustup cargo && ln -s rustup rustc && ln -s rustup rustdoc &&
        mkdir -p "$1" && ln -s ~/.cargo/bin "$1/$2"
    """
    machine.must(script, f"{INSTALLS}/rust", version)


RUNTIMES = {"node": give_node, "python": give_python, "go": give_go, "rust": give_rust}


def give_mise(machine, runtime):
    machine.copy_in(real_tool("mise") / "bin/mise", "/usr/local/bin/mise")
    RUNTIMES[runtime](machine)
