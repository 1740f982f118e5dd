import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Change, type Draft, draftOf } from '#shared/proposal.ts';
import {
  awaitLink,
  BOOKKEEPING,
  dropAwaitedLink,
  findBlocks,
  IDENTITY,
  keyState,
  linksWithTargets,
  moveNotes,
  proposalsGoingBy,
  recordConversation,
  recordKey,
  recordName,
  threadOfConversation,
  trackNote,
} from '../data/index.ts';
import { type Context, storable } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import { findProposals, linkProposals, propose } from '../review/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { createThread } from '../threads/index.ts';
import { type Destination, projectScope } from './destination.ts';
import { FORGOTTEN_BEFORE } from './ledger.ts';
import { marksOf, planNotes, type Surroundings } from './note-plan.ts';
import { fileKey, type Notes } from './reading/batches.ts';
import { type FoundMemory, keyOf } from './reading/found.ts';
import { label } from './reading/prepared.ts';
import { dropPrunesOf, proposePruning, retire, withdrawFor } from './retire.ts';
import { countSkip } from './tally.ts';

/** A longer note is proposed in parts, each small enough to be given to a chat turn. */
const PART_CHARACTERS = 6000;
const QUOTE_CHARACTERS = 400;
const LINKS_AT_ONCE = 500;
const NO_BLOCK = 0;

/** Keeps each new text as a document and proposes it, and retires what the file no longer says. */
export function storeNotes(ctx: Context, notes: Notes, into: Destination, around: Surroundings): void {
  const { steps, earlier, outdated, dropped } = planNotes(ctx, notes, around);
  const where = { file: fileKey(notes.path), path: safeToStore(notes.path) };
  const track = (id: string, identity: string, { body, partOf }: FoundMemory): void => {
    if (notes.isWhole) trackNote(ctx, { ...where, id, identity, body: body ?? null, isPart: partOf !== undefined });
  };
  const from = earlier[0]?.file ?? where.file;
  if (from !== where.file) moveNotes(ctx, { ...where, from });

  for (const step of steps) {
    const { memory } = step;
    if (step.is === 'forgotten') {
      countSkip(into.tally, FORGOTTEN_BEFORE, notes.file);
      // So that it is known under this name too, after its next edit.
      for (const key of marksOf(memory).map((mark) => IDENTITY + mark))
        if (!keyState(ctx, BOOKKEEPING, key)) recordKey(ctx, key, NO_BLOCK);
      continue;
    }
    into.tally.seen++;
    if (step.is === 'known') {
      const { id, seq } = step.known;
      if (id !== null) track(id, memory.identity ?? id, memory);
      for (const key of [memory.key, ...marksOf(memory).map((mark) => IDENTITY + mark)])
        if (!keyState(ctx, BOOKKEEPING, key)) recordKey(ctx, key, seq);
    } else {
      const document = storeDocument(ctx, memory, notes, into);
      const identity = step.identity ?? document.id;
      track(document.id, identity, memory);
      proposeDocument(ctx, document, { ...memory, identity }, notes.file, into);
    }
  }

  const ids = outdated.map(({ id }) => id);
  proposePruning(ctx, retire(ctx, ids, into.id), `No longer in ${notes.file}`, into.id);
  into.tally.updated += dropped;
}

function proposeDocument(
  ctx: Context,
  document: Block,
  memory: FoundMemory & { identity: string },
  file: string,
  into: Destination,
): void {
  const outcomes = partsOf(document.text).map((text, index) => {
    const identity = keyOf(memory.identity, index);
    const draft = draftOf({ text, type: memory.type, scope: document.scope, validUntil: memory.expiresAt });
    const proposed = propose(ctx, {
      change: changeFor(ctx, draft, identity, into.id),
      origin: 'import',
      madeBy: MADE_WITHOUT_MODEL,
      reason: `From ${file}`,
      sources: [{ blockId: document.id, quote: cutAtBreak(text, QUOTE_CHARACTERS) }],
      batchId: into.id,
    });
    if (proposed.outcome === 'proposed') recordName(ctx, identity, proposed.id);
    // A line that was taken out of its note is back.
    if (proposed.outcome === 'known') dropPrunesOf(ctx, proposed.id);
    return proposed;
  });
  const first = outcomes.find((proposed) => proposed.outcome === 'proposed');
  if (first?.outcome !== 'proposed') return;
  into.tally.memories++;
  for (const name of memory.names ?? []) recordName(ctx, keyOf(name), first.id);
  for (const name of memory.links ?? []) awaitLink(ctx, first.id, keyOf(name));
}

/** Joins some of the links whose targets have arrived, and says whether there may be more. */
export function joinLinks(ctx: Context): boolean {
  const links = linksWithTargets(ctx, LINKS_AT_ONCE);
  for (const { fromId, toId, name } of links) {
    if (fromId !== toId) linkProposals(ctx, fromId, toId, 'related', 'Linked in the imported file');
    dropAwaitedLink(ctx, fromId, name);
  }
  return links.length === LINKS_AT_ONCE;
}

function storeDocument(ctx: Context, memory: FoundMemory, notes: Notes, into: Destination): Block {
  const scope = projectScope(ctx, into.scope, notes);
  // One thread for each project, so that a vault does not fill the list of conversations.
  const threadKey = keyOf('documents', into.id, scope);
  const threadId =
    threadOfConversation(ctx, threadKey) ??
    createThread(ctx, {
      kind: 'conversation',
      origin: 'import',
      importId: into.id,
      title: `Notes from ${into.name}`,
      scope,
    }).id;
  recordConversation(ctx, threadKey, threadId);
  const document = appendMessage(ctx, {
    threadId,
    importId: into.id,
    origin: 'import',
    role: 'document',
    speaker: label(notes.file),
    externalId: label(memory.externalId),
    text: memory.text,
    createdAt: memory.said?.at,
    utcOffset: memory.said?.utcOffsetMinutes,
  });
  recordKey(ctx, memory.key, document.seq);
  for (const mark of marksOf(memory)) recordKey(ctx, IDENTITY + mark, document.seq);
  if (document.text !== storable(memory.text)) into.tally.secretsMasked++;
  return document;
}

/** A memory that was edited at its source takes the place of what was proposed for it, or revises what was approved. */
function changeFor(ctx: Context, draft: Draft, identity: string, importId: string | null): Change {
  const earlier = findProposals(ctx, BOOKKEEPING, proposalsGoingBy(ctx, identity));
  for (const { id, state, edits } of earlier) if (state === 'pending' && edits === null) withdrawFor(ctx, id, importId);
  const target = findBlocks(
    ctx,
    BOOKKEEPING,
    earlier.flatMap(({ blockIds }) => blockIds),
  ).find(({ status }) => status === 'active');
  if (!target || target.text === draft.text) return { kind: 'create', draft };
  const level = target.level === 'core' ? 'core' : 'knowledge';
  return { kind: 'revise', targetId: target.id, draft: { ...draft, level, scope: target.scope }, supersedes: false };
}

function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (let rest = text.trim(); rest !== '';) {
    const part = cutAtBreak(rest, PART_CHARACTERS);
    parts.push(part.trim());
    rest = rest.slice(part.length).trimStart();
  }
  return parts;
}

/** The start of a text, ended at a paragraph, a line or a word where one is near the limit. */
function cutAtBreak(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = ['\n\n', '\n', ' '].map((gap) => text.lastIndexOf(gap, limit)).find((at) => at > limit / 2);
  return text.slice(0, end ?? (text.slice(0, limit).isWellFormed() ? limit : limit - 1));
}
