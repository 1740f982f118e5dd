// `npm run test:install` installs Reverie outside the checkout, from a tarball and from git's HEAD, and uses each.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanEnv } from '../checks/clean-env.ts';
import { ROOT } from '../launcher/places.js';
import { exercise } from './exercise.ts';

const scratch = mkdtempSync(join(tmpdir(), 'reverie-installs-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
}

async function prove(name: string, source: string): Promise<void> {
  const home = join(scratch, name);
  mkdirSync(home);
  console.log(`Installing from ${name}.`);
  npm(home, 'install', '--global', `--prefix=${home}`, source);
  await exercise({ command: join(home, 'bin', 'reverie'), args: [], env: cleanEnv(home), cwd: home });
  console.log(`ok     installed from ${name}, it imports, recalls, asks and serves`);
}

npm(ROOT, 'pack', `--pack-destination=${scratch}`);
const [tarball = ''] = readdirSync(scratch);
await prove('tarball', join(scratch, tarball));
await prove('git', `git+${pathToFileURL(join(ROOT, '.')).href.replace(/\/$/, '')}`);
