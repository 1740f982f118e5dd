import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { DAY, instantOfDay } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';

const PROMISE = "I'll send Ottoline the draft by Friday";
const DRAFT = { message: 'm1', quote: PROMISE, text: 'Send Ottoline the draft', type: 'commitment', due: '2026-05-22' };
const SENT = { message: 'm1', quote: 'It went off', loop: 'l1', outcome: 'done' };

/** Its `says` has a conversation, in which the extractor finds what is given, and gives what then waits for review. */
function extracting() {
  let found: object = {};
  const model = scriptedModel((request) =>
    request.purpose === 'extract'
      ? JSON.stringify({ memories: [], takenBack: [], ...found })
      : consolidationReply(request),
  );
  const t = testEngine({ model, settings: { capture: 'manual', review: 'auto' } });
  async function says(text: string, reply: object, fields: Parameters<typeof pastConversation>[2] = {}) {
    found = reply;
    t.skip(DAY / 24);
    pastConversation(t.ctx, [text, 'I will check in with you on Monday.'], { capture: 'background', ...fields });
    expect((await t.call('consolidation.run', {})).failures).toEqual([]);
    return (await t.call('proposals.list', {})).proposals;
  }
  const open = async (input = {}) => (await t.call('loops.list', input)).loops;
  return { t, model, says, open };
}

async function withLoop(fields?: Parameters<typeof pastConversation>[2], loop: object = DRAFT) {
  const made = extracting();
  const [{ id, threadId }] = await made.says(PROMISE, { loops: [loop] }, fields);
  await made.t.call('proposals.approve', { id });
  return { ...made, id, threadId };
}

describe('opening', () => {
  test('a loop waits for the user’s verdict, keeps its quote and an edit, makes no memory, and can be undone', async () => {
    const { t, says, open } = extracting();
    const [{ id, kind }] = await says(`Busy week. ${PROMISE}.`, { loops: [DRAFT] });
    expect([kind, await open()]).toEqual(['loop', []]);
    const edit = { text: 'Send the second draft', validUntil: instantOfDay('2026-05-25', 'end') };
    expect(await t.call('proposals.approve', { id, edit })).toMatchObject({ blockIds: [] });
    expect(await open()).toMatchObject([{ id, text: edit.text, day: '2026-05-25', source: { quote: PROMISE } }]);
    await t.call('proposals.undo', { id });
    expect(await open({ all: true })).toEqual([]);
  });

  test('none comes of words that the user did not say, of a promise long past, or of one that is open already', async () => {
    const { says } = await withLoop();
    const other = { ...DRAFT, text: 'Something else' };
    expect(await says('Hello', { loops: [other, { ...other, quote: 'I will check in with you on Monday' }] })).toEqual(
      [],
    );
    expect(
      await says(PROMISE, { loops: [{ ...other, due: '2024-03-01' }] }, { createdAt: Date.parse('2024-02-27') }),
    ).toEqual([]);
    expect(await says(PROMISE, { loops: [DRAFT] })).toEqual([]);
  });

  test('one with a type that does not exist, and no day, is kept as a commitment', async () => {
    const { says } = extracting();
    expect(await says(PROMISE, { loops: [{ ...DRAFT, type: 'errand', due: undefined }] })).toMatchObject([
      { change: { type: 'commitment', draft: { validUntil: null } } },
    ]);
  });
});

describe('closing', () => {
  test('a later message proposes it, and undoing the verdict opens the loop again', async () => {
    const { t, says, open, id } = await withLoop();
    const [closing] = await says('It went off this morning', { closedLoops: [SENT] });
    expect(closing).toMatchObject({
      kind: 'close-loop',
      text: expect.stringContaining(DRAFT.text),
      sources: [{ quote: SENT.quote }],
    });
    expect(await open()).toHaveLength(1);
    await t.call('proposals.approve', { id: closing.id });
    expect(await open({ all: true })).toMatchObject([{ state: 'done' }]);
    expect(await t.call('today.change', { id, action: 'undo' })).toMatchObject({ state: 'open' });
    await t.call('today.change', { id, action: 'drop' });
    expect(await t.call('proposals.count', {})).toEqual({ pending: 0 });
  });

  test('one that is settled before it was reviewed is withdrawn, unless the user has edited it', async () => {
    const { t, says } = extracting();
    await says(PROMISE, { loops: [DRAFT] });
    expect(await says('It went off', { closedLoops: [SENT] })).toEqual([]);
    const [{ id, change }] = await says(PROMISE, { loops: [DRAFT] });
    await t.call('proposals.edit', { id, drafts: [{ ...('draft' in change && change.draft), text: 'Mine' }] });
    expect(await says('It went off', { closedLoops: [SENT] })).toMatchObject([{ text: 'Mine' }]);
  });

  test('it is coming, then due, then overdue, and a snooze quiets it for a while', async () => {
    const { t, id } = await withLoop();
    const today = () => t.call('today.get', {});
    expect(await today()).toMatchObject({ due: [], coming: [{ id }] });
    t.skip(7 * DAY);
    expect(await today()).toMatchObject({ due: [{ id, overdue: false }], coming: [] });
    await t.call('today.change', { id, action: 'snooze', until: 'in 48 hours' });
    expect(await today()).toMatchObject({ due: [], coming: [{ id, snoozed: true }] });
    t.skip(2 * DAY);
    expect(await today()).toMatchObject({ due: [{ id, overdue: true }] });
  });
});

describe('across the other features', () => {
  test('it stays in its project, under any name', async () => {
    const { t, model, says, open } = await withLoop({ scope: 'book' });
    expect(await open({ scope: 'crumb' })).toEqual([]);
    await t.call('projects.rename', { from: 'book', to: 'novel' });
    expect(await open({ scope: 'novel' })).toMatchObject([{ scope: 'novel' }]);
    model.requests.length = 0;
    expect(await says('It went off', { closedLoops: [SENT] }, { scope: 'crumb' })).toEqual([]);
    expect(model.requests.map(promptOf).join()).not.toContain('Ottoline');
  });

  test('until it is approved, it goes with its conversation into a project', async () => {
    const { t, says, open } = extracting();
    const [{ id, threadId }] = await says(PROMISE, { loops: [DRAFT] });
    await t.call('conversations.update', { id: threadId, scope: 'book' });
    await t.call('proposals.approve', { id });
    expect(await open()).toMatchObject([{ scope: 'book' }]);
  });

  test('a private one, and the proposal to close it, reach no client', async () => {
    const { t, says } = await withLoop({}, { ...DRAFT, private: true });
    await says('It went off', { closedLoops: [SENT] });
    const { call } = t.client('client');
    expect([
      (await call('proposals.list', {})).total,
      (await call('proposals.list', { state: 'approved' })).total,
    ]).toEqual([0, 0]);
  });

  test.each(['phrase', 'conversation'] as const)(
    'forgetting by %s takes it, with the proposal to close it',
    async (kind) => {
      const { t, says, open, threadId } = await withLoop();
      await says('It went off', { closedLoops: [SENT] });
      await t.call('forget.apply', { target: kind === 'phrase' ? { kind, text: 'Ottoline' } : { kind, id: threadId } });
      expect([await open({ all: true }), await t.call('proposals.count', {})]).toEqual([[], { pending: 0 }]);
      expect(filesHolding(t.home, 'Ottoline')).toEqual([]);
    },
  );

  test('forgetting a name that is only in its wording, or only in its quote, leaves no byte of it', async () => {
    const { t } = await withLoop({}, { ...DRAFT, text: 'Send Marsh the draft' });
    for (const text of ['Marsh', 'Ottoline']) {
      await t.call('forget.apply', { target: { kind: 'phrase', text } });
      expect(filesHolding(t.home, text)).toEqual([]);
    }
    expect((await t.call('loops.list', {})).loops).toEqual([]);
  });

  test('one from an import goes when that is undone', async () => {
    const { t, says, open } = extracting();
    const file = join(t.home, 'history.jsonl');
    writeFileSync(file, JSON.stringify({ role: 'user', content: PROMISE, timestamp: '2026-05-14T10:00:00Z' }));
    const { id } = await t.call('imports.run', { paths: [file] });
    await says('Hello', { loops: [DRAFT] });
    await t.call('settings.set', { capture: 'background' });
    await t.call('consolidation.choose', { importId: id, choice: 'all' });
    await t.call('consolidation.run', {});
    expect(await t.call('proposals.count', {})).toEqual({ pending: 1 });
    await t.call('imports.approve', { id });
    expect(await open()).toHaveLength(1);
    expect(await t.call('imports.previewUndo', { id })).toMatchObject({ openItems: 1 });
    await t.call('imports.undo', { id });
    expect(await open({ all: true })).toEqual([]);
  });

  test('an export brings it back as it stood', async () => {
    const { t, open, id } = await withLoop();
    await t.call('today.change', { id, action: 'snooze' });
    const file = join(t.home, 'all.jsonl');
    await t.call('upkeep.export', { file });
    const other = testEngine({ now: t.ctx.clock.now() });
    await other.call('upkeep.restore', { file });
    expect((await other.call('loops.list', {})).loops).toEqual(await open());
  });
});

describe('the brief', () => {
  async function withThings() {
    const lines = [
      { text: 'Ring Ottoline first.', keys: ['i1'] },
      { text: 'It will rain.', keys: [] },
      { text: 'Buy a boat.', keys: ['i9'] },
      { text: 'The pool opens soon.', keys: ['i2'] },
    ];
    const model = scriptedModel(() => JSON.stringify({ lines }));
    const t = testEngine({ model, settings: { capture: 'manual' } });
    const { id } = await t.call('reminders.set', { text: 'Ring Ottoline', when: 'now' });
    await t.call('reminders.set', { text: 'See the clinic', when: 'now', private: true });
    await t.call('memory.remember', { text: 'The pool is closed.', validUntil: t.ctx.clock.now() + 2 * DAY });
    const opened = async () => {
      await t.call('today.brief', {});
      await t.advance(0);
      return t.call('today.get', {});
    };
    return { t, model, id, opened, briefs: () => model.requests.filter(({ purpose }) => purpose === 'brief') };
  }

  test('is written once a day from nothing private, and keeps only lines that cite what is still open', async () => {
    const { t, id, opened, briefs } = await withThings();
    expect((await opened()).brief?.lines).toMatchObject([
      { sources: [{ id }] },
      { sources: [{ text: 'The pool is closed.' }] },
    ]);
    await t.call('today.change', { id, action: 'done' });
    expect((await opened()).brief?.lines).toMatchObject([{ text: 'The pool opens soon.' }]);
    expect(briefs().map(promptOf)).toEqual([expect.not.stringContaining('clinic')]);
  });

  test('goes with anything that it was written from', async () => {
    const { t, opened } = await withThings();
    await opened();
    await t.call('forget.apply', { target: { kind: 'phrase', text: 'is closed' } });
    expect((await t.call('today.get', {})).brief).toBeNull();
  });

  test('is not asked for once it is turned off, and a model that fails leaves the rest of Today', async () => {
    const { t, model, opened, briefs } = await withThings();
    await t.call('settings.set', { dailyBrief: false });
    await opened();
    expect(briefs()).toEqual([]);
    await t.call('settings.set', { dailyBrief: true });
    model.script = () => Promise.reject(new ReverieError('no-key', 'There is no key.'));
    expect(await opened()).toMatchObject({
      brief: null,
      briefWanted: false,
      due: { length: 2 },
      lapsing: { length: 1 },
    });
  });
});
