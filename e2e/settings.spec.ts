import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { type App, expect, expectAccessible, test } from './support/index.ts';

test.use({ setup: { claude: true } });

test.beforeEach(async ({ app }) => {
  await app.page.setViewportSize({ width: 900, height: 700 });
  await app.goto('/settings');
});

const open = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Settings' }).getByRole('button', { name }).click();
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const saved = (app: App) => expect.poll(() => app.client.call('settings.get', {}));

test('each choice is saved as it is made, and a bad one is explained and left out', async ({ app }) => {
  const { page } = app;
  await expect(page.getByText('The key comes from ANTHROPIC_API_KEY, and it works.')).toBeVisible();
  await page.getByRole('combobox', { name: 'Chat' }).click();
  await page.getByRole('option', { name: 'Claude Opus 5.6' }).click();
  await saved(app).toMatchObject({ chatModel: 'claude-opus-5-6' });
  await expectAccessible(page);

  await app.client.call('settings.set', { brain: 'claude', baseUrl: app.fake.baseUrl });
  await expect(page.getByLabel('Server address')).toHaveValue(app.fake.baseUrl);
  await press(page, 'Connect');
  await expect(page.getByText(/Connected. It serves \d+ chat models/)).toBeVisible();
  await page.getByRole('radio', { name: /None for now/ }).check();
  await saved(app).toMatchObject({ brain: 'none' });
  await page.getByRole('radio', { name: /^Claude/ }).check();
  await press(page, 'Use Claude instead');
  await saved(app).toMatchObject({ brain: 'auto', baseUrl: null });

  await open(page, 'Budget');
  await app.client.call('chat.ask', { text: 'Hello.', threadId: 'new' });
  await expect(page.getByRole('group', { name: 'Today' })).toContainText(/[1-9] call/);
  await page.getByLabel('Daily budget', { exact: true }).fill('-3');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Use at least 0.')).toBeVisible();
  await saved(app).toMatchObject({ dailyBudget: 1 });
  await page.getByLabel('Daily budget', { exact: true }).fill('2,5');

  await open(page, 'Capture and review');
  await page.getByRole('radio', { name: /After each turn/ }).click();
  await open(page, 'Threads and web');
  await page.getByRole('switch', { name: 'Search and read the web' }).click();
  await open(page, 'App');
  await page.getByRole('button', { name: /Change the shortcut/ }).click();
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'Dark' }).click();
  await saved(app).toMatchObject({
    dailyBudget: 2.5,
    capture: 'per-turn',
    web: true,
    shortcut: 'CommandOrControl+K',
    theme: 'dark',
  });

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search and commands' }).fill('spend');
  await page.getByRole('option', { name: 'Settings: Budget' }).click();
  await expect(page.getByLabel('Daily budget', { exact: true })).toHaveValue('2.5');
});

test('a client is connected only after its diff has been shown', async ({ app }) => {
  const { page } = app;
  const file = join(app.home, '.cursor', 'mcp.json');
  await open(page, 'Connections');
  await press(page, 'Connect Cursor');
  await expect(page.getByRole('figure', { name: file })).toContainText('"reverie"');
  expect(existsSync(file)).toBe(false);
  await press(page, 'Connect');
  await press(page, 'Disconnect Cursor');
  expect(readFileSync(file, 'utf8')).toContain('"reverie"');
  await expect(page.getByRole('figure', { name: file })).toBeVisible();
  await expectAccessible(page);
  await press(page, 'Disconnect');
  await expect(page.getByRole('button', { name: 'Connect Cursor', exact: true })).toBeVisible();
});

test('a backup brings back what was forgotten after it, and the doctor finds the store sound', async ({ app }) => {
  test.skip(app.kind === 'desktop', 'The system’s file dialog cannot be driven.');
  const { page } = app;
  const choose = async (button: string) => {
    await press(page, button);
    await page.getByLabel('Path', { exact: true }).fill(join(app.home, 'copy.db'));
    await press(page, 'Choose');
  };
  const contents = page.getByRole('region', { name: 'Your data' });
  await open(page, 'Data');
  await choose('Back up…');
  await expect(page.getByText('Backed up', { exact: true })).toBeVisible();
  await app.client.call('memory.remember', { text: 'I keep bees.' });
  await choose('Back up…');
  await press(page, 'Overwrite');
  await expect(page.getByText(/^1 memory and .*copy\.db/)).toBeVisible();

  await press(page, 'Forget…');
  await page.getByLabel('Phrase', { exact: true }).fill('bees');
  await press(page, 'Forget');
  await expect(contents).toContainText('0 memories');
  await choose('Restore from a file…');
  await press(page, 'Restore');
  await expect(contents).toContainText('1 memory');

  await press(page, 'Check now');
  await expect(contents).toContainText('is sound');
  await expectAccessible(page);
});
