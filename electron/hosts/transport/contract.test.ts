import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { asClient, type Bridge, type Endpoint, ROUTES } from '#shared/protocol.ts';
import { connectDesktop } from '../../../renderer/app/transport/desktop.ts';
import { openLink } from '../../../renderer/app/transport/link.ts';
import { answerWindow } from '../../main/ipc.ts';
import { world } from '../../testing/electron-double.ts';
import { noticesOf, scratchEnv, startProbedEngine } from '../../testing/probed-engine.ts';
import { serve } from '../http/server.ts';
import { connectSocket } from '../socket/connect.ts';
import { locate } from '../wiring/paths.ts';
import { openStores } from '../worker/stores.ts';

vi.mock('electron', () => import('../../testing/electron-double.ts'));

const env = scratchEnv();
const stores = await openStores(() => startProbedEngine(env), false);
afterAll(() => stores.close());

const TRANSPORTS: Record<string, () => Promise<{ endpoint: Endpoint; close?: () => unknown }>> = {
  'the worker thread': () => Promise.resolve({ endpoint: stores.shown() }),

  async 'the local socket'() {
    const client = await connectSocket(locate(env).storeFile, 'user');
    if (client === null) throw new Error('Nobody listens.');
    return { endpoint: client as Endpoint, close: () => client.close() };
  },

  async 'a browser tab'() {
    const uploadsFolder = join(env.REVERIE_HOME, 'uploads');
    const serving = await serve({ stores, port: 0, token: 't', rendererFolder: env.REVERIE_RENDERER, uploadsFolder });
    const link = openLink(() => Promise.resolve(new URL(`${ROUTES.socket}?token=t`, serving.url)));
    return {
      endpoint: link,
      close() {
        link.close();
        return serving.close();
      },
    };
  },

  async 'the desktop window'() {
    answerWindow(stores, { show: () => undefined, reload: () => undefined }, () => undefined);
    await import('../../preload/preload.ts');
    return { endpoint: connectDesktop(world.exposed.reverie as Bridge).client as Endpoint };
  },
};

describe.each(Object.entries(TRANSPORTS))('over %s', (name, connect) => {
  let endpoint: Endpoint;
  beforeAll(async () => {
    const connection = await connect();
    endpoint = connection.endpoint;
    return () => connection.close?.();
  });

  test('a change reaches the engine, is announced, and can be read back', async () => {
    const client = asClient(endpoint);
    const heard = vi.fn();
    const unsubscribe = client.subscribe(heard);
    await client.call('settings.set', { chatModel: name });
    expect(await client.call('settings.get', {})).toMatchObject({ chatModel: name });
    await expect.poll(() => heard.mock.calls).toContainEqual([{ type: 'changed' }]);
    unsubscribe();
  });

  test('any text arrives as it was sent, however long', async () => {
    const input = { text: 'a\nb\r\0\u2028 "\\ 東京 🌙 \ud800'.repeat(20_000), list: [null, 1.5, { deep: true }] };
    expect(await endpoint.call('echo', input)).toEqual(input);
  });

  test('the caller is the user', async () => {
    expect(await endpoint.call('caller', {})).toBe('user');
  });

  test('many calls at once each get their own result', async () => {
    const inputs = Array.from({ length: 200 }, (_, index) => ({ index }));
    expect(await Promise.all(inputs.map((input) => endpoint.call('echo', input)))).toEqual(inputs);
  });

  test('a failure keeps its code and its words', async () => {
    const failure = endpoint.call('memory.inspect', { id: 'ltm_missing_001' });
    await expect(failure).rejects.toBeInstanceOf(ReverieError);
    await expect(failure).rejects.toMatchObject({ code: 'not-found' });
    await expect(failure).rejects.toThrow('There is no memory with that id.');
  });

  test('bad input and an unknown method are refused by the engine', async () => {
    await expect(endpoint.call('memory.inspect', { id: 7 })).rejects.toMatchObject({ code: 'invalid-input' });
    await expect(endpoint.call('memory.nothing', {})).rejects.toThrow('memory.nothing');
  });

  test('an oversized call is refused, and the next one works', async () => {
    const text = '東'.repeat(LIMITS.requestBytes / 3 + 1);
    await expect(endpoint.call('echo', { text })).rejects.toMatchObject({ code: 'too-large' });
    expect(await endpoint.call('echo', {})).toEqual({});
  });

  test('a slow call holds no other up, and cancelling it stops the work', async () => {
    const notices = noticesOf(endpoint);
    const controller = new AbortController();
    const slow = endpoint.call('wait', { text: name }, controller.signal);
    expect(await endpoint.call('echo', {})).toEqual({});
    controller.abort();
    await expect(slow).rejects.toMatchObject({ code: 'cancelled' });
    await expect.poll(() => notices).toEqual([`${name} began`, `${name} was cancelled`]);
  });

  test('a call that is already cancelled is never sent', async () => {
    const notices = noticesOf(endpoint);
    await expect(endpoint.call('notice', { text: 'no' }, AbortSignal.abort())).rejects.toThrow('Cancelled');
    await endpoint.call('notice', { text: 'yes' });
    expect(notices).toEqual(['yes']);
  });

  test('events come in order and before the result, until the listener leaves', async () => {
    const heard: unknown[] = [];
    const unsubscribe = endpoint.subscribe((event) => event.type === 'notice' && heard.push(event.title));
    const results = await Promise.all(['one', 'two'].map((text) => endpoint.call('notice', { text })));
    unsubscribe();
    await endpoint.call('notice', { text: 'three' });
    expect(results).toEqual([null, null]);
    expect(heard).toEqual(['one', 'two']);
  });
});
