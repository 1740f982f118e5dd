import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { clientsMethods, type Session } from '#shared/api/clients.ts';
import { hasCode } from '#shared/errors.ts';
import { projectOf } from '#shared/project.ts';
import { SECOND } from '#shared/time.ts';
import { afterTurn } from '../capture/index.ts';
import { callerIn, setSessionThread, settleRetries } from '../data/index.ts';
import { takeInTranscript } from '../imports/index.ts';
import { type Context, type Feature, type Outcome, parseInput, preview, type Run } from '../kernel/index.ts';
import { takeNote } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { startJob, updateThread } from '../threads/index.ts';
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

const Transcript = clientsMethods['hooks.transcript'].input;
const INBOX_JOB = { job: 'inbox', title: 'Taking in transcripts' };

async function takeInSession(
  ctx: Context,
  { sessionId, path, ended }: z.output<typeof Transcript>,
  signal: AbortSignal,
): Promise<{ added: number }> {
  const { threadId, added } = await takeInTranscript(ctx, path, { signal });
  if (threadId === null) return { added: 0 };
  await ctx.writable();
  ctx.store.transaction(() => {
    setSessionThread(ctx, sessionId, threadId);
    if (added.length > 0) afterTurn(ctx, threadId);
    if (ended) updateThread(ctx, threadId, { closedAt: ctx.clock.now() });
  });
  return { added: added.length };
}

/** Takes in the transcripts whose hooks could not wait. Taking one in twice adds nothing. */
async function emptyInbox(ctx: Context, { signal }: Pick<Run, 'signal'>): Promise<Outcome> {
  for (const { file, call } of ctx.dataFolder.waitingTranscripts()) {
    try {
      await takeInSession(ctx, parseInput(Transcript, call), signal);
    } catch (error) {
      // Trying again would mend none of these.
      if (!hasCode(error, 'invalid-input', 'not-found', 'unknown-format', 'unreadable-file', 'too-large')) throw error;
      ctx.log('transcript-passed-over', { code: error.code });
    }
    ctx.dataFolder.remove(file);
  }
  return 'done';
}

export const clientsFeature: Feature<typeof clientsMethods> = {
  handlers: {
    'clients.wake'(ctx) {
      ctx.wake();
      return null;
    },
    'clients.propose': proposeFromOutside,
    'clients.proposePrune': (ctx, request, { caller }) => proposePrune(ctx, callerIn(caller), request),
    'hooks.start': openingBriefing,
    'hooks.prompt': briefPrompt,
    'hooks.tool'(ctx, call) {
      const subject = retrySubject(call);
      if (call.error === null) {
        settleRetries(ctx, ctx.clock.now(), subject);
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
    async 'hooks.transcript'(ctx, session, call) {
      const taken = await takeInSession(ctx, session, call.signal);
      await emptyInbox(ctx, call);
      return taken;
    },
  },
  jobs: { [INBOX_JOB.job]: { run: emptyInbox } },
  chores: {
    inbox: {
      everyMs: 15 * SECOND,
      run: (ctx) => {
        if (ctx.dataFolder.waitingTranscripts().length > 0) startJob(ctx, INBOX_JOB);
      },
    },
  },
};
