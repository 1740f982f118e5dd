import { mkdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { openToolServers } from '../adapters/mcp-client/index.ts';
import { openSettingsFile } from '../adapters/settings-file/index.ts';
import { locate } from '../hosts/wiring/paths.ts';
import { world } from '../testing/electron-double.ts';
import { scratchEnv } from '../testing/probed-engine.ts';
import { withSystemProxy } from './proxy.ts';

vi.mock('electron', () => import('../testing/electron-double.ts'));

test.each([
  ['PROXY proxy.test:3128; DIRECT', {}, { https_proxy: 'http://proxy.test:3128', no_proxy: '' }],
  ['HTTPS proxy.test:443', {}, { https_proxy: 'https://proxy.test:443', no_proxy: '' }],
  ['DIRECT; PROXY proxy.test:3128', {}, {}],
  ['PROXY proxy.test:3128', { HTTPS_PROXY: 'mine.test:1' }, { HTTPS_PROXY: 'mine.test:1' }],
])(
  'the system’s first route, %s, is taken unless the environment names a proxy',
  async (systemProxy, env, expected) => {
    Object.assign(world, { ready: true, systemProxy });
    expect(await withSystemProxy(env)).toEqual(expected);
  },
);

test('a provider or a tool server that the system reaches directly is exempt from the proxy', async () => {
  const env = { REVERIE_HOME: scratchEnv().REVERIE_HOME, NO_PROXY: 'mine.test' };
  const { home, configFile, toolServersFile } = locate(env);
  mkdirSync(home);
  const [inside, outside] = ['https://llm.company.test', 'https://llm.test'].map((baseUrl) => ({
    api: 'openai',
    baseUrl,
  }));
  openSettingsFile(configFile).set({ providers: { inside, outside } });
  openToolServers(toolServersFile, { env }).put('wiki', { url: 'https://wiki.company.test/mcp' }, true);
  const proxyExceptions = ['https://llm.company.test', 'https://wiki.company.test'];
  Object.assign(world, { ready: true, systemProxy: 'PROXY proxy.test:3128', proxyExceptions });
  expect((await withSystemProxy(env)).no_proxy).toBe('mine.test,llm.company.test,wiki.company.test');
});
