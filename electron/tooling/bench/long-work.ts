// Growth is each kind of long work's processor time on a large import over that on one a tenth the size. Slowdown is
// the slowest search while the work runs over the slowest when idle, with a chat message sent meanwhile.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { seededRandom } from '../../engine/kernel/index.ts';
import { REBUILD_INDEXES } from '../../engine/recall/index.ts';
import { openRig, type Rig } from '../../testing/rig.ts';
import { against, median, timeOf } from './report.ts';
import { cuesFor, fillStore, largeStore, madeUpEmbedder } from './stores/index.ts';
import { sentence } from './stores/language.ts';

const TARGET = { slowdown: 3, growth: 12 } as const;
/** Ten other messages for each imported note. */
const NOTES = { small: 100, large: 1000 } as const;
const BETWEEN_SEARCHES_MS = 20;
const IDLE_SEARCHES = 150;

const scratch = mkdtempSync(join(tmpdir(), 'reverie-bench-'));

async function importNotes(rig: Rig, count: number): Promise<string> {
  const folder = mkdtempSync(join(scratch, 'notes-'));
  const random = seededRandom(count);
  for (let note = 0; note < count; note++)
    writeFileSync(join(folder, `${note}.md`), `${sentence(random, note % 50, 30)}.`);
  const id = (await rig.call('imports.run', { paths: [folder] })).id ?? '';
  await rig.call('imports.approve', { id });
  await rig.call('consolidation.choose', { importId: id, choice: 'all' });
  return id;
}

/** Each kind of long work, in an order in which one store serves them all. */
function workOn(rig: Rig, [undone, forgotten]: string[]): Record<string, () => Promise<unknown>> {
  const file = join(mkdtempSync(join(scratch, 'copy-')), 'backup.db');
  return {
    backup: () => rig.call('upkeep.backup', { file }),
    doctor: () => rig.call('upkeep.check', { repair: false }),
    dream: () => rig.call('dream.run', {}),
    undo: () => rig.call('imports.undo', { id: undone ?? '' }),
    forget: () => rig.call('forget.apply', { target: { kind: 'import', id: forgotten ?? '' } }),
    restore: () => rig.call('upkeep.restore', { file, replace: true }),
    reindex: () => rig.ctx.maintain(REBUILD_INDEXES, null),
  };
}

/** Each from when it was due, so that a stalled thread counts. */
async function searchWhile(rig: Rig, cues: readonly string[], goesOn: (done: number) => boolean): Promise<number[]> {
  const times: number[] = [];
  while (goesOn(times.length)) {
    const dueAt = performance.now() + BETWEEN_SEARCHES_MS;
    await sleep(BETWEEN_SEARCHES_MS);
    await rig.call('recall.search', { cue: cues[times.length % cues.length] ?? '' });
    times.push(performance.now() - dueAt);
  }
  return times;
}

async function beside(blocks: number): Promise<void> {
  const home = join(scratch, 'beside');
  cpSync(await largeStore(blocks), home, { recursive: true });
  const rig = openRig({ home, embedder: madeUpEmbedder, lifetime: 'short', worker: true });
  const imports = [await importNotes(rig, NOTES.large), await importNotes(rig, NOTES.small)];
  await rig.call('recall.embedBacklog', {});
  const cues = cuesFor(rig.ctx, 50);
  await searchWhile(rig, cues, (done) => done < cues.length);
  const idle = await searchWhile(rig, cues, (done) => done < IDLE_SEARCHES);
  const slowestIdle = Math.max(...idle);
  console.log(`Searching beside long work, at ${blocks.toLocaleString('en')} blocks`);
  console.log(`  idle: ${median(idle).toFixed(0)} ms at the median, ${slowestIdle.toFixed(0)} ms at most`);

  for (const [name, work] of Object.entries(workOn(rig, imports))) {
    const state = { running: true };
    const searching = searchWhile(rig, cues, () => state.running);
    const working = timeOf(work).finally(() => (state.running = false));
    await sleep(1000);
    const accepted = await timeOf(() => rig.call('chat.send', { threadId: 'new', text: `Sent during ${name}` }));
    const [took, times] = [await working, await searching];
    const ratio = Math.max(...times) / slowestIdle;
    console.log(
      `  ${name}, ${(took / 1000).toFixed(1)} s: ${median(times).toFixed(0)} ms at the median, ${Math.max(...times).toFixed(0)} ms at most, ` +
        `${ratio.toFixed(1)} times idle ${against(`${TARGET.slowdown}`, ratio <= TARGET.slowdown)}; a message waited ${accepted.toFixed(0)} ms`,
    );
    await rig.idle();
  }
  await rig.close();
}

async function timesAt(notes: number): Promise<Map<string, number>> {
  const home = join(scratch, `growth-${notes}`);
  mkdirSync(home);
  const rig = openRig({ home, embedder: madeUpEmbedder, lifetime: 'short' });
  fillStore(rig.ctx, notes * 10);
  const imports = [await importNotes(rig, notes), await importNotes(rig, notes + 1)];
  await rig.call('consolidation.run', {});
  await rig.call('recall.embedBacklog', {});
  const times = new Map<string, number>();
  for (const [name, work] of Object.entries(workOn(rig, imports))) times.set(name, await timeOf(work));
  await rig.close();
  return times;
}

async function growth(): Promise<void> {
  const [small, large] = [await timesAt(NOTES.small), await timesAt(NOTES.large)];
  console.log(
    `Long work on imports of ${NOTES.small} and ${NOTES.large} approved notes, among ten times as many other blocks`,
  );
  for (const [name, ms] of large) {
    const ratio = ms / (small.get(name) ?? NaN);
    console.log(
      `  ${name}: ${(ms / ratio).toFixed(0)} ms, then ${ms.toFixed(0)} ms: ${ratio.toFixed(1)} times ${against(`${TARGET.growth}`, ratio <= TARGET.growth)}`,
    );
  }
}

const { values } = parseArgs({ options: { blocks: { type: 'string', default: '100000' }, only: { type: 'string' } } });
try {
  if (values.only !== 'beside') await growth();
  if (values.only !== 'growth') await beside(Number(values.blocks));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
