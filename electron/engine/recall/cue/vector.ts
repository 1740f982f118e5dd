import { toFailure } from '#shared/errors.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import type { Embedder } from '../../ports/embedder.ts';
import { catalogueOf } from '../indexes/catalogue.ts';
import { meanDirection } from '../indexes/vectors.ts';
import { type Cue, readCue } from './cue.ts';

/** A pasted page is not embedded whole while someone waits: its two ends say what is asked. */
const EMBEDDED_CHARS = 1000;

interface Early {
  fingerprint: string;
  text: string;
  vector: Promise<Float32Array>;
}

const early = perEngine((): { next?: Early } => ({}));

function textOf({ wording }: Cue): string {
  const half = EMBEDDED_CHARS / 2;
  const text = wording.length > EMBEDDED_CHARS ? `${wording.slice(0, half)} … ${wording.slice(-half)}` : wording;
  return text.toWellFormed();
}

async function startEmbedding(ctx: Context, typed: string): Promise<void> {
  const embedder = ctx.models.embedder();
  if (!embedder || typed.trim() === '') return;
  const speakers = ctx.store.snapshot(() => catalogueOf(ctx).speakers);
  const text = textOf(await readCue(typed, [], speakers, ctx.clock.now()));
  const vector = embedder.embedQuery(text);
  early(ctx).next = { fingerprint: embedder.fingerprint, text, vector };
  await vector;
}

/** For a cue that is about to be searched for: the model works in its own process while the turn is put together. */
export function embedAhead(ctx: Context, cue: string): void {
  // The search meets the same failure, and goes by words.
  startEmbedding(ctx, cue).catch((error: unknown) => ctx.log('cue-not-embedded', { code: toFailure(error).code }));
}

export async function embedCue(ctx: Context, embedder: Embedder, cue: Cue): Promise<Float32Array | null> {
  const text = textOf(cue);
  const { next } = early(ctx);
  early(ctx).next = undefined;
  const isStarted = next?.text === text && next.fingerprint === embedder.fingerprint;
  const vector = await (isStarted ? next.vector : embedder.embedQuery(text));
  if (cue.leadUp === null) return vector;
  return meanDirection([vector, await embedder.embedQuery(`${cue.leadUp}\n${text}`.toWellFormed())]);
}
