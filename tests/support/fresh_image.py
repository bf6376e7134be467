"""A minimal Debian 12, made once under build/fresh: the base system, sudo and one user.

Of this machine it gets only what reaches the package registries: Debian's apt sources, the name
servers and the trusted certificates.
"""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

from support.sandbox import REPOSITORY, SYSTEM_PATH, write

CACHE = Path(os.environ.get("SENTINEL_ENV_FRESH_CACHE", REPOSITORY / "build" / "fresh"))
DEBS = CACHE / "debs"
RELEASE = "bookworm"
HOSTNAME = "fresh"
USER = "user"
BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
# These tools bring their own list of authorities, and would not trust a registry's mirror.
TRUST = dict.fromkeys(
    ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "PIP_CERT", "REQUESTS_CA_BUNDLE"], BUNDLE
)
ROOT_ENV = {"PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}
APT_SETTINGS = [
    "Acquire::Check-Date",
    "Acquire::Check-Valid-Until",
    "Acquire::http::Proxy",
    "Acquire::https::Proxy",
]
FASTER_DPKG = """\
force-unsafe-io
path-exclude=/usr/share/doc/*
path-exclude=/usr/share/locale/*
path-exclude=/usr/share/man/*/*
path-include=/usr/share/doc/*/copyright
"""


def output_of(*command):
    result = subprocess.run(
        [str(word) for word in command], env=ROOT_ENV, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


def why_unavailable():
    """What keeps this machine from making and entering the tree, or None."""
    if platform.system() != "Linux" or os.geteuid() != 0:
        return "making and entering a Debian tree needs root on Linux"
    if platform.freedesktop_os_release().get("VERSION_CODENAME") != RELEASE:
        return "the tree takes its apt sources from this machine, which is not Debian 12"
    if not shutil.which("debootstrap", path=SYSTEM_PATH):
        return "debootstrap is not installed; ./dev test-fresh installs it"
    trial = subprocess.run(
        ["unshare", "--mount", "--pid", "--fork", "true"], env=ROOT_ENV, check=False
    )
    return "root may not make mount and PID namespaces here" if trial.returncode else None


def debian_sources():
    """By suite, where this machine's apt finds Debian itself. Other sources are left out."""
    listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"]
    rows = output_of(*listing, "Component: main").splitlines()
    suites = (RELEASE, f"{RELEASE}-updates", f"{RELEASE}-security")
    found = dict(row.split() for row in reversed(rows))
    return {suite: found[suite] for suite in suites if suite in found}


def bootstrap(tree):
    options = ["--variant=minbase", "--include=sudo", f"--cache-dir={DEBS}"]
    # In a mount namespace, an interrupted run leaves nothing mounted under build/.
    output_of(
        "unshare", "--mount", "debootstrap", *options, RELEASE, tree, debian_sources()[RELEASE]
    )
    output_of("chroot", tree, "useradd", "--create-home", "--shell", "/bin/bash", USER)
    output_of("chroot", tree, "sh", "-c", "apt-get clean && rm -r /var/lib/apt/lists/*")
    sudoers = f'{USER} ALL=(ALL:ALL) NOPASSWD: ALL\nDefaults env_keep += "{" ".join(TRUST)}"\n'
    write(tree / "etc/sudoers.d/fresh", sudoers).chmod(0o440)
    write(tree / "etc/hostname", f"{HOSTNAME}\n")
    write(tree / "etc/dpkg/dpkg.cfg.d/fresh", FASTER_DPKG)
    (tree / "dev/console").unlink(missing_ok=True)


def connect(tree):
    """Give a copy of the image today's way to the registries."""
    sources = (f"deb {address} {suite} main\n" for suite, address in debian_sources().items())
    write(tree / "etc/apt/sources.list", "".join(sources))
    settings = output_of("apt-config", "dump", *APT_SETTINGS)
    write(tree / "etc/apt/apt.conf.d/90fresh", settings + 'Acquire::Languages "none";\n')
    write(tree / "etc/hosts", Path("/etc/hosts").read_text() + f"\n127.0.1.1 {HOSTNAME}\n")
    # Installing ca-certificates rewrites the bundle, keeping only the extras in this folder.
    extras = Path("/usr/local/share/ca-certificates").rglob("*.crt")
    for path in (Path("/etc/resolv.conf"), Path(BUNDLE), *extras):
        write(tree / path.relative_to("/"), path.read_bytes())


def image():
    """The folder that holds the tree. Nothing may write to it."""
    recipe = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    tree, unfinished = CACHE / f"debian-{recipe}", CACHE / "unfinished"
    DEBS.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not tree.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            bootstrap(unfinished)
            unfinished.rename(tree)
    return tree
