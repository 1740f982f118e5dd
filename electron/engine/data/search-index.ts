import { hasCode } from '#shared/errors.ts';
import { TERMS_VERSION } from '../text/index.ts';
import { explainStoreError } from './errors.ts';
import { amount, column, exists, row, rows, value, write } from './query.ts';
import { connectionOf, type WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

// The index holds every listed block, whoever asks. What a search finds in it is then read for its audience.

export const TERMS_VERSION_MARK = 'text:terms';

// Words

export const unindexedTail = rows<{ seq: number; terms: string }>(
  'SELECT seq, terms FROM term_tail CROSS JOIN block_terms USING (seq)',
);
export const countHolders = amount<[term: string]>('SELECT doc FROM term_count WHERE term = ?');
export const termsBetween = rows<{ term: string; doc: number }, [from: string, until: string, limit: number]>(
  'SELECT term, doc FROM term_count WHERE term >= ? AND term < ? LIMIT ?',
);
/** Unranked: FTS5 would score every row that matches, and that is most of what a search by words costs. */
export const holdersOfTerm = row<{ seqs: number[] }, [term: string]>(
  `SELECT json_group_array(rowid) AS seqs FROM term_index WHERE term_index MATCH '"' || ? || '"'`,
  { seqs: 'json' },
);
/** FTS5's totals, which any change alters, and its list of segments, which an addition does. The tail is not in it. */
export const wordIndexVersion = value<string>(
  `SELECT (SELECT number FROM generation) || ' ' || group_concat(hex(block)) FROM term_index_data WHERE id IN (1, 10)`,
);
/** Each block's terms, joined and surrounded by spaces, in the order asked for. */
export const termsOfBlocks = column<string, [seqs: readonly number[]]>(
  `SELECT coalesce(terms, '') FROM json_each(?) LEFT JOIN block_terms ON seq = value`,
);
export const countIndexed = amount('SELECT count(*) FROM block_terms -- scans');
export const hasIndexed = exists('SELECT 1 FROM block_terms -- scans');

// Cards, many to a blob: crossing from SQLite costs more than reading does

const PACKED = `SELECT CAST(group_concat(card, '') AS BLOB)`;

/** A restore raises it: what was read before no longer holds. */
export const storeGeneration = amount('SELECT number FROM generation');
/** One more than the highest seq. */
export const endOfSeqs = amount('SELECT coalesce((SELECT max(seq) FROM block_card), 0) + 1');
export const latestRevision = amount('SELECT max(revision) FROM block_card');
export const goneSince = column<number, [revision: number]>(
  'SELECT seq FROM block_card WHERE revision > ? AND card IS NULL',
);
export const cardsBetween = value<Buffer, [after: number, last: number]>(
  `${PACKED} FROM block_card WHERE revision > ? AND revision <= ?`,
);
export const cardsOf = value<Buffer, [seqs: readonly number[]]>(
  `${PACKED} FROM json_each(?) CROSS JOIN block_card ON seq = value`,
);
export const newestInProject = column<number, [Audience, scope: string | null, limit: number]>(
  'SELECT seq FROM visible(memory_block) WHERE scope = ? ORDER BY seq DESC LIMIT ?',
);
export const knowledgeSeqs = column<number, [Audience]>(
  `SELECT seq FROM visible(memory_block) WHERE level = 'knowledge'`,
);
export const visibleAmong = column<number, [Audience, seqs: readonly number[]]>(
  'SELECT seq FROM json_each(?) CROSS JOIN visible(memory_block) ON seq = value',
);

const linked = (kind: string, link: string, toId: string): string =>
  `SELECT hit.seq AS fromSeq, block.seq AS toSeq, '${kind}' AS kind
   FROM json_each(@seqs) CROSS JOIN visible(memory_block) AS hit ON hit.seq = value
   CROSS JOIN ${link} CROSS JOIN visible(memory_block) AS block ON block.id = ${toId}`;

/** From some blocks to the memories that were drawn from them, and along their approved edges. */
export const linksFrom = rows<
  { fromSeq: number; toSeq: number; kind: 'memory' | 'edge' },
  [Audience, { seqs: readonly number[]; limit: number }]
>(
  `${linked('memory', `source ON sourceId = hit.id`, 'blockId')} WHERE +block.tier = 'ltm'
   UNION ALL ${linked('edge', `visible(edge) ON fromId = hit.id AND +state = 'approved'`, 'toId')}
   UNION ALL ${linked('edge', `visible(edge) ON toId = hit.id AND +state = 'approved'`, 'fromId')} LIMIT @limit`,
);

// Writing

export const rebuildWordIndex = write(`INSERT INTO term_index (term_index) VALUES ('rebuild')`);
export const lastSeqGiven = amount<[table: 'memory_block' | 'block_vector']>(
  'SELECT seq FROM sqlite_sequence WHERE name = ?',
);

const IN_RANGE = 'seq BETWEEN @from AND @to';
const UNLISTED = `${IN_RANGE} AND seq NOT IN (SELECT seq FROM memory_block WHERE ${IN_RANGE} AND status != 'unlisted')`;
const REBUILD_STEPS = [
  `DELETE FROM block_terms AS held WHERE ${IN_RANGE} AND terms IS NOT (SELECT terms FROM due_terms WHERE seq = held.seq)`,
  `INSERT INTO block_terms SELECT seq, terms FROM due_terms AS due
   WHERE ${IN_RANGE} AND NOT EXISTS (SELECT 1 FROM block_terms WHERE seq = due.seq)`,
  `INSERT OR REPLACE INTO block_card (seq) SELECT seq FROM block_card WHERE card IS NOT NULL AND ${UNLISTED}`,
  `INSERT OR REPLACE INTO block_card (seq, card) SELECT seq, card FROM due_card AS due
   WHERE ${IN_RANGE} AND card IS NOT (SELECT card FROM block_card WHERE seq = due.seq)`,
  `DELETE FROM block_vector WHERE ${UNLISTED}`,
  `DELETE FROM embedding_backlog WHERE ${UNLISTED}`,
  `INSERT OR REPLACE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms AS due
   WHERE ${IN_RANGE} AND NOT EXISTS (SELECT 1 FROM block_vector CROSS JOIN vector_signs USING (slot)
     WHERE block_vector.seq = due.seq AND slot >= (SELECT firstSlot FROM vector_model))`,
].map(write<[{ from: number; to: number }]>);

export function rebuildRange(ctx: WithStore, from: number, to: number): void {
  for (const step of REBUILD_STEPS) step(ctx, { from, to });
}

// Checking

const LISTED = `SELECT seq FROM memory_block WHERE status != 'unlisted'`;
/** Each counts the rows that are wrong in one way. */
const CHECKS = {
  // An index that waits for its rebuild lacks the stems which newer text rules add at the end, and is not at fault.
  'blocks are missing from the word index, or out of date in it': `due_terms AS due LEFT JOIN block_terms AS held USING (seq)
    WHERE due.terms IS NOT held.terms AND (instr(due.terms, held.terms) IS NOT 1
      OR EXISTS (SELECT 1 FROM mark WHERE name = '${TERMS_VERSION_MARK}' AND value = ${TERMS_VERSION}))`,
  'entries of the word index belong to no block': `block_terms WHERE seq NOT IN (${LISTED})`,
  // A card ends with the turn before it, which may have been forgotten since.
  'blocks are missing from the catalogue, or out of date in it':
    'due_card AS due LEFT JOIN block_card AS held USING (seq) WHERE substr(due.card, -4, -100) IS NOT substr(held.card, -4, -100)',
  'entries of the catalogue belong to no block': `block_card WHERE card IS NOT NULL AND seq NOT IN (${LISTED})`,
  'blocks have no vector and are not waiting for one': `block_terms WHERE trim(terms, ' .?') != ''
    AND seq NOT IN (SELECT seq FROM embedding_backlog)
    AND seq NOT IN (SELECT seq FROM vector_signs WHERE slot >= (SELECT firstSlot FROM vector_model))`,
  'vectors belong to no block': `(SELECT seq FROM block_vector UNION SELECT seq FROM embedding_backlog) WHERE seq NOT IN (${LISTED})`,
};

/** A sentence for each way in which the indexes disagree with the blocks. It reads the whole store. */
export function indexProblems(ctx: WithStore): string[] {
  return Object.entries(CHECKS).flatMap(([problem, wrong]) => {
    const count = amount(`SELECT count(*) FROM ${wrong} -- scans`)(ctx);
    return count === 0 ? [] : [`${count} ${problem}.`];
  });
}

/** FTS5 takes the write lock for this. */
export function wordIndexIsSound(ctx: WithStore): boolean {
  const { db } = connectionOf(ctx);
  try {
    db.exec(`INSERT INTO term_index (term_index, rank) VALUES ('integrity-check', 1)`);
    return true;
  } catch (error) {
    if (hasCode(explainStoreError(error, db.name), 'store-damaged')) return false;
    throw error;
  }
}
