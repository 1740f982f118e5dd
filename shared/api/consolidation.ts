import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { Id } from '../memory.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

export const ImportChoice = z.enum(['all', 'recent', 'none']);
export type ImportChoice = z.infer<typeof ImportChoice>;

/** `recent` reaches back this far from an import's newest conversation. */
export const RECENT_DAYS = 30;

export interface Workload {
  conversations: number;
  messages: number;
  calls: number;
  tokens: number;
  costUsd: number;
}

export interface Estimate {
  /** With none, episodes are extracts, and cost nothing. */
  model: string | null;
  choice: ImportChoice | null;
  /** What was chosen last, even if that was for another model and is being asked again. */
  lastChoice: ImportChoice | null;
  /** What is left to do. */
  all: Workload;
  recent: Workload;
  dailyBudgetUsd: number;
  /** The provider that they would be sent to, if that is elsewhere. */
  leavesFor: string | null;
  /** The cap that stands in for the budget, if the model's price is not known. */
  dailyTokens: number | null;
}

export interface Setback {
  /** What `threads.retry` takes. */
  jobId: string;
  /** The conversation; null for core memory. */
  threadId: string | null;
  title: string;
  failure: Failure;
  /** Null once it has stopped trying by itself. */
  retryAt: Instant | null;
}

export interface ConsolidationStatus {
  /** Conversations with work left, not counting imports that wait for a choice or were left out by it. */
  pending: number;
  running: boolean;
  pausedByBudget: boolean;
  /** Imports with work left. */
  imports: { importId: string; conversations: number; choice: ImportChoice | null }[];
  setbackCount: number;
  /** The newest few. */
  setbacks: Setback[];
}

export interface ConsolidationReport {
  conversations: number;
  proposals: number;
  archived: number;
  calls: number;
  costUsd: number;
  withoutModel: boolean;
  failures: (Failure & { threadId: string | null })[];
  /** Conversations that are still to do. */
  pending: number;
}

export const consolidationMethods = {
  'consolidation.status': method(USER, z.object({}))
    .reads('memory', 'threads', 'consolidation', 'spend', 'settings')
    .returns<ConsolidationStatus>(),
  'consolidation.estimate': method(USER, z.object({ importId: Id }))
    .reads('memory', 'threads', 'consolidation', 'settings')
    .returns<Estimate>(),
  /** An import is left alone until this is called. It can be called again, to change the choice. */
  'consolidation.choose': method(USER, z.object({ importId: Id, choice: ImportChoice })).returns(),
  /** Does all that is pending, quiet or not, and waits for it. A failure is in the report, and is not thrown. */
  'consolidation.run': method(USER, z.object({})).returns<ConsolidationReport>(),
  /** Tries again everything that has failed or is being held back. */
  'consolidation.retry': method(USER, z.object({})).returns(),
};
