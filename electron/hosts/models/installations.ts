import type { Installation, ModelKind, ModelsEvent } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Order } from './installer.ts';

const REPORT_EVERY_MS = 200;

interface Running<Result> {
  asked: string | null;
  stop: AbortController;
  progress: Installation;
  result: Promise<Result>;
}

/** The installations under way, one of each kind at most. They belong to the host, so a window may reload meanwhile. */
export class Installations<Result> {
  readonly #running = new Map<ModelKind, Running<Result>>();
  readonly #emit: (event: ModelsEvent) => void;

  constructor(emit: (event: ModelsEvent) => void) {
    this.#emit = emit;
  }

  list(): Installation[] {
    return [...this.#running.values()].map(({ progress }) => progress);
  }

  /** Asking again for what is under way joins it. */
  async run(kind: ModelKind, asked: string | null, work: (order: Order) => Promise<Result>): Promise<Result> {
    const other = this.#running.get(kind);
    if (other?.asked === asked) return other.result;
    if (other) throw new ReverieError('conflict', `Another ${kind} model is being set up. Wait for it, or cancel it.`);
    const stop = new AbortController();
    let reportedAt = -Infinity;
    const report: Order['report'] = (model, step) => {
      const isNews = step.stage !== running.progress.stage || performance.now() - reportedAt >= REPORT_EVERY_MS;
      running.progress = { kind, model, ...step };
      if (!isNews) return;
      reportedAt = performance.now();
      this.#emit({ type: 'models.progress', installation: running.progress });
    };
    const running: Running<Result> = {
      asked,
      stop,
      progress: { kind, model: asked, stage: 'detecting', doneBytes: 0, totalBytes: 0 },
      result: Promise.resolve({ kind, signal: stop.signal, report })
        .then(work)
        .finally(() => {
          this.#running.delete(kind);
          this.#emit({ type: 'models.changed' });
        }),
    };
    this.#running.set(kind, running);
    this.#emit({ type: 'models.changed' });
    return running.result;
  }

  /** Resolves once it has stopped. How it ended is for those who asked for it to hear. */
  async cancel(kind: ModelKind): Promise<void> {
    const running = this.#running.get(kind);
    running?.stop.abort(new ReverieError('cancelled', 'Setting up the model was cancelled.'));
    await Promise.allSettled([running?.result]);
  }
}
