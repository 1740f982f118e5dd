import { once } from 'node:events';
import { expect, test } from 'vitest';
import { ChatQueue } from './queues.ts';

const NEVER = new AbortController().signal;
const background = (priority: number, streams = false) => ({ priority, streams, interactive: false });
const PERSON = { priority: 0, streams: true, interactive: true };

function setUp() {
  const queue = new ChatQueue();
  const log: string[] = [];
  const say = (name: string) => () => Promise.resolve(log.push(name));
  return { queue, log, say };
}

test('calls take turns by priority, then by arrival, and one that was cancelled never runs', async () => {
  const { queue, log, say } = setUp();
  await Promise.allSettled([
    queue.take(background(0), NEVER, say('running')),
    queue.take(background(1), NEVER, say('low')),
    queue.take(background(5), NEVER, say('high')),
    queue.take(background(9), AbortSignal.abort(), say('cancelled')),
    queue.take(background(5), NEVER, say('high, later')),
  ]);
  expect(log).toEqual(['running', 'high', 'high, later', 'low']);
});

test('a person interrupts background work, which starts again afterwards', async () => {
  const { queue, log, say } = setUp();
  const dream = queue.take(background(9), NEVER, async (signal) => {
    if (log.push('dream') === 1) await once(signal, 'abort');
    signal.throwIfAborted();
  });
  await Promise.all([dream, queue.take(PERSON, NEVER, say('chat'))]);
  expect(log).toEqual(['dream', 'chat', 'dream']);
});

test('background work whose text is on show is left to finish', async () => {
  const { queue, say } = setUp();
  const streaming = queue.take(background(0, true), NEVER, (signal) => Promise.resolve().then(() => signal.aborted));
  await queue.take(PERSON, NEVER, say('chat'));
  expect(await streaming).toBe(false);
});

test('a backlog goes on only once every person has been answered', async () => {
  const { queue, log, say } = setUp();
  void queue.take(PERSON, NEVER, say('first'));
  const quiet = queue.nobodyWaiting().then(say('backlog'));
  void queue.take(PERSON, NEVER, say('second'));
  await quiet;
  expect(log).toEqual(['first', 'second', 'backlog']);
});
