import { create } from 'zustand';
import type { HeldFile } from '#shared/api/attachments.ts';
import type { Client } from '#shared/api/index.ts';
import { checkFileSize, checkLoad } from '#shared/attachment.ts';
import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import { formatCount, toastError } from '../../../ui/index.ts';

/** A file in a composer. */
export interface DraftFile {
  key: number;
  draftKey: string;
  name: string;
  /** Null while it is being read. */
  held: HeldFile | null;
  reading: AbortController;
}

/** The engine stores none of them until it is sent, so they last through a reload, and not through a restart. */
const useAll = create<DraftFile[]>(() => []);
let lastKey = 0;

const filesIn = (draftKey: string): DraftFile[] => useAll.getState().filter((file) => file.draftKey === draftKey);

const placeOf = (draftKey: string): string => `reverie.files.${draftKey}`;
const idsOf = (files: readonly DraftFile[], draftKey: string): string =>
  files.flatMap((file) => (file.draftKey === draftKey ? (file.held?.id ?? []) : [])).join(' ');

// Only ids are noted, since forgetting cannot reach the window's storage.
useAll.subscribe((now, before) => {
  for (const draftKey of new Set([...now, ...before].map((file) => file.draftKey))) {
    const ids = idsOf(now, draftKey);
    if (ids === '') localStorage.removeItem(placeOf(draftKey));
    else localStorage.setItem(placeOf(draftKey), ids);
  }
});

/** Brings back the files that were here before a reload. Gives a word on any that are gone. */
export async function restoreFiles(client: Client, draftKey: string): Promise<string[]> {
  const ids = localStorage.getItem(placeOf(draftKey))?.split(' ');
  if (!ids || filesIn(draftKey).length > 0) return [];
  const held = await client.call('attachments.held', { ids });
  const entries = held
    .filter(({ id }) => !useAll.getState().some((file) => file.held?.id === id))
    .map((file) => ({ key: ++lastKey, draftKey, name: file.name, held: file, reading: new AbortController() }));
  localStorage.removeItem(placeOf(draftKey));
  useAll.setState((all) => [...entries, ...all], true);
  const lost = ids.length - held.length;
  if (lost === 0) return [];
  return [`This draft had ${formatCount(lost, 'file')}, but unsent files last only a day, and not through a restart.`];
}

function change(isIt: (file: DraftFile) => boolean, changes: Partial<DraftFile>): void {
  useAll.setState((all) => all.map((file) => (isIt(file) ? { ...file, ...changes } : file)), true);
}

export function useDraftFiles(draftKey: string): DraftFile[] {
  return useAll().filter((file) => file.draftKey === draftKey);
}

export function removeFiles(client: Client, files: readonly DraftFile[]): void {
  useAll.setState((all) => all.filter((file) => !files.some(({ key }) => key === file.key)), true);
  for (const { reading } of files) reading.abort();
  const ids = files.flatMap(({ held }) => held?.id ?? []);
  if (ids.length > 0) client.call('attachments.discard', { ids }).catch(toastError);
}

export function clearFiles(client: Client, draftKey: string): void {
  removeFiles(client, filesIn(draftKey));
}

export function moveFiles(from: string, to: string): void {
  change(({ draftKey }) => draftKey === from, { draftKey: to });
}

async function base64Of(file: File): Promise<string> {
  checkFileSize(file.name, file.size);
  const content = await file.arrayBuffer().catch((cause: unknown) => {
    throw new ReverieError('unreadable-file', `${file.name} cannot be opened. Check that it is still there.`, {
      cause,
    });
  });
  return new Uint8Array(content).toBase64();
}

/** Gives why it was refused, if it was. */
async function read(client: Client, file: File, entry: DraftFile): Promise<string[]> {
  let held: HeldFile | null = null;
  try {
    held = await client.call(
      'attachments.add',
      { name: file.name, base64: await base64Of(file) },
      entry.reading.signal,
    );
    checkLoad([held, ...filesIn(entry.draftKey).flatMap((other) => other.held ?? [])]);
    change(({ key }) => key === entry.key, { held });
    return [];
  } catch (error) {
    removeFiles(client, [{ ...entry, held }]);
    return hasCode(error, 'cancelled') ? [] : [toFailure(error).message];
  }
}

/** One at a time, since each takes a thread and may take much memory. Gives the reasons for any that were refused. */
export async function addFiles(client: Client, draftKey: string, files: readonly File[]): Promise<string[]> {
  const entries = new Map<File, DraftFile>(
    files.map((file) => [
      file,
      { key: ++lastKey, draftKey, name: file.name, held: null, reading: new AbortController() },
    ]),
  );
  useAll.setState((all) => [...all, ...entries.values()], true);
  const refusals = await Array.fromAsync(entries, ([file, entry]) => read(client, file, entry));
  return [...new Set(refusals.flat())];
}

/** Word and Excel put a picture of a selection on the clipboard, beside the text that is meant. */
export function pastedFiles({ types, files }: DataTransfer): File[] {
  return types.includes('text/plain') && types.includes('text/html') ? [] : Array.from(files);
}
