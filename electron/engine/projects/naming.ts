import { LIMITS } from '#shared/limits.ts';
import { namesInPath, projectKey } from '#shared/project.ts';
import {
  BOOKKEEPING,
  claimRoot,
  hasBlocksIn,
  repositoriesOf,
  scopeFormerly,
  scopeOfOrigin,
  scopeOfRoot,
  scopesInUse,
  writeUnlessBusy,
} from '../data/index.ts';
import { type Context, storable } from '../kernel/index.ts';
import type { Repository } from '../ports/client-files.ts';
import { digest } from '../text/index.ts';

const CLAIM_PATIENCE_MS = 200;

/** The project that has this name now, as it spells it. An older store may hold two spellings, and each finds its own. */
export function findProject(ctx: Context, name: string): string | undefined {
  if (hasBlocksIn(ctx, BOOKKEEPING, name)) return name;
  const key = projectKey(name);
  const alike = scopesInUse(ctx, BOOKKEEPING).filter((scope) => projectKey(scope) === key);
  return alike.includes(name) ? name : alike[0];
}

/** The one way in for a project's name, whoever typed it and however. */
export function projectNamed(ctx: Context, name: string): string {
  return findProject(ctx, name) ?? scopeFormerly(ctx, projectKey(name)) ?? storable(name).normalize('NFC');
}

/** Its folder's name or, where another repository has that, `api (choir)` after the folder above. */
function freeName(ctx: Context, name: string, above = 'repository'): string {
  for (let count = 0; ; count++) {
    const mark = count === 0 ? '' : ` (${above.slice(0, 40)}${count === 1 ? '' : ` ${count}`})`;
    const scope = projectNamed(ctx, name.slice(0, LIMITS.nameChars - mark.length) + mark);
    if (repositoriesOf(ctx, scope).length === 0) return scope;
  }
}

function projectOfRepository(ctx: Context, { root, remote }: Repository): string {
  const known = scopeOfRoot(ctx, root);
  if (known !== null) return known;
  const [folder = root, above] = namesInPath(root).reverse();
  const name = folder.replace(/(?<=.)\.git$/, '');
  // By name as well as remote, since projects that were cloned from one template share a remote.
  const origin = remote && digest(`${projectKey(name)}\n${remote}`);
  const choose = (): string => scopeOfRoot(ctx, root) ?? scopeOfOrigin(ctx, origin) ?? freeName(ctx, name, above);
  // Nobody waits for the lock: the next call from this folder claims it.
  writeUnlessBusy(ctx, CLAIM_PATIENCE_MS, () => claimRoot(ctx, root, choose(), origin));
  return choose();
}

export interface Place {
  scope: string | null;
  /** The top of the working folder, if it is in a repository. */
  checkout: string | null;
}

/** A project is its git repository. A folder that is in none goes by its own name, and a root is no project. */
export function placeOf(ctx: Context, folder: string | undefined): Place {
  const repository = folder === undefined ? null : ctx.repositories.around(folder);
  if (repository) return { scope: projectOfRepository(ctx, repository), checkout: repository.checkout };
  const name = namesInPath(folder ?? '').at(-1);
  return { scope: name === undefined ? null : projectNamed(ctx, name), checkout: null };
}

const DEEPEST_SCOPE = 8;

/** Respells every `scope` in a call's input, as deep as any schema goes. It changes the input, which parsing has copied. */
export function respellScopes(ctx: Context, input: unknown, depth = DEEPEST_SCOPE): void {
  if (typeof input !== 'object' || input === null || depth < 0) return;
  if ('scope' in input && typeof input.scope === 'string') input.scope = projectNamed(ctx, input.scope);
  for (const part of Object.values(input)) respellScopes(ctx, part, depth - 1);
}
