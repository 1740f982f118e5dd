import { describe, expect, test } from 'vitest';
import { dreamReply } from '../../testing/dreamer.ts';
import { IMPORTED_FOLDER, LIVED, openLivedStore, restoreLivedExport } from '../../testing/fixtures/lived.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';

const { names } = LIVED;
const blockOf = async (t, id) => (await t.call('memory.inspect', { id })).block;

describe.each([
  ['store', openLivedStore],
  ['export', restoreLivedExport],
])('a format 1 %s', (_, open) => {
  test('gives the answers that it gave then, and recall finds the same things', async () => {
    const t = await open();
    for (const { method, input, output } of LIVED.answers)
      expect
        .soft({ output: await t.dispatch('user', method, input) }, `${method} ${JSON.stringify(input)}`)
        .toMatchObject({ output });
    for (const [cue, ids] of Object.entries(LIVED.recalled)) {
      const found = (await t.call('recall.search', { cue, k: 30 })).hits.map(({ id }) => id);
      expect.soft(found[0], cue).toBe(ids[0]);
      expect.soft(found, cue).toEqual(expect.arrayContaining(ids));
    }
    expect((await t.call('upkeep.check', { repair: false })).checks).not.toContainEqual(
      expect.objectContaining({ state: 'failed' }),
    );
  });

  test('its verdicts can be undone, and its pending proposals approved', async () => {
    const t = await open();
    for (const verdict of ['link', 'merge', 'replacement', 'edit'])
      await t.call('proposals.undo', { id: names.verdicts[verdict] });
    expect(await blockOf(t, names.bees)).toMatchObject({ text: 'I keep two hives of bees', level: 'core' });
    for (const id of [names.monday, ...names.parts]) expect((await blockOf(t, id)).status).toBe('active');
    expect((await blockOf(t, names.merged)).status).not.toBe('active');

    const { proposalId } = await t.call('proposals.undo', { id: names.verdicts.rejection });
    expect(await t.call('proposals.ids', {})).toContain(proposalId);

    const split = await t.call('proposals.approve', { id: names.edited });
    const stored = await Promise.all(split.blockIds.map((id) => blockOf(t, id)));
    expect(stored.map(({ text }) => text)).toEqual(['I speak Finnish', 'I speak Czech']);
    await t.call('proposals.approve', { id: names.move });
    expect((await blockOf(t, names.porto)).status).toBe('superseded');
  });

  test('what was rejected is not proposed again, nor what is known or pending', async () => {
    const t = await open();
    const outcomeOf = async (text) =>
      (await t.call('clients.propose', { text, excerpt: text, client: 'an editor' })).outcome;
    for (const text of [...LIVED.rejected, "I don't trust D'Arcy's weather forecasts"])
      expect.soft(await outcomeOf(text), text).toBe('rejected-before');
    for (const text of ['Renée’s café opens at dawn', '我每天早上喝绿茶', 'أُحِبُّ القَهْوَةَ', 'אֲנִי גָּר בְּחֵיפָה'])
      expect.soft(await outcomeOf(text), text).toBe('known');
    expect(await outcomeOf('I collect stamps')).toBe('pending');
    expect(await outcomeOf('I collect coins')).toBe('proposed');

    const links = await t.call('proposals.ids', { kind: 'link' });
    t.models.model = scriptedModel((request) =>
      request.purpose === 'reflect' ? '{"findings":[]}' : dreamReply(request, /lighthouse/, ''),
    );
    const { events } = await t.call('dream.replay', { id: (await t.call('dream.run', {})).id });
    expect(events).toContainEqual(
      expect.objectContaining({ kind: 'paired', related: true, blockIds: expect.arrayContaining(names.lighthouse) }),
    );
    expect(await t.call('proposals.ids', { kind: 'link' })).toEqual(links);
  });

  test('what was forgotten does not come back with the files that it came from', async () => {
    const t = await open();
    const request = { paths: [IMPORTED_FOLDER] };
    expect(await t.call('imports.run', request)).toMatchObject({ messages: 0, memories: 0, duplicates: 8 });
    await t.call('imports.undo', { id: names.import });
    expect(await t.call('imports.run', request)).toMatchObject({ messages: 3, memories: 2 });
    for (const cue of ['quillwort', 'marzipan']) expect((await t.call('recall.search', { cue })).hits).toEqual([]);
    expect(await t.call('proposals.ids', { search: 'yolks' })).toEqual([]);
  });
});
