import type { Page } from '@playwright/test';
import { expect, expectAccessible, test } from './support/index.ts';

async function search(page: Page, words: string) {
  await expect(page.getByRole('navigation', { name: 'Views' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search and commands' }).fill(words);
}

async function run(page: Page, words: string, option: RegExp) {
  await search(page, words);
  await expect(page.getByRole('option', { selected: true })).toHaveText(option);
  await page.keyboard.press('Enter');
}

test('the palette reaches every view by keyboard', async ({ app: { page } }) => {
  for (const view of [
    'Review',
    'Pages',
    'Memory',
    'Graph',
    'Dreams',
    'Threads',
    'Health',
    'Import',
    'Settings',
    'Chat',
  ]) {
    await run(page, view, new RegExp(`^${view}`));
    await expect(page.getByRole('navigation', { name: 'Views' }).locator('[aria-current]')).toHaveText(view);
    await expect(page.getByRole('main').getByRole('heading', { level: 1 })).toBeVisible();
  }
});

test('the palette runs actions, and finds memories and conversations made by another process', async ({ app }) => {
  const { page } = app;
  await run(page, 'remember', /Remember something/);
  await page.getByRole('textbox', { name: 'Memory' }).fill('The spare key is under the geranium.');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Remembered', { exact: true })).toBeVisible();

  await search(page, 'geranium');
  await expect(page.getByRole('option', { name: /spare key/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('option', { name: /spare key/ }).click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText('under the geranium');

  await app.client.call('chat.ask', { text: 'Which ferry goes to Gotland?', threadId: 'new' });
  await run(page, 'gotland', /Gotland/);
  await expect(page.getByRole('article', { name: 'You' })).toContainText('Which ferry goes to Gotland?');

  await run(page, 'dark', /dark theme/);
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');

  await search(page, 'zzzz');
  await expect(page.getByText('Nothing matches.')).toBeVisible();
});
