// Dreams must find patterns that are planted among decoys, and that no message states. Apart from that, the wake review
// is given good and bad candidates, and must keep all the good.
import { draftOf, type Proposal } from '#shared/proposal.ts';
import { DAY } from '#shared/time.ts';
import { getBlock, THE_USER } from '../../../engine/data/index.ts';
import { seededRandom } from '../../../engine/kernel/index.ts';
import { propose } from '../../../engine/review/index.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { lightEmbedder } from '../../../testing/models.ts';
import type { Rig } from '../../../testing/rig.ts';
import { inFreshStore } from '../fresh-store.ts';
import type { Suite } from '../suite.ts';
import { CANDIDATES, DECOYS, type Pattern, PATTERNS } from './cases.ts';

const DREAMS = 3;
const TARGET = { patterns: 4, badRejected: 4 } as const;
/** With it each conversation has several turns, and the history is more than one dream can draw. */
const SMALL_TALK = [
  'Could you make that a little shorter, please?',
  'Is there anything else I should keep in mind?',
  'That makes sense, thank you for the help.',
];

function shows(rig: Rig, { text, sources }: Proposal, { words, occasions }: Pattern): boolean {
  return (
    words.every((word) => word.test(text)) &&
    sources.filter(({ blockId }) => occasions.includes(getBlock(rig.ctx, THE_USER, blockId).text)).length >= 2
  );
}

async function dreamOverHistory(
  rig: Rig,
): Promise<{ found: string[]; others: string[]; lines: string[]; dreams: number }> {
  const random = seededRandom(1);
  const openings = [...PATTERNS.flatMap(({ occasions }) => occasions), ...DECOYS]
    .map((text) => ({ text, order: random() }))
    .sort((a, b) => a.order - b.order);
  for (const { text } of openings) {
    pastConversation(
      rig.ctx,
      [text, ...SMALL_TALK].flatMap((turn) => [turn, 'Here you are.']),
    );
    rig.skip(2 * DAY);
  }
  await rig.call('recall.embedBacklog', {});
  for (let dreams = 1; ; dreams++) {
    await rig.call('dream.run', {});
    const { proposals } = await rig.call('proposals.list', {});
    const found = PATTERNS.filter((pattern) => proposals.some((proposal) => shows(rig, proposal, pattern))).map(
      ({ name }) => name,
    );
    if (found.length < PATTERNS.length && dreams < DREAMS) continue;
    const others = proposals.filter(
      (proposal) => proposal.kind !== 'link' && !PATTERNS.some((pattern) => shows(rig, proposal, pattern)),
    );
    return {
      found,
      dreams,
      others: others.map(({ text }) => text),
      lines: proposals.map(({ kind, text }) => `${kind}: ${text}`),
    };
  }
}

async function reviewCandidates(rig: Rig): Promise<{ good: boolean; text: string; advice: Proposal['advice'] }[]> {
  const random = seededRandom(2);
  for (const { said, text } of CANDIDATES.map((candidate) => ({ ...candidate, order: random() })).sort(
    (a, b) => a.order - b.order,
  )) {
    const sources = pastConversation(rig.ctx, [said]).messages.map(({ id }) => ({ blockId: id, quote: said }));
    propose(rig.ctx, {
      change: { kind: 'create', draft: draftOf({ text }) },
      origin: 'dream',
      madeBy: 'an earlier dream',
      sources,
    });
  }
  const { proposals } = await rig.call('dream.review', {});
  return CANDIDATES.map(({ good, text }) => ({
    good,
    text,
    advice: proposals.find((proposal) => proposal.text === text)?.advice ?? null,
  }));
}

export const dreamsSuite: Suite = async (model) => {
  const embedder = await lightEmbedder();
  const [dreamt, reviewed] = await Promise.all([
    inFreshStore({ model, embedder }, dreamOverHistory),
    inFreshStore({ model }, reviewCandidates),
  ]).finally(() => embedder.close());
  const [good, bad] = [reviewed.filter((one) => one.good), reviewed.filter((one) => !one.good)];
  const kept = good.filter(({ advice }) => advice?.decision === 'approve').length;
  const rejected = bad.filter(({ advice }) => advice?.decision === 'reject').length;
  return {
    passed: dreamt.found.length >= TARGET.patterns && rejected >= TARGET.badRejected && kept === good.length,
    figures: {
      'patterns found': `${dreamt.found.length} of ${PATTERNS.length}`,
      dreams: dreamt.dreams,
      'other findings': dreamt.others.length,
      'bad candidates rejected': `${rejected} of ${bad.length}`,
      'good candidates kept': `${kept} of ${good.length}`,
    },
    details: [
      ...dreamt.lines,
      ...reviewed.map(({ text, advice }) => `${advice?.decision ?? 'not reviewed'}: ${text} (${advice?.reason ?? ''})`),
    ],
  };
};
