import { unescapeTags } from '../kernel/index.ts';

/** One character for one, so that a place in the result is the same place in the original. */
function plainMarks(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** The passage that a quote repeats, as the source has it. Spacing, case and curly quotation marks may differ; no word may. */
export function findQuote(source: string, quote: string): string | null {
  const exact = quote.trim();
  if (exact === '') return null;
  if (source.includes(exact)) return exact;
  const words = plainMarks(unescapeTags(exact)).split(/\s+/);
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s+');
  const match = new RegExp(pattern, 'i').exec(plainMarks(source));
  return match && source.slice(match.index, match.index + match[0].length);
}
