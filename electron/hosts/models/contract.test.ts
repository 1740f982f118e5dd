import { homedir } from 'node:os';
import { describe } from 'vitest';
import { PresetName } from '#shared/providers.ts';
import { inspectGguf } from '../../adapters/hub/index.ts';
import { ModelSupervisor, openChatModel } from '../../adapters/llama/index.ts';
import { reply, startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { CHAT_MODEL, startFakeCompletions } from '../../testing/fake-completions/index.ts';
import { type Intent, keepsTheContract, modelAt } from '../../testing/model-contract.ts';
import { testChatModelFile } from '../../testing/models.ts';

describe.each([...PresetName.options, null])('Chat Completions, as %s has it', (preset) => {
  keepsTheContract(async () => {
    const fake = await startFakeCompletions(preset ?? 'other');
    const model = await modelAt(
      homedir(),
      { api: 'openai', baseUrl: fake.baseUrl, preset, remote: preset === null },
      CHAT_MODEL,
      fake.apiKey,
    );
    const will = ({ ending, ...said }: Intent) =>
      fake.enqueue({
        ...said,
        ...(ending === 'hang' && { midway: ending }),
        ...(ending === 'cut-off' && { finish: 'length' }),
      });
    return { ...fake, model, will };
  });
});

describe.each([
  ['Anthropic', false, 'claude-sonnet-5-6'],
  ['a local server', true, 'local'],
])('Messages, as %s has it', (_, local, name) => {
  keepsTheContract(async () => {
    const fake = await startFakeAnthropic({ local, contextTokens: 4000 });
    const provider = { api: 'anthropic', baseUrl: fake.baseUrl, preset: null } as const;
    const model = await modelAt(homedir(), provider, name, local ? undefined : fake.apiKey);
    function will({ text, calls, ending }: Intent) {
      // A local server has reached its cap only if it has written that much.
      const said = reply.all(
        ...(text ? [reply.text(text.repeat(ending === 'cut-off' ? 600 : 1))] : []),
        ...(calls ? [reply.toolCalls(...calls)] : []),
      );
      fake.enqueue(ending === 'hang' ? reply.held(said) : ending ? reply.stopping('max_tokens', said) : said);
    }
    return { ...fake, model, will };
  });
});

// It calls a tool only now and then, which its own tests wait for.
describe('a GGUF file', () => {
  keepsTheContract(
    async () => {
      const supervisor = new ModelSupervisor({ backends: ['cpu'], threads: 1 });
      const model = openChatModel(supervisor, 'small', await inspectGguf(await testChatModelFile()));
      return { model, close: () => supervisor.close() };
    },
    { calls: true },
  );
});
