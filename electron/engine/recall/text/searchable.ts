import { replaceCitations } from '#shared/citations.ts';

export function withoutCitations(text: string): string {
  return text.includes('[[') ? replaceCitations(text, () => '') : text;
}

/** What both indexes see of a block. */
export function searchableText(speaker: string | null, text: string): string {
  return speaker === null ? withoutCitations(text) : `${speaker}: ${withoutCitations(text)}`;
}
