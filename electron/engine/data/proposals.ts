import type { QueueFilter } from '#shared/api/review.ts';
import type { Block, Edge, Source } from '#shared/memory.ts';
import type { Draft, Proposal, ProposalState } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS, SUPERSEDED } from './conditions.ts';
import { among, amount, column, exists, type IdList, insert, row, rows, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

export type ProposalRow = Omit<
  Proposal,
  'text' | 'sources' | 'displacedIds' | 'blockIds' | 'stale' | 'advice' | 'version' | 'warnings' | 'private'
>;
type ProposalLink = Pick<Edge, 'fromId' | 'toId' | 'type' | 'reason'>;
export type Worded = Pick<Proposal, 'id' | 'text'>;

const IDS = 'SELECT id FROM visible(proposal) AS proposal';
const WORDED = `SELECT id, change ->> '$.draft.text' AS text FROM visible(proposal) AS proposal`;
const STATEMENT = `kind IN ('create', 'revise')`;

export const proposalRow = row<ProposalRow, [Audience, id: string]>(
  `SELECT id, kind, origin, state, madeBy, threadId, batchId, verdictId, createdAt, laterAt, mergeIntoId, reason, change, edits
   FROM visible(proposal) WHERE id = ?`,
  { change: 'json', edits: 'json' },
);
export const insertProposal = insert<Partial<ProposalRow> & { claim: string }>('proposal');
export const setProposalState = write<[state: ProposalState, verdictId: string | null, id: string]>(
  'UPDATE proposal SET state = ?, verdictId = ? WHERE id = ?',
);
/** A reason of null leaves the one that is there. */
export const setChange = write<[Pick<ProposalRow, 'id' | 'change' | 'reason'> & { claim: string }]>(
  `UPDATE proposal SET kind = @change ->> 'kind', change = @change, claim = @claim, reason = coalesce(@reason, reason) WHERE id = @id`,
);
export const setEdits = write<[edits: Draft[] | null, id: string]>('UPDATE proposal SET edits = ? WHERE id = ?');
export const setMergeInto = write<[blockId: string | null, id: string]>(
  'UPDATE proposal SET mergeIntoId = ? WHERE id = ?',
);
export const markAsked = write<[id: string]>(`UPDATE proposal SET origin = 'asked' WHERE id = ?`);
export const setLater = write<[at: Instant | null, ids: IdList]>(
  `UPDATE proposal SET laterAt = ? WHERE +state = 'pending' AND id ${among()}`,
);

// The queue

const MATCHES = `state = @state AND (@kind IS NULL OR kind = @kind) AND (@origin IS NULL OR origin = @origin)
  AND (@batchId IS NULL OR batchId = @batchId) AND (@threadId IS NULL OR threadId = @threadId)
  AND (@search IS NULL OR instr(fold(coalesce(edits ->> '$[0].text', change ->> '$.draft.text')), fold(@search))
    OR (change ->> '$.draft' IS NULL AND EXISTS (
      SELECT 1 FROM proposal_target CROSS JOIN visible(memory_block) AS block ON block.id = blockId
      WHERE proposalId = proposal.id AND instr(fold(text), fold(@search)))))`;
const ANY = { kind: null, origin: null, batchId: null, threadId: null, search: null };
const queued = column<string, [Audience, object]>(
  `${IDS} WHERE ${MATCHES} ORDER BY laterAt NULLS FIRST, origin = 'import', seq`,
);

/** Oldest first, but a large import must not bury the rest, and what was put off comes last. */
export function queueIds(ctx: WithStore, audience: Audience, filter: QueueFilter): string[] {
  return queued(ctx, audience, { ...ANY, ...filter });
}

const counted = rows<Pick<Proposal, 'kind' | 'origin'> & { count: number }, [Audience, object]>(
  `SELECT kind, origin, count(*) AS count FROM visible(proposal) AS proposal WHERE ${MATCHES} GROUP BY kind, origin`,
);

export function countsInQueue(ctx: WithStore, audience: Audience, filter: QueueFilter): ReturnType<typeof counted> {
  return counted(ctx, audience, { ...ANY, ...filter });
}

export function pendingCounts(ctx: WithStore, audience: Audience): ReturnType<typeof counted> {
  return countsInQueue(ctx, audience, { state: 'pending' });
}

export const countPending = amount<[Audience]>(`SELECT count(*) FROM visible(proposal) WHERE state = 'pending'`);
export const newestProposalSeq = amount<[Audience]>('SELECT max(seq) FROM visible(proposal)');
export const countMadeInBackground = amount<[Audience]>(
  `SELECT count(*) FROM visible(proposal) WHERE origin IN ('background', 'import') -- scans`,
);
export const hasUnaskedAfter = exists<[Audience, seq: number]>(
  `${IDS} WHERE state = 'pending' AND seq > ? AND origin != 'asked'`,
);
export const idsInBatch = column<string, [Audience, batchId: string]>(`${IDS} WHERE batchId = ? ORDER BY seq`);
export const pendingInBatch = column<string, [Audience, batchId: string]>(
  `${IDS} WHERE batchId = ? AND +state = 'pending' ORDER BY seq`,
);
export const outcomesInBatch = rows<Pick<Proposal, 'kind' | 'state'>, [Audience, batchId: string]>(
  'SELECT kind, state FROM visible(proposal) WHERE batchId = ?',
);
export const pendingInThreadAfter = column<string, [Audience, threadId: string, seq: number]>(
  `${IDS} WHERE threadId = ? AND seq > ? AND +state = 'pending'`,
);
/** Those that its answers made, and those that were made beside them. */
export const shownInThread = column<string, [Audience, answered: IdList, threadId: string]>(
  `${IDS} WHERE +state != 'withdrawn' AND (id ${among()} OR (threadId = ? AND origin IN ('asked', 'per-turn'))) ORDER BY +seq`,
);
export const pendingFromSource = column<string, [Audience, blockId: string]>(
  `${IDS} WHERE +state = 'pending' AND id IN (SELECT proposalId FROM proposal_source WHERE blockId = ?)`,
);
export const pendingOnBlocks = column<string, [Audience, blockIds: IdList]>(
  `${IDS} WHERE +state = 'pending' AND id IN (SELECT proposalId FROM proposal_target WHERE blockId ${among()})`,
);
export const pendingForCore = column<string, [Audience]>(
  `${IDS} WHERE state = 'pending' AND change ->> '$.draft.level' = 'core'`,
);
export const dreamtOrRejected = column<string, [Audience, limit: number]>(
  `${IDS} WHERE (origin = 'dream' OR state = 'rejected') AND kind != 'link' AND state != 'withdrawn' ORDER BY seq DESC LIMIT ? -- scans`,
);

// What has been said before, newest first

export const statementsIn = rows<Worded, [Audience, state: ProposalState]>(
  `${WORDED} WHERE state = ? AND ${STATEMENT} ORDER BY seq DESC`,
);
export const isSupersededProposal = exists<[Audience, id: string]>(`${IDS} WHERE id = ? AND ${SUPERSEDED}`);
const OPEN_KNOWLEDGE = `state = 'pending' AND ${STATEMENT} AND change ->> '$.draft.level' = 'knowledge' AND NOT ${SUPERSEDED}`;
export const pendingKnowledge = rows<Worded, [Audience, limit: number]>(
  `${WORDED} WHERE ${OPEN_KNOWLEDGE} ORDER BY seq DESC LIMIT ?`,
);
export const pendingKnowledgeOfThread = column<string, [Audience, threadId: string, limit: number]>(
  `${IDS} WHERE threadId = ? AND ${OPEN_KNOWLEDGE} ORDER BY seq DESC LIMIT ?`,
);
export const rejectedAfter = rows<Worded, [Audience, at: Instant, limit: number]>(
  `${WORDED} WHERE state = 'rejected' AND ${STATEMENT} AND (SELECT at FROM verdict WHERE verdict.id = verdictId) > ?
   ORDER BY seq DESC LIMIT ?`,
);

// Digests of what is claimed

export const proposalsClaiming = column<string, [Audience, claim: string]>(`${IDS} WHERE claim = ? ORDER BY seq DESC`);
export const blocksClaiming = rows<Block, [Audience, claim: string]>(
  `${BLOCKS} WHERE id IN (SELECT blockId FROM block_claim WHERE claim = ?)`,
);
export const setBlockClaim = write<[blockId: string, claim: string]>(
  'INSERT OR REPLACE INTO block_claim VALUES (?, ?)',
);
export const setProposalClaim = write<[claim: string, id: string]>('UPDATE proposal SET claim = ? WHERE id = ?');
export const claimedTexts = rows<Worded, [Audience]>(
  'SELECT id, text FROM block_claim CROSS JOIN visible(memory_block) ON id = blockId -- scans',
);
export const claimedChanges = rows<Pick<Proposal, 'id' | 'change'>, [Audience]>(
  'SELECT id, change FROM visible(proposal) WHERE claim IS NOT NULL -- scans',
  { change: 'json' },
);

// Sources, targets and links

export const proposalSources = rows<Source, [id: string]>(
  'SELECT blockId, quote FROM proposal_source WHERE proposalId = ? ORDER BY rowid',
);
export const addProposalSource = write<[id: string, blockId: string, quote: string | null]>(
  'INSERT OR IGNORE INTO proposal_source VALUES (?, ?, ?)',
);

export interface Target {
  blockId: string;
  displaced: boolean;
  /** Of the block as it was; null where it may change freely. */
  digest: string | null;
}

export const proposalTargets = rows<Target, [id: string]>('SELECT * FROM proposal_target WHERE proposalId = ?', {
  displaced: 'boolean',
});
export const setTarget = write<[Target & { id: string }]>(
  'INSERT OR REPLACE INTO proposal_target VALUES (@id, @blockId, @displaced, @digest)',
);
export const dropTargets = write<[id: string, blockIds: IdList]>(
  `DELETE FROM proposal_target WHERE proposalId = ? AND blockId ${among()}`,
);

export const addProposalLink = write<[ProposalLink]>(
  'INSERT OR IGNORE INTO proposal_link VALUES (@fromId, @toId, @type, @reason)',
);
export const proposalLinks = rows<ProposalLink, [{ id: string }]>(
  'SELECT fromId, toId, type, reason FROM proposal_link WHERE fromId = @id OR toId = @id ORDER BY rowid',
);

/** A claim that gave way to a correction waits again once that is rejected. */
export const reopenCorrectedBy = write<
  [proposalId: string]
>(`UPDATE proposal SET state = 'pending' WHERE +state = 'withdrawn' AND origin = 'asked'
   AND id IN (SELECT toId FROM proposal_link WHERE fromId = ? AND type = 'supersedes')`);
