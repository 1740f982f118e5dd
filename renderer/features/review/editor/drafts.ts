import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { hasCode } from '#shared/errors.ts';
import { type Draft, draftsOf, MOST_DRAFTS, type Proposal, spelledOut, wordingOf } from '#shared/proposal.ts';
import { toast, toastError, useClient } from '../../../ui/index.ts';
import { splitText } from './split.ts';

const SAVE_AFTER_MS = 300;

export interface OnScreen {
  /** The stored version that the screen shows, or that an unsaved edit started from. */
  proposal: Proposal;
  /** All that is on screen is stored, and all that approving would do has been shown. */
  approvable: boolean;
}

export interface Drafts {
  drafts: Draft[];
  /** Why they cannot be stored as they are. */
  problem: string | null;
  /** The proposal was changed elsewhere, after this edit began. */
  conflict: { mine: string; theirs: string; keepMine: () => void; takeTheirs: () => void } | null;
  edited: boolean;
  loop: boolean;
  change: (drafts: Draft[]) => void;
  split: () => void;
  /** Saves now, for a verdict to follow. */
  settle: () => Promise<OnScreen>;
  /** Saves, has the engine reword it, and shows the result. An edit that cannot be saved stops it, unless it `discards`. */
  replace: (reword: (seen: string) => Promise<Proposal | undefined>, options?: { discards: boolean }) => Promise<void>;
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
  const base = useRef<Proposal | null>(null);
  // The versions that this editor has stood on, since the one that it is given lags behind its own saves.
  const [ownVersions, setOwnVersions] = useState<string[]>([]);
  const lastSave = useRef<Promise<unknown>>(null);
  const drafts = typed ?? draftsOf(proposal);
  if (ownVersions.length > 1 && ownVersions.at(-1) === proposal.version) setOwnVersions([proposal.version]);
  const overtaken = typed !== null && !ownVersions.includes(proposal.version);
  const shown = (): Proposal => base.current ?? proposal;

  function standOn(stored: Proposal): void {
    base.current = stored;
    setOwnVersions((versions) => [...versions, stored.version]);
  }

  async function send(leaving: boolean): Promise<boolean> {
    const saving = unsaved.current;
    if (saving === null) return true;
    if (problemWith(saving) !== null) return false;
    const edit = { id: proposal.id, drafts: written(saving) };
    try {
      const stored = await client.call('proposals.edit', { ...edit, seen: shown().version });
      standOn(stored);
      if (unsaved.current !== saving) return true;
      unsaved.current = null;
      // A secret was masked: show what is kept.
      if (draftsOf(stored).some(({ text }, index) => text !== edit.drafts[index]?.text.trim()))
        setTyped(draftsOf(stored));
      return true;
    } catch (error) {
      if (!hasCode(error, 'conflict')) toastError(error);
      else if (!leaving) setOwnVersions([shown().version]);
      else
        toast('Your edit was not saved: the proposal has changed', {
          body: edit.drafts.map(({ text }) => text).join('\n'),
          action: { label: 'Keep mine', run: () => client.call('proposals.edit', edit).catch(toastError) },
        });
      return false;
    }
  }

  /** In turn, since each names the version that the one before it made. */
  function save(leaving = false): Promise<boolean> {
    const saved = Promise.resolve(lastSave.current).then(() => send(leaving));
    lastSave.current = saved;
    return saved;
  }

  function change(next: Draft[]): void {
    if (base.current === null) standOn(proposal);
    unsaved.current = next;
    setTyped(next);
  }

  const saveLatest = useEffectEvent((leaving: boolean) => void save(leaving));
  useEffect(() => {
    const timer = setTimeout(() => saveLatest(false), SAVE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => () => saveLatest(true), []);

  return {
    drafts,
    problem: problemWith(drafts),
    conflict: overtaken
      ? {
          mine: drafts.map(spelledOut).join('\n'),
          theirs: wordingOf(proposal),
          keepMine() {
            standOn(proposal);
            change([...drafts]);
          },
          takeTheirs() {
            base.current = null;
            unsaved.current = null;
            setTyped(null);
          },
        }
      : null,
    loop: proposal.kind === 'loop',
    edited:
      'draft' in proposal.change &&
      (proposal.mergeIntoId !== null || JSON.stringify(drafts) !== JSON.stringify([proposal.change.draft])),
    change,
    async settle() {
      const saved = await save();
      const unread = shown().warnings.filter((warning) => !proposal.warnings.includes(warning));
      return { proposal: shown(), approvable: saved && unread.length === 0 };
    },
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
      const reworded = await reword(shown().version);
      if (!reworded) return;
      unsaved.current = null;
      // Until the list is read again, the version before is no change from elsewhere.
      if (base.current === null) standOn(proposal);
      standOn(reworded);
      setTyped(draftsOf(reworded));
    },
  };
}
