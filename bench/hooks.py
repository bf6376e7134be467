#!/usr/bin/env python3
"""What the hooks cost at start-up and for each decision, and how the gate bears many of them."""

import json
import subprocess
import sys
from pathlib import Path

from harness import BINARY, Command, Scratch, figure, scratch, target

RULES = 100
DECISIONS = 5000
CONCURRENT_RUNS = 20
MANY_DECISIONS = 1_000_000
FILES = 8000
START_UP_LIMIT_MS = {"python3": 5, "node": 10}

# Each opens the file `data` as often as its argument says, and prints the median in microseconds.
OPENERS = {
    "python3": """
import os, sys, time
times = []
for _ in range(int(sys.argv[1])):
    start = time.perf_counter()
    os.close(os.open("data", os.O_RDONLY))
    times.append(time.perf_counter() - start)
print(1e6 * sorted(times)[len(times) // 2])
""",
    "node": """
const fs = require('fs');
const times = Float64Array.from({ length: Number(process.argv[1]) }, () => {
  const start = process.hrtime.bigint();
  fs.closeSync(fs.openSync('data'));
  return Number(process.hrtime.bigint() - start) / 1e3;
});
fs.writeSync(1, `${times.sort()[times.length >> 1]}\\n`);
""",
}
REMOVER = """
const start = performance.now();
fs.rmSync('tree', { recursive: true });
console.log(performance.now() - start);
"""
SHOW_LAUNCHER_MEMORY = 'print(open(f"/proc/{os.getppid()}/status").read())'


def opener(interpreter: str, count: int, ending: str = "") -> list[str]:
    flag = "-e" if interpreter == "node" else "-c"
    return [interpreter, flag, OPENERS[interpreter] + ending, str(count)]


def guarded(command: Command, ttl: str = "0") -> Command:
    options = ["--quiet", "--fail-mode=closed", "--policy=policy.yaml", f"--cache-ttl={ttl}"]
    return [BINARY, "run", *options, "--", *command]


def prepare(box: Scratch) -> None:
    """A policy in which every rule has to be tried."""
    conditions = ['dest_path.endsWith("/.key{}")', 'dest_command == "tool{}"']
    conditions += [
        'glob("/srv/{}/**", dest_path)',
        'dest_domain_matches(dest_domain, "*.h{}.test")',
    ]
    rules = [
        {"name": f"rule-{n}", "condition": conditions[n % 4].format(n), "action": "deny"}
        for n in range(RULES)
    ]
    policy = {"policies": [{"name": "bench", "rules": rules}]}
    (box.root / "policy.yaml").write_text(json.dumps(policy))
    (box.root / "data").touch()


def start_up(box: Scratch) -> None:
    """Times both inside one run, so that the launcher's own start is left out.

    The difference is less than a machine's drift over some seconds, so the rounds are short.
    """
    exported = box.root / "environment"
    waiting = guarded(["sh", "-c", 'env -0 >"$0"; echo; read -r _', exported])
    with subprocess.Popen(
        waiting, env=box.env, cwd=box.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        assert run.stdout
        run.stdout.readline()
        pairs = exported.read_text().split("\0")[:-1]
        inside = Scratch(box.root, dict(pair.split("=", 1) for pair in pairs))
        for name, limit in START_UP_LIMIT_MS.items():
            plain = ["env", "-u", "PYTHONPATH", "-u", "NODE_OPTIONS", *opener(name, 1)]
            hooked = ["env", *opener(name, 1)]
            inside.run(hooked)  # hyperfine would time a failure too
            times = inside.time({"plain": plain, "hooked": hooked}, runs=300, rounds=100)
            figure(f"{name} alone", times["plain"], "ms")
            figure(f"{name} with the hook / alone", times["hooked"] / times["plain"], "x")
            added = times["hooked"] - times["plain"]
            target(f"{name}: start-up and one decision add", added, "ms", at_most=limit)


def decisions(box: Scratch) -> None:
    for name in OPENERS:
        command = opener(name, DECISIONS)
        plain = float(box.run(command))
        figure(f"{name}: open and close alone", plain, "us")
        cached = float(box.run(guarded(command, "5s")))
        figure(f"{name}: a cached decision adds", cached - plain, "us")
        logged = float(box.run(guarded(command)))
        target(f"{name}: a logged one, {RULES} rules, adds", logged - plain, "us", at_most=200)


def removal(box: Scratch) -> None:
    def timed(count: int, is_guarded: bool) -> float:
        (box.root / "tree").mkdir()
        for number in range(count):
            (box.root / f"tree/{number}").touch()
        command = ["node", "-e", REMOVER]
        return float(box.run(guarded(command) if is_guarded else command))

    small, large = timed(FILES // 4, True), timed(FILES, True)
    figure(f"node: removing {FILES:,} files", large, "ms")
    figure("with the hook / alone", large / timed(FILES, False), "x")
    target("against a quarter as many", large / small, "x", at_most=6)


def concurrent_runs(box: Scratch) -> None:
    names = list(OPENERS) * (CONCURRENT_RUNS // len(OPENERS))
    commands = [guarded(opener(name, DECISIONS)) for name in names]
    runs = [
        subprocess.Popen(command, env=box.env, cwd=box.root, stdout=subprocess.DEVNULL)
        for command in commands
    ]
    failures = sum(run.wait() != 0 for run in runs)
    lines = box.run([BINARY, "audit", "--all", "--format=jsonl"]).splitlines()
    found = sum(Path(json.loads(line)["target"]).name == "data" for line in lines)
    lost = CONCURRENT_RUNS * DECISIONS - found
    target(f"records lost by {CONCURRENT_RUNS} runs of {DECISIONS:,}", lost, "", at_most=0)
    target("runs that failed", failures, "", at_most=0)


def memory(box: Scratch) -> None:
    status = box.run(guarded(opener("python3", MANY_DECISIONS, SHOW_LAUNCHER_MEMORY)))
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    target(f"launcher's peak memory, {MANY_DECISIONS:,} decisions", peak, "MB", at_most=20)


def main() -> None:
    for part in (start_up, decisions, removal, concurrent_runs, memory):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with scratch() as box:
                prepare(box)
                part(box)


if __name__ == "__main__":
    main()
