// Adapting a framework's module as it loads.
//
// What an ES module declares can be replaced only from inside it, so a last line is added to the
// source that the loader gets. `module.register` could do that, but costs every program a thread.
'use strict';

/** @import { Wrapper } from './bindings' */
/** @import { Found } from './frameworks' */
const { Module, fs } = require('./bindings');
const { FRAMEWORK_MODULES } = require('./frameworks');
const { warn } = require('./helpers');
const { withSlashes } = require('./paths');
const { bun } = require('./settings');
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
  Object.assign(Error, { stackTraceLimit: 10, prepareStackTrace: undefined });
  const { stack = '' } = new Error();
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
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

function patchBunLoading() {
  const filter = RegExp(`node_modules.(${Object.keys(FRAMEWORK_MODULES).join('|')})\\.m?js$`);
  /** @param {{path: string}} module */
  const load = ({ path }) => ({
    contents: adaptedSource(frameworkModule(path), fs.readFileSync(path, 'utf8')),
    loader: 'js',
  });
  const setup = (/** @type {any} */ build) => build.onLoad({ filter }, load);
  bun.plugin({ name: ADAPTER, setup });
}

function patchModuleLoading() {
  Object.defineProperty(process, Symbol.for(ADAPTER), { value: adaptModule });
  if (bun) return patchBunLoading();
  wrap(fs, 'readFileSync', readForLoader);
  wrap(Module.prototype, '_compile', (compile, [source, path, ...rest]) => {
    const key = frameworkModule(path);
    return compile(key ? adaptedSource(key, source) : source, path, ...rest);
  });
}

module.exports = { patchModuleLoading, readForLoader };
