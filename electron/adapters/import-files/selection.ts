/** Inside a folder or an archive only these are opened, so that gigabytes of pictures cost nothing. */
const WORTH_OPENING = /(\.(json|jsonl|ndjson|md|markdown|txt|zip|zst|gz)|^[^.]+)$/i;
/** Dot-folders hold tools' own state, except the two in which coding assistants keep transcripts and instructions. */
const IGNORED = /^(\.(?!claude$|codex$|\.?$).*|node_modules|__MACOSX|_?templates)$/i;

export const NOT_TEXT = 'a picture, an attachment or another file that holds no history';

export function isIgnored(segment: string): boolean {
  return IGNORED.test(segment);
}

export function isWorthOpening(fileName: string): boolean {
  return WORTH_OPENING.test(fileName);
}
