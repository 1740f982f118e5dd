import { draftsOf, type Proposal } from '#shared/proposal.ts';
import type { Context } from '../kernel/index.ts';
import { selectProposals } from '../review/index.ts';
import { AMONG, list } from './ids.ts';
import type { Named, Test } from './named.ts';
import { falls, type Reach } from './reach.ts';
import { FORGOTTEN, wordingIn } from './traces.ts';

/** The versions that a proposal's approvals wrote. */
const VERSIONS_BY_PROPOSAL = `block_version AS version JOIN verdict ON verdict.id = version.verdictId`;

function proposalsHolding({ store }: Context, holds: Test): string[] {
  return store
    .all<{ id: string; text: string }>(
      `SELECT id, concat_ws(' ', ${wordingIn('change')}, ${wordingIn('edits')}) AS text FROM proposal`,
    )
    .flatMap(({ id, text }) => (holds(text) ? id : []));
}

function wordingOf(proposal: Proposal): string {
  const proposed = 'draft' in proposal.change ? [proposal.change.draft] : [];
  return [...proposed, ...draftsOf(proposal)].map((draft) => draft.text).join('\n');
}

/** Those that made, say, aim at or rest on what is forgotten. */
export function proposalsReached(ctx: Context, reach: Reach, { importId, holdsPhrase }: Named): string[] {
  const gone = list(reach.blockIds);
  const about = ctx.store.column<string>(
    `SELECT proposalId FROM ${VERSIONS_BY_PROPOSAL} WHERE blockId ${AMONG}
     UNION SELECT proposalId FROM proposal_target WHERE blockId ${AMONG} AND NOT displaced
     UNION SELECT id FROM proposal WHERE mergeIntoId ${AMONG}
     UNION SELECT id FROM proposal JOIN block_claim USING (claim) WHERE blockId ${AMONG} AND state != 'approved'
     UNION SELECT id FROM proposal WHERE batchId = ? AND state != 'approved'`,
    gone,
    gone,
    gone,
    gone,
    importId,
  );
  const resting = selectProposals(
    ctx,
    `id IN (SELECT proposalId FROM proposal_source WHERE blockId ${AMONG})`,
    list([...reach.blockIds, ...reach.episodeIds]),
  ).filter((proposal) =>
    falls(
      ctx,
      reach,
      wordingOf(proposal),
      proposal.sources.map(({ blockId }) => blockId),
    ),
  );
  return [
    ...new Set([...about, ...resting.map(({ id }) => id), ...(holdsPhrase ? proposalsHolding(ctx, holdsPhrase) : [])]),
  ];
}

/**
 * Call it once the blocks and versions have gone. A proposal whose verdict is in the history of a memory that stays
 * must stay too, and takes that memory's wording.
 */
export function clearProposals({ store }: Context, ids: readonly string[]): void {
  const written = `FROM ${VERSIONS_BY_PROPOSAL} WHERE verdict.proposalId = proposal.id`;
  const worded = `${written} AND status = 'active' AND decision = 'approve'
    AND blockId NOT IN (SELECT blockId FROM proposal_target WHERE proposalId = proposal.id AND displaced)`;
  store.run(`DELETE FROM proposal WHERE id ${AMONG} AND NOT EXISTS (SELECT 1 ${written})`, list(ids));
  store.run(
    `UPDATE proposal SET edits = NULL, reason = NULL, claim = NULL, state = iif(state = 'pending', 'withdrawn', state),
       change = json_replace(change,
         '$.draft.text', coalesce((SELECT text ${worded}), '${FORGOTTEN}'), '$.draft.scope', (SELECT scope ${worded}))
     WHERE id ${AMONG}`,
    list(ids),
  );
  store.run(`DELETE FROM advice WHERE proposalId ${AMONG}`, list(ids));
  store.run(`DELETE FROM edge WHERE proposalId ${AMONG}`, list(ids));
}
