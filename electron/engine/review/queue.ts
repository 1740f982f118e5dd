import type { QueueCounts, QueueFilter } from '#shared/api/review.ts';
import type { Proposal, ProposalKind, ProposalOrigin } from '#shared/proposal.ts';
import type { Context } from '../kernel/index.ts';
import { selectProposals } from './proposals.ts';

const MATCHES = `state = @state AND (@kind IS NULL OR kind = @kind) AND (@origin IS NULL OR origin = @origin)
  AND (@batchId IS NULL OR batchId = @batchId) AND (@threadId IS NULL OR threadId = @threadId)
  AND (@search IS NULL OR coalesce(edits ->> '$[0].text', change ->> '$.draft.text') GLOB @search
    OR (change ->> '$.draft' IS NULL AND EXISTS (SELECT 1 FROM proposal_target JOIN memory_block ON memory_block.id = blockId
      WHERE proposalId = proposal.id AND text GLOB @search)))`;

/** Oldest first, but a large import must not bury the rest, and what was put off comes last. */
const ORDER = `ORDER BY laterAt NULLS FIRST, origin = 'import', seq`;

/** Matches these very words in either case. SQLite's own `lower` and LIKE know the cases of ASCII alone. */
function globFor(words: string): string {
  return `*${words.replace(/[\p{Cased}*?[]/gu, (char) => `[${char}${char.toLowerCase()}${char.toUpperCase()}]`)}*`;
}

function parameters({ state, kind, origin, batchId, threadId, search }: QueueFilter): Record<string, string | null> {
  return {
    state,
    kind: kind ?? null,
    origin: origin ?? null,
    batchId: batchId ?? null,
    threadId: threadId ?? null,
    search: search ? globFor(search) : null,
  };
}

export function listQueue(ctx: Context, filter: QueueFilter, limit = -1): { proposals: Proposal[]; total: number } {
  return {
    proposals: selectProposals(ctx, `${MATCHES} ${ORDER} LIMIT @limit`, { ...parameters(filter), limit }),
    total: ctx.store.number(`SELECT count(*) FROM proposal WHERE ${MATCHES}`, parameters(filter)),
  };
}

export function queueIds(ctx: Context, filter: QueueFilter): string[] {
  return ctx.store.column<string>(`SELECT id FROM proposal WHERE ${MATCHES} ${ORDER}`, parameters(filter));
}

export function queueCounts(ctx: Context): QueueCounts {
  const counts: QueueCounts = { kinds: {}, origins: {} };
  const groups = ctx.store.all<{ kind: ProposalKind; origin: ProposalOrigin; count: number }>(
    `SELECT kind, origin, count(*) AS count FROM proposal WHERE state = 'pending' GROUP BY kind, origin`,
  );
  for (const { kind, origin, count } of groups) {
    counts.kinds[kind] = (counts.kinds[kind] ?? 0) + count;
    counts.origins[origin] = (counts.origins[origin] ?? 0) + count;
  }
  return counts;
}

export function putOff(ctx: Context, ids: readonly string[], later: boolean): null {
  ctx.store.run(
    `UPDATE proposal SET laterAt = ? WHERE state = 'pending' AND id IN (SELECT value FROM json_each(?))`,
    later ? ctx.clock.now() : null,
    JSON.stringify(ids),
  );
  return null;
}
