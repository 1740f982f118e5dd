import { Role } from '#shared/providers.ts';
import { type Audience, hasChoiceOnlyHere, type Reading } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** A model that does not say where it runs is taken to be elsewhere. */
export function readingIn(ctx: Context, role: Role): Reading {
  const info = ctx.models.languageModel()?.describe(role);
  return { model: info !== undefined, elsewhere: info !== undefined && !info.onMachine };
}

/** To let a model on this machine read an import is not to let one elsewhere. A job that names no role may use any. */
export function hidesLocalImportsFrom(ctx: Context, { needsConsent, role }: Audience): boolean {
  if (!needsConsent || !hasChoiceOnlyHere(ctx)) return false;
  return (role ? [role] : Role.options).some((one) => readingIn(ctx, one).elsewhere);
}
