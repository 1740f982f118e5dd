import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reply } from '../electron/testing/fake-anthropic/index.ts';
import { SERVER_SCRIPTS } from '../electron/testing/tool-servers.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const TOTAL = `const totals = {};
for (const [day, amount] of readCsv('sales.csv').slice(1)) {
  const month = day.slice(0, 7);
  totals[month] = (totals[month] ?? 0) + Number(amount);
}
writeFile('totals.csv', ['month,total', ...Object.entries(totals)].join('\\n'));
totals`;

async function say({ page }: App, text: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

test.use({ setup: { claude: true, settings: { capture: 'manual' } } });

test('a chat computes, uses a server that was added in Settings, and asks first, across a kill', async ({ app }) => {
  const { fake } = app;
  const books = join(app.home, 'books');
  const [list, ledger] = [join(books, 'list.txt'), join(app.home, 'ledger')];
  mkdirSync(books);
  writeFileSync(join(books, 'sales.csv'), 'day,amount\n2026-01-03,10.5\n2026-01-20,4\n2026-02-01,7\n');
  const { id } = await app.client.call('conversations.create', {});
  fake.respond(({ toolResults }) => reply.text(`It said: ${toolResults[0]?.text.replace(/<.*?>/g, '') ?? ''}`));
  const log = () => app.page.getByRole('log');

  await test.step('an attached CSV is totalled, and the file that is written is saved', async () => {
    await app.goto(`/chat/${id}`);
    fake.enqueue(reply.toolCall('run_code', { purpose: 'Total by month', code: TOTAL }));
    await app.page.locator('input[type=file]').setInputFiles(join(books, 'sales.csv'));
    await expect(app.page.getByRole('list', { name: 'Files to send' })).toContainText('Text');
    await say(app, 'Total sales.csv by month');
    await expect(app.page.getByRole('article', { name: 'Reverie' })).toContainText(
      'It said: {"2026-01":14.5,"2026-02":7}',
    );
    await log().getByText('1 step · ran code').click();
    await log().getByText('Total by month', { exact: true }).click();
    await expect(log().getByText("readCsv('sales.csv')")).toBeVisible();
    // The desktop window asks where, in a dialog of the system's.
    if (app.kind !== 'browser') return;
    const downloading = app.page.waitForEvent('download');
    await log().getByRole('button', { name: 'Save totals.csv' }).click();
    expect(readFileSync(await (await downloading).path(), 'utf8')).toBe('month,total\n2026-01,14.5\n2026-02,7');
  });

  await test.step('finding reaches into the file', async () => {
    await app.page.keyboard.press('ControlOrMeta+f');
    await app.page.getByRole('searchbox', { name: 'Find in this conversation' }).fill('2026-01-20');
    await expect(log()).toContainText('2026-01-20,4');
    await log().getByRole('button', { name: 'Open', exact: true }).click();
    await expect(app.page.getByRole('dialog', { name: 'sales.csv' })).toContainText('day,amount');
  });

  await test.step('a mistyped server says why it did not start, and is mended', async () => {
    await app.goto('/settings/tools');
    await app.page.getByRole('button', { name: 'Add a server' }).click();
    const dialog = app.page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('files');
    await dialog.getByLabel('Command line').fill('no-such-program');
    await app.page.keyboard.press('Enter');
    await expect(dialog.getByRole('alert')).toContainText('There is no program "no-such-program"');
    await dialog.getByLabel('Command line').fill(`"${process.execPath}" "${SERVER_SCRIPTS.filesystem}" "${books}"`);
    await dialog.getByRole('button', { name: 'Try again' }).click();
    await expect(app.page.getByRole('group', { name: 'files' })).toContainText(/\d+ tools/);
  });

  await test.step('a call waits through a kill, and is then always allowed', async () => {
    await app.goto(`/chat/${id}`);
    fake.enqueue(reply.toolCall('mcp__files__write_file', { path: list, content: 'Oats\nLemons' }));
    await say(app, 'Write my shopping list');
    const card = () => app.page.getByRole('group', { name: 'Allow write_file?' });
    await expect(card()).toContainText('Lemons');
    await app.restart();
    await app.goto(`/chat/${id}`);
    await expect(card()).toContainText(list);
    await expectAccessible(app.page);
    expect(existsSync(list)).toBe(false);
    await card().getByRole('button', { name: 'Always allow this tool' }).click();
    await expect(log()).toContainText('It said: Successfully wrote');
    expect(readFileSync(list, 'utf8')).toBe('Oats\nLemons');
  });

  await test.step('Settings takes that back', async () => {
    await app.goto('/settings/tools');
    await app.page.getByText('1 always allowed').click();
    await app.page.getByRole('radiogroup', { name: 'write_file' }).getByRole('radio', { name: 'Ask' }).click();
    await expect(app.page.getByText('1 always allowed')).toBeHidden();
    await expectAccessible(app.page);
  });

  await test.step('the command line asks too, and a kill in mid-call does not repeat the call', async () => {
    await app.cli('tools', 'add', 'odd', '--env', `LEDGER=${ledger}`, '--', process.execPath, SERVER_SCRIPTS.unruly);
    fake.enqueue(reply.toolCall('mcp__odd__hang', {}));
    const asked = await app.cli('ask', 'Wait for it', '--thread', id);
    expect(asked).toMatchObject({ status: 1, stderr: expect.stringContaining('wants to use hang from odd') });
    const allowing = app.cli('tools', 'allow', /ask_\w+/.exec(asked.stderr)?.[0] ?? '');
    await expect.poll(() => existsSync(ledger)).toBe(true);
    await app.restart();
    await allowing;
    await app.goto(`/chat/${id}`);
    await expect(log()).toContainText('It said: Reverie was stopped while this was running');
    expect(readFileSync(ledger, 'utf8')).toBe('hang\n');
  });
  expect(fake.refusals).toEqual([]);
});
