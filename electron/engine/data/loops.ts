import type { LoopType } from '#shared/api/today.ts';
import type { Instant } from '#shared/time.ts';
import { column, exists, insert, row, rows, write } from './query.ts';
import type { ItemRow } from './today.ts';
import { type Audience, isPrivate } from './visibility.ts';

export interface LoopStanding extends Pick<ItemRow, 'state' | 'closedAt'> {
  snoozedUntil: Instant | null;
}

export interface LoopRow extends ItemRow, LoopStanding {
  type: LoopType;
  day: string | null;
  closedBy: string | null;
  earlier: LoopStanding[];
}

const WORDS = `proposal.id, change ->> 'type' AS type, coalesce(edits ->> '$[0].text', change ->> '$.draft.text') AS text,
  change ->> '$.draft.scope' AS scope, ${isPrivate('proposal.id')} AS private,
  (SELECT json_object('blockId', said.id, 'threadId', said.threadId, 'quote', quote, 'saidAt', said.createdAt)
   FROM proposal_source CROSS JOIN visible(memory_block) AS said ON said.id = blockId
   WHERE proposalId = proposal.id ORDER BY proposal_source.rowid LIMIT 1) AS source`;
const LOOPS = `SELECT ${WORDS}, loop.state, day, snoozedUntil, closedAt, closedBy, earlier, raisedFor, raisedIn
  FROM loop CROSS JOIN visible(proposal) AS proposal ON proposal.id = loop.id`;
const ENCODINGS = { private: 'boolean', source: 'json', earlier: 'json' } as const;

/** The open ones, and those that were closed since then. */
export const loopRows = rows<LoopRow, [Audience, closedSince: Instant]>(
  `${LOOPS} WHERE coalesce(closedAt >= ?, TRUE) ORDER BY loop.rowid`,
  ENCODINGS,
);
export const findLoop = row<LoopRow, [Audience, id: string]>(`${LOOPS} WHERE loop.id = ?`, ENCODINGS);

export type ProposedLoop = Pick<LoopRow, 'id' | 'type' | 'text' | 'scope' | 'private' | 'source'> & {
  dueAt: Instant | null;
};

export const proposedLoops = rows<ProposedLoop, [Audience]>(
  `SELECT ${WORDS}, coalesce(edits -> 0, change -> 'draft') ->> 'validUntil' AS dueAt
   FROM visible(proposal) AS proposal WHERE state = 'pending' AND kind = 'loop' ORDER BY seq`,
  { private: 'boolean', source: 'json' },
);
/** Whether those words of a message have opened a loop already, whatever has become of it. */
export const hasLoopFrom = exists<[blockId: string, quote: string | null]>(
  'SELECT 1 FROM proposal_source CROSS JOIN loop ON loop.id = proposalId WHERE blockId = ? AND quote = ?',
);
export const pendingClosingsOf = column<string, [Audience, loopId: string]>(
  `SELECT id FROM visible(proposal) WHERE kind = 'close-loop' AND change ->> '$.loopId' = ? AND +state = 'pending'`,
);

export const insertLoop = insert<Pick<LoopRow, 'id' | 'day'> & { verdictId: string }>('loop');
export const updateLoop = write<[LoopStanding & Pick<LoopRow, 'id' | 'closedBy' | 'earlier'>]>(
  `UPDATE loop SET state = @state, closedAt = @closedAt, snoozedUntil = @snoozedUntil, closedBy = @closedBy, earlier = @earlier
   WHERE id = @id`,
);
/** Who may see a proposal goes by the project in its change, so an edit of that is written there too. */
export const setLoopScope = write<[scope: string | null, id: string]>(
  `UPDATE proposal SET change = json_set(change, '$.draft.scope', ?) WHERE id = ?`,
);
