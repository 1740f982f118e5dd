import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Change, draftOf } from '#shared/proposal.ts';
import { testEngine } from '../../testing/engine.ts';
import { candidate, creating, queued, replacing } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { selectBlocks, sqlOn } from '../../testing/sql.ts';
import { getBlock, THE_USER } from '../data/index.ts';
import { stateOf } from '../memory/index.ts';
import { draftFrom } from './drafts.ts';
import { getProposal } from './proposals.ts';
import { linkProposals, propose } from './propose.ts';

function believed(t: Rig) {
  return selectBlocks(t.ctx, `tier = 'ltm' AND status = 'active' ORDER BY seq`).map((block) => block.text);
}

async function remember(t: Rig, text: string) {
  return (await t.call('memory.remember', { text })).id;
}

test('a proposal changes nothing until it is approved, and is then stored as edited, with its source', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('I am vegetarian.'));
  expect(believed(t)).toEqual([]);
  const { blockIds } = await t.call('proposals.approve', { id, edit: { text: 'I am vegetarian, but I eat fish.' } });
  expect(believed(t)).toEqual(['I am vegetarian, but I eat fish.']);
  const trace = await t.call('memory.trace', { id: blockIds[0] ?? '' });
  expect(trace.sources).toMatchObject([{ level: 'message', quote: 'I am vegetarian.' }]);
});

test('neither the agent nor an outside client can call for a verdict', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('I keep bees.'));
  for (const caller of ['agent', 'client'] as const) {
    await expect(t.client(caller).call('proposals.approve', { id })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(
      t.client(caller).call('proposals.decideMany', { ids: [id], decision: 'approve' }),
    ).rejects.toMatchObject({ code: 'forbidden' });
  }
});

test('two verdicts on one proposal, from two processes, apply once', async () => {
  const t = testEngine();
  const other = testEngine({ home: t.home });
  const id = queued(t.ctx, creating('I keep bees.'));
  const results = await Promise.allSettled([t, other].map((host) => host.call('proposals.approve', { id })));
  expect(results.map((result) => result.status)).toEqual(['fulfilled', 'rejected']);
  expect(believed(other)).toEqual(['I keep bees.']);
});

test('a proposal whose target has changed overwrites nothing, until it is brought up to date', async () => {
  const t = testEngine();
  const monday = await remember(t, 'Rehearsal is on Mondays.');
  const friday = queued(t.ctx, replacing(monday, 'Rehearsal is on Fridays.'));
  await t.call('proposals.approve', { id: queued(t.ctx, replacing(monday, 'Rehearsal is on Tuesdays.')) });
  expect(getProposal(t.ctx, THE_USER, friday).stale).toBe(true);
  await expect(t.call('proposals.approve', { id: friday })).rejects.toMatchObject({ code: 'conflict' });

  await t.call('proposals.update', { id: friday });
  expect((await t.call('proposals.show', { id: friday })).targets).toMatchObject([
    { text: 'Rehearsal is on Tuesdays.' },
  ]);
  await t.call('proposals.approve', { id: friday });
  expect(believed(t)).toEqual(['Rehearsal is on Fridays.']);
});

test('a split survives a restart, and makes a memory of each part', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('I play cello and keep bees.'));
  await t.call('proposals.edit', {
    id,
    drafts: [draftOf({ text: 'I play cello.' }), draftOf({ text: 'I keep bees.' })],
  });
  t.crash();
  const again = testEngine({ home: t.home });
  await again.call('proposals.approve', { id });
  expect(believed(again)).toEqual(['I play cello.', 'I keep bees.']);
});

test('merging into a memory rewords that one, and the history shows before and after', async () => {
  const t = testEngine();
  const targetId = await remember(t, 'I keep bees.');
  const id = queued(t.ctx, creating('I have two hives.'));
  await t.call('proposals.mergeInto', { id, targetId });
  expect((await t.call('proposals.approve', { id })).blockIds).toEqual([targetId]);
  expect((await t.call('proposals.history', {}))[0]).toMatchObject({
    verdict: { by: 'user', decision: 'approve' },
    before: ['I keep bees.'],
    after: ['I keep bees. I have two hives.'],
  });
  await t.call('proposals.undo', { id });
  await t.call('proposals.edit', { id, drafts: null });
  await t.call('proposals.approve', { id });
  expect(believed(t)).toEqual(['I keep bees.', 'I have two hives.']);
});

test.each([
  ['older', 'newer'],
  ['newer', 'older'],
] as const)('of two linked proposals the newer fact wins when the %s is approved first', async (...order) => {
  const t = testEngine();
  const ids = {
    older: queued(t.ctx, creating('Rehearsal is on Mondays.')),
    newer: queued(t.ctx, creating('Rehearsal is on Fridays.')),
  };
  linkProposals(t.ctx, ids.newer, ids.older, 'supersedes', null);
  for (const which of order) await t.call('proposals.approve', { id: ids[which] });
  expect(believed(t)).toEqual(['Rehearsal is on Fridays.']);
  expect((await t.call('proposals.undoMany', { ids: Object.values(ids) })).failed).toEqual([]);
  expect(believed(t)).toEqual([]);
});

test('one that cannot be approved does not hold up the rest, and leaves nothing behind', async () => {
  const t = testEngine({ settings: { coreTokens: 50 } });
  const ids = [
    creating('I keep bees.'),
    creating('Too long. '.repeat(40), { level: 'core' }),
    creating('I play cello.'),
  ].map((change) => queued(t.ctx, change));
  const { failed } = await t.call('proposals.decideMany', { ids, decision: 'approve' });
  expect(failed).toMatchObject([{ id: ids[1], code: 'conflict' }]);
  expect(believed(t)).toEqual(['I keep bees.', 'I play cello.']);
  expect(await t.call('proposals.ids', {})).toEqual([ids[1]]);
});

test('changes that make no sense are refused', async () => {
  const t = testEngine();
  const id = await remember(t, 'I keep bees.');
  const refused = { code: 'invalid-input' };
  await expect(t.call('memory.link', { fromId: id, toId: id, type: 'related' })).rejects.toMatchObject(refused);
  await expect(t.call('memory.merge', { ids: [id, id], text: 'Bees.' })).rejects.toMatchObject(refused);
  await expect(t.call('memory.edit', { id, validFrom: 2, validUntil: 1 })).rejects.toMatchObject(refused);
  expect(await remember(t, 'I keep bees.')).toBe(id);
});

test('a secret that the user types is masked, and they are told', async () => {
  const t = testEngine();
  const text = `The token is ghp_${'aB3dE6gH9'.repeat(4)}.`;
  await remember(t, text);
  await t.call('proposals.approve', { id: queued(t.ctx, creating('I have a token.')), edit: { text } });
  expect(believed(t).join()).not.toContain('aB3dE6gH9');
  expect(t.events.filter((event) => event.type === 'notice')).toHaveLength(2);
});

function longTerm(t: Rig) {
  const kept = `level != 'message' AND status != 'retracted'`;
  return {
    blocks: selectBlocks(t.ctx, `${kept} ORDER BY seq`).map((block) => ({
      id: block.id,
      believedUntil: block.tier === 'ltm' ? block.believedUntil : null,
      ...stateOf(block),
    })),
    edges: sqlOn(t.ctx).all(`SELECT fromId, toId, type FROM edge WHERE state = 'approved' ORDER BY id`),
    sources: sqlOn(t.ctx).all('SELECT * FROM source ORDER BY rowid'),
  };
}

const KINDS = ['create', 'correct', 'replace', 'merge', 'promote', 'demote', 'prune', 'link', 'outdate'] as const;
const ACTIONS = ['approve', 'approve', 'split', 'merge-into', 'reject', 'leave', 'undo-any'] as const;

test('after any sequence of verdicts and their undoing, long-term memory is as it was', async () => {
  const t = testEngine();
  for (const text of ['I keep bees.', 'I play cello.', 'I live in Leeds.']) await remember(t, text);
  await t.call('memory.observe', { text: 'The build is slow.' });
  const before = longTerm(t);
  let made = 0;
  let approved = 0;

  function changeOf(kind: (typeof KINDS)[number], targetId: string, otherId: string): Change {
    const draft = draftOf({ text: `Fact ${++made}.` });
    if (kind === 'create') return { kind, draft };
    if (kind === 'correct' || kind === 'replace')
      return { kind: 'revise', targetId, draft, supersedes: kind === 'replace' };
    if (kind === 'merge') return { kind, targetIds: [...new Set([targetId, otherId])], draft };
    if (kind === 'promote')
      return { kind, targetId, draft: { ...draftFrom(getBlock(t.ctx, THE_USER, targetId)), level: 'core' } };
    if (kind === 'outdate') return { kind: 'link', fromId: targetId, toId: otherId, type: 'supersedes' };
    return kind === 'link' ? { kind, fromId: targetId, toId: otherId, type: 'supports' } : { kind, targetId };
  }

  const step = fc.tuple(fc.constantFrom(...KINDS), fc.constantFrom(...ACTIONS), fc.nat(), fc.nat());
  const property = fc.property(fc.array(step, { minLength: 4, maxLength: 14 }), async (steps) => {
    const mark = sqlOn(t.ctx).number('SELECT max(seq) FROM verdict');
    const standing = () =>
      sqlOn(t.ctx).column<string>(
        `SELECT id FROM verdict WHERE seq > ? AND decision != 'undo' AND undoneBy IS NULL`,
        mark,
      );
    for (const [kind, action, first, second] of steps) {
      const blocks = selectBlocks(t.ctx, `level != 'message' AND status = 'active'`);
      const [target, other] = [first, second].map((pick) => blocks[pick % blocks.length]);
      if (!target || !other) break;
      const proposed = propose(t.ctx, candidate(t.ctx, changeOf(kind, target.id, other.id)));
      if (proposed.outcome !== 'proposed' && proposed.outcome !== 'pending') continue;
      const { id } = proposed;
      if (action === 'split' && kind === 'create')
        await t.call('proposals.edit', {
          id,
          drafts: [`Part ${++made}.`, `Part ${++made}.`].map((text) => draftOf({ text })),
        });
      if (action === 'merge-into' && kind === 'create' && other.tier === 'ltm')
        await t.call('proposals.mergeInto', { id, targetId: other.id });
      if (action === 'undo-any')
        await t.call('proposals.undoMany', { ids: [standing()[first % standing().length] ?? id] });
      else if (action === 'reject') await t.call('proposals.reject', { id });
      else if (action !== 'leave')
        approved += (await t.call('proposals.decideMany', { ids: [id], decision: 'approve' })).verdictIds.length;
    }
    if (standing().length > 0) expect((await t.call('proposals.undoMany', { ids: standing() })).failed).toEqual([]);
    expect(longTerm(t)).toEqual(before);
  });
  await fc.assert(property, { seed: 5, numRuns: 60, endOnFailure: true });
  expect(approved).toBeGreaterThan(100);
});
