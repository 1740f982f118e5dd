import type { Backend } from '#shared/api/models.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import type { GenerateOptions } from '../../engine/ports/language-model.ts';
import { cancelled, Connection } from './connection.ts';
import type { CallName, Calls, Startup } from './protocol.ts';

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
  #connection: Connection | undefined;
  #closed = false;

  constructor(options: SupervisorOptions = {}) {
    this.#options = options;
    this.#now = options.now ?? Date.now;
  }

  /** Undefined while no process is running. */
  get pid(): number | undefined {
    return this.#connection?.pid;
  }

  /** A call that a crash interrupts is made again, unless some of its text has been shown. */
  async call<Name extends CallName>(
    name: Name,
    input: Calls[Name]['input'],
    { signal, onText }: GenerateOptions = {},
  ): Promise<Calls[Name]['output']> {
    let triesLeft = TRIES_PER_CALL;
    const show = (delta: string): void => {
      triesLeft = 0;
      onText?.(delta);
    };
    for (;;) {
      if (this.#closed || signal?.aborted) throw cancelled();
      try {
        return await this.#connect().call(name, input, { signal, onText: show });
      } catch (error) {
        if (!hasCode(error, 'model-crashed') || --triesLeft <= 0) throw error;
      }
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#connection?.close();
  }

  #connect(): Connection {
    if (this.#connection?.open) return this.#connection;
    this.#crashes = this.#crashes.filter((at) => this.#now() - at < CRASH_WINDOW_MS);
    if (this.#crashes.length >= MAX_CRASHES) {
      throw new ReverieError(
        'model-crashed',
        'The local model keeps crashing, so it is paused for a minute. Free some memory, or choose a smaller model.',
        { retryAfterMs: CRASH_WINDOW_MS },
      );
    }
    const { backends, threads, idleMs = IDLE_MS } = this.#options;
    this.#connection = new Connection({ backends, threads, idleMs, avoid: this.#avoid }, (backend) => {
      if (backend === undefined || backend === 'cpu') this.#crashes.push(this.#now());
      else this.#avoid.push(backend);
    });
    return this.#connection;
  }
}
