import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { Id, Name } from '../memory.ts';
import type { Proposal } from '../proposal.ts';
import { method, USER } from './method.ts';

/** What every turn of a chat is given, whatever it is about. */
export interface Standing {
  text: string;
  tokens: number;
  budget: number;
  /** The memories in it. */
  ids: string[];
  /** How many more hold, and did not fit. Recall adds the nearest of those to each turn. */
  leftOut: number;
}

export interface SentPart {
  role: 'user' | 'assistant';
  kind: 'text' | 'tool-call' | 'tool-result';
  text: string;
}

/** The last request behind an answer, which holds all the earlier ones. */
export interface SentRequest {
  system: string;
  parts: SentPart[];
  tools: string[];
}

export const standingMethods = {
  'memory.standing': method(USER, z.object({ scope: Name.optional() }))
    .reads('memory', 'proposals', 'index', 'settings')
    .returns<Standing>(),
  /** The revisions that a verdict led to; or those that wait for a memory, or for what was derived from it. */
  'memory.revisions': method(USER, z.union([z.object({ verdictId: Id }), z.object({ blockId: Id })]))
    .reads('memory', 'proposals', 'settings')
    .returns<Proposal[]>(),
  /** Of each project that has any. Those for every chat are the setting `instructions`. */
  'instructions.list': method(USER, z.object({})).reads('settings').returns<{ scope: string; text: string }[]>(),
  /** An empty text removes them. */
  'instructions.set': method(USER, z.object({ scope: Name, text: z.string().max(LIMITS.memoryChars) })).returns<{
    scope: string;
    text: string;
  }>(),
  /** Of an answer, of a conversation's last, or with no id of the last of all. Null once it is no longer kept. */
  'chat.sent': method(USER, z.object({ id: Id.optional() }))
    .reads('memory', 'threads')
    .returns<SentRequest | null>(),
};
