import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { MINUTE } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { testEngine } from '../../testing/engine.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { selectBlocks, sqlOn } from '../../testing/sql.ts';
import { transcriptIn } from '../../testing/transcripts.ts';
import { propose } from '../review/index.ts';

const BARE = { client: 'cursor', connected: false, folder: '/code/oven' };

const mark = (t, id, on = true) => t.call('privacy.set', { id, private: on });
const isPrivate = async (t, id) => (await t.call('privacy.get', { id })).private;

async function clientHas(t, word) {
  const { call } = t.client(BARE);
  const replies = await Promise.all([
    ...['ltm', 'stm'].map((tier) => call('memory.render', { tier })),
    ...['pending', 'approved'].map((state) => call('proposals.list', { state })),
    ...selectBlocks(t.ctx, 'TRUE').map(({ id }) => call('memory.trace', { id }).catch(({ code }) => code)),
  ]);
  return JSON.stringify(replies).includes(word);
}

function importing(t, texts, options = {}) {
  const path = join(t.home, 'said.jsonl');
  writeFileSync(path, texts.map((content) => JSON.stringify({ conversation: 'c', role: 'user', content })).join('\n'));
  return t.call('imports.run', { paths: [path], ...options });
}

function extracted(t, text, quote, traits = {}) {
  const { id: blockId } = selectBlocks(t.ctx, `level = 'message'`).find((block) => block.text.includes(quote));
  const change = { kind: 'create', draft: draftOf({ text }) };
  return propose(t.ctx, { change, origin: 'background', madeBy: 'm', sources: [{ blockId, quote }], ...traits }).id;
}

test('a private memory answers, counts and scores as if it had never been stored', async () => {
  const [t, other] = [testEngine(), testEngine()];
  for (const rig of [t, other]) await rig.call('memory.remember', { text: 'The clinic has a car park.' });
  const { id } = await t.call('memory.remember', { text: 'The clinic found lupus.', private: true });
  const asked = ['memory.inspect', 'memory.trace', 'memory.graph', 'memory.stats', 'recall.status', 'memory.cite'];
  const answers = async (rig) => {
    const { call } = rig.client(BARE);
    const { hits } = await call('recall.search', { cue: 'clinic lupus park' });
    return [hits, await Promise.all(asked.map((name) => call(name, { id, ids: [id] }).catch((error) => error)))];
  };
  expect(await answers(t)).toEqual(await answers(other));
  await mark(t, id, false);
  expect(await clientHas(t, 'lupus')).toBe(true);
  await mark(t, id);
  await t.client(BARE).call('clients.propose', { client: 'cursor', text: 'The clinic found lupus.', excerpt: 'so' });
  expect(await t.client(BARE).call('proposals.count', {})).toEqual({ pending: 1 });
  await expect(mark(t, 'ltm_fact_999')).rejects.toMatchObject({ code: 'not-found' });
});

test("the extractor's mark hides the quoted message, spares its other facts, and lasts through a verdict and its undoing", async () => {
  const t = testEngine();
  await importing(t, ['I have lupus, and I indent with tabs.', 'The oven is slow.']);
  const health = extracted(t, 'Has lupus.', 'I have lupus', { private: true });
  const tabs = extracted(t, 'Indents with tabs.', 'I indent with tabs');
  const again = extracted(t, 'Is ill with lupus, it seems.', 'lupus');
  expect(await t.call('privacy.get', { id: health })).toMatchObject({ markedBy: 'extractor' });
  for (const id of [health, tabs, again]) await t.call('proposals.approve', { id });
  expect([await clientHas(t, 'lupus'), await clientHas(t, 'Indents')]).toEqual([false, true]);
  expect((await t.client(BARE).call('recall.search', { cue: 'lupus' })).hits).toEqual([]);
  await t.call('proposals.undo', { id: health });
  expect(await clientHas(t, 'lupus')).toBe(false);
  await t.call('proposals.approve', { id: health });
  await mark(t, selectBlocks(t.ctx, `text = 'Has lupus.' AND status = 'active'`)[0].id, false);
  expect(sqlOn(t.ctx).all('SELECT * FROM private')).toEqual([]);
});

test('a private import covers what is learnt from it, until its own mark comes off', async () => {
  const t = testEngine();
  const { id } = await importing(t, ['I owe Zoltan money.'], { private: true });
  const debt = extracted(t, 'Owes Zoltan money.', 'I owe Zoltan');
  await t.call('proposals.approve', { id: debt });
  expect(await mark(t, debt, false)).toMatchObject({ private: true, markedBy: null });
  expect(await clientHas(t, 'Zoltan')).toBe(false);
  await mark(t, id, false);
  expect(await clientHas(t, 'Owes Zoltan')).toBe(true);
});

test('a later mark reaches the answers that were given it, and stays on them when the memory is forgotten', async () => {
  const t = testEngine({ model: scriptedModel((request) => (request.system.includes('lupus') ? 'Rest.' : 'Hm.')) });
  const { id } = await t.call('memory.remember', { text: 'The clinic found lupus.' });
  await t.call('chat.ask', { threadId: 'new', text: 'What did the clinic find?' });
  expect(await clientHas(t, 'Rest.')).toBe(true);
  await mark(t, id);
  expect([await clientHas(t, 'Rest.'), await clientHas(t, 'What did')]).toEqual([false, true]);
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect(await t.call('privacy.list', {})).toEqual({ marks: [] });
  await mark(t, (await t.call('memory.remember', { text: 'Other.', private: true })).id, false);
  expect([selectBlocks(t.ctx, `text = 'Rest.'`).length, await clientHas(t, 'Rest.')]).toEqual([1, false]);
});

test.each([true, false])('a handover does not retell a private memory (marked beforehand: %s)', async (early) => {
  const model = scriptedModel((request) => {
    const found = promptOf(request).includes('lupus') ? 'lupus' : 'Drift.';
    return JSON.stringify({ goal: 'A timer.', found, left: '', findings: [], memories: [], takenBack: [] });
  });
  const t = testEngine({ model });
  const { id } = await t.call('memory.remember', { text: 'The author has lupus.', scope: 'oven', private: early });
  const transcript = transcriptIn(t, 's1', '/code/oven');
  transcript.say('user', 'Fix the timer');
  await t.client(BARE).call('hooks.transcript', { ...transcript.session, ended: true });
  await t.advance(MINUTE);
  await mark(t, id);
  const briefing = await t.client(BARE).call('hooks.start', { sessionId: 's2' });
  expect(briefing).toContain(early ? 'Drift.' : 'Fix the timer');
  expect(briefing).not.toContain('lupus');
});

test('a private chat shares no working memory, and a message that is moved out of it stays private', async () => {
  const model = scriptedModel((request) =>
    lastTurnOf(request).endsWith('Share it') ? [toolCall('write_working_memory', { key: 'k', value: 'lupus' })] : 'Ok.',
  );
  const t = testEngine({ model });
  const { id } = await t.call('conversations.create', { private: true });
  await t.call('chat.ask', { threadId: id, text: 'Share it' });
  expect(sqlOn(t.ctx).column('SELECT value FROM working_memory')).toEqual(['lupus']);
  await t.call('chat.ask', { threadId: 'new', text: 'Hello' });
  expect(promptOf(model.requests.at(-1))).not.toContain('lupus');
  const { messageId } = await t.call('chat.ask', { threadId: id, text: 'Zoltan called' });
  const moved = await t.call('chat.reroute', { messageId, threadId: 'new' });
  await t.idle();
  expect([await isPrivate(t, moved.threadId), await clientHas(t, 'Zoltan')]).toEqual([true, false]);
});

describe('a private claim that awaits review', () => {
  function awaiting(scope?: string) {
    const t = testEngine({ settings: { capture: 'manual', review: 'manual' } });
    const [said] = pastConversation(t.ctx, ['I take 5 pills for lupus.'], { scope }).messages;
    const change = { kind: 'create', draft: draftOf({ text: 'Takes 5 pills for lupus.' }) } as const;
    const sources = [{ blockId: said.id, quote: said.text }];
    const { id } = propose(t.ctx, { change, sources, origin: 'background', madeBy: 'a model', private: true });
    return { t, id };
  }

  test('stays private when it is corrected', async () => {
    const { t, id } = awaiting();
    const correction = { id, was: 'mistake', text: 'Takes 6 pills for lupus.', quote: 'six' };
    const steps = [[toolCall('correct_memory', correction)], 'Noted.'];
    t.models.model = scriptedModel(() => steps.shift());
    const { proposals } = await t.call('chat.ask', { threadId: 'new', text: 'No, it is six.' });
    expect([await isPrivate(t, proposals[0]), await clientHas(t, 'lupus')]).toEqual([true, false]);
  });

  test('reaches no client through an answer outside its project', async () => {
    const { t } = awaiting('alpha');
    t.models.model = scriptedModel((request) => (promptOf(request).includes('lupus') ? 'Mind your lupus.' : 'Hm.'));
    await t.call('chat.ask', { threadId: 'new', text: 'Good morning' });
    expect(await clientHas(t, 'lupus')).toBe(false);
  });
});

test('a private session leaves the handover to the one before it', async () => {
  const t = testEngine();
  for (const [sessionId, request] of Object.entries({ a: 'Fix the timer', b: 'Book the clinic' })) {
    const transcript = transcriptIn(t, sessionId, '/code/oven');
    transcript.say('user', request);
    await t.client(BARE).call('hooks.transcript', { ...transcript.session, ended: true });
    await t.advance(MINUTE);
  }
  await mark(t, selectBlocks(t.ctx, `text = 'Book the clinic'`)[0].threadId);
  expect(await t.client(BARE).call('hooks.start', { sessionId: 'c' })).toContain('Fix the timer');
});

describe('a proposal that has words from a private memory which it does not cite', () => {
  const SAID = 'I walk every morning.';
  const writers = {
    'a chat': (text) => (request) =>
      lastTurnOf(request).endsWith(SAID) ? [toolCall('propose_memory', { text, quote: SAID })] : 'Noted.',
    'the extractor': (text) => (request) =>
      request.purpose === 'chat' ? 'Good.' : consolidationReply(request, { memories: [{ text, quote: SAID }] }),
  };

  async function approved(writer, text) {
    const t = testEngine({ model: scriptedModel(writers[writer](text)), settings: { review: 'manual' } });
    const lender = await t.call('memory.remember', { text: 'The user has lupus.', private: true });
    await t.call('chat.ask', { threadId: 'new', text: SAID });
    await t.call('consolidation.run', {});
    const [{ id }] = (await t.call('proposals.list', {})).proposals;
    await t.call('proposals.approve', { id });
    return { t, lender };
  }

  test.each(Object.keys(writers))('is private while that memory is, when %s writes it', async (writer) => {
    const { t, lender } = await approved(writer, 'The user walks every morning, for lupus.');
    expect([await clientHas(t, 'lupus'), await clientHas(t, 'walks')]).toEqual([false, false]);
    await mark(t, lender.id, false);
    expect(await clientHas(t, 'for lupus')).toBe(true);
  });

  test.each(Object.keys(writers))('is told from one that only had it in view, when %s writes it', async (writer) => {
    const { t } = await approved(writer, 'The user has a walk every morning.');
    expect([await clientHas(t, 'lupus'), await clientHas(t, 'has a walk')]).toEqual([false, true]);
  });
});

test("a model's reason for a proposal or an edge reaches no client once anything is private", async () => {
  const t = testEngine();
  const [fromId, toId] = await Promise.all(
    ['Walks daily.', 'Avoids the sun.'].map(async (text) => (await t.call('memory.remember', { text })).id),
  );
  const change = { kind: 'link', fromId, toId, type: 'related' } as const;
  propose(t.ctx, { change, origin: 'dream', madeBy: 'a model', reason: 'Both are for lupus.' });
  const { call } = t.client(BARE);
  const replies = async () => [await call('proposals.list', {}), await call('memory.inspect', { id: fromId })];
  const tell = async () => (await replies()).map((reply) => JSON.stringify(reply).includes('lupus'));
  expect(await tell()).toEqual([true, true]);
  await t.call('memory.remember', { text: 'Has lupus.', private: true });
  expect(await tell()).toEqual([false, false]);
});
