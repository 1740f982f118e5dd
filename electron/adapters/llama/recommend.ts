import type { Hardware, ModelKind, ModelOffer } from '#shared/api/models.ts';
import { LIGHT, MULTILINGUAL, type CatalogueEntry, type GgufFile } from '../hub/index.ts';

const GIB = 2 ** 30;
/** A machine sold with 16 GB reports a little less. */
const REPORTED_SHARE = 0.9;
/** Room on the GPU for a context, beside the weights. */
const GPU_HEADROOM = 1.25;
const LARGE_HISTORY = { messages: 100_000, tokens: 3_900_000 };
const TURN_TOKENS = 2000;
/** A large history in a night; a turn's prompt in a minute. */
const MIN_TOKENS_PER_SECOND = { embedding: LARGE_HISTORY.tokens / (8 * 3600), chat: TURN_TOKENS / 60 };

/**
 * Electron's allocator on Linux aborts at a block of 2 GiB, and on a CPU llama.cpp repacks about 70% of a 4-bit model
 * into one block.
 */
const LINUX_APP_MAX_BYTES = (2 * GIB) / 0.7;
/** Q4_0, Q4_K_S, Q4_K_M and IQ4_NL. */
const REPACKED_FILE_TYPES = new Set<number | undefined>([2, 14, 15, 25]);
const IS_LINUX_APP = process.platform === 'linux' && 'electron' in process.versions;

type Judgement = Omit<ModelOffer, 'installed'>;

interface Circumstances {
  /** Whether English is all that the user is known to write. */
  english: boolean;
  linuxApp?: boolean;
}

export function isGpuOnly({ bytes, fileType }: Pick<GgufFile, 'bytes' | 'fileType'>, linuxApp = IS_LINUX_APP): boolean {
  return linuxApp && bytes > LINUX_APP_MAX_BYTES && REPACKED_FILE_TYPES.has(fileType);
}

/** The embedder that any machine can run. */
export function smallEmbedder(english: boolean): CatalogueEntry {
  return english ? LIGHT : MULTILINGUAL;
}

/** Judges each model, given weakest first, and recommends the strongest that has no drawback. */
export function judgeModels(
  kind: ModelKind,
  models: readonly CatalogueEntry[],
  hardware: Hardware,
  { english, linuxApp = IS_LINUX_APP }: Circumstances,
): Judgement[] {
  const judged = models.map((model) => {
    const { name, title, note, downloadBytes } = model;
    const tokensPerSecond = hardware.weightsPerSecond / model.activeWeights;
    const slow = tokensPerSecond < MIN_TOKENS_PER_SECOND[kind] ? 'Slow on this machine.' : null;
    const needsGpu = model.needsGpu || (linuxApp && downloadBytes > LINUX_APP_MAX_BYTES);
    const monolingual = model === LIGHT && !english ? 'Knows only English.' : null;
    const drawback = misfit({ ...model, needsGpu }, hardware) ?? monolingual ?? slow;
    return { name, title, note, downloadBytes, drawback, tokensPerSecond, estimate: estimate(kind, tokensPerSecond) };
  });
  // For English alone, `multilingual` is five times the download and half the speed.
  const best = judged.findLast(({ name, drawback }) => drawback === null && !(english && name === MULTILINGUAL.name));
  // Any embedder is better than none; a chat model that does not fit is not.
  const chosen = best?.name ?? (kind === 'embedding' ? smallEmbedder(english).name : undefined);
  return judged.map((model) => ({ ...model, recommended: model.name === chosen }));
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
