import type { Generation } from '../protocol.ts';
import { Turns } from './turns.ts';

type Claim = Pick<Generation, 'priority' | 'interactive' | 'streams'>;

/** Above any priority that a caller gives. */
const INTERACTIVE_RANK = 1e9;

/** Who may use the chat model: one call at a time, and background work makes way for a person. */
export class Floor {
  readonly #turns = new Turns([{}]);
  readonly #people = new Set<Promise<unknown>>();
  #interruptible: AbortController | undefined;

  async take<T>(claim: Claim, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (!claim.interactive) return this.#inBackground(claim, signal, work);
    this.#interruptible?.abort();
    const turn = this.#turns.take(INTERACTIVE_RANK + claim.priority, () => {
      signal.throwIfAborted();
      return work(signal);
    });
    this.#people.add(turn);
    return turn.finally(() => this.#people.delete(turn));
  }

  /** Resolves once nobody is waiting for an answer. */
  async quiet(): Promise<void> {
    while (this.#people.size > 0) await Promise.allSettled(this.#people);
  }

  /** An interrupted call starts again later, which is only possible while none of its text has been shown. */
  async #inBackground<T>(claim: Claim, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const interruption = new AbortController();
    try {
      return await this.#turns.take(claim.priority, () => {
        signal.throwIfAborted();
        this.#interruptible = claim.streams ? undefined : interruption;
        return work(AbortSignal.any([signal, interruption.signal]));
      });
    } catch (error) {
      if (signal.aborted || error !== interruption.signal.reason) throw error;
      return this.#inBackground(claim, signal, work);
    }
  }
}
