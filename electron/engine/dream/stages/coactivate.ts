import { DAY } from '#shared/time.ts';
import { BOOKKEEPING, sourcesOf } from '../../data/index.ts';
import { type Context, section } from '../../kernel/index.ts';
import { askModel } from '../../models/index.ts';
import { dot, likenessScale, vectorOf } from '../../recall/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { termOverlap, termsOf } from '../../text/index.ts';
import { COACTIVATE } from '../prompts.ts';
import { type Entry, sending, showEntry, type StageInput, type StageWork } from './stage.ts';

/** With no model to ask, pairs as alike as this are taken to be related. */
const ALIKE = { byMeaning: 0.55, byWords: 0.4 } as const;
const FAR_APART_MS = 14 * DAY;
const FAR_APART_SHARE = 1 / 3;

interface Pair {
  key: string;
  ends: [Entry, Entry];
  similarity: number;
  alike: boolean;
}

function keyOf(a: number, b: number): string {
  return `${Math.min(a, b)}-${Math.max(a, b)}`;
}

/** Every pair that could show something new: not from one conversation, nor a memory with its own source. */
function allPairs(ctx: Context, entries: readonly Entry[]): Pair[] {
  const likeness = likenessScale(ctx);
  const known = entries.map((entry) => ({
    entry,
    ...entry.block,
    vector: vectorOf(ctx, BOOKKEEPING, entry.block.id),
    terms: termsOf(entry.block.text.slice(0, 2000)),
    sources: sourcesOf(ctx, BOOKKEEPING, entry.block.id).map(({ blockId }) => blockId),
  }));
  return known
    .flatMap((a, index) =>
      known.slice(index + 1).flatMap((b): Pair[] => {
        if (
          (a.threadId !== null && a.threadId === b.threadId) ||
          a.sources.includes(b.id) ||
          b.sources.includes(a.id) ||
          !(a.entry.fresh || b.entry.fresh)
        )
          return [];
        const cosine = a.vector && b.vector && likeness(dot(a.vector, b.vector));
        const similarity = cosine ?? termOverlap(a.terms, b.terms);
        return [
          {
            key: keyOf(a.entry.number, b.entry.number),
            ends: [a.entry, b.entry],
            similarity,
            alike: similarity >= (typeof cosine === 'number' ? ALIKE.byMeaning : ALIKE.byWords),
          },
        ];
      }),
    )
    .sort((a, b) => b.similarity - a.similarity);
}

/** The most alike, with room kept for pairs from far apart in time, which nobody would have put side by side. */
function shortlist(pairs: readonly Pair[], size: number): Pair[] {
  // A stock phrase, said word for word in many conversations, would fill the whole list.
  const some = pairs.filter(
    ({ similarity, ends: [{ block: a }, { block: b }] }) =>
      similarity > 0 && !(a.level === 'message' && a.text === b.text),
  );
  const far = some
    .filter(({ ends: [a, b] }) => Math.abs(a.block.createdAt - b.block.createdAt) >= FAR_APART_MS)
    .slice(0, size * FAR_APART_SHARE);
  return [...new Set([...far, ...some])].slice(0, size);
}

/** Why each related pair is related, by its key. */
async function judge(input: StageInput, shortlisted: readonly Pair[]): Promise<Map<string, string>> {
  const { ctx, entries, withModel } = input;
  if (!withModel)
    return new Map(shortlisted.filter(({ alike }) => alike).map(({ key }) => [key, 'They are much alike.']));
  const prompt = [
    section('entries', Array.from(entries.values(), showEntry)),
    section('shortlist', [shortlisted.map(({ key }) => key).join(' ')]),
  ].join('\n');
  const { value } = await askModel(ctx, { ...COACTIVATE, prompt, maxTokens: 200 + entries.size * 40 }, sending(input));
  return new Map(value.related.map(({ a, b, why }) => [keyOf(a, b), safeToStore(why)]));
}

export const coactivate: StageWork = async (input) => {
  const pairs = allPairs(input.ctx, [...input.entries.values()]);
  const shortlisted = shortlist(pairs, input.entries.size);
  const reasons = pairs.length > 0 ? await judge(input, shortlisted) : new Map<string, string>();
  return {
    inputs: input.entries.size,
    write: () =>
      pairs
        .filter((pair) => reasons.has(pair.key) || shortlisted.includes(pair))
        .map(({ key, ends, similarity }) => ({
          kind: 'paired',
          similarity,
          related: reasons.has(key),
          why: reasons.get(key) ?? '',
          blockIds: ends.map(({ block }) => block.id),
          causeIds: ends.map(({ eventId }) => eventId),
        })),
  };
};
