import { describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { consolidationReply } from '../../../testing/consolidator.ts';
import { dreamReply } from '../../../testing/dreamer.ts';
import { testEngine } from '../../../testing/engine.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../../testing/scripted-model.ts';
import { checkIndexes } from '../../../testing/sql.ts';

const NEVER = new Promise<never>(() => undefined);
const down = () => Promise.reject(new ReverieError('unavailable', 'Down.'));
const hasResults = (request) => request.messages.at(-1).content.some(({ type }) => type === 'tool-result');
const echo = (request) => `On ${lastTurnOf(request).split('\n').at(-1)}`;
const using = (name, input) => (request) => (hasResults(request) ? 'Done.' : [toolCall(name, input)]);
const proposing = (text) => using('propose_memory', { text, quote: 'I grow' });

async function chat(texts, script = echo, capture = 'manual') {
  const model = scriptedModel(script);
  const t = testEngine({ settings: { capture }, model });
  const { id } = await t.call('conversations.create', {});
  for (const text of texts) await t.call('chat.ask', { text, threadId: id });
  const messages = async () => (await t.call('conversations.messages', { id })).messages;
  const at = async (index) => (await messages())[index];
  const then = async (name, input, next = model.script) => {
    model.script = next;
    await t.call(name, input);
    await t.idle();
  };
  return {
    t,
    id,
    model,
    at,
    texts: async () => (await messages()).map(({ text }) => text),
    edit: async (index, text, next?) => then('chat.edit', { messageId: (await at(index)).id, text }, next),
    again: async (index, next) => then('chat.retry', { threadId: id, answerId: (await at(index)).id }, next),
    step: async (index, version) => then('chat.chooseVersion', { messageId: (await at(index)).versions[version] }),
    pending: async () => (await t.call('proposals.list', {})).proposals.map(({ text }) => text),
    found: async (cue) => (await t.call('recall.search', { cue })).hits.map(({ preview }) => preview),
  };
}

describe('editing a message', () => {
  test('answers it in a new branch, and the old one is neither prompted with nor recalled until it is stepped to', async () => {
    const { t, model, texts, edit, step, found } = await chat(['apples', 'quinces', 'medlars']);
    await edit(2, 'pears');
    expect(await texts()).toEqual(['apples', 'On apples', 'pears', 'On pears']);
    expect(promptOf(model.requests.at(-1))).not.toMatch(/quinces|medlars/);
    expect(await found('quinces medlars')).toEqual([]);

    await step(2, 0);
    expect(await texts()).toEqual(['apples', 'On apples', 'quinces', 'On quinces', 'medlars', 'On medlars']);
    expect(await found('pears')).toEqual([]);
    expect(await found('medlars')).toContain('medlars');
    expect(checkIndexes(t.ctx)).toEqual([]);
  });

  test('a version within a branch that was left can be gone back to directly', async () => {
    const { t, id, at, texts, edit } = await chat(['apples', 'quinces']);
    const deep = (await at(3)).id;
    await edit(2, 'pears');
    await edit(0, 'plums');
    expect(await t.call('conversations.messages', { id, around: deep })).toMatchObject({ leftId: deep });
    await t.call('chat.chooseVersion', { messageId: deep });
    expect(await texts()).toEqual(['apples', 'On apples', 'quinces', 'On quinces']);
  });

  test('while it is being answered keeps what was written with the old version', async () => {
    const { t, id, model, texts, edit, step } = await chat([], (_, onText) => (onText('Once upon'), NEVER));
    await t.call('chat.send', { threadId: id, text: 'a stroy' });
    await expect.poll(() => model.requests.length).toBe(1);
    await edit(0, 'a story', echo);
    expect(await texts()).toEqual(['a story', 'On a story']);
    await step(0, 0);
    expect(await texts()).toEqual(['a stroy', 'Once upon']);
  });

  test('is refused, with nothing changed, for an answer, a left version, and a branch whose fork is at work', async () => {
    const { t, id, model, at, texts, edit } = await chat(['apples']);
    const old = (await at(0)).id;
    await expect(edit(1, 'x')).rejects.toThrow(/Only a message that you wrote/);
    await edit(0, 'pears');
    await expect(t.call('chat.edit', { messageId: old, text: 'x' })).rejects.toThrow(/was left/);

    const forking = using('fork', { title: 'Flights', task: 'Flights', wait: false });
    model.script = (request) => (request.purpose === 'fork' ? NEVER : forking(request));
    await t.call('chat.send', { threadId: id, text: 'plan' });
    await expect.poll(texts).toContain('Done.');
    await expect(edit(2, 'x')).rejects.toThrow(/"Flights" is still at work/);
    expect(await texts()).toEqual(['pears', 'On pears', 'plan', 'Done.']);
  });

  test('takes its pending proposals and its notes along, but not a proposal that the user has reworded', async () => {
    const { t, id, model, edit, step, pending, found } = await chat(['I grow quinces'], proposing('Grows quinces'));
    model.script = using('note', { text: 'The orchard floods' });
    await t.call('chat.ask', { threadId: id, text: 'It is wet' });
    await edit(0, 'Hello', echo);
    expect([await pending(), await found('orchard floods')]).toEqual([[], []]);
    await step(0, 0);
    expect([await pending(), await found('orchard floods')]).toEqual([['Grows quinces'], ['The orchard floods']]);

    const [proposal] = (await t.call('proposals.list', {})).proposals;
    await t.call('proposals.edit', {
      id: proposal.id,
      drafts: [{ ...proposal.change.draft, text: 'I grow two quinces' }],
    });
    await step(0, 1);
    expect((await t.call('proposals.list', {})).proposals).toMatchObject([{ edits: [{ text: 'I grow two quinces' }] }]);
  });

  test('calls off the reminder that it asked for until it is stepped back to, and says that a later one stays', async () => {
    const { t, id, edit, step } = await chat([]);
    t.models.model = null;
    for (const text of ['Remind me on Monday at 9am to call Ana', 'Remind me on Sunday at 9am to buy oats'])
      await t.call('chat.ask', { text, threadId: id });
    const set = async () => (await t.call('reminders.list', {})).reminders.map(({ text }) => text).toSorted();
    await edit(0, 'Remind me on Tuesday at 9am to call Bo');
    expect(await set()).toMatchObject([expect.stringMatching(/oats/), expect.stringMatching(/Bo/)]);
    expect(t.events.filter(({ type }) => type === 'notice')).toMatchObject([
      { title: 'Reminder called off', body: expect.stringContaining('Ana') },
      { title: 'Reminder still set', body: expect.stringContaining('oats') },
    ]);
    await step(0, 0);
    expect(await set()).toMatchObject([expect.stringMatching(/oats/), expect.stringMatching(/Ana/)]);
  });

  test('takes it off the pages that it named', async () => {
    const { t, edit, step } = await chat(
      ['I met Ottoline', 'I like Ottoline', 'Lunch with Ottoline', 'I rang Ottoline'],
      () => 'Good.',
    );
    const names = async () => (await t.advance(60_000), await t.call('pages.list', {})).pages.map(({ name }) => name);
    expect(await names()).toEqual(['Ottoline']);
    await edit(0, 'Hello');
    expect(await names()).toEqual([]);
    await step(0, 0);
    expect(await names()).toEqual(['Ottoline']);
  });

  test('takes the notes of its forks along', async () => {
    const [forking, noting] = [
      using('fork', { title: 'Soil', task: 'Soil', wait: true }),
      using('note', { text: 'The orchard floods' }),
    ];
    const { edit, step, found } = await chat(['plan'], (request) =>
      (request.purpose === 'fork' ? noting : forking)(request),
    );
    await edit(0, 'Hello', echo);
    expect(await found('orchard floods')).toEqual([]);
    await step(0, 0);
    expect(await found('orchard floods')).toEqual(['The orchard floods']);
  });

  test('that is private gives one that is private', async () => {
    const { t, at, edit } = await chat(['apples']);
    await t.call('privacy.set', { id: (await at(0)).id, private: true });
    await edit(0, 'pears');
    expect(await t.call('privacy.get', { id: (await at(0)).id })).toMatchObject({ private: true });
  });

  test('and forgetting the new wording brings the old one back', async () => {
    const { t, texts, edit } = await chat(['apples']);
    await edit(0, 'medlars');
    await t.call('forget.apply', { target: { kind: 'phrase', text: 'medlars' } });
    expect(await texts()).toEqual(['apples', 'On apples']);
  });
});

describe('learning', () => {
  const extracted = (model) => model.requests.filter(({ purpose }) => purpose === 'extract').map(promptOf);
  const fruitOf = (prompt) => /key="m1"[^>]*>I grow (\w+)/.exec(prompt)[1];
  function extractor(request) {
    if (request.purpose !== 'extract') return 'Nice.';
    const fruit = fruitOf(promptOf(request));
    return consolidationReply(request, { memories: [{ text: `Grows ${fruit}`, quote: `I grow ${fruit}` }] });
  }

  test('reads an edited message, and does not read a branch twice', async () => {
    const { t, id, model, edit, step, pending } = await chat(['I grow quinces'], extractor, 'per-turn');
    await t.idle();
    await edit(0, 'I grow pears');
    expect(await pending()).toEqual(['Grows pears']);

    await edit(0, 'I grow plums', down);
    await step(0, 0);
    model.script = extractor;
    await t.call('chat.ask', { threadId: id, text: 'I grow figs' });
    await t.idle();
    expect(extracted(model).map(fruitOf)).toEqual(['quinces', 'pears', 'figs']);
    expect((await pending()).toSorted()).toEqual(['Grows figs', 'Grows quinces']);
  });

  test('drops what it was reading when the message was edited', async () => {
    const { promise, resolve } = Promise.withResolvers();
    const slow = (request) => (request.purpose === 'extract' ? promise.then(() => extractor(request)) : 'Nice.');
    const { t, model, at, pending } = await chat(['I grow quinces'], slow, 'per-turn');
    await expect.poll(() => extracted(model)).toHaveLength(1);
    await t.call('chat.edit', { messageId: (await at(0)).id, text: 'I grow pears' });
    resolve(null);
    await t.idle();
    expect(await pending()).toEqual(['Grows pears']);
  });
});

describe('a dream', () => {
  const SAID = ['Had a coffee at nine and barely slept.', 'Late coffee again, awake until three.'];

  async function dreaming(script) {
    const { t, model, at, pending } = await chat(SAID.slice(0, 1));
    for (const text of [SAID[1], 'More coffee after dinner, and no sleep.'])
      await t.call('chat.ask', { text, threadId: 'new' });
    const messageId = (await at(0)).id;
    const edit = () => t.call('chat.edit', { messageId, text: 'Hello' });
    model.script = (request) => (request.purpose === 'chat' ? 'Hello.' : script(request, edit));
    await t.call('dream.run', {});
    return { edit, pending };
  }

  test.each(['reflect', 'edge-propose'])('proposes nothing from a message that is left during %s', async (stage) => {
    let edited = false;
    const { pending } = await dreaming(async (request, edit) => {
      if (request.purpose === stage) edited = Boolean(await edit());
      return dreamReply(
        request,
        request.purpose === 'reflect' && stage !== 'reflect' ? /tea/ : /coffee/,
        'Sleeps badly.',
      );
    });
    expect([edited, (await pending()).join()]).toEqual([true, expect.not.stringMatching(/badly|at nine/)]);
  });

  test('has its links to a message withdrawn when that is left', async () => {
    const { edit, pending } = await dreaming((request) =>
      dreamReply(request, request.purpose === 'reflect' ? /tea/ : /coffee/, 'Sleeps badly.'),
    );
    expect((await pending()).join()).toContain('at nine');
    await edit();
    expect((await pending()).join()).not.toContain('at nine');
  });
});

describe('answering again', () => {
  test('half-way up leaves all that followed, which can be stepped back to even while the model is down', async () => {
    const { t, id, model, at, texts, again, step } = await chat(['apples', 'quinces']);
    await again(1, down);
    await step(1, 0);
    expect(await texts()).toEqual(['apples', 'On apples', 'quinces', 'On quinces']);

    await again(1, down);
    model.script = () => 'Crisp';
    await t.call('chat.retry', { threadId: id });
    await t.idle();
    expect(await texts()).toEqual(['apples', 'Crisp']);
    expect((await at(1)).versions).toHaveLength(2);
    expect(promptOf(model.requests.at(-1))).not.toMatch(/On apples|quinces/);
  });

  test('withdraws what only the old answer proposed, and the model is not told that it waits', async () => {
    const { model, again, step, pending } = await chat(['I grow quinces'], proposing('Grows quinces'));
    await again(1, proposing('Grows quinces'));
    expect(await pending()).toEqual(['Grows quinces']);
    await again(1, echo);
    expect(promptOf(model.requests.at(-1))).not.toContain('Grows quinces');
    expect(await pending()).toEqual([]);
    await step(1, 0);
    expect(await pending()).toEqual(['Grows quinces']);
  });
});
