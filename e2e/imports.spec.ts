import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const HISTORY = [
  {
    conversation: 'Moving house',
    role: 'user',
    content: 'I moved to Toronto in May.',
    timestamp: '2026-05-15T09:12:00Z',
  },
  {
    conversation: 'Moving house',
    role: 'assistant',
    content: 'How is the new flat?',
    timestamp: '2026-05-15T09:13:00Z',
  },
]
  .map((message) => JSON.stringify(message))
  .join('\n');

function write(app: App, name: string, content: string | Buffer): string {
  writeFileSync(join(app.home, name), content);
  return join(app.home, name);
}

/** A real drag from outside the window, which gives Electron a path as the system would. */
async function drop(app: App, file: string): Promise<void> {
  const session = await app.page.context().newCDPSession(app.page);
  const drag = { x: 600, y: 300, data: { items: [], files: [file], dragOperationsMask: 1 } };
  await session.send('Input.dispatchDragEvent', { type: 'dragEnter', ...drag });
  await session.send('Input.dispatchDragEvent', { type: 'dragOver', ...drag });
  await expect(app.page.getByText('Drop to import')).toBeVisible();
  await session.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
}

test('a file dropped on the welcome is previewed, imported, not doubled, and undone', async ({ launch }) => {
  const app = await launch({ settings: { welcomed: false } });
  const { page, client } = app;
  const hits = async () =>
    (await client.call('recall.search', { cue: 'Toronto' })).hits.filter(({ preview }) => preview.includes('Toronto'))
      .length;
  const file = write(app, 'history.jsonl', `${HISTORY}\nnot json\n`);
  await expect(page.getByRole('main')).toBeVisible();
  await drop(app, file);

  await expect(page.getByRole('heading', { name: 'Ready to import' })).toBeVisible();
  await expect(page.getByRole('list', { name: 'The first few' })).toContainText('Moving house');
  await page.getByText('1 record left out').click();
  await expect(page.getByText('history.jsonl, line 3')).toBeVisible();
  await expectAccessible(page);
  expect(await hits()).toBe(0);

  await page.getByRole('main').getByRole('button', { name: 'Import', exact: true }).click();
  const past = page.getByRole('region', { name: 'Past imports' });
  await expect(past).toContainText('1 conversation, 2 messages');
  await expect(page.getByRole('button', { name: 'Done' })).toBeVisible();
  expect(await hits()).toBe(1);

  await drop(app, file);
  await expect(page.getByRole('heading', { name: 'Nothing new here' })).toBeVisible();

  await past.getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('button', { name: 'Undo import' }).click();
  await expect(past).toContainText('None yet');
  expect(await hits()).toBe(0);
});

test('an unknown file is refused, notes are approved in bulk, questions are answered, and a folder is watched', async ({
  app,
}) => {
  const { page, client } = app;
  await app.goto('/import');
  await page.getByLabel('Files to import').setInputFiles(write(app, 'weather.json', '{"rain": true}'));
  await expect(page.getByRole('alert').filter({ hasText: 'weather.json is in no format' })).toBeVisible();

  mkdirSync(join(app.home, 'vault'));
  const notes = [
    write(app, 'vault/Bees.md', 'Two hives, in the [[Garden]].'),
    write(app, 'vault/Garden.md', 'Faces south.'),
  ];
  await page.getByLabel('Files to import').setInputFiles(notes);
  await page.getByRole('main').getByRole('button', { name: 'Import', exact: true }).click();
  await page.getByRole('button', { name: 'Approve all 2' }).click();
  await expect(page.getByText('Approved 2 memories')).toBeVisible();
  expect((await client.call('recall.search', { cue: 'hives', tier: 'ltm' })).hits[0]?.preview).toContain('Two hives');
  await page.getByRole('button', { name: 'Done' }).click();

  const chat = Buffer.from('01/02/2024, 10:00 - Åsa: I keep bees\n01/02/2024, 10:01 - Tom: Lovely', 'latin1');
  await page.getByLabel('Files to import').setInputFiles(write(app, 'WhatsApp Chat with Tom.txt', chat));
  await page.getByRole('combobox', { name: 'Encoding' }).click();
  await page.getByRole('option', { name: 'Western European (windows-1252)' }).click();
  await page.getByRole('radio', { name: 'Day first' }).click();
  await page.getByRole('checkbox', { name: /Åsa/ }).click();
  await expectAccessible(page);
  await page.getByRole('main').getByRole('button', { name: 'Import', exact: true }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  expect((await client.call('recall.search', { cue: 'keep bees' })).hits).toContainEqual(
    expect.objectContaining({ role: 'user', speaker: 'Åsa' }),
  );

  await client.call('imports.run', { paths: [join(app.home, 'vault')], watch: true });
  rmSync(join(app.home, 'vault/Bees.md'));
  const watched = page.getByRole('region', { name: 'Watched folders' });
  await expect(watched).toContainText('Bees.md was deleted', { timeout: 30_000 });
  await expectAccessible(page);
  await watched.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('button', { name: 'Remove' }).last().click();
  await expect(page.getByText('Removed, with 1 memory')).toBeVisible();
});
