import type { Settings } from '#shared/settings.ts';
import type { Instant } from '#shared/time.ts';
import type { Embedder } from './embedder.ts';
import type { LanguageModel } from './language-model.ts';

export interface Clock {
  now(): Instant;
  /** The machine's time zone, which may have changed since the process started. Without this, the process's own. */
  zone?(): string;
  /** Rejects when the signal fires. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

/** From 0 up to 1, as `Math.random` is. */
export type Random = () => number;

export interface SettingsFile {
  /** As they are now, whichever process wrote them. The same object comes back until they change. */
  get(): Settings;
  set(changes: Partial<Settings>): void;
}

/** The models that the settings name now; null where there is none yet. */
export interface Models {
  embedder(): Embedder | null;
  /** Each role's own model; or the one that `PROVIDER/MODEL` names, in every role. */
  languageModel(ref?: string): LanguageModel | null;
}

/** The process that hosts this engine, among the others that have the store open. */
export interface HostProcess {
  pid: number;
  /** A long-lived host takes on background work; a short-lived one runs only what it starts. */
  lifetime: 'long' | 'short';
  isAlive(pid: number): boolean;
}

/** Takes ids, codes and counts: never a message's text, and never a key. */
export type Log = (event: string, fields?: Record<string, string | number | boolean | null>) => void;
