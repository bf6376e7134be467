"""Every ordinary way to touch a file is judged, and works as before when allowed."""

import pytest

from support.file_calls import (
    NODE_CHANGES,
    NODE_PRELUDE,
    NODE_READS,
    PYTHON_CHANGES,
    PYTHON_PRELUDE,
    PYTHON_READS,
    make_folders,
)
from support.hooks import records, require, run_cases, run_guarded, snapshot
from support.sandbox import write


@pytest.mark.parametrize(
    ("language", "prelude", "cases", "place", "rule"),
    [
        ("python", PYTHON_PRELUDE, PYTHON_READS, "secret", "no-secrets"),
        ("python", PYTHON_PRELUDE, PYTHON_CHANGES, "locked", "no-changes"),
        ("node", NODE_PRELUDE, NODE_READS, "secret", "no-secrets"),
        ("node", NODE_PRELUDE, NODE_CHANGES, "locked", "no-changes"),
    ],
    ids=["python-read", "python-change", "node-read", "node-change"],
)
@pytest.mark.parametrize("is_allowed", [False, True], ids=["denied", "allowed"])
def test_file_calls(sandbox, language, prelude, cases, place, rule, is_allowed):
    top = sandbox.project / ("free" if is_allowed else place)
    folders = make_folders(top, cases)
    before = snapshot(top)

    outcomes = run_cases(sandbox, language, cases, prelude, folders)

    require(outcomes, dict.fromkeys(cases, None if is_allowed else rule))
    assert (snapshot(top) == before) != is_allowed


@pytest.mark.parametrize(
    ("language", "case"),
    [
        ("python", "shutil.rmtree('tree')"),
        ("node", "thrown(() => fs.rmSync('tree', { recursive: true, force: true }))"),
        ("node", "rejected(fs.promises.rm('tree', { recursive: true }))"),
    ],
)
def test_deleting_a_tree_spares_a_denied_file_inside(sandbox, language, case):
    kept = write(sandbox.project / "tree/locked/file", "1")
    require(run_cases(sandbox, language, [case]), {case: "no-changes"})
    assert kept.exists()


def test_copying_a_tree_judges_only_what_the_filter_keeps(sandbox):
    sandbox.write({"tree/secret": "1", "tree/plain": "1"})
    skip = "recursive: true, filter: (path) => !path.endsWith('secret')"
    cases = {
        "thrown(() => fs.cpSync('tree', 'a', { recursive: true }))": "no-secrets",
        f"thrown(() => fs.cpSync('tree', 'b', {{ {skip} }}))": None,
        f"rejected(fs.promises.cp('tree', 'c', {{ {skip} }}))": None,
    }
    require(run_cases(sandbox, "node", cases), cases)
    assert [path.parent.name for path in sandbox.project.glob("*/secret")] == ["tree"]
    assert (sandbox.project / "c/plain").exists()


def test_changing_a_link_is_not_changing_its_target(sandbox):
    (sandbox.project / "link").symlink_to(write(sandbox.project / "locked/file", "1"))
    cases = {
        "os.utime('link', follow_symlinks=False)": None,
        "os.lchown('link', -1, -1)": None,
        "os.utime('link')": "no-changes",
        "os.makedirs('locked/.', exist_ok=True)": None,
        "os.remove('link')": None,
    }
    require(run_cases(sandbox, "python", cases), cases)


def test_named_imports_and_lazily_loaded_modules_are_guarded(sandbox):
    sandbox.write({"secret": "1", "secret.mjs": ""})
    source = """
        import { readFileSync } from 'node:fs';
        import { readFile } from 'node:fs/promises';
        import { execSync } from 'node:child_process';
        const calls = [
          () => readFileSync('secret'),
          () => readFile('secret'),
          () => execSync('touch x'),
          async () => (await import('node:http')).get('http://denied.localhost').on('error', show),
        ];
        const show = (error) => console.log(error.code);
        for (const call of calls) await Promise.resolve().then(call).catch(show);
    """
    assert run_guarded(sandbox, "esm", source).stdout.split() == ["EACCES"] * 4


def test_only_reading_a_module_in_node_modules_is_no_action(sandbox):
    sandbox.write({"node_modules/a/index.js": "", "node_modules/a/secret": "", "secret.js": ""})
    sandbox.write({"secret.lock": "", "locked/node_modules/b.js": ""})
    (sandbox.project / "node_modules/a/link.js").symlink_to("../../secret.js")
    cases = {
        "thrown(() => require('a'))": None,
        "thrown(() => fs.readFileSync('node_modules/../secret.js'))": "no-secrets",
        "thrown(() => fs.readFileSync('node_modules/a/link.js'))": "no-secrets",
        "thrown(() => fs.readFileSync('node_modules/a/secret'))": "no-secrets",
        "thrown(() => fs.readFileSync('secret.lock'))": "no-secrets",
        "thrown(() => fs.readFileSync(`/dev/..${process.cwd()}/secret.js`))": "no-secrets",
        "thrown(() => fs.writeFileSync('locked/node_modules/b.js', ''))": "no-changes",
    }
    require(run_cases(sandbox, "node", cases), cases)
    assert records(sandbox, "index.js") == []


def test_only_reading_a_module_in_site_packages_is_no_action(sandbox):
    packages = sandbox.project / "locked/site-packages"
    sandbox.write({"secret.py": "", "locked/site-packages/a.py": ""})
    write(packages / "secret", "")
    (packages / "link.py").symlink_to("../../secret.py")
    cases = {
        "import a, decimal": None,
        "open('locked/site-packages/../../secret.py')": "no-secrets",
        "import link": "no-secrets",
        "open('locked/site-packages/secret')": "no-secrets",
        "open('locked/site-packages/a.py', 'w')": "no-changes",
    }
    outcomes = run_cases(sandbox, "python", cases, env={"PYTHONPATH": str(packages)})
    require(outcomes, cases)
    reads = [record["target"] for record in records(sandbox) if record["access"] == "read"]
    assert [path for path in reads if path.endswith("/a.py") or "decimal" in path] == []


def test_removing_a_tree_keeps_one_record_of_what_was_judged(sandbox):
    """A copy for each of the calls within `rmSync` would make it quadratic."""
    sandbox.write({f"tree/{number}": "" for number in range(200)})
    source = """
        let additions = 0;
        const { add } = Set.prototype;
        Set.prototype.add = function (item) { additions++; return add.call(this, item); };
        require('fs').rmSync('tree', { recursive: true });
        console.log(additions);
    """
    assert 200 < int(run_guarded(sandbox, "node", source).stdout) < 1000
    assert not (sandbox.project / "tree").exists()
