"""What the benchmarks share: a scratch machine, hyperfine, and one way to state a result."""

import json
import os
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("SENTINEL_ENV_BUILD", REPOSITORY / "build"))
BINARY = BUILD / "sentinel-env"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
ROUNDS = 5

Command = Sequence[str | Path]


@dataclass
class Scratch:
    """A temporary home, and an environment that inherits nothing."""

    root: Path
    env: dict[str, str]

    def run(self, command: Command, cwd: Path | None = None) -> str:
        """Run a command that must succeed, and return its output."""
        result = subprocess.run(
            command,
            env=self.env,
            cwd=cwd or self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            raise SystemExit(f"{command[0]} exited with {result.returncode}:\n{result.stderr}")
        return result.stdout

    def time(
        self,
        commands: Mapping[str, Command],
        runs: int = 100,
        cwd: Path | None = None,
        rounds: int = ROUNDS,
    ) -> dict[str, float]:
        """Each command's median time in milliseconds.

        The commands take turns over several rounds, so that a change in load falls on all alike.
        """
        export = self.root / "hyperfine.json"
        hyperfine = ["hyperfine", "--shell=none", "--ignore-failure", "--style=none", "--warmup=2"]
        hyperfine += [f"--runs={max(2, runs // rounds)}", f"--export-json={export}"]
        hyperfine += [shlex.join(map(str, command)) for command in commands.values()]
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(rounds):
            subprocess.run(
                hyperfine, env=self.env, cwd=cwd or self.root, capture_output=True, check=True
            )
            results = json.loads(export.read_text())["results"]
            for name, result in zip(commands, results, strict=True):
                times[name] += result["times"]
        return {name: 1000 * statistics.median(samples) for name, samples in times.items()}


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="sentinel-env-bench-") as folder:
        root = Path(folder).resolve()
        for name in ("home", "tmp"):
            (root / name).mkdir()
        env = {"HOME": f"{root}/home", "TMPDIR": f"{root}/tmp", "PATH": SYSTEM_PATH}
        yield Scratch(root, env)


def figure(name: str, value: float, unit: str) -> None:
    """Print a measurement."""
    print(f"  {name:<52} {value:>10.2f} {unit}")


def target(
    name: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None
) -> None:
    """Print a measurement beside its bound."""
    is_met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    bound = f"at most {at_most:g}" if at_least is None else f"at least {at_least:g}"
    print(f"  {name:<52} {value:>10.2f} {unit:<3} ({bound}: {'met' if is_met else 'MISSED'})")
