const SPAN = /\uE200([^\uE200\uE201]*)\uE201/g;
const SEPARATOR = '\uE202';
const OLD_CITATION = /【\d+(?::\d+)?†[^【】]*】/g;
/** U+E203 and U+E204 surround real prose, so only the characters themselves go. */
const STRAY = /[\uE200-\uE204]/g;
const ENTITY_NAME = /^\[\s*"[^"]*"\s*,\s*"((?:[^"\\]|\\.)*)"/;

/** Removes ChatGPT's private-use citation markers, and keeps the words that some of them stand for. */
export function withoutMarkers(text: string): string {
  return text
    .replace(SPAN, (_span, inside: string) => wordsFor(inside.split(SEPARATOR)))
    .replace(OLD_CITATION, '')
    .replace(STRAY, '');
}

function wordsFor([kind, first = '', target = '']: string[]): string {
  if (kind === 'entity') return ENTITY_NAME.exec(first)?.[1]?.replaceAll('\\"', '"') ?? '';
  if (kind === 'url') return /^https?:/.test(target) ? `[${first}](${target})` : first;
  return '';
}
