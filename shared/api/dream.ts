import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { type BlockPreview, type EdgeType, Id, type KnowledgeType, type Source } from '../memory.ts';
import type { Proposal } from '../proposal.ts';
import type { ThreadState } from '../thread.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

export const STAGES = ['sample', 'coactivate', 'reflect', 'bucket-write', 'edge-propose'] as const;
export type Stage = (typeof STAGES)[number];

export type Signal = 'work' | 'retries' | 'novelty' | 'volume' | 'backlog';

export interface Pressure {
  /** The sum of the signals' shares. */
  score: number;
  /** `amount` is in the signal's own unit; at `full` its share is 1, the most that it can be. */
  signals: Record<Signal, { amount: number; full: number; share: number }>;
}

/** `floor`: enough turns have passed, however low the pressure. */
export type Trigger = 'pressure' | 'floor' | 'asked';

export interface Outlook {
  due: Trigger | null;
  /** What keeps a dream that is due from starting. */
  heldBy: 'dreaming' | 'gap' | 'capture' | 'budget' | 'replying' | null;
  /** What would start the next dream, or what holds it back, in a sentence. */
  words: string;
}

export interface Tally {
  proposed: number;
  accepted: number;
  rejected: number;
  waiting: number;
}

export interface Dream {
  id: string;
  threadId: string;
  state: ThreadState;
  failure: Failure | null;
  trigger: Trigger;
  pressure: Pressure;
  seed: number;
  /** The model's name, or `no-model`, in which case it only looked for near-duplicates and links by similarity. */
  madeBy: string;
  stagesDone: number;
  startedAt: Instant;
  endedAt: Instant | null;
  costUsd: number;
  candidates: Tally;
  edges: Tally;
}

export interface DreamStats {
  pressure: Pressure;
  threshold: number;
  next: Outlook;
  /** Set when retries pile up and no dream comes. */
  warning: string | null;
  /** Newest first. */
  dreams: Dream[];
}

export interface Finding {
  kind: 'lesson' | 'merge' | 'contradiction';
  text: string;
  type: KnowledgeType;
  confidence: number | null;
  reason: string;
  evidence: Source[];
}

/** `unsupported`: it rests on too little, or only on what earlier dreams have had their say on. */
export type Staging = 'proposed' | 'known' | 'pending' | 'rejected-before' | 'unquoted' | 'unsupported';

export type Happening =
  | { kind: 'drawn'; why: 'recent' | 'novel' | 'unresolved' | 'unvisited' | 'neighbour'; fresh: boolean }
  | { kind: 'paired'; similarity: number; related: boolean; why: string }
  | { kind: 'clustered' }
  | { kind: 'found'; finding: Finding }
  | { kind: 'staged'; outcome: Staging }
  | { kind: 'linked'; outcome: Staging; type: EdgeType; why: string };

/** Its input is `blockIds` and the events in `causeIds`; the rest is its output. */
export type DreamEvent = Happening & {
  id: number;
  stage: Stage;
  at: Instant;
  blockIds: string[];
  causeIds: number[];
  proposalId: string | null;
};

export interface StageLog {
  stage: Stage;
  startedAt: Instant;
  ms: number;
  costUsd: number;
  inputs: number;
  outputs: number;
}

export interface Replay {
  dream: Dream;
  /** Those that have finished; a running dream gains one at a time. */
  stages: StageLog[];
  /** In order. Those about something that has been forgotten are gone. */
  events: DreamEvent[];
  blocks: Record<string, BlockPreview>;
  proposals: Record<string, Proposal>;
}

export const dreamMethods = {
  'dream.stats': method(USER, z.object({ limit: z.int().min(1).max(1000).default(30) }))
    .reads('memory', 'proposals', 'threads', 'dreams', 'spend', 'settings')
    .returns<DreamStats>(),
  /** Starts a dream, or hurries the one that is unfinished. */
  'dream.start': method(USER, z.object({})).returns<Dream>(),
  /** The same, and waits for it. */
  'dream.run': method(USER, z.object({})).returns<Dream>(),
  /** Of the latest dream, if none is named. */
  'dream.replay': method(USER, z.object({ id: Id.optional() }))
    .reads('memory', 'proposals', 'threads', 'dreams', 'spend')
    .returns<Replay>(),
  /** Runs the wake review now, and gives the proposals that it looked at. */
  'dream.review': method(USER, z.object({})).returns<{ proposals: Proposal[] }>(),
};
