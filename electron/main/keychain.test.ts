import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { resetElectron, world } from '../testing/electron-double.ts';
import { openKeychain } from './keychain.ts';

vi.mock('electron', () => import('../testing/electron-double.ts'));

const file = join(homedir(), 'data', 'key.encrypted');

beforeEach(() => {
  resetElectron();
  world.ready = true;
});

test('a key is there at the next start, until it is removed', async () => {
  await (await openKeychain(file))?.write('a-key');
  const keys = await openKeychain(file);
  expect(await keys?.read()).toBe('a-key');
  await keys?.write(null);
  expect([await keys?.read(), existsSync(file)]).toEqual([null, false]);
});

test('a key that another keychain encrypted counts as none', async () => {
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  await (await openKeychain(file))?.write('a-key');
  world.keychain = 'kwallet6';
  expect(await (await openKeychain(file))?.read()).toBeNull();
  expect(warn).toHaveBeenCalledOnce();
});

test.runIf(process.platform === 'linux')('a backend that protects nothing is not used', async () => {
  world.keychain = 'basic_text';
  expect(await openKeychain(file)).toBeUndefined();
});
