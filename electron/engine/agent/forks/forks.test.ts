import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { DAY, MINUTE } from '#shared/time.ts';
import { testEngine } from '../../../testing/engine.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../../testing/scripted-model.ts';
import { CAPS } from './start.ts';

const NEVER = new Promise<never>(() => undefined);
const settings = { capture: 'manual' } as const;
const fork = (title, wait = false, more = {}) => toolCall('fork', { title, task: title, wait, ...more });
const taskOf = (request) => (request.purpose === 'fork' ? /Task: (\w+)/.exec(promptOf(request))[1] : null);
const isFirst = (request) => request.messages.length === 1;
const states = async (t) =>
  Object.fromEntries((await t.call('threads.overview', {})).threads.map((thread) => [thread.title, thread.state]));

test('blocking forks run side by side, and their results, a failure included, are the tool responses', async () => {
  const bothStarted = Promise.withResolvers();
  const model = scriptedModel(async (request) => {
    if (taskOf(request) === 'Flights') return bothStarted.promise.then(() => 'Thursday.');
    if (taskOf(request) === 'Hotels') {
      bothStarted.resolve(null);
      throw new ReverieError('request-refused', 'No rooms.');
    }
    return isFirst(request) ? [fork('Flights', true), fork('Hotels', true)] : 'Planned.';
  });
  const t = testEngine({ settings, model });

  expect((await t.call('chat.ask', { text: 'Trip', threadId: 'new' })).answer).toBe('Planned.');
  expect(model.requests.at(-1).messages.at(-1).content).toMatchObject([
    { text: expect.stringContaining('Thursday.'), isError: false },
    { text: expect.stringContaining('No rooms.'), isError: true },
  ]);
});

test('the user chats on while a fork works, and the idle parent answers its result', async () => {
  const found = Promise.withResolvers();
  const model = scriptedModel((request) => {
    if (taskOf(request)) return found.promise;
    if (lastTurnOf(request).includes('Flights finished')) return 'You fly on Thursday.';
    return isFirst(request) ? [fork('Flights')] : 'Sure.';
  });
  const t = testEngine({ settings, model });
  const { threadId } = await t.call('chat.send', { text: 'Trip', threadId: 'new' });
  await expect.poll(() => states(t)).toEqual({ Trip: 'done', Flights: 'running' });
  await t.call('chat.send', { text: 'Meanwhile?', threadId });
  await expect.poll(() => lastTurnOf(model.requests.at(-1))).toMatch(/<other-threads>[^]*Flights[^]*Meanwhile/);

  found.resolve('Thursday.');
  await t.idle();

  const { messages } = await t.call('conversations.messages', { id: threadId });
  expect(messages.map(({ text }) => text)).toEqual([
    'Trip',
    'Sure.',
    'Meanwhile?',
    'Sure.',
    'Flights finished\n\nThursday.',
    'You fly on Thursday.',
  ]);
  expect(t.events).toContainEqual(expect.objectContaining({ title: 'Flights finished', desktop: true }));
});

test('broadcasts reach a fork that was about to finish, in order and once', async () => {
  const sent = Promise.withResolvers();
  const model = scriptedModel(async (request) => {
    if (taskOf(request) === 'Hotels')
      return isFirst(request) ? sent.promise.then(() => 'From Friday.') : 'From Thursday.';
    if (taskOf(request) !== 'Flights')
      return isFirst(request) ? [fork('Hotels', true), fork('Flights', true)] : 'Planned.';
    if (isFirst(request))
      return [toolCall('broadcast', { text: 'Out Thursday' }), toolCall('broadcast', { text: 'Back Monday' })];
    sent.resolve(null);
    return 'Booked.';
  });
  const t = testEngine({ settings, model });

  await t.call('chat.ask', { text: 'Trip', threadId: 'new' });

  const hotels = model.requests.findLast((request) => taskOf(request) === 'Hotels');
  expect(promptOf(hotels).match(/Out Thursday|Back Monday/g)).toEqual(['Out Thursday', 'Back Monday']);
  expect(lastTurnOf(model.requests.at(-1))).toMatch(/From Friday[^]*From Thursday/);
});

test('news does not follow an open web call as text, which the service refuses', async () => {
  const searching = { type: 'opaque', payload: {}, step: { tool: 'web_search', detail: 'hotels' } };
  const model = scriptedModel((request) => {
    if (!isFirst(request)) return 'Done.';
    return taskOf(request) ? [toolCall('broadcast', { text: 'Out Thursday' })] : [searching, fork('Flights', true)];
  });
  await testEngine({ settings, model }).call('chat.ask', { text: 'Trip', threadId: 'new' });
  expect(model.requests.at(-1).messages.at(-1).content).toMatchObject([
    { type: 'tool-result', text: expect.stringContaining('Out Thursday') },
  ]);
});

test('a model that only ever forks and broadcasts comes to rest within the caps', async () => {
  const model = scriptedModel((request) =>
    request.messages.length > 4 ? 'Done.' : [fork('More'), fork('More', true), toolCall('broadcast', { text: 'Echo' })],
  );
  const t = testEngine({ settings, model });

  await t.call('chat.ask', { text: 'Go', threadId: 'new' });

  const { threads } = await t.call('threads.overview', {});
  const depthOf = ({ parentId }) => (parentId ? 1 + depthOf(threads.find(({ id }) => id === parentId)) : 0);
  expect(threads.filter(({ kind }) => kind === 'fork')).toHaveLength(CAPS.forksPerMessage);
  expect(Math.max(...threads.map(depthOf))).toBeLessThanOrEqual(CAPS.depth);
});

test('a fork stops at its steps, and at its spend', async () => {
  const model = scriptedModel((request) =>
    taskOf(request) ? [toolCall('list_files', {})] : isFirst(request) ? [fork('Loop', true)] : 'Over.',
  );
  const t = testEngine({ settings, model });
  await t.call('chat.ask', { text: 'Go', threadId: 'new' });
  expect(model.requests.filter(taskOf)).toHaveLength(CAPS.steps);

  const dear = (t.models.model = scriptedModel(model.script, { usdPerMillion: { input: 5000, output: 0 } }));
  await t.call('chat.ask', { text: 'Go', threadId: 'new' });
  expect(lastTurnOf(dear.requests.at(-1))).toContain('have spent');
});

test('cancelling a parent cancels its forks, and cancelling a fork tells its parent', async () => {
  const model = scriptedModel((request) => {
    if (taskOf(request) === 'Child') return [fork('Grandchild', true)];
    return taskOf(request) ? NEVER : isFirst(request) ? [fork('Child', true)] : 'It was called off.';
  });
  const t = testEngine({ settings, model });
  await t.call('chat.send', { text: 'Root', threadId: 'new' });
  await expect.poll(() => states(t)).toEqual({ Root: 'waiting', Child: 'waiting', Grandchild: 'running' });

  await t.call('threads.cancel', {
    id: (await t.call('threads.overview', {})).threads.find(({ title }) => title === 'Child').id,
  });
  await t.idle();

  expect(await states(t)).toEqual({ Root: 'done', Child: 'cancelled', Grandchild: 'cancelled' });
  expect(lastTurnOf(model.requests.at(-1))).toContain('Child was cancelled');
});

test('at the limit a chat suspends a fork, which resumes without repeating its tool call', async () => {
  let held = true;
  const model = scriptedModel((request) => {
    if (!taskOf(request)) return lastTurnOf(request).endsWith('Trip') ? [fork('Slow', true)] : 'Here.';
    return isFirst(request) ? [toolCall('broadcast', { text: 'once' })] : held ? NEVER : 'Done.';
  });
  const t = testEngine({ settings: { ...settings, maxThreads: 1 }, model });
  await t.call('chat.send', { text: 'Trip', threadId: 'new' });
  await expect.poll(() => model.requests.length).toBe(3);

  held = false;
  await t.call('chat.ask', { text: 'Quick', threadId: 'new' });
  await t.idle();

  expect(model.requests.map(taskOf)).toEqual([null, 'Slow', 'Slow', null, 'Slow', null]);
  expect((await t.call('threads.overview', {})).broadcasts).toHaveLength(1);
});

test('a rate limit slows every thread, and the fork that met it goes on by itself', async () => {
  let limited = false;
  const model = scriptedModel((request) => {
    if (!taskOf(request)) return isFirst(request) ? [fork('Work', true)] : 'Done.';
    if (limited) return 'Result.';
    limited = true;
    throw new ReverieError('rate-limited', 'Slow down.', { retryAfterMs: 20_000 });
  });
  const t = testEngine({ settings, model });
  const start = t.ctx.clock.now();
  await t.call('chat.send', { text: 'Go', threadId: 'new' });
  await t.idle();

  await t.call('chat.send', { text: 'Other', threadId: 'new' });
  await t.idle();
  expect(t.ctx.clock.now() - start).toBe(20_000);
  await t.advance(MINUTE);
  expect((await states(t)).Go).toBe('done');
});

test('working memory is shared for a day', async () => {
  const model = scriptedModel((request) =>
    lastTurnOf(request).endsWith('Keep')
      ? [toolCall('write_working_memory', { key: 'dates', value: '4 to 9 June' })]
      : 'Ok.',
  );
  const t = testEngine({ settings, model });
  const seen = async () => {
    await t.call('chat.ask', { text: 'Hello', threadId: 'new' });
    return promptOf(model.requests.at(-1)).includes('4 to 9 June');
  };
  await t.call('chat.ask', { text: 'Keep', threadId: 'new' });
  t.skip(DAY - 1);
  expect(await seen()).toBe(true);
  t.skip(1);
  expect(await seen()).toBe(false);
});

test('a fork has only the tools that it was given, and the web only when that is on', async () => {
  const model = scriptedModel(
    (request) =>
      !taskOf(request) && isFirst(request)
        ? [fork('Narrow', true, { tools: ['recall', 'web', 'propose_memory'] })]
        : 'Ok.',
    { web: true },
  );
  const t = testEngine({ settings, model });
  for (const web of [false, true]) {
    await t.call('settings.set', { web });
    await t.call('chat.ask', { text: 'Go', threadId: 'new' });
    const request = model.requests.findLast(taskOf);
    expect([request.web, request.tools.map(({ name }) => name)]).toEqual([web, ['recall', 'broadcast']]);
  }
});

test('a thread reads its attached folder and writes its scratch folder, and no path or link leads out', async () => {
  const t = testEngine({ settings });
  const folder = join(t.home, 'project');
  mkdirSync(folder);
  writeFileSync(join(folder, 'notes.md'), Buffer.from('\uFEFFthe oven is on\r\n', 'utf16le'));
  writeFileSync(join(t.home, 'private.txt'), 'the oven code is hidden');
  symlinkSync(join(t.home, 'private.txt'), join(folder, 'link.txt'));
  symlinkSync(t.home, join(folder, 'up'));
  const inside = [
    toolCall('read_file', { path: 'notes.md' }),
    toolCall('search_files', { phrase: 'OVEN' }),
    toolCall('write_file', { name: 'plan.md', text: 'Bake.' }),
  ];
  const outside = [
    ...['../private.txt', join(t.home, 'private.txt'), 'link.txt', 'up/private.txt'].map((path) =>
      toolCall('read_file', { path }),
    ),
    toolCall('list_files', { path: 'up' }),
    ...['../escape.md', 'nul', 'con.txt', 'LPT1 .tar.gz', 'plan.'].map((name) =>
      toolCall('write_file', { name, text: 'x' }),
    ),
  ];
  const model = (t.models.model = scriptedModel((request) => (isFirst(request) ? [...inside, ...outside] : 'Ok.')));
  const { id } = await t.call('conversations.create', { folder });

  await t.call('chat.ask', { text: 'Look', threadId: id });

  const results = model.requests[1].messages.at(-1).content;
  expect(results.map((result) => result.isError)).toEqual([...inside.map(() => false), ...outside.map(() => true)]);
  expect(results[1].text).toContain('notes.md:1: the oven is on');
  expect(promptOf(model.requests[1])).not.toContain('is hidden');
  expect(await t.call('threads.readFile', { id, name: 'plan.md' })).toEqual({ text: 'Bake.' });
});
