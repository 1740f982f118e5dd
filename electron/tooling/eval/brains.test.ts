import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_MODELS } from '../../adapters/anthropic/index.ts';
import { startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { pickBrain } from './brains.ts';

const env = { ANTHROPIC_API_KEY: 'made-up' };

test('a relay and Claude are picked by name', () => {
  expect(pickBrain('relay:replies', {}).describe('chat').model).toBe('relay');
  expect(pickBrain('claude', env).describe('dream').model).toBe(DEFAULT_MODELS.dream);
  expect(() => pickBrain('claude', {})).toThrow('Set ANTHROPIC_API_KEY');
});

test('a URL is a local server, which is asked for the model after # and is not sent the key', async () => {
  const fake = await startFakeAnthropic({ local: true });
  onTestFinished(fake.close);
  await pickBrain(`${fake.baseUrl}#qwen3:4b`, env).generate({
    role: 'chat',
    purpose: 'chat',
    system: '',
    maxTokens: 10,
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }],
  });
  expect(fake.requests[0]?.model).toBe('qwen3:4b');
  expect(fake.requests[0]?.headers).not.toHaveProperty('authorization');
});

test.each(['', 'relay:', 'gpt', 'localhost:9931'])('%j is refused with the choices', (brain) => {
  expect(() => pickBrain(brain, env)).toThrow('relay:DIR');
});
