import type { ChatEvent } from '#shared/api/chat.ts';

/** The part of a reply that this window has heard, which may have begun before the window was listening. */
export type Heard = Pick<ChatEvent, 'offset' | 'text'>;

export function hear(heard: Heard | null, delta: Heard): Heard {
  if (heard === null || delta.offset < heard.offset || delta.offset > heard.offset + heard.text.length) return delta;
  return { offset: heard.offset, text: heard.text.slice(0, delta.offset - heard.offset) + delta.text };
}

/** Joins what was fetched to what was heard, unless there is a gap between them. */
export function textSoFar(fetched: string, heard: Heard | null): string {
  return heard === null || heard.offset > fetched.length ? fetched : fetched.slice(0, heard.offset) + heard.text;
}
