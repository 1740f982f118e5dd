import { type Audience, BOOKKEEPING, knowledgeSeqs, newestInProject, visibleAmong } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { type Catalogue, partOfCatalogue } from '../indexes/catalogue.ts';
import { Best } from './best.ts';
import type { WordEvidence } from './word-evidence.ts';

const CHOSEN = { anywhere: 60, inProject: 30, memories: 30 } as const;
const TURNS = { before: 5, after: 3 } as const;
const NEWEST = 5000;

/**
 * The cards of only the blocks with the best of the cue's words, and of the turns around them: a hook makes one
 * search and exits, and would spend most of its life reading the whole catalogue. Memories and the project's own
 * blocks are chosen apart, so that the crowd cannot hide them.
 */
export function catalogueAroundBestWords(
  ctx: Context,
  audience: Audience,
  { held, holders, worth }: WordEvidence,
): Catalogue {
  function best(seqs: Iterable<number>, count: number): number[] {
    const kept = new Best(count);
    for (const seq of seqs) if (held[seq]) kept.offer(seq, worth(held[seq] ?? 0));
    return kept.seqs();
  }
  const inProject = newestInProject(ctx, audience, audience.scope, NEWEST);
  // An index lists the memories, but to tell who may see one it must be read.
  const withWords = knowledgeSeqs(ctx, BOOKKEEPING).filter((seq) => held[seq]);
  const memories = visibleAmong(ctx, audience, withWords);
  const seqs = new Set(best(memories, CHOSEN.memories));
  for (const seq of [...best(holders, CHOSEN.anywhere), ...best(inProject, CHOSEN.inProject)])
    for (let near = seq - TURNS.before; near <= seq + TURNS.after; near++) seqs.add(near);
  return partOfCatalogue(ctx, [...seqs]);
}
