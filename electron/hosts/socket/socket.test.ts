import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { EngineEvent } from '#shared/api/index.ts';
import { LIMITS } from '#shared/limits.ts';
import { createListeners } from '#shared/listeners.ts';
import { isPrivate, makeSocketFolder, socketAddress, USES_PIPES } from './address.ts';
import { connectSocket } from './connect.ts';
import { listenSocket } from './listen.ts';

function newStore(...folders: string[]) {
  const folder = join(mkdtempSync(join(homedir(), 'store-')), ...folders);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'memory.db'), '');
  return join(folder, 'memory.db');
}

/** Answers with its name and the caller, except that `chat.stop` waits for ever. */
async function host(storeFile: string, name = 'first') {
  const events = createListeners<EngineEvent>();
  const signals: (AbortSignal | undefined)[] = [];
  const listener = await listenSocket(
    {
      subscribe: events.add,
      dispatch: (caller, method, _input, signal) =>
        new Promise((resolve) =>
          method === 'chat.stop'
            ? signals.push(signal)
            : resolve(`${name}:${typeof caller === 'string' ? caller : 'visitor'}`),
        ),
    },
    storeFile,
  );
  onTestFinished(() => listener.close());
  return { ...listener, emit: events.emit, signals };
}

async function whoAnswers(storeFile: string, caller: 'user' | 'client' = 'user') {
  const client = await connectSocket(storeFile, caller);
  const answer = await client?.call('memory.scopes', {});
  await client?.close();
  return answer;
}

test('with no store, or no host, there is no connection', async () => {
  expect(await connectSocket(join(homedir(), 'nothing.db'), 'user')).toBeNull();
  expect(await connectSocket(newStore(), 'user')).toBeNull();
});

test('each store has its own host, however long its path, and a connection states its caller', async () => {
  const [near, far] = [newStore(), newStore('a long name '.repeat(10).trim(), 'ünï')];
  await host(near, 'near');
  await host(far, 'far');
  expect([await whoAnswers(near), await whoAnswers(far, 'client')]).toEqual(['near:user', 'far:client']);
});

test('an outside client hears that something changed, but not what the user is being told', async () => {
  const store = newStore();
  const { emit } = await host(store);
  const client = await connectSocket(store, 'client');
  const heard: EngineEvent[] = [];
  client?.subscribe((event) => heard.push(event));
  await client?.call('memory.scopes', {});
  emit({ type: 'notice', title: 'Private' });
  emit({ type: 'changed' });
  await expect.poll(() => heard).toEqual([{ type: 'changed' }]);
});

test('a second host takes over when the first one closes', async () => {
  const store = newStore();
  const first = await host(store);
  await host(store, 'second');
  expect(await whoAnswers(store)).toBe('first:user');
  await first.close();
  await expect.poll(() => whoAnswers(store)).toBe('second:user');
});

test('a command that goes away cancels its calls', async () => {
  const store = newStore();
  const { signals } = await host(store);
  const client = await connectSocket(store, 'user');
  const failed = expect(client?.call('chat.stop', { threadId: 't' })).rejects.toMatchObject({ code: 'unavailable' });
  await expect.poll(() => signals.length).toBe(1);
  await client?.close();
  await failed;
  await expect.poll(() => signals[0]?.aborted).toBe(true);
});

test('a host that goes away fails the waiting call, and every later one', async () => {
  const store = newStore();
  const listener = await host(store);
  const client = await connectSocket(store, 'user');
  const waiting = client?.call('chat.stop', { threadId: 't' });
  await listener.close();
  await expect(waiting).rejects.toMatchObject({ code: 'unavailable' });
  await expect(client?.call('memory.scopes', {})).rejects.toMatchObject({ code: 'unavailable' });
});

test.each([
  ['claims to be the agent', '{"caller":"agent"}\n'],
  ['sends no JSON', '{"caller":"user"}\nhello\n'],
  ['sends an endless line', 'x'.repeat(LIMITS.requestBytes + 1)],
])('a connection that %s is dropped, and the host goes on', async (_what, text) => {
  const store = newStore();
  await host(store);
  const socket = connect(socketAddress(store)).resume();
  socket.write(text);
  await once(socket, 'close');
  expect(await whoAnswers(store)).toBe('first:user');
});

test.skipIf(USES_PIPES)('only the user can open the socket', async () => {
  const store = newStore();
  await host(store);
  expect(statSync(socketAddress(store)).mode & 0o777).toBe(0o600);
  expect(statSync(dirname(socketAddress(store))).mode & 0o777).toBe(0o700);
});

test.skipIf(USES_PIPES)('a folder that others can enter, or a link to one, is not trusted', () => {
  const folder = dirname(newStore());
  symlinkSync(folder, `${folder}-link`);
  expect([isPrivate(join(folder, 's')), isPrivate(join(`${folder}-link`, 's'))]).toEqual([true, false]);
  chmodSync(folder, 0o755);
  expect(isPrivate(join(folder, 's'))).toBe(false);
});

test.skipIf(USES_PIPES)('a store is found through a link to it', async () => {
  const store = newStore();
  await host(store);
  symlinkSync(store, `${store}-link`);
  expect(await whoAnswers(`${store}-link`)).toBe('first:user');
});

test.skipIf(USES_PIPES)('the socket of a killed host is replaced, and so is one that was cleared away', async () => {
  const store = newStore();
  const address = socketAddress(store);
  makeSocketFolder(address);
  const listenAndDie = "net.createServer().listen(process.argv[1], () => process.kill(process.pid, 'SIGKILL'))";
  spawnSync(process.execPath, ['-e', listenAndDie, address]);
  expect(existsSync(address)).toBe(true);
  expect(await connectSocket(store, 'user')).toBeNull();

  await host(store);
  expect(await whoAnswers(store)).toBe('first:user');
  rmSync(address);
  await expect.poll(() => whoAnswers(store)).toBe('first:user');
});
