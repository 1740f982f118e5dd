import { CHAT_MODEL, type FakeCompletions, startFakeCompletions } from '../electron/testing/fake-completions/index.ts';
import { expect, expectAccessible, test } from './support/index.ts';

let ollama: FakeCompletions;
let service: FakeCompletions;
test.beforeEach(async () => {
  [ollama, service] = await Promise.all([startFakeCompletions('ollama'), startFakeCompletions('other')]);
});
test.afterEach(() => Promise.all([ollama.close(), service.close()]));

test('a newcomer with only a local server chats, adds a service, switches half-way, and keeps what is private here', async ({
  launch,
}) => {
  const app = await launch({ settings: { welcomed: false } });
  const { page } = app;
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const say = async (text: string) => {
    await page.getByRole('textbox', { name: 'Message' }).fill(text);
    await page.keyboard.press('Enter');
  };
  await page.setViewportSize({ width: 1000, height: 800 });

  await page.getByRole('radio', { name: /A local server/ }).check();
  await expect(page.getByLabel('Server address')).toHaveValue('http://localhost:11434/v1');
  await page.getByLabel('Server address').fill(new URL(ollama.baseUrl).host);
  await press('Connect');
  await expect(page.getByText('Ollama is set up, with 1 chat model.')).toBeVisible();
  await expect(page.getByRole('combobox', { name: 'Model for every role' })).toHaveText(CHAT_MODEL);
  await app.client.call('settings.set', { welcomed: true });

  await expect(page.getByText('Stays on this machine')).toBeVisible();
  ollama.enqueue({ text: 'Hello from here.' });
  await say('I keep bees.');
  await expect(page.getByRole('main').getByText('Hello from here.')).toBeVisible();
  const conversation = new URL(page.url());

  await app.goto('/settings');
  await press('Add a provider');
  await page.getByRole('menuitem', { name: 'Another service' }).click();
  await page.getByRole('radio', { name: 'Other', exact: true }).click();
  await page.getByLabel('Name', { exact: true }).fill('work');
  await page.getByLabel('Server address').fill(service.baseUrl);
  await page.getByLabel('API key', { exact: true }).fill('a-wrong-key');
  await press('Connect');
  await expect(page.getByText('work refused the API key.')).toBeVisible();
  await page.getByLabel('API key', { exact: true }).fill(service.apiKey ?? '');
  await press('Connect');
  await expect(page.getByText(/1 chat model · key saved/)).toBeVisible();
  await page.getByRole('combobox', { name: 'Dreams' }).click();
  await page.getByRole('option', { name: /Price unknown/ }).click();
  await press('Dreams: price and window');
  await page.getByLabel('Input price').fill('0,5');
  await page.getByLabel('Output price').fill('$2');
  await press('Save');
  await expect(page.getByText(/work · \$0.50 in, \$2 out/)).toBeVisible();
  await page.getByRole('combobox', { name: 'About a model' }).click();
  await page.getByRole('option', { name: /\$0.50 in/ }).click();
  await page.getByRole('switch', { name: 'It sees images' }).click();
  await press('Save');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await app.client.call('chatModel.get', { model: `work/${CHAT_MODEL}` })).model?.images).toBe(true);
  await page.getByRole('switch', { name: 'Keep it to models on this machine' }).click();
  await expectAccessible(page);

  await page.goto(conversation.href);
  await expect(page.getByText('Answered here, but background work sends it to work')).toBeVisible();
  await page.getByRole('combobox', { name: 'Model' }).click();
  await expect(page.getByRole('option')).toHaveCount(3);
  await page.getByRole('combobox', { name: 'Search' }).fill('work');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Leaves this machine for work, without private memory')).toBeVisible();
  service.enqueue({ text: 'Hello from afar.' });
  await say('How many hives?');
  await expect(page.getByRole('main').getByText('Hello from afar.')).toBeVisible();
  expect(JSON.stringify(service.requests[0]?.messages)).toContain('Hello from here.');

  await press('Not private');
  await expect(page.getByText(/holds private memory.*Choose one of those/)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('combobox', { name: 'Model' }).click();
  await page.getByRole('option', { name: /Usual model/ }).click();
  await expect(page.getByText('Stays on this machine')).toBeVisible();
  expect([ollama.refusals, service.refusals]).toEqual([[], []]);
});
