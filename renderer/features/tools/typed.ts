const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** A command line's words. Quotes group them; a backslash stays, since Windows paths are full of them. */
export function wordsOf(line: string): string[] {
  return (line.replace(/ \\\r?\n/g, ' ').match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'));
}

/** Lines of `NAME=value` or `Name: value`, or the number of the first line that is neither. */
export function pairsOf(text: string): Record<string, string> | number {
  const pairs = new Map<string, string>();
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, name, value = ''] = /^\s*(?:export\s+)?([^\s=:]+)\s*[=:]\s*(.*?)\s*$/.exec(line) ?? [];
    if (name === undefined) return index + 1;
    pairs.set(name, value.replace(/^(["'])(.*)\1$/, '$2'));
  }
  return Object.fromEntries(pairs);
}
