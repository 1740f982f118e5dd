import type { LanguageModel, ModelRequest } from '../../engine/ports/language-model.ts';
import { describeServed, type Served } from '../model-servers/index.ts';
import { connect, type Connection } from './connection.ts';
import { explain } from './errors.ts';
import { toReply } from './reply.ts';
import { type Quirk, quirkBehind, type Target, toParams } from './request.ts';
import { readStream } from './stream.ts';

const LISTING_MS = 15_000;

/**
 * One model of any service that speaks Chat Completions. What its refusals teach is added to `quirks`, for the calls
 * that follow. Never throws: a missing key or a bad address is reported by the first call.
 */
export function createChatCompletions(target: Target, quirks = new Set<Quirk>()): LanguageModel {
  /** Each refusal adds a quirk or ends the trying. They are kept only once a request has got through with them. */
  async function begin(request: ModelRequest, signal: AbortSignal | undefined): Promise<AsyncIterable<unknown>> {
    const tried = new Set(quirks);
    for (;;) {
      const params = toParams(request, target, tried);
      try {
        const chunks = await connect(target).chat.completions.create(params, { signal });
        for (const quirk of tried) quirks.add(quirk);
        return chunks;
      } catch (error) {
        const quirk = quirkBehind(error, params, tried);
        if (!quirk) throw error;
        tried.add(quirk);
      }
    }
  }

  return {
    describe: () => target.info,
    async generate(request, call = {}) {
      try {
        const streamed = await readStream(await begin(request, call.signal), call);
        call.signal?.throwIfAborted();
        return toReply(streamed, request, target);
      } catch (error) {
        throw explain(error, target, call.signal);
      }
    },
  };
}

/** It costs nothing, so it is also the check of an address and a key. */
export async function listChatCompletions(connection: Connection): Promise<Served> {
  try {
    const client = connect(connection);
    const quickly = { timeout: LISTING_MS, maxRetries: 0 };
    // OpenRouter lists its models to anybody.
    if (connection.preset === 'openrouter') await client.get('/key', quickly);
    const response = await client.models.list(quickly).asResponse();
    return await describeServed(connection, connection.preset, await response.json());
  } catch (error) {
    throw explain(error, connection, undefined);
  }
}
