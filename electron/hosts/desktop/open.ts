import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sandboxCure } from '../machine/checks.ts';
import { powerlessSandbox } from '../machine/facts.ts';
import { packageRoot } from '../transport/renderer-files.ts';
import { hasDisplay, obtainElectron } from './binary.ts';
import { isPackaged } from './command.ts';

/** A failure within this time is taken to mean that the window never opened. */
const STARTS_WITHIN_MS = 10_000;

/** Runs the desktop app until it is closed. Resolves to why it could not be opened, or to null. */
export async function openDesktop(
  env: NodeJS.ProcessEnv,
  { switches, say, signal }: { switches: string[]; say: (line: string) => void; signal: AbortSignal },
): Promise<string | null> {
  if (!hasDisplay(env)) return 'There is no display';
  const binary = isPackaged() ? (env.APPIMAGE ?? process.execPath) : obtainElectron(env, say);
  if (binary === null) return "Electron's binary is not available";

  const startedAt = performance.now();
  const child = spawn(binary, [...(isPackaged() ? [] : [packageRoot()]), ...switches], {
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  signal.addEventListener('abort', () => child.kill());
  await once(child, 'exit');
  const failed = child.exitCode !== 0 && !signal.aborted && performance.now() - startedAt < STARTS_WITHIN_MS;
  // Only now, since a profile of the user's own may let it start. An installed app brings one.
  const helper = failed && !isPackaged() ? powerlessSandbox(binary) : null;
  if (helper !== null) say(sandboxCure(helper));
  return failed ? 'The window did not open' : null;
}
