// Where a path leads.
'use strict';

const { currentFolder, existsSync, readlinkSync, realpathSync } = require('./bindings');
const { IS_WINDOWS, attempt, entryAt } = require('./helpers');

const WINDOWS_STREAM = /^\/\/[.?]\/pipe\/|\/(nul|con|conin\$|conout\$)\/?$/i;
const LINK_LIMIT = 40;

/** @param {string} path */
function withSlashes(path) {
  return IS_WINDOWS ? path.replaceAll('\\', '/') : path;
}

function workingFolder() {
  // A folder that was deleted has no name, yet ".." still leads out of it.
  return attempt(currentFolder) ?? attempt(() => readlinkSync('/proc/self/cwd')) ?? '/';
}

/**
 * An absolute path with its links as written, or '' for a descriptor or what the call will refuse.
 * @param {any} given
 * @returns {string}
 */
function absolute(given) {
  let path = given;
  if (ArrayBuffer.isView(given)) {
    const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
    path = bytes.toString();
    // Bytes that are not UTF-8 do not survive as text, so their links are followed here.
    if (path.includes('\ufffd')) path = attempt(() => realpathSync(bytes)) ?? path;
  } else if (given?.href && given.protocol) {
    path = attempt(() => require('node:url').fileURLToPath(given));
  }
  if (typeof path !== 'string' || !path || path.includes('\0')) return '';
  if (IS_WINDOWS) {
    const full = withSlashes(require('node:path').resolve(path));
    return WINDOWS_STREAM.test(full) ? '' : full;
  }
  return path.startsWith('/') ? path : `${workingFolder().replace(/\/$/, '')}/${path}`;
}

/**
 * Where an absolute path leads, whether or not anything is there.
 * @param {string} path
 * @returns {string}
 */
function resolve(path, followsLastLink = true, links = 0) {
  const exists = followsLastLink ? existsSync(path) : entryAt(path)?.isSymbolicLink() === false;
  const real = exists && attempt(() => realpathSync(path));
  if (real) return withSlashes(real);
  const { isAbsolute, join, parse: parts } = require('node:path');
  const { root } = parts(path);
  const cut = path.lastIndexOf('/');
  const folder = cut >= root.length ? resolve(path.slice(0, cut), true, links) : root;
  const isLink = followsLastLink && entryAt(path)?.isSymbolicLink();
  const target = isLink && links < LINK_LIMIT && readlinkSync(path);
  if (!target) return withSlashes(join(folder, path.slice(Math.max(cut + 1, root.length))));
  return resolve(isAbsolute(target) ? target : `${folder}/${target}`, true, links + 1);
}

module.exports = { absolute, resolve, withSlashes, workingFolder };
