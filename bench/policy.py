"""The time of one decision over 100 rules that all fail to match, what it allocates, the size
of the history, and how loading and linting grow with the number of rules. Then the same time with
1,000 paths and hosts listed over the workspace preset."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from harness import BINARY, BUILD, Command, Scratch, figure, scratch, target

CONDITIONS = [
    'dest_path.endsWith("/secret-{n}.pem")',
    'access == "write" && path_within(dest_path, home + "/folder-{n}")',
    'dest_command in ["tool-{n}", "other-{n}"]',
    'dest_domain_matches(dest_domain, "*.host-{n}.example")',
    'action_type == "file_access" && glob("/srv/{n}/**", dest_path)',
]


def measure(machine: Scratch, conditions: list[str], count: int) -> dict[str, float]:
    rules = [{"name": "rule", "condition": text, "action": "deny"} for text in conditions]
    return measure_policy(machine, {"policies": [{"name": "bench", "rules": rules}]}, count)


def measure_lists(machine: Scratch) -> None:
    forms = ["secret-{}.pem", "src/generated/{}/**", "*.k{}", "~/folder-{}", "/srv/{}/*.key"]
    paths = [forms[n % len(forms)].format(n) for n in range(500)]
    hosts = [f"{'*.' * (n % 2)}host-{n}.example.com" for n in range(499)] + ["api.example.com"]
    files = {"hide": paths[:200], "read-only": paths[200:350], "writable": paths[350:]}
    bare = measure_policy(machine, {"extends": "workspace"}, 20_000)
    lists = {"extends": "workspace", "files": files, "network": {"allow": hosts}}
    full = measure_policy(machine, lists, 20_000)
    for kind in ("file", "URL", "command", "open"):
        target(f"{kind} decision, 1,000 entries", full[kind], "µs", at_most=20)
        figure(f"{kind} decision, 1,000 entries / the preset alone", full[kind] / bare[kind], "x")
    ask: Command = [BINARY, "policy", "test", "--read", "a", "--policy"]
    commands = {"lists": [*ask, machine.root / "policy.yaml"], "preset": [*ask, "workspace"]}
    times = machine.time(commands, runs=10)
    figure("load, 1,000 entries", times["lists"], "ms")
    figure("load, 1,000 entries / the preset alone", times["lists"] / times["preset"], "x")


def measure_policy(machine: Scratch, policy: Mapping[str, object], count: int) -> dict[str, float]:
    file = machine.root / "policy.yaml"
    file.write_text(json.dumps(policy))
    output = machine.run([BUILD / "bench" / "bench-policy", file, str(count)])
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def measure_growth(machine: Scratch) -> None:
    """Time that is linear in the number of rules gives a ratio of 4, and quadratic time 16."""
    conditions = [*CONDITIONS, 'dest_path.matches("/keys-{n}/[a-z]+$")']
    commands: dict[str, Command] = {}
    for count in (1000, 4000):
        rules = [
            {
                "name": f"rule-{n}",
                "condition": conditions[n % len(conditions)].format(n=n),
                "action": "deny" if n % 7 else "allow",
            }
            for n in range(count)
        ]
        file = machine.root / f"{count}.yaml"
        file.write_text(json.dumps({"policies": [{"name": "bench", "rules": rules}]}, indent=1))
        commands[f"lint {count}"] = [BINARY, "policy", "lint", file]
        commands[f"load {count}"] = [BINARY, "policy", "test", "--policy", file, "--read", "a"]
    for command in commands.values():
        machine.run(command)
    times = machine.time(commands, runs=10)
    for task in ("load", "lint"):
        figure(f"{task}, 4,000 rules", times[f"{task} 4000"], "ms")
        ratio = times[f"{task} 4000"] / times[f"{task} 1000"]
        target(f"{task}, 4,000 rules / 1,000", ratio, "x", at_most=6)


def count_allocations(machine: Scratch, count: int) -> int:
    """Calls of malloc, realloc and calloc under the last policy, by glibc's own counter."""
    program: list[str | Path] = [
        BUILD / "bench" / "bench-policy",
        machine.root / "policy.yaml",
        str(count),
    ]
    script = 'LD_PRELOAD=libmemusage.so exec "$@" 2>&1'
    output = machine.run(["/bin/sh", "-c", script, "sh", *program])
    calls = re.findall(r"alloc\|(?:\x1b\[[\d;]*m)?\s*(\d+)", output)
    if not calls:
        raise SystemExit("glibc's libmemusage.so is needed to count allocations")
    return sum(map(int, calls))


def main() -> None:
    hundred = [CONDITIONS[n % len(CONDITIONS)].format(n=n) for n in range(100)]
    with scratch() as machine:
        bare = measure(machine, [], 20_000)
        full = measure(machine, hundred, 20_000)
        allocations = count_allocations(machine, 20_000) - count_allocations(machine, 10_000)
        short = measure(machine, ["session_call_count < 0"], 2_000)
        long = measure(machine, ["session_call_count < 0"], 334_000)
        measure_growth(machine)
        measure_lists(machine)
    for kind in ("file", "URL", "command"):
        target(f"{kind} decision, 100 rules", full[kind], "µs", at_most=20)
        figure(f"{kind} decision, 100 rules / no rules", full[kind] / bare[kind], "x")
    target("heap allocations in 30,000 further decisions", allocations, "", at_most=0)
    figure("peak memory, a million decisions / 6,000", long["memory"] / short["memory"], "x")


if __name__ == "__main__":
    main()
