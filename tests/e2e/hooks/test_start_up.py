"""The hooks leave an interpreter as they found it."""

import pytest

from support.hooks import NODE, PYTHON, records, run_guarded
from support.launch import denying


def test_an_existing_sitecustomize_still_runs_and_is_guarded(sandbox):
    sandbox.write(
        {"own/sitecustomize.py": "try: open('secret')\nexcept OSError as e: code = e.errno"}
    )
    source = "import sitecustomize; print(sitecustomize.code)"
    env = {"PYTHONPATH": str(sandbox.project / "own")}
    assert run_guarded(sandbox, "python", source, env=env).stdout == "13\n"


def test_a_virtualenv_keeps_its_own_path_and_packages(sandbox):
    sandbox.execute(PYTHON, "-m", "venv", "--without-pip", "venv")
    (next(sandbox.project.glob("venv/lib/*/site-packages")) / "mine.py").touch()
    command = ["venv/bin/python", "-c", "import mine, sys; print(*sys.path, sep='\\n')"]
    plain = sandbox.execute(*command).stdout.splitlines()
    guarded = sandbox.run("run", "--", *command).stdout.splitlines()
    assert any("venv" in folder for folder in plain)
    assert guarded[:1] + guarded[2:] == plain
    assert records(sandbox, "mine.py") == []


def test_python_imports_nothing_heavy(sandbox):
    command = [PYTHON, "-c", "import sys; open('/dev/null'); print(*sys.modules)"]
    added = set(sandbox.run("run", "--", *command).stdout.split())
    assert "_json" in added
    added -= set(sandbox.execute(*command).stdout.split())
    assert {name for name in added if name[0] != "_"} <= {
        "sitecustomize",
        "errno",
        "fcntl",
    }


def test_node_loads_no_network_or_process_module(sandbox):
    source = "require('fs').writeSync(1, process.moduleLoadList.join('\\n'))"
    loaded = {line.split()[-1] for line in run_guarded(sandbox, "node", source).stdout.splitlines()}
    assert "fs" in loaded
    assert not loaded & {"net", "http", "child_process", "worker_threads"}


def test_wrapped_python_functions_pass_for_the_real_ones(sandbox):
    source = """
        import inspect, os, pickle, shutil
        class Holder: open = os.open
        os.close(Holder().open(".", os.O_RDONLY))
        assert pickle.loads(pickle.dumps(os.system)) is os.system
        assert "dir_fd" in inspect.signature(os.open).parameters
        print(shutil.rmtree.avoids_symlink_attacks, os.utime in os.supports_follow_symlinks)
    """
    assert run_guarded(sandbox, "python", source).stdout == "True True\n"


def test_the_hook_is_compiled_once_even_without_bytecode(sandbox):
    sandbox.write({"mine.py": ""})
    run_guarded(sandbox, "python", "import mine", env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert [path.name.split(".")[0] for path in sandbox.root.rglob("*.pyc")] == ["sitecustomize"]


def test_a_space_in_the_hooks_path_reaches_scrubbed_children(sandbox):
    source = """
        const child = "try { require('fs').openSync('secret') } catch (e) { console.log(e.code) }";
        const options = { env: {}, stdio: 'inherit' };
        require('child_process').spawnSync(process.execPath, ['-e', child], options);
    """
    env = {"XDG_CACHE_HOME": str(sandbox.root / 'a "b')}
    assert run_guarded(sandbox, "node", source, env=env).stdout == "EACCES\n"


def start_denied(sandbox, *command):
    sandbox.write({"secret": "TOKEN=1"})
    rules = denying(sandbox, "no-secrets", 'dest_path.endsWith("/secret")')
    return sandbox.run("run", "--quiet", "--policy", rules, *command)


def test_a_denied_main_script_names_the_rule(sandbox):
    result = start_denied(sandbox, PYTHON, "secret")
    assert result.returncode != 0
    assert "no-secrets" in result.stderr


@pytest.mark.parametrize("option", [["--env-file={}"], ["--env-file", "{}"]])
def test_a_denied_environment_file_keeps_node_from_starting(sandbox, option):
    if "--env-file" not in sandbox.execute(NODE, "--help").stdout:
        pytest.skip("this Node has no --env-file")
    sandbox.write({"plain": "TOKEN=2"})

    def start(name):
        words = [word.format(name) for word in option]
        return start_denied(sandbox, NODE, *words, "-p", "process.env.TOKEN")

    denied = start("secret")
    assert (denied.returncode, denied.stdout, start("plain").stdout) == (126, "", "2\n")
    assert "no-secrets" in denied.stderr


def test_wrapped_node_classes_are_their_instances_constructors(sandbox):
    source = """
        const classes = [require('http').ClientRequest, require('worker_threads').Worker];
        console.log(classes.every((kind) => kind.prototype.constructor === kind));
    """
    assert run_guarded(sandbox, "node", source).stdout == "true\n"


def test_python_needs_no_poll(sandbox):
    """As in some builds for macOS. A .pth file runs before the hook."""
    sandbox.execute(PYTHON, "-m", "venv", "--without-pip", "venv")
    packages = next(sandbox.project.glob("venv/lib/*/site-packages"))
    (packages / "first.pth").write_text("import select; del select.poll\n")
    result = start_denied(sandbox, "venv/bin/python", "-c", "open('secret')")
    assert "no-secrets" in result.stderr


def test_a_programs_own_module_may_be_named_like_a_frameworks(sandbox):
    sandbox.write({"agents/__init__.py": "", "agents/tool.py": "def function_tool(): return 1"})
    source = "import agents.tool as own; print(own.function_tool(), type(own.__loader__))"
    result = run_guarded(sandbox, "python", source)
    assert (result.stdout[:2], result.stderr) == ("1 ", "")
    assert "SourceFileLoader" in result.stdout


@pytest.mark.parametrize(
    "language, path, source",
    [
        ("python", "langchain_core/tools/base.py", "import langchain_core.tools.base"),
        ("node", "node_modules/ai/dist/index.js", "require('ai/dist')"),
        ("esm", "node_modules/ai/dist/index.mjs", "import 'ai/dist/index.mjs'"),
    ],
)
def test_an_unknown_version_of_a_framework_is_warned_about(sandbox, language, path, source):
    sandbox.write({path: ""})
    assert "is unknown; rules miss its calls" in run_guarded(sandbox, language, source).stderr
