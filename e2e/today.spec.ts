import { expect, expectAccessible, test } from './support/index.ts';

test('a reminder is typed, rings once, is snoozed and done, and one that was missed rings at the next start', async ({
  app,
}) => {
  await app.page.getByRole('link', { name: 'Today' }).waitFor();
  await app.page.keyboard.press('ControlOrMeta+d');
  await expect(app.page.getByText('Nothing needs you today')).toBeVisible();

  const field = app.page.getByRole('textbox', { name: 'New reminder' });
  await field.fill('Water the basil');
  await expect(field).toHaveAccessibleDescription(/When should it be\?/);
  await field.fill('Water the <b>basil</b> every Friday at nine');
  await expect(field).toHaveAccessibleDescription(/^Friday .* at 09:00, and then every Friday$/);
  await field.press('Enter');
  await expect(app.page.getByRole('checkbox', { name: 'Water the <b>basil</b>' })).toBeVisible();

  await field.fill('Call the vet in 1 second');
  await field.press('Enter');
  const ringing = () => app.page.getByRole('complementary', { name: 'Sidebar' }).getByRole('alert');
  await expect(ringing()).toContainText('Call the vet');
  await expect(app.page.getByRole('link', { name: 'Today 1' })).toBeVisible();
  await expectAccessible(app.page);
  await ringing().getByRole('button', { name: 'Snooze' }).click();
  await app.page.getByRole('menuitem', { name: 'Until tomorrow' }).click();
  await expect(ringing()).toHaveCount(0);
  await app.page.getByRole('button', { name: 'Undo' }).click();
  await app.page.getByRole('region', { name: 'Due today' }).waitFor();
  await app.page.keyboard.press('j');
  await app.page.keyboard.press('x');
  await expect(app.page.getByRole('region', { name: 'Closed today' })).toContainText('Call the vet');

  await app.kill();
  const set = await app.cli('remind', 'Post the parcel', '--at', new Date().toISOString());
  expect(set.stdout).toMatch(/^Set for \w+day .*: Post the parcel/);
  await app.restart();
  await expect(ringing()).toHaveText(/^Post the parcel/);
  expect(JSON.parse((await app.cli('today', '--json')).stdout)).toMatchObject({ due: [{ text: 'Post the parcel' }] });
  expect((await app.client.call('reminders.fire', {})).fired).toEqual([]);
});
