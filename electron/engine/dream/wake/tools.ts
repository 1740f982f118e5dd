import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { Id, MemoryText } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import { type AgentTool, defineTool } from '../../agent/index.ts';
import { approvedByUserAfter, BOOKKEEPING, findingOn, recordFinding } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { advise, isLink, type NewAdvice } from '../../review/index.ts';

const DECISIONS = { accept: 'approve', edit: 'approve', reject: 'reject', leave: 'leave' } as const;

/** A reviewer that does not say leaves the extractor's finding as it is. With neither, there is doubt. */
function keepFinding(ctx: Context, id: string, mayConflict: boolean | null): void {
  if (mayConflict === null && findingOn(ctx, id)) return;
  const doubt = mayConflict ?? approvedByUserAfter(ctx, BOOKKEEPING, 0, 1).length > 0;
  recordFinding(ctx, { id, mayConflict: doubt, standing: false });
}

/** They exist only here, and reach only the proposals under review. What a verdict then does is the gate's to say. */
export function verdictTools(batch: readonly Proposal[]): AgentTool[] {
  function give(
    ctx: Context,
    id: string,
    isEdge: boolean,
    advice: NewAdvice,
    mayConflict: boolean | null = null,
  ): string {
    const shown = batch.find((proposal) => proposal.id === id && isLink(proposal.change) === isEdge);
    if (!shown) {
      throw new ReverieError('not-found', `${id} is not ${isEdge ? 'an edge' : 'a proposal'} under review.`);
    }
    if (!isEdge) keepFinding(ctx, id, advice.decision === 'approve' && mayConflict);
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
        mayConflict: z
          .boolean()
          .nullable()
          .catch(null)
          .describe('Whether it and a current memory might not both hold. In doubt, true.'),
        text: z.string().optional().describe('With edit: the corrected wording'),
      }),
      detail: ({ id }) => id,
      run:
        ({ ctx }, { id, verdict, reason, mayConflict, text = '' }) =>
        () =>
          give(
            ctx,
            id,
            false,
            {
              decision: DECISIONS[verdict],
              reason,
              edit: verdict === 'edit' ? { text } : undefined,
            },
            mayConflict,
          ),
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
