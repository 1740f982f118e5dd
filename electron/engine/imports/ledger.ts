import type { Context } from '../kernel/index.ts';

/** Whether it has been imported, even if it has been forgotten or rejected since. */
export function isKnown(ctx: Context, key: string): boolean {
  const sql = `SELECT 1 FROM import_key
    WHERE key = ? AND (NOT released OR EXISTS (SELECT 1 FROM memory_block WHERE seq = blockSeq))`;
  return ctx.store.number(sql, key) === 1;
}

export function recordKey(ctx: Context, key: string, blockSeq: number): void {
  ctx.store.run('INSERT OR REPLACE INTO import_key (key, blockSeq) VALUES (?, ?)', key, blockSeq);
}

/** Lets an import's content come in again, except what the user has forgotten or rejected. */
export function releaseKeys(ctx: Context, importId: string): void {
  ctx.store.run(
    `UPDATE import_key SET released = 1 WHERE blockSeq IN (
       SELECT seq FROM memory_block AS block WHERE importId = ? AND NOT (role = 'document' AND EXISTS (
         SELECT 1 FROM proposal_source JOIN proposal ON proposal.id = proposalId
         WHERE blockId = block.id AND state = 'rejected')))`,
    importId,
  );
}

export function threadOfConversation(ctx: Context, key: string): string | undefined {
  return ctx.store.column<string>('SELECT threadId FROM import_conversation WHERE key = ?', key)[0];
}

export function threadOfMessage(ctx: Context, key: string): string | undefined {
  return ctx.store.column<string>(
    'SELECT threadId FROM import_key JOIN memory_block ON seq = blockSeq WHERE key = ?',
    key,
  )[0];
}

export function recordConversation(ctx: Context, key: string, threadId: string): void {
  ctx.store.run('INSERT OR IGNORE INTO import_conversation VALUES (?, ?)', key, threadId);
}
