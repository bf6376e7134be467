// Keeping children guarded, and saying so when they will not be.
'use strict';

/** @import { Environment } from './bindings' */
const { IS_WINDOWS, entryAt, warn } = require('./helpers');
const { absolute, resolve, withSlashes } = require('./paths');
const { runningTool } = require('./running-tool');
const { ENVIRONMENT, GATE_AUTHORITY, IS_QUIET, copyEnvironment } = require('./settings');

const PROXY_VARIABLE = /^(https?_proxy|no_proxy|node_use_env_proxy)$/i;
const PATH_SEPARATOR = IS_WINDOWS ? ';' : ':';
const PRELOAD_OPTION = /.*(--(?:require|preload)\b.*sentinelgate-hook\S*)/s;

/** @param {unknown} list */
function foldersOf(list) {
  return list ? String(list).split(PATH_SEPARATOR) : [];
}

/**
 * A child's environment, with whatever it lacks to be guarded too.
 * @param {Environment} given
 */
function guardedEnvironment(given) {
  const result = copyEnvironment(given);
  const hasProxy = ENVIRONMENT.HTTP_PROXY?.includes(GATE_AUTHORITY);
  // When the run has certificates of its own, these two are among the variables that name them.
  const bundle = ENVIRONMENT.CODEX_CA_CERTIFICATE;
  const hasBundle = bundle && bundle === ENVIRONMENT.SSL_CERT_FILE;
  for (const [name, value] of Object.entries(ENVIRONMENT)) {
    if (name.startsWith('SENTINELGATE_')) result[name] = value;
    else if (hasBundle && value === bundle) result[name] ||= value;
    else if (hasProxy && PROXY_VARIABLE.test(name)) {
      result[name] ||= given[name.toLowerCase()] || given[name.toUpperCase()] || value;
    }
  }
  if (runningTool()) result.SENTINELGATE_IN_TOOL = runningTool();
  const python = resolve(absolute(`${__dirname}/../python`));
  if (entryAt(python)) {
    const ending = python.split('/').slice(-2).join('/'); // which its other copy shares
    const isHook = (/** @type {string} */ folder) => withSlashes(folder).endsWith(`/${ending}`);
    const inherited = foldersOf(ENVIRONMENT.PYTHONPATH).filter(isHook);
    const others = foldersOf(result.PYTHONPATH).filter((folder) => !isHook(folder));
    const hooks = inherited.length ? inherited : [python];
    result.PYTHONPATH = [...hooks, ...others].join(PATH_SEPARATOR);
  }
  for (const name of ['NODE_OPTIONS', 'BUN_OPTIONS']) {
    const option = PRELOAD_OPTION.exec(ENVIRONMENT[name] ?? '')?.[1] ?? '';
    const options = String(result[name] ?? '');
    if (!options.includes(option)) result[name] = `${options} ${option}`.trimStart();
  }
  return result;
}

/** @param {string} program @param {string[]} words */
function warnIfHookIsSkipped(program, words) {
  if (IS_QUIET || !/(^|\/)python[^/]*$/.test(withSlashes(program))) return;
  for (let index = 0; /^-[^-]/.test(words[index] ?? ''); index++) {
    const [, letter, rest] = /([IEScmWX])(.*)/s.exec(words[index]) ?? [];
    if (/[IES]/.test(letter ?? '')) {
      warn(`the Python hook is off in a child started with -${letter}`);
    }
    if (/[IEScm]/.test(letter ?? '')) return;
    if (letter && !rest) index++;
  }
}

/**
 * `NODE_OPTIONS=... node` is a common thing to tell a shell, and nothing can mend it. cross-env is
 * itself hooked, and so puts the hook back.
 * @param {string} program
 * @param {string} line
 */
function warnIfVariableIsLost(program, line) {
  if (IS_QUIET || !/(^|\/)((a|ba|da|k|mk|z)?sh|env)$/.test(program)) return;
  if (line.includes('cross-env ')) return;
  for (const [, name] of line.matchAll(/\b(PYTHONPATH|NODE_OPTIONS|BUN_OPTIONS)=/g)) {
    if (!line.includes(`$${name}`) && !line.includes(`\${${name}`)) {
      warn(`a command replaces ${name}, which loads a hook; keep $${name} in it`);
    }
  }
}

module.exports = { guardedEnvironment, warnIfHookIsSkipped, warnIfVariableIsLost };
