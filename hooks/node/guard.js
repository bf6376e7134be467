// Having a check come before a call, and delivering its denial as the API would.
'use strict';

const { nextTick } = require('./bindings');
const { objection } = require('./decisions');
const { wrap } = require('./wrap');

/**
 * What the calls now on the stack were allowed: `readFile` calls `open`, and that is one action.
 * @type {{judged: Set<string> | undefined}}
 */
const inCall = { judged: undefined };

/** How an API reports an error. @typedef {(error: Error, args: any[]) => any} Delivery */

/** @type {Delivery} */
function byThrowing(error) {
  throw error;
}

/** @type {Delivery} */
function byRejecting(error) {
  return Promise.reject(error);
}

/** @type {Delivery} */
function byCallback(error, args) {
  const callback = args.findLast((argument) => typeof argument === 'function');
  if (!callback) throw error;
  nextTick(callback, error);
}

/**
 * Has a check come before each call.
 * @param {any} owner
 * @param {string} name
 * @param {Delivery} deliver
 * @param {(args: any[], self: any) => void} check
 */
function guard(owner, name, deliver, check) {
  wrap(owner, name, (call, args, self) => {
    const outer = inCall.judged;
    inCall.judged ??= new Set();
    try {
      const error = objection(() => check(args, self));
      if (!error) return call(...args);
      error.syscall ??= name.replace(/Sync$/, '');
      return deliver(error, args);
    } finally {
      inCall.judged = outer;
    }
  });
}

module.exports = { byCallback, byRejecting, byThrowing, guard, inCall };
