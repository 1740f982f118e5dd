import { dirname } from 'node:path';
import { filesHolding } from '../electron/testing/fixtures/bytes.ts';
import { expect, expectAccessible, test } from './support/index.ts';

const SECRET = 'My locker word is zorvantic';

test('a phrase is previewed, forgotten, and then in no file of the data folder', async ({ app }) => {
  const { page, client } = app;
  await client.call('memory.remember', { text: SECRET });
  await client.call('memory.remember', { text: '<img src=x onerror="document.title=1"> zorvantic' });
  await client.call('memory.remember', { text: 'I keep bees' });
  await client.call('upkeep.check', {});
  const { storeFile } = await client.call('upkeep.backups', {});
  const ownFiles = () => filesHolding(dirname(storeFile), 'zorva');
  expect(ownFiles().join()).toContain('backups');

  const composer = page.getByRole('main').getByRole('textbox');
  await composer.fill('Was it zorvantic?');
  await expect.poll(async () => Object.values(await client.call('chat.drafts', {}))).toHaveLength(1);

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('option', { name: 'Forget a word or phrase' }).click();
  const dialog = page.getByRole('dialog', { name: 'Forget a phrase' });
  const forget = dialog.getByRole('button', { name: 'Forget' });
  await dialog.getByLabel('Phrase').fill('no such words');
  await expect(dialog.getByText('Nothing that is stored holds it.')).toBeVisible();
  await expect(forget).toBeDisabled();
  await dialog.getByLabel('Phrase').fill('Zorvant');
  await dialog.getByRole('checkbox', { name: 'Whole words only' }).uncheck();
  await expect(dialog.locator('mark')).toHaveText(['zorvant', 'zorvant']);
  await dialog.getByRole('checkbox', { name: 'Whole words only' }).check();
  await expect(dialog.getByText('Nothing that is stored holds it.')).toBeVisible();
  await dialog.getByLabel('Phrase').fill('Zorvantic');
  await expect(dialog.getByRole('listitem')).toContainText([SECRET, '<img src=x']);
  await expect(dialog.locator('img')).toHaveCount(0);
  await expectAccessible(page);
  await forget.click();

  await expect(dialog).toBeHidden();
  await expect(composer).toHaveValue('');
  expect(ownFiles()).toEqual([]);
  expect((await client.call('recall.search', { cue: 'bees' })).hits).toHaveLength(1);
});

test('a memory offers the message that it was learnt from, and takes the answer that cited it', async ({ app }) => {
  const { page, client } = app;
  const { proposals } = await client.call('chat.ask', { text: `Remember that ${SECRET}` });
  const [id = ''] = (await client.call('proposals.approve', { id: proposals[0] ?? '' })).blockIds;
  await client.call('chat.ask', {
    text: 'What is my locker word?',
    threadId: (await client.call('conversations.create', {})).id,
  });

  await app.goto('/memory');
  await page.getByRole('main').getByText(SECRET).first().click();
  await page.getByRole('complementary').getByRole('button', { name: /More/ }).click();
  await page.getByRole('menuitem', { name: /Forget/ }).click();
  const dialog = page.getByRole('dialog', { name: 'Forget this?' });
  await expect(dialog.getByRole('region', { name: 'Answers that cite or repeat it' })).toBeVisible();
  await expect(dialog.getByRole('region', { name: 'Sources, which stay' })).toContainText('Remember that');
  await dialog.getByRole('checkbox', { name: /Also forget the 1 source/ }).click();
  await expect(dialog.getByRole('region', { name: 'To be forgotten' })).toContainText('Remember that');
  await dialog.getByRole('button', { name: 'Forget' }).click();

  await expect(page.getByText(SECRET)).toHaveCount(0);
  expect((await app.cli('memory', 'inspect', id)).status).toBe(1);
  expect(filesHolding(dirname((await client.call('upkeep.backups', {})).storeFile), 'zorva')).toEqual([]);
});
