import { join } from 'node:path';
import { _electron, chromium, type Page } from '@playwright/test';
import { launchApp } from '../../../e2e/support/app.ts';
import { openDriver } from '../../../e2e/support/driver.ts';
import { ROOT } from '../launcher/places.js';

const FOLDER = join(ROOT, 'docs', 'images');
/** For a canvas to be drawn, which no locator can wait for. */
const SETTLE_MS = 1500;
const IN_THE_DARK = ['today', 'graph', 'dream'];

function openView(page: Page, name: string): Promise<void> {
  return page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
}

/** Each brings its view of the sample on screen. */
const SCENES: Record<string, (page: Page) => Promise<void>> = {
  async today(page) {
    await openView(page, 'Today');
    await page.getByRole('region', { name: 'Brief' }).waitFor();
  },
  async pages(page) {
    await openView(page, 'Pages');
    await page.getByRole('main').getByRole('link').first().click();
  },
  async review(page) {
    await openView(page, 'Review');
    await page.getByText('One by one').click();
    await page.getByText('Where it came from').waitFor();
  },
  async graph(page) {
    await openView(page, 'Graph');
    await page.getByRole('application', { name: 'Map of memory' }).waitFor();
  },
  async dream(page) {
    await openView(page, 'Dreams');
    await page.getByRole('table').getByRole('link').first().click();
    await page.getByRole('slider', { name: 'Playhead' }).press('End');
  },
  async chat(page) {
    await page.getByRole('navigation', { name: 'Conversations' }).getByRole('link').first().click();
    await page.getByRole('region', { name: 'While you were away' }).getByRole('button', { name: 'Dismiss' }).click();
    await page
      .getByText(/^\d+ standing memories/)
      .last()
      .click();
    await page.getByRole('list', { name: 'Standing memory' }).getByRole('button').first().click();
    await page
      .getByText(/^\d+ standing memories/)
      .last()
      .click();
    await page.getByRole('region', { name: 'Why I believe this' }).waitFor();
  },
};

async function photograph(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.locator(':focus').evaluateAll((focused: { blur(): void }[]) => focused[0]?.blur());
  const colorScheme = IN_THE_DARK.includes(name) ? 'dark' : 'light';
  const path = join(FOLDER, `${name}-${colorScheme}.png`);
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path, animations: 'disabled' });
  console.log(path);
}

const driver = await openDriver({ chromium, _electron });
try {
  const app = await launchApp(driver, { sample: true });
  try {
    for (const [name, show] of Object.entries(SCENES)) {
      await show(app.page);
      await photograph(app.page, name);
    }
  } finally {
    await app.close();
  }
} finally {
  await driver.close();
}
