import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { KnowledgeType, MemoryText, NoteType, type Source } from '#shared/memory.ts';
import { type Change, type Draft, draftOf } from '#shared/proposal.ts';
import { getBlock, messagesBefore } from '../../data/index.ts';
import { takeNote } from '../../memory/index.ts';
import { modelOf } from '../../models/index.ts';
import { type NewProposal, propose, screen } from '../../review/index.ts';
import { findQuote } from '../../text/index.ts';
import { belongingOf, fitsOneProject } from '../projects.ts';
import { proposalNews } from '../turn.ts';
import { Day, dayEdge } from './days.ts';
import { defineTool, type ToolCall } from './tool.ts';

const MESSAGES_SEARCHED_FOR_QUOTE = 200;

/** Only the user's own messages count, so nothing from a file, the web or the model can be quoted into memory. */
export function quotedSource({ ctx, audience, thread }: ToolCall, quote: string): Source {
  const message = messagesBefore(ctx, audience, thread.id, MESSAGES_SEARCHED_FOR_QUOTE).findLast(
    ({ role, text }) => role === 'user' && findQuote(text, quote) !== null,
  );
  if (!message)
    throw new ReverieError(
      'invalid-input',
      'That quote is in no message that the user wrote here. Copy their words exactly.',
    );
  return { blockId: message.id, quote };
}

/** Where a proposal comes from, when the user has asked for it in these words. */
export function askedFor(call: ToolCall, quote: string): Omit<NewProposal, 'change'> {
  return {
    origin: 'asked',
    madeBy: modelOf(call.ctx, call.thread)?.model ?? '',
    threadId: call.thread.id,
    sources: [quotedSource(call, quote)],
    inView: call.turn.givenIds,
  };
}

function changeFor({ ctx, audience }: ToolCall, draft: Draft, replaces: string | undefined): Change {
  if (!replaces) return { kind: 'create', draft };
  const target = getBlock(ctx, audience, replaces);
  if (target.tier !== 'ltm' || target.status !== 'active')
    throw new ReverieError('invalid-input', `${replaces} is not a current long-term memory. Leave "replaces" out.`);
  return {
    kind: 'revise',
    targetId: target.id,
    supersedes: true,
    draft: { ...draft, level: target.level === 'core' ? 'core' : draft.level },
  };
}

export const proposeTool = defineTool({
  name: 'propose_memory',
  description:
    'Propose one long-term memory, when the user asks you to remember something. The user then approves, edits or rejects it.',
  input: z.object({
    text: MemoryText.describe("One statement that stands on its own, in the user's language, with absolute dates"),
    quote: MemoryText.describe("The user's own words that it rests on, copied exactly"),
    type: KnowledgeType.default('fact'),
    everywhere: z.boolean().default(false).describe('In a project: true if it also holds outside the project'),
    until: Day.optional().describe('Its last day, if it is temporary'),
    replaces: z.string().max(200).optional().describe('The id of a long-term memory that this makes out of date'),
  }),
  detail: ({ text }) => text,
  async run(call, { text, quote, type, everywhere, until, replaces }) {
    const { ctx, thread, turn } = call;
    const draft = draftOf({ text, type, scope: everywhere ? null : thread.scope, validUntil: dayEdge(until, 'end') });
    const change = changeFor(call, draft, replaces);
    const reason = 'You asked for it to be remembered.';
    const screened = await screen(ctx, [{ ...askedFor(call, quote), change, reason }]);
    return () => screened.map((candidate) => proposalNews(propose(ctx, candidate), turn)).join('\n');
  },
});

export const noteTool = defineTool({
  name: 'note',
  description:
    'Keep a short-term note of something that you noticed while working, or that went oddly. It fades in days unless it proves useful. Not for facts about the user.',
  input: z.object({ text: MemoryText, type: NoteType.default('observation') }),
  detail: ({ text }) => text,
  run:
    ({ ctx, thread, turn }, note) =>
    () => {
      const sources = turn.askedIds.map((blockId) => ({ blockId, quote: null }));
      const belonging = belongingOf(ctx, thread.id, turn.givenIds);
      if (!fitsOneProject(belonging, thread)) return 'Not noted: this work draws on more than one project.';
      return `Noted as ${takeNote(ctx, { ...note, origin: 'agent', scope: belonging.scope, sources }).id}.`;
    },
});
