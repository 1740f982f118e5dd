import type { Block } from '#shared/memory.ts';
import { amount, column, exists, insert, type Query, row, rows, write } from './query.ts';
import { lastSeqGiven } from './search-index.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

export interface VectorModel {
  firstSlot: number;
  fingerprint: string;
  dimensions: number;
}

export const vectorModel = row<VectorModel, [fingerprint: string | undefined]>(
  'SELECT * FROM vector_model WHERE fingerprint = ?',
);
const dropModel = write('DELETE FROM vector_model');
const insertModel = insert<VectorModel>('vector_model');
const queueEverything = write(
  'INSERT OR REPLACE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms -- scans',
);

/** Sets every stored vector aside, and puts every block in the backlog. The old ones go as they are replaced. */
export function startVectorsAfresh(ctx: WithStore, { fingerprint, dimensions }: Omit<VectorModel, 'firstSlot'>): void {
  ctx.store.transaction(() => {
    dropModel(ctx);
    insertModel(ctx, { firstSlot: lastSeqGiven(ctx, 'block_vector') + 1, fingerprint, dimensions });
    queueEverything(ctx);
  });
}

const dropVectors = write<[seq: number]>('DELETE FROM block_vector WHERE seq = ?');
const leaveBacklog = write<[seq: number]>('DELETE FROM embedding_backlog WHERE seq = ?');
const insertVector = insert<{ seq: number; vector: Int8Array }>('block_vector');
const insertSigns = insert<{ slot: number; seq: number; signs: Uint8Array }>('vector_signs');

/** It needs a transaction. */
export function replaceVectors(
  ctx: WithStore,
  seq: number,
  chunks: readonly { vector: Int8Array; signs: Uint8Array }[],
): void {
  dropVectors(ctx, seq);
  leaveBacklog(ctx, seq);
  for (const { vector, signs } of chunks) insertSigns(ctx, { slot: insertVector(ctx, { seq, vector }), seq, signs });
}

export const lastSlot = amount('SELECT max(slot) FROM vector_signs');
export const signsBetween = row<{ owners: number[]; rows: Buffer | null }, [after: number, last: number]>(
  `SELECT json_group_array(seq) AS owners, CAST(group_concat(signs, '') AS BLOB) AS rows FROM vector_signs WHERE slot > ? AND slot <= ?`,
  { owners: 'json' },
);
/** The cosine of each chunk of some blocks. A block's chunks come in their order. */
export const chunkCosines = rows<
  { seq: number; cosine: number },
  [{ query: Int8Array; firstSlot: number; seqs: readonly number[] }]
>(
  `SELECT seq, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(@query)) AS cosine
   FROM json_each(@seqs) CROSS JOIN block_vector ON seq = value WHERE slot >= @firstSlot`,
);
export const chunksAt = column<Buffer, [seq: number, firstSlot: number]>(
  'SELECT vector FROM block_vector WHERE seq = ? AND slot >= ?',
);
export const chunksOf = column<Buffer, [Audience, id: string, firstSlot: number]>(
  'SELECT vector FROM visible(memory_block) CROSS JOIN block_vector USING (seq) WHERE id = ? AND slot >= ?',
);

// The backlog

export type Unembedded = Pick<Block, 'seq' | 'role' | 'speaker' | 'text'>;

const backlog = (condition: string): Query<[Audience, limit: number], Unembedded[]> =>
  rows(`SELECT seq, role, speaker, text FROM embedding_backlog CROSS JOIN visible(memory_block) USING (seq)
    WHERE ${condition} ORDER BY embedding_backlog.seq DESC LIMIT ? -- scans`);

/** Newest first. Memories and notes are urgent. */
export const urgentBacklog = backlog('urgent AND NOT refused');
export const wholeBacklog = backlog('NOT refused');
export const hasEmbeddable = exists('SELECT 1 FROM embedding_backlog WHERE NOT refused -- scans');
export const countBacklog = amount('SELECT count(*) FROM embedding_backlog -- scans');
export const isStillWaiting = exists<[Audience, seq: number, speaker: string | null, text: string]>(
  'SELECT 1 FROM embedding_backlog CROSS JOIN visible(memory_block) USING (seq) WHERE seq = ? AND speaker IS ? AND text = ?',
);
export const markRefused = write<[seq: number]>('UPDATE embedding_backlog SET refused = 1 WHERE seq = ?');
