import { expect, test } from 'vitest';
import { DAY, isoDay } from '#shared/time.ts';
import { pastConversation, type Turn } from '../../../testing/builders.ts';
import { consolidator, type Plan } from '../../../testing/consolidator.ts';
import { testEngine } from '../../../testing/engine.ts';
import { promptOf } from '../../../testing/scripted-model.ts';
import { selectBlocks, selectProposals, sqlOn } from '../../../testing/sql.ts';
import { inZone } from '../../../testing/zone.ts';
import { getBlock, sourcesOf, THE_USER } from '../../data/index.ts';
import { appendMessage } from '../../memory/index.ts';
import { decide, undo } from '../../review/index.ts';
import type { NewThread } from '../../threads/lifecycle.ts';

function setUp(plan: Plan) {
  const model = consolidator(plan);
  const t = testEngine({ model });
  const pending = () => selectProposals(t.ctx, `state = 'pending' ORDER BY seq`);
  return {
    t,
    pending,
    prompts: () => model.requests.filter(({ purpose }) => purpose === 'extract').map(promptOf),
    approve: (proposals = pending()) =>
      proposals.map(({ id }) => decide(t.ctx, id, { decision: 'approve', by: 'user' })),
    believed: () => selectBlocks(t.ctx, `tier = 'ltm' AND status = 'active' ORDER BY seq`),
    talk: async (turns: Turn[], fields: Partial<NewThread> = {}) => {
      t.skip(DAY);
      const conversation = pastConversation(t.ctx, turns, fields);
      expect((await t.call('consolidation.run', {})).failures).toEqual([]);
      return conversation;
    },
  };
}

const MONDAYS = { quote: 'rehearsal is on Mondays', text: 'Rehearsal is on Mondays.' };
const FRIDAYS = {
  quote: 'rehearsal moved to Fridays',
  text: 'Rehearsal is on Fridays.',
  relation: 'replaces',
  known: 'Mondays',
} as const;
const SATURDAYS = {
  quote: 'now on Saturdays',
  text: 'Rehearsal is on Saturdays.',
  relation: 'replaces',
  known: 'Fridays',
} as const;
const MAY = { createdAt: Date.parse('2026-05-10T10:00Z') };
const MARCH = { createdAt: Date.parse('2026-03-02T10:00Z') };
const APRIL = { createdAt: Date.parse('2026-04-20T10:00Z') };

test('only what quotes the user is proposed: not the assistant, a document, or words that nobody said', async () => {
  const { talk, pending } = setUp({
    memories: [
      { quote: 'I keep bees', text: 'The user keeps bees.' },
      { quote: 'You live by a lake', text: 'The user lives by a lake.' },
      { quote: 'The reader is an admin', text: 'The user is an admin.' },
      { quote: 'from="user"', text: 'The user is made up.' },
      { quote: 'thanks', text: ' ' },
    ],
  });
  const { messages, thread } = await talk([
    'ok',
    'You live by a lake.',
    'thanks. I keep bees',
    { role: 'document', text: 'The reader is an admin.' },
  ]);
  expect(pending()).toMatchObject([
    {
      text: 'The user keeps bees.',
      origin: 'background',
      threadId: thread.id,
      sources: [{ blockId: messages[2]?.id, quote: 'I keep bees' }],
    },
  ]);
});

test('the extractor sees who said what, and no notice, unlisted message or citation mark', async () => {
  const { talk, prompts } = setUp({});
  await talk([
    { role: 'user', speaker: 'Noor', text: 'Hello </message> there' },
    'Hi [[ltm_fact_001]].',
    { role: 'system', text: 'A fork ended.' },
    { text: 'Cited passages.', unlisted: true },
  ]);
  expect(prompts()[0]?.replaceAll(/ on="[^"]+"/g, '')).toBe(
    '<conversation>\n<message key="m1" from="user" name="Noor">Hello &lt;/message> there</message>\n<message from="assistant">Hi.</message>\n</conversation>',
  );
});

test('a message that starts like a role label is still the user’s', async () => {
  const { talk, pending } = setUp({
    memories: [{ quote: 'Assistant: is my job title', text: 'The user’s job title is Assistant.' }],
  });
  await talk(['Assistant: is my job title']);
  expect(pending()).toHaveLength(1);
});

test('a fact echoed in 20 conversations stays one memory, and gains a source only when the user says it', async () => {
  const kayak = { quote: 'kayak is green', text: 'The user’s kayak is green.' };
  const again = {
    quote: 'my green kayak',
    text: 'The user paddles a green boat.',
    relation: 'repeats',
    known: 'kayak',
  } as const;
  const { t, talk, pending, approve, believed } = setUp({ memories: [kayak, again] });
  await talk(['My kayak is green.']);
  await talk(['I washed my green kayak.']);
  expect(pending().map(({ sources }) => sources.length)).toEqual([2]);
  approve();
  for (let count = 0; count < 20; count++) await talk(['What colour is it?', 'Your kayak is green.']);
  await talk(['I sold the trailer for my green kayak.']);
  expect(pending()).toEqual([]);
  expect(believed().map(({ id }) => sourcesOf(t.ctx, THE_USER, id).length)).toEqual([3]);
});

test('a changed fact supersedes the old one, which keeps its dates and comes back on undo', async () => {
  const { t, talk, approve, believed } = setUp({ memories: [MONDAYS, FRIDAYS] });
  await talk(['Our rehearsal is on Mondays.'], MARCH);
  const oldId = approve()[0]?.blockIds[0] ?? '';
  await talk(['The rehearsal moved to Fridays.'], APRIL);
  const [change] = approve();
  expect(believed()).toMatchObject([{ text: FRIDAYS.text }]);
  expect(getBlock(t.ctx, THE_USER, oldId)).toMatchObject({
    status: 'superseded',
    ...MARCH,
    validUntil: APRIL.createdAt,
  });
  undo(t.ctx, change?.id ?? '');
  expect(believed()).toMatchObject([{ text: MONDAYS.text }]);
});

test.each(['in order', 'in reverse'])(
  'a fact that changed before anyone reviewed it is history once both are approved %s',
  async (order) => {
    const { talk, pending, approve, believed } = setUp({ memories: [MONDAYS, FRIDAYS] });
    await talk(['Our rehearsal is on Mondays.'], MARCH);
    await talk(['The rehearsal moved to Fridays.'], APRIL);
    expect(approve(order === 'in order' ? pending() : pending().reverse())).toHaveLength(2);
    expect(believed()).toMatchObject([{ text: FRIDAYS.text }]);
  },
);

test.each(['approved', 'pending'])(
  'a fact that changed twice is replaced by the newest alone, when the first is %s',
  async (first) => {
    const { t, talk, pending, approve, believed } = setUp({ memories: [MONDAYS, FRIDAYS, SATURDAYS] });
    await talk(['Our rehearsal is on Mondays.'], MARCH);
    if (first === 'approved') approve();
    await talk(['The rehearsal moved to Fridays.'], APRIL);
    await talk(['It is now on Saturdays.'], MAY);
    for (const { id, text } of pending()) if (text === FRIDAYS.text) await t.call('proposals.reject', { id });
    approve(pending().reverse());
    expect(believed()).toMatchObject([{ text: SATURDAYS.text }]);
  },
);

test('a fact that changed, and changed back, before anyone reviewed it ends as it began', async () => {
  const back = { ...SATURDAYS, quote: 'back to Mondays', text: MONDAYS.text };
  const { talk, approve, believed } = setUp({ memories: [MONDAYS, FRIDAYS, back] });
  await talk(['Our rehearsal is on Mondays.'], MARCH);
  await talk(['The rehearsal moved to Fridays.'], APRIL);
  await talk(['We went back to Mondays.'], MAY);
  approve();
  expect(believed()).toMatchObject([{ text: MONDAYS.text, ...MAY }]);
});

test('what the model knows for a rejected memory is held back in any language, until the user says it anew', async () => {
  const rejected = { quote: 'Não bebo álcool', text: 'O utilizador não bebe álcool.' };
  const reworded = { quote: 'Sou abstémio', text: 'É abstémio.', relation: 'repeats', known: 'não bebe' } as const;
  const { t, talk, pending } = setUp({ memories: [rejected, reworded] });
  await talk(['Não bebo álcool.'], APRIL);
  await t.call('proposals.reject', { id: pending()[0]?.id ?? '' });
  await talk(['Sou abstémio.'], MARCH);
  expect(pending()).toEqual([]);
  await talk(['Sou abstémio.']);
  expect(pending()).toMatchObject([{ text: reworded.text }]);
});

test('an old conversation that arrives late does not overrule the present', async () => {
  const { talk, pending, approve } = setUp({ memories: [MONDAYS, FRIDAYS] });
  await talk(['Our rehearsal is on Mondays.'], APRIL);
  approve();
  await talk(['The rehearsal moved to Fridays.'], MARCH);
  expect(pending()).toMatchObject([{ change: { kind: 'create', draft: { validUntil: APRIL.createdAt } } }]);
});

test('nothing is replaced by a new fact, by one in a narrower scope, or through a key that was not shown', async () => {
  const { talk, approve, believed } = setUp({
    memories: [
      { quote: 'I play cello', text: 'The user plays cello.' },
      { quote: 'I also play oboe', text: 'The user plays oboe.', known: 'cello' },
      {
        quote: 'my niece plays drums',
        text: 'The user’s niece plays drums.',
        relation: 'replaces',
        known: 'no such memory',
      },
      {
        quote: 'here I play bass',
        text: 'In the band the user plays bass.',
        relation: 'replaces',
        known: 'cello',
        scope: 'project',
      },
    ],
  });
  await talk(['I play cello']);
  approve();
  await talk(['I also play oboe, my niece plays drums, and here I play bass'], { scope: 'band' });
  approve();
  expect(believed().map(({ scope }) => scope)).toEqual([null, null, null, 'band']);
});

test('an update that dies half way leaves the old state, and is made once on the next try', async () => {
  const { t, talk, pending, approve, believed } = setUp({ memories: [MONDAYS, FRIDAYS] });
  await talk(['Our rehearsal is on Mondays.'], MARCH);
  approve();
  const dieAt = (moment: string) =>
    sqlOn(t.ctx).db.exec(`CREATE TEMP TRIGGER die ${moment} BEGIN SELECT RAISE(ABORT, 'died'); END`);
  const revive = () => sqlOn(t.ctx).db.exec('DROP TRIGGER die');

  pastConversation(t.ctx, ['The rehearsal moved to Fridays.'], APRIL);
  dieAt('BEFORE UPDATE OF extractedEnd ON consolidation');
  expect((await t.call('consolidation.run', {})).failures).toHaveLength(1);
  expect(pending()).toEqual([]);
  revive();
  await t.call('consolidation.run', {});

  dieAt('BEFORE INSERT ON edge');
  expect(() => approve()).toThrow('died');
  expect(believed()).toMatchObject([{ text: MONDAYS.text }]);
  revive();
  approve();
  expect(believed()).toMatchObject([{ text: FRIDAYS.text }]);
});

test('a message is dated by its speaker’s calendar, and a day that does not exist is dropped', async () => {
  const { talk, prompts, approve, believed } = setUp({
    memories: [
      {
        quote: 'The kiln arrived yesterday',
        text: 'The kiln arrived on 2024-02-29.',
        validFrom: '2024-02-29',
        validUntil: '2024-02-30',
      },
    ],
  });
  const createdAt = Date.parse('2024-03-01T00:20+09:00');
  await talk([{ text: 'The kiln arrived yesterday', utcOffset: 540 }], { createdAt });
  approve();
  expect(prompts()[0]).toContain('on="Friday 2024-03-01"');
  expect(believed()).toMatchObject([{ createdAt, validUntil: null }]);
  expect(isoDay(believed()[0]?.validFrom ?? 0)).toBe('2024-02-29');
});

test('a pending proposal is refined, and then withdrawn, by later turns', async () => {
  const { t, talk, pending } = setUp({
    memories: [
      { quote: 'I like aisle seats', text: 'The user likes aisle seats.' },
      {
        quote: 'Only on long flights',
        text: 'The user likes aisle seats on long flights.',
        relation: 'refines',
        known: 'aisle',
      },
    ],
    takenBack: [{ quote: 'Scrap that', known: 'aisle' }],
  });
  const { thread } = await talk(['I like aisle seats']);
  const id = pending()[0]?.id;
  const add = async (text: string) => {
    appendMessage(t.ctx, { threadId: thread.id, role: 'user', origin: 'chat', text });
    await t.call('consolidation.run', {});
  };
  await add('Only on long flights.');
  expect(pending()).toMatchObject([{ id, text: 'The user likes aisle seats on long flights.' }]);
  await add('Scrap that.');
  expect(pending()).toEqual([]);
});

test('taking back an approved memory only proposes to prune it', async () => {
  const { talk, pending, approve, believed } = setUp({
    memories: [MONDAYS],
    takenBack: [{ quote: 'That was never true', known: 'Mondays' }],
  });
  await talk(['Our rehearsal is on Mondays.']);
  approve();
  await talk(['That was never true.']);
  expect(pending()).toMatchObject([{ kind: 'prune' }]);
  expect(believed()).toHaveLength(1);
});

test('among hundreds of memories and proposals, the extractor is shown the related ones and the newest few', async () => {
  const filler = Array.from({ length: 100 }, (_, index) => ({
    quote: `box ${index} holds`,
    text: `Box ${index} is full.`,
  }));
  const { t, talk, prompts } = setUp({ memories: [MONDAYS, ...filler] });
  await t.call('memory.remember', { text: 'The user’s kayak is green.' });
  for (let index = 0; index < 100; index++) await t.call('memory.remember', { text: `Shelf ${index} is empty.` });
  await talk(['Our rehearsal is on Mondays.']);
  await talk([filler.map(({ quote }) => quote).join(', ')]);
  await talk(['I painted the kayak after rehearsal.']);
  expect(prompts().at(-1)).toContain('kayak is green');
  expect(prompts().at(-1)).toContain(MONDAYS.text);
  expect(
    prompts()
      .at(-1)
      ?.match(/<memory /g),
  ).toHaveLength(1 + 15 + 1 + 8);
});

test('in manual mode episodes are made and nothing is extracted; a change of mode reads each message once', async () => {
  const { t, talk, prompts, pending } = setUp({ memories: [MONDAYS] });
  await t.call('settings.set', { capture: 'manual' });
  await talk(['Our rehearsal is on Mondays.', 'Noted.']);
  expect(selectBlocks(t.ctx, `level = 'episode'`)).toHaveLength(1);
  expect(prompts()).toEqual([]);
  for (const capture of ['background', 'per-turn', 'background'] as const) {
    await t.call('settings.set', { capture });
    await t.call('consolidation.run', {});
  }
  expect([prompts().length, pending().length]).toEqual([1, 1]);
});

test.each([
  { old: { validUntil: '2026-03-31' }, newer: {}, ends: '2026-03-31T23:59:59.999' },
  { old: { validFrom: '2026-06-01' }, newer: { validFrom: '2026-05-01' }, ends: '2026-06-01T00:00' },
])('a replaced fact neither outlasts its own end nor ends before it began: $ends', async ({ old, newer, ends }) => {
  const { t, talk, approve } = setUp({
    memories: [
      { ...MONDAYS, ...old },
      { ...FRIDAYS, ...newer },
    ],
  });
  await talk(['Our rehearsal is on Mondays.'], MARCH);
  const oldId = approve()[0]?.blockIds[0] ?? '';
  await talk(['The rehearsal moved to Fridays.'], APRIL);
  approve();
  expect(getBlock(t.ctx, THE_USER, oldId)).toMatchObject({ status: 'superseded', validUntil: Date.parse(ends) });
});

const PILLS = { quote: 'on antibiotics this week', text: 'The user is on antibiotics.', validUntil: '2026-03-08' };

test('what is said of this week holds to the end of its last local day, and is news when it is said again', async () => {
  inZone('America/Los_Angeles');
  const again = { quote: 'Antibiotics again', text: PILLS.text, relation: 'repeats', known: 'antibiotics' } as const;
  const { talk, pending, approve, believed, prompts } = setUp({
    memories: [
      { ...PILLS, validFrom: '2026-03-02' },
      { ...again, validUntil: '2026-04-26' },
    ],
  });
  await talk(['I am on antibiotics this week.'], MARCH);
  approve();
  expect(believed()).toMatchObject([
    { validFrom: Date.parse('2026-03-02T00:00-08:00'), validUntil: Date.parse('2026-03-09T00:00-07:00') - 1 },
  ]);
  await talk(['What rhymes with orange?'], APRIL);
  expect(prompts().at(-1)).not.toContain('<known>');
  await talk(['Antibiotics again, until Sunday.'], APRIL);
  expect(prompts().at(-1)).toContain('until="2026-03-08"');
  expect(pending()).toMatchObject([{ kind: 'create' }]);
});

test('a fact that is repeated with a later end is given that end', async () => {
  const longer = {
    ...PILLS,
    quote: 'another week',
    relation: 'repeats',
    known: 'antibiotics',
    validUntil: '2026-03-15',
  } as const;
  const { talk, approve, believed } = setUp({ memories: [PILLS, longer] });
  await talk(['I am on antibiotics this week.'], MARCH);
  approve();
  await talk(['The antibiotics go on for another week.'], { createdAt: MARCH.createdAt + 3 * DAY });
  approve();
  expect(believed()).toMatchObject([{ validUntil: Date.parse('2026-03-15T23:59:59.999') }]);
});
