import {
  type Audience,
  BOOKKEEPING,
  countVisit,
  drawableAfter,
  type DreamRow,
  dreamtUpTo,
  findBlocks,
  isDrawableApartFrom,
  mostNovelAfter,
  timesVisited,
  type Visited,
  visitsAmong,
  visitsToKnowledge,
  visitsToRetries,
  wasDreamt,
} from '../../data/index.ts';
import { type Context, seededRandom, type Task } from '../../kernel/index.ts';
import type { Random } from '../../ports/machine.ts';
import { hidesLocalImportsFrom, hidesPrivateFrom } from '../../models/index.ts';
import { embedWhatIsUrgent, similarToStored } from '../../recall/index.ts';
import { fold, keywordsOf } from '../../text/index.ts';
import type { EventOf } from '../journal.ts';
import { dreamer, type StageInput, type StageWork } from './stage.ts';

type Why = EventOf<'drawn'>['why'];

const MOST_ENTRIES = 120;
const WINDOW_TOKENS_PER_ENTRY = 400;
const SHARES = { unresolved: 0.1, novel: 0.1, recent: 0.25, memories: 0.15, messages: 0.2 } as const;
/** How many places of a large store are looked at to find the long unvisited. */
const PROBES = 2000;
/** After this many dreams have seen an entry, it no longer gives rise to anything by itself. */
const FRESH_VISITS = 3;
const SMALL_TALK = { chars: 120, words: 2, conversations: 3, outnumbers: 4 } as const;

function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

interface Drawing extends Pick<DreamRow, 'seed' | 'lastSeq'> {
  audience: Audience;
  /** Its thread has no models to ask where they run, and what the dream may not read would crowd out the rest. */
  hides: Record<'private' | 'localImports', boolean>;
  size: number;
  /** Of the model whose vectors are stored, if there is one. */
  fingerprint: string | undefined;
}

function longUnvisited(visited: readonly Visited[], random: Random): string[] {
  return shuffled(visited, random)
    .sort((a, b) => a.visit - b.visit)
    .map(({ id }) => id);
}

/**
 * The ids that are not small talk, told without a list of phrases: a short message with no telling word or, later in its
 * conversation, one that has few ("a little shorter, please") or is said word for word in others too.
 */
function substantial(ctx: Context, audience: Audience, ids: readonly string[]): Set<string> {
  const short = findBlocks(ctx, audience, new Set(ids)).filter(
    ({ level, text }) => level === 'message' && text.length <= SMALL_TALK.chars,
  );
  const smallTalk = Array.from(Map.groupBy(short, ({ text }) => fold(text))).flatMap(([text, same]) => {
    const words = keywordsOf(text).size;
    const isStock = new Set(same.map(({ threadId }) => threadId)).size >= SMALL_TALK.conversations;
    return same.filter(({ position }) => words === 0 || (position !== 0 && (isStock || words <= SMALL_TALK.words)));
  });
  return new Set(ids).difference(new Set(smallTalk.map(({ id }) => id)));
}

function pools(ctx: Context, { audience, seed, lastSeq }: Drawing): [why: Why, share: number, ids: string[]][] {
  const random = seededRandom(seed);
  const since = dreamtUpTo(ctx);
  const probes = Array.from({ length: Math.min(PROBES, lastSeq) }, (_, index) =>
    lastSeq <= PROBES ? index + 1 : Math.ceil(random() * lastSeq),
  );
  const recent = drawableAfter(ctx, audience, since, MOST_ENTRIES * SMALL_TALK.outnumbers);
  const probed = longUnvisited(visitsAmong(ctx, audience, probes), random);
  const worthDrawing = substantial(ctx, audience, [...recent, ...probed]);
  const kept = (ids: string[]): string[] => ids.filter((id) => worthDrawing.has(id));
  return [
    ['unresolved', SHARES.unresolved, longUnvisited(visitsToRetries(ctx, audience), random)],
    ['novel', SHARES.novel, mostNovelAfter(ctx, audience, since)],
    ['recent', SHARES.recent, shuffled(kept(recent).slice(0, MOST_ENTRIES), random)],
    ['unvisited', SHARES.memories, longUnvisited(visitsToKnowledge(ctx, audience), random)],
    ['unvisited', SHARES.messages, kept(probed)],
  ];
}

/** The most alike entry that comes from somewhere else. */
async function neighbourOf(
  ctx: Context,
  { audience, fingerprint }: Drawing,
  otherId: string,
  drawn: ReadonlyMap<string, unknown>,
): Promise<string | undefined> {
  const similar = await similarToStored(ctx, otherId, fingerprint, {
    audience,
    k: 6,
    level: ['message', 'knowledge', 'core'],
  });
  const ids = substantial(
    ctx,
    audience,
    similar.map(({ id }) => id),
  );
  return [...ids].find((id) => !drawn.has(id) && isDrawableApartFrom(ctx, audience, { id, otherId }));
}

function isFresh({ ctx, withModel }: StageInput, id: string): boolean {
  return timesVisited(ctx, withModel, id) < FRESH_VISITS && !wasDreamt(ctx, BOOKKEEPING, id);
}

/** Only when a dream ends, so that one which failed uses nothing up. A visit never reinforces. */
export function countVisits({ ctx, dream, withModel, entries }: StageInput): void {
  for (const id of entries.keys()) countVisit(ctx, { id, number: dream.number, withModel });
}

export const DRAW: Task<Drawing, { inputs: number; drawn: Map<string, Why> }> = {
  name: 'dream-sample',
  async run(apart, drawing, work) {
    const { size, hides } = drawing;
    const ctx = { ...apart, hidesPrivateFrom: () => hides.private, hidesLocalImportsFrom: () => hides.localImports };
    const drawn = new Map<string, Why>();
    const draw = (why: Why, ids: readonly string[], most: number): void =>
      ids
        .filter((id) => !drawn.has(id))
        .slice(0, most)
        .forEach((id) => drawn.set(id, why));
    const sources = pools(ctx, drawing);
    for (const [why, share, ids] of sources) draw(why, ids, Math.ceil(size * share));
    for (const id of [...drawn.keys()].slice(0, Math.max(0, Math.min(size - drawn.size, size / 4)))) {
      work.progress('Finding neighbours', drawn.size / size);
      const neighbourId = await neighbourOf(ctx, drawing, id, drawn);
      if (neighbourId !== undefined) drawn.set(neighbourId, 'neighbour');
    }
    // Room that the other pools left goes to widening the coverage.
    draw('unvisited', sources.at(-1)?.[2] ?? [], Math.max(0, size - drawn.size));
    return { inputs: new Set(sources.flatMap(([, , ids]) => ids)).size, drawn };
  },
};

export const sample: StageWork = async (input) => {
  const { ctx, run, dream } = input;
  const window = ctx.models.languageModel()?.describe('dream').contextTokens ?? Infinity;
  const size = Math.min(MOST_ENTRIES, Math.floor(window / WINDOW_TOKENS_PER_ENTRY));
  const fingerprint = await embedWhatIsUrgent(ctx, run.signal);
  const audience = dreamer(input.withModel);
  const hides = { private: hidesPrivateFrom(ctx, audience), localImports: hidesLocalImportsFrom(ctx, audience) };
  const { inputs, drawn } = await ctx.maintain(
    DRAW,
    { audience, hides, seed: dream.seed, lastSeq: dream.lastSeq, size, fingerprint },
    run.signal,
  );
  return {
    inputs,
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
