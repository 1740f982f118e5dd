import type { Restored } from '#shared/api/upkeep.ts';
import { hasCode } from '#shared/errors.ts';
import { openDataFolder } from '../../../adapters/data-folder/index.ts';
import { openSettingsFile } from '../../../adapters/settings-file/index.ts';
import { systemClock } from '../../../adapters/system/index.ts';
import { checkBackups, checkFolder, restoreOverDamaged, wayOutOfDamage } from '../../../engine/maintenance/index.ts';
import { checkMachine, type Finding } from '../../machine/checks.ts';
import { diagnostics } from '../../machine/diagnostics.ts';
import { type Machine, readMachine } from '../../machine/facts.ts';
import { checkModels, failure } from '../../machine/model-checks.ts';
import { locate } from '../../wiring/paths.ts';
import type { Cli } from '../cli.ts';

export function restoreWithoutEngine(env: NodeJS.ProcessEnv, file: string): Promise<Restored> {
  return restoreOverDamaged({ dataFolder: openDataFolder(locate(env)), clock: systemClock }, file);
}

function checkSettings(env: NodeJS.ProcessEnv): Finding {
  const { configFile } = locate(env);
  try {
    openSettingsFile(configFile).get();
    return { name: 'settings', state: 'ok', detail: `${configFile} is valid, or not needed.` };
  } catch (error) {
    return failure('settings', error);
  }
}

async function checkWithoutEngine(env: NodeJS.ProcessEnv, refusal: unknown, repair: boolean): Promise<Finding[]> {
  try {
    const dataFolder = openDataFolder(locate(env));
    const store: Finding = hasCode(refusal, 'store-damaged', 'not-a-store')
      ? { name: 'store', state: 'failed', detail: wayOutOfDamage(dataFolder) }
      : failure('store', refusal);
    return [await checkFolder(dataFolder, repair), store, await checkBackups({ dataFolder, clock: systemClock })];
  } catch (error) {
    return [failure('folder', error)];
  }
}

async function checkReverie(cli: Cli, machine: Machine, repair: boolean): Promise<Finding[]> {
  const settings = checkSettings(cli.env);
  try {
    await cli.client();
  } catch (error) {
    if (hasCode(error, 'bad-config') && settings.state === 'failed') return [settings];
    return [...(await checkWithoutEngine(cli.env, error, repair)), settings];
  }
  const { checks } = await cli.call('upkeep.check', { repair });
  return [...checks, settings, ...(await checkModels(cli.call, cli.env, machine))];
}

/** As much as can be checked, however little opens. */
export async function examine(cli: Cli, repair: boolean): Promise<{ checks: Finding[]; report: () => string }> {
  const machine = readMachine(cli.env);
  const checks = [...(await checkReverie(cli, machine, repair)), ...checkMachine(machine)];
  return { checks, report: () => diagnostics(cli.env, machine, checks) };
}
