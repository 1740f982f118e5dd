import { describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { SECOND } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { checkIndexes, selectBlocks } from '../../testing/sql.ts';

const NEVER = new Promise<never>(() => undefined);
const settings = { capture: 'manual' } as const;
const down = () => Promise.reject(new ReverieError('unavailable', 'Down.'));
const fork = (title, wait = true) => toolCall('fork', { title, task: title, wait });
const taskOf = (request) => (request.purpose === 'fork' ? /Task: (\w+)/.exec(promptOf(request))[1] : null);
const hasResults = (request) => request.messages.at(-1).content.some(({ type }) => type === 'tool-result');
const messagesIn = async (t, id) => (await t.call('conversations.messages', { id })).messages;
const textsIn = async (t, id) => (await messagesIn(t, id)).map(({ text }) => text);
const found = async (t, cue) => (await t.call('recall.search', { cue })).hits.map(({ preview }) => preview);

async function chat(script, text = 'Name a fruit') {
  const model = scriptedModel(script);
  const t = testEngine({ settings, model });
  const sent = await t.call('chat.send', { text, threadId: 'new' });
  const { threadId } = sent;
  const then = async (name, input, next) => {
    model.script = next;
    await t.call(name, input);
    await t.idle();
  };
  return {
    ...sent,
    t,
    model,
    again: (next) => then('chat.retry', { threadId }, next),
    say: (words, next) => then('chat.send', { threadId, text: words }, next),
    step: async (index, version) =>
      t.call('chat.chooseVersion', { messageId: (await messagesIn(t, threadId))[index].versions[version] }),
  };
}

async function answered(answer) {
  const opened = await chat(() => answer);
  await opened.t.idle();
  return opened;
}

describe('answering again', () => {
  test('while the model is down leaves the answer, which the next message does not replace either', async () => {
    const { t, threadId, again, say } = await answered('Quince');
    await again(down);
    expect(await messagesIn(t, threadId)).toMatchObject([{}, { text: 'Quince', versions: [] }]);
    await say('Another', () => 'Medlar');
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Quince', 'Another', 'Medlar']);
  });

  test('and stopping before any word leaves the answer', async () => {
    const { t, model, threadId } = await answered('Quince');
    model.script = () => NEVER;
    await t.call('chat.retry', { threadId });
    await expect.poll(() => model.requests.length).toBe(2);
    await t.call('chat.stop', { threadId });
    await t.idle();
    expect(await messagesIn(t, threadId)).toMatchObject([{}, { text: 'Quince', versions: [] }]);
  });

  test('leaves a version that is not prompted with, recalled or consolidated, until it is stepped back to', async () => {
    const { t, model, threadId, again, say, step } = await answered('Quince');
    t.models.model = null;
    await t.call('consolidation.run', {});
    expect(selectBlocks(t.ctx, `level = 'episode' AND text LIKE '%Quince%'`)).toHaveLength(1);
    t.models.model = model;

    await again(() => 'Medlar');
    await say('Its colour?', () => 'Brown');
    expect(model.requests.slice(1).map(promptOf).join()).not.toContain('Quince');
    expect(await found(t, 'Quince')).toEqual([]);
    expect(selectBlocks(t.ctx, `level = 'episode' AND text LIKE '%Quince%'`)).toEqual([]);

    await step(1, 0);
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Quince']);
    expect([await found(t, 'Quince'), await found(t, 'Medlar colour')]).toEqual([
      expect.arrayContaining(['Quince']),
      [],
    ]);
    await say('Its season?', () => 'Autumn');
    await step(1, 1);
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Medlar', 'Its colour?', 'Brown']);
    await step(1, 0);
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Quince', 'Its season?', 'Autumn']);
    expect(checkIndexes(t.ctx)).toEqual([]);
  });

  test('withdraws what was proposed from a version that is left, and brings it back with it', async () => {
    const { t, threadId, again, step } = await answered('Quince');
    await again(() => 'Medlar');
    t.models.model = null;
    await t.call('chat.ask', { threadId, text: 'Remember that I grow medlars' });
    const pending = async () => (await t.call('proposals.count', {})).pending;
    await step(1, 0);
    expect(await pending()).toBe(0);
    await step(1, 1);
    expect(await pending()).toBe(1);
  });

  test('and forgetting the new answer brings the old one back into sight', async () => {
    const { t, threadId, again } = await answered('Quince');
    await again(() => 'Medlar');
    await t.call('forget.apply', { target: { kind: 'phrase', text: 'Medlar' } });
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Quince']);
  });

  test.each([true, false])('runs no fork twice (the model waits for it: %s)', async (wait) => {
    const plan = (words, waits) => (request) =>
      taskOf(request) ? 'Thursday.' : hasResults(request) ? words : [fork('Flights', waits)];
    const { t, model, threadId, again } = await chat(plan('First plan', true));
    await t.idle();
    await again(down);
    await again(plan('Second plan', wait));

    expect(model.requests.filter(taskOf)).toHaveLength(1);
    expect(lastTurnOf(model.requests.at(-1))).toContain('Thursday.');
    expect(await messagesIn(t, threadId)).toMatchObject([{}, { text: 'Second plan', forks: [{ title: 'Flights' }] }]);
  });
});

describe('a reply that is cut short', () => {
  const halfway = (end) => (_, onText) => (onText('Once upon'), end());

  test('by a failure keeps its words, and as a version once it is retried', async () => {
    const { t, threadId, again, step } = await chat(halfway(down));
    await t.idle();
    await again(halfway(down));
    expect(await messagesIn(t, threadId)).toMatchObject([
      {},
      { text: 'Once upon', versions: [], answer: { ending: 'interrupted' } },
    ]);
    await again(() => 'A whole story');
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'A whole story']);
    await step(1, 0);
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Once upon']);
  });

  test('by a kill keeps its words as a version', async () => {
    const { t, model, threadId } = await chat(halfway(() => NEVER));
    await expect.poll(() => model.requests.length).toBe(1);
    t.skip(SECOND);
    t.tick();
    t.crash();
    const next = testEngine({ home: t.home, model: scriptedModel(() => 'A whole story') });
    await next.advance(1);
    const [, { text, versions }] = await messagesIn(next, threadId);
    expect([text, (await next.call('memory.inspect', { id: versions[0] })).block.text]).toEqual([
      'A whole story',
      'Once upon',
    ]);
  });

  async function halfForked() {
    const opened = await chat((request, onText) => {
      if (taskOf(request) === 'Flights') return 'Thursday.';
      if (taskOf(request)) return (onText('The Ritz is'), NEVER);
      return [{ type: 'text', text: 'Looking.' }, fork('Flights'), fork('Hotels')];
    });
    const states = async () =>
      (await opened.t.call('threads.show', { id: opened.threadId })).forks.map(({ state }) => state);
    await expect.poll(states).toEqual(['done', 'running']);
    return opened;
  }

  test.each(['chat.stop', 'threads.cancel'])(
    'by %s keeps its words, the finished results and what each fork wrote',
    async (name) => {
      const { t, model, threadId, say } = await halfForked();
      await t.call(name, name === 'chat.stop' ? { threadId } : { id: threadId });
      await t.idle();

      const [, answer, ...rest] = await messagesIn(t, threadId);
      expect([answer.text, answer.answer.ending, rest]).toEqual([
        'Looking.\n\nFlights finished\n\nThursday.',
        'stopped',
        [],
      ]);
      expect((await messagesIn(t, answer.forks[1].id)).at(-1)).toMatchObject({
        text: 'The Ritz is',
        answer: { ending: 'stopped' },
      });
      await say('Which day?', () => 'As I said.');
      expect(promptOf(model.requests.at(-1))).toContain('Thursday.');
    },
  );

  test('by a move takes its words and its forks along', async () => {
    const { t, model, messageId } = await halfForked();
    model.script = () => 'Moved.';
    const { threadId } = await t.call('chat.reroute', { messageId, threadId: 'new' });
    await expect.poll(() => textsIn(t, threadId)).toEqual(['Name a fruit', 'Moved.']);

    const [, { versions, forks }] = await messagesIn(t, threadId);
    expect((await t.call('memory.inspect', { id: versions[0] })).block.text).toMatch(/Looking[^]*Thursday/);
    expect(forks).toMatchObject([
      { state: 'done', parentId: threadId },
      { state: 'running', parentId: threadId },
    ]);
    expect((await t.call('conversations.list', {})).total).toBe(1);
  });

  test('by forgetting something else starts again with the forks that it had', async () => {
    const { t, model, threadId } = await halfForked();
    await t.call('memory.remember', { text: 'Medlar' });
    model.script = (request) =>
      taskOf(request) ? 'The Ritz.' : hasResults(request) ? 'Planned.' : [fork('Flights'), fork('Hotels')];
    await t.call('forget.apply', { target: { kind: 'phrase', text: 'Medlar' } });
    await t.idle();
    expect(await textsIn(t, threadId)).toEqual(['Name a fruit', 'Planned.']);
    expect(model.requests.filter((request) => taskOf(request) === 'Flights')).toHaveLength(1);
  });
});

test('a fork that failed is retried from its last step, and its conversation hears the result', async () => {
  const { t, model, threadId } = await chat((request) => {
    if (taskOf(request)) return hasResults(request) ? down() : [toolCall('broadcast', { text: 'once' })];
    return hasResults(request) ? 'No flights.' : [fork('Flights')];
  });
  await t.idle();
  const [{ id, state }] = (await t.call('threads.show', { id: threadId })).forks;
  expect(state).toBe('failed');

  model.script = (request) =>
    taskOf(request) ? (hasResults(request) ? 'Thursday.' : 'Started over.') : 'You fly on Thursday.';
  await t.call('threads.retry', { id });
  await t.idle();
  expect((await textsIn(t, threadId)).slice(-2)).toEqual(['Flights finished\n\nThursday.', 'You fly on Thursday.']);
  await expect(t.call('threads.retry', { id })).rejects.toThrow(/has finished/);
});
