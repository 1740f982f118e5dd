import type { Answer } from '#shared/api/chat.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { withFiles } from '../attachments/index.ts';
import { saveWords, writeUnlessBusy } from '../data/index.ts';
import type { Context, Run } from '../kernel/index.ts';
import { callModel, textOf } from '../models/index.ts';
import type { ModelInfo, ModelReply } from '../ports/language-model.ts';
import { safeToStore } from '../secrets/index.ts';
import { assertForkMaySpend } from './forks/start.ts';
import { specOf } from './outside/call.ts';
import { replyTokens } from './prompt/budget.ts';
import { replyShown, showPartialReply } from './stream.ts';
import { toolsNamed } from './tools/index.ts';
import type { Turn } from './turn.ts';

function joined(earlier: string, next: string): string {
  return earlier && next ? `${earlier}\n\n${next}` : earlier || next;
}

function pagesCited({ content }: ModelReply): string {
  const pages = new Set(content.flatMap((part) => (part.type === 'opaque' ? (part.pages ?? []) : [])));
  return pages.size === 0 ? '' : `From the web: ${Array.from(pages, (page) => `<${new URL(page).href}>`).join(', ')}`;
}

function assertUsable(reply: ModelReply, turn: Turn): void {
  if (reply.stop === 'refused')
    throw new ReverieError(
      'request-refused',
      `The model declined to answer. ${reply.stopDetail ?? 'Try other words.'}`,
    );
  const silent =
    reply.stop !== 'tool-use' &&
    reply.stop !== 'paused' &&
    (turn.text + textOf(reply)).trim() === '' &&
    turn.steps.length === 0;
  if (reply.stop === 'window-full' && silent)
    throw new ReverieError('prompt-too-long', "This is more than the model's window holds. Start a new conversation.");
  if (reply.stop === 'invalid' || silent)
    throw new ReverieError('bad-reply', 'The model gave no usable reply. Try again.');
}

/** Saves what is on screen now and then, for another process to show, and for the next run if this one is killed. */
function wordSaver(ctx: Context, { thread, commit }: Run): () => void {
  let saved = replyShown(ctx, thread.id);
  return () => {
    const shown = replyShown(ctx, thread.id);
    if (shown === undefined || shown === saved) return;
    try {
      if (writeUnlessBusy(ctx, 0, () => commit(() => saveWords(ctx, safeToStore(shown), thread.id)))) saved = shown;
    } catch (error) {
      // The run has lost its thread, and is about to be stopped.
      if (!hasCode(error, 'cancelled')) throw error;
    }
  };
}

/** One streamed call. The reply is not yet part of the turn. */
export async function askForReply(ctx: Context, run: Run, turn: Turn, model: ModelInfo): Promise<ModelReply> {
  const { thread, signal } = run;
  if (thread.kind === 'fork') assertForkMaySpend(ctx, thread);
  let streamed = '';
  const onText = (delta: string): void => {
    streamed += delta;
    if (!signal.aborted) showPartialReply(ctx, thread.id, joined(turn.text, streamed), turn.givenIds);
  };
  const { system, web, messages } = turn;
  const reply = await callModel(
    ctx,
    {
      role: 'chat',
      purpose: thread.kind === 'fork' ? 'fork' : 'chat',
      system,
      messages: withFiles(ctx, thread.id, messages),
      web,
      tools: [...toolsNamed(turn.tools), ...(turn.outside ?? []).map(specOf)],
      maxTokens: replyTokens(model.contextTokens),
    },
    { thread, signal, onText, onTick: wordSaver(ctx, run) },
  );
  assertUsable(reply, turn);
  return reply;
}

/** Adds a reply's words and steps to its turn, and gives how the turn ends; null if it goes on. */
export function absorb(turn: Turn, reply: ModelReply): Answer['ending'] | null {
  turn.text = joined(joined(turn.text, textOf(reply)), pagesCited(reply));

  for (const part of reply.content)
    if (part.type === 'opaque' && part.step) turn.steps.push({ ...part.step, failed: false });
  if (reply.stop === 'tool-use' || reply.stop === 'paused') return null;
  return reply.stop === 'end' ? 'complete' : 'cut-off';
}
