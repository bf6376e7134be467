"""What describes one project, and making a committed checkout of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from support.fresh_image import USER
from support.sandbox import write

UPSTREAM = "/srv/upstream"


@dataclass(frozen=True)
class Case:
    name: str
    files: dict
    # The project's own build, then a use of what it built. Run under `set -e`.
    build: str
    # A line that `build` prints.
    prints: str
    # Given the sandbox, writes what a real tool generates and the project commits.
    generate: Callable | None = None
    # The files of each submodule, by its path.
    submodules: dict = field(default_factory=dict)
    # A runtime that apt has too old, and that the user's mise already holds.
    mise_has: str | None = None
    # A port on which the plan starts a server.
    port: int | None = None
    folder: str = "shop"
    # Root works on a machine without sudo.
    user: str = USER
    in_ci: bool = False


def commit(sandbox, folder):
    sandbox.git("-C", folder, "init", "--quiet")
    sandbox.git("-C", folder, "add", "--all")
    sandbox.git("-C", folder, "commit", "--quiet", "--message", "Start")
    return sandbox.git("-C", folder, "rev-parse", "HEAD").strip()


def add_submodule(sandbox, path, files):
    """As a clone without --recursive has it: recorded, and empty."""
    upstream = sandbox.root / "upstream" / path
    for name, contents in files.items():
        write(upstream / name, contents)
    (sandbox.project / path).mkdir(parents=True)
    sandbox.git("update-index", "--add", "--cacheinfo", "160000", commit(sandbox, upstream), path)
    for key, value in {"path": path, "url": f"{UPSTREAM}/{path}"}.items():
        sandbox.git("config", "--file", ".gitmodules", f"submodule.{path}.{key}", value)


def check_out(case, sandbox):
    """Make the sandbox's project a repository of the case, with everything committed."""
    sandbox.write(case.files)
    if case.generate:
        case.generate(sandbox)
    sandbox.git("init", "--quiet")
    for path, files in case.submodules.items():
        add_submodule(sandbox, path, files)
    commit(sandbox, sandbox.project)
