import { dirname } from 'node:path';
import { openRig } from '../electron/testing/rig.ts';
import { expect, expectAccessible, test } from './support/index.ts';

async function seed({ storeFile }: { storeFile: string }) {
  const rig = openRig({ home: dirname(storeFile), now: Date.now(), lifetime: 'short' });
  await rig.call('memory.remember', { text: 'Releases go out on Thursdays.', scope: 'tidewatch' });
  await rig.call('memory.remember', { text: 'Prefers small releases.' });
  await rig.call('memory.remember', { text: 'Releases need a tasting.', scope: 'bakery' });
  await rig.client('client').call('hooks.start', { sessionId: 's', cwd: '/code/tidewatch' });
  await rig.client({ client: 'cursor', connected: true }).call('recall.search', { cue: 'releases' });
  await rig.close();
}

test('a client is narrowed, previewed and traced to what it was given, and a project is renamed', async ({
  launch,
}) => {
  const app = await launch({ seed });
  const { page } = app;
  await app.goto('/clients');
  const card = page.getByRole('group', { name: 'Claude Code' });
  await page.locator('summary', { hasText: 'Claude Code' }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Narrow to memories' }).click();
  await expect(card.getByRole('radio', { name: 'Memories' })).toBeChecked();

  await card.getByRole('button', { name: 'Preview' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/tasting/, /small releases/]);
  await page.getByRole('dialog').getByRole('button', { name: 'small releases' }).click();
  await expect(page.getByRole('region', { name: 'Given to' })).toContainText('Cursor');

  await page.getByRole('tab', { name: 'Projects' }).click();
  await page.getByRole('button', { name: 'Rename bakery' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Bakehouse');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Projects' })).toContainText('Bakehouse');
});
