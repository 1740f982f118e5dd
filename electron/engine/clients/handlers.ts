import { setTimeout } from 'node:timers/promises';
import type { clientsMethods, Session } from '#shared/api/clients.ts';
import { projectOf } from '#shared/project.ts';
import { afterTurn } from '../capture/index.ts';
import { takeInTranscript } from '../imports/index.ts';
import { type Context, type Feature, preview } from '../kernel/index.ts';
import { settleRetries, takeNote } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { updateThread } from '../threads/index.ts';
import { openingBriefing, promptBriefing, retrySubject } from './briefing.ts';
import { proposeFromOutside, proposePrune } from './proposals.ts';

/** A cold embedding model goes on loading for the next prompt, and this one gets its answer by words. */
const EMBEDDING_PATIENCE_MS = 700;

async function briefPrompt(ctx: Context, session: Session & { prompt: string }): Promise<string> {
  const patience = setTimeout(EMBEDDING_PATIENCE_MS, null, { ref: false });
  const text =
    (await Promise.race([promptBriefing(ctx, session, false), patience])) ?? (await promptBriefing(ctx, session, true));
  // After the answer has gone, since a wake may write.
  setImmediate(() => ctx.wake());
  return text;
}

export const clientsFeature: Feature<typeof clientsMethods> = {
  handlers: {
    'clients.wake'(ctx) {
      ctx.wake();
      return null;
    },
    'clients.propose': proposeFromOutside,
    'clients.proposePrune': proposePrune,
    'hooks.start': openingBriefing,
    'hooks.prompt': briefPrompt,
    'hooks.tool'(ctx, call) {
      const subject = retrySubject(call);
      if (call.error === null) {
        settleRetries(ctx, subject);
        return null;
      }
      // Masked before it is shortened, so that no secret survives as a fragment.
      const [detail, error] = [preview(safeToStore(call.detail), 160), preview(safeToStore(call.error), 400)];
      takeNote(ctx, {
        type: 'retry',
        origin: 'hook',
        scope: projectOf(call.cwd),
        subject,
        text: `${call.tool} failed${detail && ` on "${detail}"`}: ${error}`,
      });
      return null;
    },
    async 'hooks.transcript'(ctx, { sessionId, path, ended }, { signal }) {
      const { threadId, added } = await takeInTranscript(ctx, path, { signal });
      if (threadId === null) return { added: 0 };
      ctx.store.transaction(() => {
        ctx.store.run('INSERT OR REPLACE INTO client_session VALUES (?, ?)', sessionId, threadId);
        if (added.length > 0) afterTurn(ctx, threadId);
        if (ended) updateThread(ctx, threadId, { closedAt: ctx.clock.now() });
      });
      return { added: added.length };
    },
  },
};
