"""The ordinary ways in which Python and Node.js touch a file, as cases for `run_cases`."""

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


def make_folders(top, cases):
    folders = [top / str(index) for index in range(len(cases))]
    for folder in folders:
        write(folder / "file", "1")
        write(folder / "tree/deep/leaf", "1")
        (folder / "empty").mkdir()
    return folders
