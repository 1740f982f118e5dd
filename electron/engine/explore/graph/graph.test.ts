import { describe, expect, test } from 'vitest';
import type { Graph } from '#shared/api/explore.ts';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { testEngine } from '../../../testing/engine.ts';
import { creating, queued, replacing } from '../../../testing/proposals.ts';
import type { Rig } from '../../../testing/rig.ts';
import { addSources } from '../../data/index.ts';
import { insertBlock } from '../../memory/index.ts';
import { keywordsOf } from '../../text/index.ts';
import { groupsOf, subjectsOf } from './subjects.ts';

const texts = ({ nodes }: Graph) => nodes.map(({ preview }) => preview);

async function remember(t: Rig, text: string) {
  return (await t.call('memory.remember', { text })).id;
}

async function chain(t: Rig, ...names: string[]) {
  const ids: string[] = [];
  for (const name of names) {
    const [fromId, toId] = [ids.at(-1), await remember(t, name)];
    if (fromId) await t.call('memory.link', { fromId, toId, type: 'related' });
    ids.push(toId);
  }
  return ids;
}

/** Two messages under an episode, a third that no episode covers yet, and a memory that quotes the first. */
async function consolidated(t: Rig) {
  const { thread, messages } = pastConversation(t.ctx, ['I keep bees.', 'Lovely.', 'Thanks.'], { title: 'Bees' });
  const episode = insertBlock(t.ctx, {
    ...{ level: 'episode', type: 'episode', origin: 'consolidation', text: 'About bees' },
    ...{ threadId: thread.id, position: 0, lastPosition: 1, height: 1 },
  });
  const [first, second] = messages.map(({ id }) => ({ blockId: id, quote: null }));
  if (!first || !second) throw new Error('The conversation is missing.');
  addSources(t.ctx, episode.id, [first, second]);
  const sources = [{ ...first, quote: 'keep bees' }];
  const { blockIds } = await t.call('proposals.approve', { id: queued(t.ctx, creating('Keeps bees'), { sources }) });
  return { thread, memoryId: blockIds[0] ?? '', messageId: second.blockId };
}

describe('a neighbourhood', () => {
  test('it reaches as far as the depth, both ways and round a cycle, and says what the limit left out', async () => {
    const t = testEngine();
    const [a = '', b = '', , , e = ''] = await chain(t, 'A', 'B', 'C', 'D', 'E');
    expect(texts(await t.call('memory.graph', { id: b, depth: 1 })).sort()).toEqual(['A', 'B', 'C']);
    await t.call('memory.link', { fromId: e, toId: a, type: 'causes' });
    const whole = await t.client('client').call('memory.graph', { id: a, depth: 6 });
    expect(whole.nodes.map(({ depth }) => depth)).toEqual([0, 1, 1, 2, 2]);
    expect(whole.links).toHaveLength(5);
    expect(await t.call('memory.graph', { id: a, limit: 3 })).toMatchObject({ nodes: { length: 3 }, omitted: 2 });
  });

  test('a rejected edge is followed only when it is asked for', async () => {
    const t = testEngine();
    const [fromId, toId] = [await remember(t, 'A'), await remember(t, 'B')];
    const id = queued(t.ctx, { kind: 'link', fromId, toId, type: 'supports' });
    expect((await t.call('memory.graph', { id: fromId })).links).toMatchObject([{ state: 'proposed', proposalId: id }]);
    await t.call('proposals.reject', { id });
    expect(texts(await t.call('memory.graph', { id: fromId }))).toEqual(['A']);
    expect((await t.call('memory.map', { filter: { edges: 'rejected' } })).links).toMatchObject([
      { state: 'rejected' },
    ]);
  });

  test('an incognito message is neither a start nor a neighbour for an outside client', async () => {
    const t = testEngine();
    const [secret] = pastConversation(t.ctx, [{ text: 'A secret', status: 'unlisted' }], { incognito: true }).messages;
    const id = await remember(t, 'A');
    addSources(t.ctx, id, [{ blockId: secret?.id ?? '', quote: null }]);
    const client = t.client('client');
    await expect(client.call('memory.graph', { id: secret?.id ?? '' })).rejects.toMatchObject({ code: 'not-found' });
    expect(texts(await client.call('memory.graph', { id, sources: true }))).toEqual(['A']);
    expect(texts(await t.call('memory.map', {}))).toEqual(['A']);
  });
});

describe('the map', () => {
  test('it keeps core and the most cited when there is not room for all', async () => {
    const t = testEngine();
    const [, cited = ''] = await chain(t, 'A', 'B', 'C', 'D');
    await t.call('memory.cite', { ids: [cited] });
    await t.call('memory.remember', { text: 'Core', level: 'core' });
    const map = await t.call('memory.map', { limit: 2 });
    expect([texts(map), map.omitted]).toEqual([['Core', 'B'], 3]);
    expect(texts(await t.call('memory.map', { limit: 2, expanded: [cited] })).sort()).toEqual(['A', 'B', 'C', 'Core']);
  });

  test('with only conversations, it shows those by subject', async () => {
    const t = testEngine();
    for (const title of ['Sourdough starter', 'Marathon shoes', 'Baking sourdough', 'Marathon pacing'])
      pastConversation(t.ctx, [title], { title });
    const { nodes } = await t.call('memory.map', {});
    const subjects = Map.groupBy(nodes, ({ subject }) => subject?.split(' · ')[0]);
    expect(
      subjects
        .get('Sourdough')
        ?.map(({ conversation }) => conversation?.title)
        .sort(),
    ).toEqual(['Baking sourdough', 'Sourdough starter']);
    expect(subjects.get('Marathon')).toHaveLength(2);
  });

  test('conversations are grouped by what they go on to say, not by their greetings', async () => {
    const t = testEngine();
    const talks = {
      A: ['Morning, old friend!', 'My sourdough is flat.', 'Feed the sourdough more.'],
      B: ['Morning, old friend!', 'The marathon is soon.', 'Rest before a marathon.'],
      C: ['Evening, neighbour!', 'Is rye fine in sourdough?', 'Sourdough thrives on it.'],
      D: ['Evening, neighbour!', 'Which shoes for a marathon?', 'No marathon in stiff ones.'],
    };
    for (const [title, turns] of Object.entries(talks))
      pastConversation(t.ctx, [...turns, ...turns.slice(1)], { title });
    const { nodes } = await t.call('memory.map', {});
    const subjects = nodes.map(({ conversation, subject }) => `${conversation?.title} ${subject?.split(' · ')[0]}`);
    expect(subjects.sort()).toEqual(['A Sourdough', 'B Marathon', 'C Sourdough', 'D Marathon']);
  });

  test('a subject is never scattered: where kept places disagree with it, what lies together is named', async () => {
    const t = testEngine();
    const xs = { 'Bees swarm': 0, 'Bees sting': 900, 'Rye bread': 60, 'Rye flour': 960 };
    const places = [];
    for (const [text, x] of Object.entries(xs)) places.push({ id: await remember(t, text), x, y: 0 });
    const groups = async () =>
      [...Map.groupBy((await t.call('memory.map', {})).nodes, ({ subject }) => subject).values()]
        .map((nodes) =>
          nodes
            .map(({ preview }) => preview)
            .sort()
            .join(),
        )
        .sort();

    await t.call('memory.place', { places });
    expect(await groups()).toEqual(['Bees sting,Rye flour', 'Bees swarm,Rye bread']);
    await t.call('memory.place', { places: [], afresh: true });
    expect(await groups()).toEqual(['Bees sting,Bees swarm', 'Rye bread,Rye flour']);
  });

  test('a memory is joined to its conversation, which stands in for a message that a search found', async () => {
    const t = testEngine();
    const { memoryId, messageId } = await consolidated(t);
    const { nodes, links } = await t.call('memory.map', { including: [messageId, 'gone'] });
    const standIn = nodes.find(({ conversation }) => conversation?.title === 'Bees');
    expect(standIn?.conversation?.messages).toBe(3);
    expect(nodes.map(({ id }) => id)).not.toContain(messageId);
    expect(links).toMatchObject([{ fromId: memoryId, toId: standIn?.id, type: 'source', reason: 'keep bees' }]);
  });

  test('a trace passes through the episode to the quote, and a conversation shows its whole tree', async () => {
    const t = testEngine();
    const { thread, memoryId } = await consolidated(t);
    const steps = ({ nodes, links }: Graph) =>
      links.map((link) =>
        [link.fromId, link.toId].map((id) => nodes.find((node) => node.id === id)?.preview).join(' > '),
      );
    expect(steps(await t.call('memory.map', { view: { kind: 'trace', id: memoryId } }))).toEqual([
      'Keeps bees > About bees',
      'About bees > I keep bees.',
    ]);
    const tree = await t.call('memory.map', { view: { kind: 'conversation', id: thread.id } });
    expect(steps(tree)).toEqual(['About bees > I keep bees.', 'About bees > Lovely.']);
    expect(texts(tree)).toContain('Thanks.');
  });

  test('a past day shows what was believed then, in the words of then', async () => {
    const t = testEngine();
    const start = t.ctx.clock.now();
    const [home, pet] = [await remember(t, 'Lives in Leeds'), await remember(t, 'Has a cat')];
    const edge = queued(t.ctx, { kind: 'link', fromId: home, toId: pet, type: 'related' });
    t.skip(DAY);
    await t.call('proposals.approve', { id: edge });
    await t.call('memory.edit', { id: pet, text: 'Has two cats' });
    t.skip(DAY);
    await t.call('proposals.approve', { id: queued(t.ctx, replacing(home, 'Lives in York')) });
    const on = async (day: number) => {
      const map = await t.call('memory.map', { asOf: start + day * DAY, filter: { tier: 'ltm' } });
      return [...texts(map).sort(), ...map.links.map(({ state }) => state)];
    };
    expect(await on(-1)).toEqual([]);
    expect(await on(0)).toEqual(['Has a cat', 'Lives in Leeds', 'proposed']);
    expect(await on(1)).toEqual(['Has two cats', 'Lives in Leeds', 'approved']);
    expect(await on(2)).toEqual(['Has two cats', 'Lives in York', 'approved']);
  });

  test('a place outlasts a restart, but not a promotion to core', async () => {
    const t = testEngine();
    const id = await remember(t, 'A');
    await t.call('memory.place', { places: [id, 'gone'].map((one) => ({ id: one, x: 3, y: -4 })) });
    const again = testEngine({ home: t.home });
    expect((await again.call('memory.map', {})).nodes).toMatchObject([{ position: { x: 3, y: -4 } }]);
    await t.call('memory.promote', { id });
    expect((await again.call('memory.map', {})).nodes).toMatchObject([{ position: null }]);
  });
});

test('texts with no word in common share a subject when their vectors are close', () => {
  const vectors = { Lisbon: [1, 0.1], Portugal: [0.9, 0], Python: [0, 1], Django: [0.1, 0.9] };
  const items = Object.entries(vectors).map(([text, vector]) => ({
    id: text,
    words: keywordsOf(text),
    scope: null,
    vector,
  }));
  expect(new Set(subjectsOf(groupsOf(items, [])).values())).toEqual(new Set(['Lisbon · Portugal', 'Python · Django']));
  const unembedded = items.map((item) => ({ ...item, vector: null }));
  expect(subjectsOf(groupsOf(unembedded, [])).size).toBe(0);
});
