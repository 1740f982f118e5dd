import { LIMITS } from './limits.ts';

/** The names in a path of any system, without its drive. */
export function namesInPath(path: string): string[] {
  return path
    .replace(/^[a-z]:/i, '')
    .split(/[/\\]/)
    .map((name) => name.trim().slice(0, LIMITS.nameChars))
    .filter(Boolean);
}

/** Names that differ only in case or Unicode form have one key. Accents count: `resume` is not `résumé`. */
export function projectKey(name: string): string {
  return name.trim().normalize('NFKC').toUpperCase().toLowerCase().normalize('NFC');
}
