"""Which files the packages of this machine's Debian release supply, fetched once by apt."""

import collections
import fcntl
import os
import platform
import re
import shutil
import subprocess

import pytest

from support.real_tools import CACHE, fetch, require

FOLDER = CACHE / "debian-index"
SETTINGS = """
Dir::State::Lists "{folder}/lists";
Dir::Cache "{folder}";
Dir::Etc::SourceList "{folder}/sources.list";
Dir::Etc::SourceParts "{folder}/none";
Acquire::Languages "none";
Acquire::GzipIndexes "false";
#clear Acquire::IndexTargets::deb::DEP-11;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Acquire::IndexTargets::deb::Contents-deb {{
    MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)";
    ShortDescription "Contents";
    Description "Contents";
    KeepCompressed "true";
    KeepCompressedAs "gz";
}};
"""
USEFUL_FILES = r"(^|/)(s?bin|include)/|^usr/games/|/lib[^/ ]*\.(so[.0-9]*|a) |\.pc "


def own_source():
    """The line by which apt reaches the main archive of this release."""
    system = platform.freedesktop_os_release()
    release = system.get("VERSION_CODENAME")
    targets = [require("apt-get"), "indextargets", "--no-release-info", f"Release: {release}"]
    addresses = subprocess.check_output([*targets, "--format", "$(REPO_URI)"], text=True).split()
    if system["ID"] != "debian" or not addresses:
        pytest.skip("this is not Debian")
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    return f"deb [signed-by={keyring}] {addresses[0]} {release} main\n"


def download():
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "lists/partial").mkdir(parents=True)
    (FOLDER / "sources.list").write_text(own_source())
    (FOLDER / "apt.conf").write_text(SETTINGS.format(folder=FOLDER))
    fetch("apt-get", "update", "--error-on=any", "--config-file", FOLDER / "apt.conf")
    script = f"""
        /usr/lib/apt/apt-helper cat-file lists/*_Packages* |
            grep -E '^(Package|Version|(Pre-)?Depends): ' >index
        gzip -dc lists/*Contents-*.gz | grep -E '{USEFUL_FILES}' >part
        rm -r lists && mv part contents
    """
    subprocess.run(["sh", "-ec", script], cwd=FOLDER, env={**os.environ, "LC_ALL": "C"}, check=True)


class DebianIndex:
    def __init__(self):
        CACHE.mkdir(parents=True, exist_ok=True)
        with open(CACHE / "debian-index.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not all((FOLDER / name).exists() for name in ("index", "contents")):
                download()
        self.depends = {}
        self.versions = {}
        entry = r"^Package: (.*)\nVersion: (?:\d+:)?([\d.]*\d).*\n((?:\S*Depends: .*\n)*)"
        for name, version, depends in re.findall(entry, (FOLDER / "index").read_text(), re.M):
            self.depends[name] = re.findall(r"[:,] ([\w.+-]+)", depends)
            self.versions[name] = version
        self.files = collections.defaultdict(list)
        with open(FOLDER / "contents", errors="replace") as lines:
            for line in lines:
                path, _, owners = line.rstrip().rpartition(" ")
                for owner in owners.split(","):
                    self.files[owner.rpartition("/")[2]].append(f"/{path.rstrip()}")

    def supplied_by(self, packages, depth=2):
        """The files of these, and of what they depend on some steps down, as metapackages do."""
        found = set(packages)
        for _ in range(depth):
            found |= {other for name in found for other in self.depends.get(name, [])}
        return [path for name in found for path in self.files[name]]
