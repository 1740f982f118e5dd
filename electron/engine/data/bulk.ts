import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BIRTH_WEIGHT } from '#shared/weight.ts';
import { isLicensed, licensed } from './connection.ts';
import { among, column, write } from './query.ts';
import { lastSeqGiven } from './search-index.ts';
import { connectionOf, type WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

// Each statement here takes many rows. One that may fire a trigger first copies every page that it will touch, and for
// a single row that costs more than the insert does.

export type MessageRow = [
  id: string,
  role: Block['role'],
  speaker: string | null,
  externalId: string | null,
  createdAt: Instant,
  utcOffset: number | null,
  text: string,
];

interface Place extends Pick<Block, 'threadId' | 'importId' | 'origin' | 'storedAt'> {
  position: number;
}

const insertRows = write<[Place & { seq: number; rows: MessageRow[] }]>(
  `INSERT INTO memory_block (seq, level, tier, type, status, scope, origin, threadId, position, importId, storedAt,
     baseWeight, id, role, speaker, externalId, createdAt, reinforcedAt, utcOffset, text)
   SELECT @seq + key, 'message', 'stm', 'message', 'active', (SELECT scope FROM thread WHERE id = @threadId), @origin,
     @threadId, @position + key, @importId, @storedAt, ${BIRTH_WEIGHT},
     value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 4, value ->> 5, value ->> 6
   FROM jsonb_each(@rows)`,
);

/** Stores messages that are masked already, from a position on. They get consecutive seqs, and it gives the first. */
export function insertMessages(ctx: WithStore, place: Place, rows: MessageRow[]): number {
  const seq = lastSeqGiven(ctx, 'memory_block') + 1;
  insertRows(ctx, { ...place, seq, rows });
  return seq;
}

export const takenIds = column<string, [Audience, ids: string[]]>(
  'SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM visible(memory_block) WHERE id = value)',
);

/** Fewer than this wait in `term_tail` for others, as single blocks do. */
const SEGMENT_BLOCKS = 128;

/** A block that was changed after it was written has been indexed already. */
const NOT_INDEXED = 'NOT EXISTS (SELECT 1 FROM block_terms WHERE seq = due.seq)';
const indexedAfter = column<number, [seq: number]>('SELECT seq FROM block_terms WHERE seq > ?');
const insertTerms = write<[terms: [seq: number, terms: string][]]>(
  `INSERT INTO block_terms SELECT seq, value ->> 1 FROM jsonb_each(?) CROSS JOIN memory_block AS due ON seq = value ->> 0
   WHERE status != 'unlisted' AND ${NOT_INDEXED}`,
);
const indexTerms = write<[after: number, except: number[]]>(
  `INSERT INTO term_index (rowid, terms) SELECT seq, terms FROM block_terms WHERE seq > ? AND seq NOT ${among()}`,
);
const INDEX_THE_REST = [
  `INSERT INTO block_terms SELECT seq, terms FROM due_terms AS due WHERE seq > ? AND ${NOT_INDEXED}`,
  'INSERT OR IGNORE INTO block_card (seq, card) SELECT seq, card FROM due_card WHERE seq > ?',
  'INSERT OR IGNORE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms WHERE seq > ?',
].map(write<[seq: number]>);

/** The terms of new blocks, by seq, where they have been worked out beforehand. */
export type KnownTerms = Map<number, string>;

/** Indexes the blocks that `work` adds all together, which is quicker. It joins any transaction that is open. */
export function indexInBulk<Result>(ctx: WithStore, work: (terms: KnownTerms) => Result): Result {
  const { db } = connectionOf(ctx);
  const terms: KnownTerms = new Map();
  if (isLicensed(db, 'bulk')) return work(terms);
  return ctx.store.atomically(() => {
    const last = lastSeqGiven(ctx, 'memory_block');
    const result = licensed(db, 'bulk', () => work(terms));
    if (terms.size >= SEGMENT_BLOCKS) {
      const indexed = indexedAfter(ctx, last);
      licensed(db, 'words', () => insertTerms(ctx, [...terms]));
      indexTerms(ctx, last, indexed);
    }
    for (const index of INDEX_THE_REST) index(ctx, last);
    return result;
  });
}

/** Keys are digests, so every batch writes all over their index. A longer log copies each such page to the store less often. */
const LOG_PAGES = 6000;

/** For one of many large transactions in a row. */
export function withLongLog(ctx: WithStore, work: () => void): void {
  const { db } = connectionOf(ctx);
  const usualPages = Number(db.pragma('wal_autocheckpoint', { simple: true }));
  db.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
  try {
    work();
  } finally {
    db.pragma(`wal_autocheckpoint = ${usualPages}`);
  }
}
