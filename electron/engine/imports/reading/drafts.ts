import type { Entry } from './chat.ts';
import { skip, takenBack, WHY, type FoundMessage } from './found.ts';

/** One step in the life of a canvas or an artifact. */
export interface Draft extends Pick<FoundMessage, 'key' | 'externalId' | 'said'> {
  kind: 'draft';
  /** Which document of the chat it is a step of. */
  of: string;
  title?: string | null;
  /** The text after this step, or undefined if the step cannot be applied. */
  write(before: string | undefined): string | undefined;
}

/** Plays each document's steps. Its last state is a message of the assistant's, where the last step was. */
export function withDraftsApplied(place: string, steps: (Entry | Draft)[]): Entry[] {
  const documents = new Map<string, { title: string | null | undefined; text: string; index: number; key: string }>();
  const entries: Entry[] = [];
  for (const step of steps) {
    if (!('kind' in step) || step.kind !== 'draft') {
      entries.push(step);
      continue;
    }
    const before = documents.get(step.of);
    const text = step.write(before?.text);
    if (!text?.trim()) {
      entries.push(skip(place, text === undefined ? 'an edit to a document that cannot be applied' : WHY.noText));
      continue;
    }
    if (before) entries[before.index] = takenBack(place, before.key, 'a draft of a document that was edited later');
    const { key, externalId, said, title = before?.title } = step;
    documents.set(step.of, { title, text, index: entries.length, key });
    const heading = title && !text.slice(0, title.length + 10).includes(title) ? `${title}\n\n` : '';
    entries.push({ key, externalId, said, role: 'assistant', speaker: null, text: (heading + text).trim() });
  }
  return entries;
}
