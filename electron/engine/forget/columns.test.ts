import { expect, test } from 'vitest';
import { testEngine } from '../../testing/engine.ts';
import { TRACES } from './traces.ts';

/** An id, or one of a fixed set of words, in whichever table. */
const NOT_WORDS = /^(id|\w+Ids?|kind|state|status|level|tier|type|origin|role|madeBy|decision|ending|stage)$/;

/** Every other column that could hold words, but for those in `TRACES`, and why forgetting need not search it. */
const ACCOUNTED_FOR: Record<string, string[]> = {
  'goes with its block': ['memory_block.text', 'memory_block.scope'],
  'goes or is reworded with its proposal': ['proposal.change', 'proposal.edits'],
  'is dropped by every forgetting': ['turn.state'],
  'follows its block by a trigger': [
    'block_terms.terms',
    'block_card.card',
    'block_vector.vector',
    'vector_signs.signs',
  ],
  'is a digest': [
    'proposal.claim',
    'proposal_target.digest',
    'block_claim.claim',
    'import_key.key',
    'import_conversation.key',
    'import_name.name',
    'import_link.name',
    'vector_model.fingerprint',
  ],
  'holds only names and counts that Reverie chose': [
    'mark.name',
    'chat_draft.key',
    'thread.capture',
    'thread.job',
    'verdict.by',
    'verdict.undoneBy',
    'fork.tools',
    'model_call.purpose',
    'model_call.model',
    'import.tally',
    'dream.trigger',
    'dream.pressure',
    'import_choice.choice',
  ],
};

test('every column that can hold words is cleared by forgetting, or is known to need no clearing', () => {
  const columns = testEngine().ctx.store.all<{ table: string; column: string }>(
    `SELECT list.name AS "table", info.name AS "column" FROM pragma_table_list AS list, pragma_table_info(list.name) AS info
     WHERE list.type = 'table' AND list.name NOT LIKE 'sqlite%' AND info.type NOT IN ('INTEGER', 'REAL')`,
  );
  const named = ({ table, column }) => `${table}.${column}`;
  const known = [...TRACES.map(named), ...Object.values(ACCOUNTED_FOR).flat()];
  const unaccounted = columns
    .filter(({ column }) => !NOT_WORDS.test(column))
    .map(named)
    .filter((name) => !known.includes(name));
  expect(unaccounted, 'Add each to TRACES, or say here why it holds nothing to forget').toEqual([]);
  expect(columns.map(named)).toEqual(expect.arrayContaining(known));
});
