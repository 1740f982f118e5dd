import { toFailure } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { type Audience, knowledgeByPreference } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import type { Embedder } from '../../ports/embedder.ts';
import { cosines, meanDirection, storedModel } from '../indexes/vectors.ts';
import { embedWhatIsUrgent } from '../meaning.ts';
import type { Ranked } from '../ranking/rank.ts';

/** How many memories are looked at, and how many of them are offered. */
export const BY_MEANING = { read: 50, offered: 3 } as const;
const BY_TYPE = { offered: 8, facts: 4 } as const;
/** The least closeness that is worth offering, and what being a preference adds to a memory's. */
const CLOSENESS = { least: 0.29, ofPreference: 0.17 } as const;
/** So far above the others in likeness to a constraint or a taste, a memory of any type counts as a preference. */
const STANDS_OUT = 2;

/** A request for suggestions seldom names what it should heed, so less is asked of the few memories closest to it. */
export async function closestPreferences(
  ctx: Context,
  memories: readonly Ranked[],
  signal: AbortSignal,
): Promise<Ranked[]> {
  const likeness = await standingLikeness(
    ctx,
    memories.map(({ block }) => block),
    signal,
  );
  return memories
    .map((hit, index) => {
      const isPreference = hit.block.type === 'preference' || (likeness[index] ?? 0) >= STANDS_OUT;
      return { hit, closeness: hit.closeness + (isPreference ? CLOSENESS.ofPreference : 0) };
    })
    .filter(({ closeness }) => closeness >= CLOSENESS.least)
    .sort((a, b) => b.closeness - a.closeness)
    .slice(0, BY_MEANING.offered)
    .map(({ hit }) => hit);
}

/** With no model, nothing ties "cook" to "vegetarian", so such a request gets the preferences, or else the newest facts. */
export function typedPreferences(ctx: Context, audience: Audience, foundNothing: boolean): Block[] {
  const memories = knowledgeByPreference(ctx, audience, BY_TYPE.offered);
  const preferences = memories.filter(({ type }) => type === 'preference');
  if (preferences.length > 0 || !foundNothing) return preferences;
  return memories.filter(({ type }) => type === 'fact').slice(0, BY_TYPE.facts);
}

/**
 * The kinds of memory that matter whatever is being talked about. These are compared by meaning, never by their words,
 * so a multilingual model finds the same kinds in any language. They were written with the benchmark's plainly worded
 * preferences at hand, and have been measured only in English.
 */
const STANDING_KINDS = [
  [
    'I am allergic to this, and must avoid it.',
    'I cannot eat or drink that: it makes me ill.',
    'My diet, religion or principles forbid it.',
    'The user has an allergy or an intolerance.',
  ],
  [
    'I have a medical condition or a disability that limits what I can do.',
    'The user takes medication for a chronic illness.',
    'Because of my health, it is not safe for me.',
    'I need places to be accessible.',
  ],
  [
    'I prefer this kind of thing to that kind.',
    'I strongly dislike such things, and avoid them.',
    'I only want options that suit my taste.',
    'I am not interested in those, so do not suggest them.',
    'The user prefers it done this way, always.',
    'I never do that, and cannot afford to.',
  ],
];
/** What they are told apart from: events, other people's news and plain records. */
const PASSING = [
  'I went there last week, and it was good.',
  'She told him about something that happened recently.',
  'He is working on a new project, and has plans for it.',
  'They met friends and family at an event.',
  'It is kept in that place, and has this number.',
  'Someone feels grateful and happy about it.',
];

interface Measures {
  fingerprint?: string;
  /** For each kind, the direction from what is passing to it. */
  axes: Float32Array[];
  /** Each memory's cosine with each axis, by its id and verdict. */
  cosines: Map<string, number[]>;
}

const measuresOf = perEngine((): Measures => ({ axes: [], cosines: new Map() }));

async function axesOf(embedder: Embedder, signal: AbortSignal): Promise<Float32Array[]> {
  const centre = async (texts: readonly string[]): Promise<Float32Array> =>
    meanDirection((await embedder.embedDocuments(texts, signal)).flat()) ?? new Float32Array(embedder.dimensions);
  const passing = await centre(PASSING);
  const kinds = await Promise.all(STANDING_KINDS.map(centre));
  return kinds.map((kind) => kind.map((value, index) => value - (passing[index] ?? 0)));
}

type Memory = Pick<Block, 'id' | 'seq' | 'verdictId'>;

const keyOf = ({ id, verdictId }: Memory): string => `${id} ${verdictId ?? ''}`;

/** Undefined for a memory that has no vector yet. */
async function measure(
  ctx: Context,
  memories: readonly Memory[],
  signal: AbortSignal,
): Promise<(number[] | undefined)[]> {
  const embedder = ctx.models.embedder();
  if (!embedder || (await embedWhatIsUrgent(ctx, signal)) === undefined) return [];
  const measures = measuresOf(ctx);
  if (measures.fingerprint !== embedder.fingerprint)
    Object.assign(measures, {
      axes: await axesOf(embedder, signal),
      fingerprint: embedder.fingerprint,
      cosines: new Map(),
    });
  const model = storedModel(ctx, embedder);
  if (!model) return [];
  const unknown = memories.filter((memory) => !measures.cosines.has(keyOf(memory)));
  const seqs = unknown.map(({ seq }) => seq);
  const byAxis = measures.axes.map((axis) => cosines(ctx, model, axis, seqs));
  for (const memory of unknown) {
    const found = byAxis.flatMap((values) => values.get(memory.seq)?.nearest ?? []);
    if (found.length === byAxis.length) measures.cosines.set(keyOf(memory), found);
  }
  return memories.map((memory) => measures.cosines.get(keyOf(memory)));
}

/**
 * How much each memory is like a constraint, an allergy or a standing preference: in deviations above the others, since
 * models differ in their cosines. All are 0 with no model, or one that fails.
 */
export async function standingLikeness(
  ctx: Context,
  memories: readonly Memory[],
  signal: AbortSignal,
): Promise<number[]> {
  const measured = await measure(ctx, memories, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    ctx.log('standing-by-type', { code: toFailure(error).code });
    return [];
  });
  const scales = STANDING_KINDS.map((_, axis) => {
    const values = measured.flatMap((found) => found?.[axis] ?? []);
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
    return { mean, deviation: Math.sqrt(variance) || 1 };
  });
  return memories.map((_, index) => {
    const found = measured[index];
    return found
      ? Math.max(...scales.map(({ mean, deviation }, axis) => ((found[axis] ?? mean) - mean) / deviation))
      : 0;
  });
}
