import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { Hardware } from '#shared/api/models.ts';
import { LIGHT, MULTILINGUAL } from '../../adapters/hub/index.ts';
import { detectHardware, ModelSupervisor } from '../../adapters/llama/index.ts';
import { startFakeHub } from '../../testing/fake-hub.ts';
import { scratchFolder, tinyQwen3 } from '../../testing/gguf.ts';
import { lightModelFile } from '../../testing/models.ts';
import { installNamed, installRecommended, type Order } from './installer.ts';

const LAPTOP: Hardware = { ramBytes: 8 * 2 ** 30, threads: 8, backend: 'cpu', gpu: null, weightsPerSecond: 2e11 };
const ORDER: Order = { kind: 'embedding', signal: new AbortController().signal, report: () => undefined };
const supervisor = new ModelSupervisor({ backends: ['cpu'], threads: 1 });
afterAll(() => supervisor.close());

async function workshopOn(hardware: Hardware) {
  const folder = scratchFolder();
  copyFileSync(await lightModelFile(), join(folder, LIGHT.file));
  return { hub: await startFakeHub(), folder, supervisor, hardware: () => Promise.resolve(hardware) };
}

test('this machine is measured before anything is downloaded', async () => {
  const hardware = await detectHardware(supervisor);
  expect(hardware).toMatchObject({ backend: 'cpu', gpu: null });
  expect([hardware.ramBytes, hardware.weightsPerSecond].every((n) => n > 0 && Number.isFinite(n))).toBe(true);
});

test('with no model named, the recommended one is downloaded and tested', async () => {
  const workshop = await workshopOn(LAPTOP);
  workshop.hub.files.set('Qwen3-Embedding-0.6B-Q8_0.gguf', readFileSync(await tinyQwen3()));
  const installed = await installRecommended(workshop, ORDER, true);
  expect(installed).toMatchObject({ model: '0.6b', notes: [expect.stringMatching(/failed its self-test/)] });
});

test('when Qwen3 cannot be had, it says so and takes light, unless Qwen3 was named', async () => {
  const workshop = await workshopOn(LAPTOP);
  const { model, notes } = await installRecommended(workshop, ORDER, true);
  expect([model, ...notes]).toEqual(['light', expect.stringMatching(/could not be downloaded.*403.*Using light/)]);
  await expect(installNamed(workshop, ORDER, '0.6b')).rejects.toMatchObject({ code: 'download-refused' });
});

test('a slow machine takes light, and is told how long Qwen3 would need', async () => {
  const workshop = await workshopOn({ ...LAPTOP, weightsPerSecond: 2.2e10 });
  const { model, notes } = await installRecommended(workshop, ORDER, true);
  expect([model, ...notes]).toEqual(['light', expect.stringMatching(/about 22 hours/)]);
  expect(workshop.hub.requests).toEqual([]);
});

test('in another language, multilingual takes the place of light', async () => {
  const workshop = await workshopOn(LAPTOP);
  copyFileSync(await tinyQwen3(), join(workshop.folder, MULTILINGUAL.file));
  const { model, notes } = await installRecommended(workshop, ORDER, false);
  expect([model, notes[0]]).toEqual(['multilingual', expect.stringMatching(/403.*Using multilingual\.$/)]);
});
