import type { DreamEvent, Replay, Staging } from '#shared/api/dream.ts';
import type { Proposal, ProposalState } from '#shared/proposal.ts';

export type EventOf<Kind extends DreamEvent['kind']> = Extract<DreamEvent, { kind: Kind }>;

/** A candidate or an edge: what a dream came to. */
export interface Result {
  /** Counts from 1, and names it in both the graph and the list. */
  number: number;
  first: EventOf<'found' | 'linked'>;
  /** The event that settled it, or `first` until there is one. */
  last: DreamEvent;
  staging: Staging | null;
  proposal: Proposal | undefined;
}

export type Fate = ProposalState | 'left-out' | 'unchecked';

export function ofKind<Kind extends DreamEvent['kind']>(events: readonly DreamEvent[], kind: Kind): EventOf<Kind>[] {
  return events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

export function resultsOf({ events, proposals }: Pick<Replay, 'events' | 'proposals'>): Result[] {
  const staged = ofKind(events, 'staged');
  return [...ofKind(events, 'found'), ...ofKind(events, 'linked')].map((first, index) => {
    const settled = first.kind === 'linked' ? first : staged.find(({ causeIds }) => causeIds.includes(first.id));
    return {
      number: index + 1,
      first,
      last: settled ?? first,
      staging: settled?.outcome ?? null,
      proposal: proposals[settled?.proposalId ?? ''],
    };
  });
}

export function fateOf({ proposal, staging }: Result): Fate {
  return proposal?.state ?? (staging === null ? 'unchecked' : 'left-out');
}

/** The entries that an event is about. A finding is logged with its whole cluster, but rests on those that it cites. */
export function entriesOf(event: DreamEvent): string[] {
  return event.kind === 'found' ? [...new Set(event.finding.evidence.map(({ blockId }) => blockId))] : event.blockIds;
}

/** An event and all that led to it, in order. A cause that has been forgotten is skipped. */
export function trailOf(events: readonly DreamEvent[], last: DreamEvent): DreamEvent[] {
  const wanted = new Set([last.id]);
  // A cause always comes before its effect, so one pass backwards finds them all.
  for (const event of events.toReversed()) {
    // A finding names the pairs that it came from, and not the cluster that they formed.
    const gathered =
      event.kind === 'clustered' && last.kind !== 'linked' && event.causeIds.some((id) => wanted.has(id));
    if (gathered) wanted.add(event.id);
    else if (wanted.has(event.id)) for (const id of event.causeIds) wanted.add(id);
  }
  return events.filter(({ id }) => wanted.has(id));
}
