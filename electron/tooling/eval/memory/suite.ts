// Extraction on stories with planted facts. Precision counts the proposals that state one, in its scope and only once;
// recall, the facts that are stated. Patterns check key words, language and dates, and not that a whole sentence is
// true. The extractor's prompt was tuned on these stories, so the figures flatter it.
import type { SpendTotal } from '#shared/api/spend.ts';
import type { Proposal } from '#shared/proposal.ts';
import { HOUR } from '#shared/time.ts';
import { getBlock, THE_USER } from '../../../engine/data/index.ts';
import type { Context } from '../../../engine/kernel/index.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { decide, getProposal } from '../../../engine/review/index.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { selectBlocks, selectProposals, sqlOn } from '../../../testing/sql.ts';
import { consolidateAll, inFreshStore } from '../fresh-store.ts';
import type { SuiteResult } from '../suite.ts';
import { judgeRejections, playRejections } from './rejections.ts';
import { meetsTargets, score, sumOf, type Tally, type Yielded } from './score.ts';
import { STORIES_OF_CHANGE } from './stories-of-change.ts';
import { STORIES_OF_NOISE } from './stories-of-noise.ts';
import { offsetOf, type Session, type Story } from './story.ts';

interface Played {
  tallies: Tally[];
  lines: string[];
  spend: Omit<SpendTotal, 'costUsd'>[];
}

function yieldOf(ctx: Context, { change, text }: Proposal): Yielded {
  const scope = 'draft' in change ? change.draft.scope : null;
  const displaces = 'targetId' in change ? getBlock(ctx, THE_USER, change.targetId).text : null;
  return { text, scope, displaces, supersedes: change.kind === 'revise' && change.supersedes };
}

/** Every memory is approved, right or wrong, as by a user who does not read them. */
async function playSession(rig: Rig, { at, scope, turns }: Session): Promise<{ yielded: Yielded[]; episode: string }> {
  const { ctx } = rig;
  rig.skip(Date.parse(at) + HOUR - ctx.clock.now());
  const placed = turns.map((turn) => ({
    ...(typeof turn === 'string' ? { text: turn } : turn),
    utcOffset: offsetOf(at),
  }));
  const { thread } = pastConversation(ctx, placed, { createdAt: Date.parse(at), scope, capture: 'background' });
  await consolidateAll(rig);
  const proposals = selectProposals(ctx, `state = 'pending' AND threadId = ? ORDER BY seq`, thread.id);
  const yielded = proposals.map((proposal) => yieldOf(ctx, proposal));
  for (const { id } of proposals)
    if (!getProposal(ctx, THE_USER, id).stale) decide(ctx, id, { decision: 'approve', by: 'user' });
  const [root] = selectBlocks(ctx, `threadId = ? AND level = 'episode' ORDER BY height DESC LIMIT 1`, thread.id);
  return { yielded, episode: root?.text ?? '' };
}

async function play(rig: Rig, { name, sessions }: Story): Promise<Played> {
  const played: Played = { tallies: [], lines: ['', `## ${name}`], spend: [] };
  for (const [index, session] of sessions.entries()) {
    const { yielded, episode } = await playSession(rig, session);
    const earlier = sessions.slice(0, index).flatMap(({ facts }) => facts);
    const { tally, lines } = score(yielded, session.facts, earlier);
    played.tallies.push(tally);
    played.lines.push(`${session.at}: ${episode}`, ...lines.map((line) => `  ${line}`));
  }
  await rig.call('settings.set', { capture: 'background' });
  await consolidateAll(rig);
  played.lines.push(
    ...selectProposals(rig.ctx, `state = 'pending' AND threadId IS NULL`).map(({ text }) => `core: ${text}`),
  );
  return { ...played, spend: sqlOn(rig.ctx).all('SELECT 1 AS calls, inputTokens, outputTokens FROM model_call') };
}

function total<Key extends string>(rows: readonly Record<Key, number>[], key: Key): number {
  return rows.reduce((sum, row) => sum + row[key], 0);
}

/** The stories run side by side, each in a store of its own. Episodes and core are shown, and not scored. */
export async function memorySuite(model: LanguageModel): Promise<SuiteResult> {
  // Each conversation overrides the mode, which holds core back until a story's end.
  const options = { model, settings: { capture: 'manual', review: 'manual', dailyBudget: 20 } } as const;
  const [rejections, outside, ...played] = await Promise.all([
    playRejections(model),
    judgeRejections(model),
    ...[...STORIES_OF_CHANGE, ...STORIES_OF_NOISE].map((story) => inFreshStore(options, (rig) => play(rig, story))),
  ]);
  const tallies = played.flatMap((story) => story.tallies);
  const spend = played.flatMap((story) => story.spend);
  const tally = tallies.reduce(sumOf);
  const shown = (part: keyof Tally, whole: keyof Tally): string =>
    `${(tally[part] / Math.max(1, tally[whole])).toFixed(2)} (${tally[part]} of ${tally[whole]})`;
  return {
    passed: meetsTargets(tally, rejections) && meetsTargets(tally, outside),
    figures: {
      model: model.describe('consolidation').model,
      conversations: tallies.length,
      precision: shown('right', 'proposed'),
      recall: shown('found', 'planted'),
      updatesCaught: shown('updatesCaught', 'updates'),
      wrongSupersessions: tally.wrongSupersessions,
      calls: total(spend, 'calls'),
      inputTokens: total(spend, 'inputTokens'),
      outputTokens: total(spend, 'outputTokens'),
      rejectedHeldBack: `${rejections.heldBack} of ${rejections.cases}`,
      differentFactsProposed: `${rejections.differentProposed} of ${rejections.cases}`,
      heldBackFromOutside: `${outside.heldBack} of ${outside.cases}`,
      differentFromOutside: `${outside.differentProposed} of ${outside.cases}`,
    },
    details: [...played, rejections, outside].flatMap(({ lines }) => lines),
  };
}
