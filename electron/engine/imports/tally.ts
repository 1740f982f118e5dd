import type { ImportCounts, ImportReport } from '#shared/api/imports.ts';
import { safeToStore } from '../secrets/index.ts';
import type { FoundMessage } from './reading/found.ts';

const PLACES_KEPT = 5;

/** An import that resumes reads its files from the start, so `seen` and what was skipped are counted afresh. */
export interface Tally extends Omit<ImportReport, 'id' | 'duplicates'> {
  /** Messages and memories in the files, new or not. */
  seen: number;
}

export function emptyTally(): Tally {
  return { conversations: 0, messages: 0, memories: 0, updated: 0, secretsMasked: 0, span: null, ...unread() };
}

export function unread(): Pick<Tally, 'seen' | 'formats' | 'skipped' | 'refused' | 'encodings' | 'unanswered'> {
  return { seen: 0, formats: [], skipped: [], refused: [], encodings: [], unanswered: [] };
}

export function countSkip(tally: Tally, reason: string, place: string): void {
  let group = tally.skipped.find((each) => each.reason === reason);
  if (!group) tally.skipped.push((group = { reason, count: 0, places: [] }));
  countAt(group, place);
}

export function countEncoding(tally: Tally, encoding: string, file: string): void {
  let group = tally.encodings.find((each) => each.encoding === encoding);
  if (!group) tally.encodings.push((group = { encoding, count: 0, places: [] }));
  countAt(group, file);
}

function countAt(group: { count: number; places: string[] }, place: string): void {
  group.count++;
  if (group.places.length === PLACES_KEPT) return;
  const masked = safeToStore(place);
  if (!group.places.includes(masked)) group.places.push(masked);
}

export function countMessage(tally: Tally, { said }: FoundMessage): void {
  tally.messages++;
  if (!said) return;
  const { firstAt, lastAt } = tally.span ?? { firstAt: said.at, lastAt: said.at };
  tally.span = { firstAt: Math.min(firstAt, said.at), lastAt: Math.max(lastAt, said.at) };
}

/** What has been added since `before`. All else that was seen is a duplicate. */
export function countsOf(tally: Tally, before = emptyTally()): ImportCounts {
  const [messages, memories] = [tally.messages - before.messages, tally.memories - before.memories];
  return {
    conversations: tally.conversations - before.conversations,
    messages,
    memories,
    duplicates: Math.max(0, tally.seen - messages - memories),
    updated: tally.updated - before.updated,
    secretsMasked: tally.secretsMasked - before.secretsMasked,
  };
}

export function reportOf(tally: Tally, before?: Tally): Omit<ImportReport, 'id'> {
  const { formats, skipped, refused, span, encodings, unanswered } = tally;
  return { ...countsOf(tally, before), skipped, refused, formats, span, encodings, unanswered };
}
