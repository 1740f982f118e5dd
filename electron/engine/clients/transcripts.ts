import type { z } from 'zod';
import { clientsMethods } from '#shared/api/clients.ts';
import { hasCode } from '#shared/errors.ts';
import { SECOND } from '#shared/time.ts';
import { afterTurn } from '../capture/index.ts';
import {
  answerAfter,
  BOOKKEEPING,
  expectMore,
  expectNoMore,
  explainRemedies,
  handoverOf,
  lastMessageBy,
  messageSaying,
  setHandover,
  setSessionThread,
  transcriptsDue,
} from '../data/index.ts';
import { takeInTranscript } from '../imports/index.ts';
import { type Context, type Outcome, parseInput, type Run } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import { placeOf } from '../projects/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { updateThread } from '../threads/index.ts';

const Transcript = clientsMethods['hooks.transcript'].input;
type Transcript = z.output<typeof Transcript>;

/** A client writes its transcript in the background, so a turn's last lines may follow its hook. */
const LAG_MS = 5 * SECOND;
/** What Reverie injected, and the scratch work that precedes a summary. */
const NOT_THE_AGENTS = /<(reverie-memory|analysis)\b[^]*?<\/\1>|<\/?summary>/g;

const sameWords = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** A report or a summary is in no turn of the transcript, so it is kept as the hook gave it. */
function keepAside(ctx: Context, threadId: string, speaker: string, said: string): number {
  const text = said.replace(NOT_THE_AGENTS, '').trim();
  if (text === '' || messageSaying(ctx, BOOKKEEPING, threadId, safeToStore(text))) return 0;
  appendMessage(ctx, { threadId, role: 'assistant', origin: 'hook', speaker, text });
  return 1;
}

/** True if the turn's last words are not in the transcript yet. Until they are, the handover keeps them. */
function noteWhereItStopped(ctx: Context, threadId: string, { sessionId, said }: Transcript): boolean {
  const request = lastMessageBy(ctx, BOOKKEEPING, threadId, 'user');
  if (!request) return false;
  const answer = answerAfter(ctx, BOOKKEEPING, threadId, request.position);
  const kept = handoverOf(ctx, BOOKKEEPING, threadId);
  const lastWords =
    said?.kind === 'answer' ? safeToStore(said.text) : kept?.requestId === request.id ? kept.lateAnswer : null;
  const lags = lastWords !== null && !sameWords(answer?.text ?? '').endsWith(sameWords(lastWords));
  setHandover(ctx, threadId, request.id, lags ? lastWords : null);
  if (answer && !lags && said?.kind !== 'report') explainRemedies(ctx, { sessionId, answerId: answer.id });
  return lags;
}

export async function takeInSession(
  ctx: Context,
  session: Transcript,
  signal: AbortSignal,
): Promise<{ added: number }> {
  const { sessionId, path, cwd, ended, said } = session;
  const { scope, checkout } = placeOf(ctx, cwd);
  const { threadId, added } = await takeInTranscript(ctx, path, { scope, signal });
  await ctx.writable();
  return ctx.store.transaction(() => {
    if (threadId === null) return { added: 0 };
    setSessionThread(ctx, sessionId, threadId);
    const speaker = said?.kind === 'report' ? `${said.by ?? 'a'} subagent` : 'compaction summary';
    const asides = said && said.kind !== 'answer' ? keepAside(ctx, threadId, speaker, said.text) : 0;
    const lags = noteWhereItStopped(ctx, threadId, session);
    if (lags || ended || !said) expectMore(ctx, sessionId, threadId, path, ctx.clock.now() + LAG_MS);
    if (added.length > 0) afterTurn(ctx, threadId);
    // The wake review checks a proposal against the folder of a conversation in its project.
    updateThread(ctx, threadId, { folder: checkout ?? undefined, closedAt: ended ? ctx.clock.now() : undefined });
    return { added: added.length + asides };
  });
}

/** Trying again would mend none of these. */
async function orPassOver(ctx: Context, take: () => Promise<unknown>): Promise<void> {
  try {
    await take();
  } catch (error) {
    if (!hasCode(error, 'invalid-input', 'not-found', 'unknown-format', 'unreadable-file', 'too-large')) throw error;
    ctx.log('transcript-passed-over', { code: error.code });
  }
}

export function hasTranscriptsWaiting(ctx: Context): boolean {
  return ctx.dataFolder.waitingTranscripts().length > 0 || transcriptsDue(ctx, ctx.clock.now()).length > 0;
}

/** Takes in the transcripts whose hooks could not wait, and those that lagged. Taking one in twice adds nothing. */
export async function emptyInbox(ctx: Context, { signal }: Pick<Run, 'signal'>): Promise<Outcome> {
  for (const { file, call } of ctx.dataFolder.waitingTranscripts()) {
    await orPassOver(ctx, () => takeInSession(ctx, parseInput(Transcript, call), signal));
    ctx.dataFolder.remove(file);
  }
  for (const due of transcriptsDue(ctx, ctx.clock.now())) {
    await orPassOver(ctx, () => takeInSession(ctx, due, signal));
    await ctx.writable();
    expectNoMore(ctx, due.sessionId);
  }
  return 'done';
}
