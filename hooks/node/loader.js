// Compiles and runs the joined parts of the Node hook, which lie beside this file.
//
// Compiling would be most of what the hook adds to a start, so V8's code is kept there too, as
// Python keeps bytecode. V8 refuses code that another version made, or one with other flags.
'use strict';

// Bound before the hook patches them.
const fs = require('node:fs');
const { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, writeSync } = fs;
const { Script } = require('node:vm');

const INSTALLED = Symbol.for('sentinel-env.hook');
const PARTS_FILE = `${__dirname}/sentinelgate-parts.js`;
const CODE_FOLDER = `${__dirname}/sentinelgate-compiled`; // all that a confined program may write
const CODE_FILE = `${CODE_FOLDER}/compiled.${process.version}.${process.arch}`;

function readCode() {
  try {
    return readFileSync(CODE_FILE);
  } catch {
    return undefined;
  }
}

/** At exit, so that it has every function that was needed. @param {Script} script */
function keepCode(script) {
  const draft = `${CODE_FILE}.${process.pid}.tmp`;
  try {
    mkdirSync(CODE_FOLDER, { recursive: true, mode: 0o755 });
    const descriptor = openSync(draft, 'wx', 0o644);
    const code = script.createCachedData();
    const isWhole = writeSync(descriptor, code) === code.length;
    fsyncSync(descriptor);
    closeSync(descriptor);
    if (isWhole) renameSync(draft, CODE_FILE);
  } catch {
    // The folder is another user's, or read-only.
  }
}

/** Node's permission model may let it read only this file. */
function readParts() {
  try {
    return readFileSync(PARTS_FILE, 'utf8');
  } catch (error) {
    const failsOpen = (process.env.SENTINELGATE_FAIL_MODE || 'open') === 'open';
    const outcome = failsOpen ? 'it runs unguarded' : 'the fail mode is closed';
    writeSync(2, `sentinel-env: the hook cannot read ${PARTS_FILE} (${error}); ${outcome}\n`);
    return failsOpen ? '' : process.exit(126);
  }
}

function load() {
  const source = `(function (require, module, __filename, __dirname) {${readParts()}\n})`;
  const cachedData = readCode();
  const script = new Script(source, { filename: PARTS_FILE, cachedData });
  script.runInThisContext()(require, module, __filename, __dirname);
  const isStale = !cachedData || script.cachedDataRejected;
  const isWorthKeeping = INSTALLED in process && !('Bun' in globalThis);
  if (isStale && isWorthKeeping) process.once('exit', () => keepCode(script));
}

if (!(INSTALLED in process)) load(); // a run inside a run may load two copies
