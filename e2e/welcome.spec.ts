import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeRandomQwen3 } from '../electron/adapters/hub/index.ts';
import { type FakeHub, openFakeHub, stallHalfway } from '../electron/testing/hub-server.ts';
import { expect, expectAccessible, test } from './support/index.ts';

const NARROW = { width: 900, height: 700 };
const TINY = { layers: 2, width: 64, feedForward: 64, heads: 2, keyValueHeads: 1, headWidth: 32, endToken: 257 };
/** For what starts the model process, or builds the sample. */
const PATIENT = { timeout: 60_000 };

let hub: FakeHub;
test.beforeEach(async () => {
  hub = await openFakeHub();
});
test.afterEach(() => hub.close());

test('the welcome checks a key and starts a download, and the app can be used while it runs', async ({ launch }) => {
  test.slow();
  const env = { ANTHROPIC_API_KEY: '', HF_ENDPOINT: hub.endpoint };
  const app = await launch({ claude: true, env, settings: { welcomed: false } });
  const { page } = app;
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await page.setViewportSize(NARROW);

  await page.getByLabel('API key', { exact: true }).fill('a-wrong-key');
  await press('Check and save');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('key');
  expect((await app.client.call('models.status', {})).key.source).toBeNull();
  await expectAccessible(page);
  await page.getByLabel('API key', { exact: true }).fill(app.fake.apiKey);
  await press('Check and save');
  await expect(page.getByText('Your key is saved, and it works.')).toBeVisible();
  await expect(page.getByLabel('API key', { exact: true })).toBeHidden();
  expect(await page.content()).not.toContain(app.fake.apiKey);
  await press('Continue');

  await expect(page.getByText(/This machine: \d+ GB of memory/)).toBeVisible(PATIENT);
  await page.getByRole('radio', { name: /Embedding 8B/ }).check();
  await press('Download Qwen3 Embedding 8B');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/refused.*recall by words/);

  const tiny = join(app.home, 'tiny.gguf');
  await writeRandomQwen3(tiny, TINY, 1);
  hub.files.set('Qwen3-Embedding-0.6B-Q8_0.gguf', readFileSync(tiny));
  hub.mischief.push(stallHalfway);
  await page.getByRole('radio', { name: /Embedding 0.6B/ }).check();
  await press('Download Qwen3 Embedding 0.6B');
  await expect(page.getByText(/kB of \d+ kB/)).toBeVisible();
  await press('Continue');

  await page.getByRole('radio', { name: /I decide everything/ }).click();
  await expect(page.getByText('Waits for you', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await press('Continue');
  await page.getByRole('button', { name: /Look for chats on this machine/ }).click();
  await expect(page.getByText(/have nothing in their usual folders/)).toBeVisible();
  await expect(page.getByRole('heading', { level: 1, name: 'Import' })).toBeVisible();
  await expect(page.getByRole('progressbar', { name: 'Embedding model download' })).toBeVisible();

  await app.client.call('memory.remember', { text: 'I keep bees.' });
  await app.goto('/settings/recall');
  await press('Cancel');
  await expect(page.getByRole('button', { name: 'Cancel' })).toBeHidden();
  await page.getByRole('radio', { name: /Embedding 0.6B/ }).check();
  await press('Download Qwen3 Embedding 0.6B');
  await expect(page.getByRole('radio', { name: /0.6B In use/ })).toBeChecked(PATIENT);
  await expect(page.getByText(/Up to date: [1-9]\d* embedded/)).toBeVisible(PATIENT);
  expect(hub.requests.at(-1)?.range).toMatch(/^bytes=[1-9]/);
  expect(await app.client.call('settings.get', {})).toMatchObject({ review: 'manual', welcomed: true });
});

test('offline, the welcome says what works; every step can be skipped, and the sample is left with one click', async ({
  launch,
}) => {
  test.slow();
  const { page, env } = await launch({ env: { HF_ENDPOINT: hub.endpoint }, settings: { welcomed: false } });
  await page.setViewportSize(NARROW);
  await expect(page.getByRole('heading', { name: 'Choose a brain' })).toBeFocused();
  // Playwright's own offline mode would cut the tab off from its server too.
  await page.evaluate(() => {
    Object.defineProperty(navigator, 'onLine', { value: false });
    dispatchEvent(new Event('offline'));
  });
  await expect(page.getByText(/You are offline.*review all work/)).toBeVisible();

  await page.getByRole('button', { name: 'Skip this step' }).click();
  await expect(page.getByRole('heading', { name: 'Recall by meaning' })).toBeFocused();
  await page.getByRole('button', { name: 'Skip this step' }).click();
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.getByRole('button', { name: /Try the sample/ }).click();

  const banner = page.getByRole('region', { name: 'Sample' });
  await expect(banner).toContainText('model-written fiction', PATIENT);
  await banner.getByRole('button', { name: 'Leave the sample' }).click();
  await expect(banner).toBeHidden(PATIENT);
  await expect(page.getByRole('navigation', { name: 'Views' })).toBeVisible();
  expect(hub.requests).toEqual([]);
  // What the window calls by itself must not stop a later day's rebuilding.
  expect(existsSync(join(env.REVERIE_HOME, 'sample', 'untouched'))).toBe(true);
});
