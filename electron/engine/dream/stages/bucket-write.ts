import type { Finding, Staging } from '#shared/api/dream.ts';
import type { Block } from '#shared/memory.ts';
import { type Change, draftOf } from '#shared/proposal.ts';
import { BOOKKEEPING, findBlock, sourceBlocksOf, wasDreamt } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { type NewProposal, propose, screen } from '../../review/index.ts';
import { findQuote } from '../../text/index.ts';
import { type NewEvent, ofKind } from '../journal.ts';
import { entriesNamed, type StageInput, type StageWork } from './stage.ts';

/** The conversations that a block comes from. One that comes from none is an occasion of its own. */
function occasionsOf(ctx: Context, block: Block): string[] {
  if (block.threadId !== null) return [block.threadId];
  const sources = block.type === 'retry' ? [] : sourceBlocksOf(ctx, BOOKKEEPING, block.id);
  const threads = sources.flatMap(({ threadId }) => threadId ?? []);
  return threads.length > 0 ? threads : [block.id];
}

/** A pattern is seen on more than one occasion, and never in what a dream itself concluded. */
function isPattern(ctx: Context, blocks: readonly Block[]): boolean {
  return (
    new Set(blocks.filter(({ id }) => !wasDreamt(ctx, BOOKKEEPING, id)).flatMap((block) => occasionsOf(ctx, block)))
      .size >= 2
  );
}

function changeFor(ctx: Context, { kind, text, type, confidence }: Finding, blocks: readonly Block[]): Change | null {
  const [oldest, newest] = [blocks[0], blocks.at(-1)];
  if (!oldest || !newest || oldest === newest) return null;
  const draft = draftOf({
    text,
    type,
    confidence,
    scope: blocks.every(({ scope }) => scope === oldest.scope) ? oldest.scope : null,
  });
  const memories = blocks.filter(({ tier }) => tier === 'ltm');
  const level = memories.some((memory) => memory.level === 'core') ? 'core' : 'knowledge';
  if (kind === 'lesson') return isPattern(ctx, blocks) ? { kind: 'create', draft } : null;
  if (kind === 'merge')
    return memories.length >= 2
      ? { kind: 'merge', targetIds: memories.map(({ id }) => id), draft: { ...draft, level } }
      : null;
  const [outdated] = memories;
  // Something said later can replace a memory. Between two memories, or two remarks, only the user can choose.
  if (outdated && newest.tier === 'stm')
    return {
      kind: 'revise',
      targetId: outdated.id,
      supersedes: true,
      draft: { ...draft, level, validFrom: newest.createdAt },
    };
  return { kind: 'link', fromId: newest.id, toId: oldest.id, type: 'contradicts' };
}

function candidateFor(input: StageInput, finding: Finding): NewProposal | null {
  const { ctx, dream } = input;
  const sources = finding.evidence.filter(
    ({ blockId, quote }) => quote === null || findQuote(input.entries.get(blockId)?.block.text ?? '', quote) !== null,
  );
  const entries = entriesNamed(input, [...new Set(sources.map(({ blockId }) => blockId))]);
  const change = changeFor(
    ctx,
    finding,
    entries.map(({ block }) => block).sort((a, b) => a.createdAt - b.createdAt),
  );
  if (!change || !entries.some(({ fresh }) => fresh)) return null;
  const inView = [...input.entries.keys()];
  return { change, sources, inView, origin: 'dream', madeBy: dream.madeBy, batchId: dream.id, reason: finding.reason };
}

/** Proposes, unless something that it rests on has been forgotten, or left by an edit, since it was read. */
export function stageProposal(
  ctx: Context,
  candidate: NewProposal | null | undefined,
  blockIds: readonly string[],
): { outcome: Staging; proposalId: string | null } {
  const isGone = (id: string): boolean => (findBlock(ctx, BOOKKEEPING, id)?.status ?? 'unlisted') === 'unlisted';
  if (!candidate || blockIds.some(isGone)) return { outcome: 'unsupported', proposalId: null };
  const proposed = propose(ctx, candidate);
  return { outcome: proposed.outcome, proposalId: proposed.outcome === 'proposed' ? proposed.id : null };
}

export const bucketWrite: StageWork = async (input) => {
  const found = ofKind(input.events, 'found');
  const candidates = found.map(({ finding }) => candidateFor(input, finding));
  const wanted = candidates.filter((candidate) => candidate !== null);
  const screened = await screen(input.ctx, wanted);
  return {
    inputs: found.length,
    write: () =>
      found.map(({ id, blockIds, finding }, index): NewEvent => {
        const candidate = candidates[index];
        const staged = stageProposal(input.ctx, candidate && screened[wanted.indexOf(candidate)], blockIds);
        return { kind: 'staged', ...staged, blockIds: finding.evidence.map(({ blockId }) => blockId), causeIds: [id] };
      }),
  };
};
