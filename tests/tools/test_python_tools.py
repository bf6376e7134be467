"""What `check` says of Python's tools, held to what the tools themselves do."""

import shutil
import sys
from pathlib import Path

import pytest

from support.real_tools import real_tool
from support.sandbox import system_program, write
from support.toolchain import put_first_on_path

POETRY = '[tool.poetry]\nname = "My_Shop"\nversion = "1"\n[tool.poetry.dependencies]\na = "*"\n'


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"poetry.toml": "[virtualenvs]\nin-project = true\n"},
        {
            "../../home/.config/pypoetry/config.toml": '[virtualenvs]\npath = "~/all"\n'
            "in-project = false\n",
            ".venv/pyvenv.cfg": "version = 3.11.2\n",
        },
    ],
    ids=["its cache", "in the project", "a path of the user's"],
)
def test_the_environment_is_the_one_that_poetry_names(sandbox, files):
    sandbox.link("python3")
    (sandbox.bin / "python").symlink_to(system_program("python3"))
    poetry = [system_program("python3"), "-S", "-m", "poetry", "env"]
    env = {"PYTHONPATH": str(real_tool("poetry")), "POETRY_VIRTUALENVS_OPTIONS_NO_PIP": "true"}
    sandbox.write({"pyproject.toml": POETRY} | files)
    made = sandbox.execute(*poetry, "use", system_program("python3"), env=env)
    assert made.returncode == 0, made.stderr
    named = sandbox.execute(*poetry, "info", "-p", env=env).stdout.strip()
    assert sandbox.project / sandbox.check().one("deps.incomplete")["subject"] == Path(named)


def test_a_python_without_ensurepip_is_mended_in_two_steps(sandbox):
    prefix, line = sandbox.root / "python", f"python3.{sys.version_info.minor}"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib" / line).mkdir(parents=True)
    shutil.copy(system_program(line), prefix / "bin/python3")
    for entry in Path("/usr/lib", line).iterdir():
        if entry.name != "ensurepip":
            (prefix / "lib" / line / entry.name).symlink_to(entry)
    put_first_on_path(sandbox, prefix / "bin")
    sandbox.write({"requirements.txt": "a\n"})

    sandbox.check().one("runtime.incomplete", "python-venv", "block")
    assert sandbox.shell("python3 -m venv .venv").returncode != 0
    sandbox.check().one("runtime.incomplete", "python-venv", "block")

    (prefix / "lib" / line / "ensurepip").symlink_to(Path("/usr/lib", line, "ensurepip"))
    report = sandbox.check()
    assert not report.select("runtime.incomplete")
    assert sandbox.shell(report.one("deps.incomplete")["fix"][0]).returncode == 0
    assert (sandbox.project / ".venv/bin/pip").exists()
    assert (sandbox.project / ".venv/bin/activate").exists()


def test_uv_is_refused_a_download_as_predicted(sandbox, use):
    use("uv")
    sandbox.link("python3")
    manifest = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.14"\n'
    sandbox.write({"pyproject.toml": manifest, "uv.toml": 'python-downloads = "never"\n'})
    assert sandbox.check().one("runtime.version", "python")["status"] == "block"
    result = sandbox.execute("uv", "sync", "--offline")
    assert result.returncode != 0
    assert "'never'" in result.stderr


def test_the_fix_lets_pixi_install_on_this_platform(sandbox, use):
    use("pixi")
    write(sandbox.project / "pixi.toml", '[workspace]\nchannels = []\nplatforms = ["win-64"]\n')
    assert sandbox.execute("pixi", "install").returncode != 0
    (fix,) = sandbox.check().one("project.platform", status="block")["fix"]
    assert sandbox.shell(fix).returncode == 0
    assert not sandbox.check().select("project.platform")
    assert sandbox.execute("pixi", "install").returncode == 0
    assert (sandbox.project / "pixi.lock").read_text().startswith("version: 7\n")
    assert sandbox.check().one("tool.version", "pixi")["status"] == "pass"
