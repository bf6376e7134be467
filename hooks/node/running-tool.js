// Which of an agent framework's tools is running, in this chain of calls and callbacks.
'use strict';

const { ENVIRONMENT } = require('./settings');

/** Made when a tool first runs. @type {import('node:async_hooks').AsyncLocalStorage<string>} */
let toolNames;

function runningTool() {
  return toolNames?.getStore() ?? ENVIRONMENT.SENTINELGATE_IN_TOOL ?? '';
}

/** @template T @param {string} name @param {() => T} action */
function runInTool(name, action) {
  toolNames ??= new (require('node:async_hooks').AsyncLocalStorage)();
  return toolNames.run(name, action);
}

module.exports = { runInTool, runningTool };
