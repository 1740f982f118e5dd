import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { isSystemError } from '../transport/system-error.ts';

/** Null when nobody listens there, as when a killed host has left its socket behind. */
export async function dial(address: string): Promise<Socket | null> {
  const socket = connect(address);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (isSystemError(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK')) return null;
    throw error;
  }
}
