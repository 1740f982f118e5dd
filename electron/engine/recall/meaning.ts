import { toFailure } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import type { Calibration, Embedder } from '../ports/embedder.ts';
import { embedUrgent } from './backlog.ts';
import { calibrated } from './calibration.ts';
import { type ScanSigns, signScanner } from './indexes/signs.ts';

export interface Meaning {
  embedder: Pick<Embedder, 'fingerprint'>;
  calibration: Calibration;
  vector: Float32Array;
  scanSigns: ScanSigns;
}

/** Null with no model, or one that fails: recall then goes by words, and says so. */
export async function tryMeaning(
  ctx: Context,
  embed: (embedder: Embedder) => Promise<Float32Array | null>,
  signal?: AbortSignal,
): Promise<Meaning | null> {
  try {
    const embedder = ctx.models.embedder();
    const vector = embedder && (await embed(embedder));
    if (!embedder || !vector) return null;
    await embedUrgent(ctx, embedder, signal);
    const calibration = await calibrated(ctx, embedder);
    return { embedder, calibration, vector, scanSigns: await signScanner(ctx, embedder.dimensions) };
  } catch (error) {
    signal?.throwIfAborted();
    ctx.log('recall-by-words', { code: toFailure(error).code });
    return null;
  }
}

/** Gives the fingerprint of the model, if it works. */
export async function embedWhatIsUrgent(ctx: Context, signal: AbortSignal): Promise<string | undefined> {
  return (await tryMeaning(ctx, () => Promise.resolve(new Float32Array()), signal))?.embedder.fingerprint;
}
