import type { Marker } from '#shared/api/privacy.ts';
import type { Proposal } from '#shared/proposal.ts';
import { among, column, exists, type IdList, row, rows, write } from './query.ts';
import type { WithStore } from './store.ts';
import { type Audience, isPrivate } from './visibility.ts';

// What follows from a mark is worked out by the store's own triggers, in migrations/002/privacy.ts.

interface Entry {
  id: string;
  whole: number;
}

export const privacyOf = row<{ markedBy: Marker | null }, [id: string]>('SELECT markedBy FROM private WHERE id = ?');
export const hasAnythingPrivate = exists('SELECT 1 FROM private');
export const anyPrivateAmong = exists<[ids: IdList]>(`SELECT 1 FROM private WHERE id ${among()}`);
export const allMarks = rows<{ id: string; markedBy: Marker }>(
  'SELECT id, markedBy FROM private WHERE markedBy IS NOT NULL ORDER BY id',
);
export const shownIn = column<string, [threadId: string | null]>('SELECT shownId FROM in_view WHERE threadId = ?');
export const saidIn = column<string, [Audience, threadId: string | null]>(
  `SELECT id FROM visible(memory_block) WHERE threadId = ? AND level = 'message' AND role = 'user'`,
);
export const privateDocumentsIn = column<string, [Audience, threadId: string]>(
  `SELECT id FROM visible(memory_block) AS block
   WHERE threadId = ? AND level = 'message' AND +role = 'document' AND ${isPrivate('block.id')}`,
);
/** Whether a word is in something private, other than what a model wrote in an open thread with that in view. */
export const privateOriginHolds = exists<[Audience, { term: string }]>(
  `SELECT 1 FROM visible(memory_block) AS block CROSS JOIN private AS mark ON mark.id = block.id
   WHERE seq IN (SELECT rowid FROM term_index WHERE term_index MATCH '"' || @term || '"'
       UNION SELECT seq FROM term_tail CROSS JOIN block_terms USING (seq) WHERE instr(terms, ' ' || @term || ' '))
     AND (markedBy IS NOT NULL OR ${isPrivate('block.threadId')}
       OR +level != 'episode' AND coalesce(role, '') NOT IN ('assistant', 'system'))`,
);
/** Those that were made in a thread, oldest first, each with the newest block that it cites. */
export const openProposalsOfThreads = rows<
  Pick<Proposal, 'id' | 'change' | 'threadId'> & { upToSeq: number },
  [Audience]
>(
  `SELECT id, change, threadId, (SELECT coalesce(max(cited.seq), 0) FROM proposal_source
       CROSS JOIN visible(memory_block) AS cited ON cited.id = blockId WHERE proposalId = proposal.id) AS upToSeq
   FROM visible(proposal) AS proposal
   WHERE threadId IS NOT NULL AND origin != 'user' AND NOT ${isPrivate('proposal.id')} ORDER BY seq -- scans`,
  { change: 'json' },
);
export const privateSeqs = column<number, [Audience]>(
  'SELECT seq FROM private CROSS JOIN visible(memory_block) AS block ON block.id = private.id',
);
export const mayBeMarked = exists<[Audience, { id: string }]>(
  `SELECT 1 FROM visible(memory_block) WHERE id = @id UNION ALL SELECT 1 FROM visible(proposal) WHERE id = @id
   UNION ALL SELECT 1 FROM thread WHERE id = @id AND job IS NULL UNION ALL SELECT 1 FROM import WHERE id = @id
   UNION ALL SELECT 1 FROM reminder WHERE id = @id`,
);

/** A memory and the proposals that worded it say the same, so they share a mark. */
const withTwins = column<string, [{ id: string }]>(
  `WITH RECURSIVE twin (id) AS (SELECT @id
     UNION SELECT sourceId FROM reminder WHERE id = @id AND sourceId IS NOT NULL
     UNION SELECT blockId FROM twin CROSS JOIN wording ON proposalId = twin.id
     UNION SELECT proposalId FROM twin CROSS JOIN wording ON blockId = twin.id) SELECT id FROM twin`,
);
const setMarks = write<[by: Marker, ids: IdList]>(
  `INSERT INTO private SELECT value, TRUE, ? FROM json_each(?) WHERE TRUE
   ON CONFLICT DO UPDATE SET whole = TRUE, markedBy = iif(markedBy = 'user', markedBy, excluded.markedBy)`,
);
const spread = write<[Entry[]]>(`INSERT INTO spread SELECT value ->> 'id', value ->> 'whole' FROM json_each(?)`);
const derived = rows<Entry>('SELECT id, whole FROM private WHERE markedBy IS NULL');
const dropDerived = write('DELETE FROM private WHERE markedBy IS NULL');
const dropMarks = write<[ids: IdList]>(`DELETE FROM private WHERE id ${among()}`);

/** A model gives its reasons and advice with private things in view, and nothing checks their words. */
export function mayReadComments(ctx: WithStore, { client }: Audience): boolean {
  return !client || !hasAnythingPrivate(ctx);
}

const wholly = (id: string): Entry => ({ id, whole: 1 });

export function markPrivate(ctx: WithStore, id: string, by: Marker): void {
  const ids = withTwins(ctx, { id });
  setMarks(ctx, by, ids);
  spread(ctx, ids.map(wholly));
}

function deriveAfresh(ctx: WithStore, orphans: readonly Entry[]): void {
  dropDerived(ctx);
  spread(ctx, [...allMarks(ctx).map(({ id }) => wholly(id)), ...orphans]);
}

/** Frees all that followed from this mark alone. What followed from something that has since been forgotten stays private. */
export function unmarkPrivate(ctx: WithStore, id: string): void {
  const ids = withTwins(ctx, { id });
  const before = derived(ctx);
  deriveAfresh(ctx, []);
  const explained = new Set([...derived(ctx).map((entry) => entry.id), ...ids, `in:${id}`]);
  dropMarks(ctx, ids);
  deriveAfresh(
    ctx,
    before.filter((entry) => !explained.has(entry.id)),
  );
}
