import { passageOf, type Scored, type Search, study } from './funnel.ts';
import { match, score } from './score.ts';

interface Link {
  fromSeq: number;
  toSeq: number;
  kind: 'memory' | 'edge';
}

const HITS_FOLLOWED = 5;
const LINKS_FOLLOWED = 40;
/** A memory that matches at least this well, beside the message that it came from, answers the cue as that does. */
const ANSWERS_TOO = 0.5;
const JUST_ABOVE = 0.2;
/** The share of a hit's lead that an approved edge passes to its other end. */
const EDGE_SHARE = 0.4;

const LINKS = `
  WITH hit AS MATERIALIZED (SELECT seq, block.id FROM json_each(?) CROSS JOIN memory_block AS block ON seq = value),
  link AS (
    SELECT seq, blockId AS id, 'memory' AS kind FROM hit CROSS JOIN source ON sourceId = hit.id
    UNION ALL SELECT seq, toId, 'edge' FROM hit CROSS JOIN edge ON fromId = hit.id WHERE state = 'approved'
    UNION ALL SELECT seq, fromId, 'edge' FROM hit CROSS JOIN edge ON toId = hit.id WHERE state = 'approved')
  SELECT link.seq AS fromSeq, block.seq AS toSeq, kind
  FROM link CROSS JOIN memory_block AS block USING (id) WHERE kind = 'edge' OR tier = 'ltm' LIMIT ${LINKS_FOLLOWED}`;

/** A second hop from the first hits: to the memories that were drawn from them, and along their edges. */
export function followLinks(search: Search, hits: readonly Scored[]): Scored[] {
  const { store, evidence, admits, weights } = search;
  const first = hits.slice(0, HITS_FOLLOWED);
  const links = store
    .all<Link>(LINKS, JSON.stringify(first.map(({ seq }) => seq)))
    .filter(({ toSeq }) => admits(toSeq));
  const bySeq = new Map(hits.map((hit) => [hit.seq, hit]));
  for (const { fromSeq, toSeq, kind } of weights.links > 0 ? links : []) {
    const from = first.find(({ seq }) => seq === fromSeq);
    if (!from) continue;
    const passage = passageOf(search, toSeq);
    study(search, [passage]);
    const own = score(evidence, passage, weights);
    const answers =
      kind === 'memory' && match(evidence, passage, weights) >= ANSWERS_TOO * match(evidence, from, weights);
    const lifted = answers ? from.score + JUST_ABOVE : own + weights.links * EDGE_SHARE * (from.score - own);
    bySeq.set(toSeq, { ...passage, score: Math.max(own, lifted, bySeq.get(toSeq)?.score ?? own) });
  }
  return [...bySeq.values()].sort((a, b) => b.score - a.score || b.seq - a.seq);
}
