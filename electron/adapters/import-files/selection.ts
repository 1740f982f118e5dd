/** Inside a folder or an archive only these are opened, so that gigabytes of pictures cost nothing. */
const WORTH_OPENING = /(\.(json|jsonl|ndjson|md|markdown|txt|html|pdf|docx|zst|gz|project_root)|^[^.]+)$/i;
const ARCHIVE = /\.(zip|textpack|bear2bk)$/i;
/**
 * Dot-folders hold tools' own state, except the two in which coding assistants keep transcripts and instructions.
 * Gemini CLI names a project's folder in `.project_root`, and Word marks an open document with a `~$` file.
 */
const IGNORED = /^(\.(?!claude$|codex$|project_root$|\.?$).*|~\$.*|node_modules|__MACOSX)$/i;

export const NOT_TEXT = 'a picture, an attachment or another file that holds no history';
export const TEMPLATES = 'templates for notes';

export function isIgnored(segment: string): boolean {
  return IGNORED.test(segment);
}

export function isTemplates(segment: string): boolean {
  return /^_?templates$/i.test(segment);
}

export function isArchive(fileName: string): boolean {
  return ARCHIVE.test(fileName);
}

export function isWorthOpening(fileName: string): boolean {
  return WORTH_OPENING.test(fileName) || isArchive(fileName);
}
