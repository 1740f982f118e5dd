import type { Block } from '#shared/memory.ts';
import { factDay, isoDay } from '#shared/time.ts';
import { element, estimateTokens } from '../../kernel/index.ts';
import { termsOf, withoutCitations } from '../../text/index.ts';

const SENTENCE = /.{1,400}?(?:[.!?](?=\s)|[。！？\n]|$)|.{1,400}(?=\s)|.{1,400}/gsu;

/** Of a text that is too long, the sentences around the one with most of the cue's words. */
export function excerpt(text: string, cueTerms: ReadonlyMap<string, number>, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const sentences = text.match(SENTENCE) ?? [];
  const matches = sentences.map((sentence) => new Set(termsOf(sentence).filter((term) => cueTerms.has(term))));
  const counts = new Map<string, number>();
  for (const terms of matches) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const worth = matches.map((terms) => [...terms].reduce((sum, term) => sum + 1 / (counts.get(term) ?? 1), 0));
  let from = worth.reduce((best, value, index) => (value > (worth[best] ?? 0) ? index : best), 0);
  let to = from + 1;
  const fits = (start: number, end: number): boolean =>
    start >= 0 && end <= sentences.length && estimateTokens(sentences.slice(start, end).join('')) <= tokens;
  for (let size = 0; size !== to - from;) {
    size = to - from;
    if (fits(from, to + 1)) to++;
    if (fits(from - 1, to)) from--;
  }
  return `${from > 0 ? '[…] ' : ''}${sentences.slice(from, to).join('').trim()}${to < sentences.length ? ' […]' : ''}`;
}

export function textOf(block: Block): string {
  return withoutCitations(block.text);
}

/** A block as the prompt shows it. */
export function entryFor(block: Block, text: string, replacements: readonly Block[]): string {
  const { id, level, type, role, speaker, createdAt, utcOffset, validFrom, validUntil, resolvedAt } = block;
  const attributes = {
    id,
    date: validFrom === null ? isoDay(createdAt, utcOffset) : factDay(validFrom),
    ...(level === 'message' ? { from: role, name: speaker } : { type }),
    project: block.scope,
    until: validUntil === null ? null : factDay(validUntil),
    resolved: resolvedAt === null ? null : isoDay(resolvedAt),
    outdated:
      replacements.length > 0 ? `since replaced by ${replacements.map((memory) => memory.id).join(', ')}` : null,
  };
  return element('memory', attributes, text);
}
