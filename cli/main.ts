#!/usr/bin/env node
// Starts program.ts from its bundle. Loading its hundreds of modules one by one takes longer than most commands
// do, and Terraform starts the provider several times in each of its own.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { attempt, cacheFolder, removeOldFiles } from './cache';

const runsNoCommand = process.argv.some((word) => word === '--help' || word === '--get-yargs-completions');
const servesTerraform = process.argv.slice(2).join(' ') === 'provider serve';
const BUNDLE = join(__dirname, `${servesTerraform ? 'provider' : runsNoCommand ? 'flags' : 'all'}.bundle.js`);

/** V8's compiled code for one command. V8 checks its own version, and the bundle starts with its hash. */
function cacheFile(source: string): string {
  const command = process.argv[2]?.replace(/\W/g, '').slice(0, 20) ?? '';
  const name = `${source.slice('// '.length, source.indexOf('\n'))}-${command}`;
  return join(cacheFolder('code'), name);
}

function saveCache(file: string, script: Script): void {
  const folder = dirname(file);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, script.createCachedData());
  renameSync(`${file}.${process.pid}`, file);
  removeOldFiles(folder);
}

// Commands end before eager optimizing pays for itself, and by default the heap may grow to four times what
// is live. Other versions of V8 complain of flags that they lack.
if (!runsNoCommand && process.versions.v8.startsWith('11.3.'))
  setFlagsFromString(
    '--no-turbo-inlining --interrupt-budget=400000 --heap-growing-percent=60 --semi-space-growth-factor=16',
  );

// Without this, which Node has from version 21, pg loads all of `fetch` to see whether it runs on Cloudflare.
if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: 'Node.js' } });

const source = readFileSync(BUNDLE, 'latin1');
const cachedData = attempt(() => readFileSync(cacheFile(source)));
const script = new Script(source, { filename: BUNDLE, cachedData });
// At the end, so that it has the functions that ran.
if (script.cachedDataRejected !== false) {
  // A start of the provider that reached no server has run too few to be worth keeping.
  const isWorthKeeping = (): boolean => !servesTerraform || 'headwaterConnected' in globalThis;
  process.once(
    'exit',
    (code) => code === 0 && isWorthKeeping() && attempt(() => saveCache(cacheFile(source), script)),
  );
}
const start = script.runInThisContext() as (require: NodeJS.Require, folder: string) => void;
start(createRequire(BUNDLE), __dirname);
