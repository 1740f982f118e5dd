import type { Context } from '../kernel/index.ts';

/** Before the key of a note or a message as such, whatever its wording or its place in the file. */
const IDENTITY = 'identity:';

/** Whether it has been imported, even if it has been forgotten or rejected since. */
export function isKnown(ctx: Context, key: string): boolean {
  const sql = `SELECT 1 FROM import_key
    WHERE key = ? AND (NOT released OR EXISTS (SELECT 1 FROM memory_block WHERE seq = blockSeq))`;
  return ctx.store.number(sql, key) === 1;
}

export function recordKey(ctx: Context, key: string, blockSeq: number): void {
  ctx.store.run('INSERT OR REPLACE INTO import_key (key, blockSeq) VALUES (?, ?)', key, blockSeq);
}

export function recordIdentity(ctx: Context, identity: string | undefined, blockSeq: number): void {
  if (identity !== undefined) recordKey(ctx, IDENTITY + identity, blockSeq);
}

/** Whether it was forgotten, and would come back only because an edit to its file has given it a new key. */
export function wouldComeBack(ctx: Context, { key, identity }: { key: string; identity?: string }): boolean {
  const sql = `SELECT 1 FROM import_key
    WHERE key = ? AND NOT released AND NOT EXISTS (SELECT 1 FROM memory_block WHERE seq = blockSeq)`;
  return identity !== undefined && ctx.store.number(sql, IDENTITY + identity) === 1 && !isKnown(ctx, key);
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
  // A rejection is of one wording, so the note may come in again once it has been edited.
  ctx.store.run(
    `UPDATE import_key SET released = 1
     WHERE key GLOB '${IDENTITY}*' AND blockSeq IN (SELECT seq FROM memory_block WHERE importId = ?)`,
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
