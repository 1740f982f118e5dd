import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'rolldown';
import { seededRandom } from '../../engine/kernel/index.ts';
import { MODULES_FIRST } from '../build/bundle.ts';
import { ROOT } from '../launcher/places.js';
import { SCENARIOS } from './scenarios.ts';

export interface Round {
  scenario: string;
  /** False if the work ended before the kill arrived. */
  interrupted: boolean;
  /** What was wrong afterwards, and where the store has been left. */
  failure: string | null;
}

interface Life {
  acks: string[];
  /** How many steps the work took, if it came to its end. */
  steps: number | null;
}

const ROUND_LIMIT_MS = 120_000;

/** One file starts several times faster than the sources. It sits in node_modules, to find the native packages. */
async function bundleVictim(folder: string): Promise<string> {
  const file = join(folder, 'soak-victim.mjs');
  await build({
    cwd: ROOT,
    input: join(import.meta.dirname, 'soak-victim.ts'),
    platform: 'node',
    external: /^(better-sqlite3|sqlite-vec)$/,
    resolve: MODULES_FIRST,
    output: { file, format: 'esm', codeSplitting: false },
  });
  return file;
}

async function live(victim: string, scenario: string, home: string, fatalStep: number): Promise<Life> {
  const child = spawn(process.execPath, [victim, scenario, home, String(fatalStep)], {
    env: { NODE_COMPILE_CACHE: `${victim}-cache` },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: ROUND_LIMIT_MS,
  });
  const closed = once(child, 'close');
  const life: Life = { acks: [], steps: null };
  for await (const line of createInterface({ input: child.stdout })) {
    if (line === 'now') child.kill('SIGKILL');
    else if (line.startsWith('ack ')) life.acks.push(line.slice('ack '.length));
    else life.steps = Number(line.slice('done '.length));
  }
  await closed;
  if (child.exitCode !== 0 && child.signalCode !== 'SIGKILL') throw new Error('The process failed or hung by itself.');
  return life;
}

/** Each round copies a prepared folder, kills a process at work in it, and examines what is left. */
export async function* soak(rounds: number, seed: number, names = Object.keys(SCENARIOS)): AsyncIterable<Round> {
  const random = seededRandom(seed);
  mkdirSync(join(ROOT, 'node_modules', '.cache'), { recursive: true });
  const bundles = mkdtempSync(join(ROOT, 'node_modules', '.cache', 'soak-'));
  const homes = mkdtempSync(join(tmpdir(), 'reverie-soak-'));
  const lengths = new Map<string, number>();
  try {
    const victim = await bundleVictim(bundles);
    for (let round = 0; round < rounds; round++) {
      const name = names[round % names.length] ?? '';
      const scenario = SCENARIOS[name];
      if (!scenario)
        throw new Error(`There is no scenario "${name}". Choose from ${Object.keys(SCENARIOS).join(', ')}.`);
      const [template, home] = [join(homes, name), join(homes, 'round')];
      const play = (fatalStep: number): Promise<Life> => {
        rmSync(home, { recursive: true, force: true });
        cpSync(template, home, { recursive: true });
        return live(victim, name, home, fatalStep);
      };
      if (!lengths.has(name)) {
        await scenario.prepare(template);
        lengths.set(name, (await play(0)).steps ?? 0);
      }
      const { acks, steps } = await play(1 + Math.floor(random() * (lengths.get(name) ?? 0)));
      const failure = await scenario.verify(home, acks).then(
        () => null,
        (error: unknown) => `${String(error)}\nThe store is in ${keep(home)}`,
      );
      yield { scenario: name, interrupted: steps === null, failure };
    }
  } finally {
    for (const folder of [bundles, homes]) rmSync(folder, { recursive: true, force: true });
  }
}

function keep(home: string): string {
  const kept = mkdtempSync(join(tmpdir(), 'reverie-soak-failure-'));
  cpSync(home, kept, { recursive: true });
  return kept;
}
