import { citedIds } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import {
  ancestorsOf,
  chatIn,
  childrenOf,
  dropTurn,
  familyOf,
  forksToReport,
  getThread,
  insertBroadcast,
  insertDelivery,
  lastMessageBy,
  markHeard,
  markReported,
  rootOf,
  unfinishedPeers,
  unheardBy,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { isKeptFromChat } from '../../models/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { cancelThread, isUnfinished } from '../../threads/index.ts';
import { notify } from '../turn.ts';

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
  return forksToReport(ctx, parentId).map(({ threadId, callId }) => ({ ...getThread(ctx, threadId), callId }));
}

/** One that did not finish gives the cause, and as much as it had written. */
export function reportOf(ctx: Context, fork: Thread): Report {
  const written = lastMessageBy(ctx, chatIn(fork), fork.id, 'assistant')?.text ?? '';
  const soFar = written && `It had got this far:\n\n${written}`;
  const body = fork.state === 'done' ? written : [fork.failure?.message, soFar].filter(Boolean).join('\n\n');
  return { fork, headline: `${fork.title} ${HEADLINES[fork.state] ?? fork.state}`, body, citedIds: citedIds(body) };
}

/** Call it in the transaction that hands the report over, and it is delivered exactly once. */
export function takeReport(ctx: Context, fork: Thread): Report {
  markReported(ctx, ctx.clock.now(), fork.id);
  // One that failed goes on from its last step if it is retried.
  if (fork.state !== 'failed') dropTurn(ctx, fork.id);
  for (const orphan of childrenOf(ctx, fork.id).filter(isUnfinished)) cancelThread(ctx, orphan.id);
  return reportOf(ctx, fork);
}

export function reportText({ headline, body }: Report): string {
  return `${headline}\n\n${body}`.trim();
}

/** Puts the results of forks that have ended, and that no call is waiting for, into their parent's transcript. */
export function deliverReports(ctx: Context, threadId: string): Block[] {
  return unreportedForks(ctx, threadId)
    .filter((fork) => !isUnfinished(fork))
    .map((fork) => {
      const report = takeReport(ctx, fork);
      // The system may keep a notification, so an incognito fork raises none.
      if (fork.state !== 'cancelled' && !fork.incognito)
        ctx.emit({ type: 'notice', title: report.headline, threadId, desktop: true });
      return notify(ctx, threadId, reportText(report));
    });
}

/** Every active thread in the sender's project, and the sender's conversation even if it is idle. Incognito keeps to its own. */
function hearersOf(ctx: Context, sender: Thread): Set<string> {
  const ancestors = ancestorsOf(ctx, sender);
  const active = sender.incognito
    ? familyOf(ctx, rootOf(ctx, sender).id).filter(isUnfinished)
    : unfinishedPeers(ctx, chatIn(sender)).filter(({ id }) => !isKeptFromChat(ctx, id, sender.id));
  return new Set([...ancestors, ...active].map((thread) => thread.id).filter((id) => id !== sender.id));
}

/** It wakes nobody, so broadcasts cannot keep each other going. Gives how many will hear it. */
export function broadcast(ctx: Context, sender: Thread, text: string): number {
  const broadcastId = insertBroadcast(ctx, {
    threadId: sender.id,
    at: ctx.clock.now(),
    text: safeToStore(text),
  });
  const hearers = hearersOf(ctx, sender);
  for (const threadId of hearers) insertDelivery(ctx, { threadId, broadcastId });
  return hearers.size;
}

/** Puts what a thread has not heard into its transcript, in order, once. */
export function deliverBroadcasts(ctx: Context, threadId: string): Block[] {
  const unheard = unheardBy(ctx, chatIn(getThread(ctx, threadId)));
  markHeard(ctx, ctx.clock.now(), threadId);
  return unheard.map(({ title, text }) => notify(ctx, threadId, `Broadcast from ${title}: ${text}`));
}
