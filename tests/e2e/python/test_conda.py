"""conda and pixi, which supply Python themselves."""

import platform

import pytest

from support.python_machine import machine, troubles
from support.sandbox import write
from support.toolchain import assume_absent

ENVIRONMENT = {"environment.yml": "name: shop\ndependencies:\n  - conda-forge::python=3.12\n"}
HERE = "linux-64" if platform.machine() == "x86_64" else "linux-aarch64"
PIXI = f'[workspace]\nplatforms = ["{HERE}"]\n{{}}\n[dependencies]\npython = "*"\n'


@pytest.mark.parametrize("program", ["conda", "mamba", "micromamba"])
def test_any_conda_will_do(sandbox, program):
    sandbox.link("git")
    sandbox.fake(program, "")
    sandbox.write(ENVIRONMENT | {"pyproject.toml": "[tool.ruff]\n"})
    report = sandbox.check()
    assert troubles(report) == ""
    verb = "update" if program == "conda" else "create --yes"
    fix = f"{program} env {verb} --name=shop --file environment.yml"
    assert report.one("deps.missing")["fix"] == [fix]


@pytest.mark.parametrize("place", ["home/miniforge3/envs/shop", "elsewhere/shop"])
def test_the_environment_is_found_by_its_name(sandbox, place):
    sandbox.write(ENVIRONMENT)
    write(sandbox.home / ".conda/environments.txt", f"{sandbox.root}/elsewhere/shop\n")
    write(sandbox.root / place / "conda-meta/python-dateutil-2.9-pyh_0.json", "")
    sandbox.check().one("deps.incomplete")
    write(sandbox.root / place / "conda-meta/python-3.12.1-h_0_cpython.json", "")
    sandbox.check().one("deps.installed")


def test_beside_pip_it_is_only_an_alternative(sandbox):
    machine(sandbox)
    sandbox.write(ENVIRONMENT | {"requirements.txt": "a\n"})
    report = sandbox.check()
    assert not report.select(subject="conda")
    report.one("deps.missing", ".venv")


def test_another_programs_file_is_no_environment(sandbox):
    sandbox.write({"environment.yml": "region: north\n"})
    sandbox.check().one("project.none")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pixi.toml": PIXI.format("")}, ""),
        ({"pixi.toml": PIXI.format('requires-pixi = ">=0.50"')}, "pixi"),
        ({"pixi.toml": PIXI.format(""), "pixi.lock": "version: 6\n"}, ""),
        ({"pixi.toml": PIXI.format(""), "pixi.lock": "version: 7\n"}, "pixi?"),
        ({"pixi.toml": PIXI.format("").replace(HERE, "win-64")}, "pixi"),
        ({"pyproject.toml": PIXI.format("").replace("[w", "[tool.pixi.w")}, ""),
    ],
)
def test_pixi(sandbox, files, expected):
    sandbox.link("git")
    sandbox.fake("pixi", "pixi 0.45.0")
    sandbox.write(files)
    assert troubles(sandbox.check()) == expected


def test_pixi_is_the_way_once_its_environment_is_made(sandbox):
    assume_absent("pixi", "cc")
    machine(sandbox)
    sandbox.write({"pixi.toml": PIXI.format(""), "requirements.txt": "uwsgi\n"})
    assert troubles(sandbox.check()) == "cc"
    sandbox.write({".pixi/envs/default/conda-meta/python-3.12.1-h_0.json": ""})
    report = sandbox.check()
    assert troubles(report) == "pixi"
    report.one("deps.installed", ".pixi/envs/default")
