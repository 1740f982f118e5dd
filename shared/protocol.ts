import type { Client, EngineEvent } from './api/index.ts';
import type { Failure } from './errors.ts';
import type { PathKind, ShellCommand } from './platform.ts';

/** Every transport carries these messages and no others, each as one line of JSON. */
export type Request = { type: 'call'; id: number; name: string; input: unknown } | { type: 'cancel'; id: number };

export type Reply<Event = EngineEvent> =
  | { type: 'result'; id: number; value: unknown }
  | { type: 'failure'; id: number; failure: Failure }
  | { type: 'event'; event: Event };

/** A `Client` as a transport sees it, which passes calls on without knowing the methods. */
export interface Endpoint<Event = EngineEvent> {
  call: (name: string, input: unknown, signal?: AbortSignal) => Promise<unknown>;
  subscribe: (listener: (event: Event) => void) => () => void;
}

/** Results come from the engine, and are trusted to be what the contract says. */
export function asClient({ call, subscribe }: Endpoint): Client {
  return { call, subscribe } as Client;
}

/** Where `reverie serve` answers a page. */
export const ROUTES = { socket: '/api/socket', upload: '/api/upload', sample: '/api/sample' } as const;

/** The desktop window's channels: a port for the messages above, what the page asks of the shell, and the reverse. */
export const CHANNELS = { engine: 'reverie:engine', shell: 'reverie:shell', command: 'reverie:command' } as const;

export type ShellRequest =
  | { type: 'choosePath'; kind: PathKind; suggestedName?: string }
  | { type: 'reveal'; path: string }
  | { type: 'inSample' }
  | { type: 'setSample'; on: boolean };

/** All that the preload gives the desktop window, as `window.reverie`. */
export interface Bridge {
  send: (request: string) => void;
  onReply: (listener: (reply: string) => void) => void;
  onCommand: (listener: (command: ShellCommand) => void) => void;
  /** Empty for a file that is not on the disk. */
  pathOf: (file: File) => string;
  choosePath: (kind: PathKind, suggestedName?: string) => Promise<string | null>;
  reveal: (path: string) => Promise<void>;
  inSample: () => Promise<boolean>;
  /** Resolves to what went wrong, if anything: an error loses its code on the way over the bridge. */
  setSample: (on: boolean) => Promise<Failure | null>;
}
