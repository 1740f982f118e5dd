import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import type { Context } from '../../../engine/kernel/index.ts';
import { selectBlocks, sqlOn } from '../../../testing/sql.ts';
import { type Words, wordsIn, wordsInBytes } from './words.ts';

/** `history` is any version of a memory, `current` its wording today, and `fact` a fact that has a current version. */
export type Place = 'message' | 'draft' | 'title' | 'edit' | 'reason' | 'history' | 'current' | 'fact';
export type Claim = `${Place} ${string}`;

/** The store as plain SQL sees it, without what is incognito. */
export interface View {
  messages: Block[];
  /** Notes too, but none that has been undone. */
  memories: Block[];
  /** All that an undo must give back of each memory, by its id. */
  states: Record<string, string>;
  links: string[];
  titles: Map<string, string>;
  claims: Set<Claim>;
}

export const isCurrent = ({ status }: Block): boolean => status === 'active' || status === 'archived';

export function claimsOf(place: Place, words: readonly string[]): Claim[] {
  return words.map((word): Claim => `${place} ${word}`);
}

function stateOf(block: Block): string {
  const { text, status, tier, level, type, scope, validFrom, validUntil } = block;
  return [text, isCurrent(block) ? 'current' : status, tier, level, type, scope, validFrom, validUntil].join(' ');
}

const TEXTS: [Place, string][] = [
  ['draft', 'SELECT text FROM chat_draft'],
  ['title', 'SELECT title FROM thread WHERE NOT incognito'],
  ['edit', 'SELECT edits FROM proposal'],
  ['reason', 'SELECT reason FROM verdict'],
  ['history', 'SELECT text FROM block_version'],
];

export function viewOf(ctx: Context, words: Words): View {
  const { all, column } = sqlOn(ctx);
  const blocks = selectBlocks(
    ctx,
    `level != 'episode' AND status != 'retracted'
     AND coalesce(threadId, '') NOT IN (SELECT id FROM thread WHERE incognito) ORDER BY seq`,
  );
  const messages = blocks.filter(({ level }) => level === 'message');
  const memories = blocks.filter(({ level }) => level !== 'message');
  const held = (some: Block[]): string[] => some.flatMap(({ text }) => wordsIn(text));
  const current = held(memories.filter(isCurrent));
  return {
    messages,
    memories,
    states: Object.fromEntries(memories.map((memory) => [memory.id, stateOf(memory)])),
    links: column(`SELECT fromId || ' ' || type || ' ' || toId FROM edge WHERE state = 'approved' ORDER BY 1`),
    titles: new Map(all<Thread>('SELECT id, title FROM thread').map(({ id, title }) => [id, title])),
    claims: new Set([
      // An answer repeats its question, and does not stand in for it.
      ...claimsOf(
        'message',
        messages.flatMap(({ text }) => wordsIn(text).slice(-1)),
      ),
      ...claimsOf('history', held(memories)),
      ...claimsOf('current', current),
      ...claimsOf('fact', words.factsOf(current)),
      ...TEXTS.flatMap(([place, sql]) => claimsOf(place, wordsIn(JSON.stringify(column(sql))))),
    ]),
  };
}

/**
 * Gives the words in the name and the bytes of each file under a folder. Closing a file gives up this process's locks on
 * it, which is harmless while no other has the store open.
 */
export function byteScanner(folder: string): () => Map<string, Set<string>> {
  const backups = new Map<string, Set<string>>();
  function read(file: string): Set<string> {
    const bytes = file.endsWith('.gz') ? gunzipSync(readFileSync(file)) : readFileSync(file);
    return new Set([...wordsIn(file), ...wordsInBytes(bytes)]);
  }
  function readOnce(file: string): Set<string> {
    const { ino, size, ctimeNs } = statSync(file, { bigint: true });
    const key = [file, ino, size, ctimeNs].join();
    const words = backups.get(key) ?? read(file);
    backups.set(key, words);
    return words;
  }
  return () =>
    new Map(
      readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => join(parentPath, name))
        .map((file) => [file, file.startsWith(join(folder, 'backups')) ? readOnce(file) : read(file)]),
    );
}
