import { dirname } from 'node:path';
import { pastConversation } from '../electron/testing/builders.ts';
import { creating, queued } from '../electron/testing/proposals.ts';
import { openRig } from '../electron/testing/rig.ts';
import { expect, expectAccessible, test } from './support/index.ts';

async function seed({ storeFile }: { storeFile: string }) {
  const rig = openRig({ home: dirname(storeFile), now: Date.now(), lifetime: 'short' });
  const turns = Array.from({ length: 210 }, (_, turn) => `Turn number ${turn}`);
  pastConversation(rig.ctx, turns);
  await rig.call('proposals.approve', { id: queued(rig.ctx, creating('I keep bees on the roof.')) });
  for (const text of [
    'I drink oolong tea.',
    'I drink my tea without milk.',
    '<img src=x onerror=alert(1)> is only text',
  ])
    await rig.call('memory.remember', { text });
  await rig.close();
}

test.use({ setup: { seed, settings: { capture: 'manual' } } });

test.beforeEach(async ({ app }) => {
  await app.page.setViewportSize({ width: 900, height: 700 });
  await app.goto('/memory');
});

test('the library pages, searches, and changes several memories with one undo', async ({ app: { page } }) => {
  const list = page.getByRole('listbox', { name: 'Memories' });
  await expect(list.getByRole('option', { name: /<img src=x/ })).toBeVisible();
  const entries = (await page.getByRole('status').filter({ hasText: 'entries' }).innerText()).replace(/\D/g, '');
  expect(Number(entries), 'more than a page').toBeGreaterThan(200);
  await list.press('ControlOrMeta+a');
  await expect(page.getByText(`${entries} selected`)).toBeVisible();
  await list.press('Escape');
  await expect(async () => {
    await list.press('End');
    await expect(list.getByText('Turn number 0', { exact: true }).last()).toBeVisible({ timeout: 500 });
  }).toPass();
  expect(await list.getByRole('option').count()).toBeLessThan(60);

  const order = page.getByRole('combobox');
  await order.click();
  await expect(page.getByRole('option', { name: 'Core first' })).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press('Tab');
  await expect(order).toBeFocused();
  await expect(order).toHaveAttribute('aria-expanded', 'false');

  await page.getByRole('searchbox', { name: 'Search the library' }).fill('TEA dri');
  await expect(list.getByRole('option')).toHaveCount(2);
  await list.press('ControlOrMeta+a');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Promote' }).click();
  await expect(list.getByRole('img', { name: 'Core' })).toHaveCount(2);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(list.getByRole('img', { name: 'Knowledge' })).toHaveCount(2);

  await list.press('Space');
  await list.press('Shift+ArrowDown');
  await page.getByRole('button', { name: 'Merge' }).click();
  await page.getByRole('textbox', { name: 'Merged memory' }).fill('I drink oolong tea without milk.');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Merge' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Merge' }).click();
  await expect(list.getByRole('option')).toHaveText([/I drink oolong tea without milk/]);
  await page.getByRole('radio', { name: 'Retired' }).click();
  await expect(list.getByText('Superseded')).toHaveCount(2);

  await list.press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Forget…' }).click();
  await page.getByRole('dialog', { name: 'Forget these?' }).getByRole('button', { name: 'Forget' }).click();
  await expect(page.getByRole('heading', { name: 'Nothing matches' })).toBeVisible();
});

test('the inspector says why a memory is believed, and keeps each version of it', async ({ app }) => {
  const { page } = app;
  await page.getByRole('option', { name: /^Knowledge I keep bees/ }).click();
  const inspector = page.getByRole('complementary', { name: 'Inspector' });
  const quote = inspector.getByRole('region', { name: 'Why I believe this' }).locator('q');
  await expect(quote).toHaveText('I keep bees on the roof.');

  await inspector.getByRole('button', { name: 'Edit' }).click();
  await inspector.getByRole('textbox', { name: 'Memory' }).fill('I keep bees on the allotment.');
  await page.keyboard.press('Enter');
  const versions = inspector.getByRole('region', { name: 'Versions' });
  await expect(versions).toContainText('Reworded by you');
  await expect(versions.locator('del')).toContainText('roof');
  await expect(versions.locator('ins')).toContainText('allotment');
  await app.client.call('memory.cite', { ids: ['ltm_fact_001'] });
  await expect(inspector.getByRole('region', { name: 'Cited by' })).toContainText('1 answer');
  await expectAccessible(page);

  await inspector.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Prune from recall' }).click();
  const toast = page.getByRole('dialog', { name: 'Pruned 1 memory' });
  const [shown, main] = [await toast.boundingBox(), await page.getByRole('main').boundingBox()];
  expect(shown && shown.x + shown.width, 'a toast covers nothing of the view').toBeLessThanOrEqual(main?.x ?? 0);
  await inspector.getByRole('button', { name: 'Restore' }).press('Enter');
  await expect(inspector.getByRole('button', { name: 'Restore' })).toBeHidden();
  await expect(inspector.and(page.locator(':focus-within'))).toBeVisible();

  await quote.click();
  await expect(page).toHaveURL(/\/chat\/.+\/stm_/);
  await expect(inspector, 'in a narrow window it would hide where it led').toBeHidden();

  const { id } = await app.client.call('memory.observe', { text: 'The hive hums at dusk.' });
  await app.goto('/memory');
  await page.getByRole('option', { name: /hums at dusk/ }).click();
  await inspector.getByRole('button', { name: 'Promote' }).dblclick({ delay: 100 });
  await expect(inspector.getByRole('button', { name: 'Demote' })).toBeVisible();
  expect((await app.client.call('memory.inspect', { id })).block).toMatchObject({ tier: 'ltm', level: 'knowledge' });
});

test('About me is edited in place within its budget, and the bench explains a hit', async ({ app }) => {
  const { page } = app;
  await page.getByRole('tab', { name: 'About me' }).click();
  await page.getByRole('button', { name: 'Add something about you' }).click();
  await page.keyboard.type('I am Ana.\n');
  await page.getByRole('button', { name: 'I am Ana.' }).click();
  const editor = page.getByRole('textbox', { name: 'Core memory', exact: true });
  await editor.fill('Far too long. '.repeat(400));
  await page.keyboard.press('Enter');
  await expect(page.getByText(/its budget is 800/).first()).toBeVisible();
  await expect(editor).toHaveValue(/^Far too long/);
  await editor.fill('I am Ana, a beekeeper.');
  const [line] = (await app.client.call('memory.core', {})).blocks;
  await app.client.call('memory.edit', { id: line.id, text: 'I am Anabel.' });
  await expect(page.getByRole('alert').locator('ins')).toHaveText('Anabel');
  await expect(page.getByRole('button', { name: 'Save' })).toBeDisabled();
  await page.getByRole('button', { name: 'Keep mine' }).click();
  await editor.focus();
  await page.keyboard.press('Enter');
  await expect(page.getByText('6 of 800 tokens')).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Recall bench' }).click();
  await page.getByRole('searchbox', { name: 'Cue' }).fill('oolong');
  const hit = page.getByRole('list', { name: 'Hits' }).getByRole('listitem').first();
  await expect(hit).toContainText(/I drink oolong tea.*Lexical [1-9]\d*%.*Semantic 0%.*Life cycle \d+%/);
  const shares = (await hit.innerText()).match(/\d+(?=%)/g)?.map(Number) ?? [];
  expect(shares.reduce((sum, share) => sum + share, 0)).toBeCloseTo(100, -1);
  await expectAccessible(page);
});
