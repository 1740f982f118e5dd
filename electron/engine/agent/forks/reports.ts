import { citedIds } from '#shared/citations.ts';
import type { Thread } from '#shared/thread.ts';
import type { Context } from '../../kernel/index.ts';
import { selectBlocks } from '../../memory/index.ts';
import { cancelThread, childrenOf, getThread, isUnfinished } from '../../threads/index.ts';
import { dropTurn } from '../turn.ts';

export interface Report {
  fork: Thread;
  headline: string;
  body: string;
  /** What the result cites, which the parent may cite in turn. */
  citedIds: string[];
}

const HEADLINES: Partial<Record<Thread['state'], string>> = {
  done: 'finished',
  failed: 'failed',
  cancelled: 'was cancelled',
};

/** Those whose result the parent has not had. */
export function unreportedForks(ctx: Context, parentId: string): (Thread & { callId: string | null })[] {
  return ctx.store
    .all<{ id: string; callId: string | null }>(
      'SELECT id, callId FROM thread JOIN fork ON threadId = id WHERE parentId = ? AND reportedAt IS NULL ORDER BY thread.rowid',
      parentId,
    )
    .map(({ id, callId }) => ({ ...getThread(ctx, id), callId }));
}

/** Call it in the transaction that hands the report over, and it is delivered exactly once. */
export function takeReport(ctx: Context, fork: Thread): Report {
  ctx.store.run('UPDATE fork SET reportedAt = ? WHERE threadId = ?', ctx.clock.now(), fork.id);
  dropTurn(ctx, fork.id);
  for (const orphan of childrenOf(ctx, fork.id).filter(isUnfinished)) cancelThread(ctx, orphan.id);
  const [result] = selectBlocks(
    ctx,
    `threadId = ? AND level = 'message' AND role = 'assistant' ORDER BY position DESC LIMIT 1`,
    fork.id,
  );
  const body = fork.state === 'done' ? (result?.text ?? '') : (fork.failure?.message ?? '');
  return { fork, headline: `${fork.title} ${HEADLINES[fork.state] ?? fork.state}`, body, citedIds: citedIds(body) };
}

export function reportText({ headline, body }: Report): string {
  return `${headline}\n\n${body}`.trim();
}
