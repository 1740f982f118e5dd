import { replaceCitations } from '#shared/citations.ts';
import { type Block, MADE_BY_USER } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { isContentTerm, termsOf } from '../recall/index.ts';
import { AMONG, list } from './ids.ts';

type Holder = Pick<Block, 'id' | 'seq' | 'level' | 'role' | 'origin' | 'madeBy' | 'threadId' | 'version'>;

/** A word that so many blocks hold gives nothing away. */
const MOST_HOLDERS = 1000;
const TOO_SHORT_TO_TELL = /^[a-z]{1,2}$|^\d$/;

const HOLDERS = `
  SELECT id, seq, level, role, origin, madeBy, threadId, version FROM memory_block WHERE level != 'episode' AND seq IN (
    SELECT * FROM (SELECT rowid FROM term_index WHERE term_index MATCH '"' || @term || '"' LIMIT ${MOST_HOLDERS})
    UNION SELECT seq FROM term_tail CROSS JOIN block_terms USING (seq) WHERE instr(terms, ' ' || @term || ' '))`;

export function wordsOf(text: string): Set<string> {
  const terms = termsOf(replaceCitations(text, () => ''));
  return new Set(terms.filter((term) => isContentTerm(term) && !TOO_SHORT_TO_TELL.test(term)));
}

/** Whether the user made this memory, and no model has reworded it since. */
export function isUsersOwn({ store }: Context, { id, madeBy }: Pick<Block, 'id' | 'madeBy'>): boolean {
  if (madeBy !== MADE_BY_USER) return false;
  const [wordedBy = 'user'] = store.column<string>(
    `SELECT proposal.origin FROM memory_block AS block JOIN block_version AS old ON blockId = block.id AND old.text = block.text
       JOIN verdict ON verdict.id = old.verdictId JOIN proposal ON proposal.id = proposalId
     WHERE block.id = ? ORDER BY old.version LIMIT 1`,
    id,
  );
  return wordedBy === 'user';
}

/** Each word of what was said or believed, with the seq of the first block that has it. */
function wordsIn({ store }: Context, blockIds: Iterable<string>): Map<string, number> {
  const firstSeen = new Map<string, number>();
  const blocks = store.db.prepare<[string], Pick<Block, 'seq' | 'text'>>(
    `SELECT seq, text FROM memory_block WHERE id ${AMONG}
       AND (role IN ('user', 'document') OR level IN ('knowledge', 'core')) ORDER BY seq`,
  );
  for (const { seq, text } of blocks.iterate(list(blockIds)))
    for (const word of wordsOf(text)) if (!firstSeen.has(word)) firstSeen.set(word, seq);
  return firstSeen;
}

/**
 * A telltale is a word that the store learnt from what is being forgotten, and from nowhere else. A copy leaves no
 * link to its original, so this is how one is recognised, however it has been reworded.
 */
export function telltalesOf(
  ctx: Context,
  named: ReadonlySet<string>,
  threadIds: ReadonlySet<string>,
): (word: string) => boolean {
  let firstSeen: Map<string, number> | undefined;
  const judged = new Map<string, boolean>();

  function isIndependent(holder: Holder, learntAt: number): boolean {
    const { id, seq, version, role, origin, threadId } = holder;
    if (named.has(id)) return false;
    const neverShown = origin === 'import' && !threadIds.has(threadId ?? '');
    // An older memory that has been revised may have got the word since.
    const hadItFirst = seq < learntAt && version === 1;
    return hadItFirst || neverShown || role === 'user' || role === 'document' || isUsersOwn(ctx, holder);
  }

  function judge(term: string, learntAt: number): boolean {
    const holders = ctx.store.all<Holder>(HOLDERS, { term });
    return holders.length < MOST_HOLDERS && !holders.some((holder) => isIndependent(holder, learntAt));
  }

  return (word) => {
    const learntAt = (firstSeen ??= wordsIn(ctx, named)).get(word);
    if (learntAt === undefined) return false;
    const telltale = judged.get(word) ?? judge(word, learntAt);
    judged.set(word, telltale);
    return telltale;
  };
}
