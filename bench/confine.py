"""What confinement costs ordinary work, a launch, and the supervisor's memory."""

import base64
import hashlib
import io
import json
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import BINARY, BUILD, REPOSITORY, Scratch, figure, scratch, target

CONFINED = [str(BINARY), "run", "--quiet", "--confine", "--policy", "workspace", "--"]
BUBBLEWRAP = "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all true"
SRT = "@anthropic-ai/sandbox-runtime"
FILES = 10_000
PACKAGES = 200
CALLS = 1_000_000
TIMED = 'start=$EPOCHREALTIME; {} > /dev/null || exit; echo "$start $EPOCHREALTIME"'
MEMORY = """
import os, sys
for tenth in range(10):
    for turn in range(int(sys.argv[1]) // 100):
        for _ in range(8):
            os.close(os.open("data", os.O_RDONLY))
        os.mkdir(f"{tenth}-{turn}"), os.rmdir(f"{tenth}-{turn}")
    print(open(f"/proc/{os.getppid()}/statm").read().split()[1])
"""


@dataclass
class Work:
    name: str
    line: str
    limit: float
    rounds: int
    prepare: Callable[[], object] = lambda: None


def plant_tree(top: Path, texts: list[str]) -> None:
    for number in range(FILES):
        folder = top / f"part{number // 1000}" / f"module{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.txt").write_text(texts[number % len(texts)])


def plant_c_project(top: Path) -> None:
    """Some of this project's own sources."""
    for folder in ("base", "formats", "version"):
        shutil.copytree(REPOSITORY / "src" / folder, top / folder)
    (top / "Makefile").write_text(
        "CFLAGS = -O2 -I. -D_GNU_SOURCE\n"
        "all: $(patsubst %.c,%.o,$(wildcard base/*.c version/*/*.c))\n"
    )


def plant_npm_project(top: Path) -> None:
    """Packages of 50 files each, from tarballs, so that no registry's speed is measured."""
    wanted: dict[str, str] = {}
    locked: dict[str, object] = {"": {"dependencies": wanted}}
    (top / "tarballs").mkdir(parents=True)
    for name in (f"package{number}" for number in range(PACKAGES)):
        files = {
            f"lib/{part % 5}/{part}.js": f"exports.{name} = {part};\n" * 99 for part in range(49)
        }
        files["package.json"] = json.dumps({"name": name, "version": "1.0.0"})
        path = top / "tarballs" / f"{name}.tgz"
        with tarfile.open(path, "w:gz") as archive:
            for file, text in files.items():
                entry = tarfile.TarInfo(f"package/{file}")
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text.encode()))
        digest = base64.b64encode(hashlib.sha512(path.read_bytes()).digest()).decode()
        wanted[name] = f"file:tarballs/{name}.tgz"
        locked[f"node_modules/{name}"] = {
            "version": "1.0.0",
            "resolved": wanted[name],
            "integrity": f"sha512-{digest}",
        }
    (top / "package.json").write_text(json.dumps({"dependencies": wanted}))
    (top / "package-lock.json").write_text(json.dumps({"lockfileVersion": 3, "packages": locked}))


def plan_work(machine: Scratch, project: Path) -> list[Work]:
    sources = sorted((REPOSITORY / "src").rglob("*.c"))
    plant_tree(project / "tree", [source.read_text() for source in sources])
    plant_tree(project / "small", ["a line of an ordinary file\n" * 60])
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for words in (["init"], ["add", "tree"], ["-c", "gc.auto=0", "commit", "-m", "tree"]):
        machine.run([*git, *words], project)
    plant_c_project(project / "c")
    plant_npm_project(project / "node")
    (project / ".git/info/exclude").write_text("c\nnode\ndoomed\nsmall\n")
    npm = "npm ci --prefix node --offline --no-audit --no-fund --no-update-notifier"

    def clear_modules() -> None:
        shutil.rmtree(project / "node/node_modules", ignore_errors=True)

    def copy_tree() -> None:
        machine.run(["cp", "-r", "tree", "doomed"], project)

    return [
        Work("C build", "make -BC c -j2", 1.25, 7),
        Work("git status", "git status", 1.25, 41),
        Work("import pandas", "python3 -c 'import pandas'", 1.25, 15),
        Work("npm ci", npm, 1.3, 7, clear_modules),
        Work("grep -r", "grep -rc needle tree | tail -1", 3.5, 21),
        Work("grep -r, files of 2 kB", "grep -rc needle small | tail -1", 3.5, 21),
        Work("rm -rf", "rm -rf doomed", 5, 11, copy_tree),
    ]


def time_once(machine: Scratch, project: Path, work: Work, guard: list[str]) -> tuple[float, float]:
    """In milliseconds: the work itself, and the whole command with the run's start and end."""
    work.prepare()
    began = time.perf_counter()
    output = machine.run([*guard, "bash", "-c", TIMED.format(work.line)], project)
    whole = time.perf_counter() - began
    start, end = map(float, output.split())
    return 1000 * (end - start), 1000 * whole


def compare(machine: Scratch, project: Path, work: Work) -> None:
    """The two take turns, after one round that is not counted."""
    rounds = [
        [time_once(machine, project, work, guard) for guard in ([], CONFINED)]
        for _ in range(work.rounds + 1)
    ][1:]
    own, whole = (
        statistics.median(confined[part] / free[part] for free, confined in rounds)
        for part in (0, 1)
    )
    figure(f"{work.name}, no guard", statistics.median(free[0] for free, _ in rounds), "ms")
    target(f"{work.name}, confined / no guard", own, "x", at_most=work.limit)
    figure(f"{work.name}, with the run's start and end", whole, "x")


def install_srt() -> Path:
    folder = BUILD / "srt"
    if not folder.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, SRT], check=True)
    return folder / "node_modules/.bin/srt"


def compare_start_up(machine: Scratch, project: Path) -> None:
    commands = {"run": [*CONFINED, "true"], "bwrap": BUBBLEWRAP.split()}
    srt = {"srt": [str(install_srt()), "true"]}
    for command in (*commands.values(), *srt.values()):
        machine.run(command, project)  # a command that fails must not be timed
    times = machine.time(commands, runs=500, cwd=project, rounds=25)
    figure("run --confine -- true", times["run"], "ms")
    figure("bwrap ... true", times["bwrap"], "ms")
    figure("srt true", machine.time(srt, runs=10, cwd=project)["srt"], "ms")
    target("run --confine / bwrap", times["run"] / times["bwrap"], "x", at_most=1.5)


def watch_memory(machine: Scratch, project: Path) -> None:
    """Four calls in five read, and the others are changes, which are logged."""
    (project / "data").touch()
    output = machine.run([*CONFINED, "python3", "-Ic", MEMORY, str(CALLS)], project)
    sizes = [int(pages) * 4 / 1024 for pages in output.split()]
    figure(f"supervisor's memory after {CALLS // 5:,} calls", sizes[1], "MiB")
    figure(f"supervisor's memory after {CALLS:,} calls", sizes[-1], "MiB")
    target("the second / the first", sizes[-1] / sizes[1], "x", at_most=1.1)


def main() -> None:
    chosen = sys.argv[1:]
    with scratch() as machine:
        project = machine.root / "home" / "project"
        for work in plan_work(machine, project):
            if not chosen or work.name.split()[0] in chosen:
                compare(machine, project, work)
        if not chosen or "start" in chosen:
            compare_start_up(machine, project)
        if not chosen or "memory" in chosen:
            watch_memory(machine, project)


if __name__ == "__main__":
    main()
