import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Draft, draftsOf, MOST_DRAFTS, type Proposal } from '#shared/proposal.ts';
import { toast, toastError, useClient } from '../../../ui/index.ts';
import { splitText } from './split.ts';

const SAVE_AFTER_MS = 300;

export interface Drafts {
  drafts: Draft[];
  /** Why they cannot be stored as they are. */
  problem: string | null;
  edited: boolean;
  change: (drafts: Draft[]) => void;
  split: () => void;
  /** Saves now, and says whether all that is on screen is stored. */
  save: () => Promise<boolean>;
  /** Saves, has the engine reword it, and shows the result. An edit that cannot be saved stops it, unless it `discards`. */
  replace: (reword: () => Promise<Proposal | undefined>, options?: { discards: boolean }) => Promise<void>;
}

function written(drafts: readonly Draft[]): Draft[] {
  return drafts.filter((draft) => draft.text.trim() !== '');
}

function problemWith(drafts: readonly Draft[]): string | null {
  if (drafts.length > 0 && written(drafts).length === 0) return 'Write something, or reject it.';
  const reversed = drafts.some(
    ({ validFrom, validUntil }) => validFrom !== null && validUntil !== null && validUntil < validFrom,
  );
  return reversed ? 'It would stop being true before it started.' : null;
}

/** A proposal's wording as it is being edited. Each change is saved as it is typed, so that it survives a restart. */
export function useDrafts(proposal: Proposal): Drafts {
  const client = useClient();
  const [typed, setTyped] = useState<Draft[] | null>(null);
  const unsaved = useRef<Draft[] | null>(null);
  const drafts = typed ?? draftsOf(proposal);

  async function save(): Promise<boolean> {
    const saving = unsaved.current;
    if (saving === null) return true;
    if (problemWith(saving) !== null) return false;
    const sent = written(saving);
    try {
      const stored = draftsOf(await client.call('proposals.edit', { id: proposal.id, drafts: sent }));
      if (unsaved.current !== saving) return true;
      unsaved.current = null;
      // A secret was masked: show what is kept.
      if (stored.some((draft, index) => draft.text !== sent[index]?.text.trim())) setTyped(stored);
      return true;
    } catch (error) {
      toastError(error);
      return false;
    }
  }

  function change(next: Draft[]): void {
    unsaved.current = next;
    setTyped(next);
  }

  const saveLatest = useEffectEvent(() => void save());
  useEffect(() => {
    const timer = setTimeout(() => saveLatest(), SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => () => saveLatest(), []);

  return {
    drafts,
    problem: problemWith(drafts),
    edited:
      'draft' in proposal.change &&
      (proposal.mergeIntoId !== null || JSON.stringify(drafts) !== JSON.stringify([proposal.change.draft])),
    change,
    save,
    split() {
      const last = drafts.at(-1);
      if (last && drafts.length < MOST_DRAFTS)
        change([...drafts.slice(0, -1), ...splitText(last.text).map((text) => ({ ...last, text }))]);
    },
    async replace(reword, options) {
      if (!(await save()) && !options?.discards && written(drafts).length > 0) {
        toast('Your edit is not saved yet', { body: problemWith(drafts) ?? undefined });
        return;
      }
      const reworded = await reword();
      if (!reworded) return;
      unsaved.current = null;
      setTyped(draftsOf(reworded));
    },
  };
}
