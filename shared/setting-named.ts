import { ReverieError } from './errors.ts';
import { SettingKey } from './settings.ts';

export function settingNamed(name: string): SettingKey {
  const key = SettingKey.safeParse(name);
  if (!key.success)
    throw new ReverieError('invalid-input', `There is no setting "${name}". "reverie config list" shows them all.`);
  return key.data;
}
