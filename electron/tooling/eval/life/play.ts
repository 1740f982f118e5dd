import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import { instantOfDay } from '#shared/time.ts';
import { distilCore } from '../../../engine/consolidation/core/distil.ts';
import { fade } from '../../../engine/consolidation/fade.ts';
import { extractFromThread } from '../../../engine/consolidation/index.ts';
import { consolidateConversation } from '../../../engine/consolidation/jobs.ts';
import type { Run } from '../../../engine/kernel/index.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { selectBlocks, selectProposals, selectThreads } from '../../../testing/sql.ts';
import { offsetOf } from '../memory/story.ts';
import { inLockstep } from './lockstep.ts';
import type { Act, Conversation, Life } from './schema.ts';

/** An exchange, and the two messages that it became. */
type Played = Conversation['exchanges'][number] & { messageIds: string[] };

function moveTo(rig: Rig, at: string): void {
  rig.skip(Date.parse(at) - rig.ctx.clock.now());
}

async function talk(rig: Rig, { at, project, incognito, exchanges }: Conversation): Promise<Played[]> {
  moveTo(rig, at);
  const turns = exchanges.flatMap(({ user, assistant }) => [user, assistant]);
  const { thread, messages } = pastConversation(
    rig.ctx,
    turns.map((text) => ({ text, utcOffset: offsetOf(at) })),
    { createdAt: Date.parse(at), scope: project, incognito, title: turns[0] },
  );
  await rig.call('conversations.close', { id: thread.id });
  return exchanges.map((exchange, index) => ({
    ...exchange,
    messageIds: messages.slice(2 * index, 2 * index + 2).map(({ id }) => id),
  }));
}

async function embedAll(rig: Rig): Promise<void> {
  if (rig.models.embedder) await rig.call('recall.embedBacklog', {});
}

/** One round of the model's time: the product's own jobs for core, episodes and knowledge, side by side. */
async function consolidate(rig: Rig, model: LanguageModel): Promise<void> {
  const { ctx } = rig;
  const run = (thread: Thread, signal: AbortSignal): Run => ({
    thread: { ...thread, subjectId: thread.id },
    signal,
    commit: (write) => ctx.store.transaction(write),
  });
  const threads = selectThreads(ctx, `kind = 'conversation' ORDER BY createdAt`);
  await embedAll(rig);
  await inLockstep(rig, model, [
    ...threads.slice(0, 1).map((any) => (signal: AbortSignal) => distilCore(ctx, run(any, signal))),
    // Capture is manual in this store, so the first of these makes only episodes.
    ...threads.map((thread) => (signal: AbortSignal) => consolidateConversation(ctx, run(thread, signal))),
    ...threads.map(
      (thread) => (signal: AbortSignal) => extractFromThread(ctx, run(thread, signal), thread.id, 'background'),
    ),
  ]);
  fade(ctx);
}

const quotes = ({ sources }: Proposal, { messageIds }: Played): boolean =>
  sources.some(({ blockId }) => messageIds.includes(blockId));

const pending = ({ ctx }: Rig): Proposal[] => selectProposals(ctx, `state = 'pending' ORDER BY seq`);

/** A proposal gets the verdict of the last words that it quotes. One that quotes none, as for core, is approved unread. */
async function review(rig: Rig, played: readonly Played[]): Promise<string[]> {
  const lines = [];
  for (const proposal of pending(rig)) {
    const decision = played.findLast((exchange) => quotes(proposal, exchange))?.verdict ?? 'approve';
    if (decision === 'leave') continue;
    const { failed } = await rig.call('proposals.decideMany', { ids: [proposal.id], decision });
    lines.push(
      `${decision} ${proposal.kind}: ${proposal.text}`,
      ...failed.map(({ message }) => `  REFUSED ${message}`),
    );
  }
  return lines;
}

function learntFrom({ ctx }: Rig, { messageIds }: Played): Block[] {
  return selectBlocks(
    ctx,
    `tier = 'ltm' AND status = 'active' AND id IN (SELECT blockId FROM source WHERE sourceId = ?) ORDER BY seq`,
    messageIds[0],
  );
}

async function act(rig: Rig, done: Act, played: readonly Played[]): Promise<unknown> {
  if (done.do === 'remember')
    return rig.call('memory.remember', { text: done.text, validUntil: instantOfDay(done.until ?? '', 'end') });
  const exchange = played.find(({ id }) => id === done.exchange);
  if (!exchange) throw new Error(`No exchange is "${done.exchange}".`);
  if (done.do === 'forget') return rig.call('forget.apply', { target: { kind: 'blocks', ids: exchange.messageIds } });

  for (const { id } of pending(rig).filter((proposal) => quotes(proposal, exchange)))
    await rig.call('proposals.reject', { id });
  const wrong = learntFrom(rig, exchange);
  const edited = done.do === 'correct' ? wrong.shift() : undefined;
  for (const { id } of wrong) await rig.call('memory.prune', { id });
  if (done.do === 'retract') return null;
  const { text } = done;
  return edited ? rig.call('memory.edit', { id: edited.id, text }) : rig.call('memory.remember', { text });
}

/** Plays a life into an empty store, and gives the verdicts. The clock ends at the moment of the questions. */
export async function play(rig: Rig, model: LanguageModel, life: Life): Promise<string[]> {
  const played: Played[] = [];
  const lines: string[] = [];
  for (const { conversations, reviewedAt, acts } of life.chapters) {
    for (const conversation of conversations) played.push(...(await talk(rig, conversation)));
    moveTo(rig, reviewedAt);
    await consolidate(rig, model);
    lines.push(...(await review(rig, played)));
    for (const done of acts) await act(rig, done, played);
  }
  // Core is distilled from the last chapter's verdicts, and what forgetting unmade is summarised again.
  moveTo(rig, life.askedAt);
  await consolidate(rig, model);
  lines.push(...(await review(rig, played)));
  await embedAll(rig);
  return lines;
}
