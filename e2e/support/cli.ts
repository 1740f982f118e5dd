import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../../electron/tooling/launcher/places.js';

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The source, unless `npm test` names the bundle that it has built. */
const CLI = process.env.REVERIE_TEST_CLI ?? join(ROOT, 'electron/hosts/cli/main.ts');

export function spawnCli(args: string[], env: Record<string, string>): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, [CLI, ...args], { env });
}

export async function runCli(args: string[], env: Record<string, string>): Promise<CliResult> {
  const child = spawnCli(args, env);
  child.stdin.end();
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout, stderr };
}
