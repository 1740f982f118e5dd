import { existsSync } from 'node:fs';
import type { Visitor } from '#shared/api/clients.ts';
import type { Client } from '#shared/api/index.ts';
import { ReverieError } from '#shared/errors.ts';
import { asClient } from '#shared/protocol.ts';
import { createRemote } from '#shared/remote.ts';
import { isPrivate, socketAddress } from './address.ts';
import { dial } from './dial.ts';
import { readLines } from './lines.ts';

export interface SocketClient extends Client {
  /** Also cancels the calls that are under way. */
  close(): Promise<void>;
  /** Settles when either side has ended the connection. */
  closed: Promise<void>;
}

/** Connects to the running host of a store. Null when there is none. */
export async function connectSocket(
  storeFile: string,
  caller: 'user' | 'client' | Visitor,
): Promise<SocketClient | null> {
  if (!existsSync(storeFile)) return null;
  const address = socketAddress(storeFile);
  const socket = isPrivate(address) ? await dial(address) : null;
  if (socket === null) return null;

  const fail = (cause?: unknown): void =>
    remote.failAll(new ReverieError('unavailable', 'Reverie was closed before it answered. Try again.', { cause }));
  const remote = createRemote((line) => {
    if (socket.writable) socket.write(`${line}\n`);
    else fail();
  });
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));

  socket.on('error', fail).on('close', () => fail());
  readLines(socket, remote.receive);
  const greeting = typeof caller === 'string' ? { caller } : { caller: 'client', visitor: caller };
  socket.write(`${JSON.stringify(greeting)}\n`);

  return {
    ...asClient(remote),
    closed,
    close() {
      socket.destroy();
      return closed;
    },
  };
}
