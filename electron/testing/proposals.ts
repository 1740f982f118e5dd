import { type Change, type Draft, draftOf } from '#shared/proposal.ts';
import type { Context } from '../engine/kernel/index.ts';
import { type NewProposal, propose } from '../engine/review/index.ts';
import { pastConversation } from './builders.ts';

export function creating(text: string, fields: Partial<Draft> = {}): Change {
  return { kind: 'create', draft: draftOf({ text, ...fields }) };
}

export function replacing(targetId: string, text: string): Change {
  return { kind: 'revise', targetId, draft: draftOf({ text }), supersedes: true };
}

/** What a model might propose from a conversation that has just ended, in which the user said those very words. */
export function candidate(ctx: Context, change: Change, fields: Partial<NewProposal> = {}): NewProposal {
  const said = 'draft' in change ? change.draft.text : 'Something else.';
  const { thread, messages } = pastConversation(ctx, [said]);
  const sources = messages.map(({ id, text }) => ({ blockId: id, quote: text }));
  return { change, origin: 'background', madeBy: 'scripted', threadId: thread.id, sources, ...fields };
}

/** Queues a candidate, and gives its id. */
export function queued(ctx: Context, change: Change, fields: Partial<NewProposal> = {}): string {
  const proposed = propose(ctx, candidate(ctx, change, fields));
  if (proposed.outcome !== 'proposed') throw new Error(`It was not queued: ${proposed.outcome}.`);
  return proposed.id;
}
