import type { Broadcast } from '#shared/api/threads.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from '../../kernel/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { ancestorsOf, familyOf, isUnfinished, selectThreads } from '../../threads/index.ts';
import { notify } from '../inbox.ts';

/** Every active thread, and the sender's conversation even if it is idle. Incognito keeps to its own. */
function audience(ctx: Context, sender: Thread): Set<string> {
  const ancestors = ancestorsOf(ctx, sender);
  const active = sender.incognito
    ? familyOf(ctx, (ancestors.at(-1) ?? sender).id).filter(isUnfinished)
    : selectThreads(ctx, `state IN ('queued', 'running', 'waiting', 'suspended') AND job IS NULL`);
  return new Set([...ancestors, ...active].map((thread) => thread.id).filter((id) => id !== sender.id));
}

/** It wakes nobody, so broadcasts cannot keep each other going. Gives how many will hear it. */
export function broadcast(ctx: Context, sender: Thread, text: string): number {
  const broadcastId = ctx.store.insert('broadcast', {
    threadId: sender.id,
    at: ctx.clock.now(),
    text: safeToStore(text),
  });
  const hearers = audience(ctx, sender);
  for (const threadId of hearers) ctx.store.insert('broadcast_delivery', { threadId, broadcastId });
  return hearers.size;
}

/** Puts what a thread has not heard into its transcript, in order, once. */
export function deliverBroadcasts(ctx: Context, threadId: string): Block[] {
  const unheard = ctx.store.all<{ title: string; text: string }>(
    `SELECT title, text FROM broadcast_delivery AS delivery JOIN broadcast ON broadcast.id = broadcastId JOIN thread ON thread.id = broadcast.threadId
     WHERE delivery.threadId = ? AND deliveredAt IS NULL ORDER BY broadcastId`,
    threadId,
  );
  ctx.store.run(
    'UPDATE broadcast_delivery SET deliveredAt = ? WHERE threadId = ? AND deliveredAt IS NULL',
    ctx.clock.now(),
    threadId,
  );
  return unheard.map(({ title, text }) => notify(ctx, threadId, `Broadcast from ${title}: ${text}`));
}

export function broadcastsSince(ctx: Context, since: Instant): Broadcast[] {
  return ctx.store
    .all<Omit<Broadcast, 'deliveries'>>('SELECT * FROM broadcast WHERE at >= ? ORDER BY id DESC LIMIT 200', since)
    .reverse()
    .map((sent) => ({
      ...sent,
      deliveries: ctx.store.all('SELECT threadId, deliveredAt FROM broadcast_delivery WHERE broadcastId = ?', sent.id),
    }));
}
