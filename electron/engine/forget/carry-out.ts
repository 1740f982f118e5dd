import { restartTurn } from '../agent/index.ts';
import { mendTree } from '../consolidation/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { findThread, moveThread, updateThread } from '../threads/index.ts';
import { AMONG, list } from './ids.ts';
import type { Plan } from './plan.ts';
import { clearProposals } from './proposals.ts';
import { clearTraces, FORGOTTEN } from './traces.ts';

/** Above this, building the word index again is quicker than taking each block securely out of it. */
const BULK_BLOCKS = 500;
const TITLE_CHARS = 60;

/** Work in progress has copies of what it has read, in its prompt and in its process, so it starts again. */
function restartWork(ctx: Context): void {
  const threads = ctx.store.all<{ id: string; kind: string }>(
    `SELECT id, kind FROM thread WHERE state = 'running' OR id IN (SELECT threadId FROM turn)`,
  );
  for (const { id, kind } of threads) {
    if (kind === 'job') moveThread(ctx, id, 'queued');
    else restartTurn(ctx, id);
  }
}

/** A title is the start of a first message, and may end in half a word, which no search for the word would find. */
function blankCopiedTitles(ctx: Context, blockIds: string): void {
  const openings = ctx.store.all<{ id: string; title: string; text: string }>(
    `SELECT thread.id, title, substr(text, 1, 1000) AS text FROM memory_block JOIN thread ON thread.id = threadId
     WHERE memory_block.id ${AMONG} AND role = 'user'`,
    blockIds,
  );
  for (const { id, title, text } of openings)
    if (preview(text).startsWith(title.replace(/…$/, ''))) updateThread(ctx, id, { title: FORGOTTEN });
}

function retitle(ctx: Context): void {
  const blanked = ctx.store.all<{ id: string; opening: string | null }>(
    `SELECT id, (SELECT text FROM memory_block WHERE threadId = thread.id AND level = 'message' AND role = 'user'
                 ORDER BY position LIMIT 1) AS opening
     FROM thread WHERE title = ?`,
    FORGOTTEN,
  );
  for (const { id, opening } of blanked) updateThread(ctx, id, { title: preview(opening ?? 'Untitled', TITLE_CHARS) });
}

function deleteBlocks({ store }: Context, blockIds: ReadonlySet<string>): void {
  const [trigger] = store.column<string>(`SELECT sql FROM sqlite_schema WHERE name = 'unindex_terms'`);
  const inBulk = trigger !== undefined && blockIds.size > BULK_BLOCKS;
  if (inBulk) store.db.exec('DROP TRIGGER unindex_terms');
  store.run(`DELETE FROM memory_block WHERE id ${AMONG}`, list(blockIds));
  if (!inBulk) return;
  store.db.exec(`DELETE FROM term_tail; INSERT INTO term_index (term_index) VALUES ('rebuild'); ${trigger}`);
}

function deleteImport({ store }: Context, id: string): void {
  store.run(`DELETE FROM thread WHERE job = 'import' AND subjectId = ?`, id);
  store.run('DELETE FROM import_choice WHERE importId = ?', id);
  store.run('DELETE FROM import WHERE id = ?', id);
}

/** It needs a transaction around it, and around the making of the plan. */
export function carryOut(ctx: Context, { named, reach, ...plan }: Plan): void {
  restartWork(ctx);
  clearTraces(ctx, plan.traces);
  blankCopiedTitles(ctx, list(reach.blockIds));
  deleteBlocks(ctx, reach.blockIds);
  ctx.store.run(`DELETE FROM thread WHERE id ${AMONG}`, list(plan.threadIds));
  clearProposals(ctx, plan.proposalIds);
  if (named.importId !== null) deleteImport(ctx, named.importId);
  for (const id of reach.threadIds) if (findThread(ctx, id)) mendTree(ctx, id);
  retitle(ctx);
  for (const file of plan.scratchFiles) ctx.dataFolder.remove(file);
}
