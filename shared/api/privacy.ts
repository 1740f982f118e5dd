import { z } from 'zod';
import { Id } from '../memory.ts';
import { method, USER } from './method.ts';

export type Marker = 'user' | 'extractor';

export interface Privacy {
  id: string;
  /** No client gets it. */
  private: boolean;
  /** Null if it is not private, or is so only because of what it comes from. */
  markedBy: Marker | null;
}

/** Each `id` is that of a memory, a message, a proposal, a conversation or an import. */
export const privacyMethods = {
  'privacy.get': method(USER, z.object({ id: Id }))
    .reads('memory', 'proposals', 'threads')
    .returns<Privacy>(),
  /** Taking a mark off leaves it private if it also comes from something private. */
  'privacy.set': method(USER, z.object({ id: Id, private: z.boolean() })).returns<Privacy>(),
  /** What has a mark of its own. */
  'privacy.list': method(USER, z.object({})).returns<{ marks: { id: string; markedBy: Marker; name: string }[] }>(),
};
