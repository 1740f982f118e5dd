import type { ToolStep } from '#shared/api/chat.ts';
import type { Thread } from '#shared/thread.ts';
import { settleRetries } from '../data/index.ts';
import { clipToTokens, type Context, preview } from '../kernel/index.ts';
import { takeNote } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { belongingOf, fitsOneProject } from './projects.ts';
import type { Turn } from './turn.ts';

/** Steps come with every page of a conversation, so they keep only so much. */
const SHOWN_TOKENS = { input: 1500, output: 750 } as const;

function kept(text: string | undefined, tokens: number): string | undefined {
  return text === undefined ? undefined : clipToTokens(safeToStore(text), tokens);
}

/** A failure is noted, so that a dream can see one recur, until the same tool works. */
function noteFailure(
  ctx: Context,
  thread: Thread,
  turn: Turn,
  { tool, detail }: ToolStep,
  failure: string | null,
): void {
  const subject = `${thread.id}:${tool}`;
  if (failure === null) settleRetries(ctx, ctx.clock.now(), subject);
  else if (!thread.incognito) {
    const belonging = belongingOf(ctx, thread.id, turn.givenIds);
    if (!fitsOneProject(belonging, thread)) return;
    const text = preview(`The tool ${tool} failed${detail && ` on "${detail}"`}: ${failure}`, 500);
    const sources = turn.askedIds.map((blockId) => ({ blockId, quote: null }));
    takeNote(ctx, { type: 'retry', origin: 'agent', text, scope: belonging.scope, sources, subject });
  }
}

/** In place of the `unfinished` step, if there is one: a turn makes one call at a time. */
export function recordStep(
  ctx: Context,
  thread: Thread,
  turn: Turn,
  shown: Omit<ToolStep, 'failed'>,
  failure: string | null,
): void {
  const step = { ...shown, failed: failure !== null };
  turn.steps = turn.steps.filter(({ unfinished }) => !unfinished);
  if (shown.input === undefined) {
    turn.steps.push(step);
    noteFailure(ctx, thread, turn, step, failure);
    return;
  }
  // It ran code, or another program. What those say when they fail must not reach memory, so there is no note.
  turn.steps.push({
    ...step,
    input: kept(shown.input, SHOWN_TOKENS.input),
    output: kept(shown.output ?? failure ?? undefined, SHOWN_TOKENS.output),
  });
}
