import { fork, type ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';
import { extname } from 'node:path';
import type { Backend } from '#shared/api/models.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { cancelled, createRemote } from '#shared/remote.ts';
import type { GenerateOptions } from '../../engine/ports/language-model.ts';
import type { CallName, Calls, Job, ModelEvent, Startup } from './protocol.ts';

const ENTRY = new URL(`./model-process${extname(import.meta.url)}`, import.meta.url);
const KEPT_OUTPUT = 2000;
const CREDENTIAL = /^(ANTHROPIC_|HF_TOKEN)/;
const IDLE_MS = 5 * 60_000;
/** Enough for a call to crash on CUDA and on Vulkan, and still reach the CPU. */
const TRIES_PER_CALL = 3;
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 60_000;

interface SupervisorOptions extends Partial<Omit<Startup, 'avoid'>> {
  now?: () => number;
}

/** Starts the model process when it is first needed, and again after it idles out or crashes. */
export class ModelSupervisor {
  readonly #options: SupervisorOptions;
  readonly #now: () => number;
  readonly #avoid: Backend[] = [];
  #crashes: number[] = [];
  #process: ModelProcess | undefined;
  #closed = false;

  constructor(options: SupervisorOptions = {}) {
    this.#options = options;
    this.#now = options.now ?? Date.now;
  }

  /** Undefined while no process is running. */
  get pid(): number | undefined {
    return this.#process?.pid;
  }

  /** A call that a crash interrupts is made again, unless some of its text has been shown. */
  async call<Name extends CallName>(
    name: Name,
    input: Calls[Name]['input'],
    { signal, onText }: GenerateOptions = {},
  ): Promise<Calls[Name]['output']> {
    let triesLeft = TRIES_PER_CALL;
    const show = (delta: string): void => {
      if (delta !== '') triesLeft = 0;
      onText?.(delta);
    };
    for (;;) {
      if (this.#closed || signal?.aborted) throw cancelled();
      try {
        return await this.#running().call(name, input, { signal, onText: show });
      } catch (error) {
        if (!hasCode(error, 'model-crashed') || --triesLeft <= 0) throw error;
      }
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#process?.close();
  }

  #running(): ModelProcess {
    if (this.#process?.open) return this.#process;
    this.#crashes = this.#crashes.filter((at) => this.#now() - at < CRASH_WINDOW_MS);
    if (this.#crashes.length >= MAX_CRASHES) {
      throw new ReverieError(
        'model-crashed',
        'The local model keeps crashing, so it is paused for a minute. Free some memory, or choose a smaller model.',
        { retryAfterMs: CRASH_WINDOW_MS },
      );
    }
    const { backends, threads, idleMs = IDLE_MS } = this.#options;
    this.#process = new ModelProcess({ backends, threads, idleMs, avoid: this.#avoid }, (backend) => {
      if (backend === undefined || backend === 'cpu') this.#crashes.push(this.#now());
      else this.#avoid.push(backend);
    });
    return this.#process;
  }
}

/** One model process, from its start to its end. It keeps its parent alive only while a call is under way. */
class ModelProcess {
  open = true;
  readonly #child: ChildProcess;
  readonly #remote = createRemote<ModelEvent>((line) => this.#child.connected && this.#child.send(line));
  readonly #ended = Promise.withResolvers<undefined>();
  readonly #idle: NodeJS.Timeout;
  #lastTicket = 0;
  #calls = 0;

  constructor(startup: Startup, onCrash: (backend: Backend | undefined) => void) {
    let backend: Backend | undefined;
    let output = '';
    const onEnd = (how: string): void => {
      if (this.open) onCrash(backend);
      this.#failAll(crashed(how, output));
      this.#ended.resolve(undefined);
    };
    this.#remote.subscribe((event) => {
      if (event.type === 'backend') backend = event.backend;
    });
    this.#child = spawnModelProcess(startup)
      .on('message', this.#remote.receive)
      .on('exit', (code, signal) => onEnd(signal ?? `exit code ${String(code)}`))
      .on('error', (error) => {
        // A send that fails is followed by `exit`; only a process that never started is not.
        if (this.#child.pid === undefined) onEnd(error.message);
      });
    this.#child.stderr?.on('data', (bytes: Buffer) => (output = (output + bytes.toString()).slice(-KEPT_OUTPUT)));
    this.#idle = setTimeout(() => {
      if (this.#calls === 0) this.#stop();
    }, startup.idleMs).unref();
  }

  get pid(): number | undefined {
    return this.open ? this.#child.pid : undefined;
  }

  async call<Name extends CallName>(
    name: Name,
    input: Calls[Name]['input'],
    { signal, onText }: GenerateOptions,
  ): Promise<Calls[Name]['output']> {
    const job: Job<Name> = { ticket: ++this.#lastTicket, input };
    const unsubscribe = this.#remote.subscribe((event) => {
      if (event.type === 'text' && event.ticket === job.ticket) onText?.(event.delta);
    });
    this.#calls++;
    this.#holdParent(true);
    try {
      // The handlers at the other end are typed by `Calls` too.
      return (await this.#remote.call(name, job, signal)) as Calls[Name]['output'];
    } finally {
      unsubscribe();
      if (--this.#calls === 0 && this.open) {
        this.#holdParent(false);
        this.#idle.refresh();
      }
    }
  }

  async close(): Promise<void> {
    this.#stop();
    this.#holdParent(true);
    await this.#ended.promise;
  }

  /** The process holds nothing worth saving, and a polite signal would wait behind native work. */
  #stop(): void {
    this.#failAll(cancelled());
    this.#child.kill('SIGKILL');
  }

  #failAll(error: ReverieError): void {
    this.open = false;
    clearTimeout(this.#idle);
    this.#remote.failAll(error);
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
