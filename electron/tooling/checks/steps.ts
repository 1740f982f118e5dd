import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ROOT } from '../launcher/places.js';

export interface Step {
  name: string;
  /** The package, its program and the arguments. */
  command: [string, string, ...string[]];
  env?: NodeJS.ProcessEnv;
}

const Manifest = z.object({ bin: z.union([z.string(), z.record(z.string(), z.string())]) });

/** Steps that run side by side hold their output back, and show it only if they fail. */
export async function runStep({ name, command, env }: Step, output: 'live' | 'held'): Promise<boolean> {
  const [packageName, program, ...args] = command;
  const startedAt = performance.now();
  const stdio = output === 'live' ? 'inherit' : 'pipe';
  const child = spawn(process.execPath, [programFile(packageName, program), ...args], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ['ignore', stdio, stdio],
  });
  const held: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk: Buffer) => held.push(chunk));
  const stop = (): boolean => child.kill();
  process.once('exit', stop);
  await once(child, 'close');
  process.off('exit', stop);

  const passed = child.exitCode === 0;
  if (!passed) process.stdout.write(Buffer.concat(held));
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${name} (${Math.round((performance.now() - startedAt) / 1000)} s)`);
  return passed;
}

/** Runs the steps in their order, `width` at a time, and returns the names of those that failed. */
export async function runSideBySide(steps: Step[], width: number): Promise<string[]> {
  const queue = steps.values();
  const failed: string[] = [];
  async function lane(): Promise<void> {
    for (const step of queue) if (!(await runStep(step, 'held'))) failed.push(step.name);
  }
  await Promise.all(Array.from({ length: width }, lane));
  return failed;
}

/** The script itself, since on Windows what is in node_modules/.bin needs a shell. */
function programFile(packageName: string, program: string): string {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = Manifest.parse(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')));
  return join(folder, typeof bin === 'string' ? bin : (bin[program] ?? program));
}
