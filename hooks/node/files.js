// Checks for file actions.
'use strict';

/** @import { Action } from './bindings' */
const { fs, readdirSync, readlinkSync } = require('./bindings');
const { decide, noteModule, objection } = require('./decisions');
const { inCall } = require('./guard');
const { attempt, entryAt, isObject } = require('./helpers');
const { absolute, resolve } = require('./paths');
const { runningTool } = require('./running-tool');
const { CHANNELS, IS_SUPERVISED } = require('./settings');

const MODULE_FILE = /\/node_modules\/.*\.([cm]?[jt]s|json|node|wasm|map)$/;

/** The kernel's supervisor judges all but listings, and does not know which tool is running. */
function isLeftToSupervisor() {
  return IS_SUPERVISED && !runningTool();
}

/** @param {string} path that is being read */
function isModule(path) {
  if (!MODULE_FILE.test(path)) return false;
  if (!path.endsWith('.json')) noteModule(path);
  return true;
}

/**
 * The path, and where it leads if the gate cannot find that out for itself.
 * @param {string} path
 * @param {string} resolved
 */
function spellings(path, resolved) {
  const isOpaque = !CHANNELS || path.includes('/proc/') || path.includes('/dev/fd/');
  const isNews = resolved !== path && !resolved.startsWith('/proc/');
  return isOpaque && isNews ? [path, resolved] : [path];
}

/** @param {string} name @param {string} path @param {string} access @returns {Action} */
function fileAction(name, path, access) {
  return {
    action_type: 'file_access',
    action_name: name,
    access,
    destination: { path },
    arguments: { path, file_path: path, mode: access },
  };
}

/** @param {string} name @param {unknown} given @param {string} access */
function checkFile(name, given, access, follows = access !== 'delete') {
  if (!isLeftToSupervisor()) judgeFile(name, absolute(given), access, follows);
  else if (access === 'read') isModule(absolute(given));
}

/** @param {string} name @param {string} path @param {string} access @param {boolean} follows */
function judgeFile(name, path, access, follows) {
  const key = `${access} ${follows} ${path}`;
  if (!path || inCall.judged?.has(key)) return;
  const resolved = resolve(path, follows);
  if (access !== 'read' || !isModule(resolved)) {
    for (const spelling of spellings(path, resolved)) {
      decide({ ...fileAction(name, spelling, access), follow_last_link: follows }, path, resolved);
    }
  }
  inCall.judged?.add(key);
}

/** @param {unknown} flags as a string or a number */
function accessOf(flags) {
  const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
  if (typeof flags === 'number') {
    if (flags & O_WRONLY) return 'write';
    return flags & (O_RDWR | O_CREAT | O_TRUNC) ? 'readwrite' : 'read';
  }
  if (typeof flags !== 'string') return 'read';
  if (flags.includes('+')) return 'readwrite';
  return /[wa]/.test(flags) ? 'write' : 'read';
}

/** For calls that never replace anything. @param {string} name @param {unknown} given */
function checkCreation(name, given) {
  if (!isLeftToSupervisor() && !entryAt(absolute(given))) checkFile(name, given, 'write', false);
}

/** @typedef {(name: string, args: any[]) => void} FileCheck */

/** @type {FileCheck} */
function checkListing(name, [given]) {
  judgeFile(name, absolute(given), 'read', true);
}

/** @type {FileCheck} */
function checkMkdir(name, [given, options]) {
  if (isLeftToSupervisor()) return;
  const path = absolute(given);
  const parent = path.replace(/\/[^/]*\/*$/, '');
  if (options?.recursive && parent && !entryAt(parent)) checkMkdir(name, [parent, options]);
  checkCreation(name, path);
}

/**
 * Newer versions delete a tree in native code, so all of it is judged first.
 * @type {FileCheck}
 */
function checkRemoval(name, [given, options]) {
  if (isLeftToSupervisor()) return;
  const path = absolute(given);
  checkFile(name, path, 'delete');
  if (!options?.recursive || !entryAt(path)?.isDirectory()) return;
  for (const entry of attempt(() => readdirSync(path)) ?? []) {
    checkRemoval(name, [`${path}/${entry}`, options]);
  }
}

/** @type {FileCheck} */
function checkRename(name, args) {
  if (isLeftToSupervisor()) return;
  const [old, fresh] = [absolute(args[0]), absolute(args[1])];
  if (!old || !fresh) return;
  const olds = spellings(old, resolve(old, false));
  const news = spellings(fresh, resolve(fresh, false));
  for (let index = 0; index < Math.max(olds.length, news.length); index++) {
    const action = fileAction(name, olds[index] ?? old, 'delete');
    decide({ ...action, new_path: news[index] ?? fresh }, old, null);
  }
  if (!CHANNELS) checkFile(name, fresh, 'write', false); // SentinelGate knows one path an action
}

/** @type {FileCheck} */
function checkCopy(name, [source, target]) {
  checkFile(name, source, 'read');
  checkFile(name, target, 'write');
}

/**
 * A tree is judged entry by entry through `filter`, so what the caller leaves out is no action.
 * @type {FileCheck}
 */
function checkTreeCopy(name, args) {
  if (isLeftToSupervisor()) return;
  const hasOptions = args[2] !== undefined && typeof args[2] !== 'function';
  const options = hasOptions ? args[2] : {};
  const filter = options?.filter === undefined ? () => true : options.filter;
  if (!isObject(options) || typeof filter !== 'function') return; // the call refuses them
  /** @param {string} source @param {string} target */
  const checkedFilter = (source, target) => {
    /** @param {unknown} isWanted */
    const check = (isWanted) => {
      if (!isWanted) return false;
      const error = objection(() => {
        checkFile(name, source, 'read', Boolean(options.dereference));
        checkFile(name, target, 'write');
      });
      if (error) throw error;
      return true;
    };
    const verdict = filter(source, target);
    return typeof verdict?.then === 'function' ? verdict.then(check) : check(verdict);
  };
  args.splice(2, typeof args[2] === 'function' ? 0 : 1, { ...options, filter: checkedFilter });
}

/** A descriptor that was opened for reading can still change a file's mode. @type {FileCheck} */
function checkDescriptor(name, [descriptor]) {
  const path = attempt(() => readlinkSync(`/proc/self/fd/${descriptor}`));
  if (path?.startsWith('/')) checkFile(name, path, 'write');
}

module.exports = {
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
};
