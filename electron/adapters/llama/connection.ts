import { fork, type ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';
import { extname } from 'node:path';
import type { Backend } from '#shared/api/models.ts';
import { fromFailure, ReverieError } from '#shared/errors.ts';
import type { GenerateOptions } from '../../engine/ports/language-model.ts';
import type { CallName, Calls, FromChild, Startup, ToChild } from './protocol.ts';

const ENTRY = new URL(`./model-process${extname(import.meta.url)}`, import.meta.url);
const KEPT_OUTPUT = 2000;
const CREDENTIAL = /^(ANTHROPIC_|HF_TOKEN)/;

interface Pending {
  resolve(output: Calls[CallName]['output']): void;
  reject(error: ReverieError): void;
  onText: GenerateOptions['onText'];
}

export function cancelled(): ReverieError {
  return new ReverieError('cancelled', 'Cancelled.');
}

/** One model process, from its start to its end. */
export class Connection {
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  readonly #pending = new Map<number, Pending>();
  readonly #idle: NodeJS.Timeout;
  #backend: Backend | undefined;
  #output = '';
  #lastId = 0;
  #open = true;

  constructor(startup: Startup, onCrash: (backend: Backend | undefined) => void) {
    this.#child = spawnModelProcess(startup);
    this.#child.on('message', (message: FromChild) => {
      this.#receive(message);
    });
    this.#child.stderr?.on('data', (bytes: Buffer) => {
      this.#output = (this.#output + bytes.toString()).slice(-KEPT_OUTPUT);
    });
    this.ended = new Promise((resolve) => {
      const onEnd = (how: string): void => {
        if (this.#open) onCrash(this.#backend);
        this.#failAll(crashed(how, this.#output));
        resolve();
      };
      this.#child.on('exit', (code, signal) => {
        onEnd(signal ?? `exit code ${String(code)}`);
      });
      this.#child.on('error', (error) => {
        // A send that fails is followed by `exit`; only a process that never started is not.
        if (this.#child.pid === undefined) onEnd(error.message);
      });
    });
    this.#idle = setTimeout(() => {
      if (this.#pending.size === 0) this.#stop();
    }, startup.idleMs).unref();
  }

  get open(): boolean {
    return this.#open;
  }

  get pid(): number | undefined {
    return this.#open ? this.#child.pid : undefined;
  }

  async call<Name extends CallName>(
    name: Name,
    input: Calls[Name]['input'],
    { signal, onText }: GenerateOptions,
  ): Promise<Calls[Name]['output']> {
    const id = ++this.#lastId;
    const cancel = (): void => {
      this.#send({ type: 'cancel', id });
      this.#pending.get(id)?.reject(cancelled());
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, onText });
        this.#holdParent(true);
        this.#send({ type: 'call', id, name, input });
      });
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#pending.delete(id);
      if (this.#open && this.#pending.size === 0) {
        this.#holdParent(false);
        this.#idle.refresh();
      }
    }
  }

  async close(): Promise<void> {
    this.#stop();
    this.#holdParent(true);
    await this.ended;
  }

  /** The process holds nothing worth saving, and a polite signal would wait behind native work. */
  #stop(): void {
    this.#failAll(cancelled());
    this.#child.kill('SIGKILL');
  }

  #failAll(error: ReverieError): void {
    this.#open = false;
    clearTimeout(this.#idle);
    for (const call of this.#pending.values()) call.reject(error);
  }

  #send(message: ToChild): void {
    if (this.#child.connected) this.#child.send(message);
  }

  #receive(message: FromChild): void {
    if (message.type === 'backend') {
      this.#backend = message.backend;
      return;
    }
    const call = this.#pending.get(message.id);
    if (message.type === 'text') call?.onText?.(message.delta);
    else if (message.type === 'done') call?.resolve(message.output);
    else call?.reject(fromFailure(message.failure));
  }

  #holdParent(hold: boolean): void {
    const { stderr, channel } = this.#child;
    for (const handle of [this.#child, channel, stderr instanceof Socket ? stderr : undefined]) {
      if (hold) handle?.ref();
      else handle?.unref();
    }
  }
}

function spawnModelProcess(startup: Startup): ChildProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !CREDENTIAL.test(name));
  return fork(ENTRY, [JSON.stringify(startup)], {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    execArgv: [],
    env: {
      ...Object.fromEntries(inherited),
      ELECTRON_RUN_AS_NODE: '1',
      GGML_METAL_NO_RESIDENCY: '1',
      // Each running context takes one of these threads, and file reads need one too.
      UV_THREADPOOL_SIZE: '8',
    },
  });
}

function crashed(how: string, output: string): ReverieError {
  return new ReverieError(
    'model-crashed',
    `The local model stopped unexpectedly (${how}). Try again; if it keeps happening, free some memory or choose a smaller model.`,
    { cause: output },
  );
}
