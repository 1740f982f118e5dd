import type { ForgetTarget } from '#shared/api/forget.ts';
import { ReverieError } from '#shared/errors.ts';
import { type Context, storable } from '../kernel/index.ts';
import { findBlock, getBlock } from '../memory/index.ts';
import { familyOf, findThread, getThread } from '../threads/index.ts';
import { AMONG, list } from './ids.ts';

export type Test = (text: string) => boolean;

/** What the user pointed at, before anything that follows from it. */
export interface Named {
  blockIds: string[];
  threadIds: string[];
  importId: string | null;
  holdsPhrase: Test | null;
}

const NOTHING: Named = { blockIds: [], threadIds: [], importId: null, holdsPhrase: null };

/** What recall overlooks too: accents, the optional vowels of Hebrew and Arabic, and marks that only choose a glyph. */
const IGNORED_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u00ad|\u0640/g;
const PLAIN_LETTER: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN_LETTER).join('')}]`, 'g');

function fold(text: string): string {
  const bare = text.normalize('NFKD').toLowerCase().replace(IGNORED_MARKS, '').normalize();
  return bare.replace(NOT_PLAIN, (letter) => PLAIN_LETTER[letter] ?? letter);
}

function phraseTest(phrase: string): Test {
  const words = fold(storable(phrase)).trim().split(/\s+/);
  const whole = words.join(' ');
  // A phrase of nothing but accents folds to nothing, which every text contains.
  if (whole === '') return () => false;
  return (text) => {
    const folded = fold(text);
    return words.every((word) => folded.includes(word)) && folded.replace(/\s+/g, ' ').includes(whole);
  };
}

/** By reading every block: the index has neither parts of words nor unlisted messages. */
function blocksHolding({ store }: Context, holds: Test): string[] {
  const ids: string[] = [];
  const blocks = store.db
    .prepare<[], [string, string, string | null]>('SELECT id, text, scope FROM memory_block')
    .raw();
  for (const [id, text, scope] of blocks.iterate()) if (holds(text) || (scope !== null && holds(scope))) ids.push(id);
  return ids;
}

export function blocksOfThreads({ store }: Context, threadIds: Iterable<string>): string[] {
  return store.column<string>(`SELECT id FROM memory_block WHERE threadId ${AMONG} ORDER BY seq`, list(threadIds));
}

function conversation(ctx: Context, id: string): Named {
  if (getThread(ctx, id).kind === 'job')
    throw new ReverieError(
      'invalid-input',
      `${id} is a background job, and holds nothing to forget. Cancel it instead.`,
    );
  const threadIds = familyOf(ctx, id).map((member) => member.id);
  return { ...NOTHING, threadIds, blockIds: blocksOfThreads(ctx, threadIds) };
}

function isImport({ store }: Context, id: string): boolean {
  return store.number('SELECT count(*) FROM import WHERE id = ?', id) > 0;
}

function wholeImport(ctx: Context, importId: string): Named {
  if (!isImport(ctx, importId)) throw new ReverieError('not-found', `There is no import ${importId}.`);
  const blockIds = ctx.store.column<string>('SELECT id FROM memory_block WHERE importId = ? ORDER BY seq', importId);
  return { ...NOTHING, importId, blockIds };
}

export function namedBy(ctx: Context, target: ForgetTarget): Named {
  switch (target.kind) {
    case 'block':
      return { ...NOTHING, blockIds: [getBlock(ctx, target.id).id] };
    case 'blocks':
      return { ...NOTHING, blockIds: [...new Set(target.ids)].map((id) => getBlock(ctx, id).id) };
    case 'conversation':
      return conversation(ctx, target.id);
    case 'import':
      return wholeImport(ctx, target.id);
    case 'any':
      if (findThread(ctx, target.id)) return conversation(ctx, target.id);
      if (isImport(ctx, target.id)) return wholeImport(ctx, target.id);
      if (findBlock(ctx, target.id)) return { ...NOTHING, blockIds: [target.id] };
      throw new ReverieError('not-found', `There is no memory, message, conversation or import ${target.id}.`);
    case 'phrase': {
      const holdsPhrase = phraseTest(target.text);
      return { ...NOTHING, holdsPhrase, blockIds: blocksHolding(ctx, holdsPhrase) };
    }
  }
}

/** All that the memories among these were made from, down to the messages. */
export function sourcesBehind({ store }: Context, blockIds: readonly string[]): string[] {
  const named = new Set(blockIds);
  return store
    .column<string>(
      `WITH RECURSIVE behind(id) AS (
         SELECT id FROM memory_block WHERE id ${AMONG} AND level IN ('knowledge', 'core')
         UNION SELECT sourceId FROM source JOIN behind ON blockId = behind.id)
       SELECT id FROM behind`,
      list(named),
    )
    .filter((id) => !named.has(id));
}
