// Judging a call of an agent framework's tool, and running the tool under its name.
'use strict';

/** @import { Failure } from './bindings' */
const { parse, stringify } = require('./bindings');
const { decide, objection } = require('./decisions');
const { attempt, isObject } = require('./helpers');
const { runInTool } = require('./running-tool');

/** A program may pass a tool anything. What JSON cannot hold is judged as its text. */
function asJson(/** @type {unknown} */ value) {
  /** @param {string} _ @param {unknown} item */
  const withoutBigInt = (_, item) => (typeof item === 'bigint' ? Number(item) : item);
  if (value === undefined) return value;
  const json = attempt(() => parse(stringify(value, withoutBigInt)));
  return json === undefined ? require('node:util').inspect(value) : json;
}

/** @param {unknown} given an object, one in JSON, or a single input */
function toolArguments(given) {
  const isJson = typeof given === 'string' && given.trimStart().startsWith('{');
  const input = (isJson && attempt(() => parse(given))) || given;
  if (!isObject(input) || Array.isArray(input)) return { input: asJson(input) };
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, asJson(value)]));
}

/**
 * A generator's body runs only as it is stepped through, by whoever takes its results.
 * @param {string} name
 * @param {any} result
 */
function steppedInTool(name, result) {
  if (result?.[Symbol.toStringTag] !== 'AsyncGenerator') return result;
  for (const method of ['next', 'return', 'throw']) {
    const step = result[method].bind(result);
    result[method] = (/** @type {unknown} */ value) => runInTool(name, () => step(value));
  }
  return result;
}

/** @param {Failure} error */
function denialText(error) {
  return error.message.replace('EACCES: ', '');
}

/**
 * @param {string} name
 * @param {unknown} input
 * @param {() => any} call
 * @param {(error: Failure) => any} refuse gives the result for the model, or throws
 */
function callTool(name, input, call, refuse) {
  const action = {
    action_type: 'tool_call',
    action_name: name || 'unnamed',
    is_tool_call: true,
    is_framework_call: true,
  };
  const error = objection(() => decide({ ...action, arguments: toolArguments(input) }, '', null));
  return error ? refuse(error) : steppedInTool(name, runInTool(name, call));
}

module.exports = { callTool, denialText };
