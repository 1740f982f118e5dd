import type { z } from 'zod';
import type { OutsideProposal, Queued } from '#shared/api/clients.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { draftOf } from '#shared/proposal.ts';
import { type Audience, BOOKKEEPING, excerptThreads, getBlock, messageSaying } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import { draftFrom, propose, type Proposed, screen } from '../review/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { createThread } from '../threads/index.ts';

/** As a document, marked with its client: the client says that the user said it, which is not the same. */
function keepExcerpt(ctx: Context, client: string, scope: string | null, text: string): Block {
  return ctx.store.transaction(() => {
    const [existing] = excerptThreads(ctx, client, scope);
    const thread =
      existing ??
      createThread(ctx, {
        kind: 'conversation',
        origin: 'mcp',
        externalId: client,
        scope,
        title: `Excerpts from ${client}`,
      });
    const same = messageSaying(ctx, BOOKKEEPING, thread.id, safeToStore(text));
    return same ?? appendMessage(ctx, { threadId: thread.id, role: 'document', origin: 'mcp', speaker: client, text });
  });
}

function queued(proposed: Proposed | undefined): Queued {
  if (!proposed || proposed.outcome === 'unquoted')
    throw new ReverieError('conflict', 'The excerpt was forgotten before it could be proposed.');
  return proposed;
}

export async function proposeFromOutside(
  ctx: Context,
  { client, excerpt, reason, ...fields }: z.output<typeof OutsideProposal> & { client: string },
): Promise<Queued> {
  const draft = draftOf(fields);
  const source = keepExcerpt(ctx, client, draft.scope, excerpt);
  const screened = await screen(ctx, [
    {
      change: { kind: 'create', draft },
      origin: 'mcp',
      madeBy: client,
      reason,
      sources: [{ blockId: source.id, quote: source.text }],
    },
  ]);
  return queued(screened.map((candidate) => propose(ctx, candidate))[0]);
}

export function proposePrune(
  ctx: Context,
  audience: Audience,
  { id, reason, client }: { id: string; reason?: string; client: string },
): Queued {
  // Refuses a message or an episode, which only the user can remove, by forgetting it.
  draftFrom(getBlock(ctx, audience, id));
  return queued(propose(ctx, { change: { kind: 'prune', targetId: id }, origin: 'mcp', madeBy: client, reason }));
}
