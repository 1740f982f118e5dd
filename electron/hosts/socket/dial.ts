import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { systemCode } from '../../adapters/system/index.ts';

/** Null when nobody listens there, as when a killed host has left its socket behind. */
export async function dial(address: string): Promise<Socket | null> {
  const socket = connect(address);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK'].includes(systemCode(error) ?? '')) return null;
    throw error;
  }
}
