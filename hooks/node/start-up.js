// Installing the hook, and patching each built-in module as it loads.
'use strict';

const { patchTlsClients } = require('./authority');
const { Module } = require('./bindings');
const { patchBun } = require('./bun');
const { fetchChecked } = require('./fetch');
const {
  checkOptionFiles,
  patchFilePromises,
  patchFiles,
  patchHeapSnapshots,
  patchSqlite,
} = require('./file-calls');
const { warn } = require('./helpers');
const { patchHttp, patchHttp2 } = require('./http-clients');
const { patchModuleLoading } = require('./module-loading');
const { patchExecve, patchProcesses, patchWorkers } = require('./processes');
const { CANNOT_START, FAILS_OPEN, IS_ACTIVE, bun } = require('./settings');
const { patchDatagrams, patchSockets } = require('./sockets');
const { wrap } = require('./wrap');

/** @type {Map<string, () => void>} by the module whose loading calls for it */
const pendingPatches = new Map([
  ['internal/fs/promises', patchFilePromises],
  ['child_process', patchProcesses],
  ['worker_threads', patchWorkers],
  ['net', patchSockets],
  ['dgram', patchDatagrams],
  ['http', () => patchHttp('http')],
  ['https', () => patchHttp('https')],
  ['http2', patchHttp2],
  ['tls', patchTlsClients],
  ['sqlite', patchSqlite],
  ['v8', patchHeapSnapshots],
]);

/** @param {() => void} patch */
function applyPatch(patch) {
  try {
    patch();
  } catch (error) {
    const outcome = FAILS_OPEN ? 'some actions go unguarded' : 'the fail mode is closed';
    warn(`the hook cannot start in ${process.execPath} (${error}); ${outcome}`);
    if (!FAILS_OPEN) process.exit(CANNOT_START);
  }
}

/** @param {string} name */
function patchModule(name) {
  const patch = pendingPatches.get(name);
  if (!patch) return;
  pendingPatches.delete(name);
  applyPatch(patch);
}

/**
 * Node appends to `process.moduleLoadList` as each built-in module finishes loading, whether for
 * `require`, `import` or its own use. An append to an array consults its prototype, so one can
 * listen there.
 * @returns {boolean} whether that works in this runtime
 */
function patchOnLoad() {
  /** @type {string[] | undefined} */
  const loaded = Reflect.get(process, 'moduleLoadList');
  if (bun || !Array.isArray(loaded)) return false;
  /** @param {unknown} entry */
  const onLoad = (entry) => patchModule(String(entry).replace('NativeModule ', ''));
  let isHeard = false;
  const listener = new Proxy(Array.prototype, {
    set(target, key, entry, receiver) {
      const isSet = Reflect.set(target, key, entry, receiver);
      isHeard = true;
      onLoad(entry);
      return isSet;
    },
  });
  Object.setPrototypeOf(loaded, listener);
  for (const name of [...pendingPatches.keys()]) {
    if (loaded.includes(`NativeModule ${name}`)) patchModule(name);
  }
  require('node:path/win32'); // two lines long and rarely loaded, so a cheap proof
  return isHeard;
}

function install() {
  patchFiles();
  patchModuleLoading();
  patchExecve();
  wrap(globalThis, 'fetch', fetchChecked);
  if (bun) {
    pendingPatches.delete('child_process');
    patchBun();
  }
  if (!patchOnLoad()) {
    pendingPatches.delete('sqlite'); // loading it prints a warning, where it exists at all
    [...pendingPatches.keys()].forEach(patchModule);
  }
  Module.syncBuiltinESMExports();
  checkOptionFiles();
}

if (IS_ACTIVE) {
  Object.defineProperty(process, Symbol.for('sentinel-env.hook'), { value: true }); // for loader.js
  applyPatch(install);
}
