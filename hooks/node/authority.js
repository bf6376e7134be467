// Making a client that names its own authorities trust the run's too, under `--inspect-tls`.
//
// Its `ca` replaces NODE_EXTRA_CA_CERTS. No variable can override a `cafile` in the .npmrc of pnpm
// 11.1, nor one in the .yarnrc of Yarn 1.22 without stopping Yarn 4.
'use strict';

const { closeSync, fs, openSync } = require('./bindings');
const { attempt } = require('./helpers');
const { ENVIRONMENT } = require('./settings');
const { wrap } = require('./wrap');

/** @type {string | undefined} empty if the run has none */
let runAuthority;

/** It comes last in the bundle. @param {string} bundle */
function readRunAuthority(bundle) {
  const descriptor = openSync(bundle, 'r');
  const text = attempt(() => fs.readFileSync(descriptor, 'latin1')) ?? '';
  closeSync(descriptor);
  const last = text.slice(text.lastIndexOf('-----BEGIN'));
  const { subject } = new (require('node:crypto').X509Certificate)(last);
  return subject.includes('CN=sentinel-env run ') ? last : '';
}

function patchTlsClients() {
  const bundle = ENVIRONMENT.CODEX_CA_CERTIFICATE;
  if (!bundle) return;
  /** @param {any} options */
  const widened = (options) => {
    if (!options?.ca) return options;
    runAuthority ??= attempt(() => readRunAuthority(bundle));
    return runAuthority ? { ...options, ca: [options.ca, runAuthority].flat() } : options;
  };
  wrap(require('node:tls'), 'connect', (call, args) => call(...args.map(widened)));
}

module.exports = { patchTlsClients };
