"""Reading a 50 MB lockfile of each format, against `jq empty` on npm's.

Each file's last package needs a system library, so a reader that stops early is caught.
"""

import base64
import hashlib
import json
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


def npm(name: str, version: str) -> str:
    fields = {
        "version": version,
        "resolved": f"{SITE}/{name}/-/{name}-{version}.tgz",
        "integrity": integrity(name),
        "license": "MIT",
        "dependencies": {"package-0": "^1.0.0", "package-1": "^1.0.0"},
        "engines": {"node": ">=14"},
    }
    return ",\n" + textwrap.indent(f'"node_modules/{name}": {json.dumps(fields, indent=2)}', "    ")


def pnpm(name: str, version: str) -> str:
    fields = f"resolution: {{integrity: {integrity(name)}}}\n    engines: {{node: '>=14'}}"
    return f"\n  {name}@{version}:\n    {fields}\n"


def yarn(name: str, version: str) -> str:
    return (
        f'\n{name}@^{version}:\n  version "{version}"\n'
        f'  resolved "{SITE}/{name}/-/{name}-{version}.tgz#{digest(name)[:40]}"\n'
        f'  integrity {integrity(name)}\n  dependencies:\n    package-0 "^1.0.0"\n'
    )


def uv(name: str, version: str) -> str:
    def file(ending: str) -> str:
        return f'{{ url = "{SITE}/{name}-{version}{ending}", hash = "sha256:{digest(name)}" }}'

    wheels = "".join(f"    {file(f'-cp3{n}-cp3{n}-win_amd64.whl')},\n" for n in range(9, 15))
    return (
        f'\n[[package]]\nname = "{name}"\nversion = "{version}"\n'
        f'source = {{ registry = "{SITE}" }}\nsdist = {file(".tar.gz")}\nwheels = [\n{wheels}]\n'
    )


def cargo(name: str, version: str) -> str:
    return (
        f'\n[[package]]\nname = "{name}"\nversion = "{version}"\nsource = "registry+{SITE}"\n'
        f'checksum = "{digest(name)}"\ndependencies = [\n "package-0",\n]\n'
    )


def composer(name: str, version: str) -> str:
    fields = {
        "name": f"shop/{name}",
        "version": version,
        "dist": {"type": "zip", "url": f"{SITE}/{name}.zip", "reference": digest(name)[:40]},
        "require": {"php": ">=7.4", f"ext-{'json' if '-' in name else name}": "*"},
        "autoload": {"psr-4": {"Shop\\": "src/"}},
        "license": ["MIT"],
    }
    return ",\n" + textwrap.indent(json.dumps(fields, indent=4), " " * 8)


@dataclass
class Format:
    manifest: dict[str, str]
    start: str
    entry: Callable[[str, str], str]
    last: tuple[str, str]
    shows: str  # in the report, once the last package has been read
    end: str = ""


NODE = {"package.json": '{"dependencies": {"package-0": "1"}}'}
ADDON = ("libpq", "1.8.13")
FORMATS = {
    "package-lock.json": Format(
        NODE, '{"lockfileVersion": 3, "packages": {"": {}', npm, ADDON, "libpq", "\n}}\n"
    ),
    "pnpm-lock.yaml": Format(NODE, "lockfileVersion: '9.0'\n\npackages:\n", pnpm, ADDON, "libpq"),
    "yarn.lock": Format(NODE, "# yarn lockfile v1\n", yarn, ADDON, "libpq"),
    "uv.lock": Format(
        {"pyproject.toml": '[project]\nname = "shop"\ndependencies = ["psycopg2"]\n'},
        "version = 1\n",
        uv,
        ("psycopg2", "2.9.10"),
        "psycopg2 2.9.10",
    ),
    "Cargo.lock": Format(
        {"Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nsound = "1"\n'},
        'version = 3\n\n[[package]]\nname = "shop"\nversion = "1.0.0"\n'
        'dependencies = [\n "sound",\n]\n\n[[package]]\nname = "sound"\nversion = "1.0.0"\n'
        f'source = "registry+{SITE}"\ndependencies = [\n "alsa-sys",\n]\n',
        cargo,
        ("alsa-sys", "0.3.1"),
        "alsa",
    ),
    "composer.lock": Format(
        {"composer.json": "{}"}, '{"packages": [{}', composer, ("amqp", "1.0.0"), "amqp", "\n]}\n"
    ),
}


def generate(root: Path, name: str, form: Format) -> None:
    root.mkdir()
    for manifest, text in form.manifest.items():
        (root / manifest).write_text(text)
    with open(root / name, "w") as file:
        size, count = file.write(form.start), 0
        while size < SIZE:
            size += file.write(form.entry(f"package-{count}", "1.0.0"))
            count += 1
        file.write(form.entry(*form.last) + form.end)


def measure(machine: Scratch, name: str, form: Format, jq: Command) -> None:
    root = machine.root / name
    generate(root, name, form)
    ours: Command = [BINARY, "needs", "--format", "json", root]
    if form.shows not in machine.run(ours):
        raise SystemExit(f"the end of {name} was not read")
    times = machine.time({"ours": ours, "jq": jq}, runs=10)
    figure(name, times["ours"], "ms")
    target("  against jq", times["ours"] / times["jq"], "x", at_most=0.25)
    peak = machine.root / "peak"
    machine.run(["time", "--format=%M", f"--output={peak}", *ours])
    target("  peak memory", int(peak.read_text()) / 1024, "MB", at_most=64)


def main() -> None:
    with scratch() as machine:
        jq: Command = ["jq", "empty", machine.root / "package-lock.json/package-lock.json"]
        for name, form in FORMATS.items():
            measure(machine, name, form, jq)


if __name__ == "__main__":
    main()
