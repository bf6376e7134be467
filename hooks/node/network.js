// Checks for connections and requests.
'use strict';

/** @import { Action } from './bindings' */
const { decide } = require('./decisions');
const { attempt } = require('./helpers');
const { absolute, resolve } = require('./paths');
const { runningTool } = require('./running-tool');
const { GATE_ORIGIN } = require('./settings');

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** @param {URL} url */
function placeOf(url) {
  const port = Number(url.port) || (/^(https|wss):/.test(url.protocol) ? 443 : 80);
  return { domain: url.hostname.replace(/^\[|\]$/g, ''), port };
}

/** @param {string} host @param {number} port */
function isGate(host, port) {
  const gate = placeOf(new URL(GATE_ORIGIN));
  const isAlias = [host, gate.domain].includes('localhost') && LOOPBACK.includes(host);
  return port === gate.port && (host === gate.domain || isAlias);
}

/** @param {Action} place @param {string} target */
function decideConnection(place, target) {
  const action = { action_type: 'network_connect', action_name: 'connect' };
  decide({ ...action, destination: place, arguments: place }, target);
}

/** @param {unknown} givenHost @param {unknown} givenPort @param {string} [address] */
function checkConnection(givenHost, givenPort, address = '') {
  const [domain, ip] = [String(givenHost || 'localhost'), address].map((it) => it.split('%')[0]);
  const port = Number(givenPort);
  const isValid = Number.isInteger(port) && port >= 0 && port < 1 << 16;
  if (isValid && !isGate(ip || domain, port)) {
    decideConnection({ domain, port, ip }, `${domain}:${port}`);
  }
}

/** @param {string} name */
function checkLocalSocket(name) {
  const path = name.includes('\0') ? name.replaceAll('\0', '@') : resolve(absolute(name));
  decideConnection({ scheme: 'unix', domain: 'localhost', path }, path);
}

/** @param {any} given an object, or a list of pairs or of names and values in turn */
function headerFields(given) {
  /** @type {any[]} */
  const flat = (given?.[Symbol.iterator] ? [...given] : Object.entries(given ?? {})).flat();
  /** @type {Record<string, string>} */
  const fields = {};
  for (let index = 0; index + 1 < flat.length; index += 2) {
    const name = String(flat[index]).toLowerCase();
    fields[name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())] = String(flat[index + 1]);
  }
  return fields;
}

/**
 * @param {string} method
 * @param {string} origin the peer's, which is a proxy if `target` names another
 * @param {string} target as in the request line
 * @param {unknown} headers
 */
function checkRequest(method, origin, target, headers) {
  const peer = attempt(() => placeOf(new URL(origin)));
  // Our proxy judges these itself, but cannot know which tool is running.
  const isForTool = runningTool() && method !== 'CONNECT' && !target.startsWith('/');
  if (peer && isGate(peer.domain, peer.port) && !isForTool) return;
  let text = /^\w+:\/\//.test(target) ? target : `${origin}/${target.replace(/^\//, '')}`;
  if (method === 'CONNECT' && !target.startsWith('/')) text = `https://${target}/`;
  const url = attempt(() => new URL(text));
  if (!url) return; // no such host or port can exist; the connection is judged all the same
  const scheme = url.protocol.slice(0, -1);
  const action = {
    action_type: 'http_request',
    action_name: method,
    destination: { url: url.href, scheme, path: url.pathname, ...placeOf(url) },
    arguments: { url: url.href, headers: headerFields(headers) },
  };
  decide(action, url.origin + url.pathname);
}

module.exports = {
  LOOPBACK,
  checkConnection,
  checkLocalSocket,
  checkRequest,
  headerFields,
  placeOf,
};
