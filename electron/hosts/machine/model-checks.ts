import type { Client } from '#shared/api/index.ts';
import type { ModelsStatus } from '#shared/api/models.ts';
import { toFailure } from '#shared/errors.ts';
import type { Settings } from '#shared/settings.ts';
import { LOCAL_WINDOW, localWindow } from '../../adapters/model-servers/index.ts';
import { baseUrlOf } from '../models/addresses.ts';
import { type Finding, ok, warning } from './checks.ts';
import type { Machine } from './facts.ts';
import { checkProviders, claudeModelsInUse, ROOMY_TOKENS, WIDEN } from './provider-checks.ts';

type Call = Client['call'];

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
    return {
      name,
      ...warning(
        'There is no chat model, so answers are passages from memory. Set one up in Settings, or see "reverie providers add --help".',
      ),
    };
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

function checkPrices(unknown: string[]): Finding[] {
  if (unknown.length === 0) return [];
  const cure = `The price of ${unknown.join(', ')} is not known, so the budget may stop early: Claude is counted at the highest, and any other model in tokens. Enter it in Settings.`;
  return [{ name: 'prices', ...warning(cure) }];
}

async function checkWindow(baseUrl: string, chatModel: string, { serverContextTokens }: Settings): Promise<Finding> {
  const name = 'context';
  const real = await localWindow({ baseUrl, apiKey: null }, chatModel);
  if (real !== null && (serverContextTokens ?? 0) > real) {
    const cure = `serverContextTokens is ${serverContextTokens ?? 0}, but the server's window is ${real}, so it loses the start of a long prompt. Run "reverie config set serverContextTokens null". ${WIDEN}`;
    return { name, ...warning(cure) };
  }
  const known = serverContextTokens ?? real;
  if (known === null) {
    const cure = `The server does not say its window (Ollama does once the model is loaded), so prompts are kept within ${LOCAL_WINDOW} tokens. If it is larger, set serverContextTokens. ${WIDEN}`;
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
  const inUse = await claudeModelsInUse(call);
  if (inUse.length === 0) return [];
  const [listed] = await Promise.allSettled([call('models.list', {})]);
  if (listed.status === 'rejected') return [failure('key', listed.reason)];
  const key = { name: 'key', ...ok(hasKey ? 'The server accepts it.' : 'The server needs none.') };
  if (listed.value.length === 0)
    return [
      key,
      failure('server', 'It has no model. With Ollama, run "ollama pull qwen3", then connect again in Settings.'),
    ];
  const unpriced = new Set(inUse.filter(({ card }) => card.usdPerMillion === null).map(({ model }) => model));
  // Claude, the only one to take PDFs, has a window that is known.
  const chat = inUse.find(({ role, card }) => role === 'chat' && !card.pdfs);
  const window = chat ? [await checkWindow(baseUrl, chat.model, settings)] : [];
  return [key, ...checkPrices([...unpriced]), ...window];
}

async function examineModels(call: Call, env: NodeJS.ProcessEnv, machine: Machine): Promise<Finding[]> {
  const settings = await call('settings.get', {});
  const size = await checkModelSize(call, settings, machine);
  // A damaged model shows only when it is loaded.
  if (settings.embeddingModel !== null) await call('recall.search', { cue: 'a check of the model', k: 1 });
  const { embedding, brain, key } = await call('models.status', {});
  const server = await checkServer(call, settings, baseUrlOf(settings, env), key.source !== null);
  return [checkEmbedding(embedding), checkBrain(brain), ...size, ...server, ...(await checkProviders(call, settings))];
}

/** As each was when it was last started: none is started for this. */
async function checkToolServers(call: Call): Promise<Finding[]> {
  return (await call('tools.list', {})).flatMap(({ name, enabled, problem }) =>
    enabled && problem !== null
      ? [{ name: 'tools', ...warning(`${name}: ${problem} To try again, run "reverie tools check ${name}".`) }]
      : [],
  );
}

export async function checkModels(call: Call, env: NodeJS.ProcessEnv, machine: Machine): Promise<Finding[]> {
  return [
    ...(await examineModels(call, env, machine).catch((error: unknown) => [failure('embedding', error)])),
    ...(await checkToolServers(call).catch((error: unknown) => [failure('tools', error)])),
  ];
}
