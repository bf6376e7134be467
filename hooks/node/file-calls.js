// Which check each function of `fs` and `sqlite` gets.
'use strict';

/** @import { FileCheck } from './files' */
/** @import { Delivery } from './guard' */
const { fs } = require('./bindings');
const { objection } = require('./decisions');
const {
  accessOf,
  checkCopy,
  checkCreation,
  checkDescriptor,
  checkFile,
  checkListing,
  checkMkdir,
  checkRemoval,
  checkRename,
  checkTreeCopy,
} = require('./files');
const { byCallback, byRejecting, byThrowing, guard, inCall } = require('./guard');
const { entryAt, warn } = require('./helpers');
const { readForLoader } = require('./module-loading');
const { absolute, workingFolder } = require('./paths');
const { CANNOT_START } = require('./settings');
const { wrap } = require('./wrap');

/** @type {FileCheck} */
function checkReading(name, [path]) {
  checkFile(name, path, 'read');
}

/** Each has a callback, a `Sync` and perhaps a promise form. @type {Record<string, FileCheck>} */
const FILE_CHECKS = {
  open: (name, [path, flags]) => checkFile(name, path, accessOf(flags)),
  readFile: (name, [path, options]) => checkFile(name, path, accessOf(options?.flag)),
  'readdir opendir': checkListing,
  'writeFile appendFile chmod chown utimes': (name, [path]) => checkFile(name, path, 'write'),
  truncate: (name, [path]) => {
    checkFile(name, path, 'write');
    inCall.judged?.add(`readwrite true ${absolute(path)}`); // it opens with "r+", but reads nothing
  },
  'lchmod lchown lutimes': (name, [path]) => checkFile(name, path, 'write', false),
  'fchmod fchown futimes': checkDescriptor,
  mkdir: checkMkdir,
  'mkdtemp mkdtempDisposable mkstemp': (name, [prefix]) =>
    checkCreation(name, `${absolute(prefix) || `${workingFolder()}/`}XXXXXX`),
  symlink: (name, [, path]) => checkCreation(name, path),
  link: (name, [source, target]) => {
    checkFile(name, source, 'readwrite'); // as it can be afterwards, under a name no rule knows
    checkCreation(name, target);
  },
  unlink: (name, [path]) => checkFile(name, path, 'delete'),
  'rm rmdir': checkRemoval,
  rename: checkRename,
  copyFile: checkCopy,
  cp: checkTreeCopy,
};

/** @param {any} owner @param {string} suffix @param {Delivery} deliver */
function guardFileCalls(owner, suffix, deliver) {
  for (const [names, check] of Object.entries(FILE_CHECKS)) {
    for (const stem of names.split(' ')) {
      guard(owner, stem + suffix, deliver, (args) => check(stem + suffix, args));
    }
  }
}

/** Streams need nothing of their own: they call `fs.open` and emit its error. */
function patchFiles() {
  guardFileCalls(fs, '', byCallback);
  guardFileCalls(fs, 'Sync', byThrowing);
  guard(fs, 'openAsBlob', byRejecting, (args) => checkReading('openAsBlob', args));
  guard(fs, 'openAsBlobSync', byThrowing, (args) => checkReading('openAsBlobSync', args));
  guard(process, 'loadEnvFile', byThrowing, ([path]) =>
    checkFile('loadEnvFile', path ?? '.env', 'read'),
  );
}

/** Node opens these natively, even before a hook loads, but the program has yet to see them. */
function checkOptionFiles() {
  process.execArgv.forEach((word, index, words) => {
    const isStorage = word.startsWith('--localstorage-file');
    if (!isStorage && !word.startsWith('--env-file')) return;
    const path = absolute(word.split(/=(.*)/s)[1] ?? words[index + 1]);
    const [name, access] = isStorage ? ['localstorage-file', 'readwrite'] : ['env-file', 'read'];
    const error = (isStorage || entryAt(path)) && objection(() => checkFile(name, path, access));
    if (!error) return;
    warn(error.message);
    process.exit(CANNOT_START);
  });
}

function patchFilePromises() {
  const { promises } = fs;
  guardFileCalls(promises, '', byRejecting);
  wrap(promises, 'readFile', readForLoader);
  let areHandlesPatched = false; // their class is reached only through one of them
  wrap(promises, 'open', async (call, args) => {
    const handle = await call(...args);
    for (const name of areHandlesPatched ? [] : ['chmod', 'chown', 'utimes']) {
      guard(Object.getPrototypeOf(handle), name, byRejecting, (_, { fd }) =>
        checkDescriptor(name, [fd]),
      );
    }
    areHandlesPatched = true;
    return handle;
  });
}

function patchSqlite() {
  const sqlite = require(/** @type {string} */ ('node:sqlite'));
  const isRenamed = sqlite.Database === sqlite.DatabaseSync; // as in 26.15
  guard(sqlite, 'DatabaseSync', byThrowing, ([given, options]) => {
    const [, path = given, query = ''] = /^file:(?:\/\/[^/]*)?([^?]*)(.*)/.exec(given) ?? [];
    if (path === ':memory:' || query.includes('mode=memory')) return;
    const access = options?.readOnly || query.includes('mode=ro') ? 'read' : 'readwrite';
    checkFile('DatabaseSync', path === given ? path : decodeURIComponent(path), access);
  });
  if (isRenamed) sqlite.Database = sqlite.DatabaseSync;
  guard(sqlite, 'backup', byRejecting, ([, path]) => checkFile('backup', path, 'write'));
}

function patchHeapSnapshots() {
  guard(require('node:v8'), 'writeHeapSnapshot', byThrowing, ([path]) =>
    checkFile('writeHeapSnapshot', path ?? 'Heap.heapsnapshot', 'write'),
  );
}

module.exports = {
  checkOptionFiles,
  patchFilePromises,
  patchFiles,
  patchHeapSnapshots,
  patchSqlite,
};
