import { z } from 'zod';
import { LoopType } from '#shared/api/today.ts';
import type { Block } from '#shared/memory.ts';
import { Draft, draftOf } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import { DAY, factDayIfAny, instantOfDay, isoDay } from '#shared/time.ts';
import {
  BOOKKEEPING,
  CLOSED,
  findLoop,
  hasLoopFrom,
  jobIn,
  loopRows,
  proposalRow,
  proposalSources,
  type ProposedLoop,
  proposedLoops,
} from '../data/index.ts';
import { type Context, element, fitting, preview, section } from '../kernel/index.ts';
import { EVIDENCE, findQuoted, propose, type Provenance, withdraw } from '../review/index.ts';
import { claimDigest, isContentTerm, termsOf } from '../text/index.ts';

/** A part of the extractor's instructions. */
export const LOOPS_INSTRUCTIONS = `Under loops, list what is still left open at the end of the messages, one entry for each thing to be done. Most conversations have none. A loop is not also a memory.
- type: "commitment" if the user firmly says that they will do or must do something; "deadline" if something of theirs is due, expires or closes on a day; "awaited" if somebody else owes them a thing or an answer.
- Leave out wishes, maybes, offers that hang on an "if", habits, jokes, fiction, drafts written for them, other people's tasks, outings and appointments that they only attend, what they are doing right now, what they ask the assistant to do or to remind them of, and what <loops> has already.
- message, quote, private: as for a memory. text: a short line for a to-do list, in the language of the quote, with names and without the date: "Send Ines the draft", "Deposit back from Mr Okafor".
- due: YYYY-MM-DD, counted from the message's day, or null if no day was said. "This week" ends on its Friday, and a month on its last day.
Under closedLoops, give the key of each one in <loops> that the user says is "done" (or has come), or is "dropped". Progress closes nothing. If its day has moved, it is "dropped", and a new loop has the new day.`;

/** Fields of the extractor's reply. One that lacks them, or spoils them, still gives its memories. */
export const LOOP_FIELDS = {
  loops: z
    .array(
      z.object({
        ...EVIDENCE,
        text: z.string(),
        type: LoopType.catch('commitment'),
        due: z.string().nullable().catch(null),
        private: z.boolean().catch(false),
      }),
    )
    .catch([]),
  closedLoops: z.array(z.object({ ...EVIDENCE, loop: z.string(), outcome: z.enum(['done', 'dropped']) })).catch([]),
};
type Reply = z.infer<z.ZodObject<typeof LOOP_FIELDS>>;

/** Longer ago than this, as in most of an imported history, a loop has been settled one way or another. */
const STALE_MS = 30 * DAY;
const SHOWN = { loops: 40, chars: 200 } as const;

type Open = Omit<ProposedLoop, 'dueAt'> & { day: string | null };
/** The user's messages, by the keys that the model answers with. */
type Said = ReadonlyMap<string, Block>;

function openLoops(ctx: Context, thread: Thread): Open[] {
  const proposed = proposedLoops(ctx, jobIn(thread)).map((loop) => ({
    ...loop,
    day: factDayIfAny(loop.dueAt),
  }));
  return [...loopRows(ctx, jobIn(thread), CLOSED.none), ...proposed];
}

/** Gives the loop that it settles, if the model's word for that holds up. */
function close(
  ctx: Context,
  loop: Open,
  closing: Reply['closedLoops'][number],
  said: Said,
  provenance: Provenance,
): string[] {
  const quoted = findQuoted(said, closing);
  // An old conversation, imported late, closes nothing that was opened after it.
  if (!quoted || quoted.message.createdAt < (loop.source?.saidAt ?? -Infinity)) return [];
  const waiting = proposalRow(ctx, BOOKKEEPING, loop.id);
  // One that the user has reworded is theirs to turn down.
  if (waiting?.state === 'pending' && waiting.edits === null) withdraw(ctx, loop.id);
  else if (findLoop(ctx, BOOKKEEPING, loop.id)?.state === 'open')
    propose(ctx, {
      ...provenance,
      change: { kind: 'close-loop', loopId: loop.id, outcome: closing.outcome },
      sources: quoted.sources,
      reason: closing.outcome === 'done' ? 'You said that it is done.' : 'You said that it is off, or has moved.',
      private: loop.private,
    });
  return [loop.id];
}

const REASONS: Record<LoopType, string> = {
  commitment: 'You said that you would do this.',
  deadline: 'You named a deadline.',
  awaited: 'You are waiting for this.',
};

function open(
  ctx: Context,
  found: Reply['loops'][number],
  said: Said,
  known: readonly Open[],
  provenance: Provenance,
): void {
  const quoted = findQuoted(said, found);
  if (!quoted) return;
  const { message, sources } = quoted;
  if (hasLoopFrom(ctx, message.id, sources[0].quote)) return;
  const dueAt = instantOfDay(found.due ?? '', 'end');
  const day = dueAt === null ? null : isoDay(dueAt);
  if (Math.max(dueAt ?? -Infinity, message.createdAt) < ctx.clock.now() - STALE_MS) return;
  const draft = Draft.safeParse(draftOf({ text: found.text, scope: message.scope, validUntil: dueAt })).data;
  if (!draft || known.some((loop) => loop.day === day && claimDigest(loop.text) === claimDigest(draft.text))) return;
  propose(ctx, {
    ...provenance,
    change: { kind: 'loop', type: found.type, draft },
    sources,
    reason: REASONS[found.type],
    private: found.private,
  });
}

export interface LoopReading {
  /** For the prompt: the open loops, those that share most words with the messages first. */
  text: string;
  /** The blocks that those loops have their words from. */
  blockIds: string[];
  /** Takes what the model found to the review queue. It needs a transaction. */
  keep(reply: Reply, said: Said, provenance: Provenance): void;
}

/** The extractor's part in open loops, for one call. */
export function readingLoops(ctx: Context, thread: Thread, messages: readonly Block[], tokens: number): LoopReading {
  const terms = new Set(messages.flatMap(({ text }) => termsOf(text).filter(isContentTerm)));
  const ranked = openLoops(ctx, thread)
    .reverse()
    .map((loop) => ({ loop, shared: terms.intersection(new Set(termsOf(loop.text))).size }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, SHOWN.loops)
    .map(({ loop }, index) => {
      const key = `l${index + 1}`;
      return {
        key,
        loop,
        line: element('loop', { key, type: loop.type, due: loop.day }, preview(loop.text, SHOWN.chars)),
      };
    });
  const shown = fitting(ranked, tokens, ({ line }) => line);
  return {
    text: section(
      'loops',
      shown.map(({ line }) => line),
    ),
    blockIds: shown.flatMap(({ loop }) => proposalSources(ctx, loop.id).map(({ blockId }) => blockId)),
    keep({ loops, closedLoops }, said, provenance) {
      const settled = closedLoops.flatMap((closing) => {
        const loop = shown.find(({ key }) => key === closing.loop)?.loop;
        return loop ? close(ctx, loop, closing, said, provenance) : [];
      });
      const known = loopRows(ctx, jobIn(thread), CLOSED.none).filter(({ id }) => !settled.includes(id));
      for (const found of loops) open(ctx, found, said, known, provenance);
    },
  };
}
