import { expect, test } from 'vitest';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { draftOf } from '#shared/proposal.ts';
import { DAY, HOUR } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued, replacing } from '../../testing/proposals.ts';
import { getBlock, THE_USER } from '../data/index.ts';
import { advise, reviewableByAgent } from './advice.ts';
import { decide } from './gate.ts';
import { getProposal } from './proposals.ts';

const APPROVE = { decision: 'approve', reason: 'The source says so.' } as const;
const BY_AGENT = { decision: 'approve', by: 'agent' } as const;

test('under manual the agent is given nothing, and can decide nothing', () => {
  const t = testEngine({ settings: { review: 'manual' } });
  const id = queued(t.ctx, creating('I keep bees.'));
  expect(reviewableByAgent(t.ctx, 10)).toEqual([]);
  expect(advise(t.ctx, id, APPROVE).outcome).toBe('left');
  expect(() => decide(t.ctx, id, BY_AGENT)).toThrow('manual');
});

test('under assisted, advice applies a day after the user first had the chance, however long they were away', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('I keep bees.'));
  expect(advise(t.ctx, id, { ...APPROVE, edit: { text: 'The user keeps bees.' } }).outcome).toBe('advised');
  expect(reviewableByAgent(t.ctx, 10)).toEqual([]);
  await t.advance(30 * DAY);
  await t.call('proposals.seen', {});
  await t.advance(23 * HOUR);
  await t.call('proposals.seen', {});
  expect(() => decide(t.ctx, id, BY_AGENT)).toThrow('a day');
  expect(await t.call('proposals.byAgent', {})).toMatchObject([
    { applied: false, appliesAt: t.ctx.clock.now() + HOUR },
  ]);
  await t.advance(HOUR);
  expect(getBlock(t.ctx, THE_USER, getProposal(t.ctx, THE_USER, id).blockIds[0] ?? '').text).toBe(
    'The user keeps bees.',
  );
  expect(await t.call('proposals.byAgent', {})).toMatchObject([
    { applied: true, proposal: { text: 'The user keeps bees.' } },
  ]);
});

test('advice does not apply to what the user has begun to edit, nor after a change to manual', async () => {
  const t = testEngine();
  const [edited = '', other = ''] = ['I keep bees.', 'I play cello.'].map((text) => queued(t.ctx, creating(text)));
  advise(t.ctx, edited, APPROVE);
  await t.call('proposals.seen', {});
  await t.call('proposals.edit', { id: edited, drafts: [draftOf({ text: 'I keep two' })] });
  await t.advance(DAY);
  advise(t.ctx, other, APPROVE);
  await t.call('proposals.seen', {});
  t.ctx.settings.set({ review: 'manual' });
  await t.advance(DAY);
  expect(await t.call('proposals.count', {})).toEqual({ pending: 2 });
});

test('core is the agent’s to decide under auto alone, even by way of an edit', () => {
  const t = testEngine();
  const core = queued(t.ctx, creating('My name is Ana.', { level: 'core' }));
  expect(reviewableByAgent(t.ctx, 10)).toEqual([]);
  expect(advise(t.ctx, queued(t.ctx, creating('I keep bees.')), { ...APPROVE, edit: { level: 'core' } }).outcome).toBe(
    'left',
  );
  t.ctx.settings.set({ review: 'auto' });
  expect(advise(t.ctx, core, APPROVE).outcome).toBe('applied');
});

test('even under auto, the gate refuses the agent what is the user’s alone', async () => {
  const t = testEngine({ settings: { review: 'auto' } });
  const { id: monday } = await t.call('memory.remember', { text: 'Rehearsal is on Mondays.' });
  const { id: olives } = await t.call('memory.remember', { text: 'I like olives.' });
  const reserved = [
    queued(t.ctx, creating('I keep bees.'), { origin: 'asked' }),
    queued(t.ctx, creating('I play cello.'), { madeBy: MADE_WITHOUT_MODEL }),
    queued(t.ctx, { kind: 'prune', targetId: olives }),
    queued(t.ctx, { kind: 'demote', targetId: olives }),
    queued(t.ctx, replacing(monday, 'Rehearsal has moved to the weekend.')),
    queued(t.ctx, creating('Die Probe ist freitags.'), { mayConflict: true }),
    queued(t.ctx, { kind: 'link', fromId: monday, toId: olives, type: 'contradicts' }),
  ];
  const open = queued(t.ctx, { kind: 'link', fromId: monday, toId: olives, type: 'related' });
  expect(reviewableByAgent(t.ctx, 20).map((proposal) => proposal.id)).toEqual([open]);
  for (const id of reserved) {
    for (const decision of ['approve', 'reject'] as const)
      expect(() => decide(t.ctx, id, { decision, by: 'agent' })).toThrow('Only the user');
    expect(advise(t.ctx, id, APPROVE).outcome).toBe('left');
  }
  expect(advise(t.ctx, open, APPROVE).outcome).toBe('applied');
});

test('a verdict that the user undid is not applied again', async () => {
  const t = testEngine({ settings: { review: 'auto' } });
  const id = queued(t.ctx, creating('I keep bees.'));
  advise(t.ctx, id, APPROVE);
  await t.call('proposals.undo', { id });
  await t.call('proposals.seen', {});
  await t.advance(2 * DAY);
  expect(advise(t.ctx, id, APPROVE).outcome).toBe('left');
  expect(getProposal(t.ctx, THE_USER, id).state).toBe('pending');
});
