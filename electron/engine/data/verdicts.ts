import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Advice, Verdict } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { amount, column, exists, insert, row, rows, write } from './query.ts';
import { TABLES } from './registry.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

const VERDICTS = `SELECT verdict.id, proposalId, decision, "by", verdict.reason, undoneBy, at
  FROM verdict CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId`;
const NEWEST = `AND decision != 'undo' ORDER BY verdict.seq DESC`;

export const insertVerdict = insert<Verdict>('verdict');
export const findVerdict = row<Verdict, [Audience, id: string | null]>(`${VERDICTS} WHERE verdict.id = ?`);
export const markUndone = write<[undoId: string, id: string]>('UPDATE verdict SET undoneBy = ? WHERE id = ?');
/** Of a verdict, or of the last one on a proposal. */
export const verdictSeq = amount<[{ id: string }]>('SELECT max(seq) FROM verdict WHERE id = @id OR proposalId = @id');

// Newest first. An undo shows on the verdict that it took back.

export const verdictsOnProposal = rows<Verdict, [Audience, id: string]>(`${VERDICTS} WHERE proposalId = ? ${NEWEST}`);
export const recentVerdicts = rows<Verdict, [Audience, by: Verdict['by'] | undefined, limit: number]>(
  `${VERDICTS} WHERE "by" = coalesce(?, "by") ${NEWEST} LIMIT ? -- scans`,
);
const ON_MODELS_WORDS = `${VERDICTS} WHERE "by" = 'user' AND undoneBy IS NULL AND origin != 'user' AND kind IN ('create', 'revise')`;
export const recentCorrections = rows<Verdict, [Audience, limit: number]>(
  `${ON_MODELS_WORDS} AND decision = 'approve' AND mergeIntoId IS NULL AND edits != json_array(change -> '$.draft') ${NEWEST} LIMIT ? -- scans`,
);
export const recentRejections = rows<Verdict, [Audience, explained: boolean, limit: number]>(
  `${ON_MODELS_WORDS} AND decision = 'reject' AND (verdict.reason IS NOT NULL) = ? ${NEWEST} LIMIT ? -- scans`,
);

// The agent's advice

export const adviceOn = row<Advice, [proposalId: string]>(
  'SELECT decision, reason, edit, at, seenAt FROM advice WHERE proposalId = ?',
  { edit: 'json' },
);
export const setAdvice = write<[Omit<Advice, 'seenAt'> & { proposalId: string }]>(
  'INSERT OR REPLACE INTO advice VALUES (@proposalId, @decision, @reason, @edit, @at, NULL)',
);
export const leaveToUser = write<[reason: string, proposalId: string]>(
  `UPDATE advice SET decision = 'leave', edit = NULL, reason = ? WHERE proposalId = ?`,
);
export const dropAdvice = write<[proposalId: string]>('DELETE FROM advice WHERE proposalId = ?');
/** A link does not go out of date when one of its ends changes, but what the agent made of it does. */
export const dropAdviceOnLinksOf = write<[Audience, verdictId: string]>(
  `DELETE FROM advice WHERE proposalId IN (
     SELECT proposal.id FROM block_version AS made CROSS JOIN proposal_target AS target ON target.blockId = made.blockId
     CROSS JOIN visible(proposal) AS proposal ON proposal.id = target.proposalId
     WHERE made.verdictId = ? AND kind = 'link' AND +state = 'pending')`,
);
export const advisedIds = column<string>('SELECT proposalId FROM advice');
export const hasUnseenAdvice = exists('SELECT 1 FROM advice WHERE seenAt IS NULL');
export const markAllAdviceSeen = write<[at: Instant]>('UPDATE advice SET seenAt = ? WHERE seenAt IS NULL');
const SEEN_OUTSIDE = `(seenAt < ? OR seenAt > ?) AND decision != 'leave'
  AND EXISTS (SELECT 1 FROM visible(proposal) AS proposal WHERE proposal.id = proposalId AND state = 'pending')`;
export const hasAdviceSeenOutside = exists<[Audience, from: Instant, until: Instant]>(
  `SELECT 1 FROM advice WHERE ${SEEN_OUTSIDE}`,
);
export const unseeAdviceOutside = write<[Audience, from: Instant, until: Instant]>(
  `UPDATE advice SET seenAt = NULL WHERE ${SEEN_OUTSIDE}`,
);

const PENDING = `SELECT id FROM visible(proposal) WHERE state = 'pending'`;
export const unadvisedByModel = column<string, [Audience, limit: number, offset: number]>(
  `${PENDING} AND madeBy != '${MADE_WITHOUT_MODEL}' AND id NOT IN (SELECT proposalId FROM advice) ORDER BY seq LIMIT ? OFFSET ?`,
);
export const withDueAdvice = column<string, [Audience, all: boolean, seenBy: Instant, limit: number]>(
  `${PENDING} AND id IN (SELECT proposalId FROM advice WHERE decision != 'leave' AND (? OR seenAt <= ?)) ORDER BY seq LIMIT ?`,
);
/** The agent's verdicts that stand and its advice that waits, newest first. */
export const reviewedByAgent = rows<{ id: string; at: Instant }, [Audience, since: Instant, limit: number]>(
  `SELECT proposal.id, coalesce(verdict.at, advice.at) AS at
   FROM advice CROSS JOIN visible(proposal) AS proposal ON proposal.id = advice.proposalId
   LEFT JOIN verdict ON verdict.id = proposal.verdictId
   WHERE (proposal.state = 'pending' OR verdict."by" = 'agent') AND coalesce(verdict.at, advice.at) >= ?
   ORDER BY 2 DESC, proposal.seq DESC LIMIT ?`,
);

/** Deletes whatever the registry says goes with a verdict or an import that is undone. */
export function dropWhatCameWith(ctx: WithStore, undone: 'verdict' | 'import', id: string): void {
  for (const [name, { undo }] of Object.entries(TABLES)) {
    const [, named] = Object.entries(undo).find(([kind]) => kind === undone) ?? [];
    if (named) write<[string]>(`DELETE FROM "${name}" WHERE ${named} = ?`)(ctx, id);
  }
}
