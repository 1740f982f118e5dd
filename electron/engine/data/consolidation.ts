import type { ImportChoice } from '#shared/api/consolidation.ts';
import { type Block, MADE_WITHOUT_MODEL, type Role } from '#shared/memory.ts';
import type { CaptureMode } from '#shared/settings.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS } from './conditions.ts';
import { column, exists, row, rows, value, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

/** The first message that is still to be extracted from, and how much of it has been read. */
export interface Bookmark {
  extractedEnd: number;
  extractedChars: number;
}

interface Progress extends Bookmark {
  /** The position of the first message that is under no episode. */
  treeEnd: number;
}

/** It is worded as the index `block_awaiting_model` is. */
const IS_EXTRACT = `level = 'episode' AND madeBy = '${MADE_WITHOUT_MODEL}'`;

const progress = row<Progress, [string]>(
  'SELECT treeEnd, extractedEnd, extractedChars FROM consolidation WHERE threadId = ?',
);
const saveProgress = write<[Progress & { threadId: string }]>(
  `INSERT INTO consolidation SELECT id, @treeEnd, @extractedEnd, @extractedChars FROM thread WHERE id = @threadId
   ON CONFLICT DO UPDATE SET treeEnd = @treeEnd, extractedEnd = @extractedEnd, extractedChars = @extractedChars`,
);

export function progressOf(ctx: WithStore, threadId: string): Progress {
  return progress(ctx, threadId) ?? { treeEnd: 0, extractedEnd: 0, extractedChars: 0 };
}

/** It does nothing for a conversation that is gone. */
export function advance(ctx: WithStore, threadId: string, change: Partial<Progress>): void {
  saveProgress(ctx, { ...progressOf(ctx, threadId), ...change, threadId });
}

/** A conversation with work left. */
export interface Pending {
  threadId: string;
  updatedAt: Instant;
  closedAt: Instant | null;
  /** How many of its messages are under no episode. */
  behind: number;
  /** The import that brought its newest message, whose choice it waits for. */
  importId: string | null;
  choice: ImportChoice | null;
  /** It is not an import's, or the user chose it. */
  wanted: number;
}

/** Whether there is a model to consolidate with, and whether what it reads leaves this machine. */
export type Reading = Record<'model' | 'elsewhere', boolean>;

const CHOICE_STANDS = 'withModel >= @model AND NOT (onlyHere AND @elsewhere)';

/**
 * Oldest first, so that facts are met in the order in which they changed.
 * A choice that was made with no model was made at no cost, so it is asked for again once there is one.
 * So is one that was made for a model on this machine, once the model is `elsewhere`.
 */
export const conversationsBehind = rows<Pending, [Audience, Reading & { capture: CaptureMode }]>(
  `WITH pending AS MATERIALIZED (
     SELECT id AS threadId, updatedAt, closedAt, nextPosition - coalesce(treeEnd, 0) AS behind,
       (SELECT iif(said.origin = 'chat' AND thread.origin = 'import', NULL, coalesce(said.importId, thread.importId))
        FROM visible(memory_block) AS said WHERE said.threadId = thread.id AND level = 'message'
        ORDER BY position DESC LIMIT 1) AS importId
     FROM thread LEFT JOIN consolidation ON consolidation.threadId = id
     WHERE kind = 'conversation' AND NOT incognito AND (
       nextPosition > coalesce(treeEnd, 0) OR @model AND (
         nextPosition > coalesce(extractedEnd, 0) AND coalesce(capture, @capture) != 'manual'
         OR EXISTS (SELECT 1 FROM visible(memory_block) WHERE threadId = thread.id AND ${IS_EXTRACT}))))
   SELECT pending.*, choice, pending.importId IS NULL OR coalesce(updatedAt >= since, 0) AS wanted
   FROM pending LEFT JOIN import_choice ON import_choice.importId = pending.importId AND ${CHOICE_STANDS}
   ORDER BY updatedAt`,
);

// Imports

export const bytesToConsolidate = rows<{ role: Role; bytes: number }, [Audience, threadId: string, from: number]>(
  `SELECT role, octet_length(text) AS bytes FROM visible(memory_block) WHERE threadId = ? AND level = 'message' AND position >= ?`,
);
export const importEndsAt = value<Instant, [Audience, { importId: string }]>(
  `SELECT max(updatedAt) FROM thread
   WHERE importId = @importId OR id IN (SELECT threadId FROM visible(memory_block) WHERE importId = @importId)`,
);
export const importChoice = value<ImportChoice, [importId: string, Reading]>(
  `SELECT choice FROM import_choice WHERE importId = ? AND ${CHOICE_STANDS}`,
);
export const lastImportChoice = value<ImportChoice, [importId: string]>(
  'SELECT choice FROM import_choice WHERE importId = ?',
);
export const hasChoiceOnlyHere = exists('SELECT 1 FROM import_choice WHERE onlyHere');
export const setImportChoice = write<
  [importId: string, choice: ImportChoice, since: Instant | null, withModel: boolean, onlyHere: boolean]
>('INSERT OR REPLACE INTO import_choice VALUES (?, ?, ?, ?, ?)');

// Episodes

/** A message or an episode, without its text. */
export interface Span {
  id: string;
  position: number;
  lastPosition: number;
}

export const rootEpisode = row<Block, [Audience, threadId: string]>(
  `${BLOCKS} WHERE threadId = ? AND level = 'episode' ORDER BY position, height DESC LIMIT 1`,
);
export const childrenOfEpisode = rows<Block, [Audience, id: string]>(
  `${BLOCKS} WHERE id IN (SELECT sourceId FROM source WHERE blockId = ?) ORDER BY position`,
);
export const episodeOver = row<Block, [Audience, id: string]>(
  `${BLOCKS} WHERE +level = 'episode' AND id IN (SELECT blockId FROM source WHERE sourceId = ?)`,
);
/** Those that no model has rewritten, each after all that are under it. */
export const extractsIn = rows<Block, [Audience, threadId: string, limit: number]>(
  `${BLOCKS} WHERE threadId = ? AND ${IS_EXTRACT} ORDER BY lastPosition, height LIMIT ?`,
);
export const messageSpans = rows<Span, [Audience, threadId: string, end: number]>(
  `SELECT id, position, position AS lastPosition FROM visible(memory_block)
   WHERE threadId = ? AND level = 'message' AND position < ? AND +status = 'active' ORDER BY position`,
);
export const episodeSpans = rows<Span & { childIds: string | null }, [Audience, threadId: string]>(
  `SELECT id, position, lastPosition, (SELECT group_concat(sourceId ORDER BY rowid) FROM source WHERE blockId = block.id) AS childIds
   FROM visible(memory_block) AS block WHERE threadId = ? AND level = 'episode'`,
);
export const rewriteEpisode = write<
  [Span & Partial<Pick<Block, 'text' | 'madeBy' | 'height' | 'scope' | 'createdAt' | 'utcOffset'>>]
>(
  `UPDATE memory_block SET text = @text, madeBy = @madeBy, position = @position, lastPosition = @lastPosition, height = @height,
     scope = @scope, createdAt = @createdAt, utcOffset = @utcOffset, reinforcedAt = max(reinforcedAt, @createdAt)
   WHERE id = @id`,
);

interface Summaries {
  summaries: [id: string, text: string, lastPosition: number | null][];
  madeBy: string;
}

// Each in one statement, since the full-text index is flushed after each.
const FROM_SUMMARIES = 'FROM json_each(@summaries) WHERE memory_block.id = value ->> 0';
export const summariseMessages = column<string, [Summaries]>(
  `UPDATE memory_block SET summary = value ->> 1 ${FROM_SUMMARIES} AND +level = 'message' RETURNING id`,
);
/** An episode that has grown meanwhile stays an extract, for the next call. */
export const summariseEpisodes = column<string, [Summaries]>(
  `UPDATE memory_block SET text = value ->> 1, madeBy = @madeBy ${FROM_SUMMARIES}
     AND +level = 'episode' AND lastPosition = value ->> 2 RETURNING id`,
);
export const dropSummary = write<[id: string]>(
  'UPDATE memory_block SET summary = NULL WHERE id = ? AND summary IS NOT NULL',
);
export const setSummaryReach = write<[Span & { messages: number }]>(
  'INSERT OR REPLACE INTO summary_reach VALUES (@id, @position, @lastPosition, @messages)',
);
export const dropSummaryReach = write<[id: string]>('DELETE FROM summary_reach WHERE blockId = ?');
/** What each call that wrote summaries was shown. */
export const summaryCalls = rows<Omit<Span, 'id'> & { messages: number; ids: string[] }, [Audience, threadId: string]>(
  `SELECT reach.position, reach.lastPosition, messages, json_group_array(blockId) AS ids
   FROM visible(memory_block) CROSS JOIN summary_reach AS reach ON blockId = id WHERE threadId = ? GROUP BY 1, 2, 3`,
  { ids: 'json' },
);

// Core

export interface CoreCandidate {
  id: string;
  conversations: number;
  recurred: number;
  /** It has not been weighed for core, or has recurred since it was. */
  fresh: number;
  /** It supersedes knowledge on which a core statement rests. */
  corrects: number;
}

/** Knowledge that is confident or has recurred, and that no core statement rests on yet. The most pressing is first. */
export const knowledgeForCore = rows<
  CoreCandidate,
  [Audience, Record<'now' | 'confidence' | 'conversations' | 'citations' | 'limit', number>]
>(
  `WITH distilledFrom AS MATERIALIZED (
     SELECT sourceId FROM visible(memory_block) CROSS JOIN source ON blockId = id
     WHERE level = 'core' AND tier = 'ltm' AND status = 'active' AND (validUntil IS NULL OR validUntil > @now)
   ), knowledge AS MATERIALIZED (
     SELECT id, seq, citations, coalesce(confidence, 1) AS confidence,
       (SELECT count(DISTINCT said.threadId) FROM source CROSS JOIN visible(memory_block) AS said ON said.id = sourceId
        WHERE blockId = fact.id) AS conversations,
       EXISTS (SELECT 1 FROM visible(edge) WHERE fromId = fact.id AND type = 'supersedes' AND state = 'approved'
         AND +toId IN distilledFrom) AS corrects
     FROM visible(memory_block) AS fact
     WHERE level = 'knowledge' AND tier = 'ltm' AND status = 'active' AND +scope IS NULL AND id NOT IN distilledFrom
       AND (validUntil IS NULL OR validUntil > @now)
   ), weighed AS (
     SELECT *, conversations >= @conversations OR citations >= @citations AS recurred FROM knowledge)
   SELECT id, conversations, corrects, weighed.recurred, coalesce(distilled.recurred, -1) < weighed.recurred AS fresh
   FROM weighed LEFT JOIN distilled ON blockId = id WHERE confidence >= @confidence OR weighed.recurred OR corrects
   ORDER BY fresh DESC, corrects DESC, conversations DESC, seq LIMIT @limit`,
);
export const markWeighed = write<[id: string, recurred: number]>('INSERT OR REPLACE INTO distilled VALUES (?, ?)');
