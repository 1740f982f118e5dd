import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { Id } from '../memory.ts';
import { method, USER } from './method.ts';

export interface Captured {
  proposalIds: string[];
  failure: Failure | null;
}

export const captureMethods = {
  /** Proposes what a message says, in any capture mode. With nothing new in it, there are no proposals. */
  'capture.rememberMessage': method(USER, z.object({ messageId: Id })).returns<{ proposalIds: string[] }>(),
  /**
   * Does a conversation's per-turn capture now, in a host that would exit before it. A long-lived host gives none at once.
   * After a failure the turn is still read later.
   */
  'capture.finish': method(USER, z.object({ threadId: Id })).returns<Captured>(),
};
