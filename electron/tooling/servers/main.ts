import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { lightModelFile, testChatModelFile, testModelsFolder } from '../../testing/models.ts';

/** Each gets an environment of its own, since both bring libraries of the same names. */
const PACKAGES = { 'llama-server': 'llama.cpp=*=cpu*', ollama: 'ollama=*=cpu*' };

const [given] = process.argv.slice(2);
const folder = given === undefined ? join(dirname(testModelsFolder()), 'servers') : resolve(given);
for (const [program, spec] of Object.entries(PACKAGES)) {
  const prefix = join(folder, program);
  if (!existsSync(join(prefix, 'bin', program)))
    execFileSync('micromamba', ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', spec], {
      stdio: 'inherit',
    });
}
await Promise.all([testChatModelFile(), lightModelFile()]);

const vitest = [
  resolve('node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  join(import.meta.dirname, 'vitest.config.ts'),
];
const env = { ...process.env, REVERIE_TEST_SERVERS: folder };
process.exitCode = spawnSync(process.execPath, vitest, { stdio: 'inherit', env }).status ?? 1;
