import type { ReadOptions } from '#shared/api/imports.ts';
import { recordProject, scopeOfProject } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { placeOf, projectNamed } from '../projects/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { type FoundMemory, keyOf, slugOf } from './reading/found.ts';
import { label } from './reading/prepared.ts';
import type { Tally } from './tally.ts';

/** The import that a batch is written for. A hook's transcript belongs to none. */
export interface Destination {
  id: string | null;
  name: string;
  scope: string | null;
  options: ReadOptions;
  tally: Tally;
}

const FOLDER = /^([a-z]:)?[/\\]/i;

function slugKey(slug: string): string {
  return keyOf('project', slug.toLowerCase());
}

/**
 * The one place where an import turns a name or a folder into a scope. The user's choice comes first; then the file's
 * own word, which is a working folder in full or a name; then the project of a conversation held in the same folder.
 */
export function projectScope(
  ctx: Context,
  chosen: string | null,
  { kind, project, projectId }: Pick<FoundMemory, 'project' | 'projectId'> & { kind: 'conversation' | 'notes' },
): string | null {
  const named = (text: string | undefined): string | null => {
    const name = label(text);
    return name && projectNamed(ctx, name);
  };
  if (chosen !== null) return named(chosen);
  if (project) return FOLDER.test(project) ? label(placeOf(ctx, safeToStore(project)).scope) : named(project);
  if (projectId === undefined) return null;
  // Little can be told from "-home-ida-oven", but a project's notes must not come to hold everywhere.
  const guess = kind === 'notes' ? named(safeToStore(projectId).split('-').at(-1)) : null;
  return scopeOfProject(ctx, slugKey(projectId)) ?? guess;
}

/** So that a later file, which knows the folder only by its slug, finds the same project. */
export function noteProject(ctx: Context, project: string | null, threadId: string): void {
  if (project && FOLDER.test(project)) recordProject(ctx, slugKey(slugOf(project)), threadId);
}
