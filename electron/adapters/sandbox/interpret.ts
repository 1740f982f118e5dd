import {
  newQuickJSWASMModule,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  RELEASE_SYNC,
} from 'quickjs-emscripten';
import { z } from 'zod';
import { SANDBOX_CAPS } from '../../engine/ports/sandbox.ts';
import type { Files } from './files.ts';
import type { SandboxMessage } from './index.ts';

/** Node has it, but only the browser's types say so. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object };

const PAGE_BYTES = 65_536;
/** What the module is built to start with. */
const FIRST_PAGES = 256;
/** Well inside the worker's own stack, so that QuickJS notices an overflow first. */
const STACK_BYTES = 512 * 1024;
/** QuickJS's flag for a script that may `await` at its top level. It gives a promise of `{ value }`. */
const ASYNC_SCRIPT = 1 << 7;
const OUT_OF_MEMORY = `It ran out of memory: the limit is ${SANDBOX_CAPS.memoryBytes / 2 ** 20} MB.`;

/** Makes the program's globals of the one function that leads out. Only JSON passes either way. */
const PRELUDE = `(send) => {
  const { parse, stringify } = JSON;
  const host = (...words) => parse(send(stringify(words)));
  const plain = (_, value) =>
    value instanceof Map ? Object.fromEntries(value)
    : value instanceof Set ? [...value]
    : typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value)) ? String(value)
    : value;
  const show = (value) =>
    typeof value !== 'object' || value instanceof Error ? String(value) : stringify(value, plain);
  let full = false;
  const log = (...values) => void (full ||= host('log', values.map(show).join(' '), ''));
  Object.assign(globalThis, {
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
    listFiles: () => host('list', '', ''),
    readFile: (name) => host('read', String(name), ''),
    readCsv: (name, delimiter = '') => host('readCsv', String(name), String(delimiter)),
    writeFile(name, text) {
      if (typeof text !== 'string') throw new TypeError('writeFile takes a name and a string.');
      host('write', String(name), text);
    },
  });
  return async (script) => {
    try {
      const value = await (await script).value;
      if (value !== undefined) log(value);
      return '';
    } catch (error) {
      // With no memory left for an error, null is thrown.
      return error instanceof Error ? error + '\\n' + error.stack : error === null ? 'out of memory' : 'Thrown: ' + show(error);
    }
  };
}`;

const Request = z.tuple([z.enum(['log', 'list', 'read', 'readCsv', 'write']), z.string(), z.string()]);
const Thrown = z.object({ name: z.string(), message: z.string(), stack: z.string().default('') });

/** True once it takes no more. */
function logger(tell: (message: SandboxMessage) => void): (line: string) => boolean {
  let room: number = SANDBOX_CAPS.outputChars;
  return (line) => {
    if (room < 0) return true;
    const kept = line.slice(0, room);
    room -= line.length + 1;
    tell({ logged: room < 0 ? `${kept}\n[Any more output is left out.]\n` : `${kept}\n` });
    return room < 0;
  };
}

async function openContext(): Promise<QuickJSContext> {
  // The module's memory is capped, and not the runtime's, which cannot tell how much it has taken.
  const wasmMemory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: SANDBOX_CAPS.memoryBytes / PAGE_BYTES });
  const context = (await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory }))).newContext();
  context.runtime.setMaxStackSize(STACK_BYTES);
  return context;
}

function inWords(error: string): string {
  if (/^(InternalError: )?out of memory/.test(error)) return OUT_OF_MEMORY;
  const lines = error.slice(0, 2000).trimEnd().split('\n');
  return lines
    .filter((line) => !/\((prelude|native)/.test(line))
    .slice(0, 12)
    .join('\n');
}

function thrownBy(context: QuickJSContext, handle: QuickJSHandle): string {
  const thrown = Thrown.safeParse(context.dump(handle)).data;
  return thrown ? inWords(`${thrown.name}: ${thrown.message}\n${thrown.stack}`) : OUT_OF_MEMORY;
}

/** Runs a program, and gives its error or null. Nothing is disposed of, since the thread ends with it. */
export async function interpret(
  code: string,
  files: Files,
  tell: (message: SandboxMessage) => void,
): Promise<string | null> {
  const context = await openContext();
  const host = { ...files, log: logger(tell) };
  const send = context.newFunction('send', (request) => {
    const [name, first, second] = Request.parse(JSON.parse(context.getString(request)));
    return context.newString(JSON.stringify(host[name](first, second) ?? null));
  });
  const prelude = context.evalCode(PRELUDE, 'prelude').unwrap();
  const finish = context.callFunction(prelude, context.undefined, send).unwrap();

  tell({ started: true });
  const script = context.evalCode(code, 'code.js', ASYNC_SCRIPT);
  if (script.error) return thrownBy(context, script.error);
  const ending = context.callFunction(finish, context.undefined, script.value);
  if (ending.error) return thrownBy(context, ending.error);
  const jobs = context.runtime.executePendingJobs();
  if (jobs.error) return thrownBy(context, jobs.error);
  const state = context.getPromiseState(ending.value);
  if (state.type === 'pending') return 'It waits for something that will never happen.';
  if (state.type === 'rejected') return thrownBy(context, state.error);
  return inWords(context.getString(state.value)) || null;
}
