import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packageRoot } from '../transport/renderer-files.ts';
import { hasDisplay, obtainElectron } from './binary.ts';
import { isPackaged } from './command.ts';

/** A failure within this time is taken to mean that the window never opened. */
const STARTS_WITHIN_MS = 10_000;

/** Runs the desktop app until it is closed. Resolves to why it could not be opened, or to null. */
export async function openDesktop(
  env: NodeJS.ProcessEnv,
  { sample, say, signal }: { sample: boolean; say: (line: string) => void; signal: AbortSignal },
): Promise<string | null> {
  if (!hasDisplay(env)) return 'There is no display';
  const binary = isPackaged() ? (env.APPIMAGE ?? process.execPath) : obtainElectron(env, say);
  if (binary === null) return "Electron's binary is not available";

  const startedAt = performance.now();
  const child = spawn(binary, [...(isPackaged() ? [] : [packageRoot()]), ...(sample ? ['--sample'] : [])], {
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  signal.addEventListener('abort', () => child.kill());
  await once(child, 'exit');
  const failed = child.exitCode !== 0 && !signal.aborted && performance.now() - startedAt < STARTS_WITHIN_MS;
  return failed ? 'The window did not open' : null;
}
