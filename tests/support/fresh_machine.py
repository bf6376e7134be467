"""A throwaway copy of the minimal Debian, with its own mounts and processes.

    with FreshMachine() as machine:
        machine.copy_in(REPOSITORY / "build/sentinel-env", "/usr/local/bin/sentinel-env")
        machine.copy_in(folder, "/home/user/shop", owner="user")
        result = machine.run("sentinel-env check", cwd="/home/user/shop")

Files and daemons last from one `run` to the next, and all go at the end. The network is this
machine's, so a server in the copy takes a real port on loopback.

Copies share the .deb files they download and nothing else: a wheel or an addon that one copy
compiled would hide a missing library from the next.
"""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from support.fresh_image import DEBS, HOSTNAME, ROOT_ENV, TRUST, USER, connect, image, output_of

NAMESPACES = ["--mount", "--pid", "--uts", "--ipc"]
# Debian's own, from /etc/profile: an ordinary user has no sbin.
PATHS = {
    USER: "/usr/local/bin:/usr/bin:/bin:/usr/local/games:/usr/games",
    "root": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
}
HOMES = {USER: f"/home/{USER}", "root": "/root"}
# The first process of the copy. It prints its outside id, and ends when its input is closed.
INIT = """
read -r outside_id _ </proc/self/stat
[ "$ON_DISK" ] || mount -t tmpfs -o mode=755,size=75% tmpfs "$SCRATCH"
cd "$SCRATCH"
mkdir lower upper work root
mount --bind "$IMAGE" lower
mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay root
cd root
mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mkdir -p dev/pts dev/shm var/cache/debs
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
mount -t tmpfs tmpfs dev/shm
mount --bind -o ro "$DEBS" var/cache/debs
find "$DEBS" -name '*.deb' -printf '/var/cache/debs/%f\\0' | xargs -0r ln -st var/cache/apt/archives
hostname "$HOSTNAME"
pivot_root . mnt
umount --lazy /mnt
echo "$outside_id"
cat
exit
"""


class FreshMachine:
    def __init__(self, on_disk=False):
        """Changes are kept in memory, or for a large build in the temporary folder."""
        self.on_disk = on_disk

    def __enter__(self):
        settings = {"IMAGE": image(), "DEBS": DEBS, "HOSTNAME": HOSTNAME}
        self.scratch = tempfile.mkdtemp(prefix="fresh-")
        settings |= {"SCRATCH": self.scratch, "ON_DISK": "yes" if self.on_disk else ""}
        self.init = subprocess.Popen(
            ["unshare", *NAMESPACES, "--kill-child", "sh", "-ec", INIT],
            env=ROOT_ENV | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            umask=0o022,
        )
        self.init_id = self.init.stdout.readline().decode().strip()
        assert self.init_id, "the tree could not be mounted"
        connect(self.path("/"))
        return self

    def __exit__(self, *_):
        try:
            self.keep_debs()
        finally:
            self.init.communicate()
            shutil.rmtree(self.scratch)

    def path(self, inside):
        """A file of the copy, as seen from outside. Absolute links in it lead out of the copy."""
        return Path(f"/proc/{self.init_id}/root/{inside}")

    def keep_debs(self):
        for deb in self.path("/var/cache/apt/archives").glob("*.deb"):
            if not deb.is_symlink():
                part = DEBS / f"{self.init_id}.part"
                shutil.copyfile(deb, part)
                part.rename(DEBS / deb.name)

    def copy_in(self, source, inside, owner="root"):
        """Copy a file or folder to a new path. The owner makes the folders above it."""
        self.must('mkdir -p "$(dirname "$1")"', inside, user=owner)
        output_of("cp", "--archive", "--no-target-directory", source, self.path(inside))
        self.must('chown -hR "$1:" "$2"', owner, inside, user="root")

    def run(self, script, *arguments, user=USER, cwd=None, env=None, timeout=1200):
        """Run a script in dash, with no input. Both streams are in the result's `stdout`.

        Past the time limit the script is killed, and its status is negative.
        """
        variables = {
            "HOME": HOMES[user],
            "USER": user,
            "LOGNAME": user,
            "SHELL": "/bin/bash",
            "PATH": PATHS[user],
            "LANG": "C.UTF-8",
            "DOCKER_HOST": "unix:///run/absent.sock",
            **TRUST,
            **(env or {}),
        }
        command = [
            *["nsenter", "--target", self.init_id, *NAMESPACES],
            *["setpriv", "--reuid", user, "--regid", user, "--init-groups"],
            *["env", "-i", "--chdir", str(cwd or HOMES[user])],
            *[f"{name}={value}" for name, value in variables.items()],
            *["/bin/dash", "-c", script, "dash", *map(str, arguments)],
        ]
        # A daemon that the script starts would hold a pipe open.
        with tempfile.TemporaryFile("a+", errors="replace") as log:
            os.fchmod(log.fileno(), 0o666)  # so that the user can open /dev/stderr
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            shell = subprocess.Popen(
                command, env=ROOT_ENV, start_new_session=True, umask=0o022, **streams
            )
            try:
                shell.wait(timeout)
            except subprocess.TimeoutExpired:
                os.killpg(shell.pid, signal.SIGKILL)
            status = shell.wait()
            log.seek(0)
            return subprocess.CompletedProcess(script, status, log.read())

    def must(self, script, *arguments, **options):
        """The output of a script that has to succeed."""
        result = self.run(script, *arguments, **options)
        assert result.returncode == 0, f"{script}\n{result.stdout[-4000:]}"
        return result.stdout
