import { z } from 'zod';
import { LIMITS } from './limits.ts';
import type { Instant } from './time.ts';

export const Id = z.string().min(1).max(200);
export const Ids = z.array(Id).min(1).max(LIMITS.idsPerCall);
export const InstantInput = z.int().min(-8.64e15).max(8.64e15);
export const Name = z.string().trim().min(1, 'It is empty.').max(LIMITS.nameChars);
export const MemoryText = z.string().trim().min(1, 'It is empty.').max(LIMITS.memoryChars);

export const Level = z.enum(['message', 'episode', 'knowledge', 'core']);
export type Level = z.infer<typeof Level>;

export const Tier = z.enum(['stm', 'ltm']);
export type Tier = z.infer<typeof Tier>;

export const KnowledgeType = z.enum(['fact', 'preference', 'decision', 'convention', 'architecture', 'failure']);
export type KnowledgeType = z.infer<typeof KnowledgeType>;

export const NoteType = z.enum(['observation', 'retry', 'anomaly']);
export type NoteType = z.infer<typeof NoteType>;

export const BlockType = z.enum(['message', 'episode', ...NoteType.options, ...KnowledgeType.options]);
export type BlockType = z.infer<typeof BlockType>;

/**
 * `unlisted` is shown in its conversation, and never indexed, consolidated or dreamt about.
 * `retracted` was made by a verdict that has been undone.
 */
export const BlockStatus = z.enum(['active', 'archived', 'superseded', 'pruned', 'retracted', 'unlisted']);
export type BlockStatus = z.infer<typeof BlockStatus>;

/** How a block or a thread came in. It is stored, never guessed from the text. */
export type Origin = 'chat' | 'import' | 'hook' | 'mcp' | 'fork' | 'agent' | 'consolidation' | 'verdict';

/** `system` is Reverie itself: a fork's task, or a notification. `document` is an excerpt or a note from outside. */
export type Role = 'user' | 'assistant' | 'system' | 'document';

/** What `madeBy` holds where it is not a model's name. */
export const MADE_BY_USER = 'user';
export const MADE_WITHOUT_MODEL = 'no-model';

/** The part of a block that a verdict can change. */
export interface BlockState {
  level: Level;
  tier: Tier;
  type: BlockType;
  status: BlockStatus;
  text: string;
  /** A project, or null for everywhere. */
  scope: string | null;
  confidence: number | null;
  /** When the fact held. */
  validFrom: Instant | null;
  validUntil: Instant | null;
}

export interface Block extends BlockState {
  id: string;
  /** A dense key for indexes. It is never reused. */
  seq: number;
  origin: Origin;
  madeBy: string | null;
  summary: string | null;
  threadId: string | null;
  /** A message's place in its thread, or that of an episode's first message. Forgetting leaves gaps. */
  position: number | null;
  /** The place of an episode's last message. */
  lastPosition: number | null;
  /** An episode's height in its tree: 1 for one whose children are messages. */
  height: number | null;
  role: Role | null;
  speaker: string | null;
  externalId: string | null;
  importId: string | null;
  /** When it was said or made; `storedAt` is when it reached this store. */
  createdAt: Instant;
  utcOffset: number | null;
  storedAt: Instant;
  /** When Reverie believed it. */
  believedFrom: Instant | null;
  believedUntil: Instant | null;
  /** When a later success settled a retry. */
  resolvedAt: Instant | null;
  /** The weight at `reinforcedAt`; `weightAt` gives today's. */
  baseWeight: number;
  reinforcedAt: Instant;
  citations: number;
  version: number;
  verdictId: string | null;
}

export interface BlockVersion extends BlockState {
  blockId: string;
  version: number;
  verdictId: string | null;
  at: Instant;
}

/** Enough of a block to show it in a list, and to open it. */
export interface BlockPreview extends Pick<
  Block,
  'id' | 'level' | 'tier' | 'type' | 'status' | 'scope' | 'threadId' | 'role' | 'speaker' | 'createdAt'
> {
  preview: string;
}

export const EdgeType = z.enum(['related', 'supports', 'contradicts', 'supersedes', 'causes']);
export type EdgeType = z.infer<typeof EdgeType>;

export const EdgeState = z.enum(['proposed', 'approved', 'rejected']);
export type EdgeState = z.infer<typeof EdgeState>;

export function hasLapsed({ validUntil }: Pick<Block, 'validUntil'>, now: Instant): boolean {
  return validUntil !== null && validUntil <= now;
}

export interface Edge {
  id: number;
  fromId: string;
  toId: string;
  type: EdgeType;
  state: EdgeState;
  reason: string | null;
  /** The link proposal that decides it, where there is one. */
  proposalId: string | null;
  verdictId: string | null;
  /** How many answers cited both of its ends. */
  citations: number;
  createdAt: Instant;
}

export interface Source {
  blockId: string;
  /** The words in that block on which the claim rests. */
  quote: string | null;
}
