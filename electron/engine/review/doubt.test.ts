import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply, type Plan } from '../../testing/consolidator.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued } from '../../testing/proposals.ts';
import { promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { judgedStanding, THE_USER } from '../data/index.ts';
import { advise } from './advice.ts';

const BERLIN = { quote: 'nach Berlin gezogen', text: 'Ist nach Berlin gezogen.' };
const FLYING = 'The user is afraid of flying.';
const REWORDED = { text: 'Flying terrifies the user.', excerpt: 'Planes terrify me.', client: 'editor' };

/** Its wake review accepts everything. */
function setUp(plan: Plan = {}, mayConflict?: boolean) {
  const model = scriptedModel((request) =>
    request.purpose === 'wake-review'
      ? Array.from(promptOf(request).matchAll(/<proposal id="(\w+)"/g), ([, id]) =>
          toolCall('dream_bucket_verdict', { id, verdict: 'accept', reason: 'It was said.', mayConflict }),
        )
      : consolidationReply(request, plan),
  );
  const t = testEngine({ model, settings: { review: 'auto' } });
  const pending = async () => (await t.call('proposals.list', {})).proposals;
  return { t, model, pending };
}

test.each([
  { by: 'the extractor', extracted: true, reviewed: false, left: 1 },
  { by: 'the reviewer', extracted: false, reviewed: true, left: 1 },
  { by: 'nobody', extracted: false, reviewed: false, left: 0 },
  { by: 'nobody, when the reviewer does not say', extracted: false, reviewed: undefined, left: 0 },
])('under auto, a conflict that is seen by $by leaves $left to the user', async ({ extracted, reviewed, left }) => {
  const { t, model, pending } = setUp({ memories: [{ ...BERLIN, mayConflict: extracted }] }, reviewed);
  await t.call('memory.remember', { text: 'Home is Leeds.' });
  pastConversation(t.ctx, ['Wir sind nach Berlin gezogen.']);
  await t.call('consolidation.run', {});
  await t.call('dream.review', {});
  expect(await pending()).toHaveLength(left);
  expect(promptOf(model.requests.at(-1))).toContain('Home is Leeds.');
});

test('a claim that no model has compared with the user’s memories is left to them', async () => {
  const { t, pending } = setUp();
  await t.call('memory.remember', { text: 'Home is Leeds.' });
  await t.call('clients.propose', { ...REWORDED, text: BERLIN.text });
  await t.call('dream.review', {});
  expect(await pending()).toMatchObject([{ advice: { decision: 'leave' } }]);
});

test('advice does not apply once the user has approved something else on its subject', async () => {
  const t = testEngine();
  for (const text of ['Die Chorprobe findet montags statt.', 'Keeps bees.'])
    advise(t.ctx, queued(t.ctx, creating(text), { mayConflict: false }), { decision: 'approve', reason: 'Said.' });
  await t.call('proposals.seen', {});
  await t.call('memory.remember', { text: 'Chorprobe: freitags.' });
  await t.advance(DAY);
  expect((await t.call('proposals.list', {})).proposals).toMatchObject([{ text: expect.stringContaining('montags') }]);
});

test('what the extractor took for standing stays so when it is approved and reworded', async () => {
  const gluten = { quote: 'Gluten macht mich krank', text: 'Verträgt kein Gluten.', standing: true };
  const { t, pending } = setUp({ memories: [gluten, BERLIN] });
  pastConversation(t.ctx, ['Gluten macht mich krank. Wir sind nach Berlin gezogen.']);
  await t.call('consolidation.run', {});
  const ids = [];
  for (const { id } of await pending()) ids.push(...(await t.call('proposals.approve', { id })).blockIds);
  await t.call('memory.edit', { id: ids[0], text: 'Hat Zöliakie.' });
  expect(judgedStanding(t.ctx, THE_USER)).toEqual([ids[0]]);
});

async function afterRejecting() {
  const made = setUp({ rewordings: [{ new: 'terrifies', rejected: 'afraid' }] });
  const id = queued(made.t.ctx, creating(FLYING));
  await made.t.call('proposals.reject', { id, reason: 'A joke.' });
  return { ...made, id };
}

test('a model holds back a client’s rewording of a rejection, and lets another fact through', async () => {
  const { t, id } = await afterRejecting();
  expect(await t.call('clients.propose', REWORDED)).toEqual({ outcome: 'rejected-before', id });
  expect((await t.call('clients.propose', { ...REWORDED, text: 'The user is afraid of moths.' })).outcome).toBe(
    'proposed',
  );
});

test.each(['none', 'one that fails'])(
  'with %s for a model, the rejection shows beside the rewording alone',
  async (which) => {
    const { t, id, model } = await afterRejecting();
    if (which === 'none') t.models.model = null;
    model.script = () => Promise.reject(new ReverieError('overloaded', 'Busy.'));
    const beside = async (text: string) =>
      (await t.call('proposals.show', { id: (await t.call('clients.propose', { ...REWORDED, text })).id })).rejections;
    expect(await beside(REWORDED.text)).toMatchObject([{ id, text: FLYING, reason: 'A joke.' }]);
    expect(await beside('The user keeps bees.')).toEqual([]);
  },
);

test('a rejection is not shown beside a proposal that shares only the name of whom it is about', async () => {
  const t = testEngine();
  const proposed = async (text) => (await t.call('clients.propose', { ...REWORDED, text })).id;
  await t.call('proposals.reject', { id: await proposed('Ana plans to get an allotment.') });
  const beside = async (text) => (await t.call('proposals.show', { id: await proposed(text) })).rejections;
  expect(await beside('Ana always wants a hotel with a desk.')).toEqual([]);
  expect(await beside('Ana is on the waiting list for an allotment.')).toHaveLength(1);
});

test('an imported rewording is withdrawn once the user lets a model read the import, and not before', async () => {
  const { t, model, pending } = await afterRejecting();
  const paths = [REWORDED.text, 'The user keeps bees.'].map((text, index) => {
    const path = join(t.home, `note${index}.md`);
    writeFileSync(path, text);
    return path;
  });
  const { id: importId } = await t.call('imports.run', { paths });
  await t.call('consolidation.run', {});
  expect(model.requests.map(promptOf).join()).not.toContain('terrifies');
  expect(await pending()).toHaveLength(2);
  await t.call('consolidation.choose', { importId, choice: 'all' });
  await t.call('consolidation.run', {});
  expect(await pending()).toMatchObject([{ text: expect.stringContaining('bees') }]);
});
