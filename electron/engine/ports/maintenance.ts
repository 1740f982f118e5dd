import type { EngineEvent } from '#shared/api/index.ts';

/** Where a task stands. Both threads see one cell, so a cancel and a commit cannot both win. */
export const TASK_STATE = { running: 0, cancelled: 1, settled: 2 } as const;

export interface TaskRequest {
  name: string;
  input: unknown;
  hostId: string;
  state: Int32Array;
}

/** How a task reaches the engine that asked for it. */
export interface TaskLink {
  emit: (event: EngineEvent) => void;
  progress(step: string, share: number | null): void;
  /** Resolves when the engine has stopped writing. */
  lock(): Promise<void>;
  unlock(): void;
}

/** Runs a task on another thread, with a connection of its own. */
export type Maintenance = (request: TaskRequest, link: TaskLink) => Promise<unknown>;
