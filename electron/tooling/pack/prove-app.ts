// `node prove-app.ts BINARY RESOURCES` uses an installed app's command line. Only there is app.asar read by Electron.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanEnv } from '../checks/clean-env.ts';
import { exercise } from './exercise.ts';

const [command, resources] = process.argv.slice(2);
assert.ok(command && resources, "Name the app's binary and its folder of resources.");

const home = mkdtempSync(join(tmpdir(), 'reverie-app-'));
process.once('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

const args = [join(resources, 'app.asar', 'dist', 'node', 'cli.js')];
await exercise({ command, args, env: { ...cleanEnv(home), ELECTRON_RUN_AS_NODE: '1' }, cwd: home });
console.log('ok     the installed app works');
