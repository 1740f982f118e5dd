import { on } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { toFailure } from '#shared/errors.ts';
import { SECOND } from '#shared/time.ts';
import { type Computed, type InputFile, type Sandbox, SANDBOX_CAPS } from '../../engine/ports/sandbox.ts';

export interface Program {
  code: string;
  files: readonly InputFile[];
}

/** Output comes as it is logged, so that it outlives a program which has to be killed. */
export type SandboxMessage = { started: true } | { logged: string } | Omit<Computed, 'output'>;

const SCRIPT = new URL(`./sandbox-worker${extname(import.meta.url)}`, import.meta.url);
/** For the worker's own JavaScript, which decodes and parses the files. */
const HOST_HEAP_MB = 768;

/** A thread for each program: killing it is the one thing that stops any loop, and its memory goes with it. */
export function createSandbox(seconds: number = SANDBOX_CAPS.seconds): Sandbox {
  return {
    async run(code, files, signal) {
      signal.throwIfAborted();
      const worker = new Worker(SCRIPT, {
        workerData: { code, files } satisfies Program,
        resourceLimits: { maxOldGenerationSizeMb: HOST_HEAP_MB },
      });
      let timer: NodeJS.Timeout | undefined;
      let output = '';
      const messages = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[SandboxMessage]>;
      try {
        for await (const [message] of messages) {
          if ('started' in message) timer = setTimeout(() => void worker.terminate(), seconds * SECOND);
          else if ('logged' in message) output += message.logged;
          else return { ...message, output };
        }
        return { output, written: [], error: `It was stopped after ${seconds} s.` };
      } catch (error) {
        signal.throwIfAborted();
        return { output, written: [], error: `It crashed: ${toFailure(error).message}` };
      } finally {
        clearTimeout(timer);
        await worker.on('error', () => undefined).terminate();
      }
    },
  };
}
