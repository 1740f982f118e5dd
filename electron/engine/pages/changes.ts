import type { PageChange } from '#shared/api/pages.ts';
import { type Block, hasLapsed } from '#shared/memory.ts';
import { BOOKKEEPING, edgesOf, findBlocks, findVerdict, versionsOf } from '../data/index.ts';
import type { Reader, Sheet } from '../names/index.ts';

const MOST_CHANGES = 30;

/** One that was undone, and its undoing, are no part of the story. */
function correctionsOf({ ctx, audience }: Reader, { id }: Block): PageChange[] {
  const standing = versionsOf(ctx, audience, id).filter(({ verdictId }) => {
    const verdict = findVerdict(ctx, BOOKKEEPING, verdictId);
    return verdict?.decision === 'approve' && verdict.undoneBy === null;
  });
  return standing.flatMap(({ text, at }, index) => {
    const before = standing[index - 1]?.text ?? text;
    return before === text ? [] : { id, how: 'corrected', before, after: text, at };
  });
}

function endOf({ ctx, audience }: Reader, memory: Block): PageChange[] {
  const { id, text: before, status, validUntil, believedUntil, createdAt } = memory;
  const at = believedUntil ?? validUntil ?? createdAt;
  if (status === 'superseded') {
    const heirIds = edgesOf(ctx, audience, id)
      .filter(({ toId, type, state }) => toId === id && type === 'supersedes' && state === 'approved')
      .map(({ fromId }) => fromId);
    const [heir] = findBlocks(ctx, audience, heirIds);
    return [{ id, how: 'replaced', before, after: heir?.text ?? null, at, ...(heir && { successorId: heir.id }) }];
  }
  if (status !== 'active') return [{ id, how: 'removed', before, after: null, at }];
  return hasLapsed(memory, ctx.clock.now()) ? [{ id, how: 'lapsed', before, after: null, at: validUntil ?? at }] : [];
}

/** What was believed of a page and no longer is, newest first. */
export function changesOn(reader: Reader, { memories }: Sheet): PageChange[] {
  const changed = [...memories.values()].filter(({ holds, version }) => !holds || version > 1);
  const ids = changed.sort((a, b) => b.seq - a.seq).map(({ id }) => id);
  return findBlocks(reader.ctx, reader.audience, ids.slice(0, MOST_CHANGES))
    .flatMap((memory) => [...endOf(reader, memory), ...correctionsOf(reader, memory).reverse()])
    .sort((a, b) => b.at - a.at)
    .slice(0, MOST_CHANGES);
}
