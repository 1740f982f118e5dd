import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Endpoint } from '#shared/protocol.ts';
import type { KeyStore } from '../hosts/wiring/index.ts';
import { type SupervisedEngine, superviseEngine } from '../hosts/worker/supervisor.ts';

export type ScratchEnv = Record<'REVERIE_HOME' | 'REVERIE_RENDERER', string>;

/** A data folder and a tiny renderer, in the test's scratch home. */
export function scratchEnv(): ScratchEnv {
  const folder = mkdtempSync(join(homedir(), 'shell-'));
  const renderer = join(folder, 'renderer');
  mkdirSync(join(renderer, 'assets'), { recursive: true });
  writeFileSync(join(renderer, 'index.html'), '<title>Reverie</title>');
  writeFileSync(join(renderer, 'assets', 'app.js'), 'export {};');
  return { REVERIE_HOME: join(folder, 'data'), REVERIE_RENDERER: renderer };
}

export function startProbedEngine(env: ScratchEnv, keys?: KeyStore): Promise<SupervisedEngine> {
  return superviseEngine({ env, keys, sample: false, script: new URL('./probe-worker.ts', import.meta.url) });
}

/** The titles of the notices that come from now on. */
export function noticesOf(endpoint: Pick<Endpoint, 'subscribe'>): string[] {
  const titles: string[] = [];
  endpoint.subscribe((event) => event.type === 'notice' && titles.push(event.title));
  return titles;
}
