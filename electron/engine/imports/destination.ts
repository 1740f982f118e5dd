import { LIMITS } from '#shared/limits.ts';
import type { Block } from '#shared/memory.ts';
import { type Context, storable } from '../kernel/index.ts';
import { placeOf, projectNamed } from '../projects/index.ts';
import { safeToStore } from '../secrets/index.ts';
import type { Tally } from './tally.ts';

/** The import that a batch is written for. A hook's transcript belongs to none. */
export interface Destination {
  id: string | null;
  name: string;
  scope: string | null;
  tally: Tally;
}

/** A file names its project by a folder, or outright. */
export function projectScope(ctx: Context, project: string | null | undefined): string | null {
  if (project && /^([a-z]:)?[/\\]/i.test(project)) return label(placeOf(ctx, project).scope);
  const name = label(project);
  return name && projectNamed(ctx, name);
}

/** A name or an id from a file, fit to be stored. */
export function label(text: string | null | undefined): string | null {
  return text?.trim() ? safeToStore(text.trim().slice(0, LIMITS.nameChars)) : null;
}

export function countMasking(tally: Tally, given: string, stored: Block): void {
  if (stored.text !== given && stored.text !== storable(given)) tally.secretsMasked++;
}
