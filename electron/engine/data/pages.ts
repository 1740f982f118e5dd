import type { LineSource } from '#shared/api/pages.ts';
import type { Block } from '#shared/memory.ts';
import type { PageEdit, Proposal } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { type How, NAME_FLAGS, NAME_IN_USE, PAGE_NAMES, type PageName, RECURRING } from './page-names.ts';
import { among, column, type IdList, rows, write } from './query.ts';
import type { WithStore } from './store.ts';
import { type Audience, isPrivate } from './visibility.ts';

// What an audience knows

const MENTIONS = 'page_mention CROSS JOIN visible(memory_block) AS block ON seq = blockSeq';
const LIVE = `iif(isMemory, tier = 'ltm' AND status IN ('active', 'superseded'), status IN ('active', 'archived'))`;
const GROUNDS = `FROM ${MENTIONS} WHERE nameId = page_name.id AND how != 'text' AND ${LIVE}`;
const ON_ITS_PAGE = `FROM page_name AS fellow CROSS JOIN ${MENTIONS}
  WHERE fellow.pageId = page_name.pageId AND nameId = fellow.id AND how != 'text' AND how IN ('sighted', 'speaker', 'tag', 'title') AND ${LIVE}`;
const KNOWN = `${NAME_IN_USE} AND (EXISTS (SELECT 1 ${GROUNDS} AND how IN ('link', 'project', 'speaker', 'tag', 'title'))
  OR recurs AND (SELECT total(1 + isMemory) FROM (SELECT isMemory ${ON_ITS_PAGE} LIMIT ${RECURRING})) >= ${RECURRING}
    AND EXISTS (SELECT 1 ${GROUNDS} AND how = 'sighted')
  OR @proposed AND EXISTS (SELECT 1 FROM page_tag CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId
    WHERE nameId = page_name.id AND grounds AND +state = 'pending'))`;

/** With `proposed`, a name that waits for review counts too. */
export const knownNames = rows<PageName, [Audience, { proposed: boolean }]>(
  `${PAGE_NAMES} WHERE ${KNOWN} ORDER BY +id`,
  NAME_FLAGS,
);
export const knownNamesOf = rows<PageName, [Audience, { proposed: boolean; pageIds: IdList }]>(
  `${PAGE_NAMES} WHERE pageId ${among('@pageIds')} AND ${KNOWN} ORDER BY +id`,
  NAME_FLAGS,
);

export interface Filed extends Pick<Block, 'id' | 'seq' | 'createdAt' | 'level' | 'version'> {
  nameId: number;
  /** It is believed, holds today, and names the page as it is now worded. */
  holds: boolean;
}

export const memoriesFiled = rows<Filed, [Audience, { nameIds: readonly number[]; now: Instant }]>(
  `SELECT nameId, block.id, seq, createdAt, level, version, how != 'past' AND status = 'active' AND coalesce(validUntil > @now, TRUE) AS holds
   FROM ${MENTIONS} WHERE nameId ${among('@nameIds')} AND isMemory = TRUE AND +tier = 'ltm' AND +status != 'retracted'`,
  { holds: 'boolean' },
);

const NEWEST_MESSAGES = `FROM ${MENTIONS} WHERE nameId = each.value AND isMemory = FALSE AND ${LIVE} ORDER BY blockSeq DESC LIMIT @most`;

export const messageCounts = rows<
  { nameId: number; messages: [count: number, lastAt: Instant | null] },
  [Audience, { nameIds: readonly number[]; most: number }]
>(
  `SELECT value AS nameId, (SELECT json_array(count(*), max(createdAt)) FROM (SELECT createdAt ${NEWEST_MESSAGES})) AS messages
   FROM json_each(@nameIds) AS each`,
  { messages: 'json' },
);
export const messagesFiled = rows<
  Pick<Block, 'id' | 'seq' | 'threadId' | 'createdAt'> & { how: How },
  [Audience, nameId: number, most: number]
>(
  `SELECT block.id, seq, threadId, createdAt, how FROM ${MENTIONS} WHERE nameId = ? AND isMemory = FALSE AND ${LIVE}
   ORDER BY blockSeq DESC LIMIT ?`,
);

export interface Naming extends Pick<PageName, 'pageId'> {
  nameId: number;
  blockId: string;
}

const NAMINGS = `SELECT nameId, pageId, block.id AS blockId FROM ${MENTIONS} CROSS JOIN page_name ON page_name.id = nameId`;

export const namingsIn = rows<Naming, [Audience, seqs: readonly number[]]>(
  `${NAMINGS} WHERE blockSeq ${among()} AND +how != 'past' AND +${NAME_IN_USE}`,
);
/** Those of every memory that holds, and of the newest messages. */
export const recentNamings = rows<Naming, [Audience, { nameIds: readonly number[]; afterSeq: number }]>(
  `${NAMINGS} WHERE nameId ${among('@nameIds')} AND isMemory = TRUE AND +how != 'past' AND +tier = 'ltm' AND +status = 'active'
   UNION ALL ${NAMINGS} WHERE nameId ${among('@nameIds')} AND isMemory = FALSE AND blockSeq > @afterSeq AND ${LIVE}`,
);
/** The lasting subjects that the extractor has named, newest first, but for any that only something private has. */
export const namedSubjects = column<string, [Audience, limit: number]>(
  `SELECT pageId FROM page_name WHERE kind = 'subject' AND givenBy = 'tag' AND role = 'first' AND EXISTS (
     SELECT 1 FROM page_tag CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId
     WHERE nameId = page_name.id AND +state IN ('pending', 'approved') AND NOT ${isPrivate('proposal.id')})
   ORDER BY id DESC LIMIT ?`,
);
/** For each name, a block that it came from: one that is private, or in a project, only if no other is. */
export const groundsOfNames = column<string, [Audience, nameIds: readonly number[]]>(
  `SELECT id FROM (SELECT (SELECT id FROM (
     SELECT * FROM (SELECT block.id, scope FROM ${MENTIONS} WHERE nameId = each.value AND how != 'text' LIMIT 50)
     UNION ALL SELECT block.id, scope FROM page_tag CROSS JOIN proposal_source USING (proposalId)
       CROSS JOIN visible(memory_block) AS block ON block.id = blockId WHERE nameId = each.value AND grounds) AS ground
     ORDER BY ${isPrivate('ground.id')}, scope IS NOT NULL LIMIT 1) AS id FROM json_each(?) AS each) WHERE id IS NOT NULL`,
);
export const lineSources = rows<Omit<LineSource, 'title'> & { lineId: string }, [Audience, ids: IdList]>(
  `SELECT source.blockId AS lineId, sourceId AS blockId, quote, threadId, speaker, createdAt
   FROM source CROSS JOIN visible(memory_block) ON id = sourceId WHERE source.blockId ${among()} ORDER BY +source.rowid`,
);
export const titlesOfThreads = rows<{ id: string; title: string }, [Audience, ids: IdList]>(
  `SELECT id, title FROM visible(thread) WHERE id ${among()}`,
);

// The queue

export interface Subject extends Pick<PageName, 'pageId'> {
  proposalId: string;
  nameId: number;
  /** The memory through which it is about the page, if it changes one. */
  blockId: string | null;
}

const BY_BLOCK = `CROSS JOIN visible(memory_block) AS block ON block.id = blockId CROSS JOIN page_mention ON blockSeq = seq
  CROSS JOIN page_name ON page_name.id = nameId WHERE proposalId ${among('@ids')}`;

/** What the extractor said they are about, the titles of the notes that they quote, and the pages of what they change. */
export const subjectsOf = rows<Subject, [Audience, { ids: IdList }]>(
  `SELECT proposalId, nameId, pageId, NULL AS blockId, place FROM page_tag CROSS JOIN page_name ON id = nameId WHERE proposalId ${among('@ids')}
   UNION ALL SELECT proposalId, nameId, pageId, NULL, 100 FROM proposal_source ${BY_BLOCK} AND +how = 'title'
   UNION ALL SELECT proposalId, nameId, pageId, blockId, 101 FROM proposal_target ${BY_BLOCK} AND NOT displaced AND +how != 'past'
   ORDER BY place`,
);

export interface Queued extends Pick<Proposal, 'id' | 'kind' | 'laterAt'> {
  text: string | null;
  type: Block['type'] | null;
  scope: string | null;
  /** An allergy, a constraint or a lasting wish. */
  standing: boolean;
  /** The file that it was imported from, if no model worded it. */
  file: string | null;
}

const WORDING = `substr(coalesce(edits ->> '$[0].text', change ->> '$.draft.text'), 1, 400)`;

export const queuedAmong = rows<Queued, [Audience, ids: IdList]>(
  `SELECT proposal.id, kind, laterAt, ${WORDING} AS text,
     change ->> '$.draft.type' AS type, change ->> '$.draft.scope' AS scope, coalesce(standing, FALSE) AS standing,
     iif(origin = 'import' AND reason GLOB 'From *', substr(reason, 6), NULL) AS file
   FROM json_each(?) AS each CROSS JOIN visible(proposal) AS proposal ON proposal.id = each.value
   LEFT JOIN proposal_finding ON proposalId = proposal.id`,
  { standing: 'boolean' },
);
export const linksAmong = rows<{ fromId: string; toId: string }, [ids: IdList]>(
  `SELECT fromId, toId FROM proposal_link WHERE fromId ${among()} AND type = 'related'`,
);
/** Those with any of these letters in their wording or their project's name. */
export const pendingHolding = rows<
  { id: string; text: string; scope: string | null },
  [Audience, { words: readonly string[]; most: number }]
>(
  `SELECT id, text, scope FROM (SELECT id, seq, ${WORDING} AS text, change ->> '$.draft.scope' AS scope
     FROM visible(proposal) WHERE state = 'pending')
   WHERE EXISTS (SELECT 1 FROM json_each(@words) WHERE instr(lower(text || ' ' || coalesce(scope, '')), lower(value)))
   ORDER BY seq LIMIT @most`,
);
/** Those that are tagged with these names or change these memories, and those with these ids. */
export const pendingOnNames = column<string, [Audience, { nameIds: readonly number[]; blockIds: IdList; ids: IdList }]>(
  `SELECT id FROM visible(proposal) WHERE +state = 'pending' AND id IN (
     SELECT proposalId FROM page_tag WHERE nameId ${among('@nameIds')}
     UNION SELECT proposalId FROM ${MENTIONS} CROSS JOIN proposal_source ON blockId = block.id
       WHERE nameId ${among('@nameIds')} AND how != 'text' AND how = 'title'
     UNION SELECT value FROM json_each(@ids)
     UNION SELECT proposalId FROM proposal_target WHERE blockId ${among('@blockIds')} AND NOT displaced) ORDER BY +seq`,
);

// The user's edits

const OF_PAGES = `FROM visible(proposal) AS proposal WHERE kind = 'page'`;
const EDIT = { edit: 'json' } as const;

/** In the order in which they were approved. */
export const approvedPageEdits = rows<{ edit: PageEdit }, [Audience]>(
  `SELECT change -> '$.edit' AS edit ${OF_PAGES} AND +state = 'approved'
   ORDER BY (SELECT seq FROM verdict WHERE verdict.id = proposal.verdictId)`,
  EDIT,
);
export const pendingJoins = rows<{ id: string; edit: Extract<PageEdit, { do: 'join' }> }, [Audience]>(
  `SELECT id, change -> '$.edit' AS edit ${OF_PAGES} AND +state = 'pending'`,
  EDIT,
);

const isPage = (id: string): string => `(EXISTS (SELECT 1 FROM page_name WHERE pageId = ${id})
  OR EXISTS (SELECT 1 FROM proposal AS split WHERE split.kind = 'page' AND split.change ->> '$.edit.do' = 'split'
    AND split.change ->> '$.edit.intoId' = ${id}))`;
const dropOrphans = write(
  `DELETE FROM proposal WHERE kind = 'page' AND CASE change ->> '$.edit.do'
     WHEN 'split' THEN NOT EXISTS (SELECT 1 FROM json_each(change, '$.edit.nameIds') AS each CROSS JOIN page_name ON page_name.id = each.value)
       AND NOT EXISTS (SELECT 1 FROM json_each(change, '$.edit.memoryIds') AS each CROSS JOIN memory_block ON memory_block.id = each.value)
     WHEN 'join' THEN NOT (${isPage(`proposal.change ->> '$.edit.pageId'`)} AND ${isPage(`proposal.change ->> '$.edit.intoId'`)})
     ELSE NOT ${isPage(`proposal.change ->> '$.edit.pageId'`)} END`,
);

/** A name that the user gave a page goes with the last thing that the page was made of. */
export function dropEditsOfLostPages(ctx: WithStore): void {
  while (dropOrphans(ctx) > 0);
}
