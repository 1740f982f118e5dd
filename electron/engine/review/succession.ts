import type { Block } from '#shared/memory.ts';
import { draftsOf, type Proposal } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  edgesOf,
  findBlock,
  findBlocks,
  findVerdict,
  proposalLinks,
  type ProposalRow,
  proposalRow,
  versionsMadeBy,
  versionsOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** An archived note has only faded: nothing has taken its place. */
export function isCurrent({ status }: Pick<Block, 'status'>): boolean {
  return status === 'active' || status === 'archived';
}

/** What a proposal's approval stored: the memory for its first draft, and then any that were split off. */
export function memoriesMadeBy(ctx: Context, proposalId: string): Block[] {
  const made = versionsMadeBy(ctx, BOOKKEEPING, proposalRow(ctx, BOOKKEEPING, proposalId)?.verdictId ?? null);
  const ids = made.filter(({ version }, index) => index === 0 || version === 1).map(({ blockId }) => blockId);
  return findBlocks(ctx, BOOKKEEPING, ids);
}

export function proposalThatMade(ctx: Context, blockId: string): ProposalRow | undefined {
  const [first] = versionsOf(ctx, BOOKKEEPING, blockId);
  const verdict = findVerdict(ctx, BOOKKEEPING, first?.verdictId ?? null);
  return verdict && proposalRow(ctx, BOOKKEEPING, verdict.proposalId);
}

function successorId(ctx: Context, { id, status }: Block): string | undefined {
  if (status === 'superseded')
    return edgesOf(ctx, BOOKKEEPING, id).findLast(
      ({ toId, type, state }) => toId === id && type === 'supersedes' && state === 'approved',
    )?.fromId;
  const maker = status === 'retracted' ? proposalThatMade(ctx, id) : undefined;
  if (!maker) return undefined;
  // Approving again makes a new memory. Until then, what the undone one had replaced is back.
  if (maker.state === 'approved') {
    const again = memoriesMadeBy(ctx, maker.id);
    const { text } = findBlock(ctx, BOOKKEEPING, id) ?? {};
    return (again.find((part) => part.text === text) ?? again[0])?.id;
  }
  if (maker.change.kind === 'merge') return maker.change.targetIds[0];
  return maker.change.kind === 'revise' ? maker.change.targetId : undefined;
}

/** What stands in a block's place today: itself, or whatever has come after it. */
export function heirOf(ctx: Context, id: string): Block | undefined {
  const passed = new Set<string>();
  let block = findBlock(ctx, BOOKKEEPING, id);
  while (block && !isCurrent(block) && !passed.has(block.id)) {
    passed.add(block.id);
    const nextId = successorId(ctx, block);
    block = nextId === undefined ? undefined : findBlock(ctx, BOOKKEEPING, nextId);
  }
  return block && isCurrent(block) ? block : undefined;
}

/** Another proposal about the same fact, which one supersedes or is superseded by. */
export interface Rival extends Pick<Block, 'text' | 'scope'>, Pick<Proposal, 'id' | 'state'> {
  age: 'older' | 'newer';
  /** What was made of it, if it is approved. For an older one, what stands in that memory's place. */
  memory: Block | undefined;
}

export function rivalsOf(ctx: Context, id: string): Rival[] {
  return proposalLinks(ctx, { id }).flatMap(({ fromId, toId, type }): Rival[] => {
    const age = fromId === id ? 'older' : 'newer';
    const other = type === 'supersedes' ? proposalRow(ctx, BOOKKEEPING, age === 'older' ? toId : fromId) : undefined;
    if (!other) return [];
    const [made] = memoriesMadeBy(ctx, other.id);
    const memory = made && age === 'older' ? heirOf(ctx, made.id) : made;
    const words = memory ?? made ?? draftsOf(other)[0];
    return words ? [{ id: other.id, state: other.state, age, memory, text: words.text, scope: words.scope }] : [];
  });
}
