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
      vector: vectorOf(ctx, id),
    }))
    .sort((one, other) => (one.id < other.id ? -1 : 1));
  const pairs = links.map(({ fromId, toId }): [string, string] => [fromId, toId]);
  const fingerprint = hash(
    'sha256',
    JSON.stringify([items.map((item) => ({ ...item, vector: item.vector?.length })), pairs]),
  );
  const last = lastFound(ctx);
  if (last.fingerprint !== fingerprint) Object.assign(last, { fingerprint, subjects: findSubjects(items, pairs) });
  return last.subjects;
}
