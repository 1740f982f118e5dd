import type { settingsMethods } from '#shared/api/settings.ts';
import { ReverieError } from '#shared/errors.ts';
import { SettingKey, Settings } from '#shared/settings.ts';
import { type Context, type Feature, parseInput } from '../kernel/index.ts';

function changeSettings(ctx: Context, changes: Record<string, unknown>): Settings {
  const keys = Object.keys(changes).map((name) => {
    const key = SettingKey.safeParse(name);
    if (!key.success)
      throw new ReverieError('invalid-input', `There is no setting "${name}". "reverie config list" shows them all.`);
    return key.data;
  });
  const valid = parseInput(Settings, changes);
  ctx.settings.set(Object.fromEntries(keys.map((key) => [key, valid[key]])));
  ctx.emit({ type: 'changed' });
  return ctx.settings.get();
}

export const settingsFeature: Feature<typeof settingsMethods> = {
  handlers: { 'settings.get': (ctx) => ctx.settings.get(), 'settings.set': changeSettings },
};
