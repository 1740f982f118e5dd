import type { ThreadDetail, ThreadsOverview } from '#shared/api/threads.ts';
import {
  activeSince,
  allWorkingMemory,
  ancestorsOf,
  broadcastsSince,
  childrenOf,
  costOfThreads,
  familyOf,
  getThread,
  queueOfThreads,
  runsSince,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { slowedUntil } from '../models/index.ts';

const MOST = { threads: 500, runs: 2000 } as const;

export function overview(ctx: Context, windowMs: number): ThreadsOverview {
  const at = ctx.clock.now();
  const since = at - windowMs;
  const found = activeSince(ctx, since, MOST.threads);
  const threads = new Map(
    found.flatMap((thread) => [...ancestorsOf(ctx, thread), thread]).map((thread) => [thread.id, thread]),
  );
  const runs = runsSince(ctx, since, MOST.runs);
  return {
    at,
    threads: [...threads.values()].sort((a, b) => a.createdAt - b.createdAt),
    queue: queueOfThreads(ctx, at),
    running: found.filter((thread) => thread.state === 'running').length,
    limit: ctx.settings.get().maxThreads,
    runs: runs.filter((run) => threads.has(run.threadId)).reverse(),
    broadcasts: broadcastsSince(ctx, since),
    workingMemory: allWorkingMemory(ctx, at),
    slowedUntil: slowedUntil(ctx),
  };
}

export async function threadDetail(ctx: Context, id: string): Promise<ThreadDetail> {
  return {
    thread: getThread(ctx, id),
    forks: childrenOf(ctx, id),
    costUsd: costOfThreads(
      ctx,
      familyOf(ctx, id).map((member) => member.id),
    ),
    files: await ctx.workspace.scratch(id).files(),
  };
}
