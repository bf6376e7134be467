// TCP, local and datagram sockets.
'use strict';

/** @import { Wrapper } from './bindings' */
const { nextTick, setImmediate } = require('./bindings');
const { objection } = require('./decisions');
const { watchUndici } = require('./fetch');
const { checkCreation } = require('./files');
const { byCallback, byThrowing, guard } = require('./guard');
const { isObject } = require('./helpers');
const { checkConnection, checkLocalSocket } = require('./network');
const { wrap } = require('./wrap');

/** Behind TCP, TLS and every HTTP client. The name is judged, then each address. @type {Wrapper} */
function connectSocket(call, args, socket) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const isPath = typeof first === 'string' && !(Number(first) >= 0);
  const named = typeof second === 'string' && second;
  const given = isPath ? { path: first } : { port: first, host: named };
  const { path, host, port } = /** @type {Record<string, any>} */ (isObject(first) ? first : given);
  const error = objection(() =>
    path ? checkLocalSocket(String(path)) : checkConnection(host, port),
  );
  if (error) {
    // A real attempt, whose look-up fails with the denial.
    const lookup = (/** @type {any[]} */ ...given) => setImmediate(given.at(-1), error);
    return call({ host: 'denied.invalid', port: 1, lookup });
  }
  /** @param {Error | null} failure @param {string} address */
  const onLookup = (failure, address) => {
    const late = failure ? undefined : objection(() => checkConnection(host, port, address));
    if (late) socket.destroy(late);
  };
  const stopWatching = () =>
    socket.off('lookup', onLookup).off('connect', stopWatching).off('close', stopWatching);
  socket.on('lookup', onLookup).on('connect', stopWatching).on('close', stopWatching);
  return call(...args);
}

function patchSockets() {
  const { Socket, Server } = require('node:net');
  wrap(Socket.prototype, 'connect', connectSocket);
  wrap(Server.prototype, 'listen', (call, args, server) => {
    const path = args[0]?.path ?? args[0];
    const isFile = typeof path === 'string' && !(Number(path) >= 0);
    const error = isFile && objection(() => checkCreation('listen', path));
    if (!error) return call(...args);
    nextTick(() => server.emit('error', error));
    return server;
  });
  guard(require('node:net'), 'BoundSocket', byThrowing, ([options]) =>
    checkCreation('bind', options?.path),
  );
  watchUndici();
}

/** The host and port that each datagram socket was last aimed at. @type {WeakMap<object, any[]>} */
const aims = new WeakMap();

/** It has no 'lookup' event, but its handle has the function. @param {any} socket */
function watchDatagramLookups(socket) {
  const state = Object.getOwnPropertySymbols(socket).find((key) => socket[key]?.handle?.lookup);
  wrap(state && socket[state].handle, 'lookup', (call, [name, done]) => {
    const [host, port] = aims.get(socket) ?? [];
    if (!name || name !== host) return call(name, done);
    return call(name, (/** @type {unknown} */ failure, /** @type {string} */ address) =>
      done(failure ?? objection(() => checkConnection(host, port, address)), address),
    );
  });
}

function patchDatagrams() {
  for (const name of ['connect', 'send']) {
    wrap(require('node:dgram').Socket.prototype, name, (call, args, socket) => {
      const hasRange = typeof args[1] === 'number' && typeof args[2] === 'number';
      const [port, host] = args.slice(name === 'connect' ? 0 : hasRange ? 3 : 1);
      const error = objection(() => checkConnection(typeof host === 'string' && host, port));
      if (error) return byCallback(error, [() => socket.emit('error', error), ...args]);
      if (!aims.has(socket)) watchDatagramLookups(socket);
      aims.set(socket, [host, port]);
      return call(...args);
    });
  }
}

module.exports = { patchDatagrams, patchSockets };
