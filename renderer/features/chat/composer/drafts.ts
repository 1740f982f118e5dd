import { useQueryClient } from '@tanstack/react-query';
import { create } from 'zustand';
import type { Client, Output } from '#shared/api/index.ts';
import { hasCode } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { toastError, useClient, useQuery } from '../../../ui/index.ts';
import { moveFiles } from './files.ts';

const SAVE_AFTER_MS = 400;

/** What has been typed in this window. The rest is in the store, where forgetting can reach it. */
const typed = create<Record<string, string>>(() => ({}));
const unsaved = new Map<string, { timer: number; save: () => void }>();

addEventListener('pagehide', () => {
  for (const { save } of unsaved.values()) save();
});

export function useDraft(key: string): string {
  const stored = useQuery('chat.drafts', {}).data?.[key];
  return typed((all) => all[key]) ?? stored ?? '';
}

/** A secret draft, or one too long to be sent, lasts only as long as the window. */
export function setDraft(client: Client, key: string, text: string, { secret = false } = {}): void {
  typed.setState({ [key]: text });
  if (secret) return;
  function save(): void {
    clearTimeout(unsaved.get(key)?.timer);
    unsaved.delete(key);
    client
      .call('chat.saveDraft', { key, text: text.length > LIMITS.messageChars ? '' : text })
      .catch((error: unknown) => {
        // A banner already says that the engine is out of reach, and the text is still on screen.
        if (!hasCode(error, 'unavailable')) toastError(error);
      });
  }
  clearTimeout(unsaved.get(key)?.timer);
  if (text === '') save();
  else unsaved.set(key, { save, timer: window.setTimeout(save, SAVE_AFTER_MS) });
}

/** Those that a forgetting has taken out of the store. */
export function dropDrafts(keys: readonly string[]): void {
  for (const key of keys) {
    clearTimeout(unsaved.get(key)?.timer);
    unsaved.delete(key);
    typed.setState({ [key]: '' });
  }
}

/** Takes what was sent out of a draft, and leaves what has been typed since. */
export function dropSent(client: Client, key: string, sent: string, options: { secret: boolean }): void {
  const current = typed.getState()[key] ?? sent;
  if (current.startsWith(sent)) setDraft(client, key, current.slice(sent.length), options);
}

/** Carries what is typed or attached in one composer over to another, after anything that waits there. */
export function useMoveDraft(): (from: string, to: string, options?: { secret: boolean }) => void {
  const client = useClient();
  const queries = useQueryClient();
  return (from, to, options) => {
    const drafts = { ...queries.getQueryData<Output<'chat.drafts'>>(['chat.drafts', {}]), ...typed.getState() };
    moveFiles(from, to);
    if (from === to || !drafts[from]) return;
    setDraft(client, to, [drafts[to], drafts[from]].filter(Boolean).join('\n'), options);
    setDraft(client, from, '', options);
  };
}
