// `npm run test:install` installs Reverie outside the checkout, from a tarball and from git's HEAD, and uses each.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanEnv } from '../checks/clean-env.ts';
import { ROOT } from '../launcher/places.js';
import { exercise } from './exercise.ts';

const GIT_URL = `git+${pathToFileURL(resolve(ROOT)).href}`;

const scratch = mkdtempSync(join(tmpdir(), 'reverie-installs-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Each way installs into a folder, and returns the path of the command. */
const WAYS: Record<string, (home: string) => string> = {
  tarball(home) {
    npm(ROOT, 'pack', `--pack-destination=${home}`);
    const [tarball = ''] = readdirSync(home);
    npm(home, 'install', '--global', `--prefix=${home}`, join(home, tarball));
    return join(home, 'bin', 'reverie');
  },
  git(home) {
    npm(home, 'install', `--prefix=${home}`, GIT_URL);
    return join(home, 'node_modules', '.bin', 'reverie');
  },
  'global-git'(home) {
    npm(home, 'install', '--global', `--prefix=${home}`, GIT_URL);
    return join(home, 'bin', 'reverie');
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
  const install = WAYS[name];
  assert.ok(install, `The ways are: ${Object.keys(WAYS).join(', ')}.`);
  const home = join(scratch, name);
  mkdirSync(home);
  console.log(`Installing from ${name}.`);
  await exercise({ command: install(home), args: [], env: cleanEnv(home), cwd: home });
  console.log(`ok     installed from ${name}, it imports, recalls, asks, serves, reads attachments and uses tools`);
}
