import type { Block } from '#shared/memory.ts';
import type { PageKind } from '#shared/proposal.ts';
import { among, amount, column, exists, type IdList, insert, row, rows, write } from './query.ts';
import type { Audience } from './visibility.ts';

/** The ways of being given a name, each of which makes a page by itself. */
export type Giver = 'tag' | 'speaker' | 'project' | 'title' | 'link';
/** `sighted` is written as a name is, `text` merely holds a known one, and `past` did before it was corrected. */
export type How = Giver | 'sighted' | 'text' | 'past';

export interface PageName {
  id: number;
  /** The page that it was first filed under. The user's edits say where it is now. */
  pageId: string;
  name: string;
  key: string;
  kind: PageKind;
  role: 'first' | 'other' | 'description';
  givenBy: Giver | null;
  anyCase: boolean;
  recurs: boolean;
  sightings: number;
  /** How many sightings it had when it was last judged. */
  judgedAt: number;
}

/** A name recurs once its sightings weigh this much. One in a message weighs 1, and one in a memory 2. */
export const RECURRING = 3;

export const PAGE_NAMES =
  'SELECT id, pageId, name, key, kind, role, givenBy, anyCase, recurs, sightings, judgedAt FROM page_name';
export const NAME_FLAGS = { anyCase: 'boolean', recurs: 'boolean' } as const;
export const NAME_IN_USE = '(givenBy IS NOT NULL OR recurs)';

// Names, whoever may know them

export const insertPageName = insert<
  Omit<PageName, 'id' | 'recurs' | 'sightings' | 'judgedAt'> & { head: string; due: boolean }
>('page_name');
export const namesWithKey = rows<PageName, [key: string]>(`${PAGE_NAMES} WHERE key = ? ORDER BY id`, NAME_FLAGS);
/** `words` is a text's keys, with a space on each side of each. Hundreds of titles may share a first word. */
export const namesWrittenIn = rows<PageName, [heads: IdList, words: string]>(
  `${PAGE_NAMES} WHERE head ${among()} AND ${NAME_IN_USE} AND instr(?, ' ' || key || ' ')`,
  NAME_FLAGS,
);
export const namesOfPages = rows<PageName, [pageIds: IdList]>(
  `${PAGE_NAMES} WHERE pageId ${among()} ORDER BY +id`,
  NAME_FLAGS,
);
export const namesHolding = rows<PageName, [part: string]>(
  `${PAGE_NAMES} WHERE ${NAME_IN_USE} AND instr(key, ?)`,
  NAME_FLAGS,
);
/** Those that begin with its first word, or with which it begins. `start` is the fewest letters that they share. */
export const namesAlike = rows<PageName, [{ start: string; head: string; key: string; limit: number }]>(
  `${PAGE_NAMES} WHERE head BETWEEN @start AND @start || char(1114111) AND ${NAME_IN_USE}
     AND (instr(key, @head) = 1 OR instr(@key, key) = 1) LIMIT @limit`,
  NAME_FLAGS,
);
/** With those that have only been sighted. */
export const namesWithHead = rows<PageName, [head: string]>(
  `${PAGE_NAMES} WHERE head = ? ORDER BY +id LIMIT 50`,
  NAME_FLAGS,
);
export const fileNameUnder = write<[Pick<PageName, 'id' | 'pageId' | 'role'>]>(
  'UPDATE page_name SET pageId = @pageId, role = @role WHERE id = @id',
);
export const makeDue = write<[id: number]>('UPDATE page_name SET due = TRUE WHERE id = ?');
export const giveName = write<[Pick<PageName, 'id' | 'name' | 'kind' | 'givenBy' | 'anyCase'>]>(
  'UPDATE page_name SET name = @name, kind = @kind, givenBy = @givenBy, anyCase = @anyCase, due = TRUE WHERE id = @id',
);
/** It is judged when it first recurs, and again each time that the evidence has grown fourfold. */
export const countSighting = write<[{ id: number; weight: number }]>(
  `UPDATE page_name SET sightings = sightings + @weight,
     due = due OR (givenBy IS NULL AND sightings + @weight >= max(${RECURRING}, judgedAt * 4) AND judgedAt < 100) WHERE id = @id`,
);
export const nextDueName = row<PageName>(`${PAGE_NAMES} WHERE due ORDER BY id LIMIT 1`, NAME_FLAGS);
export const settleName = write<[Pick<PageName, 'id' | 'recurs' | 'kind'>]>(
  `UPDATE page_name SET recurs = @recurs, kind = @kind, judgedAt = iif(sightings < ${RECURRING}, 0, sightings), due = FALSE WHERE id = @id`,
);

// Filing

export interface Mention {
  nameId: number;
  how: How;
}

export const mentionsIn = rows<Mention & Pick<PageName, 'pageId' | 'key'>, [blockSeq: number]>(
  'SELECT nameId, how, pageId, key FROM page_mention CROSS JOIN page_name ON id = nameId WHERE blockSeq = ?',
);
export const setMention = write<[Mention & { blockSeq: number; isMemory: boolean }]>(
  'INSERT INTO page_mention VALUES (@nameId, @isMemory, @blockSeq, @how) ON CONFLICT DO UPDATE SET how = excluded.how',
);
export const dropMention = write<[blockSeq: number, nameId: number]>(
  'DELETE FROM page_mention WHERE blockSeq = ? AND nameId = ?',
);

export interface Tag {
  nameId: number;
  grounds: boolean;
  inText: boolean;
}

const TAG_FLAGS = { grounds: 'boolean', inText: 'boolean' } as const;

export const setTag = write<[Tag & { proposalId: string; place: number }]>(
  `INSERT INTO page_tag VALUES (@proposalId, @nameId, @grounds, @inText, @place)
   ON CONFLICT DO UPDATE SET grounds = grounds OR excluded.grounds, inText = excluded.inText, place = excluded.place`,
);
export const dropOtherTags = write<[proposalId: string, nameIds: readonly number[]]>(
  `DELETE FROM page_tag WHERE proposalId = ? AND nameId NOT ${among()}`,
);
/** The conversations in which a name is written. The user's own memories, which are in none, count as one. */
export const settingsOfName = column<string, [Audience, nameId: number]>(
  `SELECT DISTINCT coalesce(threadId, '') FROM (SELECT threadId FROM page_mention CROSS JOIN visible(memory_block) ON seq = blockSeq
   WHERE nameId = ? AND (NOT isMemory OR NOT EXISTS (SELECT 1 FROM source WHERE blockId = id)) LIMIT 500)`,
);
/** Those of each approval that stands and that gave it words. */
export const tagsOfMemory = rows<Tag & Pick<PageName, 'pageId' | 'key' | 'kind' | 'role'>, [Audience, blockId: string]>(
  `SELECT nameId, grounds, inText, pageId, key, page_name.kind, role FROM wording CROSS JOIN page_tag USING (proposalId)
   CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId CROSS JOIN page_name ON page_name.id = nameId
   WHERE blockId = ? AND +state = 'approved'`,
  TAG_FLAGS,
);
export const titlesBehind = column<number, [Audience, blockId: string]>(
  `SELECT nameId FROM source CROSS JOIN visible(memory_block) ON id = sourceId CROSS JOIN page_mention ON blockSeq = seq
   WHERE blockId = ? AND how = 'title' AND NOT isMemory`,
);

/** What an assistant writes is full of capitals, and names nothing of the user's that the user has not. */
const WORTH_READING = `status != 'unlisted' AND (tier = 'ltm' AND level != 'episode'
  OR level = 'message' AND (role IN ('user', 'document') OR role = 'assistant' AND speaker IS NOT NULL AND origin != 'hook'))`;

export type Readable = Pick<Block, 'id' | 'seq' | 'tier' | 'role' | 'speaker' | 'scope' | 'threadId' | 'text'> & {
  /** Its conversation is an import's notes and ready-made memories, or it is from a file of its own. */
  isNote: boolean;
};

const READABLE = `SELECT id, seq, tier, role, speaker, scope, threadId, substr(text, 1, 20000) AS text,
  role IS 'document' AND (EXISTS (SELECT 1 FROM import_note WHERE blockId = block.id)
    OR EXISTS (SELECT 1 FROM thread WHERE thread.id = threadId AND title GLOB 'Notes from *')) AS isNote
  FROM visible(memory_block) AS block`;
const NOTE_FLAG = { isNote: 'boolean' } as const;

export const readableBetween = rows<Readable, [Audience, after: number, last: number]>(
  `${READABLE} WHERE seq > ? AND seq <= ? AND +(${WORTH_READING}) ORDER BY seq`,
  NOTE_FLAG,
);
export const readableAmong = rows<Readable, [Audience, seqs: readonly number[]]>(
  `${READABLE} WHERE seq ${among()} AND +(${WORTH_READING})`,
  NOTE_FLAG,
);
export const seqAfter = amount<[Audience, seq: number]>('SELECT min(seq) FROM visible(memory_block) WHERE seq > ?');
/** The newest that have all of these terms: so many memories, and so many messages. */
export const readableHolding = column<number, [Audience, { terms: string[]; upTo: number; most: number }]>(
  `WITH holder AS MATERIALIZED (SELECT seq, tier FROM visible(memory_block) WHERE +(${WORTH_READING}) AND seq IN (
     SELECT * FROM (SELECT rowid FROM term_index WHERE rowid <= @upTo
       AND term_index MATCH (SELECT group_concat('"' || value || '"', ' ') FROM json_each(@terms)) ORDER BY rowid DESC LIMIT 2000)
     UNION SELECT seq FROM term_tail CROSS JOIN block_terms USING (seq)
       WHERE seq <= @upTo AND instr(terms, ' ' || (@terms ->> 0) || ' ')))
   SELECT * FROM (SELECT seq FROM holder WHERE tier = 'ltm' ORDER BY seq DESC LIMIT @most)
   UNION SELECT * FROM (SELECT seq FROM holder WHERE tier != 'ltm' ORDER BY seq DESC LIMIT @most)`,
);
export const changedSinceRead = column<number, [limit: number]>('SELECT blockSeq FROM page_backlog LIMIT ?');
export const markRead = write<[seqs: readonly number[]]>(`DELETE FROM page_backlog WHERE blockSeq ${among()}`);
export const isImporting = exists(`SELECT 1 FROM thread WHERE state = 'running' AND job = 'import'`);
