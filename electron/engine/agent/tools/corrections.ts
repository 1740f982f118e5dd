import { z } from 'zod';
import { type ForgetTarget, Phrase } from '#shared/api/forget.ts';
import { ReverieError } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { type Block, Id, MemoryText } from '#shared/memory.ts';
import { type Change, type Draft, draftOf, draftsOf, type Proposal } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { findBlock, getBlock, insertCorrectedWords, memoriesDrawnFrom, proposalRow } from '../../data/index.ts';
import { modelOf } from '../../models/index.ts';
import { draftFrom, findProposals, linkProposals, propose, withdraw } from '../../review/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { findQuote } from '../../text/index.ts';
import { proposalNews } from '../turn.ts';
import { Day, dayEdge } from './days.ts';
import { quotedSource } from './memory.ts';
import { defineTool, type ToolCall } from './tool.ts';

const MOST_FORGOTTEN = 200;

const Correction = z.object({
  id: Id.describe('The memory, unconfirmed claim or message that is wrong'),
  was: z.enum(['mistake', 'change']).describe('mistake: it was never true. change: it was true until now'),
  text: z
    .string()
    .trim()
    .max(LIMITS.memoryChars)
    .optional()
    .describe('The whole statement as it should be. Leave out if nothing takes its place'),
  quote: MemoryText.describe("The user's words that correct it, copied exactly"),
  since: Day.optional().describe('The day of a change, as 2026-05-15, if it was not today'),
  wrong: z.string().max(2000).optional().describe('For a message: its wrong words, copied exactly'),
});
type Correction = z.infer<typeof Correction>;

const REASONS = {
  mistake: 'You said that this was a mistake. It will count as never having been true.',
  change: 'You said that this has changed. What was true before stays as history.',
} as const;

interface Plan {
  change: Change;
  /** What else is written once it is proposed. */
  afterwards?(proposalId: string): void;
}

const invalid = (message: string): ReverieError => new ReverieError('invalid-input', message);

/** A mistake is a new version of the same memory, so no date ever shows the wrong one. A change ends it, and begins another. */
function ofMemory(memory: Block, { was, text }: Correction, changedAt: Instant): Plan {
  const { id: targetId, status, validFrom } = memory;
  if (status !== 'active' && !(status === 'superseded' && was === 'mistake'))
    throw invalid(`${targetId} is no longer believed, so there is nothing to correct.`);
  const had = { ...draftFrom(memory), confidence: null };
  const revise = (draft: Draft, supersedes: boolean): Plan => ({
    change: { kind: 'revise', targetId, draft, supersedes },
  });
  if (was === 'mistake') return text ? revise({ ...had, text }, false) : { change: { kind: 'prune', targetId } };
  if (text) return revise({ ...had, text, validFrom: changedAt, validUntil: null }, true);
  return revise({ ...had, validUntil: Math.max(changedAt, validFrom ?? -Infinity) }, false);
}

function newClaim(had: Draft, { was, text }: Correction, changedAt: Instant): Draft {
  if (!text) throw invalid('That is not an approved memory. Give "text", saying what is true instead.');
  return { ...had, text, confidence: null, ...(was === 'change' && { validFrom: changedAt, validUntil: null }) };
}

function ofProposal({ ctx }: ToolCall, old: Proposal, correction: Correction, changedAt: Instant): Plan {
  const [had] = draftsOf(old);
  if (old.state !== 'pending' || !had) throw invalid(`${old.id} is not a claim that awaits review.`);
  const draft = newClaim(had, correction, changedAt);
  return {
    change: old.change.kind === 'revise' ? { ...old.change, draft } : { kind: 'create', draft },
    afterwards(id) {
      if (id === old.id) return;
      linkProposals(ctx, id, old.id, 'supersedes', null);
      // Approved by an oversight, it would go down as having once been true. What the user has edited is theirs to reject.
      if (correction.was === 'mistake' && old.edits === null) withdraw(ctx, old.id);
    },
  };
}

function ofMessage({ ctx, audience }: ToolCall, message: Block, correction: Correction, changedAt: Instant): Plan {
  const wrong = findQuote(message.text, correction.wrong ?? '');
  if (wrong === null) throw invalid(`Give "wrong": the words of ${message.id} that are wrong, copied exactly.`);
  const memory = memoriesDrawnFrom(ctx, audience, { id: message.id }).find(
    ({ status, quote }) => status === 'active' && quote !== null && (quote.includes(wrong) || wrong.includes(quote)),
  );
  if (memory) throw invalid(`Those words are remembered as ${memory.id}: "${memory.text}". Correct that instead.`);
  const place = { blockId: message.id, start: message.text.indexOf(wrong), length: wrong.length };
  const draft = newClaim(draftOf({ text: wrong, scope: message.scope }), correction, changedAt);
  return {
    change: { kind: 'create', draft },
    afterwards: (proposalId) => void insertCorrectedWords(ctx, { ...place, proposalId }),
  };
}

function planFor(call: ToolCall, correction: Correction): Plan {
  const { ctx, audience } = call;
  const changedAt = dayEdge(correction.since, 'start') ?? ctx.clock.now();
  const [proposal] = proposalRow(ctx, audience, correction.id) ? findProposals(ctx, audience, [correction.id]) : [];
  // It may have been approved since the model was given it.
  const approved = proposal?.state === 'approved' ? findBlock(ctx, audience, proposal.blockIds[0] ?? '') : undefined;
  if (proposal && !approved) return ofProposal(call, proposal, correction, changedAt);
  const block = approved ?? getBlock(ctx, audience, correction.id);
  if (block.level === 'episode')
    throw invalid(`${block.id} is a summary. Inspect it, and correct the message behind it.`);
  return block.level === 'message'
    ? ofMessage(call, block, correction, changedAt)
    : ofMemory(block, correction, changedAt);
}

export const correctTool = defineTool({
  name: 'correct_memory',
  description: 'Propose a correction, when the user says that something you know is wrong or has changed.',
  input: Correction,
  detail: ({ was, text, id }) => `${was}: ${text ?? id}`,
  run: (call, correction) => () => {
    const { ctx, thread, turn } = call;
    const plan = planFor(call, correction);
    // Not screened for repeats by meaning: a correction is very like what it corrects.
    const proposed = propose(ctx, {
      change: plan.change,
      origin: 'asked',
      madeBy: modelOf(ctx, thread)?.model ?? '',
      threadId: thread.id,
      sources: [quotedSource(call, correction.quote)],
      reason: REASONS[correction.was],
    });
    if (proposed.outcome !== 'proposed' && proposed.outcome !== 'pending') return proposalNews(proposed, turn);
    plan.afterwards?.(proposed.id);
    turn.proposalIds.push(proposed.id);
    return 'The correction is shown to the user, and takes effect once they approve it.';
  },
});

function targetOf({ ctx, audience, turn }: ToolCall, ids: readonly string[], phrase: string): ForgetTarget {
  if (ids.length > 0 === (phrase !== '')) throw invalid('Give either "ids" or "phrase".');
  if (phrase) {
    if (!Phrase.safeParse(phrase).success) throw invalid('A phrase needs at least two characters.');
    return { kind: 'phrase', text: safeToStore(phrase) };
  }
  const earlier = turn.toForget?.kind === 'blocks' ? turn.toForget.ids : [];
  // The request to forget something names it too.
  const named = [...earlier, ...ids.map((id) => getBlock(ctx, audience, id).id), ...turn.askedIds];
  return { kind: 'blocks', ids: [...new Set(named)] };
}

export const forgetTool = defineTool({
  name: 'forget',
  description:
    'When the user asks you to forget something, show them a preview of what would be destroyed. Only they can confirm it.',
  input: z.object({
    phrase: z.string().trim().max(200).optional().describe('A name or word: all that contains it would go'),
    ids: z.array(Id).max(MOST_FORGOTTEN).optional().describe('Or the memories and messages, as found by recall'),
  }),
  detail: ({ phrase, ids = [] }) => (ids.length > 0 ? ids.join(', ') : (phrase ?? '')),
  run:
    (call, { ids = [], phrase = '' }) =>
    () => {
      const target = targetOf(call, ids, phrase);
      const { toForget } = call.turn;
      if (toForget && (toForget.kind === 'phrase' || target.kind === 'phrase'))
        throw invalid('This answer offers a preview already. Offer the rest once the user has decided on it.');
      call.turn.toForget = target;
      return 'The preview is shown with your answer. Nothing is forgotten until the user confirms it.';
    },
});
