"""Comparing trees before a run and after its undo."""

import os
import stat
from pathlib import Path


def snapshot(*tops, with_times=True):
    """All that `undo` promises of each entry. Hard links are told by the first of their names."""
    entries = {}
    first_names = {}

    def visit(path):
        status = path.lstat()
        entry = {"mode": stat.filemode(status.st_mode), "owner": (status.st_uid, status.st_gid)}
        entries[str(path)] = entry
        if stat.S_ISLNK(status.st_mode):
            entry["target"] = os.readlink(path)
        elif stat.S_ISREG(status.st_mode):
            entry["bytes"] = path.read_bytes()
            entry["is"] = first_names.setdefault(status.st_ino, str(path))
            if with_times:
                entry |= {"time": status.st_mtime_ns, "names": status.st_nlink}
        elif stat.S_ISDIR(status.st_mode):
            for name in sorted(os.listdir(path)):
                visit(path / name)

    for top in tops:
        visit(Path(top))
    return entries


def differences(wanted, found):
    """Short enough to read when a test fails."""

    def brief(entry):
        return entry and {key: repr(value)[-50:] for key, value in entry.items()}

    return {
        path: (brief(wanted.get(path)), brief(found.get(path)))
        for path in sorted(wanted.keys() | found.keys())
        if wanted.get(path) != found.get(path)
    }


def stores(box):
    """Oldest first."""
    folder = box.home / ".local/state/sentinel-env/undo"
    return sorted(folder.glob("*"), key=lambda store: store.stat().st_mtime_ns)
