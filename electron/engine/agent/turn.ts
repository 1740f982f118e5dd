import type { ToolStep } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { BOOKKEEPING, type StoredAnswer, turnState, unansweredIn, updateTurn } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import type { Exchange } from '../models/index.ts';
import type { Proposed } from '../review/index.ts';
import type { Picture } from './outside/media.ts';
import type { OutsideTool } from './outside/offer.ts';

/** What a reply has gathered so far. */
export interface Gathered extends Omit<StoredAnswer, 'ending'> {
  text: string;
}

/** A reply in the making. All but its exchange with the model is frozen. */
export interface Turn extends Gathered, Exchange {
  system: string;
  tools: string[];
  web: boolean;
  broadcasts: number;
  setbacks: number;
  /** The forks of the answer that it is a new version of. They are not run again. */
  inheritedIds?: string[];
  /** Those of its `tools` that belong to other programs. */
  outside?: OutsideTool[];
  /** From results that the model has yet to be handed. */
  pictures?: Picture[];
}

export function nothingGathered(askedIds: string[]): Gathered {
  return {
    askedIds,
    text: '',
    steps: [],
    givenIds: [],
    proposalIds: [],
    forkIds: [],
    lexicalOnly: false,
    standingCount: 0,
    toForget: null,
  };
}

/** The calls that went to another program. Whatever becomes of a reply, the user must still see those. */
export function callsSent({ steps = [] }: Partial<Pick<Gathered, 'steps'>> = {}): ToolStep[] {
  return steps.filter(({ server, declined }) => server !== undefined && !declined);
}

export function loadTurn(ctx: Context, threadId: string): Turn | undefined {
  const state = turnState(ctx, threadId);
  // One that an earlier version began lacks the newer fields.
  return state === null ? undefined : { ...nothingGathered([]), ...(JSON.parse(state) as Turn) };
}

export function saveTurn(ctx: Context, threadId: string, turn: Turn): void {
  if (updateTurn(ctx, { threadId, state: turn }) === 0) throw new ReverieError('cancelled', 'The reply was dropped.');
}

/** A message from Reverie itself. Its first line is its summary. It is unlisted, so it is never taken as evidence. */
export function notify(ctx: Context, threadId: string, text: string): Block {
  return appendMessage(ctx, { threadId, role: 'system', origin: 'fork', text, unlisted: true });
}

/** The ids of the messages in a thread that no turn has taken up. */
export function unansweredIds(ctx: Context, threadId: string): string[] {
  return unansweredIn(ctx, BOOKKEEPING, threadId).map(({ id }) => id);
}

/** Says what became of a proposal, and adds it to the reply so that it shows in the chat. */
export function proposalNews(proposed: Proposed, gathered: Gathered): string {
  switch (proposed.outcome) {
    case 'proposed':
    case 'pending':
      gathered.proposalIds.push(proposed.id);
      return 'That is proposed as a memory. It is kept once it has been approved, and can be edited first.';
    case 'known':
      gathered.givenIds.push(proposed.id);
      return `That is already remembered [[${proposed.id}]].`;
    case 'rejected-before':
      return 'That was rejected earlier, so it was not proposed again. The verdict can be undone in Review.';
    case 'unquoted':
      return 'Those words were not found in this conversation, so nothing was proposed.';
  }
}
