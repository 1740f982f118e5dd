import { setTimeout } from 'node:timers/promises';
import { type clientsMethods, type Session, titleOfClient } from '#shared/api/clients.ts';
import { SECOND } from '#shared/time.ts';
import { type Audience, chooseGrant, recipientsOf } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { startJob } from '../threads/index.ts';
import { openingBriefing, promptBriefing } from './briefing.ts';
import { debrief, DEBRIEF_JOB, queueDebriefs } from './debrief.ts';
import { noteFailure, noteSuccess } from './failures.ts';
import { answerSuggestion, clientNamed, fileReceipts, previewGrant, readLog } from './grants.ts';
import { proposeFromOutside, proposePrune } from './proposals.ts';
import { emptyInbox, hasTranscriptsWaiting, takeInSession } from './transcripts.ts';

/** A cold embedding model goes on loading for the next prompt, and this one gets its answer by words. */
const EMBEDDING_PATIENCE_MS = 700;
const INBOX_JOB = { job: 'inbox', title: 'Taking in transcripts' };

async function briefPrompt(ctx: Context, audience: Audience, session: Session & { prompt: string }): Promise<string> {
  const patience = setTimeout(EMBEDDING_PATIENCE_MS, null, { ref: false });
  const text =
    (await Promise.race([promptBriefing(ctx, audience, session, false), patience])) ??
    (await promptBriefing(ctx, audience, session, true));
  // After the answer has gone, since a wake may write.
  setImmediate(() => ctx.wake());
  return text;
}

export const clientsFeature: Feature<typeof clientsMethods> = {
  handlers: {
    'clients.grant'(ctx, { client: name, grant }) {
      const client = clientNamed(ctx, name);
      chooseGrant(ctx, client, grant);
      return { client, grant };
    },
    'clients.preview': previewGrant,
    'clients.log': readLog,
    'clients.whoHad'(ctx, { id }) {
      fileReceipts(ctx);
      return recipientsOf(ctx, id).map((recipient) => ({ ...recipient, title: titleOfClient(recipient.client) }));
    },
    'clients.answerSuggestion': answerSuggestion,
    'clients.wake'(ctx) {
      ctx.wake();
      return null;
    },
    'clients.propose': proposeFromOutside,
    'clients.proposePrune': (ctx, request, { audience }) => proposePrune(ctx, audience, request),
    'hooks.start': (ctx, session, { audience }) => openingBriefing(ctx, audience, session),
    'hooks.prompt': (ctx, session, { audience }) => briefPrompt(ctx, audience, session),
    async 'hooks.tool'(ctx, { error, ...use }, { audience }) {
      if (error !== null) return (await noteFailure(ctx, audience, use, error)) || null;
      noteSuccess(ctx, audience, use);
      return null;
    },
    async 'hooks.transcript'(ctx, session, call) {
      const taken = await takeInSession(ctx, session, call.signal);
      await emptyInbox(ctx, call);
      // With the app never open, nothing else would.
      fileReceipts(ctx);
      return taken;
    },
  },
  jobs: { [INBOX_JOB.job]: { run: emptyInbox }, [DEBRIEF_JOB.job]: { run: debrief } },
  chores: {
    inbox: {
      everyMs: 15 * SECOND,
      run(ctx) {
        fileReceipts(ctx);
        if (hasTranscriptsWaiting(ctx)) startJob(ctx, INBOX_JOB);
        queueDebriefs(ctx);
      },
    },
  },
};
