import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createRefresher } from './refresh.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A view of a counter, whose read takes `readMs` and gives the value that it had at the start. */
function watchCounter(readMs: number) {
  const queries = new QueryClient();
  const refresh = createRefresher(queries);
  const store = { value: 0, reads: 0, readMs };
  const observer = new QueryObserver(queries, {
    queryKey: ['counter'],
    queryFn: () => {
      const { value } = store;
      store.reads++;
      return new Promise<number>((resolve) => setTimeout(resolve, store.readMs, value));
    },
  });
  observer.subscribe(() => undefined);
  const change = () => {
    store.value++;
    refresh();
  };
  return { store, change, shown: () => observer.getCurrentResult().data };
}

test('a change that comes while a read is under way is not missed', async () => {
  const { change, shown } = watchCounter(50);
  change();
  await vi.advanceTimersByTimeAsync(2000);
  expect(shown()).toBe(1);
});

test('under a stream of changes a slow view is read seldom, and ends up current', async () => {
  const { store, change, shown } = watchCounter(100);
  for (let n = 0; n < 500; n++) {
    await vi.advanceTimersByTimeAsync(10);
    change();
  }
  await vi.advanceTimersByTimeAsync(3000);
  expect(shown()).toBe(500);
  expect(store.reads).toBeLessThan(10);
});

test('one read that waited for a busy engine does not hold back the next', async () => {
  const { store, change, shown } = watchCounter(5);
  await vi.advanceTimersByTimeAsync(10);
  store.readMs = 2000;
  change();
  await vi.advanceTimersByTimeAsync(2000);
  store.readMs = 5;
  change();
  await vi.advanceTimersByTimeAsync(500);
  expect(shown()).toBe(2);
});

test('only what rests on a changed topic is read again, and topics that come in a burst all count', async () => {
  const queries = new QueryClient();
  const refresh = createRefresher(queries);
  const reads: string[] = [];
  for (const name of ['chat.drafts', 'proposals.list', 'spend.summary'])
    new QueryObserver(queries, { queryKey: [name, {}], queryFn: () => reads.push(name) }).subscribe(() => undefined);
  const readAfter = async (...events: Parameters<typeof refresh>[0][]) => {
    await vi.advanceTimersByTimeAsync(1000);
    reads.length = 0;
    for (const topics of events) refresh(topics);
    await vi.advanceTimersByTimeAsync(1000);
    return reads.toSorted();
  };

  expect(await readAfter(['drafts'])).toEqual(['chat.drafts']);
  expect(await readAfter(['dreams'], [])).toEqual([]);
  expect(await readAfter(['memory'], ['proposals'], ['memory'], ['spend'])).toEqual([
    'proposals.list',
    'proposals.list',
    'spend.summary',
  ]);
  expect(await readAfter(undefined)).toEqual(['chat.drafts', 'proposals.list', 'spend.summary']);
});
