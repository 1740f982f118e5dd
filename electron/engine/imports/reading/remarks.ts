import type { ImportPreview, ImportQuestion, ReadOptions } from '#shared/api/imports.ts';
import { preview } from '../../kernel/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import type { FoundConversation } from './found.ts';

const FILES_SHOWN = 3;
const LINES_SHOWN = 5;
const LINE_CHARACTERS = 160;
/** Secrets are masked in more than is shown, so that none is cut short of its pattern. */
const MASKED_CHARACTERS = 20_000;
const SPEAKERS_OFFERED = 500;

/** What a scan notices for the user to look at. It quotes the files, so unlike the tally it is never stored. */
export interface Remarks {
  heads: { file: string; encoding: string; head: string }[];
  speakers: Map<string, number>;
  userSpoke: boolean;
  ambiguousDate: { place: string; example: string } | null;
}

export function emptyRemarks(): Remarks {
  return { heads: [], speakers: new Map(), userSpoke: false, ambiguousDate: null };
}

export function noteHead(remarks: Remarks, file: string, encoding: string, head: string): void {
  const isUtf8 = (each: { encoding: string }): number => Number(each.encoding === 'UTF-8');
  remarks.heads = [...remarks.heads, { file, encoding, head }]
    .sort((a, b) => isUtf8(a) - isUtf8(b))
    .slice(0, FILES_SHOWN);
}

export function noteSpeakers(remarks: Remarks, { messages }: FoundConversation): void {
  for (const { role, speaker } of messages) {
    remarks.userSpoke ||= role === 'user';
    if (speaker !== null) remarks.speakers.set(speaker, (remarks.speakers.get(speaker) ?? 0) + 1);
  }
}

export function firstLinesOf({ heads }: Remarks): ImportPreview['firstLines'] {
  return heads.map(({ file, encoding, head }) => {
    const lines = safeToStore(head.trimStart().slice(0, MASKED_CHARACTERS)).split(/\s*[\r\n]\s*/, LINES_SHOWN);
    return { file, encoding, lines: lines.filter(Boolean).map((line) => preview(line, LINE_CHARACTERS)) };
  });
}

export function questionsOf({ speakers, userSpoke, ambiguousDate }: Remarks, { me }: ReadOptions): ImportQuestion[] {
  const questions: ImportQuestion[] = [];
  if (ambiguousDate) questions.push({ option: 'dateOrder', ...ambiguousDate });
  // A name that is nobody's is more likely a slip than an answer.
  if (speakers.size > 0 && !userSpoke && me?.length !== 0) {
    const mostFirst = [...speakers].sort((a, b) => b[1] - a[1]).slice(0, SPEAKERS_OFFERED);
    questions.push({ option: 'me', speakers: mostFirst.map(([name, messages]) => ({ name, messages })) });
  }
  return questions;
}
