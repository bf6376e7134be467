"""Pinned copies of the real agent CLIs, and a loopback-only network to run them in.

install_agents(sandbox, "codex")
with Isolation() as isolation:
    model = isolation.listen()  # a socket inside the namespace, served by the test
    sandbox.execute(*isolation.wrap(sandbox.bin / "codex", "--version"))
"""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from support.real_tools import fetch, installed_once, real_tool, require
from support.sandbox import REPOSITORY, SYSTEM_PATH, system_program

CACHE = Path(os.environ.get("SENTINEL_ENV_AGENTS_CACHE", REPOSITORY / "build" / "agents")).resolve()

PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "gemini": "@google/gemini-cli@0.72.0",
    "codex": "@openai/codex@0.177.4",
}
OLDEST_NODE = 20  # Gemini's requirement

# Searched for programs whatever PATH says, so they are emptied inside the namespace.
HIDDEN_FOLDERS = ["/usr/local/bin", "/opt", "/snap/bin", "/home/linuxbrew"]


def node():
    """A Node.js that every agent accepts: the system's, else conda-forge's."""
    system = shutil.which("node", path=SYSTEM_PATH)
    if system:
        version = subprocess.check_output([system, "--version"], env={}, text=True)
        if int(version.lstrip("v").split(".")[0]) >= OLDEST_NODE:
            return Path(system)
    return real_tool("node-22") / "bin" / "node"


def install(name, prefix):
    options = ["--global", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", prefix]
    downloads = prefix / "npm-cache"
    fetch(require("npm"), "install", *options, "--cache", downloads, PACKAGES[name])
    shutil.rmtree(downloads)
    # Claude Code's install script puts the native program in place. It gets an empty home.
    for script in prefix.glob("lib/node_modules/@anthropic-ai/claude-code/install.cjs"):
        environment = {"HOME": str(prefix / "home"), "PATH": SYSTEM_PATH}
        subprocess.run([node(), script], env=environment, cwd=script.parent, check=True)


def real_agent(name):
    """The agent's command, installed on first use. Skips the test where it cannot be had."""
    prefix = installed_once(CACHE / name, PACKAGES[name], lambda prefix: install(name, prefix))
    return prefix / "bin" / name


def install_agents(sandbox, *names):
    """Put the agents, and the Node.js that they need, on the sandbox's PATH."""
    for name, target in [("node", node()), *((name, real_agent(name)) for name in names)]:
        if not (sandbox.bin / name).exists():
            (sandbox.bin / name).symlink_to(target)


# Runs inside the namespaces and keeps them alive. Each byte it is sent is a type of socket.
KEEPER = """
import fcntl, socket, struct, subprocess, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
for folder in sys.argv[1:]:
    subprocess.run(["mount", "-n", "-t", "tmpfs", "empty", folder], check=True)
test = socket.socket(fileno=0)
test.send(b"+")
while kind := test.recv(1):
    with socket.socket(type=kind[0]) as made:
        socket.send_fds(test, [b"+"], [made.fileno()])
"""


class Isolation:
    """Namespaces with no network but loopback, and none of this machine's own agents."""

    def __init__(self):
        self._is_root = os.geteuid() == 0
        as_user = [] if self._is_root else ["--map-root-user"]
        needed = [REPOSITORY, CACHE]
        hidden = [
            folder
            for folder in HIDDEN_FOLDERS
            if os.path.isdir(folder) and not any(path.is_relative_to(folder) for path in needed)
        ]
        unshare = [system_program("unshare"), *as_user, "--net", "--mount"]
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._keeper = subprocess.Popen(
                [*unshare, system_program("python3"), "-I", "-c", KEEPER, *hidden],
                env={"PATH": SYSTEM_PATH},
                stdin=theirs,
                stderr=subprocess.PIPE,
                text=True,
            )
        if not self._channel.recv(1):
            pytest.skip(f"namespaces are not available: {self.close()[-300:]}")

    def wrap(self, *command):
        """The command line that runs `command` inside, in the caller's working directory."""
        as_user = [] if self._is_root else ["--user", "--preserve-credentials"]
        target = ["--target", str(self._keeper.pid), *as_user, "--net", "--mount", "--wd=."]
        return [str(word) for word in [system_program("nsenter"), *target, "--", *command]]

    def socket(self, type=socket.SOCK_STREAM):
        """An unconnected socket that belongs to the inner network."""
        self._channel.send(bytes([type]))
        _, descriptors, _, _ = socket.recv_fds(self._channel, 1, 1)
        made = socket.socket(fileno=descriptors[0])
        made.set_inheritable(False)
        return made

    def listen(self):
        """A socket that listens on a free port of the inner 127.0.0.1."""
        listener = self.socket()
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        return listener

    def close(self):
        self._channel.close()
        return self._keeper.communicate()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
