import { describe, expect, test } from 'vitest';
import type { SnapshotCursor } from '#shared/api/explore.ts';
import type { Input } from '#shared/api/index.ts';
import type { Tier } from '#shared/memory.ts';
import { DAY } from '#shared/time.ts';
import { weightAt } from '#shared/weight.ts';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { sqlOn } from '../../testing/sql.ts';
import { WEIGHT } from '../data/conditions.ts';
import { getBlock, THE_USER } from '../data/index.ts';
import { takeNote } from '../memory/index.ts';

async function remember(t: Rig, text: string, fields: Omit<Input<'memory.remember'>, 'text'> = {}) {
  return (await t.call('memory.remember', { text, ...fields })).id;
}

async function listed(t: Rig, query: Input<'memory.list'>) {
  return (await t.call('memory.list', query)).blocks.map(({ preview }) => preview);
}

async function snapshot(t: Rig, tier: Tier = 'ltm') {
  const parts: string[] = [];
  let after: SnapshotCursor | undefined;
  do {
    const part = await t.call('memory.render', { tier, after });
    parts.push(part.markdown);
    after = part.next ?? undefined;
  } while (after);
  return { parts: parts.length, markdown: parts.join('') };
}

const numbered = (count: number, text: string) => Array.from({ length: count }, (_, index) => `${text} ${index}`);

describe('stats', () => {
  test('they count what is current, and leave out what is incognito', async () => {
    const t = testEngine();
    pastConversation(t.ctx, ['Hello', 'Hi']);
    pastConversation(t.ctx, [{ text: 'A secret', status: 'unlisted' }], { incognito: true });
    const bees = await remember(t, 'I keep bees.');
    const name = await remember(t, 'I am Ana.', { level: 'core' });
    await t.call('memory.prune', { id: await remember(t, 'I like fog.') });
    await t.call('memory.observe', { text: 'The build was slow.' });
    await t.call('memory.link', { fromId: bees, toId: name, type: 'related' });
    await t.call('memory.cite', { ids: [bees] });
    queued(t.ctx, creating('I sell honey.'), { origin: 'dream' });

    const stats = await t.client('client').call('memory.stats', {});
    expect(stats).toMatchObject({
      levels: { message: 3, episode: 0, knowledge: 2, core: 1 },
      tiers: { stm: 4, ltm: 2 },
      retired: { pruned: 1 },
      edges: { proposed: 0, approved: 1, rejected: 0 },
      mostCited: [{ id: bees, citations: 1 }],
      dreamBucket: 1,
    });
    expect(stats.weights.map(({ ltm }) => ltm)).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 0, 0]);
  });

  test('the weight that SQL sorts by is the weight that is shown, at every level and age', async () => {
    const t = testEngine();
    pastConversation(t.ctx, ['Hello']);
    await remember(t, 'I keep bees.');
    await remember(t, 'I am Ana.', { level: 'core' });
    await t.call('memory.observe', { text: 'The build was slow.' });
    for (const days of [-5, 0, 2.5, 400]) {
      const now = t.ctx.clock.now() + days * DAY;
      const rows = sqlOn(t.ctx).all<{ id: string; weight: number }>(
        `SELECT id, ${WEIGHT} AS weight FROM memory_block`,
        {
          now,
        },
      );
      expect(rows).toHaveLength(4);
      for (const { id, weight } of rows) expect(weight).toBeCloseTo(weightAt(getBlock(t.ctx, THE_USER, id), now), 9);
    }
  });
});

describe('health', () => {
  const findings = async (t: Rig) => (await t.call('memory.health', {})).findings;

  test('growth gives the size of each tier at the end of each day', async () => {
    const t = testEngine();
    await remember(t, 'I keep bees.');
    t.skip(DAY);
    pastConversation(t.ctx, ['Hello', 'Hi'], { createdAt: t.ctx.clock.now() });
    t.skip(DAY);
    await remember(t, 'I sell honey.');
    const { growth, findings } = await t.call('memory.health', { days: 4 });
    expect(growth.map(({ stm, ltm }) => `${stm} ${ltm}`)).toEqual(['0 0', '0 1', '2 1', '2 2']);
    expect(findings).toEqual([]);
  });

  test('a busy first day is no spike, but a flood of notes after quiet days is', async () => {
    const t = testEngine();
    pastConversation(t.ctx, numbered(60, 'Turn'));
    expect(await findings(t)).toEqual([]);
    t.skip(3 * DAY);
    for (const text of numbered(250, 'Retrying')) takeNote(t.ctx, { text, type: 'retry', origin: 'agent' });
    const [spike] = await findings(t);
    expect(spike?.detail).toMatch(/^250 entries came in the last day, against 60.*250 of them are notes/);
  });

  test('a few proposed edges become a pile once they have waited a week', async () => {
    const t = testEngine();
    const fromId = await remember(t, 'I keep bees.');
    for (const text of numbered(5, 'Hive'))
      queued(t.ctx, { kind: 'link', fromId, toId: await remember(t, text), type: 'related' });
    expect(await findings(t)).toEqual([]);
    t.skip(8 * DAY);
    expect(await findings(t)).toMatchObject([
      { detail: '5 proposed edges are waiting for a verdict, the oldest for 8 days.' },
    ]);
  });

  test('weights collapse when most knowledge goes uncited for years, and citing it ends that', async () => {
    const t = testEngine();
    const ids = await Promise.all(numbered(10, 'Fact').map((text) => remember(t, text)));
    t.skip(700 * DAY);
    expect(await findings(t)).toMatchObject([{ kind: 'collapsing-weights' }]);
    await t.call('memory.cite', { ids: ids.slice(5) });
    expect(await findings(t)).toEqual([]);
  });
});

describe('the library', () => {
  test('a search finds every word in any case and script, and takes wildcards as text', async () => {
    const t = testEngine();
    for (const text of ['Éclairs are 100% good', 'Живу в Москве', 'use snake_case', 'a [é*] b', '我住在北京'])
      await remember(t, text);
    expect(await listed(t, { search: 'GOOD écl' })).toEqual(['Éclairs are 100% good']);
    expect(await listed(t, { search: 'москв' })).toEqual(['Живу в Москве']);
    expect(await listed(t, { search: '北京' })).toEqual(['我住在北京']);
    expect(await listed(t, { search: '%' })).toEqual(['Éclairs are 100% good']);
    expect(await listed(t, { search: '_' })).toEqual(['use snake_case']);
    expect(await listed(t, { search: '[é*' })).toEqual(['a [é*] b']);
    expect(await listed(t, { search: `\\ '" \0` })).toEqual([]);
  });

  test('it filters by level, scope and edges, and keeps the retired apart', async () => {
    const t = testEngine();
    pastConversation(t.ctx, ['Hello']);
    const toId = await remember(t, 'Core', { level: 'core' });
    await t.call('memory.link', { fromId: await remember(t, 'Linked', { scope: 'hive' }), toId, type: 'supports' });
    await remember(t, 'Alone');
    await t.call('memory.prune', { id: await remember(t, 'Pruned') });
    expect(await listed(t, {})).toEqual(['Core', 'Alone', 'Linked', 'Hello']);
    expect(await listed(t, { filter: { scope: 'hive' } })).toEqual(['Linked']);
    expect(await listed(t, { filter: { scope: null, level: 'knowledge' } })).toEqual(['Alone']);
    expect(await listed(t, { filter: { edges: 'approved' } })).toEqual(['Core', 'Linked']);
    expect(await listed(t, { filter: { edges: 'none' } })).toEqual(['Alone']);
    expect(await listed(t, { retired: true })).toEqual(['Pruned']);
    expect(await listed(t, { search: toId })).toEqual(['Core']);
  });

  test('pages meet without a gap or a repeat, even where every block ties', async () => {
    const t = testEngine();
    for (const text of numbered(7, 'Fact')) await remember(t, text);
    const pages = await Promise.all(
      [0, 3, 6, 9].map((offset) => t.call('memory.list', { sort: 'strongest', offset, limit: 3 })),
    );
    expect(pages.map(({ total }) => total)).toEqual([7, 7, 7, 7]);
    expect(pages.flatMap(({ blocks }) => blocks.map(({ preview }) => preview)).sort()).toEqual(numbered(7, 'Fact'));
  });
});

describe('the snapshot', () => {
  test('it is the same after time has passed and memories have been cited', async () => {
    const t = testEngine();
    const id = await remember(t, 'I write C++ and snake_case.');
    await remember(t, 'I am Ana.', { level: 'core' });
    const { markdown } = await snapshot(t);
    expect(markdown).toMatch(/## Core\n[^]*I am Ana\.[^]*## Knowledge\n[^]*I write C\+\+ and snake_case\./);
    t.skip(90 * DAY);
    await t.call('memory.cite', { ids: [id] });
    expect((await snapshot(t)).markdown).toBe(markdown);
  });

  test('remembered text cannot leave its block, nor a project name its span', async () => {
    const t = testEngine();
    await remember(t, 'one\n```\n# Heading\r<script>x</script>\n\n![](http://example.com/a.png)', {
      scope: '``\n# [a](b)',
    });
    const lines = (await snapshot(t)).markdown.split(/\r|\n/).filter(Boolean);
    expect(lines.slice(4)).toEqual([
      expect.stringMatching(/^fact · in ``` `` # \[a\]\(b\) ``` · [\d-]+$/),
      '    one',
      '    ```',
      '    # Heading',
      '    <script>x</script>',
      '    ![](http://example.com/a.png)',
    ]);
  });

  test('a large tier comes in parts that hold each block once, and nothing incognito', async () => {
    const t = testEngine();
    const turns = numbered(1100, 'Turn');
    pastConversation(
      t.ctx,
      turns.map((text) => ({ text, createdAt: 0 })),
    );
    pastConversation(t.ctx, [{ text: 'A secret', status: 'unlisted' }], { incognito: true });
    const { parts, markdown } = await snapshot(t, 'stm');
    expect(parts).toBe(2);
    expect(markdown.match(/(?<=^ {4}).+/gm)).toEqual(turns);
    expect(markdown.match(/^## .+/gm)).toEqual(['## Messages']);
  });
});
