import type { chatMethods } from '#shared/api/chat.ts';
import type { threadsMethods } from '#shared/api/threads.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { DAY, HOUR, SECOND } from '#shared/time.ts';
import { dropBroadcastsBefore, dropExpiredWorking, dropRunsBefore, getThread } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { hurryThread } from '../threads/index.ts';
import { chatHandlers } from './conversations/handlers.ts';
import { eraseAbandoned, eraseOwn } from './conversations/incognito.ts';
import { cancel } from './conversations/interrupt.ts';
import { retry } from './conversations/redo.ts';
import { overview, threadDetail } from './overview.ts';

const TIMELINE_KEPT_MS = 30 * DAY;

function retryThread(ctx: Context, id: string): Thread {
  const { kind } = getThread(ctx, id);
  if (kind === 'job') return hurryThread(ctx, id);
  if (kind === 'fork')
    throw new ReverieError('invalid-input', 'A fork reports once. Ask its conversation to try that part again.');
  retry(ctx, id);
  return getThread(ctx, id);
}

function sweep(ctx: Context): void {
  dropExpiredWorking(ctx, ctx.clock.now());
  dropRunsBefore(ctx, ctx.clock.now() - TIMELINE_KEPT_MS);
  dropBroadcastsBefore(ctx, ctx.clock.now() - TIMELINE_KEPT_MS);
}

export const agentFeature: Feature<typeof chatMethods & typeof threadsMethods> = {
  handlers: {
    ...chatHandlers,
    'threads.overview': (ctx, { windowMs }) => overview(ctx, windowMs),
    'threads.show': (ctx, { id }) => threadDetail(ctx, id),
    'threads.readFile': async (ctx, { id, name }) => ({
      text: await ctx.workspace.scratch(getThread(ctx, id).id).read(name),
    }),
    'threads.cancel': (ctx, { id }) => cancel(ctx, id),
    'threads.retry': (ctx, { id }) => retryThread(ctx, id),
  },
  close: eraseOwn,
  chores: {
    'sweep-threads': { everyMs: HOUR, run: sweep },
    'erase-incognito': { everyMs: 15 * SECOND, run: eraseAbandoned },
  },
};
