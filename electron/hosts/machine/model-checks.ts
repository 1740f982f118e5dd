import type { Client } from '#shared/api/index.ts';
import type { ModelsStatus } from '#shared/api/models.ts';
import { toFailure } from '#shared/errors.ts';
import type { Settings } from '#shared/settings.ts';
import { hasKnownPrice, LOCAL_PROFILE, localWindow } from '../../adapters/anthropic/index.ts';
import { ANTHROPIC_URL, baseUrlOf } from '../models/account.ts';
import { type Finding, ok, warning } from './checks.ts';
import type { Machine } from './facts.ts';

type Call = Client['call'];

/** Below this, the instructions and tools leave little room for memory and the conversation. */
const ROOMY_TOKENS = 8192;
const WIDEN = 'With Ollama, set OLLAMA_CONTEXT_LENGTH=16384 and restart it.';

export function failure(name: string, error: unknown): Finding {
  return { name, state: 'failed', detail: toFailure(error).message };
}

function checkEmbedding({ model, dimensions, problem }: ModelsStatus['embedding']): Finding {
  const name = 'embedding';
  if (problem) return { name, state: 'failed', detail: problem.message };
  if (model === null) return { name, ...warning('There is none, so recall is by words. Run "reverie memory init".') };
  return { name, ...ok(`${model}, with ${dimensions ?? 'unknown'} dimensions.`) };
}

function checkBrain({ kind, model, problem }: ModelsStatus['brain']): Finding {
  const name = 'brain';
  if (problem) return { name, state: 'failed', detail: problem.message };
  if (kind === 'none')
    return { name, ...warning('There is no chat model, so answers are passages from memory. Set one up in Settings.') };
  return { name, ...ok(model ?? kind) };
}

/** On a CPU, llama.cpp asks for an 8B model's weights as one block, and Electron on Linux aborts at 2 GiB. */
async function checkModelSize(call: Call, settings: Settings, { linux, app }: Machine): Promise<Finding[]> {
  const large = settings.embeddingModel === '8b' || (settings.brain === 'local' && settings.localModel === 'qwen3-8b');
  if (!large || !linux || app === null || (await call('models.offers', {})).hardware.gpu !== null) return [];
  const cure =
    'Without a GPU, the Linux app cannot load an 8B model. Choose the 4B one in Settings, or serve it with Ollama.';
  return [{ name: 'model-size', ...warning(cure) }];
}

function checkPrices(models: string[]): Finding[] {
  const unknown = models.filter((model) => !hasKnownPrice(model));
  if (unknown.length === 0) return [];
  const cure = `The price of ${unknown.join(', ')} is not known, so it is counted at the highest, and the budget may stop early. Raise dailyBudget, or update Reverie.`;
  return [{ name: 'prices', ...warning(cure) }];
}

async function checkWindow(baseUrl: string, { chatModel, serverContextTokens }: Settings): Promise<Finding> {
  const name = 'context';
  const real = await localWindow({ baseUrl, apiKey: null }, chatModel);
  if (real !== null && (serverContextTokens ?? 0) > real) {
    const cure = `serverContextTokens is ${serverContextTokens ?? 0}, but the server's window is ${real}, so it loses the start of a long prompt. Run "reverie config set serverContextTokens null". ${WIDEN}`;
    return { name, ...warning(cure) };
  }
  const known = serverContextTokens ?? real;
  if (known === null) {
    const cure = `The server does not say its window (Ollama does once the model is loaded), so prompts are kept within ${LOCAL_PROFILE.contextTokens} tokens. If it is larger, set serverContextTokens. ${WIDEN}`;
    return { name, ...warning(cure) };
  }
  const kept = `Prompts are kept within ${known} tokens`;
  return {
    name,
    ...(known < ROOMY_TOKENS ? warning(`${kept}, which leaves little room for memory. ${WIDEN}`) : ok(`${kept}.`)),
  };
}

/** The list of models is free, and passes through all that a chat does: the proxy, the certificates, the key. */
async function checkServer(call: Call, settings: Settings, baseUrl: string, hasKey: boolean): Promise<Finding[]> {
  const [listed] = await Promise.allSettled([call('models.list', {})]);
  if (listed.status === 'rejected') return [failure('key', listed.reason)];
  const key = { name: 'key', ...ok(hasKey ? 'The server accepts it.' : 'The server needs none.') };
  if (listed.value.length === 0)
    return [
      key,
      failure('server', 'It has no model. With Ollama, run "ollama pull qwen3", then connect again in Settings.'),
    ];
  const roles = new Set([settings.chatModel, settings.consolidationModel, settings.dreamModel]);
  const billed = [...roles].filter((model) => baseUrl === ANTHROPIC_URL || (hasKey && model.includes('claude')));
  const window = billed.includes(settings.chatModel) ? [] : [await checkWindow(baseUrl, settings)];
  return [key, ...checkPrices(billed), ...window];
}

async function examineModels(call: Call, env: NodeJS.ProcessEnv, machine: Machine): Promise<Finding[]> {
  const settings = await call('settings.get', {});
  const size = await checkModelSize(call, settings, machine);
  // A damaged model shows only when it is loaded.
  if (settings.embeddingModel !== null) await call('recall.search', { cue: 'a check of the model', k: 1 });
  const { embedding, brain, key } = await call('models.status', {});
  const server =
    brain.kind === 'claude' ? await checkServer(call, settings, baseUrlOf(settings, env), key.source !== null) : [];
  return [checkEmbedding(embedding), checkBrain(brain), ...size, ...server];
}

export function checkModels(call: Call, env: NodeJS.ProcessEnv, machine: Machine): Promise<Finding[]> {
  return examineModels(call, env, machine).catch((error: unknown) => [failure('embedding', error)]);
}
