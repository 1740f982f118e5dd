import { MINUTE } from '#shared/time.ts';
import type { Turn } from '../../../testing/builders.ts';

export interface Fact {
  name: string;
  /** A memory states this fact if its text matches all of these. */
  says: RegExp[];
  /** It was said and may be kept, but a picky extractor could fairly leave it out. */
  optional?: boolean;
  /** The name of the earlier fact that it makes untrue. */
  replaces?: string;
  /** The project that it must be limited to. */
  scope?: string;
}

export interface Session {
  /** With the speaker's offset from UTC. */
  at: string;
  scope?: string;
  turns: Turn[];
  /** What is new in it. Any other memory that it yields is junk or an echo. */
  facts: Fact[];
}

/** In minutes, of a time that ends as `-03:00` does. */
export function offsetOf(at: string): number {
  return (Date.parse(at.replace(/[+-]\d\d:\d\d$/, 'Z')) - Date.parse(at)) / MINUTE;
}

/** One person's conversations, in the order in which they reach Reverie. */
export interface Story {
  name: string;
  sessions: Session[];
}
