import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { cleanEnv } from './clean-env.ts';

const home = mkdtempSync(join(tmpdir(), 'reverie-home-'));
const env = cleanEnv(home);

// Changed in place: `os.homedir` and native code read the real environment, and not a replaced `process.env`.
for (const name of Object.keys(process.env)) if (!(name in env)) Reflect.deleteProperty(process.env, name);
Object.assign(process.env, env);

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
