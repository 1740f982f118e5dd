import type {
  GenerateOptions,
  LanguageModel,
  ModelReply,
  ModelRequest,
  ModelRole,
} from '../../engine/ports/language-model.ts';
import { claudeProfile, LOCAL_PROFILE, type ModelProfile } from './catalogue.ts';
import { connect, type Connection, isAnthropic, keyOf } from './connection.ts';
import { explain, isStaleThinking } from './errors.ts';
import { hasThinking, withoutThinking } from './messages.ts';
import { toReply } from './reply.ts';
import { toParams } from './request.ts';
import { readStream } from './stream.ts';

interface ClaudeOptions extends Connection {
  models: Record<ModelRole, string>;
  /** Replaces the model's own window. A local server's is set on the server, so it has to be told. */
  contextTokens?: number;
}

/** Another address with a key and a Claude model is a gateway, which bills as Anthropic does. */
function profileOf(model: string, connection: Connection): ModelProfile {
  const billed = isAnthropic(connection) || (keyOf(connection) !== null && model.includes('claude'));
  return billed ? claudeProfile(model) : LOCAL_PROFILE;
}

/** Never throws: a missing key or a bad address is reported by the first call. */
export function createClaude(options: ClaudeOptions): LanguageModel {
  async function send(request: ModelRequest, { signal, onText }: GenerateOptions): Promise<ModelReply> {
    const model = options.models[request.role];
    const profile = profileOf(model, options);
    const params = toParams(request, model, profile);
    const events = await connect(options).messages.create(params, { signal });
    const message = await readStream(events, onText);
    signal?.throwIfAborted();
    return toReply(message, params, profile);
  }

  /** Thinking is signed over all that came before it, so a change of model or prompt makes it stale. */
  async function sendDroppingStaleThinking(request: ModelRequest, call: GenerateOptions): Promise<ModelReply> {
    try {
      return await send(request, call);
    } catch (error) {
      if (!isStaleThinking(error) || !hasThinking(request.messages)) throw error;
      return send({ ...request, messages: withoutThinking(request.messages) }, call);
    }
  }

  return {
    describe(role) {
      const model = options.models[role];
      const { contextTokens, usdPerMillion, local } = profileOf(model, options);
      return { model, contextTokens: options.contextTokens ?? contextTokens, usdPerMillion, web: !local };
    },

    async generate(request, call = {}) {
      try {
        return await sendDroppingStaleThinking(request, call);
      } catch (error) {
        throw explain(error, options, call.signal);
      }
    },
  };
}
