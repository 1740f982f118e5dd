import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { type BlockPreview, Id, Ids } from '../memory.ts';
import { method, USER } from './method.ts';

export const Phrase = z.string().trim().min(2, 'A phrase needs at least two characters.').max(LIMITS.cueChars);

export const ForgetTarget = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('block'), id: Id }),
  z.object({ kind: z.literal('blocks'), ids: Ids }),
  z.object({ kind: z.literal('conversation'), id: Id }),
  z.object({ kind: z.literal('import'), id: Id }),
  /** Whichever of the above has this id. */
  z.object({ kind: z.literal('any'), id: Id }),
  /** Whatever its case, accents, spacing and emphasis; inside longer words too, unless `wholeWords`. */
  z.object({ kind: z.literal('phrase'), text: Phrase, wholeWords: z.boolean().optional() }),
]);
export type ForgetTarget = z.infer<typeof ForgetTarget>;

export interface Listed {
  count: number;
  /** The first few, memories before messages. */
  blocks: BlockPreview[];
}

export interface Excerpt {
  before: string;
  match: string;
  after: string;
}

export interface Forgetting {
  /** What was named, or holds the phrase. */
  named: Listed;
  /** Where the phrase is in each of those listed, by its id. */
  matches: Record<string, Excerpt>;
  /** Memories and notes that have no other source, or that say what only this said. */
  derived: Listed;
  /** Answers that cited it, or repeat it. */
  answers: Listed;
  /** What the named memories were learnt from. It stays, unless `withSources` puts it among the named. */
  sources: Listed;
  /** Those that go whole. */
  conversations: number;
  /** Summaries that are written again without it. */
  episodes: number;
  proposals: number;
  /** Reminders and loops that are still open, and go with what they came from. */
  openItems: number;
  /** Copies elsewhere: earlier versions, titles, names, quotes, reasons, logs, drafts and files. */
  traces: number;
  /** Automatic backups, from each of which it is taken out. */
  backups: number;
  /** If it is nowhere else, how many of them hold it. */
  onlyInBackups: number;
}

/** What undoing an import does. */
export interface UndoPreview {
  /** These go. */
  messages: Listed;
  memories: Listed;
  conversations: number;
  /** Loops and reminders that are still open. */
  openItems: number;
  /** Memories that it revised or superseded, which go back to what they were. */
  restored: Listed;
  /** Memories that came of it and stay: the user has worked on them, or they have another source. */
  keptMemories: Listed;
  /** What has been said in its conversations since. */
  keptMessages: Listed;
  /** Pending ones that the user has edited. */
  keptProposals: number;
}

export function isNothing({ named, conversations, proposals, traces, onlyInBackups }: Forgetting): boolean {
  return named.count + conversations + proposals + traces + onlyInBackups === 0;
}

const request = z.object({ target: ForgetTarget, withSources: z.boolean().default(false) });

export const forgetMethods = {
  'forget.preview': method(USER, request)
    .reads('memory', 'proposals', 'threads', 'drafts', 'dreams', 'imports', 'consolidation', 'index', 'machine')
    .returns<Forgetting>(),
  /** It cannot be undone. When it answers, no file in the data folder holds what was forgotten. */
  'forget.apply': method(USER, request).returns<Forgetting>(),
  'imports.previewUndo': method(USER, z.object({ id: Id }))
    .reads('memory', 'proposals', 'threads', 'imports')
    .returns<UndoPreview>(),
};
