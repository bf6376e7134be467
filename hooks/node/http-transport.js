// The evaluate route, for a hook that has no private channel.
'use strict';

const { stringify } = require('./bindings');
const { ADDRESS, GATE_ORIGIN, KEY, SILENCE_MS } = require('./settings');
const { LOST_WHILE_ASKING, Unreachable } = require('./transport');
const { originals } = require('./wrap');

/** The whole program of the thread that makes HTTP calls while the asking thread is blocked. */
function httpThreadMain() {
  const { address, key, port, done } = require('node:worker_threads').workerData;
  const token = require('node:crypto').randomBytes(32).toString('hex');
  const headers = {
    Authorization: `Bearer ${key}`,
    'Content-Type': 'application/json',
    Cookie: `sentinel_csrf_token=${token}`, // SentinelGate only compares it with the header
    'X-CSRF-Token': token,
  };
  const client = address.startsWith('https:') ? require('node:https') : require('node:http');
  port.on('message', (/** @type {string} */ body) => {
    new Promise((resolve, reject) => {
      const url = `${address}/admin/api/v1/policy/evaluate`;
      const options = { method: 'POST', headers, agent: false };
      const request = client.request(url, options, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (piece) => (text += piece));
        response.on('error', () => {}).on('close', () => resolve([response.statusCode, text]));
      });
      request.on('information', ({ statusMessage }) => {
        if (statusMessage === 'Asking') Atomics.store(done, 1, 1);
        Atomics.notify(done, 0); // the gate is still deciding
      });
      request.on('error', reject).end(body);
    })
      .catch((error) => [0, String(error.code)])
      .then((reply) => {
        port.postMessage(reply);
        Atomics.store(done, 0, 1);
        Atomics.notify(done, 0);
      });
  });
}

function startHttpThread() {
  const { MessageChannel, Worker } = require('node:worker_threads');
  const { port1, port2 } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(8)); // and whether a person is being asked
  const workerData = { address: GATE_ORIGIN, key: KEY, port: port2, done };
  const options = { eval: true, env: {}, execArgv: [], workerData, transferList: [port2] };
  const worker = new (originals.get(Worker) ?? Worker)(`(${httpThreadMain})()`, options);
  worker.unref();
  return { worker, port: port1, done };
}

/** @type {ReturnType<typeof startHttpThread> | undefined} */
let httpThread;

/** @param {string} body */
function askHttp(body) {
  if (!ADDRESS.startsWith(GATE_ORIGIN)) {
    throw new Error('SENTINELGATE_SERVER_ADDR must start with http:// or https://');
  }
  const { worker, port, done } = (httpThread ??= startHttpThread());
  done.fill(0);
  port.postMessage(body);
  while (Atomics.load(done, 0) === 0) {
    if (Atomics.wait(done, 0, 0, SILENCE_MS) !== 'timed-out') continue;
    worker.terminate();
    httpThread = undefined;
    if (Atomics.load(done, 1)) return LOST_WHILE_ASKING;
    throw new Unreachable('it does not answer');
  }
  const [status, text] = require('node:worker_threads').receiveMessageOnPort(port)?.message ?? [];
  if (status === 200) return text;
  if (Atomics.load(done, 1)) return LOST_WHILE_ASKING;
  if (status === 0 && /^E(?!RR_|[MN]FILE)/.test(text)) throw new Unreachable(text);
  return stringify({ decision: 'deny', reason: `the server answered ${status || text}` });
}

module.exports = { askHttp };
