import { describe, expect, test } from 'vitest';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued, replacing } from '../../testing/proposals.ts';
import { RIG_START } from '../../testing/rig.ts';
import { promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { propose } from '../review/index.ts';

const open = () => testEngine({ lifetime: 'short', settings: { capture: 'manual' } });

async function say(t, text, calls = [], threadId = 'new') {
  const steps = [...calls.map((call) => [call]), 'Noted.'];
  const model = (t.models.model = scriptedModel(() => steps.shift()));
  const asked = await t.call('chat.ask', { text, threadId });
  const request = model.requests.at(-1);
  return { ...asked, prompt: `${request.system}\n${promptOf(request)}` };
}

/** A prompt without what it marks as not to be believed. */
const givenAsTrue = ({ prompt }) =>
  prompt.replace(/<outdated .*?<\/outdated>|<memory [^>]*outdated=.*?<\/memory>/g, '');
const approved = async (t, id, edit) => (await t.call('proposals.approve', { id, edit })).blockIds[0];
const standing = async (t) => (await t.call('memory.standing', {})).text;
const pending = async (t) => (await t.call('proposals.list', {})).proposals;
const heldAt = async (t, cue, asOf) =>
  (await t.call('recall.search', { cue, tier: 'ltm', asOf })).hits.map((hit) => hit.preview);

async function derive(t, text, sourceIds, level = 'core') {
  const blocks = await Promise.all(sourceIds.map(async (id) => (await t.call('memory.inspect', { id })).block));
  const sources = blocks.map((block) => ({ blockId: block.id, quote: block.text }));
  const change = creating(text, { level });
  return approved(t, propose(t.ctx, { change, sources, origin: 'background', madeBy: 'scripted' }).id);
}

describe('the message behind a claim', () => {
  const FATES = {
    rejected: (t, id) => t.call('proposals.reject', { id }),
    'edited as it is approved': (t, id) => approved(t, id, { text: 'Ana is my cousin' }),
    edited: async (t, id) => t.call('memory.edit', { id: await approved(t, id), text: 'Ana is my cousin' }),
    pruned: async (t, id) => t.call('memory.prune', { id: await approved(t, id) }),
    replaced: async (t, id) => approved(t, queued(t.ctx, replacing(await approved(t, id), 'Ana is my cousin'))),
    async 'merged, and then edited'(t, id) {
      const ids = [await approved(t, id), (await t.call('memory.remember', { text: 'Ana sings' })).id];
      const merged = await t.call('memory.merge', { ids, text: 'Ana, a sister, sings' });
      await t.call('memory.edit', { id: merged.id, text: 'Ana, a cousin, sings' });
    },
  };

  test.each(Object.keys(FATES))('that was %s has that claim marked, and no more, by every route', async (fate) => {
    const t = open();
    const claim = toolCall('propose_memory', { text: 'Ana is my sister', quote: 'Ana is my sister' });
    const first = await say(t, 'Remember that Ana is my sister. We row on Sundays.', [claim]);
    await FATES[fate](t, first.proposals[0]);
    const looking = [{ cue: 'Ana' }, {}, { around: first.messageId }].map((input) => toolCall('recall', input));
    for (const threadId of ['new', first.threadId]) {
      const asked = await say(t, 'Who is Ana?', [...looking, toolCall('inspect', { id: first.messageId })], threadId);
      expect(asked.prompt).toContain('Ana is my sister</outdated>. We row on Sundays.');
      expect(givenAsTrue(asked)).not.toContain('sister');
    }
  });

  test('is unmarked while its memory holds, and an answer that cited a corrected memory has that sentence marked', async () => {
    const t = open();
    const id = await approved(t, queued(t.ctx, creating('Ana is my sister')));
    t.models.model = scriptedModel(() => `Ana rows well. She is your sister [[${id}]].`);
    await t.call('chat.ask', { text: 'Tell me', threadId: 'new' });
    expect((await t.call('recall.context', { cue: 'Ana' })).text).not.toContain('outdated');
    t.skip(DAY);
    await t.call('memory.edit', { id, text: 'Ana is my cousin' });
    expect((await t.call('recall.context', { cue: 'Ana rows' })).text).toMatch(
      /rows well. <outdated [^>]*>She is your sister</,
    );
  });
});

describe('a correction in a chat', () => {
  test.each([
    ['mistake', 'Lives in Bergen', ['Lives in Bergen'], ['Lives in Bergen']],
    ['change', 'Lives in Bergen', ['Lives in Oslo'], ['Lives in Bergen']],
    ['mistake', undefined, [], []],
    ['change', undefined, ['Lives in Oslo'], []],
  ])('of a %s, to %s, waits for the user, and then the past holds %j', async (was, text, past, present) => {
    const t = open();
    const { id } = await t.call('memory.remember', { text: 'Lives in Oslo' });
    t.skip(30 * DAY);
    const { proposals } = await say(t, 'No, not there', [
      toolCall('correct_memory', { id, was, text, quote: 'not there' }),
    ]);
    expect(await standing(t)).toContain('Oslo');
    await approved(t, proposals[0]);
    expect(await standing(t)).not.toContain('Oslo');
    expect(await heldAt(t, 'lives', RIG_START + DAY)).toEqual(past);
    expect(await heldAt(t, 'lives', RIG_START + 31 * DAY)).toEqual(present);
  });

  test('reaches a claim that awaits review, and one that is only in a message', async () => {
    const t = open();
    const id = queued(t.ctx, creating('Ana is my sister'));
    const [said] = pastConversation(t.ctx, ['Ana lives in Oslo, and rows.']).messages;
    await say(t, 'No: a cousin, in Bergen', [
      toolCall('correct_memory', { id, was: 'mistake', text: 'Ana is my cousin', quote: 'a cousin' }),
      toolCall('correct_memory', {
        id: said.id,
        was: 'change',
        text: 'Ana lives in Bergen',
        quote: 'in Bergen',
        wrong: 'lives in Oslo',
      }),
    ]);
    expect((await pending(t)).map(({ text }) => text)).toEqual(['Ana is my cousin', 'Ana lives in Bergen']);
    const given = givenAsTrue(await say(t, 'Who is Ana?'));
    expect(given).toContain('and rows');
    expect(given).not.toMatch(/sister|Oslo/);
  });

  test("needs the user's own words, and cannot reach another project", async () => {
    const t = open();
    const own = await t.call('memory.remember', { text: 'Lives in Oslo' });
    const other = await t.call('memory.remember', { text: 'Ships on Fridays', scope: 'Shop' });
    const { id } = await t.call('conversations.create', { scope: 'Garden' });
    const calls = [
      toolCall('correct_memory', { id: own.id, was: 'mistake', quote: 'I never lived there' }),
      toolCall('correct_memory', { id: other.id, was: 'mistake', quote: 'Hello' }),
      toolCall('forget', { ids: [other.id] }),
    ];
    expect(await say(t, 'Hello', calls, id)).toMatchObject({ proposals: [], toForget: null });
  });
});

describe('a request to forget', () => {
  test('offers a preview, destroys nothing, and goes itself when the user confirms', async () => {
    const t = open();
    const [said] = pastConversation(t.ctx, ['The clinic found a murmur']).messages;
    const asked = await say(t, 'Forget what I said about the clinic', [toolCall('forget', { ids: [said.id] })]);
    expect(asked.toForget).toEqual({ kind: 'blocks', ids: [said.id, asked.messageId] });
    expect((await t.call('recall.search', { cue: 'murmur' })).hits).toHaveLength(1);
    await t.call('forget.apply', { target: asked.toForget });
    expect((await t.call('recall.search', { cue: 'clinic' })).hits).toEqual([]);
  });

  test.each([
    ['Forget what I said about the clinic.', 'clinic'],
    ['please forget everything I told you about Dr Holt', 'Dr Holt'],
    ['Forget about it', undefined],
  ])('with no model, "%s" offers %s', async (text, phrase) => {
    expect((await open().call('chat.ask', { text, threadId: 'new' })).toForget?.text).toBe(phrase);
  });
});

describe('what was derived from a corrected memory', () => {
  async function family() {
    const t = open();
    const ana = (await t.call('memory.remember', { text: 'Ana is my sister' })).id;
    const rows = (await t.call('memory.remember', { text: 'Rows with Ana' })).id;
    const core = await derive(t, 'Rows on Sundays with a sister, Ana.', [ana, rows]);
    return { t, ana, core };
  }

  test('is no longer given as true, and its revision is offered at once', async () => {
    const { t, ana, core } = await family();
    const { verdictId } = await t.call('memory.edit', { id: ana, text: 'Ana is my cousin' });
    expect(givenAsTrue(await say(t, 'Who do I row with on Sundays?'))).not.toMatch(/with a sister/);
    const [offer] = await t.call('memory.revisions', { verdictId });
    expect(offer.change).toMatchObject({
      targetId: core,
      supersedes: false,
      draft: { text: 'Rows on Sundays with a cousin, Ana.', level: 'core' },
    });
    expect(t.events).toContainEqual(
      expect.objectContaining({ type: 'notice', body: expect.stringContaining(offer.id) }),
    );
    await approved(t, offer.id);
    expect(await standing(t)).toContain('with a cousin');
    expect(await t.call('memory.revisions', { blockId: ana })).toEqual([]);
  });

  test.each([
    ['replaced', (t, id) => approved(t, queued(t.ctx, replacing(id, 'Ana is my stepsister'))), 'revise'],
    ['pruned', (t, id) => t.call('memory.prune', { id }), 'prune'],
    [
      'retracted',
      async (t, id) => t.call('proposals.undo', { id: (await t.call('memory.inspect', { id })).block.verdictId }),
      'prune',
    ],
  ])('is in doubt, at any remove, when that is %s, until the user says that it holds', async (_, correct, kind) => {
    const { t, ana, core } = await family();
    await derive(t, 'Family matters most', [core], 'knowledge');
    await correct(t, ana);
    expect(await standing(t)).not.toMatch(/Sundays|Family/);
    const offers = await pending(t);
    expect(offers.map((offer) => offer.kind)).toEqual([kind, 'prune']);
    await t.call('proposals.reject', { id: offers[1].id });
    expect(await standing(t)).toMatch(/Family/);
    expect(await standing(t)).not.toMatch(/Sundays/);
  });

  test('follows each further edit, and each undoing', async () => {
    const { t, ana } = await family();
    const first = await t.call('memory.edit', { id: ana, text: 'Ana is my cousin' });
    const second = await t.call('memory.edit', { id: ana, text: 'Ana is my niece' });
    expect(await pending(t)).toMatchObject([{ text: 'Rows on Sundays with a niece, Ana.' }]);
    await t.call('proposals.undo', { id: second.verdictId });
    expect(await pending(t)).toMatchObject([{ text: 'Rows on Sundays with a cousin, Ana.' }]);
    await t.call('proposals.undo', { id: first.verdictId });
    expect(await pending(t)).toEqual([]);
    expect(await standing(t)).toContain('with a sister');
  });

  test('is left alone by a change that corrects nothing, and is still reached after a merge', async () => {
    const { t, ana } = await family();
    await t.call('memory.edit', { id: ana, type: 'preference', text: 'Ana is my sister.' });
    const twin = await t.call('memory.remember', { text: 'I have a sibling' });
    const merged = await t.call('memory.merge', { ids: [ana, twin.id], text: 'My one sibling is my sister Ana' });
    expect(await pending(t)).toEqual([]);
    await t.call('memory.edit', { id: merged.id, text: 'My one sibling is my brother Ana' });
    expect(await pending(t)).toMatchObject([{ text: 'Rows on Sundays with a brother, Ana.' }]);
  });
});

describe('a correction, beside the other features', () => {
  const remember = async (t, text, more = {}) => (await t.call('memory.remember', { text, ...more })).id;

  test('a doubt outlasts the renaming of its project', async () => {
    const t = open();
    const id = await remember(t, 'We deploy on Monday', { scope: 'oven' });
    const change = creating('Release work happens on Monday mornings', { scope: 'oven' });
    const sources = [{ blockId: id, quote: 'We deploy on Monday' }];
    await approved(t, propose(t.ctx, { change, sources, origin: 'background', madeBy: 'scripted' }).id);
    await t.call('memory.edit', { id, text: 'We deploy on Friday' });
    await t.call('projects.rename', { from: 'oven', to: 'kiln' });
    const { text } = await t.call('memory.standing', { scope: 'kiln' });
    expect(text).toContain('Friday');
    expect(text).not.toContain('Monday');
  });

  test('a waiting proposal that was drawn from the old words is withdrawn', async () => {
    const t = open();
    const id = await remember(t, 'Ana is my sister');
    const change = creating('Rows with their sister', { level: 'core' });
    propose(t.ctx, {
      change,
      sources: [{ blockId: id, quote: 'my sister' }],
      origin: 'background',
      madeBy: 'scripted',
    });
    expect(await pending(t)).toHaveLength(1);
    await t.call('memory.edit', { id, text: 'Ana is my cousin' });
    expect(await pending(t)).toEqual([]);
  });

  test('an end that is added later is offered for what was derived', async () => {
    const t = open();
    const id = await remember(t, 'I take antibiotics');
    await derive(t, 'Takes antibiotics and sings', [id]);
    const validUntil = RIG_START + 2 * DAY;
    await t.call('memory.edit', { id, validUntil });
    expect(await pending(t)).toMatchObject([{ change: { kind: 'revise', draft: { validUntil } } }]);
  });

  test('the old fact holds until a change that is dated ahead', async () => {
    const t = open();
    const id = await remember(t, 'I live in Porto');
    const change = replacing(id, 'I live in Berlin');
    change.draft.validFrom = RIG_START + 30 * DAY;
    await approved(t, queued(t.ctx, change));
    expect(await standing(t)).toContain('Porto');
    t.skip(31 * DAY);
    expect(await standing(t)).not.toContain('Porto');
  });

  test('"that was never true" reaches the next chat before it is approved', async () => {
    const t = open();
    const id = await remember(t, 'I keep bees');
    await say(t, 'I never kept bees', [toolCall('correct_memory', { id, was: 'mistake', quote: 'I never kept bees' })]);
    expect((await say(t, 'Any hobbies?')).prompt).toMatch(new RegExp(`<unconfirmed [^>]*replaces="${id}"`));
  });

  test('rejecting a correction puts the first claim back in the queue, and a search marks what was rejected', async () => {
    const t = open();
    const claim = toolCall('propose_memory', { text: 'Ana is my sister', quote: 'Ana is my sister' });
    const [id] = (await say(t, 'Remember that Ana is my sister', [claim])).proposals;
    const correction = toolCall('correct_memory', { id, was: 'mistake', text: 'Ana is my cousin', quote: 'cousin' });
    await t.call('proposals.reject', { id: (await say(t, 'No, cousin', [correction])).proposals[0] });
    expect(await pending(t)).toMatchObject([{ id }]);
    await t.call('proposals.reject', { id });
    expect((await t.call('recall.search', { cue: 'sister', level: 'message' })).hits[0].outdated).toEqual([
      { why: 'rejected by the user', quote: 'Ana is my sister' },
    ]);
  });
});
