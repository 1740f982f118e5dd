import { expect, test } from 'vitest';
import { type Draft, draftOf } from '#shared/proposal.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued, replacing } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { selectBlocks } from '../../testing/sql.ts';
import { edgesOf, getBlock, THE_USER } from '../data/index.ts';
import { getProposal } from './proposals.ts';
import { linkProposals } from './propose.ts';

const [MONDAY, FRIDAY] = ['Rehearsal is on Mondays.', 'Rehearsal is on Fridays.'];
const believed = (t: Rig) =>
  selectBlocks(t.ctx, `tier = 'ltm' AND status = 'active' ORDER BY seq`).map(({ text }) => text);
const warnings = (t: Rig, id: string) => getProposal(t.ctx, THE_USER, id).warnings.join(' ');
const block = (t: Rig, id: string) => getBlock(t.ctx, THE_USER, id);

async function remember(t: Rig, text: string, fields: Partial<Draft> = {}) {
  return (await t.call('memory.remember', { text, ...fields })).id;
}

async function approve(t: Rig, id: string) {
  return (await t.call('proposals.approve', { id })).blockIds[0] ?? '';
}

function linked(t: Rig, scope: string | null = null) {
  const [older, newer] = [queued(t.ctx, creating(MONDAY)), queued(t.ctx, creating(FRIDAY, { scope }))];
  linkProposals(t.ctx, newer, older, 'supersedes', null);
  return { older, newer };
}

function links(t: Rig, id: string) {
  return edgesOf(t.ctx, THE_USER, id)
    .filter(({ state, type }) => state === 'approved' && type !== 'supersedes')
    .map(({ fromId, type, toId }) => `${block(t, fromId).text} ${type} ${block(t, toId).text}`);
}

/** Each stores Monday's fact, and queues what would replace it with one that holds in `scope`. */
const WAYS: Record<string, (t: Rig, scope: string | null) => Promise<string>> = {
  async replacement(t, scope) {
    const id = queued(t.ctx, replacing(await remember(t, MONDAY), FRIDAY));
    return (await t.call('proposals.edit', { id, drafts: [draftOf({ text: FRIDAY, scope })] })).id;
  },
  async correction(t, scope) {
    const draft = draftOf({ text: FRIDAY, scope });
    return queued(t.ctx, { kind: 'revise', targetId: await remember(t, MONDAY), draft, supersedes: false });
  },
  async merge(t, scope) {
    return queued(t.ctx, {
      kind: 'merge',
      targetIds: [await remember(t, MONDAY)],
      draft: draftOf({ text: FRIDAY, scope }),
    });
  },
  async 'merge into a memory'(t, scope) {
    const id = queued(t.ctx, creating(FRIDAY));
    await t.call('proposals.mergeInto', { id, targetId: await remember(t, MONDAY) });
    return (await t.call('proposals.edit', { id, drafts: [draftOf({ text: FRIDAY, scope })] })).id;
  },
  async 'linked proposal'(t, scope) {
    const { older, newer } = linked(t, scope);
    await approve(t, older);
    return newer;
  },
  async 'linked proposal, after the older memory was itself replaced'(t, scope) {
    const { older, newer } = linked(t, scope);
    await t.call('proposals.approve', { id: older, edit: { text: 'Rehearsal is on Sundays.' } });
    await approve(t, queued(t.ctx, replacing(getProposal(t.ctx, THE_USER, older).blockIds[0] ?? '', MONDAY)));
    return newer;
  },
};

test.each(Object.keys(WAYS))('a %s that is approved, undone and approved again leaves one fact', async (way) => {
  const t = testEngine();
  const id = await WAYS[way](t, null);
  for (let round = 0; round < 2; round++) {
    await approve(t, id);
    expect(believed(t)).toEqual([FRIDAY]);
    await t.call('proposals.undo', { id });
    expect(believed(t)).toEqual([MONDAY]);
  }
});

test.each(Object.keys(WAYS))('a %s for one project says that the global memory stays, and it does', async (way) => {
  const t = testEngine();
  const id = await WAYS[way](t, 'quartet');
  expect(warnings(t, id)).toContain(`only in quartet, so it is kept beside “${MONDAY}”`);
  await approve(t, id);
  expect(believed(t)).toEqual([MONDAY, FRIDAY]);
  await t.call('proposals.undo', { id });
  expect(believed(t)).toEqual([MONDAY]);
});

test.each(['before', 'after'])(
  'a replacement still replaces a memory that is undone, and approved again %s it',
  async (when) => {
    const t = testEngine();
    const older = queued(t.ctx, creating(MONDAY));
    const id = queued(t.ctx, replacing(await approve(t, older), FRIDAY));
    await approve(t, id);
    await t.call('proposals.undoMany', { ids: [older, id] });
    if (when === 'before') await approve(t, older);
    await t.call('proposals.update', { id });
    await approve(t, id);
    if (when === 'after') await approve(t, older);
    expect(believed(t)).toEqual([FRIDAY]);
  },
);

test('a replacement of a replacement that was undone replaces what came back', async () => {
  const t = testEngine();
  const between = queued(t.ctx, replacing(await remember(t, MONDAY), 'Rehearsal is on Tuesdays.'));
  const id = queued(t.ctx, replacing(await approve(t, between), FRIDAY));
  await t.call('proposals.undo', { id: between });
  await t.call('proposals.update', { id });
  await approve(t, id);
  expect(believed(t)).toEqual([FRIDAY]);
});

test('linked proposals each say what becomes of the other, and the older is history however it is stored', async () => {
  const t = testEngine();
  const { older, newer } = linked(t);
  expect(warnings(t, newer)).toBe(`This replaces “${MONDAY}” if that is approved too.`);
  await approve(t, newer);
  await t.call('proposals.mergeInto', { id: older, targetId: await remember(t, 'We rehearse.') });
  expect(warnings(t, older)).toBe(`“${FRIDAY}” is newer, so this is kept only as history.`);
  await approve(t, older);
  expect(believed(t)).toEqual([FRIDAY]);
});

test('a Supersedes link retires its target, undo brings it back, and a project’s fact cannot use one', async () => {
  const t = testEngine();
  const [toId, fromId] = [await remember(t, MONDAY), await remember(t, FRIDAY)];
  const link = { fromId, toId, type: 'supersedes' } as const;
  const id = queued(t.ctx, { kind: 'link', ...link });
  expect(warnings(t, id)).toContain(`“${MONDAY}” stops being current`);
  for (const give of [() => t.call('proposals.approve', { id }), () => t.call('memory.link', link)]) {
    const { verdictId } = await give();
    expect(believed(t)).toEqual([FRIDAY]);
    await expect(t.call('memory.link', { ...link, fromId: toId, toId: fromId })).rejects.toThrow('no longer current');
    await t.call('proposals.undo', { id: verdictId ?? '' });
    expect(believed(t)).toEqual([MONDAY, FRIDAY]);
  }
  await t.call('memory.edit', { id: fromId, scope: 'quartet' });
  await expect(approve(t, id)).rejects.toThrow('holds only in quartet');
  expect(believed(t)).toEqual([MONDAY, FRIDAY]);
});

test('a merge across projects says where it will hold, and nothing is merged twice', async () => {
  const t = testEngine();
  const ids = [await remember(t, 'Uses tabs.', { scope: 'a' }), await remember(t, 'Lints.', { scope: 'b' })];
  const id = queued(t.ctx, { kind: 'merge', targetIds: ids, draft: draftOf({ text: 'Uses tabs, and lints.' }) });
  expect(warnings(t, id)).toMatch(/“Uses tabs\.” holds in a\. This will hold everywhere.*“Lints\.” holds in b/);
  await approve(t, id);
  await expect(t.call('memory.merge', { ids, text: 'Again.' })).rejects.toThrow('already been replaced or merged');
});

test('links, type, dates and project survive a merge, a replacement, and going down to a note and back', async () => {
  const t = testEngine();
  const kept = { type: 'convention', scope: 'orchard', validFrom: 1000 } as const;
  const ids = [
    await remember(t, 'Indents.', { scope: 'orchard' }),
    await remember(t, 'Tabs.', { ...kept, level: 'core' }),
  ];
  const [why, editor] = [await remember(t, 'Why.'), await remember(t, 'Editor.')];
  const link = await t.call('memory.link', { fromId: why, toId: ids[1], type: 'supports' });
  await t.call('memory.link', { fromId: ids[0], toId: ids[1], type: 'related' });
  const waiting = queued(t.ctx, { kind: 'link', fromId: ids[0], toId: editor, type: 'causes' });

  const { id } = await t.call('memory.merge', { ids, text: 'Merged.' });
  await approve(t, waiting);
  for (const move of ['demote', 'demote', 'promote'] as const) await t.call(`memory.${move}`, { id });
  expect(block(t, id)).toMatchObject({ ...kept, tier: 'ltm' });
  expect(links(t, id)).toEqual(['Why. supports Merged.', 'Merged. causes Editor.']);

  const newer = await approve(t, queued(t.ctx, replacing(id, 'Spaces.')));
  expect(block(t, newer)).toMatchObject({ type: 'convention', scope: 'orchard' });
  expect(links(t, newer)).toEqual(['Why. supports Spaces.', 'Spaces. causes Editor.']);
  await t.call('proposals.undo', { id: link.verdictId });
  expect(links(t, why)).toEqual([]);
});

test('each part of a split keeps the links of its proposal', async () => {
  const t = testEngine();
  const [id, other] = [queued(t.ctx, creating('Bees and honey.')), queued(t.ctx, creating('Garden.'))];
  linkProposals(t.ctx, id, other, 'related', null);
  await t.call('proposals.edit', { id, drafts: ['Bees.', 'Honey.'].map((text) => draftOf({ text })) });
  await approve(t, id);
  expect(links(t, await approve(t, other))).toEqual(['Bees. related Garden.', 'Honey. related Garden.']);
});

test('merging into a memory keeps the edit, its fields and its split, through a second choice and the target’s loss', async () => {
  const t = testEngine();
  const [first, second] = [await remember(t, 'First.', { type: 'failure' }), await remember(t, 'Second.')];
  const id = queued(t.ctx, creating('Proposed.'));
  const mine = draftOf({ text: 'Mine.', type: 'decision', scope: 'orchard', validFrom: 1000, validUntil: 2000 });
  const rest = draftOf({ text: 'The rest.' });
  await t.call('proposals.edit', { id, drafts: [mine, rest] });
  for (const targetId of [first, second])
    expect((await t.call('proposals.mergeInto', { id, targetId })).edits).toEqual([
      { ...mine, text: `${block(t, targetId).text} Mine.` },
      rest,
    ]);
  await t.call('memory.prune', { id: second });
  expect(await t.call('proposals.update', { id })).toMatchObject({ mergeIntoId: null, edits: [mine, rest] });
});

test('a verdict is not undone to a version or a memory that has been forgotten', async () => {
  const t = testEngine();
  const made = await t.call('memory.remember', { text: 'I work with Zofia.' });
  const edited = await t.call('memory.edit', { id: made.id, text: 'I work alone.' });
  await t.call('forget.apply', { target: { kind: 'phrase', text: 'Zofia' } });
  await expect(t.call('proposals.undo', { id: edited.verdictId })).rejects.toThrow(
    /earlier version of “I work alone\.” has been forgotten/,
  );
  await expect(t.call('proposals.undo', { id: made.verdictId })).rejects.toThrow('forgotten');

  const monday = await remember(t, MONDAY);
  const id = queued(t.ctx, replacing(monday, 'We meet at the weekend.'));
  await approve(t, id);
  await t.call('forget.apply', { target: { kind: 'block', id: monday } });
  await expect(t.call('proposals.undo', { id })).rejects.toThrow('the memory that it replaced has been forgotten');
  expect(believed(t)).toEqual(['I work alone.', 'We meet at the weekend.']);
});
