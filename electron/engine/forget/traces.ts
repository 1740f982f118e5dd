import type { Context } from '../kernel/index.ts';
import { list } from './ids.ts';
import type { Named } from './named.ts';
import type { Reach } from './reach.ts';

export const FORGOTTEN = '[forgotten]';

/** A column, other than a block's or a proposal's own wording, into which words may have been copied. */
interface Trace {
  table: string;
  column: string;
  /** SQL for the words in it, where it is JSON. */
  words?: string;
  /** SQL for what it holds afterwards; without this, its row is deleted. */
  becomes?: string;
  /** SQL for the rows into which a telltale could have been copied; all, if not given. A phrase is looked for in all. */
  near?: string;
}

export interface Found {
  trace: Trace;
  rowids: number[];
}

/** The column of each table that names the block or thread with which a row goes anyway. */
const OWNERS: Record<string, string> = {
  memory_block: 'id',
  block_version: 'blockId',
  source: 'sourceId',
  proposal_source: 'blockId',
  thread: 'id',
  answer: 'messageId',
};

const IN_REACH = 'IN (SELECT value FROM json_each(@reached))';
/** For names, paths and drafts, which the user gave and no model copied. */
const NOWHERE = 'FALSE';
/** The `why` of a block that was drawn is one of Reverie's own words. */
const WRITTEN_BY_MODEL = `happening ->> 'kind' != 'drawn'`;
const BLANK_FAILURE = (column: string): string => `json_replace(${column}, '$.message', '${FORGOTTEN}')`;

function stringsIn(column: string, keys?: readonly string[]): string {
  const among = keys ? `AND node.key IN ('${keys.join("', '")}')` : '';
  return `(SELECT group_concat(atom, char(10)) FROM json_tree(${column}) AS node WHERE node.type = 'text' ${among})`;
}

export function wordingIn(drafts: string): string {
  return stringsIn(drafts, ['text', 'scope']);
}

const lostASource = `blockId IN (SELECT blockId FROM source WHERE sourceId ${IN_REACH})`;
const isEarlier = 'version < (SELECT version FROM memory_block WHERE id = blockId)';

export const TRACES: readonly Trace[] = [
  { table: 'memory_block', column: 'summary', becomes: 'NULL', near: `threadId ${IN_REACH}` },
  { table: 'memory_block', column: 'speaker', becomes: 'NULL', near: NOWHERE },
  { table: 'memory_block', column: 'externalId', becomes: 'NULL', near: NOWHERE },
  { table: 'block_version', column: 'text', near: `${lostASource} AND ${isEarlier}` },
  { table: 'block_version', column: 'scope', becomes: 'NULL', near: NOWHERE },
  { table: 'source', column: 'quote', becomes: 'NULL', near: `sourceId ${IN_REACH}` },
  { table: 'edge', column: 'reason', becomes: 'NULL' },
  { table: 'retry', column: 'subject', near: NOWHERE },
  { table: 'proposal', column: 'reason', becomes: 'NULL' },
  { table: 'proposal_source', column: 'quote', becomes: 'NULL', near: `blockId ${IN_REACH}` },
  { table: 'proposal_link', column: 'reason', becomes: 'NULL' },
  { table: 'verdict', column: 'reason', becomes: 'NULL' },
  { table: 'advice', column: 'reason' },
  { table: 'advice', column: 'edit', words: wordingIn('edit') },
  { table: 'thread', column: 'title', becomes: `'${FORGOTTEN}'`, near: `id ${IN_REACH}` },
  { table: 'thread', column: 'scope', becomes: 'NULL', near: NOWHERE },
  { table: 'thread', column: 'folder', becomes: 'NULL', near: NOWHERE },
  { table: 'thread', column: 'externalId', becomes: 'NULL', near: NOWHERE },
  { table: 'thread', column: 'failure', words: `failure ->> 'message'`, becomes: BLANK_FAILURE('failure') },
  { table: 'answer', column: 'steps', words: stringsIn('steps', ['detail']), becomes: `'[]'` },
  { table: 'chat_draft', column: 'text', near: NOWHERE },
  { table: 'broadcast', column: 'text' },
  { table: 'working_memory', column: 'key' },
  { table: 'working_memory', column: 'value' },
  {
    table: 'dream_event',
    column: 'happening',
    words: stringsIn('happening', ['text', 'reason', 'why', 'quote']),
    near: WRITTEN_BY_MODEL,
  },
  { table: 'import', column: 'paths', words: stringsIn('paths'), becomes: `json_array('${FORGOTTEN}')`, near: NOWHERE },
  { table: 'import', column: 'scope', becomes: 'NULL', near: NOWHERE },
  { table: 'import', column: 'refusal', words: `refusal ->> 'message'`, becomes: BLANK_FAILURE('refusal') },
];

export function findTraces(
  { store }: Context,
  reach: Reach,
  { holdsPhrase }: Named,
  goingWhole: Iterable<string>,
): Found[] {
  const going = list([...reach.blockIds, ...goingWhole]);
  const reached = list([...reach.blockIds, ...reach.episodeIds, ...reach.threadIds]);
  return TRACES.map((trace) => {
    const { table, column, words = `"${column}"`, near = 'TRUE' } = trace;
    const stays = table in OWNERS ? `${OWNERS[table]} NOT IN (SELECT value FROM json_each(@going))` : 'TRUE';
    const rows = store.all<{ row: number; text: string | null; near: number }>(
      `SELECT rowid AS row, ${words} AS text, ${near} AS near FROM "${table}"
       WHERE "${column}" IS NOT NULL AND ${stays} AND ${holdsPhrase ? 'TRUE' : near}`,
      { reached, going },
    );
    const holding = rows.filter(({ text, near }) => text && (near ? reach.givesAway(text) : holdsPhrase?.(text)));
    return { trace, rowids: holding.map(({ row }) => row) };
  });
}

/** Call it before anything is inserted, since a rowid that has been freed may be given again. */
export function clearTraces({ store }: Context, found: readonly Found[]): void {
  for (const { trace, rowids } of found.filter(({ rowids }) => rowids.length > 0)) {
    const { table, column, becomes } = trace;
    const change = becomes ? `UPDATE "${table}" SET "${column}" = ${becomes}` : `DELETE FROM "${table}"`;
    store.run(`${change} WHERE rowid IN (SELECT value FROM json_each(?))`, JSON.stringify(rowids));
  }
}
