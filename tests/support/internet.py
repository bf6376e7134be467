"""Running commands in the network of toy_internet.py."""

import subprocess

import pytest

from support import toy_internet
from support.sandbox import SYSTEM_PATH, system_program
from support.servers import Certificates


class Internet:
    def __init__(self, folder):
        self.folder, self.journal = folder, folder / "journal"
        certificates = Certificates(folder)
        certificates.context("server", ",".join(f"DNS:{name}" for name in toy_internet.ADDRESSES))
        self.authority = certificates.authority
        script = [system_program("python3"), "-I", toy_internet.__file__]
        self.keeper = subprocess.Popen(
            [system_program("unshare"), "-rnm", *script],
            env={"PATH": SYSTEM_PATH},
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        if not self.keeper.stdout.readline():
            cause = self.keeper.communicate()[1]
            assert cause.startswith("unshare:"), cause
            pytest.skip(f"namespaces are not available: {cause}")

    def execute(self, sandbox, *command, env=None):
        """The result, with the lines that the journal gained as its `seen`."""
        self.journal.write_text("")
        entry = [system_program("nsenter"), "-t", self.keeper.pid, "-U", "-n", "-m"]
        entry += ["--preserve-credentials", system_program("env"), "-C", sandbox.project]
        env = {"PATH": SYSTEM_PATH, "CURL_CA_BUNDLE": str(self.authority), **(env or {})}
        result = sandbox.execute(*entry, *command, env=env)
        result.seen = self.seen()
        return result

    def seen(self):
        return self.journal.read_text().splitlines()

    def close(self):
        self.keeper.communicate()
