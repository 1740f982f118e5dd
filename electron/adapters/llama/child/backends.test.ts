import { getLlama, type Llama, type LlamaModelOptions } from 'node-llama-cpp';
import { afterAll, expect, test, vi } from 'vitest';
import type { Backend } from '#shared/api/models.ts';
import { tinyQwen3 } from '../../../testing/gguf.ts';
import { inspectGguf } from '../../hub/index.ts';
import { describeEmbeddingFile } from '../embedder.ts';
import { createBackends, doesNotStart } from './backends.ts';
import { loadEmbedding } from './embedding.ts';

const llama = await getLlama({ build: 'never', maxThreads: 1, gpu: process.platform === 'darwin' && 'auto' });
const loadOnCpu = llama.loadModel.bind(llama);
afterAll(() => llama.dispose());

/** A machine with two GPU backends, both played by the CPU, each of which can be made to fail at one point. */
function machine(faults: Partial<Record<Backend, 'start' | 'load' | 'context'>>, avoid: Backend[] = []) {
  const tried: Backend[] = [];
  const asked: LlamaModelOptions['gpuLayers'][] = [];
  const fault = () => faults[tried.at(-1) ?? 'cpu'];
  vi.spyOn(llama, 'loadModel').mockImplementation(async (options) => {
    asked.push(options.gpuLayers);
    if (fault() === 'load') throw new Error('No memory on the device');
    const model = await loadOnCpu({ ...options, gpuLayers: 0 });
    if (fault() === 'context') vi.spyOn(model, 'createEmbeddingContext').mockRejectedValue(new Error('No context'));
    return model;
  });
  vi.spyOn(console, 'error').mockReturnValue();
  const announce = (backend: Backend) => Promise.resolve(void tried.push(backend));
  const start = (): Promise<Llama> =>
    fault() === 'start' ? Promise.reject(new Error('No driver')) : Promise.resolve(llama);
  const backends = createBackends({ backends: ['cuda', 'vulkan'], avoid }, announce, start);
  const load = async (gpuOnly = false) =>
    (await loadEmbedding(backends, { ...describeEmbeddingFile(await inspectGguf(await tinyQwen3())), gpuOnly }))
      .placement.backend;
  return { backends, tried, asked, load };
}

test('detection takes the first backend that starts', async () => {
  const { backends, tried } = machine({ cuda: 'start' });
  expect(await backends.firstWorking((_, backend) => Promise.resolve(backend))).toBe('vulkan');
  expect(tried).toEqual(['cuda', 'vulkan']);
});

test('a GPU that works is asked to hold layers, and nothing else is tried', async () => {
  const { load, asked } = machine({});
  expect(await load()).toBe('cuda');
  expect(asked).toMatchObject([{ min: 1 }]);
});

test('loading falls back from the weights or the context to the next GPU, and then to the CPU', async () => {
  const { load, tried, asked } = machine({ cuda: 'load', vulkan: 'context' });
  expect(await load()).toBe('cpu');
  expect(tried).toEqual(['cuda', 'vulkan', 'cpu']);
  expect(asked.at(-1)).toBe(0);
});

test('a backend that crashed the last process is passed over', async () => {
  const { load, tried } = machine({}, ['cuda']);
  await load();
  expect(tried).toEqual(['vulkan']);
});

test('a model that would crash on the CPU runs on a GPU, and is refused in words when none takes it', async () => {
  expect(await machine({ cuda: 'load' }).load(true)).toBe('vulkan');
  const { load, asked } = machine({ cuda: 'start', vulkan: 'start' });
  await expect(load(true)).rejects.toThrow(/tiny\.gguf is too large .* without a GPU/);
  expect(asked).toEqual([]);
});

test.each([
  ['win32', /Visual C\+\+ Redistributable \(x64\)/],
  ['linux', /glibc 2\.34 .* GLIBCXX_3\.4\.30/],
] as const)('when llama.cpp does not start on %s, the libraries that it needs are named', (platform, needs) => {
  expect(doesNotStart('cpu', { platform, arch: 'x64' }).message).toMatch(needs);
});
