"""A whole check with a 50 MB lockfile of each format, against `jq empty` on npm's."""

import base64
import hashlib
import json
import shutil
import subprocess
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import BINARY, Command, Scratch, figure, scratch, target

SIZE = 50_000_000
SITE = "https://packages.shop.test"


def digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()


def integrity(name: str) -> str:
    return "sha512-" + base64.b64encode(hashlib.sha512(name.encode()).digest()).decode()


def npm(name: str) -> str:
    fields = {
        "version": "1.0.0",
        "resolved": f"{SITE}/{name}/-/{name}-1.0.0.tgz",
        "integrity": integrity(name),
        "license": "MIT",
        "dependencies": {"package-0": "^1.0.0", "package-1": "^1.0.0"},
        "engines": {"node": ">=14"},
    }
    return ",\n" + textwrap.indent(f'"node_modules/{name}": {json.dumps(fields, indent=2)}', "    ")


def pnpm(name: str) -> str:
    fields = f"resolution: {{integrity: {integrity(name)}}}\n    engines: {{node: '>=14'}}"
    return f"\n  {name}@1.0.0:\n    {fields}\n"


def yarn(name: str) -> str:
    return (
        f'\n{name}@^1.0.0:\n  version "1.0.0"\n'
        f'  resolved "{SITE}/{name}/-/{name}-1.0.0.tgz#{digest(name)[:40]}"\n'
        f'  integrity {integrity(name)}\n  dependencies:\n    package-0 "^1.0.0"\n'
    )


def uv(name: str) -> str:
    def file(ending: str) -> str:
        return f'{{ url = "{SITE}/{name}-1.0.0{ending}", hash = "sha256:{digest(name)}" }}'

    wheels = "".join(f"    {file(f'-cp3{n}-cp3{n}-win_amd64.whl')},\n" for n in range(9, 15))
    return (
        f'\n[[package]]\nname = "{name}"\nversion = "1.0.0"\n'
        f'source = {{ registry = "{SITE}" }}\nsdist = {file(".tar.gz")}\nwheels = [\n{wheels}]\n'
    )


def cargo(name: str) -> str:
    return (
        f'\n[[package]]\nname = "{name}"\nversion = "1.0.0"\nsource = "registry+{SITE}"\n'
        f'checksum = "{digest(name)}"\ndependencies = [\n "package-0",\n]\n'
    )


def composer(name: str) -> str:
    fields = {
        "name": f"shop/{name}",
        "version": "1.0.0",
        "dist": {"type": "zip", "url": f"{SITE}/{name}.zip", "reference": digest(name)[:40]},
        "require": {"php": ">=7.4", "ext-json": "*"},
        "autoload": {"psr-4": {"Shop\\": "src/"}},
        "license": ["MIT"],
    }
    return ",\n" + textwrap.indent(json.dumps(fields, indent=4), " " * 8)


@dataclass
class Format:
    manifest: dict[str, str]
    start: str
    entry: Callable[[str], str]
    end: str = ""


NODE = {"package.json": '{"dependencies": {"package-0": "1"}}'}
PYTHON = {"pyproject.toml": '[project]\nname = "shop"\ndependencies = ["package-0"]\n'}
RUST = {"Cargo.toml": '[package]\nname = "shop"\n[dependencies]\npackage-0 = "1"\n'}
FORMATS = {
    "package-lock.json": Format(NODE, '{"lockfileVersion": 3, "packages": {"": {}', npm, "}}\n"),
    "pnpm-lock.yaml": Format(NODE, "lockfileVersion: '9.0'\n\npackages:\n", pnpm),
    "yarn.lock": Format(NODE, "# yarn lockfile v1\n", yarn),
    "uv.lock": Format(PYTHON, "version = 1\n", uv),
    "Cargo.lock": Format(RUST, "version = 3\n", cargo),
    "composer.lock": Format({"composer.json": "{}"}, '{"packages": [{}', composer, "]}\n"),
}


def generate(root: Path, name: str, form: Format) -> None:
    root.mkdir()
    for manifest, text in form.manifest.items():
        (root / manifest).write_text(text)
    with open(root / name, "w") as file:
        size, count = file.write(form.start), 0
        while size < SIZE:
            size += file.write(form.entry(f"package-{count}"))
            count += 1
        file.write(form.end)


def measure(machine: Scratch, name: str, form: Format, jq: Command) -> None:
    root, peak = machine.root / name, machine.root / "peak"
    generate(root, name, form)
    check: Command = [BINARY, "check", root]
    times = machine.time({"check": check, "jq": jq}, runs=10)

    # A reader that stopped early would look fast, and would miss a fault on the last line.
    faulty = machine.root / f"faulty-{name}"
    shutil.copytree(root, faulty)
    with open(faulty / name, "a") as file:
        file.write("<<<<<<< HEAD\n")
    timed: Command = ["time", "--quiet", "--format=%M", f"--output={peak}", BINARY, "check", faulty]
    report = subprocess.run(timed, env=machine.env, capture_output=True, text=True, check=False)
    if "merge conflict" not in report.stdout:
        raise SystemExit(f"the end of {name} was not read")

    figure(name, times["check"], "ms")
    target("  against jq", times["check"] / times["jq"], "x", at_most=0.25)
    target("  peak memory", int(peak.read_text()) / 1024, "MB", at_most=64)


def main() -> None:
    with scratch() as machine:
        jq: Command = ["jq", "empty", machine.root / "package-lock.json/package-lock.json"]
        for name, form in FORMATS.items():
            measure(machine, name, form, jq)


if __name__ == "__main__":
    main()
