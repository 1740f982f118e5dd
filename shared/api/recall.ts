import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { type BlockPreview, InstantInput, Level, Name } from '../memory.ts';
import { ANYONE, method, USER } from './method.ts';

export const RecallQuery = z.object({
  cue: z.string().max(LIMITS.cueChars),
  k: z.int().min(1).max(1000).default(10),
  tier: z.enum(['any', 'stm', 'ltm']).default('any'),
  level: Level.optional(),
  /** Sees that project and everywhere; with none, sees everything. */
  scope: Name.optional(),
  asOf: InstantInput.optional(),
  archived: z.boolean().default(false),
  /** Goes by words alone: no model is loaded, and nothing is written. */
  lexicalOnly: z.boolean().default(false),
});

export interface Hit extends BlockPreview {
  score: number;
  signals: { lexical: number; semantic: number; lifecycle: number };
  /** What the score is made of, summing to 1. `other` is its speaker, date, form, standing and links. */
  shares: { lexical: number; semantic: number; lifecycle: number; other: number };
  externalId: string | null;
  /** Its claims that were rejected, corrected or have lapsed. With no quote, all of it. */
  outdated?: { why: string; quote: string | null }[];
}

export interface Recalled {
  cue: string;
  ms: { embed: number; search: number };
  /** None if nothing matches: no word or date of the cue is there, and no meaning is closer than chance. */
  hits: Hit[];
  /** There is no embedding model, or it failed, so recall went by words alone. */
  lexicalOnly: boolean;
  /** Blocks that the model has not reached yet, which only words can find. */
  unembedded: number;
}

export interface RecalledContext {
  text: string;
  tokens: number;
  hits: Hit[];
  lexicalOnly: boolean;
}

export interface IndexStatus {
  model: string | null;
  embedded: number;
  unembedded: number;
}

export interface RecallEvent {
  type: 'recall.progress';
  done: number;
  total: number;
}

export const recallMethods = {
  'recall.search': method(ANYONE, RecallQuery).reads('memory', 'index').returns<Recalled>(),
  'recall.context': method(
    ANYONE,
    RecallQuery.pick({ cue: true, scope: true, lexicalOnly: true }).extend({
      budget: z.int().min(1).max(100_000).optional(),
    }),
  ).returns<RecalledContext>(),
  'recall.status': method(ANYONE, z.object({})).reads('index').returns<IndexStatus>(),
  /** Embeds all that is waiting, now, and reports `recall.progress`. */
  'recall.embedBacklog': method(USER, z.object({})).returns<IndexStatus>(),
  'recall.reindex': method(USER, z.object({})).returns<IndexStatus>(),
};
