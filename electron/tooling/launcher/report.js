import { spawnSync } from 'node:child_process';

/**
 * Standard output belongs to the command, which may be printing JSON or speaking MCP.
 * @param {string} line
 */
export function say(line) {
  process.stderr.write(`${line}\n`);
}

/**
 * Runs one step of the set-up. Its output is shown only if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {{ failure: string, cwd?: string, env?: NodeJS.ProcessEnv, shell?: boolean }} options
 */
export function runStep(command, args, { failure, ...options }) {
  const result = spawnSync(command, args, {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (result.status === 0) return;
  say(result.error?.message ?? `${result.stdout}${result.stderr}`.trim());
  throw new Error(failure);
}
