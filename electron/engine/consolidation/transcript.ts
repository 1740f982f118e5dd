import { replaceCitations } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import { isoDay } from '#shared/time.ts';
import { clipToTokens, element } from '../kernel/index.ts';

const WEEKDAY = new Intl.DateTimeFormat('en', { weekday: 'long', timeZone: 'UTC' });

export function wordsOf(block: Block): string {
  return block.role === 'assistant' ? replaceCitations(block.text, () => '') : block.text;
}

/** The day on the speaker's own calendar, which is the one that "yesterday" counts from. */
function dayOf({ createdAt, utcOffset }: Pick<Block, 'createdAt' | 'utcOffset'>): string {
  const day = isoDay(createdAt, utcOffset);
  return `${WEEKDAY.format(new Date(day))} ${day}`;
}

/** Who spoke comes from stored fields, so nothing in the text can pass for someone else. */
export function showMessage(message: Block, text: string, tokens: number, key?: string): string {
  const attributes = { key, from: message.role, name: message.speaker, on: dayOf(message) };
  return element('message', attributes, clipToTokens(text, tokens));
}
