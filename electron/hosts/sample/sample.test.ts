import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY } from '#shared/time.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { openHost } from '../wiring/index.ts';
import { locate } from '../wiring/paths.ts';

test("the sample gives every view something true to show, with no key, and never touches the user's store", async () => {
  const { env } = scratchUser();
  const host = await openHost({ env, lifetime: 'short', sample: true });
  onTestFinished(() => host.close());
  const { call } = host.client('user');
  const rehearsal = async (asOf?) =>
    (await call('recall.search', { cue: 'choir rehearsal', tier: 'ltm', k: 1, asOf })).hits[0].preview;

  expect(await rehearsal()).toContain('Fridays');
  expect(await rehearsal(Date.now() - 60 * DAY)).toContain('Mondays');
  expect((await call('memory.core', {})).blocks).toHaveLength(3);
  const { proposals } = await call('proposals.list', {});
  expect(proposals.find(({ origin, kind }) => origin === 'dream' && kind === 'create')).toMatchObject({
    text: expect.stringContaining('coffee'),
    sources: { length: 4 },
  });
  expect(proposals.filter(({ advice }) => advice?.edit)).toHaveLength(1);
  expect((await call('dream.stats', {})).dreams.map(({ edges }) => edges.proposed)).toEqual([2, 4]);
  const { threads, broadcasts } = await call('threads.overview', {});
  expect(threads.filter(({ kind }) => kind === 'fork').map(({ state }) => state)).toEqual(['done', 'done', 'done']);
  expect(threads.filter(({ failure }) => failure)).toEqual([]);
  expect(broadcasts).toHaveLength(1);
  expect((await call('memory.stats', {})).mostCited.length).toBeGreaterThan(1);
  expect(await call('today.get', {})).toMatchObject({
    brief: { lines: { length: 3 } },
    due: [{ overdue: true }, { scope: 'crumb' }],
    coming: { length: 5 },
    undated: { length: 2 },
    lapsing: { length: 1 },
    dream: { proposals: expect.any(Array) },
  });
  expect((await call('pages.list', {})).kinds).toMatchObject({ person: 5, project: 1 });
  expect(await call('pages.show', { page: 'my brother' })).toMatchObject({
    name: 'Rui',
    lines: { length: 3 },
    loops: [{ text: 'Post Rui’s present' }],
    changes: [{ how: 'replaced', after: expect.stringContaining('Braga') }],
  });
  expect(existsSync(locate(env).storeFile)).toBe(false);
});

test('on a later day the sample is built afresh, unless it is open or the user has changed something', async () => {
  const { env } = scratchUser();
  const open = () => openHost({ env, lifetime: 'short', sample: true });
  const passDays = (days: number) => vi.setSystemTime(Date.now() + days * DAY);
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());

  const looked = await open();
  await looked.client('user').call('proposals.seen', {});
  passDays(10);
  const beside = await open();
  expect((await beside.client('user').call('today.get', {})).brief).toBeNull();
  await beside.close();
  await looked.close();

  const changed = await open();
  expect(await changed.client('user').call('today.get', {})).toMatchObject({
    brief: { lines: { length: 3 } },
    due: { length: 2 },
  });
  await changed.client('user').call('memory.remember', { text: 'I keep bees.' });
  await changed.close();

  passDays(10);
  const kept = await open();
  onTestFinished(() => kept.close());
  expect((await kept.client('user').call('recall.search', { cue: 'bees' })).hits[0].preview).toBe('I keep bees.');
});
