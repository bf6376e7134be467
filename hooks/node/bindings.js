// The Node hook of `sentinel-env run`: asks the gate before each file, process or network action.
//
// Node loads loader.js through `--require`, and Bun through `--preload`. The build joins the other
// parts in hooks/node into one file for it. They have to stand alone, run on Node 18 and cost
// almost nothing, so a built-in module is patched only when something loads it.
//
// This first part has the types, and the runtime's functions as they were before any patch.
'use strict';

/** @typedef {Record<string, unknown>} Action */
/** @typedef {Error & {code?: string, errno?: number, syscall?: string, path?: string}} Failure */
/** @typedef {(...args: any[]) => any} AnyFunction */
/** @typedef {(call: AnyFunction, args: any[], self: any) => any} Wrapper */
/** @typedef {Record<string, string | undefined>} Environment */

const fs = require('node:fs');
/** @type {typeof import('node:module')} Requiring it would load much else. */
const Module = /** @type {any} */ ('Bun' in globalThis ? require('module') : module.constructor);

// Bound now, because the hook patches these and programs mock them.
const { closeSync, existsSync, lstatSync, openSync, unlinkSync } = fs;
const { readSync, readdirSync, readlinkSync, writeSync } = fs;
const realpathSync = fs.realpathSync.native;
const { nextTick, hrtime } = process;
const { setImmediate } = globalThis;
const { parse, stringify } = JSON;
const currentFolder = process.cwd.bind(process);

module.exports = {
  Module,
  closeSync,
  currentFolder,
  existsSync,
  fs,
  hrtime,
  lstatSync,
  nextTick,
  openSync,
  parse,
  readSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  setImmediate,
  stringify,
  unlinkSync,
  writeSync,
};
