import type { z } from 'zod';
import type { OutsideProposal, Queued } from '#shared/api/clients.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { type Draft, draftOf } from '#shared/proposal.ts';
import {
  type Audience,
  BOOKKEEPING,
  excerptThreads,
  getBlock,
  hasBlock,
  messageSaying,
  proposalRow,
} from '../data/index.ts';
import { type Call, type Context, newId } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import { draftFrom, propose, type Proposed, screen } from '../review/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { createThread, updateThread } from '../threads/index.ts';

/** As a document, marked with its client: the client says that the user said it, which is not the same. */
function keepExcerpt(ctx: Context, client: string, scope: string | null, text: string, place: Call['place']): Block {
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
    // The wake review checks a proposal against the folder of the conversation that it came from.
    if (place?.checkout && place.scope === scope) updateThread(ctx, thread.id, { folder: place.checkout });
    const same = messageSaying(ctx, BOOKKEEPING, thread.id, safeToStore(text));
    return (
      same ??
      appendMessage(ctx, {
        threadId: thread.id,
        role: 'document',
        origin: 'mcp',
        speaker: client,
        madeBy: client,
        text,
      })
    );
  });
}

/** An excerpt is recalled without a verdict, so a client that is kept to its project can leave one nowhere else. */
function scopeOfExcerpt({ scope }: Draft, { audience, place }: Call): string | null {
  if (audience.client?.roams === false) return place?.scope ?? null;
  return scope ?? (place?.checkout ? place.scope : null);
}

/** The repeat of something that the client may not see answers as a new proposal does, under an id that names nothing. */
function queued(ctx: Context, audience: Audience, proposed: Proposed | undefined): Queued {
  if (!proposed || proposed.outcome === 'unquoted')
    throw new ReverieError('conflict', 'The excerpt was forgotten before it could be proposed.');
  const { outcome, id } = proposed;
  const mayKnow = outcome === 'proposed' || hasBlock(ctx, audience, id) || proposalRow(ctx, audience, id);
  return mayKnow ? proposed : { outcome: 'proposed', id: newId(ctx.random, 'prp') };
}

export async function proposeFromOutside(
  ctx: Context,
  { client, excerpt, reason, ...fields }: z.output<typeof OutsideProposal> & { client: string },
  call: Call,
): Promise<Queued> {
  const draft = draftOf(fields);
  const source = keepExcerpt(ctx, client, scopeOfExcerpt(draft, call), excerpt, call.place);
  const screened = await screen(ctx, [
    {
      change: { kind: 'create', draft },
      origin: 'mcp',
      madeBy: client,
      reason,
      sources: [{ blockId: source.id, quote: source.text }],
    },
  ]);
  return queued(ctx, call.audience, screened.map((candidate) => propose(ctx, candidate))[0]);
}

export function proposePrune(
  ctx: Context,
  audience: Audience,
  { id, reason, client }: { id: string; reason?: string; client: string },
): Queued {
  // Refuses a message or an episode, which only the user can remove, by forgetting it.
  draftFrom(getBlock(ctx, audience, id));
  return queued(
    ctx,
    audience,
    propose(ctx, { change: { kind: 'prune', targetId: id }, origin: 'mcp', madeBy: client, reason }),
  );
}
