const GRAPHEMES = new Intl.Segmenter();

/** Words, but a run too long for a line, as in a script without spaces, falls into its characters. */
function piecesOf(text: string, fits: (line: string) => boolean): string[] {
  return text
    .split(/(?<= )/)
    .flatMap((word) => (fits(word) ? word : Array.from(GRAPHEMES.segment(word), ({ segment }) => segment)));
}

/** Breaks a text into at most so many lines, ending with an ellipsis if there was more. */
export function wrap(text: string, most: number, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  let line = '';
  for (const piece of piecesOf(text, fits)) {
    if (line !== '' && !fits((line + piece).trimEnd())) {
      if (lines.length + 1 === most) return [...lines, `${line.replace(/[\s,.;:]+$/, '')}…`];
      lines.push(line.trimEnd());
      line = '';
    }
    line += piece;
  }
  return [...lines, line.trimEnd()];
}
