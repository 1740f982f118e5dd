import { copyFileSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getLlama } from 'node-llama-cpp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratchFolder, tinyQwen3 } from '../../testing/gguf.ts';
import { lightModelFile } from '../../testing/models.ts';
import { writeSeal } from '../hub/checksum.ts';
import { inspectGguf } from '../hub/index.ts';
import { describeEmbeddingFile } from './embedder.ts';
import { ModelSupervisor, openEmbedder, selfTest, type LocalEmbedder } from './index.ts';
import { dot, toUnit } from './vectors.ts';

const supervisor = new ModelSupervisor({ backends: ['cpu'] });
afterAll(() => supervisor.close());
const open = async (name: string, path: string) => openEmbedder(supervisor, name, await inspectGguf(path));

/** If this changed, every store would be embedded again. */
const RELEASED_FINGERPRINT = 'c8ea3a4f3c3d8b29';

describe('light', () => {
  let light: LocalEmbedder;
  beforeAll(async () => {
    light = await open('light', await lightModelFile());
  }, 600_000);

  test('its size and fingerprint are known before any process starts', () => {
    expect([light.dimensions, light.fingerprint, supervisor.pid]).toEqual([384, RELEASED_FINGERPRINT, undefined]);
  });

  test('it scores texts as sentence-transformers does', async () => {
    const query = await light.embedQuery('Where do I live?');
    const vectors = await light.embedDocuments(['I moved to Toronto in May.', ' \n', 'My cat is called Biscuit.']);
    const scores = vectors.map((chunks) => chunks.map((vector) => dot(query, vector)));
    expect(scores).toEqual([[expect.closeTo(0.353, 2)], [], [expect.closeTo(0.08, 2)]]);
    expect(await selfTest(light)).toBeNull();
  });

  test('the end of a text of more than 512 tokens can be found', async () => {
    const filler = 'The committee approved the quarterly budget after a long debate. '.repeat(66);
    const query = await light.embedQuery('Which instrument does my daughter play?');
    const [chunks = []] = await light.embedDocuments([`${filler}My daughter plays the cello.`]);
    const scores = chunks.map((vector) => dot(query, vector));
    expect(scores.length).toBeGreaterThan(2);
    expect(scores.at(-1)).toBeGreaterThan(Math.max(...scores.slice(0, -1)) + 0.1);
  });

  test('a blank or very long query still has a unit vector', async () => {
    for (const text of ['', '\u200b', 'word '.repeat(600)]) {
      const vector = await light.embedQuery(text);
      expect(dot(vector, vector)).toBeCloseTo(1);
    }
  });

  test('a query overtakes a backlog, which can be cancelled', async () => {
    const stop = new AbortController();
    const backlog = light.embedDocuments(new Array<string>(50_000).fill('One of many old messages.'), stop.signal);
    expect(await Promise.race([backlog, light.embedQuery('urgent')])).toBeInstanceOf(Float32Array);
    stop.abort();
    await expect(backlog).rejects.toMatchObject({ code: 'cancelled' });
  });
});

describe('Qwen3', () => {
  test('a query has the instruction, a document has none, and both end in token 151643', async () => {
    const path = await tinyQwen3({ endToken: 151_643 });
    const llama = await getLlama({ build: 'never', maxThreads: 1, gpu: process.platform === 'darwin' && 'auto' });
    // Flash attention rounds in its own way, and only a long text is given it.
    const bare = async (text: string, { isLong } = { isLong: false }) => {
      const model = await llama.loadModel({ modelPath: path, gpuLayers: 0, defaultContextFlashAttention: isLong });
      const context = await model.createEmbeddingContext({ contextSize: 512, batchSize: 512 });
      expect(model.tokenize('<|endoftext|>', true)).toEqual([151_643]);
      const { vector } = await context.getEmbeddingFor(model.tokenize(text, true));
      return toUnit(vector, 64) ?? new Float32Array();
    };
    const embedder = await open('tiny', path);
    const query = await embedder.embedQuery('tea');
    const [document = query] = (await embedder.embedDocuments(['tea'])).flat();
    const { queryPrefix } = describeEmbeddingFile(await inspectGguf(path)).convention;

    expect(queryPrefix).toMatch(/^Instruct: .+\nQuery:$/);
    expect(dot(query, await bare(`${queryPrefix}tea<|endoftext|>`, { isLong: true }))).toBeCloseTo(1, 4);
    expect(dot(document, await bare('tea<|endoftext|>'))).toBeCloseTo(1, 4);
    expect(dot(document, await bare('tea'))).toBeLessThan(0.99);
    expect(dot(document, query)).toBeLessThan(0.99);
    await llama.dispose();
  });

  test('a longer vector is cut to 1024, then normalised', async () => {
    const embedder = await open('wide', await tinyQwen3({ width: 2560, layers: 1 }));
    const vector = await embedder.embedQuery('tea');
    expect([embedder.dimensions, vector.length, dot(vector, vector)]).toEqual([1024, 1024, expect.closeTo(1)]);
  });

  test('noise under the name of a real model fails the self-test', async () => {
    expect(await selfTest(await open('0.6b', await tinyQwen3()))).toMatch(/failed its self-test/);
  });
});

test('the fingerprint follows the weights and the prefix, not the path', async () => {
  const fingerprint = async (path: string) => (await open('any', path)).fingerprint;
  expect(await fingerprint(await tinyQwen3({}, 1))).toBe(await fingerprint(await tinyQwen3({}, 1)));
  expect(await fingerprint(await tinyQwen3({}, 1))).not.toBe(await fingerprint(await tinyQwen3({}, 2)));
  const prefixed = join(scratchFolder(), 'e5-small.gguf');
  copyFileSync(await lightModelFile(), prefixed);
  expect(await fingerprint(prefixed)).not.toBe(await fingerprint(await lightModelFile()));
});

describe('a damaged file', () => {
  const damaged = /tiny\.gguf is damaged.*Download it again/;

  test('that is no GGUF is refused when it is opened', async () => {
    const path = await tinyQwen3();
    writeFileSync(path, '<html>');
    await expect(inspectGguf(path)).rejects.toThrow(damaged);
  });

  test('that was cut short is refused, and works once it is put back', async () => {
    const path = await tinyQwen3();
    const bytes = readFileSync(path);
    const embedder = await open('tiny', path);
    truncateSync(path, bytes.length / 2);
    await expect(embedder.embedQuery('tea')).rejects.toThrow(damaged);
    writeFileSync(path, bytes);
    expect(await embedder.embedQuery('tea')).toHaveLength(64);
  });

  test('whose weights changed after its download is refused', async () => {
    const path = await tinyQwen3();
    await writeSeal(path, path);
    utimesSync(`${path}.sha256`, 0, 0);
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill(1, bytes.length - 20));
    await expect((await open('tiny', path)).embedQuery('tea')).rejects.toThrow(damaged);
  });
});
