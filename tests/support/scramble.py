"""Random trees and random changes to them. As a program: SEED COUNT VICTIM MOMENT FOLDER...

It imports nothing of the tests, as it is also run confined.
"""

import contextlib
import ctypes
import os
import random
import shutil
import signal
import sys
import threading
from pathlib import Path

NAMES = ["a", "b", "c", "d", ".git", "two words", "new\nline", os.fsdecode(b"\xff")]
FILE_MODES = [0o644, 0o755, 0o600, 0o444, 0o400]
FOLDER_MODES = [0o755, 0o700, 0o555, 0o500, 0o000]
RENAME_EXCHANGE = 2
AT_FDCWD = -100


def exchange(left, right):
    ctypes.CDLL(None).renameat2(AT_FDCWD, bytes(left), AT_FDCWD, bytes(right), RENAME_EXCHANGE)


class Scrambler:
    def __init__(self, seed, tops):
        self.random = random.Random(seed)
        self.tops = tops

    def entries(self):
        found = [
            Path(at, name)
            for top in self.tops
            for at, folders, files in os.walk(top)
            for name in folders + files
        ]
        return sorted(found) or [self.tops[0] / "a"]

    def old(self):
        return self.random.choice(self.entries())

    def file(self):
        return self.random.choice([*filter(os.path.isfile, self.entries()), self.tops[0] / "a"])

    def folder(self):
        return self.random.choice([*filter(os.path.isdir, self.entries()), self.tops[0] / "none"])

    def anywhere(self):
        """Often a new name, and at times by way of a link."""
        folder = self.random.choice([*self.tops, *filter(os.path.isdir, self.entries())])
        return folder / self.random.choice(NAMES)

    def contents(self):
        # Few sizes, so that files agree in size and time.
        return self.random.randbytes(self.random.choice([0, 4, 4, 4, 70000]))

    def write(self, path, mode):
        if not path.is_fifo():
            with open(path, mode) as file:
                file.write(self.contents())

    def write_in_secret(self):
        path = self.file()
        status = path.stat()
        with open(path, "r+b") as file:
            file.write(self.random.randbytes(min(status.st_size, 4)))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def save_as_editor(self):
        path = self.file()
        self.write(path.with_name("draft"), "wb")
        os.rename(path.with_name("draft"), path)

    def change_mode(self):
        path = self.old()
        path.chmod(self.random.choice(FOLDER_MODES if path.is_dir() else FILE_MODES))

    def make_link(self):
        target = self.old()
        path = self.anywhere()
        path.symlink_to(target if self.random.random() < 0.5 else target.name)

    def make_hard_link(self):
        old, new = self.old(), self.anywhere()
        if not old.is_fifo():
            os.link(old, new, follow_symlinks=False)

    def replace_folder_by_link(self):
        path = self.folder()
        shutil.rmtree(path)
        path.symlink_to(self.old())

    def making(self, with_hard_links=True):
        return [
            *[lambda: self.write(self.anywhere(), "wb")] * 5,
            *[lambda: self.anywhere().mkdir()] * 3,
            self.make_link,
            *[self.make_hard_link] * with_hard_links,
            self.change_mode,
            lambda: os.mkfifo(self.anywhere()),
        ]

    def changing(self):
        return [
            *self.making(),
            *[lambda: self.write(self.file(), self.random.choice(["wb", "ab", "r+b"]))] * 3,
            *[lambda: os.rename(self.old(), self.anywhere())] * 4,
            *[lambda: os.rename(self.old(), self.old())] * 2,
            *[lambda: exchange(self.old(), self.old())] * 2,
            *[lambda: self.old().unlink()] * 3,
            lambda: self.old().rmdir(),
            lambda: shutil.rmtree(self.folder()),
            lambda: os.truncate(self.file(), 2),
            lambda: os.utime(self.file(), (1e9, 1e9)),
            self.write_in_secret,
            self.save_as_editor,
            self.replace_folder_by_link,
        ]

    def go(self, operations, count):
        for _ in range(count):
            with contextlib.suppress(OSError):
                self.random.choice(operations)()


def kill(victim):
    assert os.getpid() < 100, "this needs a PID namespace of its own"
    keeper = os.getppid()
    front = int(Path(f"/proc/{keeper}/stat").read_text().rsplit(")")[-1].split()[1])
    return lambda: os.kill({"front": front, "keeper": keeper, "all": -1}[victim], signal.SIGKILL)


if __name__ == "__main__":
    seed, count, victim, moment, *folders = sys.argv[1:]
    scrambler = Scrambler(f"change {seed}", [*map(Path, folders)])
    operations = scrambler.changing()
    killer = threading.Timer(0.001, kill(victim)) if victim != "nobody" else None
    scrambler.go(operations, int(moment))
    if killer:
        killer.start()
    scrambler.go(operations, int(count) - int(moment))
