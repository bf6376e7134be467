// Turning answers into denials, the fail mode, and the cache of allows.
'use strict';

/** @import { Action, Failure } from './bindings' */
const { parse, stringify } = require('./bindings');
const { askChannel } = require('./channel');
const { attempt, codeOf, nowMs, warn } = require('./helpers');
const { askHttp } = require('./http-transport');
const { runningTool } = require('./running-tool');
const {
  CACHE_SIZE,
  CACHE_TTL_MS,
  CHANNELS,
  EACCES,
  ENVIRONMENT,
  FAILS_OPEN,
  IS_QUIET,
  SILENCE_MS,
} = require('./settings');
const { Unreachable } = require('./transport');

/** The packages of each framework. Some load those below them. */
const FRAMEWORKS = Object.entries({
  crewai: /\/node_modules\/crewai[^/]*\//,
  autogen: /\/node_modules\/autogen\//,
  'openai-agents-sdk': /\/node_modules\/(@openai\/agents[^/]*|openai-agents)\//,
  langchain: /\/node_modules\/@?langchain\//,
  'vercel-ai-sdk': /\/node_modules\/ai\/dist\//,
});
const CONTEXT = stringify({
  source: 'node',
  protocol: 'runtime',
  gateway: 'runtime',
  identity_name: `runtime-${ENVIRONMENT.SENTINELGATE_AGENT_ID ?? ''}`,
  identity_roles: ['agent'],
  silence_ms: SILENCE_MS,
}).slice(1, -1);
const CACHEABLE_ALLOW = '{"decision":"allow","cacheable":true';

/** @type {Map<string, number>} in order of use */
const expiryByQuestion = new Map();
let frameworkRank = FRAMEWORKS.length;

/** @param {string} path of a module that is being loaded */
function noteModule(path) {
  const rank = FRAMEWORKS.findIndex(([, pattern]) => pattern.test(path));
  if (rank >= 0 && rank < frameworkRank) frameworkRank = rank;
}

/** @type {WeakSet<object>} */
const denials = new WeakSet();

/** @param {string} reason @param {string} [target] @returns {Failure} */
function denial(reason, target) {
  const error = new Error(
    `EACCES: denied by sentinel-env: ${reason}${target ? `, '${target}'` : ''}`,
  );
  denials.add(error);
  return Object.assign(error, { code: 'EACCES', errno: EACCES, path: target });
}

/**
 * Whether an allow may be reused. Anything but an allow throws.
 * @param {string} answer
 * @param {string} target
 */
function readAnswer(answer, target) {
  if (answer.startsWith(CACHEABLE_ALLOW)) return true;
  const verdict = attempt(() => parse(answer)) ?? { reason: "the gate's answer is malformed" };
  if (verdict.decision === 'allow') return verdict.cacheable === true;
  let reason = String(verdict.reason || 'no reason was given');
  if (verdict.decision === 'approval_required') reason += ', and nobody can approve it here';
  const rule = verdict.rule_name ?? '';
  throw denial(reason.includes(rule) ? reason : `rule ${rule}: ${reason}`, target);
}

/** @param {string} body @returns {string} */
function ask(body) {
  if (!CHANNELS) return askHttp(body);
  try {
    return askChannel(body);
  } catch (error) {
    const code = codeOf(error);
    if (code === 'EACCES') return askHttp(body); // the program has become another user
    const isCutOff = /^(ENOENT|ENXIO|EPIPE|EOF|EPERM|EROFS|ENOTDIR|ERR_ACCESS_DENIED)$/.test(code);
    throw isCutOff ? new Unreachable(code) : error;
  }
}

/**
 * Returns only if the action may go ahead.
 * @param {Action} action
 * @param {string} target
 * @param {string | null} cacheKey whatever else the answer depends on; null if that is unknown
 */
function decide(action, target, cacheKey = '') {
  const framework = FRAMEWORKS[frameworkRank]?.[0] ?? ENVIRONMENT.SENTINELGATE_FRAMEWORK ?? '';
  const fields = stringify({ framework, in_tool: runningTool(), ...action });
  const body = `{${CONTEXT},${fields.slice(1)}`;
  const question = body + cacheKey;
  let expiry = expiryByQuestion.get(question) ?? 0;
  expiryByQuestion.delete(question);
  if (expiry <= nowMs()) {
    const answer = askOrFail(body, target);
    if (answer === undefined || !readAnswer(answer, target)) return;
    if (cacheKey === null || CACHE_TTL_MS === 0) return;
    expiry = nowMs() + CACHE_TTL_MS;
  }
  expiryByQuestion.set(question, expiry);
  if (expiryByQuestion.size > CACHE_SIZE) {
    const [oldest] = expiryByQuestion.keys();
    expiryByQuestion.delete(oldest);
  }
}

/** The answer, or nothing when failing open. @param {string} body @param {string} target */
function askOrFail(body, target) {
  try {
    return ask(body);
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    const reason = `the gate cannot be reached (${error.message}) and the fail mode is closed`;
    if (!FAILS_OPEN) throw denial(reason, target);
    if (!IS_QUIET) {
      warn('the gate cannot be reached; this process goes on unguarded (fail mode open)');
    }
    return undefined;
  }
}

/**
 * Runs a check and gives the error to deliver, if any. A fault in it is a denial, whatever the
 * fail mode.
 * @param {() => void} check
 * @returns {Failure | undefined}
 */
function objection(check) {
  try {
    check();
    return undefined;
  } catch (thrown) {
    const error = /** @type {Failure} */ (thrown);
    if (denials.has(error) || /^E[MN]FILE$/.test(codeOf(error))) return error;
    const reason = `the Node hook could not check an action (${error})`;
    warn(`${reason}, so it is denied`);
    return denial(reason);
  }
}

module.exports = { decide, noteModule, objection };
