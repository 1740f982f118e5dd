import type { Passage, ProposalDetail, SimilarMemory, Turn } from '#shared/api/review.ts';
import { replaceCitations } from '#shared/citations.ts';
import type { Block, Source } from '#shared/memory.ts';
import { type DraftPatch, draftsOf, patchDraft } from '#shared/proposal.ts';
import { findBlock, findBlocks, findThread, messagesAfter, messagesBefore, THE_USER } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { similarTo } from '../recall/index.ts';
import { appliesAt } from './advice.ts';
import { verdictsOn } from './history.ts';
import { touchedBy } from './kinds.ts';
import { getProposal } from './proposals.ts';
import { warningsOf } from './warnings.ts';

const SOURCES_SHOWN = 12;
const SIMILAR_SHOWN = 4;
const SIMILAR_FROM = 0.3;
/** Of a long turn, this much is shown on each side of the quote, and as much again for each turn asked for. */
const MARGIN_CHARS = 400;

function turnOf(block: Block, source: Source | undefined, around: number): Turn {
  const { id, level, tier, role, speaker, threadId, createdAt, utcOffset } = block;
  const plain = (text: string): string => (role === 'assistant' ? replaceCitations(text, () => '') : text);
  const text = plain(block.text);
  const quote = plain(source?.quote ?? '');
  const start = Math.max(0, text.indexOf(quote));
  const margin = MARGIN_CHARS * Math.max(1, around);
  const [from, to] = [Math.max(0, start - margin), start + quote.length + margin];
  const excerpt = `${from > 0 ? '…' : ''}${text.slice(from, to).toWellFormed()}${to < text.length ? '…' : ''}`;
  return {
    id,
    level,
    tier,
    role,
    speaker,
    threadId,
    createdAt,
    utcOffset,
    text: excerpt,
    quote: quote || null,
    cited: source !== undefined,
  };
}

/** The sources in their conversations, with `around` turns on each side. Sources that are near each other share a passage. */
export function passagesOf(ctx: Context, sources: readonly Source[], around: number): Passage[] {
  const stretches: { blocks: Block[]; more: boolean }[] = [];
  for (const { blockId } of sources.slice(0, SOURCES_SHOWN)) {
    const block = findBlock(ctx, THE_USER, blockId);
    if (!block) continue;
    const { threadId, position, level } = block;
    const spoken = level === 'message' && threadId !== null && position !== null;
    const before = spoken ? messagesBefore(ctx, THE_USER, threadId, around + 1, position) : [];
    const after = spoken ? messagesAfter(ctx, THE_USER, threadId, around + 1, position) : [];
    const blocks = [...before.slice(Math.max(0, before.length - around)), block, ...after.slice(0, around)];
    const more = before.length > around || after.length > around;
    const touching = stretches.find((stretch) =>
      stretch.blocks.some(({ id }) => blocks.some((other) => other.id === id)),
    );
    if (!touching) {
      stretches.push({ blocks, more });
      continue;
    }
    const joined = new Map([...touching.blocks, ...blocks].map((turn) => [turn.id, turn]));
    touching.blocks = [...joined.values()].sort((one, other) => (one.position ?? 0) - (other.position ?? 0));
    touching.more ||= more;
  }
  return stretches.map(({ blocks, more }) => {
    const threadId = blocks[0]?.threadId ?? null;
    const turns = blocks.map((block) =>
      turnOf(
        block,
        sources.find((source) => source.blockId === block.id),
        around,
      ),
    );
    const clipped = turns.some((turn) => turn.text.startsWith('…') || turn.text.endsWith('…'));
    return {
      threadId,
      title: threadId === null ? null : (findThread(ctx, threadId)?.title ?? null),
      turns,
      more: more || clipped,
    };
  });
}

/** The long-term memories nearest to it, other than those that it changes or made. */
export async function similarMemories(ctx: Context, id: string): Promise<SimilarMemory[]> {
  const proposal = getProposal(ctx, THE_USER, id);
  const { change, blockIds } = proposal;
  if (!('draft' in change)) return [];
  const own = [...touchedBy(proposal), ...blockIds];
  const nearest = await similarTo(ctx, change.draft.text, {
    audience: THE_USER,
    tier: 'ltm',
    k: SIMILAR_SHOWN + own.length,
  });
  return nearest
    .filter((near) => near.similarity >= SIMILAR_FROM && !own.includes(near.id))
    .slice(0, SIMILAR_SHOWN)
    .flatMap(({ id: blockId, similarity }) =>
      findBlocks(ctx, THE_USER, [blockId]).map((block) => ({ ...previewOf(block), similarity })),
    );
}

export function proposalDetail(ctx: Context, id: string, around: number, edit?: DraftPatch): ProposalDetail {
  const proposal = getProposal(ctx, THE_USER, id);
  const edits = edit && proposal.state === 'pending' && draftsOf(proposal).map((draft) => patchDraft(draft, edit));
  return {
    proposal: edits ? { ...proposal, warnings: warningsOf(ctx, THE_USER, { ...proposal, edits }) } : proposal,
    passages: passagesOf(ctx, proposal.sources, around),
    targets: findBlocks(ctx, THE_USER, touchedBy(proposal)),
    displaced: findBlocks(ctx, THE_USER, proposal.displacedIds),
    appliesAt: appliesAt(ctx, proposal),
    verdicts: verdictsOn(ctx, id),
  };
}
