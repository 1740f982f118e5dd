import { homedir } from 'node:os';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ProviderApi } from '#shared/providers.ts';
import { LOCAL_THINKING_ROOM } from '../../adapters/model-servers/index.ts';
import { openHost } from '../../hosts/wiring/index.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import { keepsTheContract, modelAt } from '../../testing/model-contract.ts';
import { MODEL, type RealServer, startLlamaServer, startOllama, WINDOW } from './start.ts';

const SERVERS = [
  { preset: 'llama-server', start: startLlamaServer, chatModels: [MODEL] },
  { preset: 'ollama', start: startOllama, chatModels: ['plain:latest', `${MODEL}:latest`] },
];

describe.each(SERVERS)('$preset', ({ preset, start, chatModels }) => {
  let server: RealServer;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server.stop());

  describe.each(ProviderApi.options)('by the %s API', (api) => {
    keepsTheContract(
      async () => ({
        model: await modelAt(homedir(), { api, baseUrl: server.baseUrl, preset: null }, MODEL),
        thinkingRoom: LOCAL_THINKING_ROOM,
      }),
      {
        format: api === 'anthropic',
        overflow: preset === 'ollama',
      },
    );

    test('it is recognised, offers only what can chat, and answers a whole turn with Reverie’s own tools on offer', async () => {
      const host = await openHost({ env: { REVERIE_HOME: scratchFolder() }, lifetime: 'short' });
      onTestFinished(() => host.close());
      const { call } = host.client('user');
      const added = await call('providers.add', { name: 'mine', api, baseUrl: server.baseUrl, mustAnswer: true });
      expect([added.preset, added.models.map(({ name }) => name).sort()]).toEqual([preset, chatModels]);
      for (const { ref } of added.models) {
        const { threadId, answer } = await call('chat.ask', { text: 'What is the capital of France?', model: ref });
        expect(answer).not.toBe('');
        expect((await call('chatModel.get', { threadId })).model).toMatchObject({
          onMachine: true,
          images: false,
          contextTokens: WINDOW,
        });
      }
      expect(await call('spend.summary', {})).toMatchObject({ today: { costUsd: 0 }, unpriced: [] });
    });
  });
});
