"""Every ordinary way to touch a file is judged, and works as before when allowed."""

import pytest

from support.hooks import records, require, run_cases, run_guarded, snapshot
from support.sandbox import write

# Each case runs in a folder of its own, which holds `file`, `empty/` and `tree/deep/leaf`.
# OUT is a path that anything may be done to.
PYTHON_PRELUDE = """
import io, tempfile, zipfile
def OUT(): return os.path.join(tempfile.mkdtemp(), "out")
def from_elsewhere(call):
    os.symlink(os.getcwd(), link := OUT())
    folder = os.open(os.path.dirname(link), os.O_RDONLY)
    os.chdir("/")
    call("out/file", folder)
"""
PYTHON_READS = [
    "open('file')",
    "io.open(b'file', 'rb')",
    "io.FileIO('file')",
    "open('file', 'a+')",
    "pathlib.Path('file').read_text()",
    "os.open('file', os.O_RDONLY)",
    "from_elsewhere(lambda name, folder: os.open(name, os.O_RDONLY, dir_fd=folder))",
    "open('/proc/self/cwd/file')",
    "os.listdir()",
    "list(os.scandir('tree'))",
    "shutil.copy('file', OUT())",
    "shutil.copytree('tree', OUT())",
    "zipfile.ZipFile(OUT(), 'w').write('file')",
    "os.link('file', OUT())",
    "os.rename('file', OUT())",
    "link = OUT(); os.symlink(os.path.abspath('file'), link); open(link)",
    "link = OUT() + '\\udcff'; os.symlink(os.path.abspath('file'), link); open(link)",
    "sqlite3.connect('file:file?mode=ro', uri=True)",
]
PYTHON_CHANGES = [
    "open('file', 'w')",
    "open('file', 'r+')",
    "open('new', 'x')",
    "os.open('new', os.O_CREAT)",
    "os.open('file', os.O_RDONLY | os.O_TRUNC)",
    "pathlib.Path('new').touch()",
    "tempfile.mkstemp(dir='.')",
    "os.remove('file')",
    "os.rmdir('empty')",
    "shutil.rmtree('tree')",
    "from_elsewhere(lambda name, folder: os.unlink(name, dir_fd=folder))",
    "from_elsewhere(lambda name, folder: os.open(name, os.O_WRONLY, dir_fd=folder))",
    "from_elsewhere(lambda name, folder: os.rename(name, OUT(), src_dir_fd=folder))",
    "from_elsewhere(lambda name, folder: os.chmod(name, 0o600, dir_fd=folder))",
    "source = OUT(); open(source, 'w'); os.replace(source, 'file')",
    "shutil.move('file', OUT())",
    "shutil.copy(sys.executable, 'new')",
    "os.makedirs('new/deep')",
    "os.symlink('file', 'new')",
    "os.link('file', OUT())",
    "os.truncate('file', 0)",
    "os.chmod('file', 0o600)",
    "os.fchmod(os.open('file', os.O_RDONLY), 0o600)",
    "os.chown('file', -1, -1)",
    "os.lchown('file', -1, -1)",
    "os.utime('file', (1, 1))",
    "os.mkfifo('new')",
    "socket.socket(socket.AF_UNIX).bind('new')",
    "sqlite3.connect('new').execute('create table t(c)')",
    "sqlite3.connect(pathlib.Path('new'))",
]

NODE_PRELUDE = """
const { pathToFileURL } = require('url'), { resolve } = require('path');
const OUT = () => fs.mkdtempSync(process.env.TMPDIR + '/') + '/out';
const linked = () => { const link = OUT(); fs.symlinkSync(resolve('file'), link); return link; };
"""


def in_each_form(*calls):
    for name, arguments in calls:
        yield f"thrown(() => fs.{name}Sync({arguments}))"
        yield f"called((done) => fs.{name}({arguments}, done))"
        yield f"rejected(fs.promises.{name}({arguments}))"


NODE_READS = [
    *in_each_form(
        ("readFile", "'file'"),
        ("open", "'file', 'r'"),
        ("readdir", "'tree'"),
        ("opendir", "'tree'"),
        ("copyFile", "'file', OUT()"),
        ("cp", "'tree', OUT(), { recursive: true }"),
        ("link", "'file', OUT()"),
        ("rename", "'file', OUT()"),
    ),
    "thrown(() => fs.readFileSync('file', 'utf8'))",
    "thrown(() => fs.readFileSync(Buffer.from('file')))",
    "thrown(() => fs.readFileSync(pathToFileURL('file')))",
    "thrown(() => fs.readFileSync(linked()))",
    "thrown(() => fs.readFileSync('/proc/self/cwd/file'))",
    "thrown(() => require(resolve('file')))",
    "emitted(fs.createReadStream('file'), 'data')",
    "rejected(util.promisify(fs.readFile)('file'))",
    "rejected(require('node:fs/promises').open('file'))",
]
NODE_CHANGES = [
    *in_each_form(
        ("writeFile", "'file', 'x'"),
        ("appendFile", "'file', 'x'"),
        ("open", "'new', 'w'"),
        ("open", "'file', fs.constants.O_RDWR"),
        ("readFile", "'file', { flag: 'w+' }"),
        ("truncate", "'file', 0"),
        ("unlink", "'file'"),
        ("rmdir", "'empty'"),
        ("rm", "'tree', { recursive: true }"),
        ("mkdir", "'new/deep', { recursive: true }"),
        ("mkdtemp", "'new'"),
        ("rename", "linked(), 'file'"),
        ("copyFile", "__filename, 'new'"),
        ("cp", "__filename, 'new'"),
        ("symlink", "'file', 'new'"),
        ("link", "'file', OUT()"),
        ("chmod", "'file', 0o600"),
        ("chown", "'file', process.getuid(), process.getgid()"),
        ("utimes", "'file', 1, 1"),
    ),
    "thrown(() => fs.writeFileSync(linked(), 'x'))",
    "thrown(() => fs.fchmodSync(fs.openSync('file'), 0o600))",
    "rejected(fs.promises.open('file').then((it) => it.chmod(0o600).finally(() => it.close())))",
    "emitted(fs.createWriteStream('new').end('x'), 'finish')",
    "emitted(require('net').createServer().listen('./new'), 'listening')",
]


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
    folders = [top / str(index) for index in range(len(cases))]
    for folder in folders:
        write(folder / "file", "1")
        write(folder / "tree/deep/leaf", "1")
        (folder / "empty").mkdir()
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
