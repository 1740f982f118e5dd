import type { LlamaEmbeddingContext, LlamaModel, Token } from 'node-llama-cpp';
import type { Placement } from '#shared/api/models.ts';

/** Embeds one text at a time: the binding gives the vector of only the first sequence in a batch. */
export type Lane = (tokens: Token[]) => Promise<readonly number[]>;

const SMALL_MODEL_WIDTH = 512;
const MAX_LANES = 4;
/** On a processor, flash attention works in tiles of this many tokens. With fewer it is up to twice as slow as none. */
const TILE_TOKENS = 64;

function contextOf(model: LlamaModel, tokens: number, threads: number): Promise<LlamaEmbeddingContext> {
  // A batch smaller than the input gives a wrong vector, silently.
  return model.createEmbeddingContext({ contextSize: tokens, batchSize: tokens, threads });
}

/** An embedding context has no such option: it does as its model says. */
function withoutFlashAttention(model: LlamaModel): LlamaModel {
  return new Proxy(model, {
    get: (target, name): unknown => name !== 'defaultContextFlashAttention' && Reflect.get(target, name),
  });
}

async function laneOfOneThread(model: LlamaModel, contextTokens: number): Promise<Lane> {
  const short = await contextOf(withoutFlashAttention(model), Math.min(contextTokens, 2 * TILE_TOKENS), 1);
  // Made when it is needed, since a command that embeds only its cue would wait for it.
  let long: LlamaEmbeddingContext | undefined;
  return async (tokens) => {
    const isShort = short.calculateInputLength(tokens) < TILE_TOKENS;
    const context = isShort ? short : (long ??= await contextOf(model, contextTokens, 1));
    return (await context.getEmbeddingFor(tokens)).vector;
  };
}

export async function openLanes(model: LlamaModel, { backend }: Placement, contextTokens: number): Promise<Lane[]> {
  const cores = model.llama.maxThreads;
  if (backend !== 'cpu' || model.embeddingVectorSize > SMALL_MODEL_WIDTH) {
    const context = await contextOf(model, contextTokens, cores);
    return [async (tokens) => (await context.getEmbeddingFor(tokens)).vector];
  }
  // A small model spends its time waiting for its own threads: a text for each core is half as fast again.
  const lanes = [];
  while (lanes.length < Math.min(cores, MAX_LANES)) lanes.push(await laneOfOneThread(model, contextTokens));
  return lanes;
}
