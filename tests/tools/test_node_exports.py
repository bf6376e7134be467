"""Each function of the newest Node.js is judged, needs no judging, or is known to go unseen."""

import json
import re

from support.current_packages import newest_node
from support.hooks import require, run_cases, snapshot
from support.launch import denying

FILE, NEW = "'locked/secret'", "'locked/new'"
PLACE = "{ host: 'denied.localhost', port: 1 }"
URL = "'http://denied.localhost:1/'"

# By module, the functions that are judged and arguments that the rules deny. A name also stands for
# its Sync form.
FILE_CALLS = {
    "open readFile readdir opendir openAsBlob unlink rm rmdir truncate": FILE,
    "appendFile writeFile": f"{FILE}, ''",
    "chmod lchmod": f"{FILE}, 0o600",
    "chown lchown utimes lutimes": f"{FILE}, 1, 1",
    "copyFile cp link rename symlink": f"{FILE}, {NEW}",
    "mkdir mkdtemp mkdtempDisposable mkstemp": NEW,
}
JUDGED = {
    "fs": {
        **FILE_CALLS,
        "fchmod": "descriptor, 0o600",
        "fchown futimes": "descriptor, 1, 1",
        "createReadStream createWriteStream ReadStream WriteStream": FILE,
        "FileReadStream FileWriteStream": FILE,
        "Utf8Stream": f"{{ dest: {FILE} }}",
    },
    "fs/promises": FILE_CALLS,
    "child_process": {"exec execFile spawn": "'touch'", "fork": "'a', { execPath: 'touch' }"},
    "net": {"connect createConnection": PLACE, "BoundSocket": f"{{ path: {NEW} }}"},
    "tls": {"connect": PLACE},
    "http": {"get request ClientRequest": URL},
    "https": {"get request": URL.replace("http", "https")},
    "http2": {"connect": URL},
    "process": {"loadEnvFile": FILE, "execve": "'/usr/bin/touch'"},
    "sqlite": {
        "Database": FILE,
        "backup": f"new (require('node:sqlite').Database)(':memory:'), {NEW}",
    },
    "v8": {"writeHeapSnapshot": NEW},
    "zlib": {"zipFiles": f"[[{FILE}, 'a']]", "ZipFile.open": FILE},
}
# Their methods are judged, or they act only through what is.
JUDGED_WITHIN = {
    "fs": "glob",
    "fs/promises": "glob",
    "child_process": "ChildProcess",
    "cluster": "fork Worker",
    "dgram": "createSocket Socket",
    "http": "Agent createServer Server WebSocket",
    "https": "Agent createServer Server",
    "http2": "createServer createSecureServer",
    "net": "createServer Server Socket Stream",
    "tls": "TLSSocket",
    "worker_threads": "Worker",
    "zlib": "ZipFile",
}
# As docs/what-it-does-not-protect-against.md says.
LOOKING = "access lstat readlink realpath stat statfs watch"
UNSEEN = {
    "fs": f"{LOOKING} exists watchFile",
    "fs/promises": LOOKING,
    "ffi": "dlopen",
    "inspector": "open",
    "inspector/promises": "open",
    "module": "_findPath _load _preloadModules _readPackage _resolveFilename enableCompileCache "
    "flushCompileCache",
    "process": "dlopen",
    "v8": "setHeapSnapshotNearHeapLimit setHeapProfileNearHeapLimit",
}
HARMLESS = {
    "async_hooks": "executionAsyncId executionAsyncResource",
    "buffer": "File",
    "child_process": "_forkChild",
    "cluster": "disconnect",
    "console": "dir dirxml",
    "fs": "close fdatasync fstat fsync ftruncate read readv write writev unwatchFile Dir Dirent "
    "Stats _toUnixTimestamp",
    "http": "_connectionListener IncomingMessage OutgoingMessage ServerResponse CloseEvent "
    "MessageEvent isValidHeaderName isValidHeaderValue validateHeaderName validateHeaderValue "
    "setGlobalProxyFromEnv setMaxIdleHTTPParsers websocketMask websocketUnmask",
    "http2": "getDefaultSettings getPackedSettings getUnpackedSettings performServerHandshake "
    "Http2ServerRequest Http2ServerResponse",
    "module": "_initPaths _nodeModulePaths _resolveLookupPaths getCompileCacheDir",
    "net": "_createServerHandle _normalizeArgs _TransferredBoundSocket BlockList SocketAddress "
    "isIP isIPv4 isIPv6 getDefaultAutoSelectFamily setDefaultAutoSelectFamily "
    "getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamilyAttemptTimeout",
    "os": "homedir loadavg tmpdir",
    "process": "_getActiveRequests openStdin chdir",
    "repl": "writer",
    "sqlite": "Session Statement",
    "url": "pathToFileURL fileURLToPath fileURLToPathBuffer",
    "v8": "cachedDataVersionTag getHeapSnapshot",
    "zlib": "ZipEntry ZipBuffer createZipArchive getMaxZipContentSize setMaxZipContentSize",
}
# These modules only compute. Of those in neither list, only telling names have to be classified.
WITHOUT_ACTIONS = re.compile(r"(assert|path|readline|stream|timers|tty|test|util)\b")
ALL_CLASSIFIED = "fs fs/promises child_process dgram http http2 https net sqlite"
OTHER_MODULES = """
    async_hooks buffer cluster console constants crypto diagnostics_channel dns dns/promises domain
    events ffi inspector inspector/promises module os perf_hooks process punycode querystring repl
    sea string_decoder sys tls trace_events url v8 vm wasi worker_threads zlib
"""
TELLING = re.compile(
    r"(?<!pro)file|path|open|dir|spawn|exec|fork|connect|socket|(?<!th)read|write|load|fetch|request"
    r"|(?<![gn])zip|snapshot|heaplimit|cache|worker",
    re.IGNORECASE,
)

LIST_EXPORTS = """
const names = require('module').builtinModules.map((name) => name.replace('node:', ''));
const functionsOf = (module) =>
  Object.getOwnPropertyNames(module).filter((name) => typeof module[name] === 'function');
const rowOf = (name) => [name, functionsOf(require(`node:${name}`))];
JSON.stringify(Object.fromEntries(names.filter((name) => !/^(_|test)/.test(name)).map(rowOf)))
"""


def list_exports(sandbox):
    return json.loads(sandbox.execute(newest_node(), "--no-warnings", "-p", LIST_EXPORTS).stdout)


def test_each_module_and_function_is_classified(sandbox):
    unclassified = []
    for module, names in list_exports(sandbox).items():
        if WITHOUT_ACTIONS.match(module):
            continue
        if module not in f"{ALL_CLASSIFIED} {OTHER_MODULES}".split():
            unclassified.append(module)
        tables = [table.get(module, "") for table in (JUDGED_WITHIN, UNSEEN, HARMLESS)]
        known = " ".join([*JUDGED.get(module, []), *tables]).split()
        unclassified += [
            f"{module}.{name}"
            for name in names
            if name.removesuffix("Sync") not in known
            and (module in ALL_CLASSIFIED.split() or TELLING.search(name))
        ]
    assert unclassified == []


# Takes the error in whichever way it comes.
ATTEMPT = """
const descriptor = fs.openSync('locked/plain');
const attempt = (module, path, args) => new Promise((resolve) => {
  const done = (error) => resolve(describe(error?.error ?? error));
  const name = path.split('.').pop();
  const owner = path.includes('.') ? module[path.split('.')[0]] : module;
  const takesCallback = module === fs && /^[a-z]/.test(name) && !/Sync|Stream|Blob/.test(name);
  try {
    if (takesCallback) return owner[name](...args, done);
    const result = /^[A-Z]/.test(name) ? new owner[name](...args) : owner[name](...args);
    if (result?.then) result.then(() => done(), done);
    else if (result?.on) result.on('error', done).resume?.();
    else if (result?.addEventListener) result.addEventListener('error', done);
    else done(result?.error);
  } catch (error) {
    done(error);
  }
});
"""


def test_each_judged_function_is_denied(sandbox):
    sandbox.write({"locked/secret": "", "locked/plain": ""})
    exports = list_exports(sandbox)
    cases = [
        f"attempt(require('node:{module}'), '{name}', [{arguments}])"
        for module, calls in JUDGED.items()
        for stems, arguments in calls.items()
        for stem in stems.split()
        for name in (stem, f"{stem}Sync")
        if name.partition(".")[0] in exports[module]
    ]
    before = snapshot(sandbox.project / "locked")
    outcomes = run_cases(sandbox, "node", cases, ATTEMPT, runtime=newest_node())
    require(outcomes, dict.fromkeys(cases, "denied by sentinel-env: matched rule"))
    assert snapshot(sandbox.project / "locked") == before
    assert len(cases) > 100


def test_glob_finds_nothing_in_a_denied_folder(sandbox):
    sandbox.write({"secret/a": "", "plain/a": ""})
    cases = [
        "fs.globSync('*/*').join()",
        "util.promisify(fs.glob)('*/*').then(String)",
        "Array.fromAsync(fs.promises.glob('*/*')).then(String)",
    ]
    assert set(run_cases(sandbox, "node", cases, runtime=newest_node()).values()) == {"plain/a"}


def test_the_script_of_node_run_is_judged_whoever_starts_it(sandbox):
    sandbox.link("touch", "sh")
    (sandbox.bin / "node").symlink_to(newest_node())
    sandbox.write({"package.json": {"scripts": {"make": "touch made", "greet": "echo hello"}}})
    rules = denying(sandbox, "no-touch", 'dest_command == "touch"')
    child = "child_process.execFileSync('node', ['--run', 'make'])"
    for words in (["--run", "make"], ["-e", child]):
        result = sandbox.run("run", "--policy", rules, "--", "node", *words)
        assert (result.returncode != 0, "rule no-touch" in result.stderr) == (True, True)
    assert not (sandbox.project / "made").exists()
    assert sandbox.run("run", "--policy", rules, "--", "node", "--run", "greet").stdout == "hello\n"


def test_the_fail_mode_decides_under_nodes_permission_model(sandbox):
    sandbox.write({"main.cjs": "console.log('ran')"})
    command = [newest_node(), "--permission", "main.cjs"]
    for mode, outcome in (("open", (0, "ran\n")), ("closed", (126, ""))):
        result = sandbox.run("run", "--fail-mode", mode, "--", *command)
        assert (result.returncode, result.stdout) == outcome, result.stderr
        assert "the hook cannot read" in result.stderr
