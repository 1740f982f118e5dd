import type { Sight } from '#shared/attachment.ts';
import type { Context } from '../kernel/index.ts';
import { modelOf } from '../models/index.ts';

export function sightIn(ctx: Context, threadId: string): Sight {
  const info = modelOf(ctx, { id: threadId });
  return { model: info?.model ?? null, images: info?.images ?? false, pdfs: info?.pdfs ?? false };
}
