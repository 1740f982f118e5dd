import { z } from 'zod';
import { method, USER } from './method.ts';

export const ClientName = z.enum(['claude-code', 'claude-desktop', 'cursor', 'codex']);
export type ClientName = z.infer<typeof ClientName>;

export interface Connection {
  client: ClientName;
  title: string;
  /** `outdated`: it names Reverie, but not this copy or this store. Connecting again mends that. */
  state: 'connected' | 'outdated' | 'disconnected';
  /** Why its settings cannot be read. */
  problem: string | null;
}

export interface FileChange {
  file: string;
  /** A unified diff. */
  diff: string;
  /** The copy that was made first. Null in a preview, and for a new file. */
  backup: string | null;
}

export const connectMethods = {
  'connect.list': method(USER, z.object({})).reads('machine').returns<Connection[]>(),
  /** With no changes, it was already so. */
  'connect.set': method(
    USER,
    z.object({ client: ClientName, connected: z.boolean(), preview: z.boolean().default(false) }),
  )
    .reads('machine')
    .returns<{ changes: FileChange[] }>(),
};
