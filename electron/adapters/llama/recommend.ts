import type { Hardware, ModelKind, ModelOffer } from '#shared/api/models.ts';
import type { CatalogueEntry } from '../hub/index.ts';

const GIB = 2 ** 30;
/** A machine sold with 16 GB reports a little less. */
const REPORTED_SHARE = 0.9;
/** Room on the GPU for a context, beside the weights. */
const GPU_HEADROOM = 1.25;
const LARGE_HISTORY = { messages: 100_000, tokens: 3_900_000 };
const TURN_TOKENS = 2000;
/** A large history in a night; a turn's prompt in a minute. */
const MIN_TOKENS_PER_SECOND = { embedding: LARGE_HISTORY.tokens / (8 * 3600), chat: TURN_TOKENS / 60 };

type Judgement = Omit<ModelOffer, 'installed'>;

/** Judges each model, given weakest first, and recommends the strongest that has no drawback. */
export function judgeModels(kind: ModelKind, models: readonly CatalogueEntry[], hardware: Hardware): Judgement[] {
  const judged = models.map((model) => {
    const { name, title, note, downloadBytes } = model;
    const tokensPerSecond = hardware.weightsPerSecond / model.activeWeights;
    const slow = tokensPerSecond < MIN_TOKENS_PER_SECOND[kind] ? 'Slow on this machine.' : null;
    const drawback = misfit(model, hardware) ?? slow;
    return { name, title, note, downloadBytes, drawback, tokensPerSecond, estimate: estimate(kind, tokensPerSecond) };
  });
  // Any embedder is better than none; a chat model that does not fit is not.
  const best = judged.findLast(({ drawback }) => drawback === null) ?? (kind === 'embedding' ? judged[0] : undefined);
  return judged.map((model) => ({ ...model, recommended: model === best }));
}

function misfit({ minRamGb, needsGpu, downloadBytes }: CatalogueEntry, { ramBytes, gpu }: Hardware): string | null {
  if (ramBytes < minRamGb * GIB * REPORTED_SHARE) return `Needs ${minRamGb} GB of memory.`;
  if (!needsGpu) return null;
  if (!gpu) return 'Needs a GPU.';
  return gpu.memoryBytes < downloadBytes * GPU_HEADROOM ? 'Too large for this GPU.' : null;
}

function estimate(kind: ModelKind, tokensPerSecond: number): string {
  return kind === 'embedding'
    ? `about ${roughly(LARGE_HISTORY.tokens / tokensPerSecond)} for ${LARGE_HISTORY.messages.toLocaleString('en')} messages`
    : `about ${roughly(TURN_TOKENS / tokensPerSecond)} before an answer starts`;
}

function roughly(seconds: number): string {
  const units = [
    ['day', 86_400],
    ['hour', 3600],
    ['minute', 60],
  ] as const;
  const [unit, length] = units.find(([, size]) => seconds >= 2 * size) ?? ['second', 1];
  const count = Math.max(1, Math.round(seconds / length));
  return new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long' }).format(count);
}
