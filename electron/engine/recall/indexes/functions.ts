import type { Store } from '../../store/index.ts';
import { searchableText } from '../text/searchable.ts';
import { termsOf } from '../text/terms.ts';
import { packCard } from './card.ts';

/** With a space at each end, so that a whole term can be looked for as ` term `. */
function joinedTerms(speaker: string | null, text: string): string {
  return ` ${termsOf(searchableText(speaker, text)).join(' ')} `;
}

/** The store's triggers call these, so a connection without them cannot add a block that the indexes would miss. */
export function registerIndexFunctions({ db }: Store): void {
  // A statement that fires triggers keeps a journal of its own, which would otherwise spill into a file.
  db.pragma('temp_store = MEMORY');
  db.function('recall_terms', { deterministic: true }, joinedTerms);
  db.function('recall_card', { deterministic: true }, packCard);
}
