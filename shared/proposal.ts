import { z } from 'zod';
import type { LoopType } from './api/today.ts';
import type { BlockState, EdgeType, Source } from './memory.ts';
import { InstantInput, KnowledgeType, MemoryText, Name } from './memory.ts';
import { factDay, type Instant } from './time.ts';

export const ProposalKind = z.enum([
  'create',
  'revise',
  'merge',
  'promote',
  'demote',
  'prune',
  'link',
  'loop',
  'close-loop',
  'page',
]);
export type ProposalKind = z.infer<typeof ProposalKind>;

/** `asked`: the user told a model to remember. `user`: the user's own change, approved as it is made. */
export const ProposalOrigin = z.enum(['asked', 'per-turn', 'background', 'import', 'dream', 'mcp', 'user']);
export type ProposalOrigin = z.infer<typeof ProposalOrigin>;

export const ProposalState = z.enum(['pending', 'approved', 'rejected', 'withdrawn']);
export type ProposalState = z.infer<typeof ProposalState>;

/** A long-term memory as it would be stored. */
export const Draft = z.object({
  text: MemoryText,
  type: KnowledgeType,
  level: z.enum(['knowledge', 'core']),
  scope: Name.nullable(),
  confidence: z.number().min(0).max(1).nullable(),
  validFrom: InstantInput.nullable(),
  validUntil: InstantInput.nullable(),
});
export type Draft = z.infer<typeof Draft>;

export function draftOf(fields: Pick<Draft, 'text'> & Partial<Draft>): Draft {
  return {
    text: fields.text,
    type: fields.type ?? 'fact',
    level: fields.level ?? 'knowledge',
    scope: fields.scope ?? null,
    confidence: fields.confidence ?? null,
    validFrom: fields.validFrom ?? null,
    validUntil: fields.validUntil ?? null,
  };
}

export const DraftPatch = Draft.partial();
export type DraftPatch = z.infer<typeof DraftPatch>;

export function patchDraft(draft: Draft, patch: DraftPatch): Draft {
  return { ...draft, ...Object.fromEntries(Object.entries<unknown>(patch).filter(([, value]) => value !== undefined)) };
}

type Scoped = Pick<Draft, 'scope'>;

/** Only what holds wherever a memory does can take its place, so a project's fact never retires one from outside it. */
export function mayReplace(newer: Scoped, older: Scoped): boolean {
  return newer.scope === null || newer.scope === older.scope;
}

export function placeOf({ scope }: Scoped): string {
  return scope === null ? 'everywhere' : `in ${scope}`;
}

/** A memory with all that an editor can change, so that two versions can be compared as text. */
export function spelledOut(memory: Omit<BlockState, 'tier' | 'status' | 'confidence'>): string {
  const { text, type, level, validFrom, validUntil } = memory;
  const dates = [
    validFrom !== null && `from ${factDay(validFrom)}`,
    validUntil !== null && `until ${factDay(validUntil)}`,
  ];
  return `${text} (${[type, level, placeOf(memory), ...dates].filter(Boolean).join(', ')})`;
}

export const PageKind = z.enum(['person', 'project', 'place', 'organisation', 'subject']);
export type PageKind = z.infer<typeof PageKind>;

/** A name is under `text`, where forgetting looks for a proposal's words. Only a join is ever proposed to the user. */
export type PageEdit = { pageId: string } & (
  | { do: 'join'; intoId: string }
  | { do: 'split'; intoId: string; text: string; memoryIds: string[]; nameIds: number[] }
  | { do: 'rename'; text: string; pageKind: PageKind | null }
  | { do: 'hide'; hidden: boolean }
);

export type Change =
  | { kind: 'create'; draft: Draft }
  /** A newer fact `supersedes` its target, which keeps its dates; a correction is a new version of the same block. */
  | { kind: 'revise'; targetId: string; draft: Draft; supersedes: boolean }
  | { kind: 'merge'; targetIds: string[]; draft: Draft }
  /** A note becomes knowledge, or knowledge becomes core: the draft's level says which. */
  | { kind: 'promote'; targetId: string; draft: Draft }
  | { kind: 'demote'; targetId: string }
  | { kind: 'prune'; targetId: string }
  /** No memory, but something left open. Only the draft's text and scope count, and `validUntil`, which is its day. */
  | { kind: 'loop'; type: LoopType; draft: Draft }
  | { kind: 'close-loop'; loopId: string; outcome: 'done' | 'dropped' }
  | { kind: 'link'; fromId: string; toId: string; type: EdgeType }
  | { kind: 'page'; edit: PageEdit };

/** What the agent would decide. `leave` is its finding that only the user can tell. */
export interface Advice {
  decision: 'approve' | 'reject' | 'leave';
  reason: string;
  /** The wording that it would approve, where that is not the one proposed. */
  edit: Draft | null;
  at: Instant;
  /** When the user first had the chance to decide otherwise. */
  seenAt: Instant | null;
}

export interface Proposal {
  id: string;
  kind: ProposalKind;
  origin: ProposalOrigin;
  state: ProposalState;
  /** Names what approving would do. A call that gives it as `seen` is refused once that has changed. */
  version: string;
  /** What approving would also do, which the user is told first: retire another memory, or change where one holds. */
  warnings: string[];
  /** As it was proposed. */
  change: Change;
  /** The user's unsaved edit, which approving applies: more than one draft after a split. */
  edits: Draft[] | null;
  /** The change in words: the draft's text where there is one. */
  text: string;
  reason: string | null;
  madeBy: string;
  sources: Source[];
  /** Core memories that go back to knowledge to make room. */
  displacedIds: string[];
  /** The conversation in which it came up. */
  threadId: string | null;
  /** The import or the dream that made it. */
  batchId: string | null;
  /** The memories that its approval made or changed. */
  blockIds: string[];
  /** The verdict that stands, if any. */
  verdictId: string | null;
  /** A target has changed since it was proposed, so it cannot be approved as it is. */
  stale: boolean;
  /** What approving stores would be private: it is marked so, or rests on something that is. */
  private: boolean;
  /** The memory that the user chose to fold it into: approving rewords that one, and makes no other. */
  mergeIntoId: string | null;
  advice: Advice | null;
  /** When the user put it off, which sends it to the end of the queue. */
  laterAt: Instant | null;
  createdAt: Instant;
}

/** What approving would store: nothing for a link or a removal, and more than one after a split. */
export function draftsOf({ change, edits }: Pick<Proposal, 'change' | 'edits'>): Draft[] {
  return 'draft' in change ? (edits ?? [change.draft]) : [];
}

/** Whether approving leaves a target as it is, because the proposal holds in fewer places. */
export function staysBeside(proposal: Pick<Proposal, 'change' | 'edits'>, target: Scoped): boolean {
  const [draft] = draftsOf(proposal);
  return draft !== undefined && proposal.change.kind !== 'promote' && !mayReplace(draft, target);
}

export function wordingOf(proposal: Pick<Proposal, 'change' | 'edits' | 'text'>): string {
  return draftsOf(proposal).map(spelledOut).join('\n') || proposal.text;
}

export const MOST_DRAFTS = 10;

export interface Verdict {
  id: string;
  proposalId: string;
  decision: 'approve' | 'reject' | 'undo';
  by: 'user' | 'agent';
  reason: string | null;
  /** The undo that took it back. */
  undoneBy: string | null;
  at: Instant;
}
