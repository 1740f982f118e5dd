import type { Grant } from '#shared/api/clients.ts';
import type { Instant } from '#shared/time.ts';

export interface Repository {
  /** The real path of its main working folder, which its worktrees share. */
  root: string;
  /** The top of the working folder that was asked about. */
  checkout: string;
  /** Its remote, without a scheme or credentials. */
  remote: string | null;
}

export interface Repositories {
  /** The git repository that a folder is in. The folder itself may be gone. */
  around(folder: string): Repository | null;
}

/** One call by a client, and the ids that it was given. */
export interface Visit {
  clientId: string;
  usual: Grant;
  at: Instant;
  method: string;
  scope: string | null;
  ids: string[];
}

/** Receipts on their way to the store. Leaving one takes no lock, so no read ever waits for its receipt. */
export interface ReceiptTray {
  leave(visit: Visit): void;
  /** Oldest first. What a crash cut short is null. */
  waiting(): { id: string; visit: unknown }[];
  remove(id: string): void;
}
