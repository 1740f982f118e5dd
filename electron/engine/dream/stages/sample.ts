import type { Block } from '#shared/memory.ts';
import { type Context, seededRandom } from '../../kernel/index.ts';
import { selectBlocks } from '../../memory/index.ts';
import type { Random } from '../../ports/host.ts';
import { similarTo } from '../../recall/index.ts';
import { dreamtUpTo, type EventOf } from '../journal.ts';
import { OPEN_RETRIES } from '../signals.ts';
import { type StageInput, type StageWork, wasDreamt } from './stage.ts';

type Why = EventOf<'drawn'>['why'];

const MOST_ENTRIES = 120;
const WINDOW_TOKENS_PER_ENTRY = 400;
const SHARES = { unresolved: 0.1, novel: 0.1, recent: 0.25, memories: 0.15, messages: 0.2 } as const;
/** How many places of a large store are looked at to find the long unvisited. */
const PROBES = 2000;
/** After this many dreams have seen an entry, it no longer gives rise to anything by itself. */
const FRESH_VISITS = 3;

/** What a person wrote or what happened, and what is believed. Never the assistant's words, nor a chat that is kept manual. */
const DRAWABLE = `status = 'active' AND (+level IN ('knowledge', 'core') OR (+level = 'message' AND role = 'user' AND octet_length(text) > 20
  AND (SELECT capture FROM thread WHERE thread.id = threadId) IS NOT 'manual'))`;
const LAST_VISIT = 'coalesce((SELECT lastDream FROM dream_visit WHERE blockId = id), 0)';

function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

function longUnvisited(ctx: Context, random: Random, clause: string, ...params: unknown[]): string[] {
  const rows = ctx.store.all<{ id: string; visit: number }>(
    `SELECT id, ${LAST_VISIT} AS visit FROM memory_block WHERE ${clause} ORDER BY +seq`,
    ...params,
  );
  return shuffled(rows, random)
    .sort((a, b) => a.visit - b.visit)
    .map(({ id }) => id);
}

function pools({ ctx, dream }: StageInput): [why: Why, share: number, ids: string[]][] {
  const random = seededRandom(dream.seed);
  const since = dreamtUpTo(ctx);
  const ids = (clause: string, ...params: unknown[]): string[] =>
    ctx.store.column<string>(`SELECT id FROM memory_block WHERE ${clause}`, ...params);
  const probes = Array.from({ length: Math.min(PROBES, dream.lastSeq) }, (_, index) =>
    dream.lastSeq <= PROBES ? index + 1 : Math.ceil(random() * dream.lastSeq),
  );
  const novel = ctx.store.column<string>(
    `SELECT id FROM memory_block JOIN dream_novelty ON blockId = id WHERE seq > ? AND status = 'active' ORDER BY novelty DESC, seq`,
    since,
  );
  return [
    ['unresolved', SHARES.unresolved, longUnvisited(ctx, random, OPEN_RETRIES)],
    ['novel', SHARES.novel, novel],
    [
      'recent',
      SHARES.recent,
      shuffled(ids(`seq > ? AND ${DRAWABLE} ORDER BY seq DESC LIMIT ?`, since, MOST_ENTRIES), random),
    ],
    [
      'unvisited',
      SHARES.memories,
      longUnvisited(ctx, random, `level IN ('knowledge', 'core') AND tier IN ('stm', 'ltm') AND status = 'active'`),
    ],
    [
      'unvisited',
      SHARES.messages,
      longUnvisited(ctx, random, `seq IN (SELECT value FROM json_each(?)) AND ${DRAWABLE}`, JSON.stringify(probes)),
    ],
  ];
}

/** The most alike entry that comes from somewhere else. */
async function neighbourOf(ctx: Context, id: string, drawn: ReadonlyMap<string, unknown>): Promise<Block | undefined> {
  const similar = await similarTo(ctx, { id }, { k: 6, level: ['message', 'knowledge', 'core'] });
  const elsewhere = `id = @other AND ${DRAWABLE} AND (threadId IS NULL OR threadId IS NOT (SELECT threadId FROM memory_block WHERE id = @id))`;
  return similar
    .filter((other) => !drawn.has(other.id))
    .flatMap((other) => selectBlocks(ctx, elsewhere, { id, other: other.id }))[0];
}

function isFresh({ ctx, withModel }: StageInput, id: string): boolean {
  const visits = ctx.store.number(
    'SELECT iif(?, timesWithModel, times) FROM dream_visit WHERE blockId = ?',
    Number(withModel),
    id,
  );
  return visits < FRESH_VISITS && !wasDreamt(ctx, id);
}

/** Only when a dream ends, so that one which failed uses nothing up. A visit never reinforces. */
export function countVisits({ ctx, dream, withModel, entries }: StageInput): void {
  for (const id of entries.keys()) {
    ctx.store.run(
      `INSERT INTO dream_visit VALUES (@id, @number, 1, @withModel)
       ON CONFLICT DO UPDATE SET lastDream = @number, times = times + 1, timesWithModel = timesWithModel + @withModel`,
      { id, number: dream.number, withModel: Number(withModel) },
    );
  }
}

export const sample: StageWork = async (input) => {
  const { ctx, run } = input;
  const window = ctx.models.languageModel()?.describe('dream').contextTokens ?? Infinity;
  const size = Math.min(MOST_ENTRIES, Math.floor(window / WINDOW_TOKENS_PER_ENTRY));
  const drawn = new Map<string, Why>();
  const draw = (why: Why, ids: readonly string[], most: number): void =>
    ids
      .filter((id) => !drawn.has(id))
      .slice(0, most)
      .forEach((id) => drawn.set(id, why));
  const sources = pools(input);
  for (const [why, share, ids] of sources) draw(why, ids, Math.ceil(size * share));
  for (const id of [...drawn.keys()].slice(0, Math.max(0, Math.min(size - drawn.size, size / 4)))) {
    run.signal.throwIfAborted();
    const neighbour = await neighbourOf(ctx, id, drawn);
    if (neighbour) drawn.set(neighbour.id, 'neighbour');
  }
  // Room that the other pools left goes to widening the coverage.
  draw('unvisited', sources.at(-1)?.[2] ?? [], Math.max(0, size - drawn.size));
  return {
    inputs: new Set(sources.flatMap(([, , ids]) => ids)).size,
    write: () =>
      Array.from(drawn, ([id, why]) => ({
        kind: 'drawn',
        why,
        fresh: isFresh(input, id),
        blockIds: [id],
        causeIds: [],
      })),
  };
};
