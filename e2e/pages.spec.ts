import type { Page } from '@playwright/test';
import { draftOf } from '#shared/proposal.ts';
import { advise } from '../electron/engine/review/index.ts';
import { pastConversation } from '../electron/testing/builders.ts';
import { creating, queued } from '../electron/testing/proposals.ts';
import { openRig } from '../electron/testing/rig.ts';
import type { AppOptions } from './support/app.ts';
import { expect, expectAccessible, test } from './support/index.ts';

const ABOUT_OTTOLINE = [
  'The flat is let by Ottoline.',
  'The rent goes to Ottoline on Mondays.',
  'The boiler that Ottoline owns was mended by Tobias.',
  'The parrot belongs to Ottoline.',
  'The spare key is with Ottoline.',
];

const seed: AppOptions['seed'] = async ({ env }) => {
  const t = openRig({ home: env.REVERIE_HOME, now: Date.now(), settings: { capture: 'manual', review: 'manual' } });
  const speakers = ['Ottoline', 'Tobias', 'Marsh'];
  const turns = [...speakers, ...speakers].map((speaker) => ({
    speaker,
    role: 'user' as const,
    text: 'see you at six',
  }));
  pastConversation(t.ctx, turns, { title: 'The house' });
  await t.call('pages.catchUp', {});
  await t.call('memory.remember', { text: 'The garden is kept by Marsh.' });
  const draft = draftOf({ text: 'Give Ottoline the meter reading' });
  await t.call('proposals.approve', { id: queued(t.ctx, { kind: 'loop', type: 'commitment', draft }) });
  const [flat] = ABOUT_OTTOLINE.map((text) => queued(t.ctx, creating(text)));
  await t.call('settings.set', { review: 'assisted' });
  advise(t.ctx, flat, { decision: 'approve', edit: { text: 'The attic is let by Ottoline.' }, reason: 'Only that.' });
  await t.call('settings.set', { review: 'manual' });
  const secret = queued(t.ctx, creating('The loan came from Ottoline.'));
  await t.call('privacy.set', { id: secret, private: true });
  await t.call('pages.catchUp', {});
  await t.close();
};

async function undo(page: Page, done: string) {
  await page.getByRole('dialog', { name: done }).getByRole('button', { name: 'Undo' }).click();
}

test('a page is reviewed as a profile, read, corrected, reshaped and found again', async ({ launch }) => {
  const app = await launch({ seed, settings: { capture: 'manual', review: 'manual' } });
  const { page, client } = app;
  const { keyboard } = page;
  const sheet = page.getByRole('main').getByRole('article');
  const beliefs = sheet.getByRole('region', { name: 'What Reverie believes' }).getByRole('listitem');
  const contents = page.getByRole('navigation', { name: 'Pages' }).getByRole('link');
  const waiting = async () => (await client.call('proposals.list', {})).proposals.map(({ text }) => text);

  await test.step('one key decides a profile, and one takes it back', async () => {
    await app.goto('/review');
    const line = (hasText: string) => sheet.getByRole('listitem').filter({ hasText });
    await expect(sheet.getByRole('heading')).toHaveText('Ottoline');
    await expect(line('loan').getByRole('img', { name: 'Private' })).toBeVisible();
    await line('flat').getByRole('button', { name: 'Use its wording' }).click();
    await line('parrot').getByText('parrot').click();
    await keyboard.press('x');
    await line('spare key').getByText('spare key').click();
    await keyboard.press('l');
    await expectAccessible(page);
    await line('rent').getByText('rent').dblclick();
    await page.getByRole('textbox', { name: 'Wording' }).fill('The rent goes to Ottoline on Fridays.');
    await keyboard.press('Escape');
    await keyboard.press('a');
    await expect.poll(waiting).toEqual(['The spare key is with Ottoline.']);
    await expect(sheet.getByRole('heading')).toHaveText('Put off');
    await keyboard.press('u');
    await expect(page.getByRole('button', { name: 'Approve 4, reject 1' })).toBeEnabled();
    await keyboard.press('a');
    await expect.poll(waiting).toHaveLength(1);
  });

  await test.step('the palette opens the page, where a correction is a verdict', async () => {
    await keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Search and commands' }).fill('otto');
    await expect(page.getByRole('option', { selected: true })).toHaveText(/^Ottoline/);
    await keyboard.press('Enter');
    await expect(beliefs).toHaveCount(4);
    await expect(beliefs.filter({ hasText: 'attic' })).toBeVisible();
    await expect(sheet).toContainText('1 proposal about this waits for you.');
    const loops = sheet.getByRole('region', { name: 'Open loops' });
    await loops.getByRole('checkbox', { name: 'Give Ottoline the meter reading' }).click();
    await expect(loops).toHaveCount(0);
    await undo(page, 'Done');
    await expect(loops).toBeVisible();
    const rent = beliefs.filter({ hasText: 'Fridays' });
    await rent.getByRole('button', { name: /^1 source/ }).click();
    await expect(page.getByRole('dialog', { name: 'Sources' })).toContainText('on Mondays');
    await keyboard.press('Escape');
    await rent.getByRole('button', { name: 'Edit' }).press('Enter');
    await page.getByRole('textbox', { name: 'Memory' }).fill('The rent goes to Ottoline on Sundays.');
    await keyboard.press('Enter');
    await expect(sheet.getByRole('region', { name: 'How that changed' }).locator('del')).toHaveText('Fridays');
    await keyboard.press('n');
    await page.getByRole('textbox', { name: 'Something about Ottoline' }).fill('sings alto');
    await keyboard.press('Enter');
    await expect(beliefs.filter({ hasText: 'Ottoline: sings alto' })).toBeVisible();
    await expectAccessible(page);
    await beliefs.getByRole('link', { name: 'Tobias' }).click();
    await expect(sheet).toHaveAccessibleName('Tobias');
  });

  await test.step('pages are hidden, joined, renamed and split, and each can be undone', async () => {
    await keyboard.press('h');
    await expect(contents).toHaveCount(2);
    await undo(page, 'Tobias is hidden');
    await expect(contents).toHaveCount(3);

    await keyboard.press('/');
    await keyboard.type('mars\n');
    await expect(sheet).toHaveAccessibleName('Marsh');
    await page.getByRole('searchbox', { name: 'Find a page' }).clear();
    await keyboard.press('Escape');
    await keyboard.press('m');
    await page.getByRole('combobox', { name: 'Find the other page' }).fill('otto');
    await expect(page.getByRole('option')).toHaveText(['Ottoline']);
    await keyboard.press('Enter');
    await expect(beliefs).toHaveCount(6);

    await keyboard.press('r');
    await page.getByRole('textbox', { name: 'Name' }).fill('Mrs Quill');
    await keyboard.press('Enter');
    await expect(sheet).toHaveAccessibleName('Mrs Quill');
    await page.getByRole('button', { name: 'Change this page' }).click();
    await expect(page.getByRole('menuitem', { name: /^Forget/ })).toHaveText([/Mrs Quill/, /Ottoline/, /Marsh/]);
    await keyboard.press('Escape');
    await undo(page, 'Renamed');
    await expect(sheet).toHaveAccessibleName('Ottoline');

    await keyboard.press('s');
    await page.getByRole('checkbox', { name: 'Marsh', exact: true }).click();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Split' }).click();
    await expect(beliefs).toHaveCount(5);
    await expect(contents).toHaveCount(3);
  });

  await test.step('the graph opens on pages, a page into its memories, and a memory leads back', async () => {
    await app.goto('/graph');
    await expect(page.getByText(/^3 pages/)).toBeVisible();
    await page.getByRole('application').press('ArrowRight');
    await expect(page.getByRole('group', { name: 'Selection' })).toContainText('Ottoline');
    await keyboard.press('Enter');
    await expect(page.getByText(/ · 5 memories/).last()).toBeVisible();
    await keyboard.press('o');
    await page
      .getByRole('region', { name: 'Outline' })
      .getByRole('button', { name: /boiler/ })
      .click();
    await page.getByRole('button', { name: 'Inspect' }).click();
    const onPages = page.getByRole('complementary', { name: 'Inspector' }).getByRole('region', { name: 'Pages' });
    await expect(onPages.getByRole('link')).toHaveCount(2);
    await expectAccessible(page);
    await onPages.getByRole('link', { name: 'Tobias' }).click();
    await page.getByRole('button', { name: 'Close the inspector' }).click();
    await expect(sheet).toHaveAccessibleName('Tobias');
  });

  await page.getByRole('button', { name: 'Change this page' }).click();
  await page.getByRole('menuitem', { name: 'Forget this name…' }).click();
  await page.getByRole('button', { name: 'Forget', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'There is no such page' })).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('Tobias');

  await test.step('while Pages is open, a new message does not wait for the engine’s next round', async () => {
    await client.call('chat.ask', { text: 'I met Ottoline at the market.', threadId: 'new' });
    await expect.poll(async () => (await client.call('pages.list', {})).unread).toBe(0);
  });
});
