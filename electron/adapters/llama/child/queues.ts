import type { Generation } from '../protocol.ts';

interface Waiter<Item> {
  rank: number;
  admit: (item: Item) => void;
}

/** Lends out a fixed set of items, to the highest rank first and otherwise in order of arrival. */
export class PriorityPool<Item extends object> {
  readonly #free: Item[];
  readonly #waiting: Waiter<Item>[] = [];

  constructor(items: readonly Item[]) {
    this.#free = [...items];
  }

  async take<T>(rank: number, work: (item: Item) => Promise<T>): Promise<T> {
    const item = this.#free.pop() ?? (await this.#wait(rank));
    try {
      return await work(item);
    } finally {
      const next = this.#waiting.shift();
      if (next) next.admit(item);
      else this.#free.push(item);
    }
  }

  #wait(rank: number): Promise<Item> {
    return new Promise((admit) => {
      const place = this.#waiting.findLastIndex((waiter) => waiter.rank >= rank) + 1;
      this.#waiting.splice(place, 0, { rank, admit });
    });
  }
}

type Claim = Pick<Generation, 'priority' | 'interactive' | 'streams'>;

/** Above any priority that a caller gives. */
const INTERACTIVE_RANK = 1e9;

/** One call at a time, and background work makes way for a person. */
export class ChatQueue {
  readonly #turns = new PriorityPool([{}]);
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

  async nobodyWaiting(): Promise<void> {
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
