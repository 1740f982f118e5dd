import type { ToolStep } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import type { ModelMessage, ToolCallPart, ToolResultPart } from '../ports/language-model.ts';

/** What a reply has gathered so far. */
export interface Gathered {
  /** The messages that it answers. */
  askedIds: string[];
  text: string;
  steps: ToolStep[];
  /** Every memory that the model has been shown, and so may cite. */
  givenIds: string[];
  proposalIds: string[];
  forkIds: string[];
  lexicalOnly: boolean;
}

/** A reply in the making. Thinking is signed over the whole prompt, so `messages` only grows, and the rest is frozen. */
export interface Turn extends Gathered {
  system: string;
  tools: string[];
  web: boolean;
  messages: ModelMessage[];
  /** Of the calls in the last message that have finished. None of them is ever run again. */
  results: ToolResultPart[];
  modelCalls: number;
  broadcasts: number;
  setbacks: number;
}

export function nothingGathered(askedIds: string[]): Gathered {
  return { askedIds, text: '', steps: [], givenIds: [], proposalIds: [], forkIds: [], lexicalOnly: false };
}

export function loadTurn(ctx: Context, threadId: string): Turn | undefined {
  const [state] = ctx.store.column<string>('SELECT state FROM turn WHERE threadId = ?', threadId);
  return state === undefined ? undefined : (JSON.parse(state) as Turn);
}

export function insertTurn(ctx: Context, threadId: string, turn: Turn): void {
  ctx.store.insert('turn', { threadId, state: JSON.stringify(turn) });
}

export function saveTurn(ctx: Context, threadId: string, turn: Turn): void {
  const { changes } = ctx.store.run('UPDATE turn SET state = ? WHERE threadId = ?', JSON.stringify(turn), threadId);
  if (changes === 0) throw new ReverieError('cancelled', 'The reply was dropped.');
}

export function dropTurn(ctx: Context, threadId: string): void {
  ctx.store.run('DELETE FROM turn WHERE threadId = ?', threadId);
}

/** The calls in the model's last message, finished or not. */
export function callsOf(turn: Turn): ToolCallPart[] {
  return turn.messages.at(-1)?.content.filter((part) => part.type === 'tool-call') ?? [];
}

export function openCalls(turn: Turn): ToolCallPart[] {
  return callsOf(turn).filter((call) => !turn.results.some((result) => result.callId === call.id));
}
