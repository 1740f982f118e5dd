import { expect, test } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { DAY } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { candidate, creating, queued, replacing } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { getBlock, THE_USER } from '../data/index.ts';
import { advise } from './advice.ts';
import { getProposal } from './proposals.ts';
import { amend, linkProposals } from './propose.ts';

const APPROVE = { decision: 'approve', reason: 'The source says so.' } as const;
const read = (t: Rig, id: string) => getProposal(t.ctx, THE_USER, id);
const edit = (t: Rig, id: string, text: string) => t.call('proposals.edit', { id, drafts: [draftOf({ text })] });

test('every call on a proposal that has changed since it was seen is refused, with both wordings', async () => {
  const t = testEngine({ model: scriptedModel(() => Promise.reject(new Error('It is not to be asked.'))) });
  const { id: targetId } = await t.call('memory.remember', { text: 'I sell honey.' });
  const id = queued(t.ctx, creating('I keep bees.'));
  const seen = read(t, id).version;
  const edited = await edit(t, id, 'I keep wasps.');
  const refusal = { code: 'conflict', message: expect.stringMatching(/You saw: I keep bees[^]*now: I keep wasps/) };
  for (const call of [
    () => t.call('proposals.approve', { id, seen }),
    () => t.call('proposals.approve', { id, seen, edit: { text: 'I keep hives.' } }),
    () => t.call('proposals.reject', { id, seen }),
    () => t.call('proposals.edit', { id, seen, drafts: null }),
    () => t.call('proposals.mergeInto', { id, seen, targetId }),
    () => t.call('proposals.rewrite', { id, seen, instruction: 'shorter' }),
  ])
    await expect(call()).rejects.toMatchObject(refusal);
  const other = queued(t.ctx, creating('I play cello.'));
  const versions = { [id]: seen, [other]: read(t, other).version };
  expect(await t.call('proposals.decideMany', { ids: [id, other], decision: 'approve', seen: versions })).toMatchObject(
    { verdictIds: { length: 1 }, failed: [{ id, ...refusal }] },
  );
  expect(read(t, id)).toEqual(edited);
  await t.call('proposals.edit', { id, drafts: null });
  expect((await t.call('proposals.approve', { id, seen })).text).toBe('I keep bees.');
});

test('the version covers what a proposal would replace, and a bulk verdict does not outdate itself', async () => {
  const t = testEngine();
  const { id: monday } = await t.call('memory.remember', { text: 'Rehearsal is on Mondays.' });
  const id = queued(t.ctx, replacing(monday, 'Rehearsal is on Fridays.'));
  const seen = read(t, id).version;
  await t.call('memory.edit', { id: monday, text: 'Rehearsal and supper are on Mondays.' });
  await t.call('proposals.update', { id });
  await expect(t.call('proposals.approve', { id, seen })).rejects.toMatchObject({ code: 'conflict' });

  const { id: cello } = await t.call('memory.remember', { text: 'I play cello.' });
  const ids = [
    queued(t.ctx, { kind: 'revise', targetId: cello, supersedes: false, draft: draftOf({ text: 'I play it well.' }) }),
    queued(t.ctx, { kind: 'link', fromId: cello, toId: monday, type: 'related' }),
  ];
  const versions = Object.fromEntries(ids.map((one) => [one, read(t, one).version]));
  expect((await t.call('proposals.decideMany', { ids, decision: 'approve', seen: versions })).failed).toEqual([]);
});

test.each(['edited', 'approved'])('a rewrite that ends after the proposal was %s changes nothing', async (what) => {
  const model = scriptedModel(async () => {
    await (what === 'edited' ? edit(t, id, 'I keep bees!') : t.call('proposals.approve', { id }));
    return JSON.stringify({ memories: [{ text: 'Keeps wasps.', type: 'fact' }] });
  });
  const t = testEngine({ model });
  const id = queued(t.ctx, creating('I keep bees.'));
  await expect(t.call('proposals.rewrite', { id, instruction: 'shorter' })).rejects.toMatchObject({ code: 'conflict' });
  expect(read(t, id).text).toMatch(/^I keep bees/);
});

test('every change to a memory that has changed since it was seen is refused, until that change is undone', async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'I live in Leeds.' });
  const { id: otherId } = await t.call('memory.remember', { text: 'I rent.' });
  const { verdictId } = await t.call('memory.edit', { id, text: 'I live in York.', seen: 1 });
  const refusal = /You saw: I live in Leeds[^]*now: I live in York/;
  for (const name of ['memory.edit', 'memory.promote', 'memory.demote', 'memory.prune'] as const)
    await expect(t.call(name, { id, seen: 1 })).rejects.toThrow(refusal);
  await expect(t.call('memory.merge', { ids: [otherId, id], text: 'Both.', seen: { [id]: 1 } })).rejects.toThrow(
    refusal,
  );
  await t.call('proposals.undo', { id: verdictId });
  await t.call('memory.edit', { id, text: 'I live in Hull.', seen: 1 });
  expect(getBlock(t.ctx, THE_USER, id).text).toBe('I live in Hull.');
});

test('advice is neither kept nor offered for words that the agent did not see', async () => {
  const t = testEngine();
  const amended = queued(t.ctx, creating('I keep bees.'));
  const seen = read(t, amended).version;
  const { sources = [] } = candidate(t.ctx, creating('I keep wasps.'));
  amend(t.ctx, amended, { draft: draftOf({ text: 'I keep wasps.' }), sources });
  advise(t.ctx, amended, { ...APPROVE, seen });

  const { id: fromId } = await t.call('memory.remember', { text: 'I play cello.' });
  const { id: toId } = await t.call('memory.remember', { text: 'I rehearse weekly.' });
  const link = queued(t.ctx, { kind: 'link', fromId, toId, type: 'related' });
  expect(advise(t.ctx, link, APPROVE).outcome).toBe('advised');
  await t.call('memory.edit', { id: fromId, text: 'I play chess.' });

  const edited = queued(t.ctx, creating('I row.'));
  advise(t.ctx, edited, { ...APPROVE, edit: { text: 'The user rows.' } });
  await edit(t, edited, 'I row on Sundays.');
  expect(await t.call('proposals.byAgent', {})).toMatchObject([
    { proposal: { text: 'I row on Sundays.' }, advice: { decision: 'leave', edit: null } },
  ]);
});

test('the agent leaves to the user what would move a memory out of its project, however it is linked', () => {
  const t = testEngine({ settings: { review: 'auto' } });
  const older = queued(t.ctx, creating('Builds are slow.', { scope: 'orchard' }));
  const newer = queued(t.ctx, creating('Compiling takes seconds.'));
  linkProposals(t.ctx, newer, older, 'supersedes', null);
  expect(advise(t.ctx, older, APPROVE).outcome).toBe('applied');
  expect(advise(t.ctx, newer, APPROVE)).toEqual({ outcome: 'left', because: 'It changes where a memory holds.' });
});

test('a clock that jumps a year ahead and back archives no note, applies no advice, and holds nothing up', async () => {
  const t = testEngine();
  const { id: faded } = await t.call('memory.observe', { text: 'The kettle leaks.' });
  await t.advance(9 * DAY);
  const { id: note } = await t.call('memory.observe', { text: 'The oven runs hot.' });
  const advised = queued(t.ctx, creating('I keep bees.'));
  const rejected = queued(t.ctx, creating('I play cello.'));
  advise(t.ctx, advised, APPROVE);
  await t.call('proposals.seen', {});

  await t.advance(365 * DAY);
  await t.call('proposals.seen', {});
  await t.call('proposals.reject', { id: rejected });
  await t.advance(-365 * DAY);
  expect([faded, note].map((id) => getBlock(t.ctx, THE_USER, id).status)).toEqual(['archived', 'active']);
  expect(read(t, advised).state).toBe('pending');
  expect(read(t, queued(t.ctx, creating('I play cello.'))).state).toBe('pending');
  await t.call('proposals.seen', {});
  await t.advance(DAY);
  expect(read(t, advised).state).toBe('approved');

  await t.advance(-365 * DAY);
  await t.call('memory.cite', { ids: [note] });
  await t.advance(365 * DAY);
  expect(getBlock(t.ctx, THE_USER, note).status).toBe('active');
});

test('a refusal names a memory or a proposal by its words, and never by its id', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('I keep bees.'));
  const [blockId = ''] = (await t.call('proposals.approve', { id })).blockIds;
  await t.call('memory.promote', { id: blockId });
  const { id: note } = await t.call('memory.observe', { text: 'I keep bees, it seems.' });
  const pending = queued(t.ctx, creating('I keep bees in the garden.'));
  const said = read(t, id).sources[0]?.blockId ?? '';
  for (const call of [
    () => t.call('proposals.reject', { id }),
    () => t.call('proposals.undo', { id }),
    () => t.call('proposals.undo', { id: pending }),
    () => t.call('proposals.mergeInto', { id: pending, targetId: note }),
    () => t.call('memory.promote', { id: blockId }),
    () => t.call('memory.demote', { id: note }),
    () => t.call('memory.edit', { id: said, text: 'No.' }),
  ])
    await expect(call()).rejects.toThrow(/^(?!.*(ltm|stm|prp|vrd)_).*“I keep bees/);
});
