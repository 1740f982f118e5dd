import type { ModelsStatus } from '#shared/api/models.ts';
import type { Check, Restored } from '#shared/api/upkeep.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import { openDataFolder } from '../../../adapters/data-folder/index.ts';
import { openSettingsFile } from '../../../adapters/settings-file/index.ts';
import { systemClock } from '../../../adapters/system/index.ts';
import { checkBackups, checkFolder, restoreOverDamaged, wayOutOfDamage } from '../../../engine/maintenance/index.ts';
import { locate } from '../../wiring/paths.ts';
import type { Cli } from '../cli.ts';

export function restoreWithoutEngine(env: NodeJS.ProcessEnv, file: string): Promise<Restored> {
  return restoreOverDamaged({ dataFolder: openDataFolder(locate(env)), clock: systemClock }, file);
}

function failure(name: Check['name'], error: unknown): Check {
  return { name, state: 'failed', detail: toFailure(error).message };
}

function checkSettings(env: NodeJS.ProcessEnv): Check {
  const { configFile } = locate(env);
  try {
    openSettingsFile(configFile).get();
    return { name: 'settings', state: 'ok', detail: `${configFile} is valid, or not needed.` };
  } catch (error) {
    return failure('settings', error);
  }
}

async function checkWithoutEngine(env: NodeJS.ProcessEnv, refusal: unknown, repair: boolean): Promise<Check[]> {
  try {
    const dataFolder = openDataFolder(locate(env));
    const store: Check = hasCode(refusal, 'store-damaged', 'not-a-store')
      ? { name: 'store', state: 'failed', detail: wayOutOfDamage(dataFolder) }
      : failure('store', refusal);
    return [await checkFolder(dataFolder, repair), store, await checkBackups({ dataFolder, clock: systemClock })];
  } catch (error) {
    return [failure('folder', error)];
  }
}

function checkEmbedding({ model, dimensions, problem }: ModelsStatus['embedding']): Check {
  const name = 'embedding';
  if (problem) return { name, state: 'failed', detail: problem.message };
  if (model === null)
    return { name, state: 'warning', detail: 'There is none, so recall is by words. Run "reverie memory init".' };
  return { name, state: 'ok', detail: `${model}, with ${dimensions ?? 'unknown'} dimensions.` };
}

function checkBrain({ kind, model, problem }: ModelsStatus['brain']): Check {
  const name = 'brain';
  if (problem) return { name, state: 'failed', detail: problem.message };
  if (kind === 'none')
    return {
      name,
      state: 'warning',
      detail: 'There is no chat model, so answers are passages from memory. Set one up in Settings.',
    };
  return { name, state: 'ok', detail: model ?? kind };
}

async function checkModels(cli: Cli): Promise<Check[]> {
  const before = await cli.call('models.status', {});
  // A damaged model shows only when it is loaded.
  if (before.embedding.model !== null) await cli.call('recall.search', { cue: 'a check of the model', k: 1 });
  const { embedding, brain } = await cli.call('models.status', {});
  const checks = [checkEmbedding(embedding), checkBrain(brain)];
  if (brain.kind !== 'claude') return checks;
  const accepted: Check = { name: 'key', state: 'ok', detail: 'The server accepts it.' };
  const key = await cli.call('models.checkKey', {}).then(
    () => accepted,
    (error: unknown) => failure('key', error),
  );
  return [...checks, key];
}

/** As much as can be checked, however little opens. */
export async function examine(cli: Cli, repair: boolean): Promise<Check[]> {
  const settings = checkSettings(cli.env);
  try {
    await cli.client();
  } catch (error) {
    if (hasCode(error, 'bad-config') && settings.state === 'failed') return [settings];
    return [...(await checkWithoutEngine(cli.env, error, repair)), settings];
  }
  const { checks } = await cli.call('upkeep.check', { repair });
  const models = await checkModels(cli).catch((error: unknown) => [failure('embedding', error)]);
  return [...checks, settings, ...models];
}
