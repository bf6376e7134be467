// Adapting a framework's module as it loads.
//
// What an ES module declares can be replaced only from inside it, so a last line is added to the
// source that the loader gets. `module.register` could do that, but costs every program a thread.
'use strict';

/** @import { Wrapper } from './bindings' */
/** @import { Found } from './frameworks' */
const { Module, closeSync, fs, openSync, unlinkSync, writeSync } = require('./bindings');
const { FRAMEWORK_MODULES } = require('./frameworks');
const { attempt, warn } = require('./helpers');
const { withSlashes } = require('./paths');
const { CHANNELS, bun } = require('./settings');
const { wrap } = require('./wrap');

const ADAPTER = 'sentinel-env.adapt';

/** Its key in FRAMEWORK_MODULES, or ''. @param {unknown} path */
function frameworkModule(path) {
  if (typeof path !== 'string' || !path.includes('node_modules')) return '';
  const [, stem = ''] = /.*\/node_modules\/(.*)\.[cm]?js$/.exec(withSlashes(path)) ?? [];
  return Object.hasOwn(FRAMEWORK_MODULES, stem) ? stem : '';
}

/**
 * What the added line calls. It then assigns what `found` holds.
 * @param {string} key
 * @param {Found} found
 * @param {any} exported
 */
function adaptModule(key, found, exported) {
  const { needs, adapt } = FRAMEWORK_MODULES[key];
  const before = { ...found };
  if (needs.some((name) => found[name])) adapt(found);
  else warn(`this version of ${key} is unknown; rules miss its calls`);
  for (const name in found) {
    if (exported?.[name] === before[name]) Reflect.set(exported, name, found[name]);
  }
}

/** @param {string} key @param {string | Buffer} given */
function adaptedSource(key, given) {
  const source = String(given);
  if (source.includes(ADAPTER)) return given;
  const { needs, wants = [] } = FRAMEWORK_MODULES[key];
  const names = [...needs, ...wants].filter((name) =>
    RegExp(`(function|class|var) ${name}\\b`).test(source),
  );
  const fields = names.map((name) => `${name}: typeof ${name} === "function" && ${name}`);
  const exported = 'typeof exports === "object" ? exports : undefined';
  const statements = [
    `const found = {${fields}}`,
    `process[Symbol.for("${ADAPTER}")]?.("${key}", found, ${exported})`,
    ...names.map((name) => `if (found.${name}) ${name} = found.${name}`),
  ];
  const adapted = `${source}\n;{ ${statements.join('; ')} }\n`;
  return typeof given === 'string' ? adapted : Buffer.from(adapted);
}

/** Node's loaders, or one such as tsx. Programs read these files too, to bundle or copy them. */
function isCalledByLoader() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Reflect.set(Error, 'stackTraceLimit', 10); // which may be frozen
  Reflect.set(Error, 'prepareStackTrace', undefined);
  const { stack = '' } = new Error();
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  const nearest = /(getSource\w*|\.load|_compile) \(node:internal\/modules\//.exec(stack);
  return nearest && nearest[1] !== '_compile';
}

/** `readFileSync`, and before Node 22 the `readFile` of promises. @type {Wrapper} */
function readForLoader(call, args) {
  const key = frameworkModule(args[0]?.pathname ?? args[0]);
  if (!key || !isCalledByLoader()) return call(...args);
  const result = call(...args);
  return result.then?.(adaptedSource.bind(null, key)) ?? adaptedSource(key, result);
}

/** @param {string} folder */
function openNameless(folder) {
  const path = `${folder}/sentinel-env-${require('node:crypto').randomUUID()}`;
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

/**
 * In Node 22 to 25, the loader may have bound `readFileSync` before any hook could patch that, but
 * not the `openSync` within it. So it is given an adapted copy that has no name.
 * @type {Wrapper}
 */
function openForLoader(call, args) {
  const key = frameworkModule(args[0]?.pathname);
  const original = call(...args);
  if (!key || !isCalledByLoader()) return original;
  const copy = attempt(() => {
    // A confined program may write in the channels' folder whatever the policy.
    const own = CHANNELS ? attempt(() => openNameless(CHANNELS)) : undefined;
    const descriptor = own ?? openNameless(require('node:os').tmpdir());
    const source = Buffer.from(adaptedSource(key, fs.readFileSync(original)));
    return writeSync(descriptor, source, 0, source.length, 0) === source.length && descriptor;
  });
  closeSync(original);
  if (!copy) warn(`there is no room for a copy of ${key}; rules miss its calls`);
  return copy || call(...args);
}

/**
 * In Bun 1.4, a plugin's source is an ES module whatever it says, and a plugin comes before
 * `require`'s handlers. So it is kept from the files that are known to be CommonJS.
 */
function patchBunLoading() {
  const modules = Object.entries(FRAMEWORK_MODULES).map(
    ([key, { esm = 'm?js' }]) => `${key.replaceAll('/', '.')}\\.${esm}`,
  );
  /** @param {string} path */
  const sourceOf = (path) => String(adaptedSource(frameworkModule(path), fs.readFileSync(path)));
  /** @param {{path: string}} file */
  const load = ({ path }) => {
    const contents = sourceOf(path);
    if (/^export /m.test(contents)) return { contents, loader: 'js' };
    const loaded = /** @type {any} */ (new Module(path));
    loaded._compile(contents, path);
    return { exports: { ...loaded.exports }, loader: 'object' };
  };
  const filter = RegExp(`node_modules.(${modules.join('|')})$`);
  const setup = (/** @type {any} */ build) => build.onLoad({ filter }, load);
  bun.plugin({ name: ADAPTER, setup });

  const handlers = Reflect.get(Module, '_extensions');
  handlers['.cjs'] ??= handlers['.js'];
  for (const ending of ['.js', '.cjs']) {
    wrap(handlers, ending, (call, [loaded, path]) =>
      frameworkModule(path) ? loaded._compile(sourceOf(path), path) : call(loaded, path),
    );
  }
}

function patchModuleLoading() {
  Object.defineProperty(process, Symbol.for(ADAPTER), { value: adaptModule });
  if (bun) return patchBunLoading();
  wrap(fs, 'readFileSync', readForLoader);
  wrap(fs, 'openSync', openForLoader);
  wrap(Module.prototype, '_compile', (compile, [source, path, ...rest]) => {
    const key = frameworkModule(path);
    return compile(key ? adaptedSource(key, source) : source, path, ...rest);
  });
}

module.exports = { patchModuleLoading, readForLoader };
