import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Client, EngineEvent } from '#shared/api/index.ts';
import type { Settings } from '#shared/settings.ts';
import type { Instant } from '#shared/time.ts';
import type { AnyFeature } from '../engine/features.ts';
import { createEngine, type Engine } from '../engine/index.ts';
import { seededRandom } from '../engine/kernel/index.ts';
import type { Embedder } from '../engine/ports/embedder.ts';
import type { LanguageModel } from '../engine/ports/language-model.ts';
import { locate } from '../hosts/wiring/paths.ts';
import { localPorts } from '../hosts/wiring/ports.ts';
import { maintenanceInWorker } from '../hosts/worker/maintenance.ts';
import { nextSeed } from './seeds.ts';

export interface RigOptions {
  /** An existing data folder: to restart on it, or to be a second process. */
  home?: string;
  model?: LanguageModel | null;
  embedder?: Embedder | null;
  settings?: Partial<Settings>;
  now?: Instant;
  lifetime?: 'long' | 'short';
  features?: AnyFeature[];
  /** Long work goes to a thread of its own, as in the app. Starting one takes a second from the sources. */
  worker?: boolean;
}

/** A real engine on a real store, with a clock that stands still until it is moved. */
export interface Rig extends Engine {
  home: string;
  call: Client['call'];
  /** Assign to these to change the models while it runs. */
  models: { model: LanguageModel | null; embedder: Embedder | null };
  events: EngineEvent[];
  /** Moves the clock, lets chores and held threads run, and waits until all is idle. */
  advance(ms: number): Promise<void>;
  /** Moves the clock and nothing else. */
  skip(ms: number): void;
  /** Stops as a killed process would: nothing more is written, and nothing is released. */
  crash(): void;
}

export const RIG_START = Date.parse('2026-05-15T09:00:00Z');

const alive = new Set<number>();
let opened = 0;

/** For benchmarks, evals and scripts, which close it themselves. A test uses `testEngine`. */
export function openRig(options: RigOptions = {}): Rig {
  const pid = ++opened;
  alive.add(pid);
  const home = options.home ?? mkdtempSync(join(tmpdir(), 'reverie-'));
  const lifetime = options.lifetime ?? 'long';
  const paths = locate({ REVERIE_HOME: home });
  const ports = { ...localPorts(paths, lifetime), ...(options.worker && { maintenance: maintenanceInWorker(paths) }) };
  // A script would have to expect the call for a title, so a test that wants titles asks for them.
  if (options.home === undefined) ports.settings.set({ modelTitles: false });
  if (options.settings) ports.settings.set(options.settings);
  const models = { model: options.model ?? null, embedder: options.embedder ?? null };
  let now = options.now ?? RIG_START;
  const skip = (ms: number): void => void (now += ms);

  const engine = createEngine(
    {
      ...ports,
      clock: { now: () => now, sleep: (ms) => Promise.resolve(ms).then(skip) },
      random: seededRandom(nextSeed()),
      models: { embedder: () => models.embedder, languageModel: () => models.model },
      process: { pid, lifetime, isAlive: (other) => alive.has(other) },
    },
    options.features,
    // No test cuts the power, and waiting for the disk would be most of their time.
    { disposable: true },
  );
  const events: EngineEvent[] = [];
  engine.subscribe((event) => {
    if (event.type !== 'changed') events.push(event);
  });
  const user = engine.client('user');

  return {
    ...engine,
    home,
    models,
    events,
    skip,
    call: (name, input, signal) => user.call(name, input, signal),
    async advance(ms) {
      skip(ms);
      engine.tick();
      await engine.idle();
    },
    crash() {
      alive.delete(pid);
      engine.ctx.store.close();
      void engine.close();
    },
    async close() {
      await engine.close();
      alive.delete(pid);
    },
  };
}
