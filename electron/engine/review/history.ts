import type { HistoryEntry } from '#shared/api/review.ts';
import type { BlockVersion } from '#shared/memory.ts';
import type { Proposal, Verdict } from '#shared/proposal.ts';
import { type Context, element, preview, section } from '../kernel/index.ts';
import { versionsOf } from '../memory/index.ts';
import { getProposal } from './proposals.ts';

const EXAMPLES = 5;
const EXAMPLE_CHARS = 300;

/** The words that a verdict replaced and the words that it left, read from the versions that it made. */
function wording(ctx: Context, verdict: Verdict, { change }: Proposal): Pick<HistoryEntry, 'before' | 'after'> {
  if (!('draft' in change) || verdict.decision !== 'approve') return { before: [], after: [] };
  const made = ctx.store.all<BlockVersion>(
    'SELECT * FROM block_version WHERE verdictId = ? ORDER BY rowid',
    verdict.id,
  );
  const before: string[] = [];
  const after: string[] = [];
  for (const version of made) {
    const earlier = versionsOf(ctx, version.blockId).find((other) => other.version === version.version - 1);
    const displaced = earlier?.level === 'core' && version.level !== 'core' && version !== made[0];
    if (displaced) continue;
    if (earlier) before.push(earlier.text);
    if (!earlier || version.status !== 'superseded') after.push(version.text);
  }
  return { before, after };
}

/** `clause` narrows the verdicts. Newest first. An undo is shown on the verdict that it took back. */
function entries(ctx: Context, clause: string, limit: number, ...params: unknown[]): HistoryEntry[] {
  const verdicts = ctx.store.all<Verdict>(
    `SELECT verdict.id, proposalId, decision, "by", verdict.reason, undoneBy, at FROM verdict JOIN proposal ON proposal.id = proposalId
     WHERE decision != 'undo' AND ${clause} ORDER BY verdict.seq DESC LIMIT ?`,
    ...params,
    limit,
  );
  return verdicts.map((verdict) => {
    const proposal = getProposal(ctx, verdict.proposalId);
    return { verdict, proposal, ...wording(ctx, verdict, proposal) };
  });
}

export function history(ctx: Context, { by, limit }: { by?: Verdict['by']; limit: number }): HistoryEntry[] {
  return entries(ctx, `"by" = coalesce(?, "by")`, limit, by ?? null);
}

export function verdictsOn(ctx: Context, proposalId: string): HistoryEntry[] {
  return entries(ctx, 'proposalId = ?', -1, proposalId);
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
export function extractorExamples(ctx: Context): string {
  const own = `"by" = 'user' AND undoneBy IS NULL AND origin != 'user' AND kind IN ('create', 'revise')`;
  const edited = entries(
    ctx,
    `${own} AND decision = 'approve' AND mergeIntoId IS NULL AND edits != json_array(change -> '$.draft')`,
    EXAMPLES,
  );
  const explained = entries(ctx, `${own} AND decision = 'reject' AND verdict.reason IS NOT NULL`, EXAMPLES);
  const unexplained = entries(
    ctx,
    `${own} AND decision = 'reject' AND verdict.reason IS NULL`,
    EXAMPLES - explained.length,
  );
  return section('recent_reviews', [...edited, ...explained, ...unexplained].map(example));
}
