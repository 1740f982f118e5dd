import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { Id, KnowledgeType, MemoryText, Name } from '../memory.ts';
import { ANYONE, method } from './method.ts';

/** A Claude Code conversation, and the folder that it works in. */
const Session = z.object({ sessionId: Id, cwd: z.string().max(4096).optional() });
export type Session = z.infer<typeof Session>;

export const OutsideProposal = z.object({
  text: MemoryText.describe("One statement that stands on its own, in the user's language, with absolute dates"),
  excerpt: MemoryText.describe(
    'The part of the conversation or file that it comes from, word for word. The user reads it when reviewing.',
  ),
  type: KnowledgeType.default('fact'),
  scope: Name.optional().describe(
    "The project that it holds in, by its folder's name. Leave it out if it holds everywhere.",
  ),
  reason: MemoryText.optional().describe('Why it is worth keeping'),
});

export interface Queued {
  outcome: 'proposed' | 'pending' | 'known' | 'rejected-before';
  /** The proposal, or the memory that is already `known`. */
  id: string;
}

export const clientsMethods = {
  /** Says that an outside client is in use. */
  'clients.wake': method(ANYONE, z.object({})).returns(),
  'clients.propose': method(ANYONE, OutsideProposal.extend({ client: Name })).returns<Queued>(),
  'clients.proposePrune': method(
    ANYONE,
    z.object({ id: Id, reason: MemoryText.optional(), client: Name }),
  ).returns<Queued>(),

  /** Core and project memory, as text for a conversation that is starting. */
  'hooks.start': method(ANYONE, Session).returns<string>(),
  'hooks.prompt': method(ANYONE, Session.extend({ prompt: z.string().max(LIMITS.cueChars) })).returns<string>(),
  /** A failure is noted as a retry, and a success settles the retries of that tool. */
  'hooks.tool': method(
    ANYONE,
    Session.extend({
      tool: Name,
      detail: z.string().max(LIMITS.cueChars),
      error: z.string().max(LIMITS.cueChars).nullable(),
    }),
  ).returns(),
  'hooks.transcript': method(
    ANYONE,
    Session.extend({ path: z.string().min(1).max(4096), ended: z.boolean() }),
  ).returns<{ added: number }>(),
};
