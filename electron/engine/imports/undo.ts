import { MADE_BY_USER } from '#shared/memory.ts';
import { mendTree } from '../consolidation/index.ts';
import type { Context } from '../kernel/index.ts';
import { selectProposals, undo } from '../review/index.ts';
import { releaseKeys } from './ledger.ts';
import { deleteImport, getImport } from './records.ts';
import { cancelImport } from './run.ts';
import { giveWay } from './scan.ts';

const AMONG = 'IN (SELECT value FROM json_each(?))';
/** An approved proposal stays for as long as its memory does, as that memory's history. */
const LEFT_NO_MEMORY = `(state != 'approved' OR NOT EXISTS (SELECT 1 FROM block_version WHERE verdictId = proposal.verdictId))`;

/** A conversation at a time, so that chat goes on. If it is stopped, undoing again removes the rest. */
export async function undoImport(ctx: Context, id: string, signal: AbortSignal): Promise<void> {
  ctx.store.transaction(() => {
    cancelImport(ctx, getImport(ctx, id).id);
    // A memory that the import only revised was there before it, and goes back to what it was.
    const revisions = selectProposals(
      ctx,
      `batchId = ? AND kind = 'revise' AND state = 'approved' ORDER BY seq DESC`,
      id,
    );
    for (const revision of revisions) undo(ctx, revision.id);
    releaseKeys(ctx, id);
  });
  for (const threadId of ctx.store.column<string>(
    'SELECT DISTINCT threadId FROM memory_block WHERE importId = ?',
    id,
  )) {
    await giveWay(signal);
    ctx.store.transaction(() => removeFromThread(ctx, id, threadId));
  }
  ctx.store.transaction(() => {
    ctx.store.run(`DELETE FROM proposal WHERE batchId = ? AND ${LEFT_NO_MEMORY}`, id);
    deleteImport(ctx, id);
  });
}

/** The thread stays if it has other messages: from another import, or from chatting on in it. */
function removeFromThread(ctx: Context, importId: string, threadId: string): void {
  const inThread = `FROM memory_block WHERE threadId = ? AND level = 'message'`;
  removeBlocks(ctx, ctx.store.column<string>(`SELECT id ${inThread} AND +importId = ?`, threadId, importId));
  if (ctx.store.number(`SELECT count(*) ${inThread}`, threadId) > 0) mendTree(ctx, threadId);
  else ctx.store.run('DELETE FROM thread WHERE id = ?', threadId);
}

/** With them go the episodes that summarised them, and the memories and proposals that have no other source. */
function removeBlocks(ctx: Context, ids: string[]): void {
  if (ids.length === 0) return;
  const list = JSON.stringify(ids);
  const derived = ctx.store.column<string>(`SELECT blockId FROM source WHERE sourceId ${AMONG}`, list);
  const citing = ctx.store.column<string>(`SELECT proposalId FROM proposal_source WHERE blockId ${AMONG}`, list);
  ctx.store.run(`DELETE FROM memory_block WHERE id ${AMONG}`, list);
  // What the user typed stands on its own, even if the import repeated it and so became its only source.
  const unfounded = `SELECT id FROM memory_block WHERE id ${AMONG}
    AND (level = 'episode' OR (madeBy IS NOT ? AND NOT EXISTS (SELECT 1 FROM source WHERE blockId = memory_block.id)))`;
  removeBlocks(ctx, ctx.store.column<string>(unfounded, JSON.stringify(derived), MADE_BY_USER));
  ctx.store.run(
    `DELETE FROM proposal WHERE id ${AMONG} AND state != 'rejected' AND ${LEFT_NO_MEMORY}
       AND NOT EXISTS (SELECT 1 FROM proposal_source WHERE proposalId = proposal.id)`,
    JSON.stringify(citing),
  );
}
