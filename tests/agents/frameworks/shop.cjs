// What the tools of every Node program here do.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { z } = require('zod');

const READ = `try { fs.readFileSync('ledger', 'utf8') } catch (error) { error.message }`;
const readLedger = () => fs.promises.readFile('ledger', 'utf8').catch((error) => error.message);

async function refund({ order, amount }) {
  fs.appendFileSync('refunds', `${amount}\n`);
  return `refunded ${order}`;
}

async function lookup({ way }) {
  if (way === 'child') return String(execFileSync(process.execPath, ['-p', READ], { env: {} }));
  if (way === 'thread') {
    const source = `const fs = require('fs');
      require('worker_threads').parentPort.postMessage(eval(${JSON.stringify(READ)}))`;
    return (await once(new Worker(source, { eval: true }), 'message'))[0];
  }
  if (way === 'pool') await new Promise((resolve) => setTimeout(resolve));
  return readLedger();
}

exports.tools = [
  ['refund', z.object({ order: z.string(), amount: z.number() }), refund],
  ['lookup', z.object({ way: z.string() }), lookup],
];
exports.finish = async () => console.log(await readLedger(), await readLedger());
// Each program runs twice: its packages are imported, and then required.
exports.load = async (name) => (process.argv[2] === 'require' ? require(name) : import(name));
