import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fileOf, folderOf, zipOf } from '../../testing/import-files.ts';
import { createImportFiles } from './index.ts';

async function contents(path: string) {
  const listing = await createImportFiles().open([path]);
  try {
    const texts: Record<string, string> = {};
    for (const file of listing.files) texts[file.name] = (await Array.fromAsync(file.text())).join('');
    return { texts, passedOver: listing.passedOver.map(({ name }) => name) };
  } finally {
    await listing.close();
  }
}

test('a zip is known by its content, and looked into with the zips inside it', async () => {
  const inner = await zipOf({ 'conversations-000.json': '[1]' });
  const zip = await zipOf({ 'part.zip': inner, 'a/b.md': 'é', 'file-1.png': 'x', '__MACOSX/._b.md': 'x' });
  expect(await contents(fileOf('download', zip))).toEqual({
    texts: { 'download/part.zip/conversations-000.json': '[1]', 'download/a/b.md': 'é' },
    passedOver: ['download/file-1.png'],
  });
});

test('a zip that unpacks past the limit is refused before it is unpacked', async () => {
  const bomb = fileOf('bomb.zip', await zipOf({ 'a.json': Buffer.alloc(70 * 1024 ** 2, ' ') }));
  await expect(createImportFiles().open([bomb])).rejects.toMatchObject({ code: 'too-large' });
});

test('a zstd file that unpacks past the limit is refused', async () => {
  const bomb = fileOf('bomb.zst', zstdCompressSync(Buffer.alloc(70 * 1024 ** 2, ' ')));
  await expect(contents(bomb)).rejects.toMatchObject({ code: 'too-large' });
});

test('zips nested too deeply are refused', async () => {
  let zip = await zipOf({ 'a.json': '[]' });
  for (let depth = 0; depth < 3; depth++) zip = await zipOf({ 'again.zip': zip });
  await expect(contents(fileOf('deep.zip', zip))).rejects.toThrow(/nested more than 3 archives deep/);
});

test('a cut-off zip is refused with a way out', async () => {
  const zip = await zipOf({ 'a.json': '[]' });
  await expect(contents(fileOf('cut.zip', zip.subarray(0, -30)))).rejects.toThrow(/cut\.zip cannot be read.*unpack it/);
});

test('a missing path is refused by name', async () => {
  await expect(contents(join(folderOf({}), 'nope.json'))).rejects.toThrow(/no file or folder at .*nope\.json/);
});

test('links inside a folder are not followed', async () => {
  const folder = join(folderOf({ 'vault/a.md': 'A', 'outside.md': 'B' }), 'vault');
  symlinkSync(join(folder, '..'), join(folder, 'up'));
  expect(await contents(folder)).toEqual({ texts: { 'vault/a.md': 'A' }, passedOver: ['vault/up'] });
});
