import { ReverieError } from '#shared/errors.ts';
import { Role } from '#shared/providers.ts';
import { anyPrivateAmong, type Audience, hasAnythingPrivate } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { ModelInfo, ModelRole } from '../ports/language-model.ts';
import { modelOf } from './choice.ts';

// With `privateStaysLocal`, a model elsewhere is kept from private memory twice over: what is read for it leaves that
// out, and `callModel` refuses it a thread or a block that is private all the same.

/** Whether this model may be sent nothing private. One that does not say where it runs is taken to be elsewhere. */
export function isBarred(ctx: Context, info: ModelInfo | undefined): boolean {
  return info !== undefined && !info.onMachine && ctx.settings.get().privateStaysLocal;
}

/** Whether what is read for this audience may reach a barred model. A job that names no role may use any. */
export function hidesPrivateFrom(ctx: Context, { kind, threadId, needsConsent, role }: Audience): boolean {
  if ((kind !== 'chat' && !needsConsent) || !ctx.settings.get().privateStaysLocal || !hasAnythingPrivate(ctx))
    return false;
  if (kind === 'chat') return isBarred(ctx, modelOf(ctx, { id: threadId ?? '' }));
  const model = ctx.models.languageModel();
  return (role ? [role] : Role.options).some((one) => isBarred(ctx, model?.describe(one)));
}

/** Whether any of its messages is private, or its model has had something private in view. */
export function holdsPrivate(ctx: Context, threadId: string): boolean {
  return anyPrivateAmong(ctx, [`in:${threadId}`]);
}

/** Whether background work in this role must leave a conversation until the role has a model on this machine. */
export function isKeptFrom(ctx: Context, role: ModelRole, threadId: string): boolean {
  return holdsPrivate(ctx, threadId) && isBarred(ctx, ctx.models.languageModel()?.describe(role));
}

/** Whether one thread's title and broadcasts must not reach another's model. */
export function isKeptFromChat(ctx: Context, hearerId: string, threadId: string): boolean {
  return holdsPrivate(ctx, threadId) && isBarred(ctx, modelOf(ctx, { id: hearerId }));
}

/** Every thread in a project has its working memory in view, so one private value there would stop all whose model is barred. */
export function assertMayShare(ctx: Context, threadId: string): void {
  if (ctx.settings.get().privateStaysLocal && holdsPrivate(ctx, threadId) && !anyPrivateAmong(ctx, [threadId]))
    throw new ReverieError(
      'forbidden',
      'This thread has private memory in view, which other threads may not read. Broadcast it, or put it in your reply.',
    );
}

/** `ids` are those of the threads, blocks and proposals whose words a request holds. */
export function assertMayRead(ctx: Context, info: ModelInfo, ids: readonly string[]): void {
  if (
    !isBarred(ctx, info) ||
    !anyPrivateAmong(
      ctx,
      ids.flatMap((id) => [id, `in:${id}`]),
    )
  )
    return;
  throw new ReverieError(
    'forbidden',
    `This holds private memory, which is kept to models on this machine, so it was not sent to ${info.source?.title ?? info.model}. Choose a model that runs here, or start a new conversation.`,
  );
}
