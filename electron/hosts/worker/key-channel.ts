import type { MessagePort } from 'node:worker_threads';
import { z } from 'zod';
import { createRemote } from '#shared/remote.ts';
import { openSession } from '#shared/session.ts';
import type { KeyStore } from '../wiring/index.ts';

const Key = z.string().nullable();
const Asked = z.object({ key: Key.default(null), slot: z.string().optional() });

/** Lends a key store to another thread: only Electron's main thread may use the keychain. */
export function lendKeys(keys: KeyStore, port: MessagePort): void {
  const session = openSession(
    {
      call(name, input) {
        const { key, slot } = Asked.parse(input);
        return name === 'read' ? keys.read(slot) : keys.write(key, slot);
      },
      subscribe: () => () => undefined,
    },
    (line) => port.postMessage(line),
  );
  port.on('message', (line) => session.receive(line));
}

export function borrowKeys(port: MessagePort): KeyStore {
  const remote = createRemote((line) => port.postMessage(line));
  port.on('message', remote.receive);
  return {
    read: async (slot) => Key.parse(await remote.call('read', { slot })),
    async write(key, slot) {
      await remote.call('write', { key, slot });
    },
  };
}
