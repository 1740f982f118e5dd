import { expect, test } from 'vitest';
import type { Hardware } from '#shared/api/models.ts';
import { CHAT_MODELS, EMBEDDING_MODELS } from '../hub/index.ts';
import { judgeModels } from './index.ts';
import { isGpuOnly } from './recommend.ts';

const ENGLISH = { english: true };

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
  expect(judgeModels('embedding', EMBEDDING_MODELS, hardware, ENGLISH).find((offer) => offer.recommended)?.name).toBe(
    embedding,
  );
  expect(judgeModels('chat', CHAT_MODELS, hardware, ENGLISH).find((offer) => offer.recommended)?.name).toBe(chat);
});

test('a slow model says how long it would take', () => {
  expect(judgeModels('embedding', EMBEDDING_MODELS, machine(16, null, 2.2e10), ENGLISH)[2]).toMatchObject({
    drawback: 'Slow on this machine.',
    estimate: 'about 22 hours for 100,000 messages',
  });
});

test.each([
  ['two slow cores', machine(64, null, 2.2e10), 'multilingual'],
  ['cores too slow for any model', machine(2, null, 1e8), 'multilingual'],
  ['a laptop', machine(7.7, null, 2e11), '0.6b'],
])('in another language, with %s, light is never recommended', (_, hardware, expected) => {
  const offers = judgeModels('embedding', EMBEDDING_MODELS, hardware, { english: false });
  expect(offers.filter((offer) => offer.recommended).map(({ name }) => name)).toEqual([expected]);
  expect(offers[0]).toMatchObject({ name: 'light', drawback: 'Knows only English.' });
});

test('the Linux app offers the 8B brain only with a GPU that holds it', () => {
  const judge = (gpuGb: number | null) =>
    judgeModels('chat', CHAT_MODELS, machine(64, gpuGb, 2e12), { english: true, linuxApp: true });
  expect(judge(null)).toMatchObject([{ recommended: true }, { drawback: 'Needs a GPU.' }]);
  expect(judge(2)).toMatchObject([{ recommended: true }, { drawback: 'Too large for this GPU.' }]);
  expect(judge(12)).toMatchObject([{ recommended: false }, { recommended: true }]);
});

test('only a large 4-bit file, and only in the Linux app, is kept off the CPU', () => {
  const [Q8_0, Q4_K_M] = [7, 15];
  expect(isGpuOnly({ bytes: 4.7e9, fileType: Q4_K_M }, true)).toBe(true);
  expect(isGpuOnly({ bytes: 4.7e9, fileType: Q4_K_M }, false)).toBe(false);
  expect(isGpuOnly({ bytes: 2.5e9, fileType: Q4_K_M }, true)).toBe(false);
  expect(isGpuOnly({ bytes: 4.7e9, fileType: Q8_0 }, true)).toBe(false);
});
