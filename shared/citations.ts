/** An answer cites a block by writing its id in double brackets. */
const CITATION = /\[\[((?:stm|ltm)_[\w-]+)\]\]/g;

export function citationMark(id: string): string {
  return `[[${id}]]`;
}

/** In the order of their first mention. */
export function citedIds(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(CITATION), ([, id = '']) => id))];
}

export function replaceCitations(text: string, replace: (id: string) => string): string {
  return text.replace(new RegExp(`( ?)${CITATION.source}`, 'g'), (_, space: string, id: string) => {
    const replacement = replace(id);
    return replacement && space + replacement;
  });
}
