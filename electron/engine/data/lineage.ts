import type { Block, BlockState, BlockVersion, Edge, EdgeState, Source } from '#shared/memory.ts';
import type { ProposalOrigin, Verdict } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS } from './conditions.ts';
import { among, exists, type IdList, insert, rows, value, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

// Sources

export const sourcesOf = rows<Source, [Audience, blockId: string]>(
  `SELECT sourceId AS blockId, quote FROM source CROSS JOIN visible(memory_block) ON id = sourceId
   WHERE source.blockId = ? ORDER BY source.rowid`,
);
export const sourceBlocksOf = rows<Block, [Audience, blockId: string]>(
  `SELECT block.* FROM source CROSS JOIN visible(memory_block) AS block ON id = sourceId WHERE blockId = ? ORDER BY source.rowid`,
);
/** Whether anything but the note of a failed try, or a passage of its own files, was made from it. */
export const isBuiltOn = exists<[Audience, id: string]>(
  `SELECT 1 FROM source CROSS JOIN visible(memory_block) ON id = blockId WHERE sourceId = ? AND type NOT IN ('retry', 'message')`,
);
const addSource = write<[Record<'blockId' | 'sourceId' | 'quote' | 'verdictId', string | null>]>(
  'INSERT OR IGNORE INTO source SELECT @blockId, id, @quote, @verdictId FROM memory_block WHERE id = @sourceId AND id != @blockId',
);

/** Evidence may be added without a verdict, since it changes no belief. One that is gone is passed over. */
export function addSources(
  ctx: WithStore,
  blockId: string,
  sources: readonly Source[],
  verdictId: string | null = null,
): void {
  for (const { blockId: sourceId, quote } of sources) addSource(ctx, { blockId, sourceId, quote, verdictId });
}

export const dropSources = write<[blockId: string]>('DELETE FROM source WHERE blockId = ?');

// Versions

export const insertVersion = insert<BlockVersion>('block_version');
/** Oldest first. */
export const versionsOf = rows<BlockVersion & { by: Verdict['by'] | null }, [Audience, blockId: string]>(
  `SELECT old.*, verdict."by" FROM visible(memory_block) AS block CROSS JOIN visible(block_version) AS old ON blockId = block.id
   LEFT JOIN verdict ON verdict.id = old.verdictId WHERE block.id = ? ORDER BY old.version`,
);
export const versionsMadeBy = rows<BlockVersion, [Audience, verdictId: string | null]>(
  `SELECT made.* FROM block_version AS made CROSS JOIN visible(memory_block) ON id = blockId
   WHERE made.verdictId = ? ORDER BY made.rowid`,
);
export const updateState = write<
  [BlockState & Pick<Block, 'id' | 'verdictId' | 'believedFrom' | 'believedUntil' | 'baseWeight' | 'reinforcedAt'>]
>(
  `UPDATE memory_block SET level = @level, tier = @tier, type = @type, status = @status, text = @text, scope = @scope,
     confidence = @confidence, validFrom = @validFrom, validUntil = @validUntil, believedFrom = @believedFrom,
     believedUntil = @believedUntil, baseWeight = @baseWeight, reinforcedAt = @reinforcedAt,
     version = version + 1, verdictId = @verdictId
   WHERE id = @id`,
);
export const markNeverBelieved = write<[id: string]>(
  'UPDATE memory_block SET believedUntil = believedFrom WHERE id = ?',
);

const ORIGINS = `SELECT proposal.origin FROM visible(memory_block) AS block CROSS JOIN block_version AS old ON blockId = block.id
  CROSS JOIN verdict ON verdict.id = old.verdictId CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId`;
/** Of the proposal that first gave a memory the words that it has. */
export const originOfWording = value<ProposalOrigin, [Audience, id: string]>(
  `${ORIGINS} WHERE block.id = ? AND old.text = block.text ORDER BY old.version LIMIT 1`,
);
export const wasDreamt = exists<[Audience, id: string]>(
  `${ORIGINS} WHERE block.id = ? AND old.version = 1 AND proposal.origin = 'dream'`,
);

/** A memory stays the user's own even after the agent has changed it. */
const APPROVED_BY_USER = `EXISTS (SELECT 1 FROM block_version CROSS JOIN verdict ON verdict.id = block_version.verdictId
  WHERE blockId = block.id AND verdict."by" = 'user' AND decision = 'approve' AND undoneBy IS NULL)`;
export const anyApprovedByUser = exists<[Audience, ids: IdList]>(
  `${BLOCKS} WHERE id ${among()} AND ${APPROVED_BY_USER}`,
);

// Edges

export const insertEdgeRow = insert<Omit<Edge, 'id' | 'citations'>>('edge');
const touching = rows<Edge, [Audience, { id: string }]>(
  'SELECT * FROM visible(edge) WHERE fromId = @id OR toId = @id ORDER BY id',
);

/** In both directions, and in every state. */
export function edgesOf(ctx: WithStore, audience: Audience, id: string): Edge[] {
  return touching(ctx, audience, { id });
}

export const decideEdge = write<[state: EdgeState, verdictId: string | null, proposalId: string]>(
  'UPDATE edge SET state = ?, verdictId = ? WHERE proposalId = ?',
);
export const dropProposedEdge = write<[proposalId: string]>('DELETE FROM edge WHERE proposalId = ?');
/** Those that came with a verdict on a memory, and were not proposed by themselves. */
export const dropImpliedEdges = write<[{ id: string }]>(
  'DELETE FROM edge WHERE proposalId IS NULL AND (fromId = @id OR toId = @id)',
);

// Citations

export interface Citation {
  at: Instant;
  weight: number;
  answerId: string | null;
}

export const insertCitation = insert<Citation & { blockId: string }>('citation');
/** Newest first. */
export const citationsOf = rows<Citation, [blockId: string, until: Instant, limit: number]>(
  'SELECT at, weight, answerId FROM citation WHERE blockId = ? AND at <= ? ORDER BY at DESC, rowid DESC LIMIT ?',
);
/** A clock that is behind must not age what it reinforces. */
export const reinforce = write<[weight: number, at: Instant, id: string]>(
  'UPDATE memory_block SET baseWeight = ?, reinforcedAt = max(reinforcedAt, ?), citations = citations + 1 WHERE id = ?',
);
export const citeEdgesAmong = write<[{ ids: IdList }]>(
  `UPDATE edge SET citations = citations + 1 WHERE state = 'approved' AND fromId ${among('@ids')} AND +toId ${among('@ids')}`,
);
