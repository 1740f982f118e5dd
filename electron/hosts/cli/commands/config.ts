import type { Command } from 'commander';
import { ReverieError } from '#shared/errors.ts';
import { readSettingNumber } from '#shared/numbers.ts';
import { settingNamed } from '#shared/setting-named.ts';
import { SettingKey, Settings } from '#shared/settings.ts';
import { fullPath } from '../../../adapters/import-files/places.ts';
import type { Cli } from '../cli.ts';
import { table } from '../terminal.ts';

/** A shell gives only text, so take the first reading of it that the setting accepts. */
function valueFor(key: SettingKey, text: string): unknown {
  if (key === 'instructions') return text;
  if (text.endsWith('.gguf')) return fullPath(text);
  const literals = new Map<string, unknown>([
    ['true', true],
    ['false', false],
    ['null', null],
  ]);
  const takesText = Settings.shape[key].safeParse(text).success;
  const number = readSettingNumber(key, text);
  if ('problem' in number && !takesText && /^[-+]?\d[\d.,]*$/.test(text))
    throw new ReverieError('invalid-input', number.problem);
  const reading = literals.has(text) ? literals.get(text) : 'value' in number ? number.value : text;
  return Settings.shape[key].safeParse(reading).success || !takesText ? reading : text;
}

const shown = (value: Settings[SettingKey]): string =>
  typeof value === 'object' ? JSON.stringify(value) : String(value);

export function addConfig(program: Command, cli: Cli): void {
  const config = program.command('config').description('read and change the settings');
  config
    .command('list')
    .description('every setting, with its value and its meaning')
    .action(async () => {
      const settings = await cli.call('settings.get', {});
      cli.print(settings, () =>
        table(SettingKey.options.map((key) => [key, shown(settings[key]), Settings.shape[key].description ?? ''])),
      );
    });
  config
    .command('get <key>')
    .description("one setting's value")
    .action(async (name: string) => {
      const key = settingNamed(name);
      const value = (await cli.call('settings.get', {}))[key];
      cli.print({ key, value }, () => shown(value));
    });
  config
    .command('set <key> <value>')
    .description('change a setting')
    .action(async (name: string, text: string) => {
      const key = settingNamed(name);
      const value = (await cli.call('settings.set', { [key]: valueFor(key, text) }))[key];
      cli.print({ key, value }, () => `${key} is now ${shown(value)}.`);
    });
}
