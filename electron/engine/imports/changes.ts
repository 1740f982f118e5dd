import type { ReadOptions } from '#shared/api/imports.ts';
import type { Block } from '#shared/memory.ts';
import {
  BOOKKEEPING,
  getBlock,
  type Keyed,
  memoriesRestingOn,
  noteCopy,
  OWN_CONVERSATION,
  setMessageText,
  setRole,
  setStanding,
  standsOutside,
  threadOfConversation,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { Destination } from './destination.ts';
import { knownOf } from './ledger.ts';
import type { Stretch } from './reading/batches.ts';
import type { FoundMessage } from './reading/found.ts';
import { prepared } from './reading/prepared.ts';
import { mendAround, proposePruning, reinstate, retire, withdrawFrom } from './retire.ts';
import type { TakenBack } from './scan.ts';

// What a file says of messages that are in the store already.

interface TakingBack {
  blockId: string;
  conversation: string;
  /** It is in recall, and no fork of the conversation still has it. */
  retires: boolean;
}

export function takingBack(ctx: Context, item: TakenBack): TakingBack | undefined {
  const { id: blockId, threadId, status } = knownOf(ctx, [item]).get(item.key) ?? {};
  if (!blockId) return undefined;
  const conversation = threadOfConversation(ctx, item.from) === threadId ? OWN_CONVERSATION : item.from;
  return { blockId, conversation, retires: status === 'active' && !standsOutside(ctx, { blockId, conversation }) };
}

/** Says whether it retired anything. */
export function takeBack(ctx: Context, item: TakenBack, into: Destination): boolean {
  const taking = takingBack(ctx, item);
  if (!taking) return false;
  setStanding(ctx, taking.blockId, taking.conversation, false);
  if (!taking.retires) return false;
  proposePruning(ctx, retire(ctx, [taking.blockId], into.id), 'Its turn was taken back', into.id);
  into.tally.updated++;
  return true;
}

/** How a stored message differs from its file: the user has said who they are, or a reply was still being written. */
export function changeTo(
  ctx: Context,
  { id, role, bytes }: Keyed,
  message: FoundMessage,
  { betweenPeople }: Stretch,
  { me }: ReadOptions,
): 'role' | 'text' | undefined {
  if (id === null) return undefined;
  if (betweenPeople && me !== undefined && role !== message.role) return 'role';
  if (role !== 'assistant' || Buffer.byteLength(message.text) <= (bytes ?? Infinity)) return undefined;
  return prepared(message).text.startsWith(`${getBlock(ctx, BOOKKEEPING, id).text}\n\n`) ? 'text' : undefined;
}

interface Sighting {
  known: Map<string, Keyed>;
  /** The conversation's own thread, if it has one. */
  threadId: string | undefined;
  /** The file has just taken something back, so it shows another branch, and is no mere older copy. */
  hasSwitched: boolean;
}

export function updateKnown(ctx: Context, stretch: Stretch, sighting: Sighting, into: Destination): void {
  const back: string[] = [];
  const changed: string[] = [];
  for (const message of stretch.messages) {
    const known = sighting.known.get(message.key);
    if (!known?.id) continue;
    const conversation = known.threadId === sighting.threadId ? OWN_CONVERSATION : stretch.key;
    if (conversation !== OWN_CONVERSATION) noteCopy(ctx, known.id, conversation);
    if (known.status === 'unlisted') {
      if (sighting.hasSwitched) setStanding(ctx, known.id, conversation, true);
      if (standsOutside(ctx, { blockId: known.id, conversation: null })) back.push(known.id);
    }
    const change = changeTo(ctx, known, message, stretch, into.options);
    if (change === 'role') setRole(ctx, message.role, known.id);
    if (change === 'text') setMessageText(ctx, prepared(message).text, known.id);
    if (change) changed.push(known.id);
  }
  reinstate(ctx, back);
  into.tally.updated += new Set([...back, ...changed]).size;
  if (changed.length === 0) return;
  if (stretch.betweenPeople) disown(ctx, changed, into.id);
  mendAround(ctx, changed, { learnAgain: stretch.betweenPeople === true });
}

/** What rested on words that turn out to be someone else's is no fact about the user. */
function disown(ctx: Context, ids: readonly string[], importId: string | null): void {
  const isOwn = ({ role }: Block): boolean => role === 'user';
  withdrawFrom(ctx, ids, isOwn, importId);
  proposePruning(ctx, memoriesRestingOn(ctx, BOOKKEEPING, ids), 'Said by someone else', importId, isOwn);
}
