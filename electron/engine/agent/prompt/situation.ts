import type { Thread } from '#shared/thread.ts';
import { isoDay, localUtcOffset } from '#shared/time.ts';
import { type Context, element, estimateTokens, preview, section } from '../../kernel/index.ts';
import { ancestorsOf, familyOf, isUnfinished, selectThreads } from '../../threads/index.ts';
import { workingMemory } from '../forks/working-memory.ts';

const MOST_THREADS = 12;

function within(tokens: number, lines: readonly string[]): string[] {
  let left = tokens;
  return lines.filter((line) => (left -= estimateTokens(line)) >= 0);
}

/** Its own family first. Idle threads are left out, so the prompt does not grow with the store. */
function otherThreads(ctx: Context, thread: Thread): Thread[] {
  const family = familyOf(ctx, (ancestorsOf(ctx, thread).at(-1) ?? thread).id).filter(isUnfinished);
  const strangers = selectThreads(
    ctx,
    `state IN ('running', 'waiting') AND job IS NULL AND NOT incognito LIMIT ?`,
    MOST_THREADS,
  );
  const others = new Map([...family, ...strangers].map((other) => [other.id, other]));
  others.delete(thread.id);
  return [...others.values()].slice(0, MOST_THREADS);
}

/** The day, the project, what the other threads are doing, and what they share. */
export function situation(ctx: Context, thread: Thread, tokens: number): string[] {
  const now = ctx.clock.now();
  const weekday = new Date(now).toLocaleDateString('en', { weekday: 'long' });
  const threads = otherThreads(ctx, thread).map(({ kind, state, title }) => element('thread', { kind, state }, title));
  const shared = workingMemory(ctx).map(({ key, value }) => element('entry', { key }, preview(value, 300)));
  return [
    element('today', { project: thread.scope }, `${weekday} ${isoDay(now, localUtcOffset(now))}`),
    section('other-threads', within(tokens / 2, threads)),
    section('working-memory', within(tokens / 2, shared)),
  ].filter(Boolean);
}
