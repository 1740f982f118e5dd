import type { Block } from '#shared/memory.ts';
import { factDay, factDayIfAny, isoDay } from '#shared/time.ts';
import type { Audience } from '../../data/index.ts';
import { type Context, element, enclose, escapeTags, estimateTokens, preview } from '../../kernel/index.ts';
import { findQuote, termsOf, withoutCitations } from '../../text/index.ts';
import { type Outdated, outdatedIn } from './outdated.ts';

const SENTENCE = /.{1,400}?(?:[.!?](?=\s)|[。！？\n]|$)|.{1,400}(?=\s)|.{1,400}/gsu;
/** Of the outdated claims that a text retells in other words, how many are named after it, and at what length. */
const RETOLD = { claims: 5, chars: 160 } as const;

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

/** When it was said or began to hold, and when it stops. */
export function datesOf({
  createdAt,
  utcOffset,
  validFrom,
  validUntil,
}: Pick<Block, 'createdAt' | 'utcOffset' | 'validFrom' | 'validUntil'>): { date: string; until: string | null } {
  return {
    date: validFrom === null ? isoDay(createdAt, utcOffset) : factDay(validFrom),
    until: factDayIfAny(validUntil),
  };
}

/** A text as markup, with each outdated claim in a tag of its own. One that it does not hold word for word comes after. */
export function withClaimsMarked(text: string, outdated: readonly Outdated[]): string {
  const claims = outdated.flatMap(({ quote, why }) => {
    if (quote === null) return [];
    const found = findQuote(text, quote);
    const start = found === null ? -1 : text.indexOf(found);
    return { quote, why, start, end: start + (found?.length ?? 0) };
  });
  let markup = '';
  let done = 0;
  for (const { why, start, end } of claims.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    markup += escapeTags(text.slice(done, from)) + element('outdated', { why }, text.slice(from, end));
    done = end;
  }
  const retold = claims
    .filter(({ start }) => start < 0)
    .slice(-RETOLD.claims)
    .map(({ why, quote }) => element('outdated', { why }, preview(quote, RETOLD.chars)));
  return [markup + escapeTags(text.slice(done)), ...retold].join(' ');
}

export interface Entry {
  line: string;
  /** The memories that hold in place of its outdated claims. */
  heirs: Block[];
}

/** A block as the prompt shows it. `text` is all of its text, or part. */
export function entryFor(ctx: Context, audience: Audience, block: Block, text: string): Entry {
  const { id, level, type, role, speaker, resolvedAt } = block;
  const { date, until } = datesOf(block);
  const outdated = outdatedIn(ctx, audience, block);
  const attributes = {
    id,
    date,
    ...(level === 'message' ? { from: role, name: speaker } : { type }),
    project: block.scope,
    until,
    resolved: resolvedAt === null ? null : isoDay(resolvedAt),
    outdated: outdated.find(({ quote }) => quote === null)?.why,
  };
  return {
    line: enclose('memory', attributes, withClaimsMarked(text, outdated)),
    heirs: outdated.flatMap(({ heir }) => heir ?? []),
  };
}
