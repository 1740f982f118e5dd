import { describe, expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { DAY, MINUTE } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidator, type Planted } from '../../testing/consolidator.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { folderOf, jsonLines } from '../../testing/import-files.ts';
import { creating, queued, replacing } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { promptOf } from '../../testing/scripted-model.ts';

const person = (name, fields = {}) => ({ name, kind: 'person', otherNames: [], which: null, page: null, ...fields });
const quiet = () => testEngine({ lifetime: 'short', settings: { capture: 'manual', review: 'manual' } });
const show = (t: Rig, page: string) => t.call('pages.show', { page });
const linesOn = async (t: Rig, page: string) => (await show(t, page)).lines.map(({ text }) => text).sort();

async function names(t: Rig, query = {}) {
  await t.call('pages.catchUp', {});
  return (await t.call('pages.list', { sort: 'name', ...query })).pages.map(({ name }) => name);
}

async function remember(t: Rig, ...texts: string[]) {
  const made = [];
  for (const text of texts) made.push(await t.call('memory.remember', { text }));
  await t.call('pages.catchUp', {});
  return made;
}

/** The user says it, the extractor proposes it in the same words, and the user approves. */
async function learn(t: Rig, text: string, about: object[], { scope, ...fields }: Partial<Planted> = {}) {
  t.skip(2 * DAY);
  t.models.model = consolidator({ memories: [{ quote: text, text, about, ...fields }] });
  const { thread } = pastConversation(t.ctx, [text], { capture: 'background', scope });
  await t.call('consolidation.run', {});
  const [{ id }] = (await t.call('proposals.list', { threadId: thread.id })).proposals;
  const { blockIds } = await t.call('proposals.approve', { id });
  await t.call('pages.catchUp', {});
  return { id: blockIds[0], threadId: thread.id };
}

test.each([true, false])('a name that only private memory has is kept from a model elsewhere: %s', async (kept) => {
  const t = quiet();
  const { id } = await learn(t, 'Zelda Quillfeather treats my asthma.', [person('Zelda Quillfeather')]);
  await t.call('privacy.set', { id, private: true });
  await t.call('settings.set', { privateStaysLocal: kept });
  const model = (t.models.model = consolidator({ memories: [] }));
  pastConversation(t.ctx, ['I met Zelda at the market, and we bought plums.'], { capture: 'background' });
  await t.call('consolidation.run', {});
  await t.call('chat.ask', { text: 'Who is Zelda?', threadId: 'new' });
  const heard = model.requests.map((request) => request.system + promptOf(request)).join();
  expect([heard.includes('plums'), heard.includes('Quillfeather')]).toEqual([true, !kept]);
});

describe('with no model', () => {
  test('pages come from speakers, projects, titles, links, entities and names that recur, and from no common word', async () => {
    const t = quiet();
    const said = [
      'Hey Bo! Thanks, Great to hear.',
      'Hey! Thanks. I saw Quentin. Will you come?',
      'Wow, Thanks! I told Quentin on Monday.',
      'Hey, Thanks. Ask Quentin, or Zelda. Will do, on Monday.',
      'Until Monday, Thanks!',
    ];
    const folder = folderOf({
      'chat.jsonl': jsonLines(
        ...said.map((content, turn) => ({ role: 'user', name: turn % 2 ? 'Bodil' : 'Arvid', content })),
      ),
      'Sourdough.md': 'Feed it daily, as [[Starter care]] says.',
      '2024-01-05.md': 'A dull day.',
      'memory.jsonl': jsonLines({
        type: 'entity',
        name: 'Acme',
        entityType: 'Company',
        observations: ['Pays late', 'Is in town', 'Sells anvils'],
      }),
    });
    await t.call('imports.run', { paths: [folder] });
    await t.call('memory.remember', { text: 'Tests run nightly.', scope: 'oven' });

    expect(await names(t)).toEqual(['Acme', 'Arvid', 'Bodil', 'oven', 'Quentin', 'Sourdough', 'Starter care']);
    expect(await show(t, 'acme')).toMatchObject({ kind: 'organisation', memories: 0, pendingIds: { length: 3 } });
    expect((await show(t, 'Quentin')).related.map(({ name }) => name)).toEqual(['Bodil', 'Arvid']);
  });

  test('a name is taken whole, and the words around it say whether it is somebody', async () => {
    const t = quiet();
    const said = [
      'Here is my favourite, Lord of the Rings!',
      'The best of all, Lord of the Rings.',
      'I am a fan of Lord of the Rings.',
      ...['bought', 'read', 'lent'].map((did) => `I ${did} "Dragon Sleeps" in New York, and had Kenyan tea.`),
      'Now "Dragon Sleeps" and I am done.',
      ...['Friday', 'Monday', 'noon'].map((time) => `Rehearsal moved to ${time}.`),
      ...['Wendel, who is 36', 'Wendel', 'Wendel again'].map((whom) => `I had lunch with ${whom}.`),
      ...['What if Alaric and I swap', 'Is it for Alaric', 'Or from Alaric'].map((asked) => `${asked}?`),
    ];
    pastConversation(
      t.ctx,
      said.map((text) => ({ role: 'user', text })),
    );
    await t.call('pages.catchUp', {});
    expect((await t.call('pages.list', { sort: 'name' })).pages.map(({ name, kind }) => `${name}: ${kind}`)).toEqual([
      'Alaric: person',
      'Dragon Sleeps: subject',
      'Lord of the Rings: subject',
      'New York: place',
      'Wendel: person',
    ]);
  });

  test('a store that was never read gets its pages in the background, and a kill on the way loses nothing', async () => {
    const first = testEngine();
    pastConversation(
      first.ctx,
      Array.from({ length: 450 }, (_, turn) => ({ role: 'user', text: `I rang Quentin, call ${turn}.` })),
    );
    first.tick();
    while ((await first.call('pages.list', {})).total === 0) await new Promise(setImmediate);
    expect((await first.call('pages.list', {})).unread).toBeGreaterThan(0);
    first.crash();

    const t = testEngine({ home: first.home });
    await t.advance(5 * MINUTE);
    expect(await t.call('pages.list', {})).toMatchObject({ unread: 0, pages: [{ name: 'Quentin', mentions: 450 }] });
  });

  test('a first name is another name for the only full one, until a second turns up', async () => {
    const t = quiet();
    await remember(t, 'Ottoline Marsh is my landlady.', 'Ottoline prefers texts.');
    expect(await show(t, 'Ottoline')).toMatchObject({ name: 'Ottoline Marsh', memories: 2 });

    await remember(t, 'Ottoline Reed cuts my hair.', 'I owe Ottoline Reed ten pounds.', 'Ask Ottoline Marsh first.');
    expect(await linesOn(t, 'Ottoline Marsh')).toEqual(['Ask Ottoline Marsh first.', 'Ottoline Marsh is my landlady.']);
    expect(await show(t, 'Reed')).toMatchObject({ memories: 2 });
  });

  test('a likely short form is proposed as a join, once, and only to the user', async () => {
    const t = quiet();
    const turns = ['Hi Mel!', 'Hello!', 'Thanks, Mel!', 'Yes?', 'Bye Mel!'];
    const talk = () =>
      pastConversation(
        t.ctx,
        turns.map((text, turn) => ({ text, role: 'user', speaker: turn % 2 ? 'Melanie' : 'Cato' })),
      );
    talk();
    expect(await names(t)).toEqual(['Cato', 'Mel', 'Melanie']);
    const [join, ...others] = (await t.call('proposals.list', {})).proposals;
    expect([join.text, others]).toEqual(['Join the page "Mel" to "Melanie"', []]);
    expect((await t.client('client').call('proposals.list', {})).total).toBe(0);

    expect(await show(t, 'Mel')).toMatchObject({ pendingIds: [join.id] });
    await t.call('proposals.approve', { id: join.id });
    expect(await show(t, 'Mel')).toMatchObject({ name: 'Melanie', otherNames: ['Mel'] });
    await t.call('proposals.undo', { id: join.id });
    await t.call('proposals.reject', { id: join.id });
    for (let more = 0; more < 4; more++) talk();
    expect(await names(t)).toEqual(['Cato', 'Mel', 'Melanie']);
    expect((await t.call('proposals.list', {})).total).toBe(0);
  });
});

describe('with the extractor', () => {
  test('a page has other names, and a question by any of them is given its memories', async () => {
    const t = quiet();
    await learn(t, 'My landlady Ottoline Marsh wants rent by the third.', [
      person('Ottoline Marsh', { which: 'my landlady', otherNames: ['Ottoline', 'Invented'] }),
    ]);
    await learn(t, 'My landlady keeps bees.', [person('Ottoline Marsh', { page: 'p1' })]);
    expect(t.models.model.requests.map(promptOf).join()).toContain(
      'also="Ottoline; my landlady">Ottoline Marsh</page>',
    );

    expect(await show(t, 'my landlady')).toMatchObject({
      name: 'Ottoline Marsh',
      otherNames: ['Ottoline', 'my landlady'],
      lines: [{ sources: [{ quote: 'My landlady keeps bees.', title: 'A conversation' }] }, {}],
      conversations: { length: 2 },
    });
    const { hits } = await t.call('recall.context', { cue: 'a present for ottoline?' });
    expect(hits.filter(({ tier }) => tier === 'ltm').map(({ preview }) => preview)).toContain(
      'My landlady keeps bees.',
    );
  });

  test('two people who share a name stay two, even if the model takes one for the other', async () => {
    const t = quiet();
    await learn(t, 'My brother Sam is coeliac.', [person('Sam', { which: 'my brother' })]);
    await learn(t, 'My manager Sam Okafor wants reports.', [
      person('Sam Okafor', { which: 'my manager', otherNames: ['Sam'] }),
    ]);
    await learn(t, 'Unlike Sam Okafor, Sam Whitlock takes cash.', [person('Sam Whitlock', { page: 'p1' })]);
    await learn(t, 'I think Sam plays chess.', [person('Sam')]);

    expect(await names(t)).toEqual(['Sam', 'Sam Okafor', 'Sam Whitlock']);
    expect(await linesOn(t, 'my brother')).toEqual(['My brother Sam is coeliac.']);
    expect(await linesOn(t, 'my manager')).not.toContain('I think Sam plays chess.');
    expect(await show(t, 'my brother')).toMatchObject({
      namesakes: [{ name: 'Sam Okafor' }],
      conversations: { length: 1 },
    });
    await expect(show(t, 'Sam')).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('my brother (pag_'),
    });
    expect((await t.call('proposals.list', {})).total).toBe(0);
  });

  test('a subject that the model names is offered to it again, and outlives the memory that it began with', async () => {
    const t = quiet();
    const food = person('Food', { kind: 'subject' });
    const { id } = await learn(t, 'I eat no meat.', [food]);
    await learn(t, 'I love figs.', [{ ...food, page: 'p1' }]);
    expect(t.models.model.requests.map(promptOf).join()).toContain('>Food</page>');
    await t.call('forget.apply', { target: { kind: 'block', id } });
    expect(await linesOn(t, 'Food')).toEqual(['I love figs.']);
  });

  test('a correction shows at once, what no longer holds is history, and undo takes it back', async () => {
    const t = quiet();
    const { id } = await learn(t, 'My friend Quentin lives in Leeds.', [person('Quentin')]);
    const [diet] = await remember(t, 'I cook for Quentin on Sundays.');
    await t.call('memory.remember', { text: 'This week Quentin is away.', validUntil: t.ctx.clock.now() + DAY });
    await t.call('proposals.approve', { id: queued(t.ctx, replacing(id, 'Now Quentin lives in York.')) });
    t.skip(2 * DAY);
    const edit = await t.call('memory.edit', { id: diet.id, text: 'I cook for Zelda on Sundays.' });

    expect(await linesOn(t, 'Quentin')).toEqual(['Now Quentin lives in York.']);
    expect((await show(t, 'Quentin')).changes).toMatchObject([
      { how: 'corrected', before: 'I cook for Quentin on Sundays.' },
      { how: 'lapsed' },
      { how: 'replaced', before: 'My friend Quentin lives in Leeds.', after: 'Now Quentin lives in York.' },
    ]);
    await t.call('proposals.undo', { id: edit.verdictId });
    expect(await show(t, 'Quentin')).toMatchObject({ memories: 2, changes: { length: 2 } });
  });
});

test('join, split, rename and hide are each undone, and outlive an export and its restore', async () => {
  const t = quiet();
  const [chess] = await remember(
    t,
    'I play chess with Quentin.',
    'I lent Quentin a saw.',
    'I swim with Zelda.',
    'I met Zelda at school.',
  );
  const edits = {
    'pages.join': [{ id: 'Zelda', intoId: 'Quentin' }, ['Quentin']],
    'pages.split': [
      { id: 'Quentin', name: 'Q at the club', memoryIds: [chess.id] },
      ['Q at the club', 'Quentin', 'Zelda'],
    ],
    'pages.rename': [{ id: 'Zelda', name: 'Zee' }, ['Quentin', 'Zee']],
    'pages.hide': [{ id: 'Zelda' }, ['Quentin']],
  };
  const before = await t.call('pages.list', {});
  for (const [method, [input, after]] of Object.entries(edits)) {
    const { verdictId } = await t.call(method, input);
    expect(await names(t)).toEqual(after);
    await t.call('proposals.undo', { id: verdictId });
    expect(await t.call('pages.list', {})).toEqual(before);
  }
  await expect(t.call('pages.join', { id: 'Zelda', intoId: 'zelda' })).rejects.toMatchObject({ code: 'invalid-input' });
  await expect(t.call('pages.split', { id: 'Zelda', name: 'Z', memoryIds: [chess.id] })).rejects.toThrow(
    'is not on the page',
  );
  await expect(t.call('pages.rename', { id: 'Zelda', name: '***' })).rejects.toThrow('needs a letter');

  await t.call('pages.split', edits['pages.split'][0]);
  await t.call('pages.rename', edits['pages.rename'][0]);
  const file = `${t.home}/all.jsonl`;
  await t.call('upkeep.export', { file });
  const other = quiet();
  await other.call('upkeep.restore', { file });
  expect(await other.call('pages.list', {})).toEqual(await t.call('pages.list', {}));
  expect(await linesOn(other, 'Quentin')).toEqual(['I lent Quentin a saw.']);
  expect(await show(other, 'Zelda')).toMatchObject({ name: 'Zee' });
});

async function withTwoSams() {
  const t = quiet();
  await learn(t, 'My brother Sam is coeliac.', [person('Sam', { which: 'my brother' })]);
  await learn(t, 'My manager Sam wants reports.', [person('Sam', { which: 'my manager' })]);
  return t;
}

test('a line that is written on a page is on it, under a shared name, a new name, or one that was split off', async () => {
  const t = await withTwoSams();
  const [chess] = await remember(t, 'I play chess with Quentin.', 'I lent Quentin a saw.');
  await t.call('pages.split', { id: 'Quentin', name: 'The champion', memoryIds: [chess.id] });
  await t.call('pages.rename', { id: 'Quentin', name: 'Tintin' });
  const lines = { 'my brother': 'Sam rows.', Tintin: 'Tintin sings.', 'The champion': 'The champion is left-handed.' };
  for (const [id, text] of Object.entries(lines)) {
    const made = await t.call('pages.write', { id, text });
    await t.call('memory.edit', { id: made.id, text: `${text} Truly.` });
    expect(await t.call('pages.of', { blockId: made.id })).toMatchObject([{ id: (await show(t, id)).id }]);
  }
  const { verdictId } = await t.call('pages.write', { id: 'The champion', text: 'He castles early.' });
  await t.call('proposals.undo', { id: verdictId });
  expect(await show(t, 'The champion')).toMatchObject({ memories: 2 });
  await t.call('forget.apply', { target: { kind: 'phrase', text: 'champion' } });
  expect(filesHolding(t.home, 'champion')).toEqual([]);
});

describe('what is still open', () => {
  const loop = (text: string, scope = null) => ({ kind: 'loop', type: 'commitment', draft: draftOf({ text, scope }) });

  test('a page has the loops that name it or are in its project, and never those of a namesake', async () => {
    const t = await withTwoSams();
    await t.call('memory.remember', { text: 'Tests run nightly.', scope: 'oven' });
    const [brother, , , build, secret] = [
      queued(t.ctx, loop('Ring my brother Sam')),
      queued(t.ctx, loop('Ring Sam')),
      queued(t.ctx, loop('Thank her brother')),
      queued(t.ctx, loop('Mend the build', 'oven')),
      queued(t.ctx, loop('Repay my brother'), { private: true }),
    ];
    await t.call('proposals.decideMany', { ids: await t.call('proposals.ids', {}), decision: 'approve' });
    expect(await show(t, 'my brother')).toMatchObject({ loops: [{ id: brother }, { id: secret }] });
    expect(await show(t, 'my manager')).toMatchObject({ loops: [] });
    expect(await show(t, 'oven')).toMatchObject({ loops: [{ id: build }] });

    const exported = JSON.stringify(await t.call('pages.export', {}));
    expect(exported).toContain('- [ ] Ring my brother Sam');
    expect(exported).not.toContain('Repay');
    const client = t.client({ client: 'cursor', connected: true });
    const given = async () => (await client.call('pages.show', { page: 'my brother' })).loops;
    expect(await given()).toEqual([]);
    await t.call('clients.grant', { client: 'cursor', grant: 'everything' });
    expect(await given()).toMatchObject([{ id: brother }]);
    expect(JSON.stringify(await t.call('clients.log', {}))).toContain(brother);
  });

  test('a page counts what waits with no tag, and loops are reviewed apart from its facts', async () => {
    const t = quiet();
    await remember(t, 'I row with Quentin.', 'I lent Quentin a saw.');
    const saw = queued(t.ctx, loop('Get the saw back from Quentin'));
    await t.call('proposals.approve', { id: saw });
    const fact = queued(t.ctx, creating('On Sundays Quentin bakes.'));
    const other = queued(t.ctx, creating('The film is by Quentin Tarantino.'));
    const opening = queued(t.ctx, loop('Ring Quentin'));
    const closing = queued(t.ctx, { kind: 'close-loop', loopId: saw, outcome: 'done' });

    expect((await show(t, 'Quentin')).pendingIds).toEqual([fact, opening, closing]);
    const { groups } = await t.call('pages.review', {});
    expect(groups.map(({ title, proposals }) => [title, ...proposals.map(({ id }) => id)])).toEqual([
      ['Open loops', opening, closing],
      ['Quentin', fact],
      ['Other things', other],
    ]);
    await t.call('proposals.decideMany', { ids: [opening, closing], decision: 'approve' });
    expect(await show(t, 'Quentin')).toMatchObject({ loops: [{ id: opening }], pendingIds: [fact] });
  });
});

describe('what is apart stays apart', () => {
  test.each([
    ['its name', () => ({ kind: 'phrase', text: 'Ottoline' })],
    ['its conversation', ({ threadId }) => ({ kind: 'conversation', id: threadId })],
  ])('a page that is forgotten by %s is in no page, alias or byte, nor in a backup', async (_, target) => {
    const t = quiet();
    await learn(t, 'My friend Quentin rows.', [person('Quentin')]);
    const made = await learn(t, 'My landlady Ottoline Marsh keeps bees.', [
      person('Ottoline Marsh', { which: 'my landlady', otherNames: ['Ottoline'] }),
    ]);
    await t.call('pages.rename', { id: 'Ottoline', name: 'Mrs Zanzibar' });
    await t.call('pages.join', { id: 'Ottoline', intoId: 'Quentin' });
    await t.call('upkeep.backup', { file: t.ctx.dataFolder.backupFile('daily', t.ctx.clock.now()) });
    expect(filesHolding(t.home, 'zanzibar')).not.toEqual([]);

    await t.call('forget.apply', { target: target(made) });
    expect((await t.call('pages.list', {})).pages).toMatchObject([{ name: 'Quentin', otherNames: [] }]);
    for (const word of ['ottoline', 'landlady', 'zanzibar']) expect(filesHolding(t.home, word)).toEqual([]);
  });

  test('a name that a correction took out of a memory is still forgotten', async () => {
    const t = quiet();
    const { id } = await learn(t, 'My friend Ottoline rows.', [person('Ottoline')]);
    await t.call('memory.edit', { id, text: 'A friend rows.' });
    await t.call('forget.apply', { target: { kind: 'phrase', text: 'Ottoline' } });
    expect(filesHolding(t.home, 'ottoline')).toEqual([]);
  });

  test('a client is given a page under its grant, with a receipt, and nothing private, not even a name', async () => {
    const t = quiet();
    const open = await learn(t, 'My friend Quentin rows.', [person('Quentin')]);
    await learn(
      t,
      'Quentin, or Tintin, owes Zelda money.',
      [person('Quentin', { page: 'p1', otherNames: ['Tintin'] }), person('Zelda')],
      { private: true },
    );
    await t.call('memory.remember', { text: 'Only Quentin may deploy.', scope: 'oven' });
    const client = t.client({ client: 'cursor', connected: true });

    const page = await client.call('pages.show', { page: 'Quentin' });
    expect(page).toMatchObject({
      otherNames: [],
      lines: [{ id: open.id, sources: [] }],
      related: [],
      conversations: [],
      mentions: 0,
    });
    expect((await t.call('clients.log', {})).receipts).toMatchObject([{ method: 'pages.show', ids: [open.id] }]);
    await t.call('clients.grant', { client: 'cursor', grant: 'everything' });
    expect(JSON.stringify(await client.call('pages.show', { page: 'Quentin' }))).not.toMatch(/Tintin|Zelda|money/);
    for (const name of ['Zelda', 'Tintin'])
      await expect(client.call('pages.show', { page: name })).rejects.toMatchObject({ code: 'not-found' });
    expect(JSON.stringify(await t.call('pages.export', {}))).not.toMatch(/Tintin|Zelda|money/);
    expect(JSON.stringify(await t.call('pages.export', { private: true }))).toContain('[[Zelda]] money');

    expect(await t.call('pages.show', { page: 'Quentin', scope: 'garden' })).toMatchObject({ memories: 2 });
    expect(await names(t, { scope: 'garden' })).not.toContain('oven');
  });

  test('an incognito chat makes no page, a renamed project keeps one, and an undone import leaves none', async () => {
    const t = quiet();
    const { id: threadId } = await t.call('conversations.create', { incognito: true });
    for (const text of ['I met Zelda.', 'I told Zelda.', 'I like Zelda.']) await t.call('chat.ask', { threadId, text });
    await t.call('memory.remember', { text: 'Tests run nightly.', scope: 'oven' });
    pastConversation(t.ctx, ['Is it built?'], { scope: 'oven' });
    const { id } = await t.call('imports.run', { paths: [folderOf({ 'Sourdough.md': 'Feed it daily.' })] });
    expect(await names(t)).toEqual(['oven', 'Sourdough']);

    await t.call('pages.rename', { id: 'Sourdough', name: 'Zanzibar' });
    await t.call('projects.rename', { from: 'oven', to: 'kiln' });
    await t.call('imports.undo', { id });
    expect(await names(t)).toEqual(['kiln']);
    expect(await show(t, 'kiln')).toMatchObject({ memories: 1, mentions: 1 });
    expect((await t.call('proposals.history', {})).map(({ proposal }) => proposal.text).join()).not.toContain(
      'Zanzibar',
    );
  });
});

test('a long queue is about fifteen decisions, the most useful first, with each proposal in one', async () => {
  const t = quiet();
  const entities = Array.from({ length: 24 }, (_, number) => ({
    type: 'entity',
    name: `Part ${number}`,
    entityType: number === 12 ? 'person' : 'component',
    observations: Array.from({ length: 1 + Math.floor(number / 2) }, (_, line) => `Has trait ${number}-${line}`),
  }));
  await t.call('imports.run', { paths: [folderOf({ 'memory.jsonl': jsonLines(...entities) })] });
  const allergy = queued(t.ctx, creating('The user is allergic to nuts.'), {
    mayConflict: false,
    standing: true,
    private: true,
  });
  const later = queued(t.ctx, creating('Part 23 is blue.'));
  await t.call('proposals.later', { ids: [later] });
  await t.call('pages.catchUp', {});

  const { groups, total } = await t.call('pages.review', {});
  expect(groups).toHaveLength(15);
  expect(groups.slice(0, 2)).toMatchObject([
    { key: 'you', proposals: [{ id: allergy, private: true }] },
    { title: 'Part 12', total: 7 },
  ]);
  expect(groups.at(-1)).toMatchObject({ key: 'later', proposals: [{ id: later, private: false }] });
  const ids = groups.flatMap(({ proposals }) => proposals.map(({ id }) => id));
  expect([total, ids.toSorted()]).toEqual([158, (await t.call('proposals.ids', {})).sort()]);

  await t.call('proposals.decideMany', { ids: groups[1].proposals.map(({ id }) => id), decision: 'approve' });
  expect((await t.call('pages.map', {})).pages[0]).toMatchObject({ name: 'Part 12', memories: 7 });
  expect((await t.call('pages.memories', { id: groups[1].key })).nodes).toHaveLength(7);
});
