import { z } from 'zod';
import type { ClientList } from './clients.ts';
import { method, USER } from './method.ts';

export const ClientName = z.enum(['claude-code', 'claude-desktop', 'cursor', 'codex']);
export type ClientName = z.infer<typeof ClientName>;

/** What the user has to do in the client, beside restarting it. */
export const AFTER_CONNECTING: Partial<Record<ClientName, string>> = {
  codex: 'Codex skips a new hook until you trust it: type /hooks there.',
};

export interface Connection {
  client: ClientName;
  title: string;
  /** `outdated`: it names Reverie, but not this copy or this store. Connecting again mends that. */
  state: 'connected' | 'outdated' | 'disconnected';
  /** It was connected before there were grants, and does not say who it is. */
  beforeGrants: boolean;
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
  /** Here, since who is connected is written in the clients' own settings. */
  'clients.list': method(USER, z.object({})).reads('clients', 'machine').returns<ClientList>(),
  'connect.list': method(USER, z.object({})).reads('machine').returns<Connection[]>(),
  /** With no changes, it was already so. */
  'connect.set': method(
    USER,
    z.object({ client: ClientName, connected: z.boolean(), preview: z.boolean().default(false) }),
  )
    .reads('machine')
    .returns<{ changes: FileChange[] }>(),
};
