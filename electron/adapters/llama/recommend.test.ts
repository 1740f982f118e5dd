import { expect, test } from 'vitest';
import type { Hardware } from '#shared/api/models.ts';
import { CHAT_MODELS, EMBEDDING_MODELS } from '../hub/index.ts';
import { judgeModels } from './index.ts';

function machine(ramGb: number, gpuGb: number | null, weightsPerSecond: number): Hardware {
  const gpu = gpuGb === null ? null : { name: 'GPU', memoryBytes: gpuGb * 2 ** 30 };
  return { ramBytes: ramGb * 2 ** 30, threads: 8, backend: gpu ? 'cuda' : 'cpu', gpu, weightsPerSecond };
}

test.each([
  ['little memory', machine(2, null, 2e11), 'light', undefined],
  ['much memory and two slow cores', machine(64, null, 2.2e10), 'light', undefined],
  ['a laptop', machine(7.7, null, 2e11), '0.6b', 'qwen3-4b'],
  ['a fast processor and no GPU', machine(64, null, 2e12), '0.6b', 'qwen3-8b'],
  ['a small GPU', machine(32, 2, 5e12), '0.6b', 'qwen3-8b'],
  ['16 GB and a GPU', machine(15.5, 8, 5e12), '4b', 'qwen3-8b'],
  ['32 GB and a GPU', machine(32, 12, 5e12), '8b', 'qwen3-8b'],
])('with %s, the strongest models that suit are recommended', (_, hardware, embedding, chat) => {
  expect(judgeModels('embedding', EMBEDDING_MODELS, hardware).find((offer) => offer.recommended)?.name).toBe(embedding);
  expect(judgeModels('chat', CHAT_MODELS, hardware).find((offer) => offer.recommended)?.name).toBe(chat);
});

test('a slow model says how long it would take', () => {
  expect(judgeModels('embedding', EMBEDDING_MODELS, machine(16, null, 2.2e10))[1]).toMatchObject({
    drawback: 'Slow on this machine.',
    estimate: 'about 22 hours for 100,000 messages',
  });
});
