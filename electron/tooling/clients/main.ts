// `npm run test:clients [-- FOLDER]` installs Claude Code and Codex, or takes those in FOLDER, and runs them headless
// against fake APIs: `connect`, injected context, a tool call, the transcript, the handover and a known fix.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const PACKAGES = ['@anthropic-ai/claude-code', '@openai/codex'];
/** A network of its own with nothing but loopback, in case a new version stops heeding its settings. */
const LOOPBACK_ONLY = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

const [given] = process.argv.slice(2);
const installed = given === undefined ? mkdtempSync(join(tmpdir(), 'reverie-clients-')) : resolve(given);
if (given === undefined) execFileSync('npm', ['install', '--prefix', installed, ...PACKAGES], { stdio: 'inherit' });

const trial = [join(import.meta.dirname, 'trial.ts'), installed];
const sealed = spawnSync('unshare', [...LOOPBACK_ONLY, 'true']).status === 0;
if (!sealed) console.log('There is no network namespace here, so only their settings keep the clients to loopback.');
const { status } = sealed
  ? spawnSync('unshare', [...LOOPBACK_ONLY, process.execPath, ...trial], { stdio: 'inherit' })
  : spawnSync(process.execPath, trial, { stdio: 'inherit' });
if (given === undefined) rmSync(installed, { recursive: true, force: true });
process.exitCode = status ?? 1;
