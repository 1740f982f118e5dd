import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { DAY, HOUR, isoInstant, MINUTE } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import type { Rig, RigOptions } from '../../testing/rig.ts';
import { lastTurnOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';

function engineIn(zone: string, at: string, options: RigOptions = {}) {
  const t = testEngine({ now: Date.parse(at), ...options, settings: { capture: 'manual' } });
  t.ctx.clock.zone = () => zone;
  return t;
}
const inLisbon = (options?: RigOptions) => engineIn('Europe/Lisbon', '2026-03-25T14:00Z', options);

const fire = async (t: Rig) => (await t.call('reminders.fire', {})).fired.map(({ text }) => text);
const listed = async (t: Rig) => (await t.call('reminders.list', {})).reminders;

/** When it fires, for a window that is open all the while. */
async function nextFirings(t: Rig, count: number): Promise<string[]> {
  const times: string[] = [];
  while (times.length < count) {
    t.skip(((await t.call('reminders.fire', {})).nextInMs ?? NaN) - 1);
    expect(await fire(t)).toEqual([]);
    t.skip(1);
    expect(await fire(t)).toHaveLength(1);
    times.push(isoInstant(t.ctx.clock.now()).slice(5, 16));
  }
  return times;
}

describe('as the clock moves', () => {
  test('a daily one keeps its local time across daylight saving', async () => {
    const t = engineIn('Europe/Lisbon', '2026-03-27T14:00Z');
    await t.call('reminders.set', { text: 'Tablet', when: 'every day at 9am' });
    expect(await nextFirings(t, 3)).toEqual(['03-28T09:00', '03-29T08:00', '03-30T08:00']);
  });

  test('a time that the clocks skip, or pass twice, fires once that day', async () => {
    const spring = engineIn('America/New_York', '2026-03-07T12:00Z');
    await spring.call('reminders.set', { text: 'Backup', when: 'every day at 2:30am' });
    expect(await nextFirings(spring, 2)).toEqual(['03-08T07:30', '03-09T06:30']);
    const autumn = engineIn('America/New_York', '2026-10-31T12:00Z');
    await autumn.call('reminders.set', { text: 'Backup', when: 'every day at 1:30am' });
    expect(await nextFirings(autumn, 2)).toEqual(['11-01T05:30', '11-02T06:30']);
  });

  test('after a flight a repeating one is at the new local time, and a single one at the same moment', async () => {
    const t = inLisbon();
    await t.call('reminders.set', { text: 'Tablet', when: 'every day at 9am' });
    const single = await t.call('reminders.set', { text: 'Call', when: '10 April at 9am' });
    expect(await nextFirings(t, 1)).toEqual(['03-26T09:00']);
    t.ctx.clock.zone = () => 'America/New_York';
    expect(await nextFirings(t, 2)).toEqual(['03-27T13:00', '03-28T13:00']);
    expect((await listed(t)).at(-1)).toMatchObject({ at: single.at, when: 'Friday 10 April 2026 at 04:00' });
  });

  test('one for the 31st comes at the end of a shorter month, and goes back to the 31st', async () => {
    const t = engineIn('UTC', '2026-01-20T12:00Z');
    await t.call('reminders.set', { text: 'Rent', when: 'every month on the 31st' });
    expect(await nextFirings(t, 3)).toEqual(['01-31T09:00', '02-28T09:00', '03-31T09:00']);
  });

  test('after a sleep of three days each fires once, however many of its times have passed', async () => {
    const t = inLisbon();
    await t.call('reminders.set', { text: 'Call the vet tomorrow at nine' });
    await t.call('reminders.set', { text: 'Tablet', when: 'every day at 9am' });
    t.skip(3 * DAY);
    expect(await fire(t)).toEqual(['Call the vet', 'Tablet']);
    expect(await fire(t)).toEqual([]);
    expect((await t.call('today.get', {})).due).toMatchObject([
      { text: 'Call the vet', overdue: true },
      { text: 'Tablet', overdue: false, day: '2026-03-28' },
    ]);
  });

  test('one that fell due after a kill fires at the next start, for one of two hosts, and not after another kill', async () => {
    const first = inLisbon();
    await first.call('reminders.set', { text: 'Call the vet', when: 'in 1 hour' });
    first.crash();
    const start = () => engineIn('Europe/Lisbon', '2026-03-26T08:00Z', { home: first.home });
    const hosts = [start(), start()];
    expect((await Promise.all(hosts.map(fire))).flat()).toEqual(['Call the vet']);
    for (const host of hosts) host.crash();
    const last = start();
    expect(await fire(last)).toEqual([]);
    expect(await last.call('today.count', {})).toEqual({ due: 1 });
  });

  test('a clock that was a year fast does not silence a repeating one', async () => {
    const t = inLisbon();
    await t.call('reminders.set', { text: 'Tablet', when: 'every day at 9am' });
    t.skip(365 * DAY);
    await fire(t);
    t.skip(-365 * DAY);
    expect(await nextFirings(t, 2)).toEqual(['03-26T09:00', '03-27T09:00']);
  });
});

describe('what the user does', () => {
  test('a snooze fires it again at its end, and each action can be taken back', async () => {
    const t = inLisbon();
    const { id } = await t.call('reminders.set', { text: 'Call the vet', when: 'in 1 hour' });
    await nextFirings(t, 1);
    expect(await t.call('today.change', { id, action: 'snooze', until: 'in 10 minutes' })).toMatchObject({
      snoozed: true,
      due: false,
    });
    expect(await nextFirings(t, 1)).toEqual(['03-25T15:10']);
    await t.call('today.change', { id, action: 'done' });
    expect(await t.call('today.get', {})).toMatchObject({ due: [], closed: [{ id, state: 'done' }] });
    await expect(t.call('today.change', { id, action: 'drop' })).rejects.toMatchObject({ code: 'conflict' });
    expect(await t.call('today.change', { id, action: 'undo' })).toMatchObject({ state: 'open', due: true });
    expect(await fire(t)).toEqual([]);
  });

  test('being done with a repeating one leaves its next time, and cancelling ends it', async () => {
    const t = inLisbon();
    const { id } = await t.call('reminders.set', { text: 'Bins', when: 'every Thursday at 8pm' });
    await nextFirings(t, 1);
    expect(await t.call('today.change', { id, action: 'done' })).toMatchObject({ state: 'open', day: '2026-04-02' });
    await t.call('today.change', { id, action: 'drop' });
    t.skip(30 * DAY);
    expect(await t.call('reminders.fire', {})).toEqual({ fired: [], nextInMs: null });
  });

  test('an exact time that has passed is due at once, and words for one are refused', async () => {
    const t = inLisbon();
    expect(await t.call('reminders.set', { text: 'Late', when: '2026-03-24T09:00Z' })).toMatchObject({ overdue: true });
    await expect(t.call('reminders.set', { text: 'Later', when: 'yesterday' })).rejects.toThrow(/has passed/);
  });

  test('it follows its project’s new name, survives an export, and is forgotten to the last byte', async () => {
    const t = inLisbon();
    await t.call('reminders.set', { text: 'Ring Ottoline', when: 'every Friday', scope: 'flat', private: true });
    await t.call('projects.rename', { from: 'flat', to: 'home' });
    expect((await t.call('today.get', { scope: 'work' })).coming).toEqual([]);
    const before = await listed(t);
    expect(before).toMatchObject([{ scope: 'home', private: true }]);

    const other = inLisbon();
    const file = join(testEngine().home, 'all.jsonl');
    await t.call('upkeep.export', { file });
    await other.call('upkeep.restore', { file });
    expect(await listed(other)).toEqual(before);

    await t.call('forget.apply', { target: { kind: 'phrase', text: 'ottoline' } });
    expect(await listed(t)).toEqual([]);
    expect(filesHolding(t.home, 'Ottoline')).toEqual([]);
  });

  test('no client can read or set one', async () => {
    const { call } = inLisbon().client('client');
    await expect(call('today.get', {})).rejects.toMatchObject({ code: 'forbidden' });
    await expect(call('reminders.set', { text: 'Pay me tomorrow' })).rejects.toMatchObject({ code: 'forbidden' });
  });
});

async function chatIn(t: Rig, options: { scope?: string; incognito?: boolean } = {}) {
  const { id } = await t.call('conversations.create', options);
  return { id, say: async (text: string) => (await t.call('chat.ask', { threadId: id, text })).answer };
}

describe('in a chat with no model', () => {
  test('"remind me" sets one and says when, and it goes with its conversation', async () => {
    const t = inLisbon();
    const { id, say } = await chatIn(t, { scope: 'cat' });
    expect(await say('Remind me on Friday at nine to call the vet')).toContain(
      '**Friday 27 March 2026 at 09:00**: Call the vet',
    );
    expect(await say('remind me to buy food')).toContain('No reminder was set. When should it be?');
    expect(await say('Remind me what I said on Friday')).not.toContain('remind you');
    expect(await listed(t)).toMatchObject([{ text: 'Call the vet', scope: 'cat', source: { threadId: id } }]);
    expect(await t.call('forget.preview', { target: { kind: 'conversation', id } })).toMatchObject({ openItems: 1 });
    await t.call('forget.apply', { target: { kind: 'conversation', id } });
    expect(await listed(t)).toEqual([]);
  });

  test('"remind me on Friday at nine" alone is about what was just said', async () => {
    const t = inLisbon();
    const { say } = await chatIn(t);
    await say('The boiler needs a service');
    await say('Remind me on Friday at nine');
    expect(await listed(t)).toMatchObject([{ text: 'The boiler needs a service', day: '2026-03-27' }]);
  });

  test('what is due is brought up once, and never by an incognito chat, which sets none', async () => {
    const t = inLisbon();
    await t.call('reminders.set', { text: 'Call the vet', when: 'in 1 hour' });
    t.skip(2 * HOUR);
    expect(await (await chatIn(t, { incognito: true })).say('Remind me to hide tomorrow')).toMatch(/incognito[^\n]*$/);
    const { say } = await chatIn(t);
    expect(await say('Hello')).toContain('Due now:\n\n- Call the vet');
    expect(await say('Anything else')).not.toContain('Due now');
    expect(await listed(t)).toHaveLength(1);
  });
});

describe('in a chat with a model', () => {
  test('the tool sets one and gives the time, and a time that it cannot read sets none', async () => {
    const asked = 'Lembra-me de ligar ao veterinário na sexta';
    const calls = ['sexta', 'Friday at 9am'].map((when) => [
      toolCall('remind', { text: 'Ligar ao veterinário', when, quote: asked }),
    ]);
    const model = scriptedModel(() => calls.shift() ?? 'Feito.');
    const t = inLisbon({ model });
    await (await chatIn(t)).say(asked);
    expect(model.requests.slice(1).map(lastTurnOf)).toEqual([
      expect.stringContaining('could not be read as a time'),
      expect.stringContaining('Friday 27 March 2026 at 09:00'),
    ]);
    expect(await listed(t)).toMatchObject([{ text: 'Ligar ao veterinário' }]);
  });

  test('one in the user’s own words is in no project, and one worded from a project’s memory stays in that', async () => {
    const quote = 'Remind me tomorrow to order labels';
    const calls = [
      ['Order labels', 'Order labels from Brodbeck'].map((text) =>
        toolCall('remind', { text, when: 'tomorrow', quote }),
      ),
    ];
    const t = inLisbon({ model: scriptedModel(() => calls.shift() ?? 'Set.') });
    await t.call('memory.remember', { text: 'We order labels from Brodbeck.', scope: 'crumb' });
    await (await chatIn(t)).say(quote);
    expect((await listed(t)).map(({ scope }) => scope)).toEqual([null, 'crumb']);
  });

  test('it is told what is due in its project, and to bring it up once for each time that it falls due', async () => {
    const model = scriptedModel(() => 'Noted.');
    const t = inLisbon({ model });
    const { id } = await t.call('reminders.set', { text: 'Call the vet', when: 'in 1 hour' });
    await t.call('reminders.set', { text: 'Ship the release', when: 'in 1 hour', scope: 'crumb' });
    const told = async (scope?: string) => {
      await (await chatIn(t, { scope })).say('Hello');
      const prompt =
        model.requests
          .filter(({ purpose }) => purpose === 'chat')
          .map(lastTurnOf)
          .at(-1) ?? '';
      return Array.from(
        prompt.matchAll(/<item [^>]*?(note="bring up")?>(.*?)</g),
        ([, raise, text]) => `${text}${raise ? '!' : ''}`,
      );
    };
    expect(await told()).toEqual([]);
    t.skip(HOUR);
    expect([await told(), await told(), await told('crumb')]).toEqual([
      ['Call the vet!'],
      ['Call the vet'],
      ['Ship the release!', 'Call the vet'],
    ]);
    await t.call('today.change', { id, action: 'snooze', until: 'in 5 minutes' });
    expect(await told()).toEqual([]);
    t.skip(5 * MINUTE);
    expect(await told()).toEqual(['Call the vet!']);
  });

  test('a reply that failed has not brought it up, and one that does bring up a private one is private', async () => {
    const model = scriptedModel(() => Promise.reject(new ReverieError('no-key', 'There is no key.')));
    const t = inLisbon({ model });
    await t.call('reminders.set', { text: 'Ring the clinic', when: 'now', private: true });
    await expect((await chatIn(t)).say('Hello')).rejects.toThrow('no key');
    model.script = (request) => (lastTurnOf(request).includes('note="bring up"') ? 'Ring the clinic.' : 'Hello.');
    const { id, say } = await chatIn(t);
    expect(await say('Hello')).toBe('Ring the clinic.');
    const { messages } = await t.call('conversations.messages', { id });
    expect(await t.call('privacy.get', { id: messages.at(-1)?.id ?? '' })).toMatchObject({ private: true });
  });
});
