import type { BlockPage, ListQuery, ListSort } from '#shared/api/explore.ts';
import type { Context } from '../kernel/index.ts';
import { selectBlocks } from '../memory/index.ts';
import { matching, summaryOf, WEIGHT } from './selection.ts';

const ORDERS: Record<ListSort, string> = {
  level: `CASE level WHEN 'core' THEN 0 WHEN 'knowledge' THEN 1 + (tier = 'stm') WHEN 'episode' THEN 3 ELSE 4 END, createdAt DESC`,
  newest: 'createdAt DESC',
  oldest: 'createdAt',
  strongest: `${WEIGHT} DESC`,
  weakest: WEIGHT,
  cited: 'citations DESC, createdAt DESC',
};

/** LIKE is quicker, but knows the case of ASCII letters alone. */
function containing(word: string): { operator: (name: string) => string; pattern: string } {
  if (/^\p{ASCII}*$/u.test(word))
    return { operator: (name) => `LIKE @${name} ESCAPE '\\'`, pattern: `%${word.replace(/[%_\\]/g, '\\$&')}%` };
  const eitherCase = word.replace(/[\p{Cased}*?[]/gu, (sign) => `[${sign}${sign.toLowerCase()}${sign.toUpperCase()}]`);
  return { operator: (name) => `GLOB @${name}`, pattern: `*${eitherCase}*` };
}

function searching(search: string): { condition: string; params: Record<string, string> } {
  // SQLite would end a pattern at a NUL.
  const words = (search.match(/[^\s\0]+/g) ?? []).map(containing);
  if (words.length === 0) return { condition: 'TRUE', params: {} };
  const inText = words.map(({ operator }, index) => `text ${operator(`word${index}`)}`).join(' AND ');
  const patterns = words.map(({ pattern }, index): [string, string] => [`word${index}`, pattern]);
  return { condition: `(id = @id OR ${inText})`, params: { id: search.trim(), ...Object.fromEntries(patterns) } };
}

export function listBlocks(ctx: Context, { filter, search, retired, sort, offset, limit }: ListQuery): BlockPage {
  const now = ctx.clock.now();
  const words = searching(search);
  const status = retired ? `status IN ('archived', 'superseded', 'pruned')` : `status = 'active'`;
  const from = `FROM memory_block block WHERE ${status} AND ${matching(filter)} AND ${words.condition}`;
  const params = { ...filter, ...words.params, now, offset, limit };
  // Sorting keys alone keeps the texts out of the sorter.
  const seqs = ctx.store.column<number>(
    `SELECT seq ${from} ORDER BY ${ORDERS[sort]}, seq DESC LIMIT @limit OFFSET @offset`,
    params,
  );
  const isLastPage = seqs.length < limit && (seqs.length > 0 || offset === 0);
  return {
    blocks: seqs.flatMap((seq) => selectBlocks(ctx, 'seq = ?', seq)).map((block) => summaryOf(block, now)),
    total: isLastPage ? offset + seqs.length : ctx.store.number(`SELECT count(*) ${from}`, params),
  };
}
