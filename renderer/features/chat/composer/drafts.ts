import { create } from 'zustand';

const STORAGE_PREFIX = 'reverie.draft.';
/** The browser gives a page about five million characters in all, so a longer draft lasts only as long as the window. */
const MOST_STORED_CHARS = 500_000;

const drafts = create<Record<string, string>>(() => ({}));

export function useDraft(key: string): string {
  return drafts((all) => all[key]) ?? localStorage.getItem(STORAGE_PREFIX + key) ?? '';
}

/** A secret draft is never written to disk. */
export function setDraft(key: string, text: string, { secret = false } = {}): void {
  drafts.setState({ [key]: text });
  if (secret || text === '' || text.length > MOST_STORED_CHARS) localStorage.removeItem(STORAGE_PREFIX + key);
  else localStorage.setItem(STORAGE_PREFIX + key, text);
}

/** Takes what was sent out of a draft, and leaves what has been typed since. */
export function dropSent(key: string, sent: string, options: { secret: boolean }): void {
  const current = drafts.getState()[key] ?? sent;
  if (current.startsWith(sent)) setDraft(key, current.slice(sent.length), options);
}
