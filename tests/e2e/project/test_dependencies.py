import pytest

from support.python_machine import poetry_environment_name, wheel
from support.sandbox import system_program, write


def installed(folder="", **versions):
    return {
        f"{folder}node_modules/{name}/package.json": {"version": version}
        for name, version in versions.items()
    }


def virtualenv(*packages, version="3.11.2", folder=".venv"):
    site = f"{folder}/lib/python3.11/site-packages"
    return {f"{folder}/pyvenv.cfg": f"home = /usr/bin\nversion = {version}\n"} | {
        f"{site}/{package}.dist-info/METADATA": "" for package in packages
    }


def needs(**ranges):
    return {"package.json": {"dependencies": ranges}}


PYPROJECT = '[project]\nname = "shop"\nrequires-python = ">=3.11"\ndependencies = ["a>=2"]\n'
WORKSPACE = {
    "package.json": {"workspaces": ["p/*"]},
    "p/x/package.json": {"dependencies": {"a": "^1"}},
    "p/y/package.json": {"dependencies": {"a": "^2"}},
}
CATALOG = needs(a="catalog:") | {"pnpm-workspace.yaml": "catalog:\n  a: ^2\n"}
NPM, PNPM = "npm install --no-save", "pnpm install --no-lockfile"
UNASKED = "--config.confirmModulesPurge=false --config.optimisticRepeatInstall=false"

CASES = {
    "nothing to install": (needs(), None, None),
    "never installed": (needs(a="1") | {"pnpm-lock.yaml": ""}, "missing", PNPM),
    "installed": (needs(a="^1") | installed(a="1.2.0"), "installed", None),
    "one is new": (needs(a="^1", b="1") | installed(a="1.2.0"), "incomplete", NPM),
    "one is stale": (needs(a="^2") | installed(a="1.2.0"), "version", NPM),
    "alias": (needs(a="npm:@s/b@^2") | installed(a="1.0.0"), "version", NPM),
    "no ranges": (
        needs(a="workspace:^9", b="me/b#v9", c="next") | installed(a="1.0.0", b="1.0.0", c="1.0.0"),
        "installed",
        None,
    ),
    "catalog": (CATALOG | installed(a="1.0.0"), "version", f"{PNPM} {UNASKED}"),
    "override": (
        {"package.json": {"dependencies": {"a": "2"}, "resolutions": {"a": "1"}}}
        | installed(a="1.0.0"),
        "installed",
        None,
    ),
    "optional": (
        {"package.json": {"dependencies": {"a": "1", "b": "1"}, "optionalDependencies": {"b": "1"}}}
        | installed(a="1.0.0"),
        "installed",
        None,
    ),
    "plug and play": (needs(a="1") | {".pnp.cjs": ""}, None, None),
    "hoisted": (WORKSPACE | installed(a="1.0.0") | installed("p/y/", a="2.0.0"), "installed", None),
    "hoisted wrongly": (WORKSPACE | installed(a="1.0.0"), "version", NPM),
    "in a part": (
        {"frontend/package.json": {"dependencies": {"a": "1"}}},
        "missing",
        "(cd frontend && npm install --no-save)",
    ),
    "name that is a path": (needs(**{"../../x": "1"}), None, None),
    "no virtualenv": ({"pyproject.toml": PYPROJECT, "uv.lock": ""}, "missing", "uv sync --frozen"),
    "spelling and markers": (
        {"requirements.txt": 'Foo.Bar[x]==1.0 \\\n  --hash=a\nb; os_name=="nt"\n-e .\nc==2.post1\n'}
        | virtualenv("foo_bar-1.0", "c-2.post1"),
        "installed",
        None,
    ),
    "not a requirement": ({"requirements.txt": "KEY=value\n./lib\na.whl"}, None, None),
    "included file": (
        {"requirements.txt": "-r more.txt", "more.txt": "-r requirements.txt\nb"}
        | virtualenv("pip-23.0", folder="venv"),
        "incomplete",
        "venv/bin/python -m pip install -r requirements.txt",
    ),
    "stale package": (
        {"pyproject.toml": PYPROJECT} | virtualenv("a-1.9", "pip-23.0"),
        "version",
        ".venv/bin/python -m pip install -e .",
    ),
    "older interpreter": (
        {"pyproject.toml": PYPROJECT, "uv.lock": ""} | virtualenv("a-2", version="3.9.1"),
        "interpreter",
        "uv sync --frozen",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_installation(sandbox, name):
    files, rule, fix = CASES[name]
    sandbox.write(files)
    found = [(f["rule"], f["status"], f.get("fix") or []) for f in sandbox.check().select("deps.")]
    expected = (f"deps.{rule}", "warn", [fix]) if fix else (f"deps.{rule}", "pass", [])
    assert found == ([expected] if rule else [])


def apply(sandbox, finding, **options):
    for command in finding["fix"]:
        result = sandbox.shell(command, **options)
        assert result.returncode == 0, result.stderr


def test_fix_builds_a_real_virtualenv(sandbox):
    sandbox.write({"requirements.txt": "--no-index\n-f .\na-b==1.0\n"})
    sandbox.write(wheel("a_b", "1.0"))
    apply(sandbox, sandbox.check().one("deps.missing"))
    sandbox.check().one("deps.installed", ".venv")

    python = sandbox.project / ".venv/bin/python"
    assert sandbox.execute(python, "-m", "pip", "uninstall", "--yes", "a-b", "pip").returncode == 0
    apply(sandbox, sandbox.check().one("deps.incomplete"))
    sandbox.check().one("deps.installed", ".venv")

    python.unlink()
    python.symlink_to(sandbox.root / "removed/python3")
    assert "no longer installed" in sandbox.check().one("deps.interpreter")["message"]


def test_uv_fills_a_virtualenv_that_has_no_pip(sandbox):
    sandbox.fake("uv", "uv 0.9.0")
    sandbox.write({"requirements.txt": "a"} | virtualenv())
    fix = "uv pip install --python .venv/bin/python -r requirements.txt"
    assert sandbox.check().one("deps.incomplete")["fix"] == [fix]


def test_environments_outside_the_project_are_found(sandbox):
    sandbox.write({"pyproject.toml": PYPROJECT, "poetry.lock": ""})
    folder = poetry_environment_name("shop", sandbox.project, "3.11")
    for name, text in virtualenv("a-2", folder=folder).items():
        write(sandbox.home / ".cache/pypoetry/virtualenvs" / name, text)
    sandbox.check().one("deps.installed")
    write(sandbox.home / "active/pyvenv.cfg", "")
    sandbox.check(env={"VIRTUAL_ENV": str(sandbox.home / "active")}).one("deps.incomplete")


def test_the_active_virtualenv_of_a_project_outranks_its_others(sandbox):
    sandbox.write({"requirements.txt": "a\n"} | virtualenv() | virtualenv("a-2", folder="env"))
    sandbox.check().one("deps.incomplete", ".venv")
    sandbox.check(env={"VIRTUAL_ENV": str(sandbox.project / "env")}).one("deps.installed", "env")


@pytest.mark.parametrize(("abi", "rule"), [(115, "deps.installed"), (108, "deps.interpreter")])
def test_addon_built_for_another_node(sandbox, abi, rule):
    sandbox.fake("node", "v20.0.0")
    write(sandbox.root / "include/node/node_version.h", "#define NODE_MODULE_VERSION 115\n")
    sandbox.write(needs(a="1") | {"node_modules/a/package.json": {"gypfile": True}})
    sandbox.write({"node_modules/a/build/Release/a.node": f"\0node_register_module_v{abi}\0"})
    assert sandbox.check().one("deps.")["rule"] == rule


def test_fix_initialises_a_real_submodule(sandbox):
    sandbox.link("git")
    library = sandbox.root / "library"
    sandbox.git("init", "-q", library)
    sandbox.git("-C", library, "commit", "-q", "--allow-empty", "-m", "start")
    sandbox.git("config", "--global", "protocol.file.allow", "always")
    sandbox.git("init", "-q")
    sandbox.git("submodule", "add", "-q", library, "my lib")
    sandbox.git("submodule", "deinit", "-q", "-f", "--all")
    sandbox.write({"Makefile": ""})
    finding = sandbox.check().one("deps.submodule", status="warn")
    assert "my lib" in finding["message"]
    apply(sandbox, finding)
    sandbox.check().one("deps.submodule", status="pass")


def test_large_files(sandbox):
    sandbox.write({"Makefile": "", ".gitattributes": "* text=auto\n*.psd filter=lfs -text\n"})
    finding = sandbox.check().one("deps.lfs", status="warn")
    assert finding["source"] == {"file": ".gitattributes", "line": 2}
    assert finding["fix"][-1] == "git lfs pull"

    (sandbox.bin / "git-lfs").symlink_to(system_program("true"))
    sandbox.write({"art/a.psd": "version https://git-lfs.github.com/spec/v1\noid sha256:0\n"})
    assert "art/a.psd" in sandbox.check().one("deps.lfs", status="warn")["message"]
    sandbox.write({"art/a.psd": "8BPS"})
    sandbox.check().one("deps.lfs", status="pass")


def test_virtualenv_is_rebuilt_with_a_python_that_fits(sandbox):
    sandbox.write({"pyproject.toml": PYPROJECT} | virtualenv("a-2", version="3.9.1"))
    for version in ("3.9", "3.12"):
        sandbox.fake(f"python{version}", f"Python {version}.1")
    sandbox.fake("python3", "Python 3.12.1")
    assert sandbox.check().one("deps.interpreter")["fix"][0] == "python3 -m venv --clear .venv"
