// Models write mathematics between four kinds of delimiter, and people write prices. This tells the two apart.

/** In order: an address or an escape, which are passed over; then `\(…\)`, `\[…\]`, `$$…$$` and `$…$`; then stray dollars. */
const TOKEN = new RegExp(
  [
    String.raw`https?://\S+|\\[\\$]`,
    String.raw`\\\((?<round>(?:[^\\]|\\[^()])+)\\\)`,
    String.raw`\\\[(?<square>(?:[^\\]|\\[^[\]])+)\\\]`,
    String.raw`\$\$(?<double>(?:[^\\$]|\\[^]|\$(?!\$))+)\$\$(?!\$)`,
    // Pandoc's rule, by which "$5 and $6" is text; and "$HOME/$USER" is too, though "$n$th" is not.
    String.raw`(?<![A-Za-z\d])\$(?!\s)(?<single>(?:[^\\$\n]|\\.)+)(?<!\s)\$(?=(?:th|s)\b|[^\w{$]|$)`,
    String.raw`\${2,}`,
  ].join('|'),
  'g',
);
const TEX_SIGN = /[\\^_=]/;

type Delimited = Partial<Record<'round' | 'square' | 'double' | 'single', string>>;

interface Formula {
  tex: string;
  display: boolean;
}

/** A long word among others, or a sum of money and then any two. */
function readsAsProse(tex: string): boolean {
  return !TEX_SIGN.test(tex) && /\s/.test(tex.trim()) && /\p{L}{3}|^\d.*\p{L}{2} \p{L}{2}/u.test(tex);
}

/** Only a formula whose delimiter has a line to itself runs over a blank line. */
function spansParagraphs(tex: string): boolean {
  return /\n\s*\n/.test(tex) && !/^ *\r?\n/.test(tex);
}

function formulaIn({ round, square, double, single }: Delimited): Formula | null {
  const tex = round ?? square ?? double ?? single;
  if (tex === undefined || tex.trim() === '' || spansParagraphs(tex)) return null;
  // "\[1\]" is how Markdown writes "[1]".
  if (square !== undefined && !/^\s|[\\^_=+<>]/.test(tex)) return null;
  if ((double ?? single) !== undefined && readsAsProse(tex)) return null;
  return { tex, display: (square ?? double) !== undefined };
}

/** Quick, and wrong only about what lies in code. */
export function mayHoldFormulas(markdown: string): boolean {
  return markdown.includes('```math') || markdown.matchAll(TOKEN).some(({ groups = {} }) => formulaIn(groups) !== null);
}

export const DISPLAY_FENCE = '$$$';
const INLINE_FENCE = '$$';

/** On one line, where Markdown cannot take a part of it for a list, a heading or the next cell of a table. */
function written({ tex, display }: Formula, lineSoFar: string): string {
  const lines = tex.replace(/(?<!\\)%.*(?=\r?\n)/g, '');
  const line = lines.replace(/^\s*>/.test(lineSoFar) ? /\r?\n[ >]*/g : /\r?\n/g, ' ');
  const fence = display ? DISPLAY_FENCE : INLINE_FENCE;
  return `${fence} ${/^\s*\|/.test(lineSoFar) ? line.replace(/(?<!\\)\|/g, '\\vert ') : line} ${fence}`;
}

/** Rewrites the formulas between two offsets, where there is no code, for `remark-math`. No other dollar starts one. */
export function withFormulasFenced(markdown: string, start: number, end: number): string {
  const prose = markdown.slice(start, end);
  let [rewritten, reached] = ['', 0];
  for (const { 0: token, index, groups = {} } of prose.matchAll(TOKEN)) {
    const formula = formulaIn(groups);
    const at = start + index;
    rewritten += prose.slice(reached, index);
    rewritten += formula
      ? written(formula, markdown.slice(markdown.lastIndexOf('\n', at) + 1, at))
      : token.replace(/\${2,}/g, (dollars) => '\\$'.repeat(dollars.length));
    reached = index + token.length;
  }
  return rewritten + prose.slice(reached);
}
