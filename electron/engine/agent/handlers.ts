import type { chatMethods } from '#shared/api/chat.ts';
import type { threadsMethods } from '#shared/api/threads.ts';
import type { Thread } from '#shared/thread.ts';
import { DAY, HOUR, SECOND } from '#shared/time.ts';
import { dropBroadcastsBefore, dropExpiredWorking, dropRunsBefore, expireWorkingBy, getThread } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { hurryThread } from '../threads/index.ts';
import { chatHandlers } from './conversations/handlers.ts';
import { eraseAbandoned, eraseOwn } from './conversations/incognito.ts';
import { cancel } from './conversations/interrupt.ts';
import { retry } from './conversations/redo.ts';
import { TITLE_JOB, titleJob } from './conversations/titles.ts';
import { overview, threadDetail } from './overview.ts';

const TIMELINE_KEPT_MS = 30 * DAY;
/** The newest are spared whatever their age, so that a clock which runs ahead for a while sweeps nothing that is in use. */
const SPARED = { runs: 2000, broadcasts: 200, entries: 200 } as const;

function retryThread(ctx: Context, id: string): Thread {
  return ctx.store.transaction(() => {
    const thread = getThread(ctx, id);
    if (thread.kind === 'job') return hurryThread(ctx, id);
    retry(ctx, thread);
    return getThread(ctx, id);
  });
}

function sweep(ctx: Context): void {
  const now = ctx.clock.now();
  dropExpiredWorking(ctx, now, SPARED.entries);
  expireWorkingBy(ctx, { latest: now + DAY });
  dropRunsBefore(ctx, now - TIMELINE_KEPT_MS, SPARED.runs);
  dropBroadcastsBefore(ctx, now - TIMELINE_KEPT_MS, SPARED.broadcasts);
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
  jobs: { [TITLE_JOB]: titleJob },
  close: eraseOwn,
  chores: {
    'sweep-threads': { everyMs: HOUR, run: sweep },
    'erase-incognito': { everyMs: 15 * SECOND, run: eraseAbandoned },
  },
};
