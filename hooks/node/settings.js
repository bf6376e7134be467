// The run's variables.
'use strict';

/** @import { Environment } from './bindings' */
const { IS_WINDOWS, warn } = require('./helpers');

const ENVIRONMENT = copyEnvironment(process.env);
const ADDRESS = ENVIRONMENT.SENTINELGATE_SERVER_ADDR ?? '';
// An agent with a hook of its own is left alone, as is whatever starts it. This names the variables
// by which it marks its commands. Its own name is one that the hooks do not pass on to a child with
// a fresh environment, which has lost the mark.
const MARKS = ENVIRONMENT.SENTINEL_ENV_COMMAND_MARKS;
const IS_ACTIVE =
  Boolean(ADDRESS) && (!MARKS || MARKS.split(' ').some((name) => name in ENVIRONMENT));
const KEY = (ENVIRONMENT.SENTINELGATE_API_KEY ??= ENVIRONMENT.SENTINEL_ENV_TICKET ?? '');
const CHANNELS = ENVIRONMENT.SENTINELGATE_CHANNELS ?? '';
const FAILS_OPEN = (ENVIRONMENT.SENTINELGATE_FAIL_MODE || 'open') === 'open';
const IS_QUIET = ENVIRONMENT.SENTINELGATE_QUIET === '1';
const RUN_ID = ENVIRONMENT.SENTINELGATE_AGENT_ID;
const IS_SUPERVISED = Boolean(RUN_ID) && ENVIRONMENT.SENTINELGATE_SUPERVISED === RUN_ID;
const GATE_AUTHORITY = ADDRESS.replace(/^\w+:\/\//, '').split('/')[0];
const GATE_ORIGIN = `${ADDRESS.startsWith('https:') ? 'https' : 'http'}://${GATE_AUTHORITY}`;
/** @type {any} */
const bun = Reflect.get(globalThis, 'Bun');

const CANNOT_START = 126;
const EACCES = IS_WINDOWS ? -4092 : -13; // as libuv numbers it
const CACHE_SIZE = 1000;
const SILENCE_MS = Number('@GATE_SILENCE_MS@'); // the build fills it in from src/catalog/deadline.h

/** Names ignore case on Windows, so there they are put in capitals. @param {Environment} given */
function copyEnvironment(given) {
  /** @type {Environment} */
  const copy = {};
  // Node takes inherited keys too.
  for (const name in given) copy[IS_WINDOWS ? name.toUpperCase() : name] = given[name];
  return copy;
}

/** Milliseconds, from a number of seconds or one with a unit. @param {string} text */
function readTtl(text) {
  const [, number, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(text) ?? [];
  if (!number) warn(`SENTINELGATE_CACHE_TTL=${text} is not a duration; nothing is cached`);
  return Number(number ?? 0) * ({ ms: 1, s: 1e3, m: 6e4, h: 36e5 }[unit] ?? 0);
}

const CACHE_TTL_MS = readTtl(ENVIRONMENT.SENTINELGATE_CACHE_TTL || '5');

module.exports = {
  ADDRESS,
  CACHE_SIZE,
  CACHE_TTL_MS,
  CANNOT_START,
  CHANNELS,
  EACCES,
  ENVIRONMENT,
  FAILS_OPEN,
  GATE_AUTHORITY,
  GATE_ORIGIN,
  IS_ACTIVE,
  IS_QUIET,
  IS_SUPERVISED,
  KEY,
  SILENCE_MS,
  bun,
  copyEnvironment,
};
