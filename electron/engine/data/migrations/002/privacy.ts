import type { Database } from 'better-sqlite3';

const TABLES = `
-- Each block, proposal, thread and import that is private. "in:THREAD" says that the thread has had such words in view.
CREATE TABLE private (
  id TEXT PRIMARY KEY,
  -- Otherwise only some of its words are, and a memory that quotes others of them is not private.
  whole INTEGER NOT NULL,
  -- Null where it follows from something else.
  markedBy TEXT
) STRICT, WITHOUT ROWID;

-- What a thread's model was shown before it wrote the messages after a seq. It is kept for a mark that is set later.
CREATE TABLE in_view (
  shownId TEXT NOT NULL,
  threadId TEXT NOT NULL REFERENCES thread ON DELETE CASCADE,
  afterSeq INTEGER NOT NULL,
  PRIMARY KEY (shownId, threadId)
) STRICT, WITHOUT ROWID;
CREATE INDEX in_view_by_thread ON in_view (threadId);

INSERT INTO in_view SELECT given.id, said.threadId, min(said.seq) - 1
FROM answer CROSS JOIN memory_block AS said ON said.id = messageId CROSS JOIN json_each(givenIds) AS each
CROSS JOIN memory_block AS given ON given.id = each.value WHERE said.threadId IS NOT NULL GROUP BY 1, 2;
INSERT INTO in_view SELECT 'in:' || parentId, id, 0 FROM thread WHERE parentId IS NOT NULL;
INSERT INTO in_view SELECT 'in:' || id, parentId, coalesce((SELECT min(seq) FROM memory_block WHERE threadId = thread.id), 0)
FROM thread WHERE parentId IS NOT NULL;

-- Each approval that gave a block new words, and not only another status.
CREATE VIEW wording AS SELECT verdict.proposalId, made.blockId
FROM verdict JOIN block_version AS made ON made.verdictId = verdict.id
WHERE decision = 'approve' AND made.text IS NOT (
  SELECT text FROM block_version WHERE blockId = made.blockId AND version = made.version - 1);
`;

const BY_MODEL = `role IN ('assistant', 'system')`;
const AS_BLOCK = 'memory_block AS block ON block.id = at.id';
const isMarked = (id: string): string => `EXISTS (SELECT 1 FROM private WHERE id = ${id} AND markedBy IS NOT NULL)`;

type Step = [id: string, whole: string, joined: string];

/** The tables in which a block or a proposal quotes a block, with the columns for each of the two. */
const QUOTING = [
  ['source', 'blockId', 'sourceId'],
  ['proposal_source', 'proposalId', 'blockId'],
] as const;

const BY_QUOTES = QUOTING.flatMap(([table, quoter, quoted]): Step[] => {
  // What was marked hides the words that it came from. What is only derived does not, or a dream would hide all its evidence.
  const own = `${table} AS own ON own.${quoter} = at.id AND own.quote IS NOT NULL AND (NOT at.whole OR ${isMarked('at.id')})`;
  return [
    [`made.${quoter}`, 'TRUE', `${table} AS made ON made.${quoted} = at.id AND (at.whole OR made.quote IS NULL)`],
    [`own.${quoted}`, 'FALSE', own],
    ...QUOTING.map(([otherTable, otherQuoter, otherQuoted]): Step => [
      `other.${otherQuoter}`,
      'TRUE',
      `${own} CROSS JOIN ${otherTable} AS other ON other.${otherQuoted} = own.${quoted}
       AND (instr(other.quote, own.quote) OR instr(own.quote, other.quote))`,
    ]),
  ];
});

/** The one rule: each way in which something follows from `at`. */
const STEPS: readonly Step[] = [
  // What an import or a thread holds.
  ['thread.id', 'TRUE', 'thread ON thread.importId = at.id'],
  ['thread.id', 'TRUE', 'thread ON thread.parentId = at.id'],
  ['block.id', 'TRUE', 'memory_block AS block ON block.importId = at.id'],
  ['block.id', 'TRUE', 'memory_block AS block ON block.threadId = at.id'],
  ['proposal.id', 'TRUE', 'proposal ON proposal.batchId = at.id'],
  ['proposal.id', 'TRUE', 'proposal ON proposal.threadId = at.id'],
  ['remedy.blockId', 'TRUE', 'client_session AS s ON s.threadId = at.id CROSS JOIN remedy ON remedy.sessionId = s.id'],
  [`'in:' || thread.id`, 'TRUE', 'thread ON thread.id = at.id'],

  // What quotes it or rewords it, and what it quotes.
  ...BY_QUOTES,
  ['fromId', 'TRUE', `proposal_link ON toId = at.id AND type = 'supersedes'`],
  ['proposalId', 'TRUE', 'corrected_words ON blockId = at.id'],
  ['proposalId', 'at.whole', 'proposal_target ON blockId = at.id AND NOT displaced'],
  ['wording.blockId', 'at.whole', 'wording ON wording.proposalId = at.id'],
  ['wording.proposalId', 'at.whole', 'wording ON wording.blockId = at.id'],
  [
    'blockId',
    'FALSE',
    `proposal ON proposal.id = at.id AND kind = 'merge' AND ${isMarked('at.id')}
     CROSS JOIN proposal_target ON proposalId = at.id AND NOT displaced`,
  ],

  // What a model wrote with it in view.
  [`'in:' || block.threadId`, 'at.whole', `${AS_BLOCK} AND level = 'message' AND block.threadId IS NOT NULL`],
  [
    'next.id',
    'at.whole',
    `${AS_BLOCK} AND block.level = 'message' CROSS JOIN memory_block AS next ON next.seq = (
       SELECT seq FROM memory_block WHERE threadId = block.threadId AND level = 'message' AND position > block.position
       AND ${BY_MODEL} ORDER BY position LIMIT 1)`,
  ],
  [`'in:' || in_view.threadId`, 'TRUE', 'in_view ON shownId = at.id'],
  [
    'block.id',
    'TRUE',
    `in_view ON shownId = at.id
     CROSS JOIN memory_block AS block ON block.threadId = in_view.threadId AND +seq > afterSeq AND ${BY_MODEL}`,
  ],
  [
    'block.id',
    'at.whole',
    `left_message AS version ON at.id GLOB 'in:*' AND version.threadId = substr(at.id, 4)
     CROSS JOIN memory_block AS block ON block.id = messageId AND ${BY_MODEL}`,
  ],
  [
    'note.id',
    'TRUE',
    `memory_block AS asked ON at.id GLOB 'in:*' AND asked.threadId = substr(at.id, 4)
     CROSS JOIN source ON sourceId = asked.id CROSS JOIN memory_block AS note ON note.id = blockId AND note.origin = 'agent'`,
  ],
];

const stepSql = ([id, whole, joined]: Step): string => `SELECT ${id}, ${whole} FROM at CROSS JOIN ${joined}
  WHERE NOT EXISTS (SELECT 1 FROM private AS known WHERE known.id = ${id} AND known.whole >= ${whole})`;

const SPREAD = `
-- Inserting into this view makes something private, with all that follows from it.
CREATE VIEW spread (id, whole) AS SELECT NULL, NULL WHERE FALSE;
CREATE TRIGGER private_spreads INSTEAD OF INSERT ON spread BEGIN
  INSERT INTO private (id, whole) SELECT id, max(whole) FROM (
    WITH RECURSIVE at (id, whole) AS (SELECT new.id, new.whole UNION ${STEPS.map(stepSql).join('\nUNION ')})
    SELECT * FROM at
  ) GROUP BY id ON CONFLICT (id) DO UPDATE SET whole = max(whole, excluded.whole);
END;`;

/** For a row that joins things: whichever of them is private spreads again. */
const again = (...ids: string[]): string =>
  `INSERT INTO spread SELECT id, whole FROM private WHERE id IN (${ids.join()});`;
/** For a new member of something, whose other members need not be walked again. */
const joins = (id: string, ...holders: string[]): string =>
  `INSERT INTO spread SELECT ${id}, whole FROM private WHERE id IN (${holders.join()});`;

const LAST_SEQ = '(SELECT coalesce(max(seq), 0) FROM memory_block)';

function shown(ids: string, threadId: string, afterSeq = LAST_SEQ): string {
  return `INSERT INTO in_view SELECT DISTINCT shown.id, ${threadId}, ${afterSeq} FROM (${ids}) AS shown WHERE shown.id IS NOT NULL
    ON CONFLICT DO UPDATE SET afterSeq = min(afterSeq, excluded.afterSeq);`;
}

const blocksIn = (list: string): string =>
  `SELECT given.id FROM json_each(${list}) AS each CROSS JOIN memory_block AS given ON given.id = each.value`;

const PEER = `thread AS own ON own.id = new.threadId AND peer.id != own.id AND peer.scope IS own.scope AND NOT peer.incognito
  AND (peer.id IN (SELECT id FROM private)) = (own.id IN (SELECT id FROM private))`;

/** What a turn recalled, and whoever wrote the working memory that it can read. */
const IN_TURN = shown(
  `${blocksIn(`new.state, '$.givenIds'`)} UNION SELECT 'in:' || peer.id FROM working_memory
   CROSS JOIN thread AS peer ON peer.id = threadId CROSS JOIN ${PEER} WHERE expiresAt > own.updatedAt`,
  'new.threadId',
);
/** A prompt names the threads that are at work, and a title is the start of a first message. */
const TITLES = shown(
  `SELECT (SELECT id FROM memory_block WHERE threadId = peer.id AND level = 'message' AND position = 0) AS id
   FROM thread AS peer CROSS JOIN ${PEER} WHERE peer.state IN ('running', 'waiting')`,
  'new.threadId',
);
const FORKED = `${shown(`SELECT 'in:' || new.parentId AS id`, 'new.id', '0')}
  ${shown(`SELECT 'in:' || new.id AS id`, 'new.parentId')}`;
const IN_THREAD = joins('new.id', 'new.threadId', 'new.importId', `iif(new.${BY_MODEL}, 'in:' || new.threadId, NULL)`);
const ANY = 'WHEN EXISTS (SELECT 1 FROM private)';

const TRIGGERS: Record<string, [when: string, body: string]> = {
  block: [`INSERT ON memory_block ${ANY}`, IN_THREAD],
  placed: [
    `UPDATE OF position ON memory_block ${ANY} AND new.level = 'message'`,
    again(
      'new.id',
      `(SELECT id FROM memory_block WHERE threadId = new.threadId AND level = 'message' AND position < new.position
        ORDER BY position DESC LIMIT 1)`,
    ),
  ],
  moved: [
    'UPDATE OF threadId ON memory_block WHEN new.threadId IS NOT NULL',
    `${shown(blocksIn('(SELECT givenIds FROM answer WHERE messageId = new.id)'), 'new.threadId', 'new.seq - 1')}
     ${IN_THREAD} ${again('new.id')}`,
  ],
  thread: [`INSERT ON thread ${ANY}`, joins('new.id', 'new.parentId', 'new.importId')],
  fork: ['INSERT ON thread WHEN new.parentId IS NOT NULL', FORKED],
  fork_moved: ['UPDATE OF parentId ON thread WHEN new.parentId IS NOT NULL', FORKED],
  proposal: [`INSERT ON proposal ${ANY}`, joins('new.id', 'new.threadId', 'new.batchId')],
  source: [
    `INSERT ON source ${ANY}`,
    again(
      'new.sourceId',
      `iif(new.quote IS NULL, NULL, new.blockId)`,
      `(SELECT 'in:' || asked.threadId FROM memory_block AS note, memory_block AS asked
        WHERE note.id = new.blockId AND note.origin = 'agent' AND asked.id = new.sourceId)`,
    ) + quotersOf('new.sourceId'),
  ],
  proposal_source: [
    `INSERT ON proposal_source ${ANY}`,
    again('new.blockId', 'new.proposalId') + quotersOf('new.blockId'),
  ],
  target: [`INSERT ON proposal_target ${ANY}`, again('new.blockId')],
  link: [`INSERT ON proposal_link ${ANY}`, again('new.toId')],
  corrected: [`INSERT ON corrected_words ${ANY}`, again('new.blockId')],
  // A proposal's own mark passes to the memory that it words.
  version: [
    `INSERT ON block_version ${ANY}`,
    `${again('new.blockId', '(SELECT proposalId FROM verdict WHERE id = new.verdictId)')}
     UPDATE private SET markedBy = (SELECT max(mark.markedBy) FROM wording CROSS JOIN private AS mark ON mark.id = proposalId
       WHERE blockId = new.blockId) WHERE id = new.blockId AND markedBy IS NULL;`,
  ],
  remedy: [
    `INSERT ON remedy ${ANY}`,
    joins('new.blockId', '(SELECT threadId FROM client_session WHERE id = new.sessionId)'),
  ],
  turn: ['INSERT ON turn', IN_TURN + TITLES],
  step: ['UPDATE ON turn', IN_TURN],
  answer: [
    'INSERT ON answer',
    shown(
      blocksIn('new.givenIds'),
      '(SELECT threadId FROM memory_block WHERE id = new.messageId)',
      '(SELECT seq - 1 FROM memory_block WHERE id = new.messageId)',
    ),
  ],
  broadcast: [
    'INSERT ON broadcast_delivery',
    shown(`SELECT 'in:' || threadId AS id FROM broadcast WHERE broadcast.id = new.broadcastId`, 'new.threadId'),
  ],
  shown: [`INSERT ON in_view ${ANY}`, again('new.shownId')],
  // What followed from it stays private.
  block_gone: [
    'DELETE ON memory_block',
    'DELETE FROM private WHERE id = old.id; DELETE FROM in_view WHERE shownId = old.id;',
  ],
  thread_gone: [
    'DELETE ON thread',
    `DELETE FROM private WHERE id IN (old.id, 'in:' || old.id); DELETE FROM in_view WHERE shownId = 'in:' || old.id;`,
  ],
  proposal_gone: ['DELETE ON proposal', 'DELETE FROM private WHERE id = old.id;'],
  import_gone: ['DELETE ON import', 'DELETE FROM private WHERE id = old.id;'],
};

/** A new quote of a block may be of the very words that a private memory has from it. */
function quotersOf(blockId: string): string {
  return `INSERT INTO spread SELECT id, whole FROM private WHERE new.quote IS NOT NULL
    AND EXISTS (SELECT 1 FROM private WHERE id = ${blockId} AND NOT whole)
    AND id IN (${QUOTING.map(([table, quoter, quoted]) => `SELECT ${quoter} FROM ${table} WHERE ${quoted} = ${blockId}`).join(' UNION ')});`;
}

export function keepPrivate(db: Database): void {
  db.exec(TABLES + SPREAD);
  for (const [name, [when, body]] of Object.entries(TRIGGERS))
    db.exec(`CREATE TRIGGER private_${name} AFTER ${when} BEGIN ${body} END`);
}
