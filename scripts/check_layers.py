"""Check the shape of src/: each folder includes only those below it, only platform/ knows which
operating system it is built for, and generic code names no tool."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"

# From the top down. Folders on one line may not include each other.
LAYERS = [
    "cli",
    "library",
    "guard/review",
    "guard/launch",
    "guard/adapters",
    "integrations/team",
    "guard/confine",
    "guard/gate",
    "guard/secrets",
    "guard/audit",
    "guard/undo",
    "guard/policy check",
    "integrations/settings integrations/council",
    "agents",
    "programs",
    "cel shell net",
    "catalog version",
    "formats",
    "platform",
    "base",
]
DEPTHS = {folder: depth for depth, line in enumerate(LAYERS) for folder in line.split()}
# No part of guard/ may come to depend on check/, even through another folder.
CHECK_USERS = ("cli", "library", "check")

# Where any tool's name is at home. Everywhere else, ask its row.
HOMES = (
    "catalog/",
    "check/runtimes/",
    "check/scan/",  # it reads source code, in which names are data
    "programs/managers/package_json.c",  # Volta and Corepack
    "programs/managers/rustup.c",
    "version/dialects/",
    "guard/audit/secret_flags.c",  # tables of programs' own options
    "shell/operands.c",
)
# The names that one file is about, besides those in its path.
SUBJECTS = {
    "guard/policy/hook_view.c": "python node",
    "agents/answer.c": "mise npm",  # their notices come before an agent's version
    "agents/scan.c": "node",  # it runs the agents that come from npm
    "check/machine/containers.c": "docker podman",
    "check/machine/docker.c": "docker-compose podman",
    "check/machine/installers.c": "node",  # npm installs beside it
    "check/project/docker.c": "docker-compose",
    "check/project/docker.h": "docker-compose",
    "cli/commands/satisfies.c": "npm poetry gem composer go cargo",  # dialects
    "formats/xml.c": "amp",  # the entity
    "guard/launch/hook_files.c": "python node",  # the runtimes that have a hook
    "guard/launch/program.c": "python",
    "guard/launch/recognise.c": "python node bun",
    "guard/policy/action.c": "python node",
    "library/detect.c": "gemini",  # released functions and fields carry these names
    "library/settings.c": "claude gemini",
    "programs/locate.c": "node",  # npm installs beside it
    "programs/stand_in.c": "python python3",  # the Microsoft Store's aliases
}
# A row starts with its name.
CATALOGS = ("runtimes.def", "tools_languages.c", "managers.c", "agents.c")
ROW = re.compile(r'^    \{\s*"([\w-]+)",(?! "[\w-]+"\})', re.MULTILINE)
OTHER_NAMES = {"python3", "docker", "docker-compose", "podman"}

OWN_INCLUDE = re.compile(r'\s*#\s*include "(\w+/.*\.(?:h|def))"')
SYSTEM_SPECIFIC = re.compile(
    r"\s*#\s*(include <(sys/|netinet/|arpa/|unistd|fcntl|dirent|poll|pthread|windows)"
    r"|(if|elif).*(_WIN32|__APPLE__|__linux__))"
)
TOKEN = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'\\])'|"((?:\\.|[^"\\\n])*)\"""", re.DOTALL)


def layer_of(path: str) -> str | None:
    return next((folder for folder in DEPTHS if path.startswith(f"{folder}/")), None)


def may_include(layer: str, included: str) -> bool:
    if included == "check":
        return layer in CHECK_USERS
    return included == layer or DEPTHS[included] > DEPTHS[layer]


def layer_violations(path: str, text: str) -> Iterator[str]:
    layer = layer_of(path)
    if layer is None:
        yield f"{path}: its folder has no place in the order of layers"
        return
    for number, line in enumerate(text.splitlines(), start=1):
        include = OWN_INCLUDE.match(line)
        included = layer_of(include[1]) if include else None
        if included and not may_include(layer, included):
            yield f"{path}:{number}: {layer}/ may not include {included}/"
        if layer != "platform" and SYSTEM_SPECIFIC.match(line):
            yield f"{path}:{number}: this belongs in platform/"


def tool_names(source: Path) -> set[str]:
    names = set(OTHER_NAMES)
    for file in CATALOGS:
        found = ROW.findall((source / "catalog" / file).read_text(encoding="utf-8"))
        if not found:
            sys.exit(f"catalog/{file}: found no rows")
        names.update(found)
    return names


def name_violations(path: str, text: str, names: set[str]) -> Iterator[str]:
    """A string that is a name, or a list of which most are."""
    if path.startswith(HOMES):
        return
    names = names - {*SUBJECTS.get(path, "").split(), *Path(path).with_suffix("").parts}
    for token in TOKEN.finditer(text):
        words = (token[1] or "").split()
        named = [word for word in words if word in names]
        if 2 * len(named) > len(words):
            number = text.count("\n", 0, token.start()) + 1
            yield f"{path}:{number}: generic code names {named[0]}; ask its row instead"


def violations(source: Path) -> Iterator[str]:
    names = tool_names(source)
    for file in sorted(source.rglob("*.[ch]")):
        path = file.relative_to(source).as_posix()
        text = file.read_text(encoding="utf-8")
        yield from layer_violations(path, text)
        yield from name_violations(path, text, names)


def main() -> int:
    source = Path(sys.argv[1]) if len(sys.argv) > 1 else SOURCE
    found = list(violations(source))
    for problem in found:
        print(f"{source.name}/{problem}", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
