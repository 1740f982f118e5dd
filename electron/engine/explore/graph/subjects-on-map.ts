import { hash } from 'node:crypto';
import type { GraphLink, MapNode } from '#shared/api/explore.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import { vectorOf } from '../../recall/index.ts';
import { findSubjects } from './subjects.ts';

/** The window asks again after every write, and most writes change nothing on the map. */
const lastFound = perEngine(() => ({ fingerprint: '', subjects: new Map<string, string>() }));

/** Core has no subject: it is the middle, which every subject is drawn around. */
export function subjectsOnMap(
  ctx: Context,
  nodes: readonly MapNode[],
  links: readonly GraphLink[],
): Map<string, string> {
  const items = nodes
    .filter((node) => node.level !== 'core')
    .map(({ id, scope, preview, conversation }) => ({
      id,
      scope,
      text: conversation ? `${conversation.title}. ${preview}` : preview,
    }))
    .sort((one, other) => (one.id < other.id ? -1 : 1));
  const pairs = links.map(({ fromId, toId }): [string, string] => [fromId, toId]);
  const model = ctx.models.embedder()?.name;
  const embedded = ctx.store.number('SELECT max(slot) FROM block_vector');
  // Vectors are slow to read, so they count as changed only when there are about twice as many.
  const fingerprint = hash('sha256', JSON.stringify([items, pairs, model, Math.round(Math.log2(embedded + 1))]));
  const last = lastFound(ctx);
  if (last.fingerprint !== fingerprint) {
    const withVectors = items.map((item) => ({ ...item, vector: vectorOf(ctx, item.id) }));
    Object.assign(last, { fingerprint, subjects: findSubjects(withVectors, pairs) });
  }
  return last.subjects;
}
