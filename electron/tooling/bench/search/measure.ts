import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { THE_USER } from '../../../engine/data/index.ts';
import { recall } from '../../../engine/recall/index.ts';
import type { Query } from '../../../engine/recall/search.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { openRig, type Rig } from '../../../testing/rig.ts';
import { sqlOn } from '../../../testing/sql.ts';
import { agreement } from '../agreement.ts';
import { median, nowMs, percentile, timeOf } from '../report.ts';
import { cuesFor, DIMENSIONS, madeUpEmbedder, PROJECTS, vectorFor } from '../stores/index.ts';
import { openTextbook } from './textbook.ts';

/** Times are medians, in milliseconds. */
export interface Figures {
  firstByWords: number;
  firstByMeaning: number;
  search: number;
  p95: number;
  byWords: number;
  filtered: Record<string, number>;
  afterWrite: number;
  megabytes: number;
  bytesPerBlock: number;
  floor: number;
  textbook: number;
  /** The search again, taking turns with the textbook, so that a busy spell slows both. */
  besideTextbook: number;
  agreement: number;
}

const CUES = { warmUp: 40, timed: 100, filtered: 30, textbook: 20, eachTurn: 5 } as const;
const FLOOR_READS = 20;
/** An exhaustive run takes seconds for each 100,000 blocks. */
const EXHAUSTIVE = { blocks: 3_000_000, leastCues: 10 } as const;
const FILTERS: Record<string, Partial<Query>> = {
  'long-term': { tier: 'ltm' },
  messages: { level: 'message' },
  project: { audience: { ...THE_USER, scope: PROJECTS.at(-1) ?? null } },
};

async function timesOf(cues: readonly string[], search: (cue: string) => unknown): Promise<number[]> {
  const times = [];
  for (const cue of cues) times.push(await timeOf(() => search(cue)));
  return times;
}

/** A store that has lain idle may have left the system's cache, and the disk is not what is measured. */
function bringIntoCache(file: string): void {
  const [descriptor, piece] = [openSync(file, 'r'), Buffer.alloc(1 << 20)];
  while (readSync(descriptor, piece) > 0);
  closeSync(descriptor);
}

/** The other writer has a connection of its own, which is all that SQLite can tell of a process. */
async function afterWrites({ ctx, home }: Rig, cues: readonly string[]): Promise<number[]> {
  const other = openRig({ home, lifetime: 'short' });
  const times = [];
  for (const cue of cues) {
    const { thread } = pastConversation(other.ctx, ['A remark from another process.']);
    times.push(await timeOf(() => recall(ctx, { audience: THE_USER, cue })));
    sqlOn(other.ctx).run('DELETE FROM thread WHERE id = ?', thread.id);
  }
  await other.close();
  return times;
}

/** Reading one bit for each dimension of each block from memory, and nothing else. */
async function floorFor(blocks: number): Promise<number> {
  const bits = Buffer.alloc((blocks * DIMENSIONS) / 8, 1);
  return (await timeOf(() => Array.from({ length: FLOOR_READS }, () => bits.indexOf(0)))) / FLOOR_READS;
}

/** In a process that has done nothing else, so that the first answers and the memory are this store's alone. */
export async function measure(home: string, blocks: number): Promise<Figures> {
  const openedAt = nowMs();
  const rig = openRig({ home, embedder: madeUpEmbedder, lifetime: 'short' });
  const { ctx } = rig;
  const cues = cuesFor(ctx, CUES.timed);
  const [first = '', ...warmUp] = cuesFor(ctx, CUES.warmUp, 2);
  await recall(ctx, { audience: THE_USER, cue: first, lexicalOnly: true });
  const firstByWords = nowMs() - openedAt;
  const firstByMeaning = await timeOf(() => recall(ctx, { audience: THE_USER, cue: first }));
  bringIntoCache(ctx.dataFolder.storeFile);
  await timesOf(warmUp, (cue) => recall(ctx, { audience: THE_USER, cue }));

  const times = await timesOf(cues, (cue) => recall(ctx, { audience: THE_USER, cue }));
  const some = cuesFor(ctx, CUES.filtered, 3);
  const filtered: Figures['filtered'] = {};
  for (const [name, filter] of Object.entries(FILTERS))
    filtered[name] = median(await timesOf(some, (cue) => recall(ctx, { audience: THE_USER, cue, ...filter })));
  const byWords = median(await timesOf(some, (cue) => recall(ctx, { audience: THE_USER, cue, lexicalOnly: true })));
  const afterWrite = median(await afterWrites(rig, some));
  const megabytes = process.resourceUsage().maxRSS / 1000;

  const textBytes = sqlOn(ctx).number('SELECT sum(octet_length(text)) FROM memory_block');
  const count = sqlOn(ctx).number('SELECT count(*) FROM memory_block');
  const textbookFile = join(home, '..', `textbook-${blocks}.db`);
  const textbook = openTextbook(ctx, textbookFile);
  for (const file of [textbookFile, ctx.dataFolder.storeFile]) bringIntoCache(file);
  const [usual, ours]: [number[], number[]] = [[], []];
  const fresh = cuesFor(ctx, CUES.textbook * CUES.eachTurn, 4);
  for (let turn = 0; turn < CUES.textbook; turn++) {
    const some = fresh.slice(turn * CUES.eachTurn, (turn + 1) * CUES.eachTurn);
    // Timed together, since a processor clock may tick more slowly than one search takes.
    const together = await timeOf(() => timesOf(some, (cue) => recall(ctx, { audience: THE_USER, cue })));
    ours.push(together / some.length);
    usual.push(...(await timesOf([some[turn % CUES.eachTurn] ?? ''], (cue) => textbook(cue, vectorFor(cue)))));
  }
  const figures = {
    ...{ firstByWords, firstByMeaning, byWords, filtered, afterWrite, megabytes },
    search: median(times),
    p95: percentile(times, 0.95),
    bytesPerBlock: (statSync(ctx.dataFolder.storeFile).size - textBytes) / count,
    floor: await floorFor(blocks),
    textbook: median(usual),
    besideTextbook: median(ours),
    agreement: await agreement(ctx, cues.slice(0, Math.max(EXHAUSTIVE.leastCues, EXHAUSTIVE.blocks / blocks))),
  };
  await rig.close();
  return figures;
}
