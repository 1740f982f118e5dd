import { z } from 'zod';
import { Id } from '../memory.ts';
import { method, USER } from './method.ts';

export const captureMethods = {
  /** Proposes what a message says, in any capture mode. With nothing new in it, there are no proposals. */
  'capture.rememberMessage': method(USER, z.object({ messageId: Id })).returns<{ proposalIds: string[] }>(),
};
