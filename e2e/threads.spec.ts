import { type FakeRequest, reply } from '../electron/testing/fake-anthropic/index.ts';
import { type App, expect, expectAccessible, test } from './support/index.ts';

const FORKED = 'I have set three threads to work.';
const DEPARTURE = 'The flight leaves on Thursday 9 April.';
const TASKS = { Flights: 'Find the flights.', Hotels: 'Find a hotel.', Restaurants: 'Find places to eat.' };

const forkAll = reply.all(
  reply.text(FORKED),
  reply.toolCalls(
    ...Object.entries(TASKS).map(([title, task]): [string, Record<string, unknown>] => ['fork', { title, task }]),
  ),
);

const isFork = (request: FakeRequest, title: keyof typeof TASKS) =>
  request.text.includes(TASKS[title]) && !request.text.includes(FORKED);

async function say({ page }: App, text: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

test.use({ setup: { claude: true, settings: { capture: 'manual' } } });

test('a trip is planned by three forks, and the hotel thread hears the flight’s date', async ({ app }) => {
  const { page, fake } = app;
  const flightFound = Promise.withResolvers<undefined>();
  const hotelSearch = reply.held(
    reply.all(
      reply.text('Looking in Shinjuku.'),
      reply.toolCall('write_file', { name: 'hotels.md', text: 'Gracery, from Thursday' }),
    ),
  );
  const dining = reply.held(reply.text('Comparing sushi counters.'));

  fake.enqueue(forkAll);
  fake.respond(async (request) => {
    const firstStep = request.toolResults.length === 0;
    if (isFork(request, 'Restaurants')) return dining;
    if (isFork(request, 'Hotels')) return firstStep ? hotelSearch : reply.text('Hotel Gracery, from Thursday.');
    if (!isFork(request, 'Flights'))
      return reply.text(request.lastUserText.includes('visa') ? 'You need no visa.' : 'Noted.');
    if (!firstStep) return reply.text('Direct to Haneda.');
    await flightFound.promise;
    return reply.toolCalls(
      ['broadcast', { text: DEPARTURE }],
      ['write_working_memory', { key: 'tokyo.departure', value: '9 April' }],
    );
  });

  await say(app, 'Plan a trip to Tokyo');
  const card = (title: string) =>
    page.getByRole('list', { name: 'Forks' }).getByRole('button', { name: RegExp(title) });
  await expect(card('Hotels')).toContainText(/Running.*Looking/);

  await test.step('the user keeps chatting', async () => {
    await say(app, 'Do I need a visa?');
    await expect(page.getByRole('log')).toContainText('You need no visa.');
  });

  await test.step('the broadcast is in the hotel thread’s next request', async () => {
    flightFound.resolve(undefined);
    await expect(card('Flights')).toContainText(/Done.*Haneda/);
    hotelSearch.release();
    await expect(card('Hotels')).toContainText('Done');
    const hotelRequests = fake.requests.filter((request) => isFork(request, 'Hotels'));
    expect(hotelRequests.map(({ text }) => text.includes(DEPARTURE))).toEqual([false, true]);
    await expect(page.getByRole('article', { name: 'Notification' })).toContainText([
      'Flights finished',
      'Hotels finished',
    ]);
    await expectAccessible(page);
  });

  await test.step('a card opens its transcript', async () => {
    await card('Hotels').click();
    await expect(page.getByRole('dialog').getByRole('log')).toContainText('Hotel Gracery, from Thursday.');
    await page.keyboard.press('Escape');
  });

  await test.step('the Threads view shows it all, and cancels what is left', async () => {
    await page.getByRole('link', { name: 'Threads', exact: true }).click();
    const tree = page.getByRole('list', { name: 'Threads' });
    await expect(tree.locator('[aria-level="2"]')).toHaveText([/Flights/, /Hotels/, /Restaurants.*Running/]);
    await expect(
      page
        .getByRole('img', { name: /^Timeline/ })
        .locator('[data-delivered=true]')
        .first(),
    ).toBeAttached();
    await expect(page.getByRole('region', { name: 'Broadcasts' })).toContainText(DEPARTURE);
    await expect(page.getByRole('region', { name: 'Working memory' })).toContainText('tokyo.departure · 24 h left');

    await page
      .locator('rect', { hasText: /^Hotels:/ })
      .first()
      .dispatchEvent('click');
    await page.getByRole('button', { name: /^hotels\.md/ }).click();
    await expect(page.getByRole('dialog')).toContainText('Gracery, from Thursday');
    await page.keyboard.press('Escape');

    await page.setViewportSize({ width: 900, height: 700 });
    await tree.getByRole('link', { name: 'Restaurants' }).click();
    await page.getByRole('button', { name: 'Cancel Restaurants' }).click();
    await expect(tree.getByRole('link', { name: 'Restaurants' })).toContainText('Cancelled');
    await expectAccessible(page);
  });
  expect(fake.refusals).toEqual([]);
});
