"""What CI, a Dockerfile, a dev container and the README say of versions and system packages."""

import pytest

from support.sysroot import Sysroot
from support.toolchain import install, outcome, verdict

WORKFLOW = ".github/workflows/ci.yml"
MANIFESTS = {
    "python": {"requirements.txt": ""},
    "node": {"package.json": {}},
    "ruby": {"Gemfile": ""},
    "java": {"pom.xml": "<project></project>"},
    "rustc": {"Cargo.toml": '[package]\nname = "a"\n'},
    "php": {"composer.json": {}},
}


def workflow(*steps, job=""):
    return {WORKFLOW: f"jobs:\n  test:\n{job}    steps:\n" + "".join(f"    - {s}\n" for s in steps)}


def setup(version, name="python", job=""):
    step = f"uses: actions/setup-{name}@v5\n      with:\n        {name}-version: {version}"
    return workflow(step, job=job)


def matrix(text):
    return setup("${{ matrix.py }}", job=f"    strategy:\n      matrix: {text}\n")


def readme(text):
    return {"README.md": text}


def preferences(sandbox):
    return [need["constraint"] for need in sandbox.needs() if need.get("role") == "preference"]


@pytest.mark.parametrize(
    ("runtime", "files", "expected"),
    [
        ("python", setup("3.10"), "3.10"),
        ("python", setup("'3.x'"), None),
        ("python", matrix("{py: [3.9, '3.12.1'], include: [{py: 3.13}]}"), "3.9 - 3.13"),
        ("python", matrix("{py: [3.9, pypy3.10]}"), ">=3.9"),
        ("python", matrix("'${{ fromJSON(x) }}'") | {"Dockerfile": "FROM python:3.12"}, None),
        ("python", setup("${{ env.PY }}", job="    env: {PY: '3.12'}\n"), "3.12"),
        ("python", setup("|\n          3.10\n          3.11"), "3.10 - 3.11"),
        ("python", setup("20", "node"), None),
        ("python", {".gitlab-ci.yml": 'test:\n  image: "python:3.9-slim"\n'}, "3.9"),
        ("python", {"Dockerfile": "ARG V=3.13\nfrom --platform=a python:${V}-slim AS b"}, "3.13"),
        ("python", {"Dockerfile": "FROM python:alpine3.18"}, None),
        ("python", {".devcontainer.json": {"image": "a/devcontainers/python:1-3.12"}}, "3.12"),
        ("python", readme("Requires **Python** 3.12+."), ">=3.12"),
        ("python", readme("## Prerequisites\n- [Python](a.b/3.2) (version 3.10)"), ">=3.10"),
        ("python", readme("You need:\n\n* Python >= v3.9"), ">=3.9"),
        ("python", {"README.rst": "Install\n=======\n\nUse Python 3.13 or later"}, ">=3.13"),
        ("python", readme("# Shop\nPython 3.12+"), ">=3.12"),
        ("python", readme("## Stack\n- **Python** 3.12+ and Flask"), ">=3.12"),
        ("python", readme("It is faster on Python 3.13+"), None),
        ("python", readme("Python 3.13+ is recommended"), None),
        ("python", readme("It is twice as fast on Python 3.13."), None),
        ("python", readme("# Install\nPython 3.6 is no longer supported."), None),
        ("python", readme("# Install\n```\nPython 3.13.1 (main)\n```"), None),
        ("python", readme("Requires Python 3."), None),
        ("python", readme("Requires Python 3.13") | {".python-version": "3.11"}, None),
        ("node", setup("20.x", "node"), "20"),
        ("node", setup("lts/*", "node") | {"Dockerfile": "FROM node:18"}, ">=18"),
        ("node", {".devcontainer.json": {"features": {"a/node:1": {"version": "22"}}}}, "22"),
        ("node", {".devcontainer.json": {"image": "a/devcontainers/javascript-node:1"}}, None),
        ("node", readme("Requires Node.js v22 or later"), ">=22"),
        ("ruby", {".circleci/config.yml": "docker:\n  - image: cimg/ruby:3.3.1-node"}, "3.3"),
        ("java", setup("1.8", "java") | {"Dockerfile": "FROM eclipse-temurin:17"}, "8 - 17"),
        ("rustc", workflow("uses: dtolnay/rust-toolchain@1.80"), ">=1.80"),
        ("rustc", workflow("uses: dtolnay/rust-toolchain@v1"), None),
        ("php", workflow("uses: a/setup-php@v2\n      with: {php-version: 8.3}"), "8.3"),
    ],
)
def test_preferred_version(sandbox, runtime, files, expected):
    sandbox.write(MANIFESTS[runtime] | files)
    assert preferences(sandbox) == ([expected] if expected else [])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"Café\n{text}".encode("cp1252"),
    ],
)
def test_readme_as_people_save_it(sandbox, saved):
    sandbox.write(MANIFESTS["python"] | readme(saved("# Requirements\n\n- Python 3.12+\n")))
    assert preferences(sandbox) == [">=3.12"]
    assert not sandbox.check().problems("project.")


def test_older_version_warns_and_the_fix_selects_the_projects(sandbox):
    install(sandbox, "python3", "3.11.7")
    install(sandbox, "python3.12", "3.12.4")
    sandbox.write(MANIFESTS["python"] | readme("# Shop\nRequires Python 3.12+\n") | setup("3.12"))
    finding = verdict(sandbox.check(), "python")
    assert outcome(finding) == ("warn", "runtime.version")
    assert finding["source"] == {"file": "README.md", "line": 2}
    assert "3.12" in " ".join(finding["fix"])
    assert "3.11" not in " ".join(finding["fix"])


@pytest.mark.parametrize(
    ("files", "status"),
    [
        (matrix("{py: ['3.11', '3.12']}") | readme("Requires Python 3.12+"), "pass"),
        (readme("Requires Python 3.9+") | setup("3.9"), "pass"),
        (setup("3.8"), "warn"),
    ],
)
def test_installed_version_against_the_evidence(sandbox, files, status):
    install(sandbox, "python3", "3.11.7")
    sandbox.write(MANIFESTS["python"] | files)
    assert outcome(verdict(sandbox.check(), "python")) == (status, "runtime.version")


def test_malformed_workflow_is_named_and_the_rest_is_read(sandbox):
    sandbox.write(
        MANIFESTS["python"] | {WORKFLOW: "jobs:\n  a: [\n", "Dockerfile": "FROM python:3.9"}
    )
    finding = sandbox.check().one("project.malformed", status="warn")
    assert finding["source"] == {"file": WORKFLOW, "line": 3}
    assert preferences(sandbox) == ["3.9"]


def apt(packages, condition=""):
    return f"run: sudo apt-get -q update && sudo apt-get install -y {packages}{condition}"


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (workflow(apt("curl libasound2-dev libpq-dev=15; echo libudev-dev")), ["alsa", "libpq"]),
        (workflow(apt("libpq-dev", "\n      if: runner.os == 'Linux'")), ["libpq"]),
        (workflow(apt("libpq-dev", "\n      if: matrix.features == 'all'")), []),
        (workflow("run: echo libpq-dev # apt install libpq-dev"), []),
        (
            {"Dockerfile": "RUN apt install \\\n  # why\n  libpq-dev \\\n  && rm libudev-dev"},
            ["libpq"],
        ),
        (readme("Run `sudo apt install libpq-dev python3-dev` but not libudev-dev."), ["libpq"]),
        (readme("Optionally, for sound:\n```\napt install libasound2-dev\n```"), []),
        (readme("    apt install libpq-dev") | workflow(apt("libpq-dev libudev-dev")), ["libpq"]),
    ],
)
def test_libraries_that_only_the_recipes_name_warn(sandbox, files, wanted):
    system = Sysroot(sandbox)
    sandbox.write(MANIFESTS["rustc"] | files)
    found = sandbox.check().select("library.")
    assert [(each["subject"], each["status"]) for each in found] == [(n, "warn") for n in wanted]
    system.install(*wanted)
    assert not sandbox.check().select("library.")


def test_project_that_compiles_nothing_hears_of_no_library(sandbox):
    Sysroot(sandbox)
    sandbox.write(MANIFESTS["python"] | {"Dockerfile": "RUN apt-get install libpq-dev"})
    assert not sandbox.check().select("library.")


@pytest.mark.parametrize(
    ("name", "is_offered"), [("shop2.0", True), ("shop++", True), ("s.+", False)]
)
def test_a_recipes_package_is_not_offered_where_apt_would_take_it_for_a_pattern(
    sandbox, name, is_offered
):
    Sysroot(sandbox)
    sandbox.fake("apt-get", "")
    sandbox.write(
        {
            "meson.build": f"project('a', 'c')\ndependency('{name}')\n",
            "Dockerfile": f"RUN apt-get install lib{name}-dev",
        }
    )
    fix = sandbox.check().one("library.missing", name)["fix"]
    assert (f"lib{name}-dev" in fix[-1]) == is_offered
