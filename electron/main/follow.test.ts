import { existsSync } from 'node:fs';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import type { EngineEvent } from '#shared/api/index.ts';
import { createListeners } from '#shared/listeners.ts';
import { asClient } from '#shared/protocol.ts';
import { Settings } from '#shared/settings.ts';
import { app, BrowserWindow, resetElectron, world } from '../testing/electron-double.ts';
import { followEngine } from './follow.ts';

vi.mock('electron', () => import('../testing/electron-double.ts'));

beforeEach(() => {
  resetElectron();
  world.ready = true;
});

async function follow(ripe: object[] = []) {
  const events = createListeners<EngineEvent>();
  const count = { pending: 0 };
  const show = vi.fn();
  const note = vi.fn();
  const answers: Record<string, () => object> = {
    'proposals.count': () => count,
    'settings.get': () => Settings.parse({}),
    'today.count': () => ({ due: 2 }),
    'reminders.fire': () => ({ fired: ripe.splice(0), nextInMs: null }),
  };
  const call = vi.fn((name: string) => Promise.resolve(answers[name]?.()));
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  await followEngine(asClient({ call, subscribe: events.add }), show, note, closing.signal);
  return { emit: events.emit, count, show, note, call, closing };
}

test('the tray counts what waits for review', async () => {
  const { emit, count } = await follow();
  const [tray] = world.trays;
  expect(existsSync(tray?.image as string)).toBe(true);
  expect(tray?.toolTip).toBe('Reverie: nothing to review');
  count.pending = 3;
  emit({ type: 'changed' });
  await expect.poll(() => tray?.toolTip).toBe('Reverie: 3 to review');
  expect(tray?.menu).toContainEqual(expect.objectContaining({ label: '3 to review', enabled: true }));
});

test('a notice for the desktop is shown while no window is in front, and a click opens its thread', async () => {
  const { emit, show } = await follow();
  emit({ type: 'notice', title: 'Only for the page' });
  emit({ type: 'notice', title: 'The trip is planned', threadId: 'thread-1', desktop: true });
  new BrowserWindow({}).show();
  emit({ type: 'notice', title: 'Already on show', desktop: true });

  expect(world.notifications.map(({ options }) => options.title)).toEqual(['The trip is planned']);
  world.notifications[0]?.emit('click');
  expect(show).toHaveBeenCalledWith({ type: 'navigate', path: '/chat/thread-1' });
});

test('a notification that the system refuses is noted for doctor, until one is shown', async () => {
  const { emit, note } = await follow();
  emit({ type: 'notice', title: 'Done', desktop: true });
  world.notifications[0]?.emit('failed');
  expect(note).toHaveBeenLastCalledWith('notifications', true);
  world.notifications[0]?.emit('show');
  expect(note).toHaveBeenLastCalledWith('notifications', false);
});

test('forgetting takes notifications off the screen', async () => {
  const { emit } = await follow();
  emit({ type: 'notice', title: 'The trip is planned', desktop: true });
  emit({ type: 'forgotten' });
  expect(world.notifications).toEqual([]);
});

test('a reminder that the system refuses to show bounces the Dock’s icon, and Today opens with the window', async () => {
  const { show } = await follow([{ text: 'Call the vet' }, { text: 'Water the basil' }]);
  await vi.waitUntil(() => world.notifications.length === 2);
  for (const notification of world.notifications) notification.emit('failed');
  expect([world.bounces, show.mock.calls]).toEqual([2, []]);
  app.emit('browser-window-focus');
  app.emit('browser-window-focus');
  expect(show.mock.calls).toEqual([[{ type: 'navigate', path: '/today' }]]);
});

test.runIf(process.platform === 'linux')('remembered text does not become markup in a notification', async () => {
  (await follow()).emit({ type: 'notice', title: 'Done', body: '<b>bold</b>', desktop: true });
  expect(world.notifications[0]?.options.body).toBe('‹b›bold‹/b›');
});

test('a reminder that was missed is shown at the start, and one is left to a window that is in front', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const ripe = [{ text: 'Call the vet', when: 'Friday at 09:00' }];
  const { show } = await follow(ripe);
  await vi.advanceTimersByTimeAsync(0);
  expect(world.notifications.map(({ options }) => options)).toEqual([
    { title: 'Call the vet', body: 'Friday at 09:00', timeoutType: 'never' },
  ]);
  expect(world.trays[0]?.menu).toContainEqual(expect.objectContaining({ label: 'Today: 2 due' }));
  world.notifications[0]?.emit('click');
  expect(show).toHaveBeenCalledWith({ type: 'navigate', path: '/today' });

  new BrowserWindow({}).show();
  ripe.push({ text: 'Water the basil', when: 'Friday at 10:00' });
  await vi.advanceTimersByTimeAsync(60_000);
  expect(ripe).toHaveLength(1);
});

test('nothing more is asked of an engine that is closing', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { emit, call, closing } = await follow();
  emit({ type: 'changed' });
  call.mockClear();
  closing.abort();
  emit({ type: 'changed' });
  await vi.advanceTimersByTimeAsync(60_000);
  expect(call).not.toHaveBeenCalled();
});
