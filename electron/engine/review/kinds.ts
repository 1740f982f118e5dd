import type { Block } from '#shared/memory.ts';
import type { Change, Draft, Proposal, ProposalKind } from '#shared/proposal.ts';
import { addSources, BOOKKEEPING, decideEdge, edgesOf, findBlocks, getBlock } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { changeByVerdict, insertEdge } from '../memory/index.ts';
import { arrangementOf, describeEdit } from '../names/index.ts';
import { claimDigest, digest } from '../text/index.ts';
import { draftFrom } from './drafts.ts';
import {
  type Applying,
  applyLink,
  demote,
  keep,
  keepInPlaceOf,
  restoreVersions,
  retire,
  type Undoing,
} from './effects.ts';
import { LOOP_KINDS } from './loop-kinds.ts';

type ChangeOf<Name extends ProposalKind> = Extract<Change, { kind: Name }>;

/** All that review knows of one kind of proposal. The type checker refuses a kind that lacks a part. */
export interface Kind<Own extends Change> {
  // How it is checked
  targets(change: Own): string[];
  /** The fact that it states, which needs a quote, and by which a repeat of it is known. */
  statement(change: Own): Draft | null;
  /** Equal for two proposals that would do the same. */
  claim(change: Own): string;
  /** The memory that does already what this would. `saying` gives those that state its fact. */
  knownAs(ctx: Context, change: Own, saying: (alsoByMeaning: boolean) => Block[]): string | undefined;
  /** What it does to its targets: `rewrites` makes it stale once they change, and `removes` leaves it to the user. One that `tracks` a loop or `arranges` pages has none. */
  effect: 'adds' | 'rewrites' | 'removes' | 'relates' | 'tracks' | 'arranges';
  /** Whether it goes against what its targets say, given the drafts that it would store. */
  overrides(change: Own, drafts: readonly Draft[], targets: readonly Block[]): boolean;
  /** The same change for the memories that stand in its targets' places today; null if there is nothing left to do. */
  retarget(change: Own, heirs: readonly Block[]): Change | null;
  // How it is described
  describe(change: Own, named: (id: string) => string, ctx: Context): string;
  // How it is applied and undone
  /** As it enters the queue. */
  queued?(ctx: Context, change: Own, proposalId: string, reason: string | null): void;
  apply(applying: Applying, change: Own): void;
  undo(undoing: Undoing): void;
}

const byTargets = (kind: ProposalKind, detail: string, targets: readonly string[]): string =>
  digest(JSON.stringify([kind, detail, targets]));
/** The user's edit, where there is one. */
const worded = ({ proposal }: Applying, { draft }: { draft: Draft }): Draft => proposal.edits?.[0] ?? draft;

const OF_MEMORIES = { statement: () => null, knownAs: () => undefined, overrides: () => true, undo: restoreVersions };
const OF_ONE = { ...OF_MEMORIES, targets: ({ targetId }: { targetId: string }) => [targetId] };
const STATES_A_FACT = {
  statement: ({ draft }: { draft: Draft }) => draft,
  claim: ({ draft }: { draft: Draft }) => claimDigest(draft.text),
};
const asDrafted = ({ draft }: { draft: Draft }): string => draft.text;

function removal<Own extends ChangeOf<'demote' | 'prune'>>(verb: string): Omit<Kind<Own>, 'apply'> {
  return {
    ...OF_ONE,
    effect: 'removes',
    claim: ({ kind, targetId }) => byTargets(kind, '', [targetId]),
    retarget: (change, [heir]) => (heir ? { ...change, targetId: heir.id } : null),
    describe: ({ targetId }, named) => `${verb} ${named(targetId)}`,
  };
}

const KINDS: { [Name in ProposalKind]: Kind<ChangeOf<Name>> } = {
  ...LOOP_KINDS,
  create: {
    ...OF_MEMORIES,
    ...STATES_A_FACT,
    effect: 'adds',
    targets: () => [],
    knownAs: (_ctx, _change, saying) => saying(true)[0]?.id,
    retarget: (change) => change,
    describe: asDrafted,
    apply(applying, change) {
      const { mergeIntoId } = applying.proposal;
      if (mergeIntoId === null) keep(applying, worded(applying, change));
      else keepInPlaceOf(applying, worded(applying, change), mergeIntoId);
    },
  },
  revise: {
    ...OF_ONE,
    ...STATES_A_FACT,
    effect: 'rewrites',
    // A fact cannot replace itself.
    knownAs: (_ctx, { supersedes, targetId }, saying) =>
      supersedes ? saying(false).find(({ id }) => id === targetId)?.id : undefined,
    retarget: (change, [heir]) => (heir ? { ...change, targetId: heir.id } : { kind: 'create', draft: change.draft }),
    describe: asDrafted,
    apply(applying, change) {
      const draft = worded(applying, change);
      if (!change.supersedes) keepInPlaceOf(applying, draft, change.targetId);
      else retire(applying, [getBlock(applying.ctx, BOOKKEEPING, change.targetId)], keep(applying, draft));
    },
  },
  merge: {
    ...OF_MEMORIES,
    effect: 'rewrites',
    targets: ({ targetIds }) => targetIds,
    claim: ({ targetIds }) => byTargets('merge', '', targetIds.toSorted()),
    retarget(change, heirs) {
      const [targetId, ...others] = new Set(heirs.map(({ id }) => id));
      if (targetId === undefined) return null;
      return others.length > 0
        ? { ...change, targetIds: [targetId, ...others] }
        : { kind: 'revise', targetId, draft: change.draft, supersedes: false };
    },
    describe: asDrafted,
    apply(applying, change) {
      const { ctx, verdictId } = applying;
      const merged = keep(applying, worded(applying, change));
      addSources(
        ctx,
        merged.id,
        change.targetIds.map((blockId) => ({ blockId, quote: null })),
        verdictId,
      );
      retire(applying, findBlocks(ctx, BOOKKEEPING, change.targetIds), merged);
    },
  },
  promote: {
    ...OF_ONE,
    effect: 'rewrites',
    claim: ({ targetId, draft }) => byTargets('promote', draft.level, [targetId]),
    overrides: (_change, drafts, targets) => drafts.some((draft) => targets.every(({ text }) => text !== draft.text)),
    // A promotion moves a memory as it is, so it must not bring older words back.
    retarget: (change, [heir]) =>
      heir ? { ...change, targetId: heir.id, draft: { ...draftFrom(heir), level: change.draft.level } } : null,
    describe: asDrafted,
    apply: (applying, change) =>
      void keep(applying, worded(applying, change), getBlock(applying.ctx, BOOKKEEPING, change.targetId)),
  },
  demote: { ...removal('Demote'), apply: (applying, { targetId }) => demote(applying, targetId) },
  prune: {
    ...removal('Prune'),
    apply: ({ ctx, verdictId }, { targetId }) => void changeByVerdict(ctx, verdictId, targetId, { status: 'pruned' }),
  },
  link: {
    effect: 'relates',
    targets: ({ fromId, toId }) => [fromId, toId],
    statement: () => null,
    claim: ({ fromId, toId, type }) =>
      byTargets('link', type, type === 'related' || type === 'contradicts' ? [fromId, toId].sort() : [fromId, toId]),
    knownAs: (ctx, { fromId, toId, type }) =>
      edgesOf(ctx, BOOKKEEPING, fromId).find(
        (edge) => edge.toId === toId && edge.type === type && edge.state === 'approved',
      )?.fromId,
    overrides: ({ type }) => type === 'contradicts' || type === 'supersedes',
    retarget: () => null,
    describe: ({ fromId, toId, type }, named) =>
      `${named(fromId)} ${type === 'related' ? 'is related to' : type} ${named(toId)}`,
    queued: (ctx, { fromId, toId, type }, proposalId, reason) =>
      insertEdge(ctx, { fromId, toId, type, state: 'proposed', reason, proposalId }),
    apply: applyLink,
    undo(undoing) {
      const { ctx, proposal } = undoing;
      restoreVersions(undoing);
      if (proposal.origin !== 'user') decideEdge(ctx, 'proposed', null, proposal.id);
    },
  },
  page: {
    effect: 'arranges',
    targets: () => [],
    statement: () => null,
    claim: ({ edit }) =>
      byTargets('page', edit.do, 'intoId' in edit ? [edit.pageId, edit.intoId].sort() : [edit.pageId]),
    knownAs(ctx, { edit }) {
      const { pageOf } = arrangementOf(ctx);
      return edit.do === 'join' && pageOf(edit) === pageOf({ pageId: edit.intoId }) ? edit.intoId : undefined;
    },
    overrides: () => false,
    retarget: (change) => change,
    describe: ({ edit }, _named, ctx) => describeEdit(ctx, edit),
    // Pages are read through the approvals that stand, so the verdict is all that there is to write.
    apply: () => undefined,
    undo: () => undefined,
  },
};

export function kindOf(change: Change): Kind<Change> {
  return KINDS[change.kind];
}

export function targetsOf(change: Change): string[] {
  return kindOf(change).targets(change);
}

export function statementOf(change: Change): Draft | null {
  return kindOf(change).statement(change);
}

/** Whether it is an edge between its targets. */
export function isLink(change: Change): boolean {
  return kindOf(change).effect === 'relates';
}

/** Whether its targets leave the current memories when it is approved. */
export function retiresTargets(change: Change): boolean {
  return change.kind === 'merge' || (change.kind === 'revise' && change.supersedes);
}

/** Its targets, and the memory that the user chose to merge it into. */
export function touchedBy({ change, mergeIntoId }: Pick<Proposal, 'change' | 'mergeIntoId'>): string[] {
  return mergeIntoId === null ? targetsOf(change) : [...targetsOf(change), mergeIntoId];
}
