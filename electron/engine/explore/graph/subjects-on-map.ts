import { hash } from 'node:crypto';
import type { GraphLink, MapNode } from '#shared/api/explore.ts';
import { replaceCitations } from '#shared/citations.ts';
import { excerptsOf, lastSlot, THE_USER } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import { vectorOf } from '../../recall/index.ts';
import { type Keywords, keywordsOf, usesOf } from '../../text/index.ts';
import { gathered } from './gathering.ts';
import { groupsOf, type Item, subjectsOf } from './subjects.ts';

const WORDS_PER_GIST = 14;
/** A word in more of the conversations than this is how they talk, not what they talk about. */
const COMMON = { share: 0.5, least: 4 } as const;

/** For each long text, the words that it repeats and most others lack. */
function gistsOf(texts: readonly string[]): Keywords[] {
  const uses = texts.map(usesOf);
  const holders = new Map<string, number>();
  for (const own of uses) for (const term of own.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const most = Math.max(COMMON.least, texts.length * COMMON.share);

  return uses.map((own) => {
    const rare = [...own].filter(([term]) => (holders.get(term) ?? 0) <= most);
    const repeated = rare.filter(([, { count }]) => count > 1);
    const best = (repeated.length > 0 ? repeated : rare)
      .map(([term, { word, count }]) => ({
        term,
        word,
        score: count * Math.log(1 + texts.length / (holders.get(term) ?? 1)),
      }))
      .sort((one, other) => other.score - one.score)
      .slice(0, WORDS_PER_GIST);
    return new Map(best.map(({ term, word }) => [term, word]));
  });
}

/** How many messages are read for the whole map, and how many of them for one conversation. */
const EXCERPTS = { inAll: 1000, most: 40, chars: 400 } as const;

/** The window asks again after every write, and most writes change nothing on the map. */
const lastFound = perEngine((): { fingerprint: string; groups: Item[][] } => ({ fingerprint: '', groups: [] }));

function meanOf(vectors: readonly Float32Array[]): Float32Array | null {
  return (
    vectors[0]?.map((_, axis) => vectors.reduce((sum, vector) => sum + (vector[axis] ?? 0), 0) / vectors.length) ?? null
  );
}

/** A conversation is known by messages from all through it, since its first is often only a greeting. */
function conversationItems(ctx: Context, nodes: readonly MapNode[]): Item[] {
  const each = Math.min(EXCERPTS.most, Math.ceil(EXCERPTS.inAll / nodes.length));
  const talks = nodes.map(({ id, scope, threadId, conversation }) => {
    const excerpts =
      threadId === null ? [] : excerptsOf(ctx, THE_USER, { threadId, most: each, chars: EXCERPTS.chars });
    const vectors = excerpts.flatMap((excerpt) => vectorOf(ctx, THE_USER, excerpt.id) ?? []);
    const text = [conversation?.title, ...excerpts.map((excerpt) => replaceCitations(excerpt.text, () => ''))].join(
      '\n',
    );
    return { id, scope, text, vector: meanOf(vectors) };
  });
  const gists = gistsOf(talks.map(({ text }) => text));
  return talks.map(({ id, scope, vector }, index) => ({ id, scope, vector, words: gists[index] ?? keywordsOf('') }));
}

function itemsOf(ctx: Context, nodes: readonly MapNode[]): Item[] {
  const { memories = [], talks = [] } = Object.groupBy(nodes, (node) => (node.conversation ? 'talks' : 'memories'));
  return [
    ...memories.map(({ id, scope, preview }) => ({
      id,
      scope,
      words: keywordsOf(preview),
      vector: vectorOf(ctx, THE_USER, id),
    })),
    ...conversationItems(ctx, talks),
  ];
}

/** Core has no subject: it is the middle, which every subject is drawn around. */
export function subjectsOnMap(
  ctx: Context,
  nodes: readonly MapNode[],
  links: readonly GraphLink[],
): Map<string, string> {
  const around = nodes.filter((node) => node.level !== 'core').sort((one, other) => (one.id < other.id ? -1 : 1));
  const said = around.map(({ id, scope, preview, conversation }) => [id, scope, preview, conversation]);
  const pairs = links.map(({ fromId, toId }): [string, string] => [fromId, toId]);
  const model = ctx.models.embedder()?.name;
  const embedded = lastSlot(ctx);
  // Vectors are slow to read, so they count as changed only when there are about twice as many.
  const fingerprint = hash('sha256', JSON.stringify([said, pairs, model, Math.round(Math.log2(embedded + 1))]));
  const last = lastFound(ctx);
  if (last.fingerprint !== fingerprint)
    Object.assign(last, { fingerprint, groups: groupsOf(itemsOf(ctx, around), pairs) });
  const places = new Map(around.map(({ id, position }) => [id, position]));
  return subjectsOf(gathered(last.groups, ({ id }) => places.get(id) ?? null));
}
