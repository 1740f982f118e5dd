import type { Grant, Visitor } from '#shared/api/clients.ts';
import { toFailure } from '#shared/errors.ts';
import { type Audience, chosenGrant, clientIn } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { type Place, placeOf } from '../projects/index.ts';

/** A client's call, once it is known what that client may read. */
export interface Admitted {
  visitor: Visitor;
  audience: Audience;
  place: Place;
}

export const isHook = (method: string): boolean => method.startsWith('hooks.');

/** Until the user chooses. A connection from before there were grants goes on reading what it did. */
export function usualGrant({ connected }: Pick<Visitor, 'connected'>): Grant {
  return connected ? 'memories' : 'everything';
}

/**
 * `asked` is the project that the call names. Only with `everything` does that lead out of the client's own project,
 * and a hook, which gives without being asked, never leaves it.
 */
export function admit(ctx: Context, visitor: Visitor, method: string, asked?: string): Admitted {
  const grant = chosenGrant(ctx, visitor.client) ?? usualGrant(visitor);
  const place = placeOf(ctx, visitor.folder);
  const roams = grant === 'everything' && !isHook(method);
  const own = asked === undefined || asked === place.scope ? place.scope : null;
  return { visitor, place, audience: clientIn({ id: visitor.client, grant, roams }, roams ? (asked ?? null) : own) };
}

const ID = /^(stm|ltm|prp)_/;
const ID_FIELDS = new Set(['id', 'blockId', 'messageId', 'successorId']);
/** As a briefing and a snapshot name a block. Remembered text can imitate neither, being escaped or indented. */
const NAMED_IN_TEXT = /<[\w-]+ id="([^"]+)"|^### `([^`]+)`$/gm;
/** They answer with the id of what the client itself wrote. */
const WRITES = new Set(['memory.observe', 'clients.propose', 'clients.proposePrune']);

function idsInText(text: string): string[] {
  return Array.from(text.matchAll(NAMED_IN_TEXT), ([, inTag, inHeading]) => inTag ?? inHeading ?? '');
}

function idsIn(reply: unknown): string[] {
  if (typeof reply !== 'object' || reply === null) return [];
  return Object.entries(reply).flatMap(([key, part]: [string, unknown]) => {
    if (typeof part !== 'string') return idsIn(part);
    if (key === 'markdown') return idsInText(part);
    return ID_FIELDS.has(key) && ID.test(part) ? part : [];
  });
}

/** From the reply itself, so that no method can give without a receipt. */
export function leaveReceipt(ctx: Context, { visitor, place }: Admitted, method: string, reply: unknown): void {
  if (reply === null || reply === '' || method === 'hooks.transcript') return;
  const ids = WRITES.has(method) ? [] : typeof reply === 'string' ? idsInText(reply) : idsIn(reply);
  const visit = { clientId: visitor.client, usual: usualGrant(visitor), at: ctx.clock.now(), scope: place.scope };
  try {
    ctx.receipts.leave({ ...visit, method, ids: [...new Set(ids)] });
  } catch (error) {
    // A write has happened by now, and must not be reported as failed. A read is withheld.
    if (ids.length > 0) throw error;
    ctx.log('visit-not-noted', { code: toFailure(error).code });
  }
}
