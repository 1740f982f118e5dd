import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Input } from '#shared/api/index.ts';
import { DAY } from '#shared/time.ts';
import { pastConversation, type Turn } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { type Rig, RIG_START } from '../../testing/rig.ts';
import { sqlOn } from '../../testing/sql.ts';
import { addSources, THE_USER } from '../data/index.ts';
import { changeByVerdict, takeNote } from '../memory/index.ts';
import { recall } from './search.ts';
import { similarTo } from './similar.ts';

type Options = Omit<Input<'recall.search'>, 'cue'>;

/** Each in a conversation of its own, so that none is found through its neighbour. */
function say(t: Rig, ...turns: Turn[]) {
  return turns.flatMap((turn) => pastConversation(t.ctx, [turn]).messages);
}

async function found(t: Rig, cue: string, options: Options = {}) {
  return (await t.call('recall.search', { cue, ...options })).hits.map((hit) => hit.preview);
}

const on = (day: string, text: string): Turn => ({ text, createdAt: new Date(`${day}T12:00`).getTime() });

describe('words', () => {
  test.each([
    ['抹茶', '下周去京都买抹茶'],
    ['茶', '下周去京都买抹茶'],
    ['ラーメン', '昨日ラーメンを食べました'],
    ['학교', '내일 학교에 갑니다'],
    ['กาแฟ', 'ฉันชอบดื่มกาแฟทุกเช้า'],
    ['МОСКВА', 'Мы едем в Москву'],
    ['قهوة', 'أشرب قَهْوَة كل صباح'],
    ['שלום', 'אמרתי שָׁלוֹם לשכן'],
    ['قاهرة', 'سافرت إلى القاهرة'],
    ['الألعاب', 'عندي ألعاب كثيرة'],
    ['किताब', 'मेरी किताब मेज़ पर है'],
    ['cafe zurich', 'The café in Zürich'],
    ['Straße', 'Die Strasse ist gesperrt'],
    ['buy', 'I bought a kiln'],
    ['Haus', 'Wir haben die Häuser verkauft'],
    ['cheval', "J'ai acheté des chevaux"],
    ['¿Dónde están los gatos?', 'La gata duerme en el sofá'],
    ['собака', 'Я гулял с собакой'],
    ['oven temperature', 'See readOvenTemperature'],
    ["baker's", 'The baker was late'],
    ['"open', 'The door is open'],
    ['NOT', 'It is NOT working'],
    ['🎻', 'Practice tonight 🎻'],
  ])('%s finds "%s"', async (cue, text) => {
    const t = testEngine();
    say(t, text, 'Nothing of interest', '今天天气很好');
    expect(await found(t, cue)).toEqual([text]);
  });

  test.each([
    ['INV-207', 'Did you pay INV-207?', ['INV-208 has 207 lines', 'inv 207']],
    ['v3.1.4', 'Shipped v3.1.4 today.', ['v3.4.1 is out', 'v3.1.5 has 4 fixes']],
    ['lib/oven.ts', 'The bug is in src/lib/oven.ts:12', ['The oven is in lib/stove.ts', 'test/oven.ts uses lib']],
    ['C++', 'I write C++ at work', ['C is simple', 'C# is not']],
    ['a:b', 'The ratio a:b', ['Plan b']],
  ])('%s comes before its near misses', async (cue, text, misses) => {
    const t = testEngine();
    pastConversation(t.ctx, ['Hello', 'Hello', text, 'Yes, I think so.']);
    say(t, ...misses);
    expect((await found(t, cue))[0]).toBe(text);
  });

  test('no cue is query syntax, whether its words are indexed or still waiting to be', async () => {
    const t = testEngine();
    const pieces = [
      '"',
      '*',
      'NOT',
      'NEAR(',
      ':',
      '^',
      '-',
      "'",
      '\0',
      '\ud800',
      ' ',
      '+',
      '#',
      '_',
      'é',
      '茶',
      '31.02.2024',
    ];
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join('')),
    );
    const property = fc.property(text, async (cue) => {
      const [message] = say(t, `${cue} anchor`);
      const { hits } = await t.call('recall.search', { cue: `${cue} anchor`, k: 200 });
      expect(hits.map(({ id }) => id)).toContain(message?.id);
    });
    await fc.assert(property, { seed: 7, numRuns: 150 });
  });

  test.each(['a', '茶', 'a/', 'ab ', '?'])(
    'a paste of 100,000 "%s" is indexed, and what follows it is found',
    async (piece) => {
      const t = testEngine();
      const [paste] = say(t, `${piece.repeat(100_000)} gasket`);
      expect((await t.call('recall.context', { cue: 'gasket' })).hits).toMatchObject([{ id: paste?.id }]);
    },
  );

  test('a cue that matches nothing has no hits', async () => {
    const t = testEngine();
    say(t, 'I keep bees');
    for (const cue of ['', '*', 'submarine']) expect(await found(t, cue)).toEqual([]);
  });
});

describe('ranking', () => {
  test('a reply is found by the question that it answers', async () => {
    const t = testEngine();
    pastConversation(t.ctx, [
      { role: 'assistant', text: 'Which instrument does your niece play?' },
      { role: 'user', text: 'The drums, loudly.' },
    ]);
    say(t, 'An instrument panel');
    expect((await found(t, 'Which instrument does my niece play?')).slice(0, 2)).toContain('The drums, loudly.');
  });

  test.each([
    ['Where did I hike last week?', '2026-05-06'],
    ['Where did I hike yesterday?', '2026-05-14'],
    ['Where did I hike in March 2024?', '2024-03-20'],
    ['Where did I hike in August?', '2023-08-09'],
    ['Where did I hike on 03.01.2024?', '2024-01-03'],
    ['Where did I hike in 2022?', '2022-10-02'],
    ['hike letzten Donnerstag', '2026-05-14'],
    ['Wo war ich letzte Woche beim Hike?', '2026-05-06'],
    ['Wo war ich am 20. März 2024 beim Hike?', '2024-03-20'],
    ['¿Dónde fue el hike de agosto?', '2023-08-09'],
    ['Où était le hike la semaine dernière ?', '2026-05-06'],
  ])('"%s" puts that time first, and leaves nothing out', async (cue, day) => {
    const t = testEngine({ now: new Date('2026-05-15T12:00').getTime() });
    const days = ['2022-10-02', '2023-08-09', '2024-01-03', '2024-03-20', '2026-05-06', '2026-05-14', '2026-04-01'];
    const messages = say(t, ...days.map((each, index) => on(each, `I hiked trail ${'abcdefg'[index] ?? ''}x`)));
    const { hits } = await t.call('recall.search', { cue });
    expect(hits[0]?.id).toBe(messages[days.indexOf(day)]?.id);
    expect(hits).toHaveLength(days.length);
  });

  test('a relative date finds what was said then, and not the messages that use its words', async () => {
    const t = testEngine({ now: new Date('2026-05-15T12:00').getTime() });
    say(t, on('2024-02-02', 'It rained yesterday and last week'), on('2026-05-14', 'The kiln is fixed'));
    expect(await found(t, 'What did I say yesterday')).toEqual(['The kiln is fixed']);
    expect(await found(t, 'What did I say last week?')).not.toContain('It rained yesterday and last week');
    expect(await found(t, 'yesterday')).toContain('It rained yesterday and last week');
  });

  test('the speaker that a cue names comes first, and the others still come', async () => {
    const t = testEngine();
    say(t, { role: 'assistant', text: 'A hotel by the river' }, { role: 'user', text: 'A hotel by the station' });
    expect(await found(t, 'What hotel did you suggest?')).toEqual(['A hotel by the river', 'A hotel by the station']);
    expect((await found(t, 'What did I say about the hotel?'))[0]).toBe('A hotel by the station');
    say(t, { speaker: 'Inês Faro', text: 'My bike is red' }, { speaker: 'Tom', text: 'Ines, my bike is blue' });
    expect(await found(t, "What colour is Ines's bike?")).toEqual(['My bike is red', 'Ines, my bike is blue']);
  });

  test('a long answer does not win by repeating the words of the user, and is still found by its own', async () => {
    const t = testEngine();
    const answer = `Your kiln budget of 900 is a fine budget for a kiln. ${'Compare a few. '.repeat(40)}Try Rohde.`;
    pastConversation(t.ctx, ['My budget is 900', { role: 'assistant', text: answer }]);
    expect((await found(t, 'What is my kiln budget?'))[0]).toBe('My budget is 900');
    expect((await found(t, 'Rohde'))[0]).toContain('Your kiln budget');
  });

  test('a request is given a standing wish after the first hits, and a question about the past is not', async () => {
    const t = testEngine();
    const wish = 'Always use grams in a recipe';
    const best = ['Write a bread recipe out', 'Write my bread recipe down', 'I write a bread recipe a day'];
    say(t, wish, ...best, ...Array.from({ length: 20 }, (_, n) => `Bread recipe ${n}`));
    expect((await found(t, 'Write me a bread recipe')).indexOf(wish)).toBe(3);
    expect(await found(t, 'Which bread recipe did I bake?')).not.toContain(wish);
  });

  test('a word that often frames a question still counts where it is the subject', async () => {
    const t = testEngine();
    say(t, 'The reminders are in Todoist', 'My blood type is O', 'My blood was drawn', 'I type fast');
    expect(await found(t, 'Where do I keep reminders?')).toEqual(['The reminders are in Todoist']);
    expect((await found(t, 'What is my blood type?'))[0]).toBe('My blood type is O');
    expect(await found(t, 'What type of blood?')).not.toContain('I type fast');
  });

  test('the stop words of another language match nothing, but one that is English too does', async () => {
    const t = testEngine();
    say(t, 'Das ist der Hund von meiner Tante', 'My son is six');
    expect(await found(t, 'Wo ist der Schlüssel von meiner Garage?')).toEqual([]);
    expect(await found(t, 'son birthday')).toEqual(['My son is six']);
  });

  test('a follow-up is recalled with the turns before it', async () => {
    const t = testEngine();
    say(t, 'The Lisbon hotel is the Alfama', 'The Oslo hotel is the Fjord');
    const { hits } = await recall(t.ctx, {
      audience: THE_USER,
      cue: 'and the hotel?',
      recentTurns: ['When is my flight to Lisbon?'],
    });
    expect(hits[0]?.preview).toContain('Alfama');
  });

  test('a hit says what its score is made of', async () => {
    const t = testEngine();
    say(t, { speaker: 'Ana', text: 'I keep bees' });
    const {
      lexical = 0,
      semantic,
      lifecycle = 0,
      other = 0,
    } = (await t.call('recall.search', { cue: 'Does Ana keep bees?' })).hits[0]?.shares ?? {};
    expect([semantic, lexical > other, other > lifecycle, lifecycle > 0]).toEqual([0, true, true, true]);
    expect(lexical + lifecycle + other).toBeCloseTo(1);
  });

  test('age only breaks ties', async () => {
    const t = testEngine();
    say(t, 'The boiler is loud', on('2023-05-01', 'The boiler code is 4471'), on('2023-05-01', 'The boiler is grey'));
    expect(await found(t, 'boiler code')).toEqual([
      'The boiler code is 4471',
      'The boiler is loud',
      'The boiler is grey',
    ]);
  });

  test('a memory ranks above the message that it came from', async () => {
    const t = testEngine();
    const [message] = say(t, 'My green kayak lives in the shed');
    const { id } = await t.call('memory.remember', { text: 'The kayak is green' });
    addSources(t.ctx, id, [{ blockId: message?.id ?? '', quote: null }]);
    expect((await found(t, 'green kayak shed'))[0]).toBe('The kayak is green');
  });

  test('an approved edge brings in a memory that shares no word with the cue', async () => {
    const t = testEngine();
    const from = await t.call('memory.remember', { text: 'The deploy failed on Friday' });
    const to = await t.call('memory.remember', { text: 'A certificate had expired' });
    await t.call('memory.link', { fromId: to.id, toId: from.id, type: 'causes' });
    expect(await found(t, 'deploy failure')).toEqual(['The deploy failed on Friday', 'A certificate had expired']);
  });

  test('copies of one remark do not crowd out the rest', async () => {
    const t = testEngine();
    say(t, on('2020-01-01', 'The kayak is green'), ...new Array<string>(12).fill('The kayak again'));
    expect((await found(t, 'kayak')).slice(0, 2)).toContain('The kayak is green');
  });
});

describe('filters', () => {
  test('a narrow filter is not starved by a crowd of better matches', async () => {
    const t = testEngine();
    await t.call('memory.remember', { text: 'Sourdough needs time' });
    pastConversation(t.ctx, ['Sourdough for the shop'], { scope: 'bakery' });
    pastConversation(
      t.ctx,
      Array.from({ length: 600 }, (_, n) => `Sourdough starter ${n}`),
      { scope: 'home' },
    );
    expect(await found(t, 'sourdough starter', { tier: 'ltm' })).toEqual(['Sourdough needs time']);
    expect(await found(t, 'sourdough starter', { level: 'knowledge' })).toEqual(['Sourdough needs time']);
    expect(await found(t, 'sourdough starter', { scope: 'bakery' })).toEqual([
      'Sourdough needs time',
      'Sourdough for the shop',
    ]);
    const { hits } = await recall(t.ctx, {
      audience: THE_USER,
      cue: 'sourdough starter',
      exclude: ({ scope }) => scope === 'home',
    });
    expect(hits).toHaveLength(2);
  });

  test('what is unlisted, pruned or retracted is never a hit, and an archived note only when asked for', async () => {
    const t = testEngine();
    pastConversation(t.ctx, ['A secret otter'], { incognito: true });
    await t.call('memory.prune', await t.call('memory.remember', { text: 'A pruned otter' }));
    await t.call('proposals.undo', { id: (await t.call('memory.remember', { text: 'Retracted otters' })).verdictId });
    const note = takeNote(t.ctx, { type: 'observation', origin: 'agent', text: 'An archived otter' });
    sqlOn(t.ctx).run(`UPDATE memory_block SET status = 'archived' WHERE id = ?`, note.id);
    expect(await found(t, 'otter')).toEqual([]);
    expect(await found(t, 'otter', { archived: true, asOf: RIG_START + DAY })).toEqual(['An archived otter']);
  });

  test('as of a date, it gives the fact that held and nothing said later', async () => {
    const t = testEngine();
    const [march, june] = [Date.parse('2025-03-01'), Date.parse('2025-06-01')];
    const old = await t.call('memory.remember', { text: 'Rehearsal is on Mondays', validFrom: march });
    const newer = await t.call('memory.remember', { text: 'Rehearsal is on Fridays', validFrom: june });
    changeByVerdict(t.ctx, newer.verdictId, old.id, { status: 'superseded', validUntil: june });
    say(t, on('2025-08-01', 'Rehearsal went well'));
    expect(await found(t, 'rehearsal', { asOf: march - DAY })).toEqual([]);
    expect(await found(t, 'rehearsal', { asOf: march + DAY })).toEqual(['Rehearsal is on Mondays']);
    expect(await found(t, 'rehearsal', { asOf: june + DAY })).toEqual(['Rehearsal is on Fridays']);
    expect(await found(t, 'rehearsal')).toEqual(['Rehearsal is on Fridays', 'Rehearsal went well']);
  });
});

test('with no model, likeness is the share of words in common, and a block is not like itself', async () => {
  const t = testEngine();
  const [cello, same, half] = say(t, 'I play the cello', 'Playing cellos', 'I play chess', 'Rain again');
  expect(await similarTo(t.ctx, { id: cello?.id ?? '' }, { audience: THE_USER })).toEqual([
    { id: same?.id, similarity: 1 },
    { id: half?.id, similarity: 0.5 },
  ]);
});
