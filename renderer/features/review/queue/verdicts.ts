import { useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { Client, Output } from '#shared/api/index.ts';
import type { BulkResult } from '#shared/api/review.ts';
import { fromFailure } from '#shared/errors.ts';
import type { Proposal } from '#shared/proposal.ts';
import { formatCount, formatNumber, toast, toastError, useClient } from '../../../ui/index.ts';
import type { OnScreen } from '../editor/drafts.ts';

export type Choice = 'approve' | 'reject' | 'later';

export interface ChoiceOptions {
  reason?: string;
  /** What it was, for the toast: the next proposal has already taken its place. */
  words?: string;
  /** The open proposal, once its edit has reached the store. */
  open?: Promise<OnScreen>;
}

interface Verdicts {
  /** Those whose verdict is on its way. They are shown as gone at once, and come back if it fails. */
  leaving: ReadonlySet<string>;
  /** As they were on screen when a verdict on them was refused. */
  refused: ReadonlyMap<string, Proposal>;
  /** Each verdict names the version that is given here. */
  choose: (seen: Proposal[], choice: Choice, options?: ChoiceOptions) => void;
  undo: () => void;
}

/** Small enough that the engine can answer a chat between two of them. */
const BATCH = 250;
const LIST = { queryKey: ['proposals.list'] };
export const TOAST_ID = 'verdict';
const DONE: Record<Choice, string> = { approve: 'Approved', reject: 'Rejected', later: 'Moved to the end' };

async function inBatches(
  ids: string[],
  doing: string,
  call: (ids: string[]) => Promise<BulkResult>,
): Promise<BulkResult> {
  const result: BulkResult = { verdictIds: [], failed: [] };
  for (let start = 0; start < ids.length; start += BATCH) {
    if (ids.length > BATCH) toast(`${doing} ${formatNumber(start)} of ${formatNumber(ids.length)}…`, { id: TOAST_ID });
    const { verdictIds, failed } = await call(ids.slice(start, start + BATCH));
    result.verdictIds.push(...verdictIds);
    result.failed.push(...failed);
  }
  const [first] = result.failed;
  const several = ids.length > 1 ? `${formatCount(result.failed.length, 'proposal')} stayed as before. ` : '';
  // The lines after the first are a difference, which the proposal shows when it opens again.
  if (first) toastError(fromFailure({ ...first, message: several + first.message.replace(/\n[^]*/, '') }));
  return result;
}

/** Each verdict names the version that was `seen`. */
export function sendVerdicts(
  client: Client,
  ids: string[],
  {
    seen,
    ...verdict
  }: { seen: ReadonlyMap<string, Proposal>; decision: 'approve' | 'reject'; reason?: string | undefined },
): Promise<BulkResult> {
  return inBatches(ids, 'Deciding', (some) =>
    client.call('proposals.decideMany', {
      ...verdict,
      ids: some,
      seen: Object.fromEntries(some.flatMap((id) => seen.get(id) ?? []).map(({ id, version }) => [id, version])),
    }),
  );
}

/** Gives whether any could be undone. */
export async function undoVerdicts(client: Client, verdictIds: string[]): Promise<boolean> {
  const undone = await inBatches(verdictIds.toReversed(), 'Undoing', (ids) =>
    client.call('proposals.undoMany', { ids }),
  );
  return undone.verdictIds.length > 0;
}

/** Sends verdicts in the order of the keys pressed, and remembers them for undo. `onReturn` is told which came back. */
export function useVerdicts(onReturn: (id: string) => void): Verdicts {
  const client = useClient();
  const queries = useQueryClient();
  const [leaving, setLeaving] = useState<ReadonlySet<string>>(new Set());
  const [refused, setRefused] = useState<ReadonlyMap<string, Proposal>>(new Map());
  const last = useRef<Promise<unknown>>(null);
  const undoable = useRef<{ firstId: string; takeBack: () => Promise<boolean> }[]>([]);

  function inTurn(work: () => Promise<void>): void {
    last.current = Promise.resolve(last.current)
      .then(work)
      .catch(toastError)
      .finally(() => void queries.invalidateQueries());
  }

  function undo(): void {
    inTurn(async () => {
      const step = undoable.current.pop();
      if (!step) {
        toast('Nothing to undo here. Earlier verdicts are in the history.', { id: TOAST_ID });
        return;
      }
      if (!(await step.takeBack())) return;
      await bringBack(step.firstId);
      toast('Undone', { id: TOAST_ID });
    });
  }

  async function bringBack(id: string): Promise<void> {
    await queries.refetchQueries({ ...LIST, type: 'active' });
    setLeaving((before) => before.difference(new Set([id])));
    onReturn(id);
  }

  async function putOff(ids: string[], later: boolean): Promise<boolean> {
    await inBatches(ids, 'Moving', async (some) => {
      await client.call('proposals.later', { ids: some, later });
      return { verdictIds: [], failed: [] };
    });
    return true;
  }

  async function send(
    seen: ReadonlyMap<string, Proposal>,
    choice: Choice,
    reason: string | undefined,
  ): Promise<string[]> {
    const ids = [...seen.keys()];
    const [firstId = ''] = ids;
    if (choice === 'later') {
      await putOff(ids, true);
      undoable.current.push({ firstId, takeBack: () => putOff(ids, false) });
      return ids;
    }
    const { verdictIds, failed } = await sendVerdicts(client, ids, { seen, decision: choice, reason });
    if (verdictIds.length > 0) undoable.current.push({ firstId, takeBack: () => undoVerdicts(client, verdictIds) });
    const stayed = new Set(failed.map((failure) => failure.id));
    setRefused(
      (before) =>
        new Map([...[...before].filter(([id]) => !seen.has(id)), ...[...seen].filter(([id]) => stayed.has(id))]),
    );
    if (failed[0]) await bringBack(failed[0].id);
    return ids.filter((id) => !stayed.has(id));
  }

  /** A list that was read before the verdict must not bring its rows back. */
  async function dropFromLists(ids: ReadonlySet<string>): Promise<void> {
    await queries.cancelQueries(LIST);
    queries.setQueriesData<Output<'proposals.list'>>(
      LIST,
      (list) =>
        list && {
          total: Math.max(0, list.total - ids.size),
          proposals: list.proposals.filter(({ id }) => !ids.has(id)),
        },
    );
  }

  function choose(proposals: Proposal[], choice: Choice, { reason, words, open }: ChoiceOptions = {}): void {
    const seen = new Map(proposals.map((proposal) => [proposal.id, proposal]));
    const ids = [...seen.keys()];
    if (choice !== 'later') setLeaving((before) => new Set([...before, ...ids]));
    inTurn(async () => {
      try {
        const onScreen = await open;
        if (onScreen && seen.has(onScreen.proposal.id)) {
          if (choice === 'approve' && !onScreen.approvable) {
            toast('Not approved yet', { id: TOAST_ID, body: 'Look at it once more first.' });
            await bringBack(onScreen.proposal.id);
            return;
          }
          seen.set(onScreen.proposal.id, onScreen.proposal);
        }
        const done = await send(seen, choice, reason);
        if (choice !== 'later') await dropFromLists(new Set(done));
        if (done.length > 0)
          toast(done.length === 1 ? DONE[choice] : `${DONE[choice]}: ${formatCount(done.length, 'proposal')}`, {
            id: TOAST_ID,
            body: words,
            undo,
          });
      } finally {
        // The cache tells React a moment later, and the row must not show in between.
        setTimeout(() => setLeaving((before) => before.difference(new Set(ids))));
      }
    });
  }

  return { leaving, refused, choose, undo };
}
