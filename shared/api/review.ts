import { z } from 'zod';
import { EdgeType, Id, Ids, MemoryText } from '../memory.ts';
import { Draft, type Proposal, ProposalState, type Verdict } from '../proposal.ts';
import { ANYONE, method, USER } from './method.ts';

const DraftPatch = Draft.partial();

/** What a change of the user's own made, and the verdict by which it can be undone. */
export interface Changed {
  id: string;
  verdictId: string;
}

export const reviewMethods = {
  'proposals.list': method(ANYONE, z.object({ state: ProposalState.default('pending') })).returns<{
    proposals: Proposal[];
  }>(),
  'proposals.count': method(ANYONE, z.object({})).returns<{ pending: number }>(),
  /** Saves an edit without deciding. */
  'proposals.edit': method(
    USER,
    z.object({ id: Id, drafts: z.array(Draft).min(1).max(10).nullable() }),
  ).returns<Proposal>(),
  'proposals.approve': method(USER, z.object({ id: Id, edit: DraftPatch.optional() })).returns<Proposal>(),
  'proposals.reject': method(USER, z.object({ id: Id, reason: MemoryText.optional() })).returns<Proposal>(),
  /** Takes a verdict's id, or its proposal's. */
  'proposals.undo': method(USER, z.object({ id: Id })).returns<Verdict>(),

  'memory.remember': method(USER, DraftPatch.extend({ text: MemoryText })).returns<Changed>(),
  'memory.edit': method(USER, DraftPatch.extend({ id: Id })).returns<Changed>(),
  'memory.promote': method(USER, z.object({ id: Id })).returns<Changed>(),
  'memory.demote': method(USER, z.object({ id: Id })).returns<Changed>(),
  'memory.prune': method(USER, z.object({ id: Id })).returns<Changed>(),
  'memory.merge': method(USER, z.object({ ids: Ids.min(2), text: MemoryText })).returns<Changed>(),
  'memory.link': method(USER, z.object({ fromId: Id, toId: Id, type: EdgeType })).returns<Changed>(),
};
