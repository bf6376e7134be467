"""Whether Python is whole, and whether its package manager can read the project."""

import pytest

from support.python_machine import debian_python, machine, poetry_environment_name, troubles
from support.sandbox import write
from support.toolchain import assume_absent, install, verdict

PROJECT = '[project]\nname = "shop"\nrequires-python = ">=3.9"\ndependencies = ["a"]\n'
OLD_POETRY = '[tool.poetry]\nname = "shop"\n[tool.poetry.dependencies]\npython = "^3.9"\na = "*"\n'


def environment(folder, *packages):
    write(folder / "pyvenv.cfg", "version = 3.11.2\n")
    for package in packages:
        write(folder / f"lib/python3.11/site-packages/{package}.dist-info/METADATA", "")


@pytest.mark.parametrize(("usual", "package"), [(True, "python3"), (False, "python3.11")])
def test_python_without_its_parts(sandbox, usual, package):
    assume_absent("pip", "pip3", "uv", "virtualenv")
    machine(sandbox, compiler=True, venv=False, headers=False, usual=usual)
    sandbox.write({"requirements.txt": "uwsgi\n"})
    report = sandbox.check()
    assert troubles(report) == "python-headers python-venv"
    assert report.one(subject="python-venv")["fix"][-1].endswith(f" {package}-venv")
    assert report.one(subject="python-headers")["fix"][-1].endswith(f" {package}-dev")

    debian_python(sandbox, usual=usual)
    report = sandbox.check()
    assert troubles(report) == ""
    assert verdict(report, "pip")["status"] == "pass"


def test_parts_that_nothing_needs_are_not_asked_for(sandbox):
    machine(sandbox, venv=False, headers=False)
    install(sandbox, "uv", "0.9.5")
    sandbox.write({"pyproject.toml": PROJECT, "uv.lock": "version = 1\n"})
    assert troubles(sandbox.check()) == ""
    (sandbox.project / "uv.lock").unlink()
    assert troubles(sandbox.check()) == "python-venv?"


def test_pip_in_place_of_poetry_needs_a_virtualenv(sandbox):
    assume_absent("poetry", "uv", "virtualenv")
    machine(sandbox, venv=False)
    sandbox.write({"pyproject.toml": OLD_POETRY})
    sandbox.check().one(subject="python-venv", status="block")
    install(sandbox, "poetry", "2.1.0")
    assert not sandbox.check().select(subject="python-venv")


def test_a_half_made_virtualenv_is_made_again(sandbox):
    machine(sandbox, venv=False)
    sandbox.write({"requirements.txt": "a\n"})
    environment(sandbox.project / ".venv")
    (sandbox.project / ".venv/bin").mkdir()
    (sandbox.project / ".venv/bin/python").symlink_to(sandbox.bin / "python3")
    report = sandbox.check()
    assert troubles(report) == "python-venv"
    assert report.one("deps.incomplete")["fix"][0] == "python3 -m venv --clear .venv"


def test_a_missing_python_does_not_hide_what_follows(sandbox):
    assume_absent("python3", "pip", "pip3", "uv", "cc")
    machine(sandbox)
    (sandbox.bin / "python3").unlink()
    sandbox.write({"requirements.txt": "psycopg2==2.9.10\n"})
    assert troubles(sandbox.check()) == "cc libpq python python-headers python-venv"


@pytest.mark.parametrize(
    ("files", "version", "expected"),
    [
        ({"pyproject.toml": PROJECT}, "1.3.2", "poetry"),
        ({"pyproject.toml": PROJECT}, "2.0.0", ""),
        ({"pyproject.toml": "[tool.poetry]\npackage-mode = false\n"}, "1.3.2", "poetry"),
        ({"pyproject.toml": "[tool.poetry]\npackage-mode = false\n"}, "1.8.0", ""),
        ({"poetry.lock": '[metadata]\nlock-version = "2.1"\n'}, "1.3.2", "poetry?"),
        ({"poetry.lock": '[metadata]\nlock-version = "2.0"\n'}, "1.3.2", ""),
    ],
)
def test_poetry_must_read_the_project(sandbox, files, version, expected):
    machine(sandbox)
    sandbox.fake("poetry", f"Poetry (version {version})")
    sandbox.write({"pyproject.toml": OLD_POETRY, "poetry.lock": ""} | files)
    assert troubles(sandbox.check()) == expected


@pytest.mark.parametrize("form", ["2.0", "2.1"])
def test_the_poetry_of_apt_is_never_offered(sandbox, form):
    assume_absent("poetry")
    machine(sandbox)
    lock = f'[metadata]\nlock-version = "{form}"\n'
    sandbox.write({"pyproject.toml": OLD_POETRY, "poetry.lock": lock})
    finding = verdict(sandbox.check(), "poetry")
    assert "pipx install --force poetry" in finding["fix"]
    assert "python3-poetry" not in str(finding)


def test_poetry_environments_belong_to_one_clone(sandbox):
    store = sandbox.home / ".cache/pypoetry/virtualenvs"
    sandbox.write({"pyproject.toml": OLD_POETRY, "poetry.lock": ""})
    environment(store / poetry_environment_name("shop", sandbox.root / "first", "3.11"), "a-1")
    environment(sandbox.project / "venv", "a-1")
    report = sandbox.check()
    report.one("deps.missing")
    assert verdict(report, "python")["status"] == "block"
    environment(store / poetry_environment_name("shop", sandbox.project, "3.11"), "a-1")
    sandbox.check().one("deps.installed")


def test_poetry_that_makes_no_environment_is_quiet(sandbox):
    sandbox.write({"pyproject.toml": OLD_POETRY, "poetry.lock": ""})
    assert not sandbox.check(env={"POETRY_VIRTUALENVS_CREATE": "false"}).select("deps.")
    sandbox.write({"poetry.toml": "[virtualenvs]\ncreate = false\n"})
    assert not sandbox.check().select("deps.")


@pytest.mark.parametrize(("version", "expected"), [("0.9.5", "uv"), ("0.10.0", "")])
def test_the_version_that_uv_toml_requires(sandbox, version, expected):
    machine(sandbox)
    install(sandbox, "uv", version)
    sandbox.write({"pyproject.toml": PROJECT, "uv.toml": 'required-version = ">=0.10"\n'})
    assert troubles(sandbox.check()) == expected


@pytest.mark.parametrize(
    ("files", "variables", "expected"),
    [
        ({}, {}, "python?"),
        ({"uv.toml": 'python-downloads = "never"\n'}, {}, "python"),
        ({"../../home/.config/uv/uv.toml": 'python-downloads = "manual"\n'}, {}, "python"),
        ({}, {"UV_PYTHON_DOWNLOADS": "never"}, "python"),
        ({"uv.toml": 'python-downloads = "never"\n'}, {"UV_PYTHON_DOWNLOADS": "auto"}, "python?"),
    ],
)
def test_uv_that_may_not_download_supplies_nothing(sandbox, files, variables, expected):
    machine(sandbox)
    install(sandbox, "uv", "0.9.5")
    sandbox.write({"pyproject.toml": PROJECT.replace("3.9", "3.19"), "uv.lock": ""} | files)
    assert troubles(sandbox.check(env=variables)) == expected


def test_pip_refuses_a_byte_order_mark_and_uv_does_not(sandbox):
    sandbox.write({"pyproject.toml": "\ufeff" + PROJECT})
    assert "pip refuses" in sandbox.check().one("project.encoding", status="block")["message"]
    sandbox.write({"uv.lock": ""})
    assert not sandbox.check().select("project.encoding")


def test_playwright_needs_the_browser_of_its_own_revision(sandbox):
    sandbox.write({"requirements.txt": "playwright\n"})
    environment(sandbox.project / ".venv", "playwright-1.50.0", "pip-23.0")
    core = ".venv/lib/python3.11/site-packages/playwright/driver/package"
    sandbox.write({f"{core}/browsers.json": {"browsers": [{"name": "chromium", "revision": "7"}]}})
    cache = sandbox.home / ".cache/ms-playwright"
    (cache / "chromium-6").mkdir(parents=True)
    assert sandbox.check().one("deps.browser")["fix"] == [".venv/bin/python -m playwright install"]
    (cache / "chromium_headless_shell-7").mkdir()
    assert not sandbox.check().select("deps.browser")
