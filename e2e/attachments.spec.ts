import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { citationMark } from '#shared/citations.ts';
import { reply } from '../electron/testing/fake-anthropic/index.ts';
import { pdfOf } from '../electron/testing/import-files.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const PICTURE = readFileSync(join(import.meta.dirname, '../resources/icons/icon.png'));
const LEASE = pdfOf(['The tenant is Mara Lind.', 'The deposit is 4200 crowns.']);
const QUESTION = 'How much is the deposit?';

function write(app: App, name: string, content: string | Buffer): string {
  writeFileSync(join(app.home, name), content);
  return join(app.home, name);
}

async function drop(app: App, file: string): Promise<void> {
  const session = await app.page.context().newCDPSession(app.page);
  const drag = { x: 600, y: 120, data: { items: [], files: [file], dragOperationsMask: 1 } };
  await session.send('Input.dispatchDragEvent', { type: 'dragEnter', ...drag });
  await session.send('Input.dispatchDragEvent', { type: 'dragOver', ...drag });
  await expect(app.page.getByText('Drop to attach')).toBeVisible();
  await session.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
}

test('files are pasted, dropped and picked, sent, cited by page, saved and forgotten', async ({ launch }) => {
  const app = await launch({ claude: true });
  const { page, fake } = app;
  fake.respond(({ text }) => reply.text(`4200 crowns ${citationMark(/id="(\w+)" page="2"/.exec(text)?.[1] ?? '')}.`));
  const composer = page.getByRole('textbox', { name: 'Message' });
  const tray = page.getByRole('list', { name: 'Files to send' });

  await composer.fill(QUESTION);
  await composer.evaluate((field, base64) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], 'image.png'));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, PICTURE.toString('base64'));
  await drop(app, write(app, 'lease.pdf', LEASE));
  await page.locator('input[type=file]').setInputFiles(write(app, 'cut.pdf', '%PDF-1.4 cut'));
  await expect(page.getByRole('alert')).toContainText('cut.pdf cannot be read');
  await expect(tray.getByRole('listitem')).toHaveText([/image\.png\d+ × \d+/, /lease\.pdfPDF · 2 pages/]);
  await expect(composer).toHaveValue(QUESTION);
  await expectAccessible(page);

  await composer.press('Enter');
  await page.getByRole('button', { name: /^Source 1/ }).click();
  expect(JSON.stringify(fake.requests.at(-1)?.body.messages)).toMatch(/"type":"image".*"application\/pdf"/);
  const viewer = page.getByRole('dialog', { name: 'lease.pdf' });
  await expect(viewer.locator('[aria-current]')).toHaveText('Page 2The deposit is 4200 crowns.');
  await expectAccessible(page);
  await viewer.getByText('Pages', { exact: true }).click();
  await expect(viewer.getByRole('img', { name: 'Page 1' })).toHaveJSProperty('height', 400);
  if (app.kind === 'browser') {
    const [saved] = await Promise.all([
      page.waitForEvent('download'),
      viewer.getByRole('button', { name: 'Save' }).click(),
    ]);
    expect([saved.suggestedFilename(), readFileSync(await saved.path())]).toEqual(['lease.pdf', LEASE]);
  }
  await viewer.getByRole('button', { name: 'Forget…' }).click();
  await page.getByRole('button', { name: /^Forget( |$)/ }).click();
  await expect(page.getByRole('button', { name: /^lease\.pdf PDF/ })).toBeHidden();

  await page.getByRole('button', { name: 'image.png', exact: true }).click();
  await expect(page.getByRole('dialog').getByRole('img', { name: 'image.png' })).not.toHaveJSProperty(
    'naturalWidth',
    0,
  );

  const asked = await app.cli('ask', QUESTION, '--new', '--attach', join(app.home, 'lease.pdf'));
  expect(asked.stdout).toContain('lease.pdf, page 2: The deposit is 4200 crowns.');
  expect((await app.cli('memory', 'recall', 'deposit')).stdout).toContain('lease.pdf, page 2: The deposit');
});

test('with no model that sees, an image is held back, and the rest is sent once it is removed', async ({ app }) => {
  const { page } = app;
  const files = [write(app, 'moon.png', PICTURE), write(app, 'plan.md', 'Meet at noon.')];
  await page.locator('input[type=file]').setInputFiles(files);
  await expect(page.getByText('Text · 13 B')).toBeVisible();
  await page.reload();
  await expect(page.getByText('There is no chat model to see images')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Send' })).toBeDisabled();
  await page.getByRole('button', { name: 'Remove moon.png' }).click();
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(page.getByRole('article', { name: 'You' })).toHaveText(/^plan\.mdText · 13 B/);

  await page.locator('input[type=file]').setInputFiles(files);
  await expect(page.getByRole('list', { name: 'Files to send' })).toContainText('13 B');
  const { pathname } = new URL(page.url());
  await app.restart();
  await expect(app.page.getByText('What’s on your mind?')).toBeVisible();
  await expect(app.page.getByText('Not attached.')).toBeHidden();
  await app.goto(pathname);
  await expect(app.page.getByText(/This draft had 2 files/)).toBeVisible();
});
