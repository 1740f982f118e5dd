import { expect, test, vi } from 'vitest';
import { world } from '../testing/electron-double.ts';
import { withSystemProxy } from './proxy.ts';

vi.mock('electron', () => import('../testing/electron-double.ts'));

test.each([
  ['PROXY proxy.test:3128; DIRECT', {}, { https_proxy: 'http://proxy.test:3128' }],
  ['HTTPS proxy.test:443', {}, { https_proxy: 'https://proxy.test:443' }],
  ['DIRECT; PROXY proxy.test:3128', {}, {}],
  ['PROXY proxy.test:3128', { HTTPS_PROXY: 'mine.test:1' }, { HTTPS_PROXY: 'mine.test:1' }],
])(
  'the system’s first route, %s, is taken unless the environment names a proxy',
  async (systemProxy, env, expected) => {
    Object.assign(world, { ready: true, systemProxy });
    expect(await withSystemProxy(env)).toEqual(expected);
  },
);
