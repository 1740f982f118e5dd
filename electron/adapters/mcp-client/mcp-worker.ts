import { parentPort, workerData } from 'node:worker_threads';
import { Client, ProtocolError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/client/stdio';
import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { createListeners } from '#shared/listeners.ts';
import { openSession } from '#shared/session.ts';
import { DAY } from '#shared/time.ts';
import manifest from '../../../package.json' with { type: 'json' };
import type { OfferedTool, ToolOutput } from '../../engine/ports/tool-servers.ts';
import { withLoginShell } from '../system/login-shell.ts';
import { joinNetworkAtFirstFetch } from '../system/network.ts';
import type { ConnectionEvent, Opening } from './connection.ts';
import { offeredTools, outputOf } from './content.ts';
import { expanded, withCapitals } from './definition.ts';
import { maskerFor } from './mask.ts';
import { linkTo } from './transport.ts';

const Call = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()) });
/** The engine's thread keeps the time, since a server can keep this one too busy to. */
const UNTIMED = { timeout: DAY };
const ERROR_CHARS = 600;

const opening = workerData as Opening;
const given = process.platform === 'win32' ? withCapitals(opening.env) : opening.env;
const env = opening.askShell ? await withLoginShell(given) : given;
// The SDK takes a program's PATH, and a few more, from this thread's own copy.
for (const name of DEFAULT_INHERITED_ENV_VARS) if (env[name] !== undefined) process.env[name] = env[name];
joinNetworkAtFirstFetch(given);

const definition = expanded(opening.definition, env);
const mask = maskerFor(definition);
const events = createListeners<ConnectionEvent>();
const link = linkTo(definition, mask);
const client = new Client(
  { name: 'reverie', version: manifest.version },
  { listChanged: { tools: { onChanged: (_, tools) => tools && events.emit({ tools: offeredTools(tools) }) } } },
);
client.onclose = () => events.emit({ closed: true });

async function open(): Promise<OfferedTool[]> {
  const connecting = client.connect(link.transport, UNTIMED);
  // The program is started before `connect` first waits for it.
  setImmediate(() => events.emit({ pid: link.pid() }));
  await connecting;
  return client.getServerCapabilities()?.tools ? offeredTools((await client.listTools({}, UNTIMED)).tools) : [];
}

async function call(input: unknown, signal: AbortSignal | undefined): Promise<ToolOutput> {
  try {
    return outputOf(await client.callTool(Call.parse(input), { ...UNTIMED, signal }), mask);
  } catch (error) {
    // The server has answered, and the answer is no.
    if (!(error instanceof ProtocolError)) throw error;
    return outputOf({ content: [{ type: 'text', text: error.message }], isError: true }, mask);
  }
}

async function close(): Promise<void> {
  const { transport } = link;
  await Promise.allSettled([transport instanceof StreamableHTTPClientTransport && transport.terminateSession()]);
  await client.close();
}

const session = openSession<ConnectionEvent>(
  {
    subscribe: events.add,
    call: (name, input, signal) =>
      (name === 'call' ? call(input, signal) : name === 'open' ? open() : close()).catch((error: unknown) => {
        throw new ReverieError('unavailable', mask(link.explain(error)).slice(0, ERROR_CHARS));
      }),
  },
  (line) => parentPort?.postMessage(line),
);
parentPort?.on('message', (line) => session.receive(line));
