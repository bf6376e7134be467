"""`review --diff`, judged by what `git apply` and `patch` make of it."""

import os
import random
import re
import shutil

import pytest

from support.review import CONTROLS, diff_bytes, play, review, review_json, unguarded
from support.sandbox import system_program, write

NAMES = ["a", "b.txt", "two words", 'q"uote', "back\\slash", "new\nline", "tab\t", "é", "-dash"]
NAMES += [os.fsdecode(b"\xff"), "\x1b[2J", "~", " lead", "a b/c"]
LINES = [b"one\n", b"two\n", b"\n", b"crlf\r\n", b"\tx\n", b"--- a/a\n", b"@@ -1 +1 @@\n"]
LINES += [b"\\ No newline at end of file\n", b"# note\n", b"caf\xe9\n", "é\n".encode()]
UNPRINTABLE = [
    b"\0\1\2",
    b"\x1b[31m\n",
    b"lone\rcr\n",
    "\u202e\n".encode(),
    bytes(range(256)) * 300,
]
# It makes the calls that a file lists.
REPLAY = """
import ast, os, pathlib, shutil, sys
def put(path, contents): pathlib.Path(path).write_bytes(contents)
def chmod(path, mode): os.path.isfile(path) and os.chmod(path, mode)
own = {"put": put, "chmod": chmod, "rmtree": shutil.rmtree}
for name, *arguments in ast.literal_eval(pathlib.Path(sys.argv[1]).read_text()):
    try: (own.get(name) or getattr(os, name))(*arguments)
    except OSError: pass
"""


@pytest.fixture
def box(confined):
    return unguarded(confined)


def tree(top):
    """All that git knows of each file."""
    return {
        str(path.relative_to(top)): os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), bool(path.stat().st_mode & 0o100))
        for path in top.rglob("*")
        if path.is_symlink() or path.is_file()
    }


class Story:
    """Random files in a folder, and random calls that change them."""

    def __init__(self, seed, folder, lines, swaps_folders):
        self.random = random.Random(seed)
        self.folder, self.lines, self.swaps_folders = folder, lines, swaps_folders
        self.names = self.random.sample(NAMES, 4)
        self.texts = {name: self.text() for name in self.names[:3]}
        for name, text in self.texts.items():
            path = write(folder / name, b"".join(text))
            path.chmod(self.random.choice([0o644, 0o755]))
        (folder / "link").symlink_to("b.txt")

    def text(self):
        lines = self.random.choices(self.lines, k=self.random.choice([0, 1, 5, 40]))
        return lines + self.random.choice([[], [], [b"no end"]])

    def edited(self, name):
        text = list(self.texts.get(name, []))
        for _ in range(self.random.randint(1, 4)):
            at = self.random.randint(0, len(text))
            text[at : at + self.random.randint(0, 2)] = self.text()[:2]
        return b"".join(text)

    def calls(self):
        name, other = self.random.sample([*self.names, "link"], 2)
        path, second = str(self.folder / name), str(self.folder / other)
        plain = [
            *[[("put", path, self.edited(name))]] * 4,
            *[[("rename", path, second)]] * 3,
            [("unlink", path)],
            [("chmod", path, self.random.choice([0o644, 0o755]))],
            [("unlink", path), ("symlink", self.random.choice(["nowhere", "x y"]), path)],
            [("unlink", path), ("put", path, self.edited(name))],
            [("rename", str(self.folder), f"{self.folder}-moved")],
        ]
        swaps = [
            [("unlink", path), ("mkdir", path), ("put", f"{path}/in", b"in\n")],
            [("rmtree", str(self.folder)), ("put", str(self.folder), b"was a folder\n")],
        ]
        return self.random.choice(plain + swaps * self.swaps_folders)


@pytest.mark.parametrize(
    ("tool", "flags", "lines"),
    [
        ("git apply", [], LINES),
        ("git apply", ["--binary"], LINES * 20 + UNPRINTABLE),
        ("patch -p1 --batch --no-backup-if-mismatch -i", [], LINES),
    ],
    ids=["git", "git-binary", "patch"],
)
def test_the_diff_leads_from_the_old_tree_to_the_new(box, tool, flags, lines):
    program, *arguments = tool.split()
    calls = []
    for number in range(80):
        story = Story(
            f"{tool} {flags} {number}", box.project / str(number), lines, program == "git"
        )
        calls += [call for _ in range(5) for call in story.calls()]
    copy = shutil.copytree(box.project, box.root / "copy", symlinks=True)
    assert box.python(REPLAY, write(box.tmp / "calls", repr(calls))).returncode == 0
    assert tree(copy) != tree(box.project)

    diff = diff_bytes(box, *flags)
    assert not CONTROLS.search(re.sub("\t|\r\n", "", os.fsdecode(diff)))
    box.become = []
    patch = write(box.root / "diff", diff)
    result = box.execute(system_program(program), *arguments, patch, cwd=copy)
    assert result.returncode == 0, result.stdout + result.stderr
    assert tree(copy) == tree(box.project)


def test_what_cannot_be_in_a_patch_is_a_comment_and_the_rest_applies(box):
    box.write({"a.txt": "old\n", "huge": "x" * 5_000_000, "long": "\n" * 300_000, "own": "x\n"})
    copy = shutil.copytree(box.project, box.root / "copy")
    play(
        box,
        r"""echo new > a.txt; echo >> huge; echo >> long; printf '\0' > image; mkfifo pipe
        printf 'safe\033[2K\n' > sly; echo more >> ~/notes.txt; chmod 600 own
        mkdir node_modules; echo x > node_modules/index.js""",
    )
    result = box.run("review", "--diff")
    for comment in [
        "huge: changed, not shown: it is too large",
        "long: changed, not shown: it has too many lines",
        "image: created, not shown: it is binary; --binary adds it",
        "pipe: created, not shown: it is a pipe, socket or device",
        "sly: not applied: it has control characters; --binary adds it",
        r"+safe\x1b[2K",
        "~/notes.txt: not applied: it is none of the project's files",
        "+notesmore",
        "own: mode 644 -> 600",
    ]:
        assert f"# {comment}\n" in result.stdout
    assert "comment for 6 files" in result.stderr
    assert "node_modules" not in result.stdout
    assert "+++ b/node_modules/index.js" in review(box, "--diff", "--all")
    assert review_json(box, "--diff")["diff"] == result.stdout

    before = tree(copy)
    box.become = []
    assert not box.execute(system_program("git"), "apply", cwd=copy, stdin=result.stdout).returncode
    assert tree(copy) == {**before, "a.txt": (b"new\n", False)}


def test_a_file_that_defeats_the_search_still_gets_a_true_diff(box):
    dice = random.Random(1)
    old, new = ("".join(dice.choices(["0\n", "1\n"], k=20_000)) for _ in range(2))
    box.write({"bits": old})
    copy = shutil.copytree(box.project, box.root / "copy")
    play(box, f"cp {write(box.tmp / 'new', new)} bits")
    diff = review(box, "--diff")
    box.become = []
    assert not box.execute(system_program("git"), "apply", cwd=copy, stdin=diff).returncode
    assert (copy / "bits").read_text() == new


def test_paths_are_from_the_top_of_the_repository(box):
    box.write({"app/main.c": "old\n"})
    box.git("init", "-q")
    play(box, "echo new > main.c", cwd=box.project / "app")
    assert "--- a/app/main.c\n+++ b/app/main.c\n@@ -1 +1 @@\n-old\n+new\n" in review(box, "--diff")


def test_later_edits_are_not_passed_off_as_the_runs(box):
    box.write({"edited": "0\n", "relinked": "0\n"})
    play(box, "echo 1 > edited; echo 1 > relinked")
    box.write({"edited": "later\n"})
    (box.project / "relinked").unlink()
    (box.project / "relinked").symlink_to(box.outside)
    diff = review(box, "--diff")
    assert "# edited: changed since the run, and shown as it is now\n" in diff
    assert "# relinked: changed, not shown: it has gone since the run, or is out of reach\n" in diff
