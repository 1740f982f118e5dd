import { z } from 'zod';
import type { Block, Source } from '#shared/memory.ts';
import { findQuote } from '../text/index.ts';

/** The fields by which a model says what a claim rests on: a message's key, and its words. */
export const EVIDENCE = { message: z.string(), quote: z.string() };

export interface Quoted {
  message: Block;
  sources: [Source];
}

/** A small model often quotes well and gives the wrong key, so the other messages are tried too. */
export function findQuoted(
  said: ReadonlyMap<string, Block>,
  { message: key, quote }: Record<keyof typeof EVIDENCE, string>,
): Quoted | null {
  for (const message of [said.get(key), ...said.values()]) {
    const found = message && findQuote(message.text, quote);
    if (message && found) return { message, sources: [{ blockId: message.id, quote: found }] };
  }
  return null;
}
