import { spawnSync } from 'node:child_process';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { ServerDefinition } from '#shared/api/tools.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { createRemote } from '#shared/remote.ts';
import { SECOND } from '#shared/time.ts';
import type { OfferedTool, ToolConnection, ToolOutput } from '../../engine/ports/tool-servers.ts';
import { isAlive, systemCode } from '../system/index.ts';

export type ConnectionEvent = { pid: number | null } | { tools: OfferedTool[] } | { closed: true };

/** The variables that a server is started among. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** Whether to add those of the user's login shell. */
  askShell: boolean;
}

/** What the thread is started with. */
export interface Opening extends Surroundings {
  definition: ServerDefinition;
}

export interface Connection extends ToolConnection {
  /** Its tools, once it has started. */
  opened: Promise<OfferedTool[]>;
  isOpen(): boolean;
  close(): Promise<void>;
}

const SCRIPT = new URL(`./mcp-worker${extname(import.meta.url)}`, import.meta.url);
const HEAP_MB = 256;
/** `npx` may have to download it first. */
const LEAST_START_SECONDS = 30;
const ON_WINDOWS = process.platform === 'win32';
/** The SDK ends a program's input, and sends SIGTERM two seconds later. On Windows that would orphan its children. */
const CLOSE_WITHIN_MS = (ON_WINDOWS ? 1.5 : 3) * SECOND;
const LOOK_EVERY_MS = 20;

/** Waits until the worker has collected it, since no other thread can, and it would stay as a zombie. */
async function kill(pid: number): Promise<void> {
  // `npx` is a script there, so the program is a child of the cmd.exe that was started.
  if (ON_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    // It has gone by itself, or runs as somebody else.
    if (systemCode(error) !== 'ESRCH' && systemCode(error) !== 'EPERM') throw error;
  }
  for (let waited = 0; waited < CLOSE_WITHIN_MS && isAlive(pid); waited += LOOK_EVERY_MS) await sleep(LOOK_EVERY_MS);
}

/** One server, spoken to from a thread of its own, so that nothing which it sends can hold up the engine. */
export function openConnection(opening: Opening, onTools: (tools: OfferedTool[]) => void): Connection {
  const worker = new Worker(SCRIPT, { workerData: opening, resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  const remote = createRemote<ConnectionEvent>((line) => worker.postMessage(line));
  const { timeoutSeconds } = opening.definition;
  let pid: number | null = null;
  let closing: Promise<void> | undefined;

  async function shutDown(): Promise<void> {
    await Promise.race([Promise.allSettled([remote.call('close', {})]), sleep(CLOSE_WITHIN_MS, null, { ref: false })]);
    if (pid !== null) await kill(pid);
    await worker.terminate();
  }
  const close = (): Promise<void> => (closing ??= shutDown());

  /** A server that fails to answer is ended, so that the next call gets a fresh one. */
  async function request(name: string, input: unknown, seconds: number, signal?: AbortSignal): Promise<unknown> {
    if (closing) throw new ReverieError('unavailable', 'It has been stopped.');
    const deadline = AbortSignal.timeout(seconds * SECOND);
    try {
      return await remote.call(name, input, signal ? AbortSignal.any([signal, deadline]) : deadline);
    } catch (error) {
      if (!signal?.aborted) void close();
      if (!deadline.aborted) throw error;
      throw new ReverieError('unavailable', `It gave no answer in ${seconds} s.`);
    }
  }

  worker.on('message', remote.receive);
  worker.on('error', (error) => remote.failAll(new ReverieError('unavailable', toFailure(error).message)));
  worker.on('exit', () => {
    void close();
    remote.failAll(new ReverieError('unavailable', 'It has been stopped.'));
  });
  remote.subscribe((event) => {
    if ('tools' in event) onTools(event.tools);
    else pid = 'pid' in event ? event.pid : null;
    if ('closed' in event) void close();
  });

  return {
    opened: request('open', {}, Math.max(LEAST_START_SECONDS, timeoutSeconds)) as Promise<OfferedTool[]>,
    call: (name, input, signal) =>
      request('call', { name, arguments: input }, timeoutSeconds, signal) as Promise<ToolOutput>,
    isOpen: () => closing === undefined,
    close,
  };
}
