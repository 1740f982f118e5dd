import type { Role } from '#shared/memory.ts';

const CHARS = { least: 80, most: 900, ofShortText: 400 } as const;
const BREAK = /\n\s*\n|```/;

/** A long turn starts with what it is about, and goes on into lists or code. A note or a document need not. */
export const hasOpening = (role: Role | null | undefined): boolean => role === 'user' || role === 'assistant';

/** The prose before a long text's first blank line or code. A greeting is too short to end it. */
export function openingOf(text: string): string | null {
  const length = text.length > CHARS.ofShortText ? text.slice(CHARS.least, CHARS.most).search(BREAK) : -1;
  return (length >= 0 && text.slice(0, CHARS.least + length).trim()) || null;
}
