import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { asClient } from '#shared/protocol.ts';
import { scratchEnv, startProbedEngine } from '../../testing/probed-engine.ts';
import { connectSocket } from '../socket/connect.ts';
import { locate } from '../wiring/paths.ts';

test('after a crash the waiting calls fail, and the engine comes back with its memory and its socket', async () => {
  vi.spyOn(console, 'warn').mockReturnValue();
  const env = scratchEnv();
  const engine = await startProbedEngine(env);
  onTestFinished(() => engine.close());
  const { id } = await asClient(engine).call('memory.remember', { text: 'I keep bees.' });

  const calls = await Promise.allSettled([engine.call('wait', { text: 'work' }), engine.call('crash', {})]);
  expect(calls).toMatchObject([{ reason: { code: 'unavailable' } }, { reason: { code: 'unavailable' } }]);

  const heard = vi.fn();
  engine.subscribe(heard);
  expect(await asClient(engine).call('memory.inspect', { id })).toMatchObject({ block: { text: 'I keep bees.' } });
  expect(heard).toHaveBeenCalledWith({ type: 'changed' });
  const socket = await connectSocket(locate(env).storeFile, 'user');
  expect(await socket?.call('memory.inspect', { id })).toMatchObject({ block: { id } });
});

test('a refused store fails the start with its own error', async () => {
  const env = scratchEnv();
  mkdirSync(env.REVERIE_HOME);
  writeFileSync(locate(env).storeFile, 'These are somebody’s notes. '.repeat(100));
  await expect(startProbedEngine(env)).rejects.toMatchObject({ code: 'not-a-store' });
});

test('the thread uses the key store of its parent, and answers nothing once closed', async () => {
  let kept: string | null = null;
  const engine = await startProbedEngine(scratchEnv(), {
    read: () => Promise.resolve(kept),
    write: (key) => Promise.resolve(void (kept = key)),
  });
  expect(await engine.call('key', { text: 'a-key' })).toBe('a-key');
  expect(kept).toBe('a-key');
  await engine.close();
  await expect(engine.call('echo', {})).rejects.toMatchObject({ code: 'unavailable' });
});
