import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { InstallProgress } from '#shared/api/models.ts';
import { SIZE_PROBE, stallHalfway, startFakeHub } from '../../testing/fake-hub.ts';
import { scratchFolder, tinyQwen3 } from '../../testing/gguf.ts';
import { hubFromEnv, installModel, type ModelSource } from './index.ts';

const SOURCE: ModelSource = { repo: 'maker/model', file: 'model.gguf', format: 'gguf', downloadBytes: 1 };

async function setUp() {
  const bytes = readFileSync(await tinyQwen3());
  const hub = await startFakeHub({ [SOURCE.file]: bytes });
  const folder = scratchFolder();
  const path = join(folder, SOURCE.file);
  const install = (options: Partial<Parameters<typeof installModel>[1]> = {}, source = SOURCE) =>
    installModel(source, { hub, folder, ...options });
  const ranges = () =>
    hub.requests.filter(({ to, range }) => to === 'cdn' && range !== SIZE_PROBE).map(({ range }) => range);
  return { bytes, hub, folder, path, install, ranges, half: bytes.length >> 1 };
}

test('a model arrives whole, with progress, and is not fetched twice', async () => {
  const { bytes, install, ranges } = await setUp();
  const progress: InstallProgress[] = [];
  const path = await install({ onProgress: (step) => progress.push(step) });
  await install();
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(progress.at(-1)).toEqual({ stage: 'downloading', doneBytes: bytes.length, totalBytes: bytes.length });
  expect(ranges()).toHaveLength(1);
});

test("the hub's own checksum outranks a stale one in the catalogue", async () => {
  const { install, path } = await setUp();
  expect(await install({}, { ...SOURCE, sha256: '0'.repeat(64) })).toBe(path);
});

test('HF_TOKEN goes to the hub, and not to the CDN that it redirects to', async () => {
  const { hub, install } = await setUp();
  await install({ hub: hubFromEnv({ HF_ENDPOINT: `${hub.endpoint}/`, HF_TOKEN: 'made-up' }) });
  const seen = new Set(hub.requests.map(({ to, authorization = 'nothing' }) => `${to}: ${authorization}`));
  expect([...seen]).toEqual(['hub: Bearer made-up', 'cdn: nothing']);
});

test('a cancelled download leaves no model, and the next one carries on from there', async () => {
  const { bytes, hub, install, path, ranges, half } = await setUp();
  hub.mischief.push(stallHalfway);
  const stop = new AbortController();
  const onProgress = ({ doneBytes }: InstallProgress) => {
    if (doneBytes === half) stop.abort();
  };
  await expect(install({ signal: stop.signal, onProgress })).rejects.toMatchObject({ code: 'cancelled' });
  expect(existsSync(path)).toBe(false);
  expect(readFileSync(await install()).equals(bytes)).toBe(true);
  expect(ranges()).toEqual([undefined, `bytes=${half}-${bytes.length - 1}`]);
});

test('a dropped connection is tried again, even with a server that ignores the range', async () => {
  const { bytes, hub, install, half } = await setUp();
  let drop: () => void = () => undefined;
  hub.mischief.push(
    (response) => {
      stallHalfway(response, bytes);
      drop = () => response.destroy();
    },
    (response) => response.end(bytes),
  );
  const path = await install({
    onProgress: ({ doneBytes }) => {
      if (doneBytes === half) drop();
    },
  });
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test('bytes that never match the checksum are refused', async () => {
  const { bytes, hub, install, path } = await setUp();
  const flipped = Buffer.from(bytes).fill(7, bytes.length - 1);
  for (let i = 0; i < 4; i++) hub.mischief.push((response) => response.end(flipped));
  await expect(install()).rejects.toThrow(/did not match its checksum/);
  expect(existsSync(path)).toBe(false);
});

test('an HF_ENDPOINT that is no web address is named', async () => {
  const { install } = await setUp();
  await expect(install({ hub: hubFromEnv({ HF_ENDPOINT: 'hub.example' }) })).rejects.toThrow(/not a web address/);
});

test('a refusal is reported at once', async () => {
  const { hub, install } = await setUp();
  hub.files.clear();
  await expect(install()).rejects.toMatchObject({ code: 'download-refused' });
  expect(hub.requests).toHaveLength(1);
});

test("a proxy's page is not taken for a model, whatever it calls itself", async () => {
  const { hub, install, path } = await setUp();
  hub.mischief.push((response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>'));
  await expect(install()).rejects.toThrow(/web page/);
  hub.files.set(SOURCE.file, Buffer.from('<html>Sign in</html>'));
  await expect(install()).rejects.toThrow(/is not a model/);
  expect(existsSync(path)).toBe(false);
});

test('weights that cannot be converted are discarded', async () => {
  const { hub, install } = await setUp();
  for (const file of ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors']) {
    hub.files.set(file, Buffer.from('{}'));
  }
  await expect(install({}, { ...SOURCE, format: 'safetensors' })).rejects.toThrow(/is not a model/);
});

test('a model that was damaged on disk is fetched again', async () => {
  const { bytes, install } = await setUp();
  writeFileSync(await install(), Buffer.from(bytes).fill(7, bytes.length - 100));
  expect(readFileSync(await install()).equals(bytes)).toBe(true);
});

test('a folder that cannot be written is named, with a way out', async () => {
  const { install, folder } = await setUp();
  writeFileSync(join(folder, 'a-file'), '');
  await expect(install({ folder: join(folder, 'a-file') })).rejects.toThrow(/cannot be written.*REVERIE_MODELS/);
});

test('a full disk is told apart from a network fault, and is not tried again', async () => {
  const { install, ranges } = await setUp();
  const onProgress = () => {
    throw Object.assign(new Error('No space left on device'), { code: 'ENOSPC' });
  };
  await expect(install({ onProgress })).rejects.toMatchObject({ code: 'disk-full' });
  expect(ranges()).toHaveLength(1);
});

test('two installs at once make one download', async () => {
  const { install, path, ranges } = await setUp();
  expect(await Promise.all([install(), install()])).toEqual([path, path]);
  expect(ranges()).toHaveLength(1);
});

test('it waits for another process, and takes over its download when that is killed', async () => {
  const { bytes, hub, folder, install, ranges, half } = await setUp();
  hub.mischief.push(stallHalfway);
  const script = `
    const { installModel } = await import(${JSON.stringify(new URL('./index.ts', import.meta.url))});
    const onProgress = ({ doneBytes }) => doneBytes === ${half} && console.log('halfway');
    await installModel(${JSON.stringify(SOURCE)}, { ...${JSON.stringify({ hub, folder })}, onProgress });`;
  const other = spawn(process.execPath, ['--input-type=module', '--eval', script]);
  onTestFinished(() => void other.kill('SIGKILL'));
  await once(other.stdout, 'data');
  const path = await install({ onProgress: ({ stage }) => stage === 'waiting' && other.kill('SIGKILL') });
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(ranges()).toEqual([undefined, `bytes=${half}-${bytes.length - 1}`]);
});
