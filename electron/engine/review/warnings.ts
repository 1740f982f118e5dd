import type { Block } from '#shared/memory.ts';
import { type Draft, draftsOf, mayReplace, placeOf, type Proposal, staysBeside } from '#shared/proposal.ts';
import { type Audience, findBlock, findBlocks, hasBlock, proposalRow } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { quoted } from './drafts.ts';
import { retiredByLink, whyNotSuperseded } from './effects.ts';
import { touchedBy } from './kinds.ts';
import { type Rival, rivalsOf } from './succession.ts';

type Planned = Pick<Proposal, 'id' | 'change' | 'edits' | 'mergeIntoId'>;

function keptBeside(other: Pick<Block, 'text' | 'scope'>, draft: Draft): string {
  return `This holds only ${placeOf(draft)}, so it is kept beside ${quoted(other)}, which stays as it is ${placeOf(other)}.`;
}

function ofScope(proposal: Planned, draft: Draft, target: Block): string[] {
  if (draft.scope === target.scope) return [];
  if (staysBeside(proposal, target)) return [keptBeside(target, draft)];
  return [`${quoted(target)} holds ${placeOf(target)}. This will hold ${placeOf(draft)} instead.`];
}

function ofRival(draft: Draft, rival: Rival): string[] {
  const { age, state, memory } = rival;
  if (!memory && state !== 'pending') return [];
  const once = memory ? '' : ' if that is approved too';
  if (age === 'newer')
    return mayReplace(rival, draft) ? [`${quoted(rival)} is newer, so this is kept only as history${once}.`] : [];
  if (!mayReplace(draft, rival)) return [keptBeside(rival, draft)];
  const wider = draft.scope === rival.scope ? '' : `, and holds everywhere where that held only ${placeOf(rival)}`;
  return [`This replaces ${quoted(rival)}${once || ', which is kept as history'}${wider}.`];
}

/** What approving would do that neither a proposal's kind nor its wording says. It names only what the audience may see. */
export function warningsOf(ctx: Context, audience: Audience, proposal: Planned): string[] {
  const { id, change, mergeIntoId } = proposal;
  if (change.kind === 'link') {
    const [from, to] = [findBlock(ctx, audience, change.fromId), findBlock(ctx, audience, change.toId)];
    if (!from || !to || !retiredByLink(change.type, to)) return [];
    return [whyNotSuperseded(from, to) ?? `${quoted(to)} stops being current, and is kept as history.`];
  }
  const [draft] = draftsOf(proposal);
  if (!draft || !('draft' in change)) return [];
  const touched = touchedBy(proposal);
  const targets = touched.length > 0 ? findBlocks(ctx, audience, touched) : [];
  const rivals = rivalsOf(ctx, id).filter(({ id: rivalId, memory }) =>
    memory ? hasBlock(ctx, audience, memory.id) : proposalRow(ctx, audience, rivalId),
  );
  const moved = mergeIntoId !== null && change.draft.scope !== null && change.draft.scope !== draft.scope;
  return [
    ...new Set([
      ...targets.flatMap((target) => ofScope(proposal, draft, target)),
      ...(moved
        ? [`This was proposed to hold only ${placeOf(change.draft)}. Merged, it holds ${placeOf(draft)}.`]
        : []),
      ...rivals.flatMap((rival) => ofRival(draft, rival)),
    ]),
  ];
}
