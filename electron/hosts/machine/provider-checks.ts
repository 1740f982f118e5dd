import type { Client } from '#shared/api/index.ts';
import type { ModelCard, Provider } from '#shared/api/providers.ts';
import { toFailure } from '#shared/errors.ts';
import { CLAUDE, isSameModel, splitRef } from '#shared/providers.ts';
import type { Settings } from '#shared/settings.ts';
import { type Finding, ok, warning } from './checks.ts';

type Call = Client['call'];

/** Below this, the instructions and tools leave little room for memory and the conversation. */
export const ROOMY_TOKENS = 8192;
export const WIDEN = 'With Ollama, set OLLAMA_CONTEXT_LENGTH=16384 and restart it.';

/** Its list of models passes through all that a chat does. One that no role needs may be switched off. */
async function checkProvider(call: Call, { name: provider }: Provider, inUse: ModelCard[]): Promise<Finding> {
  const name = 'provider';
  const needed = inUse.filter(({ ref }) => splitRef(ref)?.provider === provider);
  const [listed] = await Promise.allSettled([call('providers.refresh', { name: provider })]);
  if (listed.status === 'rejected')
    return {
      name,
      state: needed.length > 0 ? 'failed' : 'warning',
      detail: `${provider}: ${toFailure(listed.reason).message}`,
    };
  const { models } = listed.value;
  if (models.length === 0)
    return { name, ...warning(`${provider} has no model that can chat. With Ollama, run "ollama pull qwen3".`) };
  const missing = needed.find(({ ref }) => !models.some((model) => isSameModel(model.ref, ref)));
  if (missing)
    return {
      name,
      ...warning(`${provider} does not list ${missing.name} as a chat model. Choose another in Settings.`),
    };
  return {
    name,
    ...ok(`${provider} answers, and has ${models.length === 1 ? 'one chat model' : `${models.length} chat models`}.`),
  };
}

function checkModel({ ref, usdPerMillion, contextTokens }: ModelCard, { dailyTokens }: Settings): Finding[] {
  const price = `The price of ${ref} is not known, so its spend is not counted, and background work on it stops at ${dailyTokens} tokens a day. Run "reverie providers describe ${ref} --input DOLLARS --output DOLLARS".`;
  const window = `Prompts to ${ref} are kept within ${contextTokens} tokens, which leaves little room for memory. ${WIDEN} If its window is larger, run "reverie providers describe ${ref} --context TOKENS".`;
  return [
    ...(usdPerMillion ? [] : [{ name: 'prices', ...warning(price) }]),
    ...(contextTokens < ROOMY_TOKENS ? [{ name: 'context', ...warning(window) }] : []),
  ];
}

/** The providers that the user has added, and what the roles have of them. */
export async function checkProviders(call: Call, settings: Settings): Promise<Finding[]> {
  const inUse = async (): Promise<ModelCard[]> => Object.values((await call('providers.list', {})).roles ?? {});
  const added = (await call('providers.list', {})).providers.filter(({ builtIn }) => !builtIn);
  const before = await inUse();
  const reached = await Promise.all(added.map((provider) => checkProvider(call, provider, before)));
  // Read again, since the lists may have told of a price or a window.
  const models = new Map((await inUse()).map((model) => [model.ref, model]));
  const own = [...models.values()].filter(({ ref }) => added.some(({ name }) => name === splitRef(ref)?.provider));
  return [...reached, ...own.flatMap((model) => checkModel(model, settings))];
}

/** The built-in `claude` provider's models that have a role, the chat's first. */
export async function claudeModelsInUse(call: Call): Promise<{ role: string; model: string; card: ModelCard }[]> {
  const roles: Record<string, ModelCard> = (await call('providers.list', {})).roles ?? {};
  return Object.entries(roles).flatMap(([role, card]) => {
    const named = splitRef(card.ref);
    return named?.provider === CLAUDE ? [{ role, model: named.model, card }] : [];
  });
}
