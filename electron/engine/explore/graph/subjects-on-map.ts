import { hash } from 'node:crypto';
import type { GraphLink, MapNode } from '#shared/api/explore.ts';
import { replaceCitations } from '#shared/citations.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import { vectorOf } from '../../recall/index.ts';
import { excerptsOf } from './conversations.ts';
import { gathered } from './gathering.ts';
import { gistsOf } from './gist.ts';
import { keywordsOf } from './keywords.ts';
import { groupsOf, type Item, subjectsOf } from './subjects.ts';

/** How many messages are read for the whole map, and how many of them for one conversation. */
const EXCERPTS = { inAll: 1000, most: 40 } as const;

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
    const excerpts = threadId === null ? [] : excerptsOf(ctx, threadId, each);
    const vectors = excerpts.flatMap((excerpt) => vectorOf(ctx, excerpt.id) ?? []);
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
    ...memories.map(({ id, scope, preview }) => ({ id, scope, words: keywordsOf(preview), vector: vectorOf(ctx, id) })),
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
  const embedded = ctx.store.number('SELECT max(slot) FROM block_vector');
  // Vectors are slow to read, so they count as changed only when there are about twice as many.
  const fingerprint = hash('sha256', JSON.stringify([said, pairs, model, Math.round(Math.log2(embedded + 1))]));
  const last = lastFound(ctx);
  if (last.fingerprint !== fingerprint)
    Object.assign(last, { fingerprint, groups: groupsOf(itemsOf(ctx, around), pairs) });
  const places = new Map(around.map(({ id, position }) => [id, position]));
  return subjectsOf(gathered(last.groups, ({ id }) => places.get(id) ?? null));
}
