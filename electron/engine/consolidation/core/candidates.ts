import type { Context } from '../../kernel/index.ts';

const CONFIDENT = 0.9;
const RECURRED_CONVERSATIONS = 2;
const RECURRED_CITATIONS = 3;
const MOST_CANDIDATES = 60;
/** Fewer new facts than this are not worth a call of their own, unless one has recurred. */
const WORTH_A_CALL = 3;

export interface Candidate {
  id: string;
  conversations: number;
  recurred: number;
  /** It has not been weighed for core, or has recurred since it was. */
  fresh: number;
  /** It supersedes knowledge on which a core statement rests. */
  corrects: number;
}

/** Knowledge that is confident or has recurred, and that no core statement rests on yet. The most pressing is first. */
export function coreCandidates(ctx: Context): Candidate[] {
  return ctx.store.all<Candidate>(
    `WITH distilledFrom AS MATERIALIZED (
       SELECT sourceId FROM memory_block JOIN source ON blockId = id WHERE level = 'core' AND tier = 'ltm' AND status = 'active'
     ), knowledge AS MATERIALIZED (
       SELECT id, seq, citations, coalesce(confidence, 1) AS confidence,
         (SELECT count(DISTINCT said.threadId) FROM source JOIN memory_block said ON said.id = sourceId WHERE blockId = fact.id) AS conversations,
         EXISTS (SELECT 1 FROM edge WHERE fromId = fact.id AND type = 'supersedes' AND state = 'approved' AND +toId IN distilledFrom) AS corrects
       FROM memory_block fact
       WHERE level = 'knowledge' AND tier = 'ltm' AND status = 'active' AND +scope IS NULL AND id NOT IN distilledFrom
         AND (validUntil IS NULL OR validUntil > ?)
     ), weighed AS (
       SELECT *, conversations >= ${RECURRED_CONVERSATIONS} OR citations >= ${RECURRED_CITATIONS} AS recurred FROM knowledge
     )
     SELECT id, conversations, corrects, weighed.recurred, coalesce(distilled.recurred, -1) < weighed.recurred AS fresh
     FROM weighed LEFT JOIN distilled ON blockId = id WHERE confidence >= ${CONFIDENT} OR weighed.recurred OR corrects
     ORDER BY fresh DESC, corrects DESC, conversations DESC, seq LIMIT ${MOST_CANDIDATES}`,
    ctx.clock.now(),
  );
}

export function worthDistilling(candidates: readonly Candidate[]): boolean {
  const fresh = candidates.filter((candidate) => candidate.fresh);
  return fresh.length >= WORTH_A_CALL || fresh.some((candidate) => candidate.recurred || candidate.corrects);
}

export function markWeighed(ctx: Context, candidates: readonly Candidate[]): void {
  for (const { id, recurred } of candidates)
    ctx.store.run('INSERT OR REPLACE INTO distilled VALUES (?, ?)', id, recurred);
}
