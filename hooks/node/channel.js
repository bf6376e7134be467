// A private channel to the gate.
'use strict';

const { closeSync, existsSync, fs, hrtime, openSync, readSync, writeSync } = require('./bindings');
const { IS_WINDOWS, attempt, codeOf, nowMs } = require('./helpers');
const { CHANNELS, KEY, SILENCE_MS } = require('./settings');
const { LOST_WHILE_ASKING, Unreachable } = require('./transport');

const INTERIM_LINE = '{"decision":"pending"'; // the gate is still deciding
const ASKING_LINE = `${INTERIM_LINE},"asking":true`;
const NO_ROOM = '{"reason":"the gate has run out of file descriptors or threads; see ulimit -Hn"}';
const SPIN_MS = 0.1; // short, as the gate may be waiting for this very processor
const FIRST_PAUSE_MS = 0.01;
const LONGEST_PAUSE_MS = 10;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/**
 * Repeats a non-blocking call, since Node has no `poll`. Pauses are added up rather than timed, so
 * that Ctrl-Z does not count as silence.
 * @param {string} notYet the error code that means "try again"
 * @param {() => number} call
 */
function persist(notYet, call) {
  const spinUntil = nowMs() + SPIN_MS;
  for (let waited = 0; waited < SILENCE_MS; ) {
    try {
      return call();
    } catch (error) {
      if (codeOf(error) !== notYet && codeOf(error) !== 'EINTR') throw error;
    }
    if (nowMs() < spinUntil) continue;
    const pause = Math.min(FIRST_PAUSE_MS + waited / 4, LONGEST_PAUSE_MS);
    Atomics.wait(sleeper, 0, 0, pause);
    waited += pause;
  }
  throw new Unreachable('it does not answer');
}

/** Windows' channel, an instance of the pipe that the lobby names. Node can only block on it. */
function openPipe() {
  const text = Buffer.alloc(256);
  const lobby = openSync(`${CHANNELS}/lobby`, 'r');
  const name = text.toString('utf8', 0, attempt(() => readSync(lobby, text)) ?? 0);
  closeSync(lobby);
  const pipe = persist('EBUSY', () => openSync(name, 'r+'));
  const greeting = text.toString('utf8', 0, attempt(() => readSync(pipe, text, 0, 1, null)) ?? 0);
  if (greeting === '+') return pipe;
  closeSync(pipe);
  if (greeting) throw new Error('the gate has no thread to spare');
  throw new Unreachable('the run has ended');
}

/** A private line to the gate. Each thread loads the hook anew, and so has its own. */
class Channel {
  buffer = Buffer.allocUnsafeSlow(4096);
  isAsking = false;

  constructor() {
    if (IS_WINDOWS) {
      this.requests = this.answers = openPipe();
      return;
    }
    const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;
    const name = `${process.pid}-${hrtime().join('-')}-${Math.random().toString(36).slice(2)}`;
    const lobby = openSync(`${CHANNELS}/lobby`, O_WRONLY | O_NONBLOCK);
    try {
      persist('EAGAIN', () => writeSync(lobby, `${name}\n`));
    } finally {
      closeSync(lobby);
    }
    this.requests = persist('ENOENT', () => {
      if (!existsSync(`${CHANNELS}/lobby`)) throw new Unreachable('the run has ended');
      return openSync(`${CHANNELS}/${name}.requests`, O_WRONLY | O_NONBLOCK);
    });
    try {
      this.answers = openSync(`${CHANNELS}/${name}.answers`, O_RDONLY | O_NONBLOCK);
    } catch (error) {
      closeSync(this.requests);
      throw error;
    }
  }

  /** @param {string} body */
  ask(body) {
    const line = Buffer.from(`${KEY} ${body}\n`);
    for (let sent = 0; sent < line.length; ) {
      sent += persist('EAGAIN', () => writeSync(this.requests, line, sent, line.length - sent));
    }
    for (;;) {
      const answer = this.lastLine();
      this.isAsking = answer.startsWith(ASKING_LINE);
      if (!answer.startsWith(INTERIM_LINE)) return answer;
    }
  }

  /** Reads up to the end of a line. Any before it were interim answers. */
  lastLine() {
    for (let length = 0; ; ) {
      if (length === this.buffer.length) this.buffer = Buffer.concat([this.buffer], 2 * length);
      const room = this.buffer.subarray(length);
      const count = persist('EAGAIN', () => readSync(this.answers, room, 0, room.length, null));
      if (count === 0) throw new Unreachable('the run has ended');
      length += count;
      if (this.buffer[length - 1] !== 0x0a) continue;
      const text = this.buffer.toString('utf8', 0, length - 1);
      return text.slice(text.lastIndexOf('\n') + 1);
    }
  }

  close() {
    attempt(() => closeSync(this.requests));
    if (!IS_WINDOWS) attempt(() => closeSync(this.answers));
  }
}

/** @type {Channel | undefined} */
let channel;

/** @param {string} body */
function askChannel(body) {
  try {
    return (channel ??= new Channel()).ask(body);
  } catch (error) {
    const wasAsking = channel?.isAsking;
    channel?.close(); // or its late answer would be taken for the next
    channel = undefined;
    if (wasAsking) return LOST_WHILE_ASKING;
    if (codeOf(error) === 'EISDIR') return NO_ROOM;
    throw error;
  }
}

module.exports = { askChannel };
