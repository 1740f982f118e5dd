import { ROUTES } from '#shared/protocol.ts';
import { expect, test } from './support/index.ts';

test('the window opens under its content security policy, with no token in its address', async ({ app }) => {
  const { page } = app;
  const complaints: string[] = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  await page.waitForURL((address) => !address.searchParams.has('token'));
  await app.goto('/settings');
  await expect(page.getByRole('link', { name: 'Review' })).toBeVisible();
  expect(complaints).toEqual([]);

  const ranInline = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
    return document.title === 'ran';
  });
  expect(ranInline).toBe(false);
  expect(await page.evaluate(() => ['require', 'process'].filter((name) => name in window))).toEqual([]);
});

test('a command reaches the running app, and what it did outlives a kill', async ({ app }) => {
  const root = () => app.page.locator('html');
  expect(await app.cli('config', 'set', 'theme', 'dark')).toMatchObject({ status: 0 });
  await expect(root()).toHaveCSS('color-scheme', 'dark');
  await app.restart();
  await expect(root()).toHaveCSS('color-scheme', 'dark');
});

test('a tab finds its way back to a server that was restarted, and catches up', async ({ app }) => {
  test.skip(app.kind === 'desktop', 'The desktop window ends with its process.');
  await expect(app.page.getByRole('link', { name: 'Review' })).toBeVisible();
  await app.kill();
  await app.cli('config', 'set', 'theme', 'dark');
  await app.restart({ reload: false });
  await expect(app.page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('a tab starts afresh when another one enters the sample', async ({ app }) => {
  test.skip(app.kind === 'desktop', 'There is one desktop window.');
  await app.goto('/settings');
  await app.client.call('settings.set', { theme: 'dark' });
  await expect(app.page.locator('html')).toHaveCSS('color-scheme', 'dark');
  const token = await app.page.evaluate(() => localStorage.getItem('reverie.token') ?? '');
  await fetch(new URL(`${ROUTES.sample}?token=${token}`, app.page.url()), { method: 'PUT' });
  await app.page.waitForURL(({ pathname }) => !pathname.startsWith('/settings'));
});
