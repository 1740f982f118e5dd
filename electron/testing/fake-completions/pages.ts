import type { Dialect } from './rules.ts';

export const CHAT_MODEL = 'talker';
/** Where a server can say that it is one, its name gives nothing away. It is listed first. */
export const EMBEDDING_MODEL = 'vectors';
export const WINDOW = 16_384;

function listing(owned_by: string, models: object[]): object {
  return { object: 'list', data: models.map((model) => ({ object: 'model', owned_by, ...model })) };
}

const BOTH = [{ id: EMBEDDING_MODEL }, { id: CHAT_MODEL }];
const BY_NAME = [{ id: 'text-embedding-3-small' }, { id: 'whisper-1' }, { id: CHAT_MODEL }];

/** What each server says of its models, by path. `model` is the one that a page was asked about. */
export function pagesOf(dialect: Dialect, loaded: boolean, model: string | undefined): Record<string, object> {
  switch (dialect) {
    case 'openai':
      return { '/v1/models': listing('system', BY_NAME) };
    case 'other':
      return { '/v1/models': listing('somebody', BY_NAME) };
    case 'openrouter': {
      const architecture = { input_modalities: ['text', 'image'], output_modalities: ['text'] };
      const pricing = { prompt: '0.000003', completion: '0.000015' };
      const talker = { id: CHAT_MODEL, context_length: WINDOW, architecture, pricing, supported_parameters: ['tools'] };
      return { '/v1/models': { data: [talker] }, '/v1/key': { data: {} } };
    }
    case 'gemini':
      return {
        '/v1beta/openai/models': listing(
          'google',
          BOTH.map(({ id }) => ({ id: `models/${id}` })),
        ),
        '/v1beta/models': {
          models: [
            { name: `models/${EMBEDDING_MODEL}`, supportedGenerationMethods: ['embedContent'] },
            { name: `models/${CHAT_MODEL}`, supportedGenerationMethods: ['generateContent'], inputTokenLimit: WINDOW },
          ],
        },
      };
    case 'ollama':
      return {
        '/v1/models': listing('library', BOTH),
        '/api/version': { version: '0.24.0' },
        '/api/show': { capabilities: model === CHAT_MODEL ? ['completion', 'tools', 'vision'] : ['embedding'] },
        '/api/ps': { models: loaded ? [{ name: `${CHAT_MODEL}:latest`, context_length: WINDOW }] : [] },
      };
    case 'lm-studio': {
      const instances = loaded ? [{ config: { context_length: WINDOW } }] : [];
      const talker = { key: CHAT_MODEL, type: 'llm', capabilities: { vision: true }, loaded_instances: instances };
      return {
        '/v1/models': listing('organization_owner', BOTH),
        '/api/v1/models': { models: [{ key: EMBEDDING_MODEL, type: 'embedding' }, talker] },
      };
    }
    case 'llama-server':
      return {
        '/v1/models': listing('llamacpp', [{ id: CHAT_MODEL, meta: { n_ctx: WINDOW, n_ctx_train: 131_072 } }]),
        '/props': { default_generation_settings: { n_ctx: WINDOW }, modalities: { vision: false } },
      };
    case 'vllm':
      return { '/v1/models': listing('vllm', [{ id: CHAT_MODEL, max_model_len: WINDOW }]) };
  }
}
