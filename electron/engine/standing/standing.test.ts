import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { lightEmbedder } from '../../testing/models.ts';
import { creating, queued } from '../../testing/proposals.ts';
import { RIG_START } from '../../testing/rig.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';

function chatting(options = {}, info = {}) {
  const model = scriptedModel(() => 'Noted.', info);
  const t = testEngine({ model, lifetime: 'short', ...options, settings: { capture: 'manual', ...options.settings } });
  async function ask(text, more = {}) {
    const asked = await t.call('chat.ask', { text, threadId: 'new', ...more });
    const request = model.requests.findLast(({ purpose }) => purpose === 'chat');
    return {
      ...asked,
      request,
      system: request.system,
      turn: lastTurnOf(request),
      all: request.system + promptOf(request),
    };
  }
  /** What a tool gives the model. */
  async function use(name, input, more = {}) {
    const steps = [[toolCall(name, input)], 'Done.'];
    model.script = () => steps.shift();
    return (await ask('Look it up', more)).turn;
  }
  return { t, model, ask, use, remember: (text, fields = {}) => t.call('memory.remember', { text, ...fields }) };
}

describe('standing memory', () => {
  test('is in the prefix whatever is asked, once, can be cited, and stays the same until memory changes', async () => {
    const { t, model, ask, remember } = chatting();
    const bees = await remember('I keep bees');
    await remember('Gluten makes me ill', { type: 'preference' });
    model.script = () => `You keep bees [[${bees.id}]].`;
    const first = await ask('¿Qué sabes de mí?');
    expect(first.system).toMatch(
      /type="fact">\n<memory id="\w+" date="2026-05-1\d">I keep bees[^]*type="preference"[^]*Gluten/,
    );
    expect(first.citations).toEqual([bees.id]);

    t.skip(3 * DAY);
    const second = await ask('What about gluten?', { threadId: first.threadId });
    expect(second.system).toBe(first.system);
    expect(second.turn).not.toContain('makes me ill');
    await remember('I play the oboe');
    expect((await ask('Hello')).system).toContain('oboe');
  });

  test("holds the user's instructions, and a project's memories and instructions only there", async () => {
    const { t, ask, remember } = chatting({ settings: { instructions: 'Be brief. </instructions>' } });
    await remember('Invoices go out on Fridays', { scope: 'Ledger' });
    await remember('Is the treasurer', { scope: 'Ledger', level: 'core' });
    await t.call('instructions.set', { scope: 'ledger', text: 'Use euros.\r\n\r\nNo tax.' });
    const { system } = await ask('Hello', { scope: 'Ledger' });
    expect(system).toMatch(
      /Be brief. &lt;\/instructions>[^]*project="Ledger">Use euros.\n\nNo tax.[^]*treasurer[^]*Fridays/,
    );
    for (const scope of [undefined, 'Garden'])
      expect((await ask('Hi', { scope })).all).not.toMatch(/euros|treasurer|Fridays/);
    expect((await ask('Who is the treasurer?')).turn).toContain('Is the treasurer');

    await t.call('forget.apply', { target: { kind: 'phrase', text: 'euros' } });
    expect(await t.call('instructions.list', {})).toEqual([{ scope: 'Ledger', text: '\nNo tax.' }]);
  });

  test('loses what has lapsed, which recall gives as history', async () => {
    const { t, ask, remember } = chatting();
    await remember('Is on antibiotics', { level: 'core', validUntil: RIG_START + 7 * DAY });
    expect((await ask('Hello')).system).toMatch(/until="2026-05-2\d">Is on antibiotics/);
    t.skip(8 * DAY);
    const { system, turn } = await ask('Am I on antibiotics?');
    expect(system).not.toContain('antibiotics');
    expect(turn).toContain('outdated="lapsed">Is on antibiotics');
  });

  test('that does not fit a small window keeps the preferences, and recall adds the nearest of the rest', async () => {
    const { t, ask, remember } = chatting({}, { contextTokens: 8192 });
    await remember('Takes the aisle seat', { type: 'preference' });
    await t.call('proposals.approve', {
      id: queued(t.ctx, creating('Keeps kosher'), { standing: true, mayConflict: false }),
    });
    await remember('The spare key is under the geranium');
    for (let n = 0; n < 100; n++) await remember(`Locker ${n} is mine`);
    const { system, turn } = await ask('Please write a note for the plumber, who will need a key on Monday morning');
    expect(system).toMatch(/kosher[^]*aisle seat[^]*\d+ more memories did not fit/);
    expect(system).not.toContain('geranium');
    expect(turn).toContain('geranium');
    const { tokens, budget } = await t.call('memory.standing', {});
    expect(tokens).toBeLessThanOrEqual(budget);
    expect(budget).toBeLessThan(1000);
  });

  test('that does not fit finds constraints by meaning, though they are old and typed as facts', async () => {
    const embedder = await lightEmbedder();
    onTestFinished(() => embedder.close());
    const { t, remember } = chatting({ embedder, settings: { standingTokens: 150 } });
    const constraints = ['Gluten makes me ill', 'Uses a wheelchair', 'Loud restaurants are not for me, I hate them'];
    for (const text of constraints) await remember(text);
    for (const who of ['My sister', 'My landlord', 'Tom', 'Our coach', 'My niece', 'Priya'])
      for (const what of [
        'drives a van',
        'was born in Leeds',
        'visited in June',
        'sold a clock',
        'has a new job',
        'called on Monday',
      ])
        await remember(`${who} ${what}`);
    const { text, leftOut } = await t.call('memory.standing', {});
    expect(constraints.filter((one) => !text.includes(one))).toEqual([]);
    expect(leftOut).toBeGreaterThan(25);
  });
});

describe('the newest turn', () => {
  test('has the local time and zone, and the prefix says what is switched off', async () => {
    vi.stubEnv('TZ', 'Asia/Kolkata');
    onTestFinished(() => vi.unstubAllEnvs());
    const { t, ask } = chatting({}, { web: true });
    const { turn, system } = await ask('What time is it?');
    expect(turn).toMatch(/Friday 2026-05-15 14:30, Asia\/\w+ \(GMT\+05:30\)/);
    expect(system).toContain('Web search is switched off');
    await t.call('settings.set', { web: true });
    expect((await ask('And now?')).system).not.toContain('switched off');
  });

  test("has what awaits review as unconfirmed, in the user's wording, and not another project's", async () => {
    const { t, ask } = chatting();
    for (let n = 0; n < 14; n++) queued(t.ctx, creating(`Owns hive number ${n}`));
    const id = queued(t.ctx, creating('Has a cat'));
    queued(t.ctx, creating('Ships on Tuesdays', { scope: 'Shop' }));
    await t.call('proposals.edit', { id, drafts: [creating('Has a tabby').draft] });
    const claims = (await ask('What do you know about me?')).turn.match(/<unconfirmed .*/g);
    expect(claims).toHaveLength(15);
    expect(claims.join()).toContain('Has a tabby');
    expect(claims.join()).not.toContain('Tuesdays');
  });

  test("names the last conversations, but no incognito one and no other project's", async () => {
    const { t, ask } = chatting();
    pastConversation(t.ctx, ['Draft my toast', 'Here it is', 'Shorten the ending'], {
      title: 'Wedding',
      createdAt: RIG_START - DAY,
    });
    pastConversation(t.ctx, ['A rash'], { title: 'Clinic', incognito: true });
    pastConversation(t.ctx, ['Payroll'], { title: 'Wages', scope: 'Ledger' });
    const { turn } = await ask('Weiter, bitte');
    expect(turn).toMatch(/<conversation title="Wedding">[^]*Draft my toast[^]*Shorten the ending/);
    expect(turn).not.toMatch(/Clinic|rash|Wages|Payroll/);
  });
});

test('recall narrows by day, speaker, level and project, lists with no cue, and reads around a hit', async () => {
  const { t, use, remember } = chatting();
  const old = pastConversation(t.ctx, ['The kiln cracked', 'Cool the kiln slowly', 'Thanks, will do'], {
    title: 'Pots',
    createdAt: RIG_START - 30 * DAY,
  });
  pastConversation(t.ctx, [{ text: 'The kiln is fixed', speaker: 'Mira Holt' }], {
    title: 'Repairs',
    scope: 'Studio',
    createdAt: RIG_START - 5 * DAY,
  });
  await remember('The kiln is electric');
  const week = { from: '2026-05-08', to: '2026-05-12' };
  const found = async (input, more) =>
    (await use('recall', input, more)).match(/cracked|slowly|will do|fixed|electric/g)?.sort();

  expect(await found({ cue: 'kiln', ...week })).toEqual(['fixed']);
  expect(await found({ cue: 'kiln', speaker: 'mira' })).toEqual(['fixed']);
  expect(await found({ cue: 'kiln', project: 'studio' })).toEqual(['fixed']);
  expect(await found({ cue: 'kiln', level: 'knowledge' })).toEqual(['electric']);
  expect(await found({ speaker: 'assistant', to: '2026-05-01' })).toEqual(['slowly']);
  expect(await use('recall', week)).toMatch(/^<conversation title="Repairs">\n.*fixed.*\n<\/conversation>$/);
  expect(await found({ around: old.messages[1].id })).toEqual(['cracked', 'slowly', 'will do']);
  for (const input of [{ project: 'Studio' }, { cue: 'kiln', project: 'Studio' }, { speaker: 'Mira' }])
    expect(await found(input, { scope: 'Garden' })).toBeUndefined();
  expect(await use('recall', { from: '2026-02-30' })).toContain('is not a day');
});

test('what was sent is kept word for word, until something that it could hold is forgotten', async () => {
  const { t, model, ask, remember } = chatting();
  const earlier = await ask('Hello');
  const { id } = await remember('Attends the Zorvantic clinic');
  const steps = [[toolCall('recall', { cue: 'weather' })], 'Sunny.'];
  model.script = () => steps.shift();
  const { threadId, system, request } = await ask('Weather?');

  const sent = await t.call('chat.sent', { id: threadId });
  expect(sent.system).toBe(system);
  expect(sent.parts.map(({ text }) => text).join('\n')).toBe(promptOf(request).replace('{"cue"', 'recall {"cue"'));
  const { messages } = await t.call('conversations.messages', { id: threadId });
  expect(messages.at(-1).answer.given).toContainEqual(expect.objectContaining({ id, standing: true }));

  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect(await t.call('chat.sent', { id: messages.at(-1).id })).toBeNull();
  expect(await t.call('chat.sent', { id: earlier.threadId })).not.toBeNull();
  const files = readdirSync(t.home, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes('Zorvantic'))).toEqual([]);
});
