import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exclusively } from './lock.js';
import { ROOT } from './places.js';
import { runStep, say } from './report.js';

const LOCKFILE = join(ROOT, 'package-lock.json');
/** npm writes this last, so an install that was interrupted has none. */
const INSTALLED = join(ROOT, 'node_modules', '.package-lock.json');
const BUILT_FROM = join(ROOT, 'dist', 'built-from');
const SOURCES = ['electron', 'renderer', 'shared', 'package.json', 'package-lock.json', 'vite.config.ts'];

/** Installs what is missing and rebuilds what is out of date. With nothing to do, it only looks at files' times. */
export async function prepareCheckout() {
  if (isInstalled() && isBuilt()) return;
  await exclusively(join(ROOT, '.setup.lock'), () => {
    if (!isInstalled()) install();
    if (!isBuilt()) build();
  });
}

function isInstalled() {
  if (!existsSync(INSTALLED)) return false;
  if (statSync(INSTALLED).mtimeMs >= statSync(LOCKFILE).mtimeMs && existsSync(join(ROOT, 'node_modules', 'vite'))) {
    return true;
  }
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn(LOCKFILE)).every(
    ([path, { version, optional }]) => path === '' || optional === true || installed[path]?.version === version,
  );
}

/** @param {string} lockfile */
function packagesIn(lockfile) {
  /** @type {unknown} */
  const parsed = JSON.parse(readFileSync(lockfile, 'utf8'));
  return /** @type {{ packages: Record<string, { version?: string, optional?: boolean }> }} */ (parsed).packages;
}

function install() {
  say('Installing packages, once. This takes a minute or two.');
  const command = existsSync(INSTALLED) ? ['install', '--no-save'] : ['ci'];
  // Every native package ships its binary, so no script has to run. The other flags undo those of an npm above us.
  const args = [...command, '--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false'];
  const options = { cwd: ROOT, failure: 'The packages could not be installed. Check the network and try again.' };
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) runStep(process.execPath, [npm, ...args], options);
  else runStep(`npm ${args.join(' ')}`, [], { ...options, shell: true });
}

function isBuilt() {
  return existsSync(BUILT_FROM) && readFileSync(BUILT_FROM, 'utf8') === sourceState();
}

function build() {
  say('Building Reverie.');
  const state = sourceState();
  runStep(process.execPath, [join(ROOT, 'electron/tooling/build/main.ts')], {
    cwd: ROOT,
    failure: 'The build failed.',
  });
  writeFileSync(BUILT_FROM, state);
}

/** Changes whenever a source file is added, removed or written. */
function sourceState() {
  return String(SOURCES.reduce((sum, name) => sum + sumOfTimes(join(ROOT, name)), 0n));
}

/**
 * @param {string} path
 * @returns {bigint}
 */
function sumOfTimes(path) {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeNs ?? 0n;
  return readdirSync(path)
    .filter((name) => !name.includes('.test.'))
    .reduce((sum, name) => sum + sumOfTimes(`${path}/${name}`), 0n);
}
