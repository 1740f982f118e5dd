import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { type Block, type BlockPreview, EdgeType, Id, Ids, InstantInput, MemoryText, Name } from '../memory.ts';
import {
  type Advice,
  Draft,
  DraftPatch,
  MOST_DRAFTS,
  type Proposal,
  ProposalKind,
  ProposalOrigin,
  ProposalState,
  type Verdict,
} from '../proposal.ts';
import type { Instant } from '../time.ts';
import { ANYONE, method, USER } from './method.ts';

const Drafts = z.array(Draft).min(1).max(MOST_DRAFTS);

// `seen` is the version that the caller showed. Without it, a call applies to whatever is there.
const OnProposal = z.object({ id: Id, seen: Id.optional() });
const MemoryVersion = z.int().min(1);
const OnMemory = z.object({ id: Id, seen: MemoryVersion.optional() });

export const QueueFilter = z.object({
  state: ProposalState.default('pending'),
  kind: ProposalKind.optional(),
  origin: ProposalOrigin.optional(),
  batchId: Id.optional(),
  threadId: Id.optional(),
  search: Name.optional(),
});
export type QueueFilter = z.infer<typeof QueueFilter>;

export interface QueueCounts {
  kinds: Partial<Record<ProposalKind, number>>;
  origins: Partial<Record<ProposalOrigin, number>>;
}

/** A source, or a message beside one. A long `text` is cut to the part around its quote. */
export interface Turn extends Pick<
  Block,
  'id' | 'level' | 'tier' | 'role' | 'speaker' | 'threadId' | 'createdAt' | 'utcOffset' | 'text'
> {
  cited: boolean;
  quote: string | null;
}

export interface Passage {
  threadId: string | null;
  title: string | null;
  turns: Turn[];
  /** A larger `around` would show more. */
  more: boolean;
}

export interface HistoryEntry {
  verdict: Verdict;
  proposal: Proposal;
  /** The wording that an approval replaced, and the wording that it stored. */
  before: string[];
  after: string[];
}

export interface EarlierRejection extends Pick<Proposal, 'id' | 'text'>, Pick<Verdict, 'by' | 'reason' | 'at'> {}

export interface ProposalDetail {
  proposal: Proposal;
  passages: Passage[];
  /** What it would change or link, as those are now. */
  targets: Block[];
  displaced: Block[];
  /** Rejected proposals that this may be a rewording of. */
  rejections: EarlierRejection[];
  /** When the agent's advice will apply by itself, if it will. */
  appliesAt: Instant | null;
  verdicts: HistoryEntry[];
}

export interface SimilarMemory extends BlockPreview {
  similarity: number;
}

export interface AgentReview {
  proposal: Proposal;
  advice: Advice;
  /** It has become a verdict, which `proposal.verdictId` undoes. */
  applied: boolean;
  appliesAt: Instant | null;
  at: Instant;
}

export interface BulkResult {
  verdictIds: string[];
  failed: (Failure & { id: string })[];
}

/** What a change of the user's own made, and the verdict by which it can be undone. */
export interface Changed {
  id: string;
  verdictId: string;
}

export const reviewMethods = {
  'proposals.list': method(ANYONE, QueueFilter.extend({ limit: z.int().min(0).optional() }))
    .reads('memory', 'proposals')
    .returns<{
      proposals: Proposal[];
      total: number;
    }>(),
  'proposals.ids': method(USER, QueueFilter).returns<string[]>(),
  'proposals.count': method(ANYONE, z.object({})).reads('proposals').returns<{ pending: number }>(),
  /** Each kind and origin is counted under the rest of the filter, as the list would be if it were chosen. */
  'proposals.counts': method(USER, QueueFilter).reads('memory', 'proposals').returns<QueueCounts>(),
  /** `around` is the number of turns on each side of a source. With `edit`, the warnings are those of approving so. */
  'proposals.show': method(
    USER,
    z.object({ id: Id, around: z.int().min(0).max(100).default(1), edit: DraftPatch.optional() }),
  )
    .reads('memory', 'proposals', 'threads', 'settings')
    .returns<ProposalDetail>(),
  'proposals.similar': method(USER, z.object({ id: Id }))
    .reads('memory', 'proposals', 'index')
    .returns<SimilarMemory[]>(),
  'proposals.history': method(
    USER,
    z.object({ by: z.enum(['user', 'agent']).optional(), limit: z.int().min(1).default(100) }),
  )
    .reads('memory', 'proposals')
    .returns<HistoryEntry[]>(),
  /** The agent's verdicts that stand and its advice that waits, newest first. */
  'proposals.byAgent': method(
    USER,
    z.object({ since: InstantInput.default(0), limit: z.int().min(1).max(1000).default(50) }),
  )
    .reads('memory', 'proposals', 'settings')
    .returns<AgentReview[]>(),
  /** Says that the user is looking at the queue or the digest, which starts their day to decide first. */
  'proposals.seen': method(USER, z.object({})).returns(),

  /** Saves an edit without deciding. Several drafts split it; null goes back to what was proposed. */
  'proposals.edit': method(USER, OnProposal.extend({ drafts: Drafts.nullable() })).returns<Proposal>(),
  'proposals.mergeInto': method(USER, OnProposal.extend({ targetId: Id })).returns<Proposal>(),
  'proposals.rewrite': method(USER, OnProposal.extend({ instruction: Name })).returns<Proposal>(),
  /** Points a stale proposal at its targets as they are now. */
  'proposals.update': method(USER, z.object({ id: Id })).returns<Proposal>(),
  'proposals.later': method(USER, z.object({ ids: Ids, later: z.boolean().default(true) })).returns(),

  'proposals.approve': method(USER, OnProposal.extend({ edit: DraftPatch.optional() })).returns<Proposal>(),
  'proposals.reject': method(USER, OnProposal.extend({ reason: MemoryText.optional() })).returns<Proposal>(),
  /** Takes a verdict's id, or its proposal's. */
  'proposals.undo': method(USER, z.object({ id: Id })).returns<Verdict>(),
  'proposals.decideMany': method(
    USER,
    z.object({
      ids: Ids,
      decision: z.enum(['approve', 'reject']),
      reason: MemoryText.optional(),
      seen: z.record(Id, Id).optional(),
    }),
  ).returns<BulkResult>(),
  'proposals.undoMany': method(USER, z.object({ ids: Ids })).returns<BulkResult>(),

  'memory.remember': method(
    USER,
    DraftPatch.extend({ text: MemoryText, private: z.boolean().optional() }),
  ).returns<Changed>(),
  'memory.edit': method(USER, DraftPatch.extend(OnMemory.shape)).returns<Changed>(),
  'memory.promote': method(USER, OnMemory).returns<Changed>(),
  'memory.demote': method(USER, OnMemory).returns<Changed>(),
  'memory.prune': method(USER, OnMemory).returns<Changed>(),
  'memory.merge': method(
    USER,
    z.object({ ids: Ids.min(2), text: MemoryText, seen: z.record(Id, MemoryVersion).optional() }),
  ).returns<Changed>(),
  'memory.link': method(USER, z.object({ fromId: Id, toId: Id, type: EdgeType })).returns<Changed>(),
};
