import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { Id, MemoryText } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import { type AgentTool, defineTool } from '../../agent/index.ts';
import type { Context } from '../../kernel/index.ts';
import { advise, isLink, type NewAdvice } from '../../review/index.ts';

const DECISIONS = { accept: 'approve', edit: 'approve', reject: 'reject', leave: 'leave' } as const;

/** They exist only here, and reach only the proposals under review. What a verdict then does is the gate's to say. */
export function verdictTools(batch: readonly Proposal[]): AgentTool[] {
  function give(ctx: Context, id: string, isEdge: boolean, advice: NewAdvice): string {
    const shown = batch.find((proposal) => proposal.id === id && isLink(proposal.change) === isEdge);
    if (!shown) {
      throw new ReverieError('not-found', `${id} is not ${isEdge ? 'an edge' : 'a proposal'} under review.`);
    }
    return { applied: 'Applied.', advised: 'Kept as advice.', left: 'Left for the person.' }[
      advise(ctx, id, { ...advice, seen: shown.version }).outcome
    ];
  }
  return [
    defineTool({
      name: 'dream_bucket_verdict',
      description: 'Give your verdict on one proposed memory.',
      input: z.object({
        id: Id,
        verdict: z.enum(['accept', 'edit', 'reject', 'leave']),
        reason: MemoryText,
        text: z.string().optional().describe('With edit: the corrected wording'),
      }),
      detail: ({ id }) => id,
      run:
        ({ ctx }, { id, verdict, reason, text = '' }) =>
        () =>
          give(ctx, id, false, {
            decision: DECISIONS[verdict],
            reason,
            edit: verdict === 'edit' ? { text } : undefined,
          }),
    }),
    defineTool({
      name: 'wake_edge_triage',
      description: 'Give your verdict on one proposed edge.',
      input: z.object({ id: Id, verdict: z.enum(['accept', 'reject', 'leave']), reason: MemoryText }),
      detail: ({ id }) => id,
      run:
        ({ ctx }, { id, verdict, reason }) =>
        () =>
          give(ctx, id, true, { decision: DECISIONS[verdict], reason }),
    }),
  ];
}
