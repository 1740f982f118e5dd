import { linksFrom } from '../../data/index.ts';
import { neighbourhoodOf, type Scored, type Search, study } from './funnel.ts';
import { match, score } from './score.ts';

const HITS_FOLLOWED = 5;
const LINKS_FOLLOWED = 40;
/** A memory that matches at least this well, beside the message that it came from, answers the cue as that does. */
const ANSWERS_TOO = 0.5;
const JUST_ABOVE = 0.2;
/** The share of a hit's lead that an approved edge passes to its other end. */
const EDGE_SHARE = 0.4;

/** A second hop from the first hits: to the memories that were drawn from them, and along their edges. */
export function followLinks(search: Search, hits: readonly Scored[]): Scored[] {
  const { ctx, audience, evidence, admits, weights } = search;
  const first = hits.slice(0, HITS_FOLLOWED);
  const seqs = first.map(({ seq }) => seq);
  const links = linksFrom(ctx, audience, { seqs, limit: LINKS_FOLLOWED }).filter(({ toSeq }) => admits(toSeq));
  const bySeq = new Map(hits.map((hit) => [hit.seq, hit]));
  for (const { fromSeq, toSeq, kind } of weights.links > 0 ? links : []) {
    const from = first.find(({ seq }) => seq === fromSeq);
    if (!from) continue;
    const candidate = neighbourhoodOf(search, toSeq);
    study(search, [candidate]);
    const own = score(evidence, candidate, weights);
    const answers =
      kind === 'memory' && match(evidence, candidate, weights) >= ANSWERS_TOO * match(evidence, from, weights);
    const lifted = answers ? from.score + JUST_ABOVE : own + weights.links * EDGE_SHARE * (from.score - own);
    bySeq.set(toSeq, { ...candidate, score: Math.max(own, lifted, bySeq.get(toSeq)?.score ?? own) });
  }
  return [...bySeq.values()].sort((a, b) => b.score - a.score || b.seq - a.seq);
}
