import { once } from 'node:events';
import { expect, test } from 'vitest';
import { Floor } from './floor.ts';

const NEVER = new AbortController().signal;
const background = (priority: number, streams = false) => ({ priority, streams, interactive: false });
const PERSON = { priority: 0, streams: true, interactive: true };

function setUp() {
  const floor = new Floor();
  const log: string[] = [];
  const say = (name: string) => () => Promise.resolve(log.push(name));
  return { floor, log, say };
}

test('calls take turns by priority, then by arrival, and one that was cancelled never runs', async () => {
  const { floor, log, say } = setUp();
  await Promise.allSettled([
    floor.take(background(0), NEVER, say('running')),
    floor.take(background(1), NEVER, say('low')),
    floor.take(background(5), NEVER, say('high')),
    floor.take(background(9), AbortSignal.abort(), say('cancelled')),
    floor.take(background(5), NEVER, say('high, later')),
  ]);
  expect(log).toEqual(['running', 'high', 'high, later', 'low']);
});

test('a person interrupts background work, which starts again afterwards', async () => {
  const { floor, log, say } = setUp();
  const dream = floor.take(background(9), NEVER, async (signal) => {
    if (log.push('dream') === 1) await once(signal, 'abort');
    signal.throwIfAborted();
  });
  await Promise.all([dream, floor.take(PERSON, NEVER, say('chat'))]);
  expect(log).toEqual(['dream', 'chat', 'dream']);
});

test('background work whose text is on show is left to finish', async () => {
  const { floor, say } = setUp();
  const streaming = floor.take(background(0, true), NEVER, (signal) => Promise.resolve().then(() => signal.aborted));
  await floor.take(PERSON, NEVER, say('chat'));
  expect(await streaming).toBe(false);
});

test('it is quiet only once every person has been answered', async () => {
  const { floor, log, say } = setUp();
  void floor.take(PERSON, NEVER, say('first'));
  const quiet = floor.quiet().then(say('backlog'));
  void floor.take(PERSON, NEVER, say('second'));
  await quiet;
  expect(log).toEqual(['first', 'second', 'backlog']);
});
