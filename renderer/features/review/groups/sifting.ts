import { useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { ReviewGroup } from '#shared/api/pages.ts';
import type { Proposal } from '#shared/proposal.ts';
import { formatNumber, toast, toastError, useClient } from '../../../ui/index.ts';
import type { OnScreen } from '../editor/drafts.ts';
import { sendVerdicts, TOAST_ID, undoVerdicts } from '../queue/verdicts.ts';

/** What deciding its group does with a line. One that is `held` is put off. */
export type Fate = 'kept' | 'struck' | 'held';

export interface Sifting {
  fateOf: (proposal: Proposal) => Fate;
  mark: (proposals: readonly Proposal[], fate: Fate) => void;
  /** As they were on screen when a verdict on them was refused. */
  refused: ReadonlyMap<string, Proposal>;
  busy: boolean;
  /** Rejects what is struck out and approves what is kept, as one step to undo. */
  decide: (group: ReviewGroup, lines: Promise<OnScreen[]>, nextKey: string) => void;
  undo: () => void;
}

/** Marks outlive their group, so that it comes back from an undo as it was left. */
export function useSifting(open: (key: string) => void): Sifting {
  const client = useClient();
  const queries = useQueryClient();
  const [marks, setMarks] = useState<ReadonlyMap<string, Fate>>(new Map());
  const [refused, setRefused] = useState<Sifting['refused']>(new Map());
  const [busy, setBusy] = useState(false);
  const running = useRef<Promise<void>>(null);
  const undoable = useRef<{ key: string; verdictIds: string[]; heldIds: string[] }[]>([]);
  const reread = (): Promise<void> => queries.refetchQueries({ queryKey: ['pages.review'], type: 'active' });

  function fateOf({ id, stale, laterAt }: Proposal): Fate {
    const fate = marks.get(id) ?? (laterAt === null ? 'kept' : 'held');
    return fate === 'kept' && stale ? 'held' : fate;
  }

  function inTurn(work: () => Promise<void>): void {
    setBusy(true);
    const turn = Promise.resolve(running.current)
      .then(work)
      .catch(toastError)
      .finally(() => {
        void queries.invalidateQueries();
        if (running.current !== turn) return;
        running.current = null;
        setBusy(false);
      });
    running.current = turn;
  }

  async function putOff(ids: string[], later: boolean): Promise<void> {
    if (ids.length > 0) await client.call('proposals.later', { ids, later });
  }

  function undo(): void {
    inTurn(async () => {
      const step = undoable.current.pop();
      if (!step) toast('Nothing to undo here. Earlier verdicts are in the history.', { id: TOAST_ID });
      if (!step || !(await undoVerdicts(client, step.verdictIds))) return;
      await putOff(step.heldIds, false);
      await reread();
      open(step.key);
      toast('Undone', { id: TOAST_ID });
    });
  }

  async function decide(group: ReviewGroup, lines: OnScreen[], nextKey: string): Promise<void> {
    const { kept = [], struck = [], held = [] } = Object.groupBy(lines, ({ proposal }) => fateOf(proposal));
    if (kept.some(({ approvable }) => !approvable)) {
      toast('Not approved yet', { id: TOAST_ID, body: 'Look once more at the line that you edited.' });
      return;
    }
    const seen = new Map(lines.map(({ proposal }) => [proposal.id, proposal]));
    const idsOf = (some: OnScreen[]): string[] => some.map(({ proposal }) => proposal.id);
    const rejected = await sendVerdicts(client, idsOf(struck), { seen, decision: 'reject' });
    const approved = await sendVerdicts(client, idsOf(kept), { seen, decision: 'approve' });
    const failed = new Set([...rejected.failed, ...approved.failed].map(({ id }) => id));
    setRefused(new Map([...seen].filter(([id]) => failed.has(id))));
    const verdictIds = [...rejected.verdictIds, ...approved.verdictIds];
    if (verdictIds.length > 0) {
      const heldIds = idsOf(held.filter(({ proposal }) => proposal.laterAt === null));
      undoable.current.push({ key: group.key, verdictIds, heldIds });
      await putOff(heldIds, true);
      toast(tally(approved.verdictIds.length, rejected.verdictIds.length, DONE), {
        id: TOAST_ID,
        body: group.title,
        undo,
      });
    }
    if (failed.size === 0 && group.total === lines.length) open(nextKey);
    await reread();
  }

  return {
    fateOf,
    refused,
    busy,
    undo,
    mark: (proposals, fate) => setMarks(new Map([...marks, ...proposals.map(({ id }) => [id, fate] as const)])),
    decide(group, lines, nextKey) {
      // A second press would fall on a group that has not been read.
      if (running.current === null) inTurn(async () => decide(group, await lines, nextKey));
    },
  };
}

const DONE = ['Approved', 'Rejected'] as const;

/** `Approve 7, reject 2`, without the half that is nothing. */
export function tally(kept: number, struck: number, [approve, reject]: readonly [string, string]): string {
  if (kept === 0 && struck > 0) return `${reject} ${formatNumber(struck)}`;
  return `${approve} ${formatNumber(kept)}${struck > 0 ? `, ${reject.toLowerCase()} ${formatNumber(struck)}` : ''}`;
}
