import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { proxyVariables } from '../../adapters/system/network.ts';
import { packageRoot } from '../transport/renderer-files.ts';

/** Only a checkout has it. It is never imported, since that would start its download. */
const ELECTRON_PACKAGE = join(packageRoot(), 'node_modules', 'electron');

export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY) || Boolean(env.WAYLAND_DISPLAY);
}

/** Electron's binary, if it has been downloaded and has a display to open a window on. */
export function runnableElectron(env: NodeJS.ProcessEnv): string | null {
  const pointer = join(ELECTRON_PACKAGE, 'path.txt');
  if (!hasDisplay(env) || !existsSync(pointer)) return null;
  const binary = join(ELECTRON_PACKAGE, 'dist', readFileSync(pointer, 'utf8'));
  return existsSync(binary) ? binary : null;
}

/** Electron's installer uses neither a proxy nor the system's certificates unless it is told to. */
function downloadEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const proxy = proxyVariables(env);
  return { ...env, NODE_USE_SYSTEM_CA: '1', ...(proxy && { ...proxy, ELECTRON_GET_USE_PROXY: 'true' }) };
}

/** Downloads the binary if it is missing. Null when it cannot be had. */
export function obtainElectron(env: NodeJS.ProcessEnv, say: (line: string) => void): string | null {
  const installer = join(ELECTRON_PACKAGE, 'install.js');
  if (runnableElectron(env) === null && hasDisplay(env) && existsSync(installer)) {
    say('Downloading Electron, once.');
    spawnSync(process.execPath, [installer], { env: downloadEnv(env), stdio: 'ignore' });
  }
  return runnableElectron(env);
}
