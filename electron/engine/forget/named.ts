import type { ForgetTarget } from '#shared/api/forget.ts';
import { ReverieError } from '#shared/errors.ts';
import {
  blocksOfImport,
  blocksOfThreads,
  BOOKKEEPING,
  everyBlock,
  familyOf,
  findBlock,
  findImport,
  findThread,
  getBlock,
  getImportRow,
  getThread,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { phraseTest, type TextTest } from '../text/index.ts';

/** What the user pointed at, before anything that follows from it. */
export interface Named {
  blockIds: string[];
  threadIds: string[];
  importId: string | null;
  holdsPhrase: TextTest | null;
}

const NOTHING: Named = { blockIds: [], threadIds: [], importId: null, holdsPhrase: null };

/** By reading every block: the index has neither parts of words nor unlisted messages. */
export function blocksHolding(ctx: Context, holds: TextTest): string[] {
  return Iterator.from(everyBlock(ctx, BOOKKEEPING))
    .flatMap(({ id, text, scope }) => (holds(text) || (scope !== null && holds(scope)) ? [id] : []))
    .toArray();
}

function conversation(ctx: Context, id: string): Named {
  if (getThread(ctx, id).kind === 'job')
    throw new ReverieError(
      'invalid-input',
      `${id} is a background job, and holds nothing to forget. Cancel it instead.`,
    );
  const threadIds = familyOf(ctx, id).map((member) => member.id);
  return { ...NOTHING, threadIds, blockIds: blocksOfThreads(ctx, BOOKKEEPING, threadIds) };
}

function wholeImport(ctx: Context, importId: string): Named {
  const blockIds = blocksOfImport(ctx, BOOKKEEPING, getImportRow(ctx, importId).id);
  return { ...NOTHING, importId, blockIds };
}

export function namedBy(ctx: Context, target: ForgetTarget): Named {
  switch (target.kind) {
    case 'block':
      return { ...NOTHING, blockIds: [getBlock(ctx, BOOKKEEPING, target.id).id] };
    case 'blocks':
      return { ...NOTHING, blockIds: [...new Set(target.ids)].map((id) => getBlock(ctx, BOOKKEEPING, id).id) };
    case 'conversation':
      return conversation(ctx, target.id);
    case 'import':
      return wholeImport(ctx, target.id);
    case 'any':
      if (findThread(ctx, target.id)) return conversation(ctx, target.id);
      if (findImport(ctx, target.id)) return wholeImport(ctx, target.id);
      if (findBlock(ctx, BOOKKEEPING, target.id)) return { ...NOTHING, blockIds: [target.id] };
      throw new ReverieError('not-found', `There is no memory, message, conversation or import ${target.id}.`);
    case 'phrase': {
      const holdsPhrase = phraseTest(target);
      return { ...NOTHING, holdsPhrase, blockIds: blocksHolding(ctx, holdsPhrase) };
    }
  }
}
