import type { ModelFile } from '../protocol.ts';

interface Entry<Loaded> {
  loaded: Promise<Loaded>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** Keeps a model loaded while it is in use. It goes when it has idled, or to make room for another. */
export class Shelf<File extends ModelFile, Loaded extends { dispose(): Promise<void> }> {
  readonly #entries = new Map<string, Entry<Loaded>>();
  readonly #load: (file: File) => Promise<Loaded>;
  readonly #idleMs: number;

  constructor(load: (file: File) => Promise<Loaded>, idleMs: number) {
    this.#load = load;
    this.#idleMs = idleMs;
  }

  async use<T>(file: File, work: (loaded: Loaded) => T | Promise<T>): Promise<T> {
    const key = JSON.stringify(file);
    const entry = this.#entries.get(key) ?? { loaded: this.#evictUnused().then(() => this.#load(file)), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    clearTimeout(entry.timer);
    // A load that failed is not remembered: the file may be repaired, or memory freed.
    const loaded = await entry.loaded.catch((error: unknown) => {
      this.#entries.delete(key);
      throw error;
    });
    try {
      return await work(loaded);
    } finally {
      if (--entry.users === 0) entry.timer = setTimeout(() => void this.#evictUnused(), this.#idleMs).unref();
    }
  }

  async #evictUnused(): Promise<void> {
    const unused = [...this.#entries].filter(([, entry]) => entry.users === 0);
    for (const [key, entry] of unused) {
      this.#entries.delete(key);
      clearTimeout(entry.timer);
    }
    for (const [, entry] of unused) await (await entry.loaded).dispose();
  }
}
