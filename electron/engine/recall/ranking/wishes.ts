import { KINDS } from '../../data/index.ts';
import { Best } from './best.ts';
import { neighbourhoodOf, type Scored, type Search, study } from './funnel.ts';
import { score } from './score.ts';
import { meaning, words } from './signals.ts';

/** A question of fact has an answer to be found, which needs the room. */
const WISHES = { measured: 30, lifted: 5, forFact: 3 } as const;
/** A wish this close bears on the request, though the usual block be closer still. */
const ON_THE_SUBJECT = 0.3;
/** No wish is lifted over this many first hits: one of them may be the very answer. */
const HITS_AHEAD = 3;
/** Just over the next hit, so as not to be lost in a crowd of its equals; with no next hit, under the last. */
const STEP = { over: 0.001, under: 0.2 } as const;

/** The standing wishes that are closest to a request. One that has nothing to do with it is left out. */
export function closestWishes(search: Search): number[] {
  const { evidence, admits, weights } = search;
  const closest = (seqs: Iterable<number>, count: number): number[] => {
    const best = new Best(count);
    for (const seq of seqs) {
      const matched = weights.words * words(evidence, seq) + weights.meaning * meaning(evidence, seq);
      if (matched > 0 || evidence.meaning.closenessOverChance(seq) >= ON_THE_SUBJECT) best.offer(seq, matched);
    }
    return best.seqs();
  };
  const isUsers = (seq: number): boolean => (KINDS[evidence.catalogue.kind[seq] ?? 0]?.role ?? 'user') === 'user';
  const likely = closest(
    evidence.wishes.filter((seq) => admits(seq) && isUsers(seq)),
    WISHES.measured,
  );
  evidence.meaning.measure(likely);
  return closest(likely, evidence.cue.asksFact ? WISHES.forFact : WISHES.lifted);
}

/** "Always give me the sources" bears on a request with which it has hardly a word in common. */
export function withWishes(search: Search, hits: readonly Scored[]): readonly Scored[] {
  const { evidence, weights } = search;
  const wishes = closestWishes(search).map((seq) => neighbourhoodOf(search, seq));
  if (wishes.length === 0) return hits;
  study(search, wishes);
  const next = hits[HITS_AHEAD];
  const ceiling = next ? next.score + STEP.over : (hits.at(-1)?.score ?? Infinity) - STEP.under;
  const bySeq = new Map(hits.map((hit) => [hit.seq, hit]));
  for (const wish of wishes) {
    const own = bySeq.get(wish.seq)?.score ?? score(evidence, wish, weights);
    bySeq.set(wish.seq, { ...wish, score: Math.max(own, Math.min(ceiling, own + weights.wishes)) });
  }
  return [...bySeq.values()];
}
