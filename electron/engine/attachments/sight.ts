import type { Sight } from '#shared/attachment.ts';
import type { Context } from '../kernel/index.ts';

/** The one place that asks what a thread's model can see. With no thread, it is the model of a new conversation. */
export function sightIn(ctx: Context, _threadId?: string): Sight {
  const info = ctx.models.languageModel()?.describe('chat');
  return { model: info?.model ?? null, images: info?.images ?? false, pdfs: info?.pdfs ?? false };
}
