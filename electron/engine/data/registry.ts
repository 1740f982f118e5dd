import { type Topic, TOPICS } from '#shared/api/method.ts';

export const FORGOTTEN = '[forgotten]';

/** How forgetting clears a column into which words may have been copied. */
export interface Clearing {
  /** SQL for what it holds afterwards; without this, its row is deleted. */
  becomes?: string;
  /** SQL for what else changes in a row that stays. */
  also?: string;
  /** SQL for the words in it, where it is JSON. */
  words?: string;
  /** SQL for the rows into which a model could have copied words; all, if not given. A phrase is looked for in all. */
  near?: string;
  /** Any other row is cleared too, if it repeats several revealing words. */
  orRepeats?: boolean;
}

/** What one table holds, and what becomes of it. Between them, `ids`, `plain` and `text` name every column. */
export interface Table {
  /** What a write to it is announced as. */
  topic: Topic | null;
  ids?: string;
  /** Numbers, digests and Reverie's own fixed words: nothing that anybody said. */
  plain?: string;
  /** A column that is `whole` is not cleared: its row goes, or is rewritten, with what it is of. */
  text?: Record<string, Clearing | 'whole'>;
  /** Its rows are `planned` by forgetting, `follow` others by a foreign key or a trigger, or are `kept`. */
  forget: 'planned' | 'follows' | 'kept';
  /** The column that names the block or thread with which a row goes anyway, so that it is not counted as a copy. */
  owner?: string;
  /** Undoing a verdict or an import deletes the rows that name it in this column. */
  undo: 'kept' | { verdict: string } | { import: string };
  /** What is `rebuilt` is made again from the blocks. What is `local` is true of one file, and no restore brings it. */
  export: 'rows' | 'rebuilt' | 'local';
  /** An incognito thread `never` writes to it; or its rows follow the thread, are erased, or lose the thread's id. */
  incognito: 'never' | 'follows' | { erase: string } | { unlink: string };
}

const IN_REACH = 'IN (SELECT value FROM json_each(@reached))';
const BLANKED: Clearing = { becomes: 'NULL' };
/** For names, paths and drafts, which the user gave and no model copied. */
const GIVEN: Clearing = { becomes: 'NULL', near: 'FALSE' };

/** A folder is no longer watched once its path, project or options have gone. */
const ENDS_WATCH = 'watched = 0, syncedAt = NULL';

function stringsIn(column: string, keys?: readonly string[]): string {
  const named = keys ? `AND node.key IN ('${keys.join("', '")}')` : '';
  return `(SELECT group_concat(atom, char(10)) FROM json_tree(${column}) AS node WHERE node.type = 'text' ${named})`;
}

export function wordingIn(drafts: string): string {
  return stringsIn(drafts, ['text', 'scope']);
}

function failureIn(column: string): Clearing {
  return { words: `${column} ->> 'message'`, becomes: `json_replace(${column}, '$.message', '${FORGOTTEN}')` };
}

const ABOUT_REACHED = `(SELECT proposalId FROM proposal_source WHERE blockId ${IN_REACH}
  UNION SELECT proposalId FROM proposal_target WHERE blockId ${IN_REACH})`;
/** The dreams that put it in front of a model. */
const DREAMT_OF = `(SELECT dreamId FROM dream_event_block CROSS JOIN dream_event AS seen ON seen.id = eventId
  WHERE blockId ${IN_REACH} AND seen.happening ->> 'kind' != 'drawn')`;

/** The reason for a proposal that is about what is forgotten, or whose thread or dream was shown it. */
function reasonFor(proposalId: string): Clearing {
  const shown = `(SELECT id FROM proposal WHERE threadId IN (SELECT value FROM json_each(@shown))
    UNION SELECT proposalId FROM dream_event WHERE dreamId IN ${DREAMT_OF})`;
  return { ...BLANKED, orRepeats: true, near: `(${proposalId} IN ${ABOUT_REACHED} OR ${proposalId} IN ${shown})` };
}

/** An MCP client names itself. The other makers are models, and Reverie's own words. */
const CLIENT_NAME: Clearing = {
  near: 'FALSE',
  words: `iif(madeBy IN (SELECT madeBy FROM proposal WHERE origin = 'mcp') AND madeBy != 'user', madeBy, NULL)`,
  becomes: `'${FORGOTTEN}'`,
};

const FOLLOWS = { forget: 'follows', undo: 'kept', export: 'rows', incognito: 'never' } as const;
const KEPT = { ...FOLLOWS, forget: 'kept' } as const;
const OF_THREAD = { ...FOLLOWS, topic: 'threads', incognito: 'follows' } as const;
const INDEX = { ...FOLLOWS, topic: 'index', export: 'rebuilt' } as const;

/** Every table. Forgetting, undoing, exporting and closing an incognito chat each walk it. */
export const TABLES: Readonly<Record<string, Table>> = {
  mark: { ...KEPT, topic: 'threads', plain: 'name value' },
  host: { ...KEPT, topic: null, export: 'local', ids: 'id', plain: 'pid seenAt' },
  generation: { ...KEPT, topic: null, export: 'local', plain: 'number' },

  thread: {
    ...OF_THREAD,
    forget: 'planned',
    owner: 'id',
    undo: { import: 'subjectId' },
    incognito: { erase: 'id' },
    ids: 'id parentId importId subjectId hostId runId',
    plain: `kind state priority origin incognito capture job attempts heldUntil createdAt updatedAt closedAt
      nextPosition ticket queuedAt woken favoured`,
    text: {
      title: { becomes: `'${FORGOTTEN}'`, near: `id ${IN_REACH}` },
      scope: GIVEN,
      folder: GIVEN,
      externalId: GIVEN,
      failure: failureIn('failure'),
    },
  },
  thread_model: { ...OF_THREAD, ids: 'threadId', plain: 'model' },
  thread_run: { ...OF_THREAD, ids: 'id threadId', plain: 'startedAt endedAt' },
  turn: { ...OF_THREAD, forget: 'planned', ids: 'threadId', text: { state: 'whole' } },
  turn_words: { ...OF_THREAD, topic: null, ids: 'threadId', text: { text: 'whole' } },
  tool_call: { ...OF_THREAD, ids: 'id askedId turnId callId', plain: 'step tool state caution askedAt' },
  left_message: {
    ...OF_THREAD,
    ids: 'messageId threadId branch withdrawnIds',
    plain: 'branchAt position status unread',
  },
  attachment: {
    ...OF_THREAD,
    topic: 'memory',
    owner: 'id',
    ids: 'id messageId',
    plain: 'kind mediaType size width height pages hasText',
    text: { name: { ...GIVEN, becomes: `'${FORGOTTEN}'` }, thumbnail: 'whole', bytes: 'whole' },
  },
  passage: { ...OF_THREAD, topic: 'memory', ids: 'blockId attachmentId', plain: 'page' },
  shelved: { ...OF_THREAD, incognito: 'never', ids: 'threadId', plain: 'shelf at' },
  own_title: { ...OF_THREAD, ids: 'threadId sourceIds', plain: 'triesLeft' },
  unanswered: { ...OF_THREAD, ids: 'messageId threadId' },
  chat_draft: { ...FOLLOWS, topic: 'drafts', ids: 'key threadId', text: { text: { near: 'FALSE' } } },
  answer: {
    ...OF_THREAD,
    owner: 'messageId',
    ids: 'messageId askedIds givenIds proposalIds forkIds',
    plain: 'ending lexicalOnly projects standingCount',
    text: {
      steps: { words: stringsIn('steps', ['detail', 'input', 'output', 'name']), becomes: `'[]'` },
      toForget: { ...BLANKED, words: `toForget ->> 'text'` },
    },
  },
  // A trigger also drops each one that is newer than a forgotten block.
  sent_request: {
    ...OF_THREAD,
    owner: 'messageId',
    ids: 'seq messageId',
    text: { request: { words: stringsIn('request', ['system', 'text']), near: 'FALSE' } },
  },
  instruction_line: { ...KEPT, topic: 'settings', text: { scope: { near: 'FALSE' }, text: { near: 'FALSE' } } },
  doubt: { ...FOLLOWS, topic: 'memory', ids: 'seq blockId verdictId proposalId', plain: 'version' },
  corrected_words: { ...FOLLOWS, topic: 'proposals', ids: 'proposalId blockId', plain: 'start length' },
  fork: { ...OF_THREAD, ids: 'threadId callId', plain: 'tools reportedAt' },
  broadcast: { ...OF_THREAD, ids: 'id threadId', plain: 'at', text: { text: {} } },
  broadcast_delivery: { ...OF_THREAD, ids: 'threadId broadcastId', plain: 'deliveredAt' },
  working_memory: {
    ...OF_THREAD,
    incognito: 'never',
    ids: 'threadId',
    plain: 'expiresAt',
    text: { key: {}, value: {} },
  },
  client_session: { ...OF_THREAD, incognito: 'never', ids: 'id threadId' },
  handover: {
    ...FOLLOWS,
    topic: 'clients',
    ids: 'threadId requestId',
    plain: 'debriefedEnd',
    text: {
      lateAnswer: { ...BLANKED, near: `threadId ${IN_REACH}` },
      account: { ...BLANKED, words: stringsIn('account'), near: `threadId ${IN_REACH}` },
    },
  },
  lagging_transcript: {
    ...FOLLOWS,
    topic: null,
    ids: 'sessionId threadId',
    plain: 'dueAt',
    text: { path: { near: 'FALSE' } },
  },
  remedy: {
    ...FOLLOWS,
    topic: null,
    owner: 'blockId',
    ids: 'blockId sessionId answerId',
    plain: 'symptom failedAt',
    text: { steps: { words: stringsIn('steps'), becomes: `'[]'`, near: 'FALSE' } },
  },
  // A name to which the user has given a grant stays, or the client would come back with a wider one.
  client: {
    ...KEPT,
    topic: 'clients',
    plain: 'chosen usual seenAt',
    text: { id: { near: 'FALSE', words: 'iif(chosen IS NULL, id, NULL)' } },
  },
  receipt: { ...KEPT, topic: 'clients', ids: 'seq id clientId', plain: 'at method given', text: { scope: GIVEN } },
  receipt_item: { ...FOLLOWS, topic: 'clients', ids: 'receiptId blockId proposalId' },
  project_root: {
    ...KEPT,
    topic: 'clients',
    plain: 'origin',
    text: { root: { near: 'FALSE' }, scope: { near: 'FALSE' } },
  },
  project_alias: { ...KEPT, topic: 'clients', text: { former: { near: 'FALSE' }, scope: { near: 'FALSE' } } },
  model_call: {
    ...KEPT,
    topic: 'spend',
    incognito: { unlink: 'threadId' },
    ids: 'id threadId',
    plain: 'at role purpose model background inputTokens cachedTokens outputTokens costUsd ending unpriced',
  },

  memory_block: {
    ...FOLLOWS,
    topic: 'memory',
    forget: 'planned',
    owner: 'id',
    incognito: 'follows',
    ids: 'seq id threadId importId verdictId',
    plain: `level tier type status origin confidence position lastPosition height role createdAt utcOffset storedAt
      validFrom validUntil believedFrom believedUntil resolvedAt baseWeight reinforcedAt citations version`,
    text: {
      text: 'whole',
      scope: 'whole',
      summary: { ...BLANKED, near: `threadId ${IN_REACH}` },
      madeBy: CLIENT_NAME,
      speaker: GIVEN,
      externalId: GIVEN,
    },
  },
  block_version: {
    ...FOLLOWS,
    topic: 'memory',
    owner: 'blockId',
    ids: 'blockId verdictId',
    plain: 'version at level tier type status confidence validFrom validUntil',
    text: {
      text: {
        near: `blockId IN (SELECT blockId FROM source WHERE sourceId ${IN_REACH})
          AND version < (SELECT version FROM memory_block WHERE id = blockId)`,
      },
      // Not null, which would say that it held everywhere.
      scope: { ...GIVEN, becomes: `'${FORGOTTEN}'` },
    },
  },
  source: {
    ...FOLLOWS,
    topic: 'memory',
    owner: 'sourceId',
    undo: { verdict: 'verdictId' },
    ids: 'blockId sourceId verdictId',
    text: { quote: { ...BLANKED, near: `sourceId ${IN_REACH}` } },
  },
  edge: {
    ...FOLLOWS,
    topic: 'memory',
    undo: { verdict: 'verdictId' },
    ids: 'id fromId toId proposalId verdictId',
    plain: 'type state citations createdAt',
    text: { reason: reasonFor('proposalId') },
  },
  private: { ...FOLLOWS, topic: 'memory', incognito: 'follows', ids: 'id', plain: 'whole markedBy' },
  in_view: { ...OF_THREAD, topic: null, ids: 'shownId threadId afterSeq' },
  citation: { ...FOLLOWS, topic: 'memory', ids: 'blockId answerId', plain: 'at weight' },
  retry: { ...FOLLOWS, topic: 'memory', ids: 'blockId', text: { subject: { near: 'FALSE' } } },
  block_claim: { ...FOLLOWS, topic: 'memory', ids: 'blockId', plain: 'claim' },
  map_place: { ...FOLLOWS, topic: 'memory', ids: 'blockId', plain: 'level x y' },

  proposal: {
    ...FOLLOWS,
    topic: 'proposals',
    forget: 'planned',
    ids: 'seq id threadId batchId verdictId mergeIntoId',
    plain: 'kind origin state createdAt laterAt claim',
    text: { change: 'whole', edits: 'whole', reason: reasonFor('id'), madeBy: CLIENT_NAME },
  },
  proposal_source: {
    ...FOLLOWS,
    topic: 'proposals',
    owner: 'blockId',
    ids: 'proposalId blockId',
    text: { quote: { ...BLANKED, near: `blockId ${IN_REACH}` } },
  },
  proposal_target: { ...FOLLOWS, topic: 'proposals', ids: 'proposalId blockId', plain: 'displaced digest' },
  proposal_finding: { ...FOLLOWS, topic: 'proposals', ids: 'proposalId afterVerdict', plain: 'mayConflict standing' },
  proposal_link: {
    ...FOLLOWS,
    topic: 'proposals',
    ids: 'fromId toId',
    plain: 'type',
    text: { reason: reasonFor('fromId') },
  },
  verdict: {
    ...FOLLOWS,
    topic: 'proposals',
    ids: 'seq id proposalId undoneBy',
    plain: 'decision by at',
    text: { reason: reasonFor('proposalId') },
  },
  advice: {
    ...FOLLOWS,
    topic: 'proposals',
    ids: 'proposalId',
    plain: 'decision at seenAt',
    text: { reason: {}, edit: { words: wordingIn('edit') } },
  },

  loop: {
    ...FOLLOWS,
    topic: 'today',
    undo: { verdict: 'verdictId' },
    ids: 'id verdictId closedBy raisedIn',
    plain: 'day snoozedUntil state closedAt earlier raisedFor',
  },
  reminder: {
    ...FOLLOWS,
    topic: 'today',
    ids: 'id sourceId raisedIn',
    plain: 'afterSeq dueAt fired rule next updatedAt state closedAt earlier raisedFor',
    text: {
      text: {
        near: `(SELECT threadId FROM memory_block WHERE id = sourceId) IN (SELECT value FROM json_each(@shown))`,
      },
      scope: { near: 'FALSE' },
    },
  },
  brief: {
    ...FOLLOWS,
    topic: 'today',
    ids: 'shownIds',
    plain: 'day madeBy createdAt',
    text: { lines: { words: stringsIn('lines', ['text']) } },
  },
  page_name: {
    ...FOLLOWS,
    topic: 'pages',
    ids: 'id pageId',
    plain: 'kind role givenBy anyCase recurs sightings judgedAt due',
    text: {
      name: { near: `id IN (SELECT nameId FROM page_tag WHERE proposalId IN ${ABOUT_REACHED})` },
      key: 'whole',
      head: 'whole',
    },
  },
  page_mention: { ...FOLLOWS, topic: 'pages', ids: 'nameId blockSeq', plain: 'isMemory how' },
  page_tag: { ...FOLLOWS, topic: 'pages', ids: 'proposalId nameId', plain: 'grounds inText place' },
  page_backlog: { ...FOLLOWS, topic: 'pages', incognito: 'follows', ids: 'blockSeq' },

  block_terms: { ...INDEX, ids: 'seq', text: { terms: 'whole' } },
  term_tail: { ...INDEX, ids: 'seq' },
  block_card: { ...INDEX, ids: 'revision seq', plain: 'card' },
  vector_model: { ...INDEX, forget: 'kept', plain: 'firstSlot fingerprint dimensions' },
  block_vector: { ...INDEX, ids: 'slot seq', text: { vector: 'whole' } },
  vector_signs: { ...INDEX, ids: 'slot seq', text: { signs: 'whole' } },
  embedding_backlog: { ...INDEX, ids: 'seq', plain: 'urgent refused' },

  import: {
    ...FOLLOWS,
    topic: 'imports',
    forget: 'planned',
    undo: { import: 'id' },
    ids: 'id',
    plain: 'startedAt watched syncedAt',
    text: {
      tally: {
        ...GIVEN,
        words: `(SELECT group_concat(atom, char(10)) FROM json_tree(tally) AS node
          WHERE node.type = 'text' AND (node.path GLOB '*.places' OR node.key IN ('reason', 'message')))`,
        becomes: `json_replace(tally, '$.skipped', json('[]'), '$.refused', json('[]'), '$.encodings', json('[]'))`,
      },
      paths: { ...GIVEN, words: stringsIn('paths'), becomes: `json_array('${FORGOTTEN}')`, also: ENDS_WATCH },
      scope: { ...GIVEN, also: ENDS_WATCH },
      options: { ...GIVEN, words: stringsIn('options'), becomes: `'{}'`, also: ENDS_WATCH },
      refusal: failureIn('refusal'),
    },
  },
  import_key: { ...KEPT, topic: 'imports', ids: 'blockSeq', plain: 'key released' },
  import_conversation: { ...FOLLOWS, topic: 'imports', ids: 'threadId', plain: 'key' },
  import_name: { ...FOLLOWS, topic: 'imports', ids: 'proposalId', plain: 'name' },
  import_link: { ...FOLLOWS, topic: 'imports', ids: 'proposalId', plain: 'name' },
  import_note: {
    ...FOLLOWS,
    topic: 'imports',
    owner: 'blockId',
    ids: 'blockId',
    plain: 'file identity body isPart',
    text: { path: GIVEN },
  },
  import_fork: { ...FOLLOWS, topic: 'imports', ids: 'blockId', plain: 'conversation stands' },
  import_retirement: { ...FOLLOWS, topic: 'imports', ids: 'blockId importId' },
  import_withdrawal: { ...FOLLOWS, topic: 'imports', ids: 'proposalId importId' },
  import_project: { ...FOLLOWS, topic: 'imports', ids: 'threadId', plain: 'slug' },
  watched_file: { ...FOLLOWS, topic: 'imports', ids: 'importId threadIds', plain: 'file version' },

  consolidation: { ...FOLLOWS, topic: 'consolidation', ids: 'threadId', plain: 'treeEnd extractedEnd extractedChars' },
  summary_reach: { ...FOLLOWS, topic: 'consolidation', ids: 'blockId', plain: 'position lastPosition messages' },
  import_choice: {
    ...KEPT,
    topic: 'consolidation',
    undo: { import: 'importId' },
    ids: 'importId',
    plain: 'choice since withModel onlyHere',
  },
  distilled: { ...FOLLOWS, topic: 'consolidation', ids: 'blockId', plain: 'recurred' },

  dream: { ...KEPT, topic: 'dreams', ids: 'id lastSeq', plain: 'trigger pressure seed madeBy startedAt endedAt' },
  dream_stage: { ...FOLLOWS, topic: 'dreams', ids: 'dreamId', plain: 'stage startedAt ms costUsd inputs outputs' },
  dream_event: {
    ...FOLLOWS,
    topic: 'dreams',
    ids: 'id dreamId causeIds proposalId',
    plain: 'stage at',
    // The `why` of a block that was drawn is one of Reverie's own words.
    text: {
      happening: {
        words: stringsIn('happening', ['text', 'reason', 'why', 'quote']),
        near: `(happening ->> 'kind' != 'drawn' AND dreamId IN ${DREAMT_OF})`,
        orRepeats: true,
      },
    },
  },
  dream_event_block: { ...FOLLOWS, topic: 'dreams', ids: 'eventId blockId' },
  dream_visit: { ...FOLLOWS, topic: 'dreams', ids: 'blockId lastDream', plain: 'times timesWithModel' },
  dream_novelty: { ...FOLLOWS, topic: 'dreams', ids: 'blockId', plain: 'novelty' },
};

const WRITTEN = /^\s*(INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)/;

/** What a statement may change, with whatever follows it by a foreign key or a trigger. */
export function topicsWrittenBy(sql: string): readonly Topic[] {
  const [, verb, name = ''] = WRITTEN.exec(sql) ?? [];
  const table = TABLES[name];
  if (!table || (verb === 'DELETE FROM' && table.forget === 'planned' && name !== 'turn')) return TOPICS;
  return name === 'memory_block' ? ['memory', 'index'] : table.topic ? [table.topic] : [];
}
