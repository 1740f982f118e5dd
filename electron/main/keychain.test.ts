import { readdirSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { notedTroubles } from '../hosts/machine/troubles.ts';
import { keysInFiles } from '../hosts/wiring/keys.ts';
import { locate, type Paths } from '../hosts/wiring/paths.ts';
import { resetElectron, world } from '../testing/electron-double.ts';
import { scratchEnv } from '../testing/probed-engine.ts';
import { openKeychain } from './keychain.ts';

vi.mock('electron', () => import('../testing/electron-double.ts'));

let paths: Paths;
const keyFiles = () => readdirSync(paths.home).filter((name) => name.includes('key'));

beforeEach(() => {
  resetElectron();
  world.ready = true;
  paths = locate(scratchEnv());
});

test('a key is there at the next start, until it is removed', async () => {
  await openKeychain(paths)?.write('a-key');
  const keys = openKeychain(paths);
  expect(await keys?.read()).toBe('a-key');
  await keys?.write(null);
  expect([await keys?.read(), keyFiles()]).toEqual([null, []]);
});

test('each provider’s key is encrypted apart', async () => {
  const keys = openKeychain(paths);
  await keys?.write('a-key', 'work');
  expect([await keys?.read('work'), await keys?.read(), keyFiles()]).toEqual(['a-key', null, ['key.encrypted.work']]);
});

test.each(['newer', null])('a key that a command sets to %s while the app is closed stays so', async (key) => {
  await openKeychain(paths)?.write('older', 'work');
  await keysInFiles(paths).write(key, 'work');
  expect(await openKeychain(paths)?.read('work')).toBe(key);
});

test('with no key saved, the keychain is never asked, and so cannot prompt', async () => {
  expect([await openKeychain(paths)?.read(), world.keychainRequests]).toEqual([null, 0]);
});

test('a key that another keychain encrypted counts as none, and doctor is told', async () => {
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  await openKeychain(paths)?.write('a-key');
  world.keychain = 'kwallet6';
  expect(await openKeychain(paths)?.read()).toBeNull();
  expect(warn).toHaveBeenCalledOnce();
  expect(notedTroubles(paths.home)).toEqual(['keychain']);
});

test('a keychain that is unavailable for a moment is asked again', async () => {
  await openKeychain(paths)?.write('a-key');
  world.keychainRefusals = ['Decryption is temporarily unavailable.'];
  expect([await openKeychain(paths)?.read(), notedTroubles(paths.home)]).toEqual(['a-key', []]);
});

test('a key that the keychain refuses goes into a file only if the user agrees, and leaves it when it can', async () => {
  const keys = openKeychain(paths);
  await keys?.write('first');
  Object.assign(world, { keychainRefusals: ['Denied.'], button: 1 });
  await expect(keys?.write('second')).rejects.toThrow('was not saved');
  expect([await keys?.read(), keyFiles()]).toEqual(['first', ['key.encrypted']]);

  Object.assign(world, { keychainRefusals: ['Denied.'], button: 0 });
  await keys?.write('second');
  expect([await keys?.read(), keyFiles()]).toEqual(['second', ['api-key']]);
  await keys?.write('third');
  expect([await keys?.read(), keyFiles()]).toEqual(['third', ['key.encrypted']]);
});

test.runIf(process.platform === 'linux')('a backend that protects nothing is not used', () => {
  world.keychain = 'basic_text';
  expect(openKeychain(paths)).toBeUndefined();
});
