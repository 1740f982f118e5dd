import type { HistoryEntry } from '#shared/api/review.ts';
import type { Proposal, Verdict } from '#shared/proposal.ts';
import {
  type Audience,
  recentCorrections,
  recentRejections,
  recentVerdicts,
  THE_USER,
  verdictsOnProposal,
  versionsMadeBy,
  versionsOf,
} from '../data/index.ts';
import { type Context, element, preview, section } from '../kernel/index.ts';
import { getProposal } from './proposals.ts';

const EXAMPLES = 5;
const EXAMPLE_CHARS = 300;

/** The words that a verdict replaced and the words that it left, read from the versions that it made. */
function wording(
  ctx: Context,
  audience: Audience,
  verdict: Verdict,
  { change }: Proposal,
): Pick<HistoryEntry, 'before' | 'after'> {
  if (!('draft' in change) || verdict.decision !== 'approve') return { before: [], after: [] };
  const made = versionsMadeBy(ctx, audience, verdict.id);
  const before: string[] = [];
  const after: string[] = [];
  for (const version of made) {
    const earlier = versionsOf(ctx, audience, version.blockId).find((other) => other.version === version.version - 1);
    const displaced = earlier?.level === 'core' && version.level !== 'core' && version !== made[0];
    if (displaced) continue;
    if (earlier) before.push(earlier.text);
    if (!earlier || version.status !== 'superseded') after.push(version.text);
  }
  return { before, after };
}

function entries(ctx: Context, audience: Audience, verdicts: readonly Verdict[]): HistoryEntry[] {
  return verdicts.map((verdict) => {
    const proposal = getProposal(ctx, audience, verdict.proposalId);
    return { verdict, proposal, ...wording(ctx, audience, verdict, proposal) };
  });
}

export function history(ctx: Context, { by, limit }: { by?: Verdict['by']; limit: number }): HistoryEntry[] {
  return entries(ctx, THE_USER, recentVerdicts(ctx, THE_USER, by, limit));
}

export function verdictsOn(ctx: Context, proposalId: string): HistoryEntry[] {
  return entries(ctx, THE_USER, verdictsOnProposal(ctx, THE_USER, proposalId));
}

function example({ verdict, proposal: { change, edits } }: HistoryEntry): string {
  if (!('draft' in change)) return '';
  const shown = (name: string, { text, type, scope }: typeof change.draft): string =>
    element(name, { type, scope }, preview(text, EXAMPLE_CHARS));
  const outcome =
    verdict.decision === 'approve'
      ? (edits ?? []).map((draft) => shown('corrected_to', draft))
      : [element('reason', {}, preview(verdict.reason ?? 'none given', EXAMPLE_CHARS))];
  return section(verdict.decision === 'approve' ? 'edited' : 'rejected', [shown('proposed', change.draft), ...outcome]);
}

/** The user's recent corrections and rejections, for an extractor's prompt. Empty if there are none. */
export function extractorExamples(ctx: Context, audience: Audience): string {
  const explained = recentRejections(ctx, audience, true, EXAMPLES);
  const unexplained = recentRejections(ctx, audience, false, EXAMPLES - explained.length);
  const verdicts = [...recentCorrections(ctx, audience, EXAMPLES), ...explained, ...unexplained];
  return section('recent_reviews', entries(ctx, audience, verdicts).map(example));
}
