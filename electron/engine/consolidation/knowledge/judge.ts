import type { Block, Source } from '#shared/memory.ts';
import { type Change, Draft } from '#shared/proposal.ts';
import { DAY, factDay, instantOfDay } from '#shared/time.ts';
import type { About, ShownPages } from '../../pages/index.ts';
import { findQuoted, type Quoted } from '../../review/index.ts';
import { hadLapsed, type Known } from './known.ts';
import type { Claim, Extraction } from './prompt.ts';

/** A change of mind this soon, in the same conversation, is a correction and not a piece of history. */
const CORRECTION_MS = DAY;

/** What the model was shown, by the keys that it answers with. Only what the user said has a key. */
export interface Shown {
  evidence: ReadonlyMap<string, Block>;
  known: ReadonlyMap<string, Known>;
  rejected: ReadonlyMap<string, Known>;
  pages: ShownPages;
}

export type Traits = Pick<Claim, 'mayConflict' | 'standing' | 'private'>;

export type Action = { sources: Source[]; reason: string; traits?: Traits; about?: About } & (
  | { do: 'propose'; change: Change; supersedesProposal?: string; insteadOfProposal?: string; resembles?: string[] }
  | { do: 'confirm'; memoryId: string }
  | { do: 'amend'; proposalId: string; draft: Draft }
  | { do: 'withdraw'; proposalId: string }
);

function draftFor(claim: Claim, message: Block): Draft | undefined {
  const validFrom = instantOfDay(claim.validFrom ?? '', 'start');
  const validUntil = instantOfDay(claim.validUntil ?? '', 'end');
  return Draft.safeParse({
    text: claim.text,
    type: claim.type,
    level: 'knowledge',
    scope: claim.scope === 'project' ? message.scope : null,
    confidence: Math.min(1, Math.max(0, claim.confidence)),
    validFrom,
    validUntil: validUntil !== null && validUntil > (validFrom ?? -Infinity) ? validUntil : null,
  }).data;
}

function saidAfter(message: Block, known: Known): boolean {
  // A plan can be changed before the day on which it was to begin.
  return message.createdAt >= Math.min(known.since, ...known.blocks.map((block) => block.createdAt));
}

function actionFor(claim: Claim, { message, sources }: Quoted, draft: Draft, known: Known | undefined): Action {
  const traits = { mayConflict: claim.mayConflict, standing: claim.standing, private: claim.private };
  const why = { sources, reason: claim.reason, traits };
  const create = (fields: Draft, mayConflict = claim.mayConflict): Action & { do: 'propose' } => ({
    ...why,
    traits: { ...traits, mayConflict },
    do: 'propose',
    change: { kind: 'create', draft: fields },
  });
  if (claim.relation === 'new') return create(draft);
  // It changes something, and the model did not say what.
  if (!known) return create(draft, claim.mayConflict || claim.relation !== 'repeats');
  // The queue knows its own wording again, and adds the source to the proposal that it has.
  if (claim.relation === 'repeats')
    return known.proposal ? create(known.draft) : { ...why, do: 'confirm', memoryId: known.id };

  const supersedes = claim.relation === 'replaces';
  // What holds in one project overrules nothing outside it.
  if (supersedes && draft.scope !== null && draft.scope !== known.draft.scope) return create(draft, true);
  // An old conversation, imported late, is history and must not overrule the present.
  if (!saidAfter(message, known))
    return create(
      supersedes ? { ...draft, validUntil: Math.min(known.since, draft.validUntil ?? Infinity) } : draft,
      claim.mayConflict || !supersedes,
    );

  if (!known.proposal) {
    const kept = supersedes ? {} : { validFrom: draft.validFrom ?? known.draft.validFrom };
    const revised = { ...draft, ...kept, level: known.draft.level };
    return { ...why, do: 'propose', change: { kind: 'revise', targetId: known.id, draft: revised, supersedes } };
  }
  const justSaid = known.blocks.some(
    (block) => block.threadId === message.threadId && message.createdAt - block.createdAt < CORRECTION_MS,
  );
  if (!supersedes || justSaid) return { ...why, do: 'amend', proposalId: known.id, draft };
  const { change, stale } = known.proposal;
  // It changed again before the first change was reviewed. What is believed must go, whatever becomes of that one.
  return change.kind === 'revise' && !stale
    ? { ...why, do: 'propose', change: { ...change, draft, supersedes }, insteadOfProposal: known.id }
    : { ...create(draft), supersedesProposal: known.id };
}

/** The same words are news once the known fact has lapsed, or when they give it another end. */
function relationOf(claim: Claim, message: Block, known: Known | undefined): Claim['relation'] {
  if (claim.relation !== 'repeats' || !known) return claim.relation;
  const until = instantOfDay(claim.validUntil ?? '', 'end');
  const sameEnd =
    until !== null && known.draft.validUntil !== null && factDay(known.draft.validUntil) === claim.validUntil;
  if (sameEnd) return 'repeats';
  if (hadLapsed(known, message.createdAt)) return 'new';
  return until === null ? 'repeats' : 'refines';
}

/** Turns the model's reply into what may be done. Whatever does not quote the user is dropped. */
export function judge({ memories, takenBack }: Extraction, shown: Shown): Action[] {
  const untouched = new Map(shown.known);

  const claimed = memories.flatMap((given) => {
    const quoted = findQuoted(shown.evidence, given);
    if (!quoted) return [];
    const key = given.known ?? '';
    const mayConflict = given.mayConflict && shown.known.size > 0;
    const claim = { ...given, mayConflict, relation: relationOf(given, quoted.message, shown.known.get(key)) };
    const known = claim.relation === 'repeats' ? shown.known.get(key) : untouched.get(key);
    const draft = claim.relation === 'repeats' && known ? known.draft : draftFor(claim, quoted.message);
    if (!draft) return [];
    if (claim.relation === 'replaces' || claim.relation === 'refines') untouched.delete(key);
    const about = { subjects: claim.about, text: draft.text, message: quoted.message, shown: shown.pages };
    const action = { ...actionFor(claim, quoted, draft, known), about };
    // The gate holds it back, unless the user has said it again since.
    const rejected = claim.relation === 'repeats' ? shown.rejected.get(key) : undefined;
    return [rejected && action.do === 'propose' ? { ...action, resembles: [rejected.id] } : action];
  });

  const withdrawn = takenBack.flatMap((retraction): Action[] => {
    const [quoted, known] = [findQuoted(shown.evidence, retraction), untouched.get(retraction.known)];
    if (!quoted || !known || !saidAfter(quoted.message, known)) return [];
    untouched.delete(retraction.known);
    const why = { sources: quoted.sources, reason: 'The user took it back.' };
    return known.proposal
      ? [{ ...why, do: 'withdraw', proposalId: known.id }]
      : [{ ...why, do: 'propose', change: { kind: 'prune', targetId: known.id } }];
  });
  return [...claimed, ...withdrawn];
}
