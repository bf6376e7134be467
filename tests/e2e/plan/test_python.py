"""The plan for Python and conda projects. pip and `venv` are real, with packages from a folder."""

import pytest

from support.plans import save, source
from support.python_machine import machine, managers, wheel
from support.sandbox import system_program, write
from support.toolchain import assume_absent, install

PROJECT = '[project]\nname = "My-Shop"\nversion = "1"\ndependencies = ["a"]\n'
POETRY = '[tool.poetry]\nname = "My-Shop"\n[tool.poetry.dependencies]\na = "^2"\n'
HATCH = PROJECT + '[build-system]\nbuild-backend = "hatchling.build"\n'
C_PROGRAM = {"CMakeLists.txt": "project(shop C)\nadd_executable(a a.c)\n", "a.c": ""}
LOCKED = '[[package]]\nname = "a"\nversion = "{}"\n'
OFFLINE = {"requirements.txt": "--no-index\n-f .\na==1.0\n"} | wheel("a", "1.0")


def commands(sandbox, *words, **options):
    """The lines of the script that hold one of the words."""
    lines = save(sandbox, **options).read_text().replace(f"{sandbox.project}/", "").splitlines()
    lines = [line.replace(f"(cd {sandbox.project} && ", "(").removesuffix(" &&") for line in lines]
    lines = [line[1:-1] if line.startswith("(") else line for line in lines]
    return [line for line in lines if line[:1] != "#" and any(word in line for word in words)]


def made(sandbox):
    """The commands that make virtualenvs, without the tests that guard them."""
    found = commands(sandbox, " venv ", "env use", "uv sync")
    return [line.split(" || ")[-1].removesuffix("; }") for line in found]


@pytest.mark.parametrize(
    "before",
    [
        {},
        {".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.1.2\n", ".python-version": "3.11"},
        {".venv/pyvenv.cfg": "home = /gone\nversion = 3.11.2\n"},
    ],
    ids=["bare", "of another Python", "of a lost one"],
)
def test_one_round_is_enough_and_a_second_loses_nothing(sandbox, before):
    sandbox.link("python3", "git")
    line = sandbox.execute("python3", "-V").stdout.split()[1].rsplit(".", 1)[0]
    sandbox.write(OFFLINE | {name: text.replace("3.11", line) for name, text in before.items()})
    if before:
        sandbox.script("python", "", sandbox.project / ".venv/bin")
        sandbox.write({".venv/bin/activate": ""})
    script = save(sandbox)
    then = f"touch .venv/mine; . {script}; pip --version; python -c 'import a; print(a.__file__)'"
    output = source(sandbox, script, then=then).stdout
    assert "status=0" in output
    assert f"from {sandbox.project}/.venv/" in output
    assert output.endswith("site-packages/a.py\n")
    assert (sandbox.project / ".venv/mine").exists()
    assert not sandbox.check().problems("deps.")
    assert not commands(sandbox, "")[:-1]


def test_a_committed_virtualenv_is_left_alone(sandbox):
    machine(sandbox)
    sandbox.write(OFFLINE | {".venv/pyvenv.cfg": "home = C:\\Python\nversion = 3.11.2\n"})
    assert made(sandbox) == ["python3 -m venv --clear .venv"]
    sandbox.git("init", "-q")
    sandbox.git("add", ".")
    assert made(sandbox) == ["python3 -m venv venv"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pyproject.toml": "[tool.ruff]\n", "a.py": ""}, []),
        ({"setup.py": "from setuptools import setup\nsetup()"}, ["-e ."]),
        ({"setup.py": "input('Your key?')", "requirements.txt": "a"}, ["-r requirements.txt"]),
        ({"pyproject.toml": PROJECT, "shop/a.py": "", "tests/a.py": ""}, ["-e ."]),
        ({"pyproject.toml": PROJECT, "a/a.py": "", "b/b.txt": ""}, ["uv", "-r pyproject.toml"]),
        ({"pyproject.toml": PROJECT, "a.py": "", "b.py": ""}, ["uv", "-r pyproject.toml"]),
        ({"pyproject.toml": PROJECT, "a.py": "", "b.py": "", "src/c.py": ""}, ["-e ."]),
        (
            {"pyproject.toml": PROJECT + '[tool.setuptools]\npy-modules = ["a"]'}
            | {"a.py": "", "b.py": ""},
            ["-e ."],
        ),
        ({"pyproject.toml": HATCH, "app/__init__.py": ""}, ["uv", "-r pyproject.toml"]),
        ({"pyproject.toml": HATCH, "src/my_shop/__init__.py": ""}, ["-e ."]),
        ({"pyproject.toml": PROJECT, "requirements.txt": "b"}, ["-r requirements.txt", "-e ."]),
        ({"pyproject.toml": PROJECT, "requirements.txt": "-e .[b]"}, ["-r requirements.txt"]),
        ({"setup.cfg": "[options]\ninstall_requires = a\n"}, []),
        ({"requirements/prod.txt": "a"}, ["-r requirements/prod.txt"]),
        ({"requirements.txt": "a", "uv.toml": "[pip]\n"}, ["-r requirements.txt"]),
    ],
)
def test_what_pip_installs(sandbox, files, expected):
    machine(sandbox)
    sandbox.write(files)
    assert made(sandbox) == ["python3 -m venv .venv"]
    assert commands(sandbox, "VIRTUAL_ENV") == ["export VIRTUAL_ENV=.venv"]
    assert [line.split("pip install ")[1] for line in commands(sandbox, "pip install")] == expected


def test_a_plan_that_stopped_before_the_project_itself_goes_on(sandbox):
    machine(sandbox)
    site = ".venv/lib/python3.11/site-packages"
    sandbox.write({"pyproject.toml": PROJECT, ".venv/pyvenv.cfg": "version = 3.11.2\n"})
    sandbox.write({f"{site}/{name}-1.dist-info/METADATA": "" for name in ("a", "pip")})
    assert commands(sandbox, "venv") == [".venv/bin/python -m pip install -e ."]
    sandbox.write({f"{site}/my_shop-1.dist-info/METADATA": ""})
    assert not commands(sandbox, "venv")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pyproject.toml": PROJECT, "uv.lock": LOCKED.format(1)}, "uv sync --frozen"),
        ({"pyproject.toml": PROJECT + "[tool.uv]"}, "uv sync"),
        ({"pyproject.toml": POETRY, "my_shop/a.py": ""}, "poetry install"),
        ({"pyproject.toml": POETRY, "app/a.py": ""}, "poetry install --no-root"),
        (
            {"pyproject.toml": PROJECT, "pdm.lock": ""},
            "pdm install --frozen-lockfile --venv in-project",
        ),
        ({"Pipfile": "", "Pipfile.lock": {}}, "pipenv sync --dev"),
        ({"Pipfile": ""}, "pipenv install --dev"),
    ],
)
def test_a_manager_is_installed_and_leaves_its_lockfile(sandbox, files, expected):
    name = expected.split()[0]
    assume_absent(name, "pipx")
    machine(sandbox)
    sandbox.write(files)
    (getting,) = commands(sandbox, "pipx install")
    assert name in getting
    assert commands(sandbox, f"{name} sync", f"{name} install") == [expected]
    assert len([line for line in made(sandbox) if "--seed" not in line]) == 1


@pytest.mark.parametrize(
    ("manifest", "name", "automatic"),
    [(POETRY, "poetry", []), (PROJECT.replace('"a"', '"a>=2"'), "uv", ["uv sync --frozen"])],
)
def test_a_stale_lockfile_is_left_to_a_person(sandbox, manifest, name, automatic):
    machine(sandbox)
    managers(sandbox)
    sandbox.write({"pyproject.toml": manifest, f"{name}.lock": LOCKED.format("1.0")})
    assert commands(sandbox, f"{name} ") == automatic
    assert f"{name} lock" in save(sandbox).read_text()
    sandbox.write({f"{name}.lock": LOCKED.format("2.1")})
    assert f"{name} lock" not in save(sandbox).read_text()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"requirements.txt": "a"}, "{} -m venv .venv"),
        ({"pyproject.toml": POETRY}, "{} -m venv .venv"),
        ({"Pipfile": '[packages]\na = "*"'}, "{} -m venv .venv"),
        (
            {"pyproject.toml": POETRY, "poetry.toml": "[virtualenvs]\nin-project = false"},
            "poetry env use {}",
        ),
    ],
)
def test_an_installed_python_that_suits_makes_the_virtualenv(sandbox, files, expected):
    machine(sandbox)
    program = sandbox.fake("python3.13", "Python 3.13.1")
    sandbox.write(files | {".python-version": "3.13"})
    assert made(sandbox) == [expected.format(program)]
    assert expected.format(program) in sandbox.check().one("deps.missing")["fix"]


def test_each_part_has_its_virtualenv_and_only_the_root_is_entered(sandbox):
    machine(sandbox)
    program = sandbox.fake("python3.13", "Python 3.13.1")
    sandbox.write({"requirements.txt": "a", "backend/requirements.txt": "b"})
    sandbox.write({".python-version": "3.13"})
    assert made(sandbox) == [f"{program} -m venv {part}.venv" for part in ("", "backend/")]
    assert commands(sandbox, "VIRTUAL_ENV") == ["export VIRTUAL_ENV=.venv"]


def test_a_working_virtualenv_that_is_replaced_is_filled_again(sandbox):
    machine(sandbox)
    install(sandbox, "uv", "0.9.5")
    sandbox.write({"requirements.txt": "a", ".python-version": "3.11.9"})
    sandbox.write({".venv/pyvenv.cfg": "version = 3.11.2\n"})
    write(sandbox.project / ".venv/lib/python3.11/site-packages/a-1.dist-info/METADATA", "")
    assert made(sandbox) == ["uv venv --seed --python 3.11.9 --clear .venv"]
    assert commands(sandbox, "pip ") == [".venv/bin/python -m pip install -r requirements.txt"]


def test_a_working_virtualenv_is_not_emptied_for_what_ci_uses(sandbox):
    machine(sandbox)
    steps = "      - uses: actions/setup-python@v5\n        with:\n          python-version: '3.13'"
    sandbox.write({".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    steps:\n" + steps})
    sandbox.write({"requirements.txt": "a"})
    assert commands(sandbox, "mise install") == ["mise install python@3.13"]
    sandbox.write({".venv/pyvenv.cfg": "version = 3.11.2\n"})
    write(sandbox.project / ".venv/lib/python3.11/site-packages/a-1.dist-info/METADATA", "")
    assert not commands(sandbox, "venv", "mise")


@pytest.mark.parametrize(
    ("files", "version", "libraries"),
    [
        ({"requirements.txt": "pillow==8.4.0"}, "3.10", False),
        ({"requirements.txt": "pillow==8.4.0\nlxml==4.6.1"}, "3.9", False),
        ({"requirements.txt": "pillow==5.0.0"}, "3.8", True),
        ({"requirements.txt": "Django==1.11.29"}, "3.9", False),
        ({"requirements.txt": "pillow==8.4.0\nDjango==6.0"}, "3.12", True),
        ({"requirements.txt": "pillow==8.4.0", ".python-version": "3.13"}, "3.13", True),
    ],
)
def test_old_pins_get_a_python_with_wheels_or_else_libraries(sandbox, files, version, libraries):
    assume_absent("python3", "uv", "mise")
    machine(sandbox)
    (sandbox.bin / "python3").unlink()
    sandbox.write(files)
    assert commands(sandbox, "mise install") == [f"mise install python@{version}"]
    assert bool(commands(sandbox, "libjpeg")) == libraries
    assert not commands(sandbox, "python3-venv", "python3-dev")


@pytest.mark.parametrize(("version", "pipenv"), [("3.8", "2024"), ("3.10", "2025")])
def test_pipenv_is_one_that_installs_for_that_python(sandbox, version, pipenv):
    assume_absent("pipenv")
    machine(sandbox)
    sandbox.write({"Pipfile": f'[requires]\npython_version = "{version}"\n'})
    assert commands(sandbox, "pipx install") == [f"pipx install --force 'pipenv=={pipenv}.*'"]


def test_the_parts_of_a_missing_python_are_one_cause(sandbox):
    assume_absent("python3", "uv")
    machine(sandbox)
    (sandbox.bin / "python3").unlink()
    sandbox.write({"requirements.txt": "uwsgi"})
    parts = sandbox.check().select("runtime.incomplete")
    assert [part["cause"] for part in parts] == ["python", "python"]


@pytest.mark.parametrize(("more", "has_headers"), [({}, True), (C_PROGRAM, False)])
def test_a_compiler_that_only_the_readme_explains_gets_pythons_headers(sandbox, more, has_headers):
    assume_absent("uv")
    machine(sandbox)
    (sandbox.bin / "python3").unlink()
    readme = "# Shop\n\n## Requirements\n\n- Python 3.8+\n- a working C compiler\n"
    sandbox.write({"requirements.txt": "a", "README.md": readme} | more)
    assert ("python3-dev" in sandbox.plan().packages) == has_headers


def test_a_folder_with_an_odd_name_stays_text(sandbox):
    sandbox.link("git")
    (sandbox.bin / "python3").symlink_to(system_program("python3"))
    sandbox.project = sandbox.project.with_name("it's a $(touch pwned) shop")
    sandbox.write({"setup.cfg": "[flake8]\n", "a.py": ""})
    script = save(sandbox)
    script.write_text(script.read_text().replace("-m venv", "-m venv --without-pip"))
    output = source(sandbox, script, then="command -v python").stdout
    assert output.endswith(f"{sandbox.project}/.venv/bin/python\n")
    assert not list(sandbox.root.rglob("pwned"))


def test_pixi_comes_from_mise_and_leaves_its_lockfile(sandbox):
    assume_absent("pixi", "mise")
    machine(sandbox)
    sandbox.write({"pixi.toml": "[workspace]\n", "pixi.lock": ""})
    assert commands(sandbox, "mise install", "pixi install") == [
        "mise install pixi@latest",
        "pixi install --frozen",
    ]


@pytest.mark.parametrize("has_lockfile", [False, True])
def test_uvs_virtualenv_is_entered_and_without_a_lockfile_has_pip(sandbox, has_lockfile):
    machine(sandbox)
    sandbox.write({"pyproject.toml": PROJECT + "[tool.uv]"})
    sandbox.write({"uv.lock": LOCKED.format(1)} if has_lockfile else {})
    expected = ["uv sync --frozen"] if has_lockfile else ["uv venv --seed", "uv sync"]
    assert [line.removesuffix(")").removeprefix("(") for line in made(sandbox)] == expected
    assert commands(sandbox, "VIRTUAL_ENV") == ["export VIRTUAL_ENV=.venv"]
