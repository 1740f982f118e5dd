import { LIMITS } from './limits.ts';

/** A project is known by the name of its folder, which is the same in every clone. */
export function projectOf(folder: string | undefined): string | null {
  return (
    folder
      ?.split(/[/\\]/)
      .findLast((segment) => segment.trim() !== '')
      ?.trim()
      .slice(0, LIMITS.nameChars) ?? null
  );
}
