import { once } from 'node:events';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { z } from 'zod';
import { Visitor } from '#shared/api/clients.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { parseLine } from '#shared/json.ts';
import { LIMITS } from '#shared/limits.ts';
import { openSession, type Session } from '#shared/session.ts';
import { systemCode } from '../../adapters/system/index.ts';
import { type Dispatcher, endpointFor } from '../transport/endpoint.ts';
import { isPrivate, makeSocketFolder, socketAddress, USES_PIPES } from './address.ts';
import { dial } from './dial.ts';
import { readLines } from './lines.ts';

export interface SocketListener {
  close(): Promise<void>;
}

const CLAIM_EVERY_MS = 2000;

/** The first line of a connection. */
const Greeting = z.object({ caller: z.enum(['user', 'client']), visitor: Visitor.optional() });

/**
 * Answers the CLI, MCP and hooks for a store that is open. While another host does so, this one waits to take over.
 * They can do without a socket, so one that cannot be had is a warning.
 */
export async function listenSocket(host: Dispatcher, storeFile: string): Promise<SocketListener> {
  const address = socketAddress(storeFile);
  const connections = new Set<Socket>();
  const server = createServer((socket) => {
    connections.add(socket.once('close', () => connections.delete(socket)));
    answer(host, socket);
  });

  let warned = false;
  const tryToClaim = (): Promise<void> =>
    claim(server, address).catch((error: unknown) => {
      if (!warned) console.warn(`Commands cannot reach this Reverie, and will be slower. ${toFailure(error).message}`);
      warned = true;
    });
  let claiming = tryToClaim();
  await claiming;
  const timer = setInterval(() => void (claiming = claiming.then(tryToClaim)), CLAIM_EVERY_MS).unref();

  return {
    async close() {
      clearInterval(timer);
      await claiming;
      server.close();
      for (const socket of connections) socket.destroy();
    },
  };
}

async function claim(server: Server, address: string): Promise<void> {
  if (server.listening && (USES_PIPES || existsSync(address))) return;
  // Systems clear old files out of /tmp, sockets among them.
  if (server.listening) server.close();

  makeSocketFolder(address);
  if (!isPrivate(address)) throw new ReverieError('forbidden', `Others can open ${dirname(address)}. Remove it.`);
  if (await listen(server, address)) return;

  const rival = await dial(address);
  rival?.destroy();
  if (rival !== null || USES_PIPES) return;
  rmSync(address, { force: true });
  await listen(server, address);
}

/** False when the address is taken. */
async function listen(server: Server, address: string): Promise<boolean> {
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    if (systemCode(error) === 'EADDRINUSE') return false;
    throw error;
  }
  if (!USES_PIPES) chmodSync(address, 0o600);
  return true;
}

function answer(host: Dispatcher, socket: Socket): void {
  let session: Session | undefined;

  function accept(line: string): boolean {
    if (session) return session.receive(line);
    const greeting = parseLine(Greeting, line);
    if (greeting)
      session = openSession(endpointFor(host, greeting.visitor ?? greeting.caller), (reply) =>
        socket.write(`${reply}\n`),
      );
    return greeting !== null;
  }

  readLines(socket, (line) => accept(line) || socket.destroy(), LIMITS.requestBytes);
  socket.on('error', () => socket.destroy());
  socket.on('close', () => {
    // A command that was interrupted takes its work with it, as it does when it hosts the engine itself.
    session?.close();
    session?.cancelCalls();
  });
}
