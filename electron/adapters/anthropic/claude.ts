import type { Anthropic } from '@anthropic-ai/sdk';
import type {
  GenerateOptions,
  LanguageModel,
  ModelInfo,
  ModelReply,
  ModelRequest,
  ModelRole,
} from '../../engine/ports/language-model.ts';
import { keyOf, localWindow, readableBy } from '../model-servers/index.ts';
import { claudeProfile, LOCAL_PROFILE, type ModelProfile } from './catalogue.ts';
import { connect, type Connection, isAnthropic } from './connection.ts';
import { explain, isStaleThinking, mayInsistOnThinking } from './errors.ts';
import { hasThinking, withoutThinking } from './messages.ts';
import { listedWindow } from './models.ts';
import { toReply } from './reply.ts';
import { toParams } from './request.ts';
import { readStream } from './stream.ts';

/** What calls to one server have shown of its models, for the calls that follow. */
export interface ServerNotes {
  /** Null where the server was asked, and did not say. */
  windows: Map<string, number | null>;
  /** Those that refuse to be told not to think. */
  thinkers: Set<string>;
}

export function newServerNotes(): ServerNotes {
  return { windows: new Map(), thinkers: new Set() };
}

interface ClaudeOptions extends Connection {
  models: Record<ModelRole, string>;
  /** Replaces the model's own window, and whatever the server says of it. */
  contextTokens?: number;
  /** The window that the server gave earlier, until it has been asked again. */
  listedWindow?: number;
  /** Whether its models see images, where that is known. Otherwise only Claude is taken to. */
  images?: boolean;
  notes?: ServerNotes;
}

/** Another address with a key and a Claude model is a gateway, which bills as Anthropic does. */
function profileOf(model: string, connection: Connection): ModelProfile {
  const billed = isAnthropic(connection) || (keyOf(connection) !== null && model.includes('claude'));
  return billed ? claudeProfile(model) : LOCAL_PROFILE;
}

/** Never throws: a missing key or a bad address is reported by the first call. */
export function createClaude(options: ClaudeOptions): LanguageModel {
  const { windows, thinkers } = options.notes ?? newServerNotes();

  const takes = ({ local }: ModelProfile): Pick<ModelInfo, 'images' | 'pdfs'> => ({
    images: options.images ?? !local,
    pdfs: !local,
  });

  /** A local model that can think does so unless it is told not to, and may spend its whole reply on that. */
  async function begin(
    params: Anthropic.MessageCreateParamsStreaming,
    { local }: ModelProfile,
    signal: AbortSignal | undefined,
    onBytes: () => void,
  ): Promise<AsyncIterable<Anthropic.RawMessageStreamEvent>> {
    const { messages } = connect(options, onBytes);
    if (!local || thinkers.has(params.model)) return messages.create(params, { signal });
    try {
      return await messages.create({ ...params, thinking: { type: 'disabled' } }, { signal });
    } catch (error) {
      if (!mayInsistOnThinking(error)) throw error;
      const events = await messages.create(params, { signal });
      thinkers.add(params.model);
      return events;
    }
  }

  /** After a call, when the model is loaded. A local server that says is asked each time: a restart may change it. */
  async function noteWindow(model: string, { local, windowAssumed }: ModelProfile): Promise<void> {
    const settled = local ? windows.get(model) === null : windows.has(model);
    if (!windowAssumed || settled || options.contextTokens !== undefined) return;
    windows.set(model, await (local ? localWindow : listedWindow)(options, model));
  }

  async function send(request: ModelRequest, { signal, onText, onWork }: GenerateOptions): Promise<ModelReply> {
    const model = options.models[request.role];
    const profile = profileOf(model, options);
    const params = toParams({ ...request, messages: readableBy(takes(profile), request.messages) }, model, profile);
    // Before the first block and within text, a server that sends only pings is as good as silent.
    let working = false;
    const onBytes = (): void => {
      if (working) onWork?.();
    };
    const message = await readStream(await begin(params, profile, signal, onBytes), onText, (type) => {
      working = type !== 'text';
      onWork?.();
    });
    signal?.throwIfAborted();
    await noteWindow(model, profile);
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
      const profile = profileOf(model, options);
      const { contextTokens, usdPerMillion, local } = profile;
      return {
        model,
        contextTokens:
          options.contextTokens ??
          windows.get(model) ??
          (profile.windowAssumed && options.listedWindow) ??
          contextTokens,
        usdPerMillion,
        web: !local,
        local,
        ...takes(profile),
      };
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
