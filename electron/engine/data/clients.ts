import type { Grant, Recipient } from '#shared/api/clients.ts';
import type { Instant } from '#shared/time.ts';
import { among, amount, column, type IdList, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

export interface ClientRow {
  id: string;
  chosen: Grant | null;
  usual: Grant | null;
  seenAt: Instant | null;
  receipts: number;
}

export const clientRows = rows<ClientRow>(
  'SELECT *, (SELECT count(*) FROM receipt WHERE clientId = client.id) AS receipts FROM client ORDER BY id',
);
export const chosenGrant = value<Grant, [id: string]>('SELECT chosen FROM client WHERE id = ?');
export const chooseGrant = write<[id: string, grant: Grant]>(
  'INSERT INTO client (id, chosen) VALUES (?, ?) ON CONFLICT DO UPDATE SET chosen = excluded.chosen',
);
export const noteVisit = write<[id: string, usual: Grant, at: Instant]>(
  `INSERT INTO client (id, usual, seenAt) VALUES (?, ?, ?)
   ON CONFLICT DO UPDATE SET usual = excluded.usual, seenAt = max(coalesce(seenAt, 0), excluded.seenAt)`,
);

// Receipts

export interface ReceiptRow {
  seq: number;
  id: string;
  clientId: string;
  at: Instant;
  method: string;
  scope: string | null;
  given: number;
}

/** Changes nothing for one that another process has filed. */
export const insertReceipt = write<[Omit<ReceiptRow, 'seq'>]>(
  `INSERT OR IGNORE INTO receipt (id, clientId, at, method, scope, given) VALUES (@id, @clientId, @at, @method, @scope, @given)`,
);
/** Leaves out what has been forgotten since it was given. */
export const insertReceiptItems = write<[receiptId: string, ids: IdList]>(
  `INSERT INTO receipt_item SELECT ?, block.id, proposal.id FROM json_each(?)
   LEFT JOIN memory_block AS block ON block.id = value LEFT JOIN proposal ON proposal.id = value
   WHERE coalesce(block.id, proposal.id) IS NOT NULL`,
);
/** Newest first. */
export const receiptsBefore = rows<ReceiptRow, [{ client: string | undefined; before: number; limit: number }]>(
  'SELECT * FROM receipt WHERE seq < @before AND (@client IS NULL OR clientId = @client) ORDER BY seq DESC LIMIT @limit',
);
export const idsOnReceipt = column<string, [receiptId: string]>(
  'SELECT coalesce(blockId, proposalId) FROM receipt_item WHERE receiptId = ? ORDER BY rowid',
);
export const recipientsOf = rows<Omit<Recipient, 'title'>, [blockId: string]>(
  `SELECT clientId AS client, count(*) AS times, max(at) AS lastAt
   FROM receipt_item CROSS JOIN receipt ON receipt.id = receiptId WHERE blockId = ? GROUP BY 1 ORDER BY 3 DESC`,
);

// What an audience can reach

export const countSeenAmong = amount<[Audience, ids: IdList]>(
  `SELECT count(*) FROM visible(memory_block) WHERE id ${among()}`,
);
export const seenIndexStatus = row<{ embedded: number; unembedded: number }, [Audience]>(
  `SELECT count(*) - count(waiting.seq) AS embedded, count(waiting.seq) AS unembedded
   FROM visible(memory_block) AS block LEFT JOIN embedding_backlog AS waiting ON waiting.seq = block.seq
   WHERE status IN ('active', 'archived', 'superseded') -- scans`,
);
export const countSeenBacklog = amount<[Audience]>(
  `SELECT count(*) FROM embedding_backlog AS waiting CROSS JOIN visible(memory_block) AS block ON block.seq = waiting.seq -- scans`,
);
