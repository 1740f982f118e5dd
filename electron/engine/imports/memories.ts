import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Change, type Draft, draftOf } from '#shared/proposal.ts';
import {
  awaitLink,
  BOOKKEEPING,
  dropAwaitedLink,
  findBlocks,
  linksWithTargets,
  proposalsGoingBy,
  recordConversation,
  recordKey,
  recordName,
  threadOfConversation,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { appendMessage } from '../memory/index.ts';
import { findProposals, linkProposals, propose, withdraw } from '../review/index.ts';
import { createThread } from '../threads/index.ts';
import { countMasking, type Destination, label, projectScope } from './destination.ts';
import { isKnown, recordIdentity } from './ledger.ts';
import { type FoundMemory, keyOf } from './reading/found.ts';

/** A longer note is proposed in parts, each small enough to be given to a chat turn. */
const PART_CHARACTERS = 6000;
const QUOTE_CHARACTERS = 400;
const LINKS_AT_ONCE = 500;

/** Keeps the text as a document, and proposes it with that as its source. */
export function storeMemory(ctx: Context, memory: FoundMemory & { file: string }, into: Destination): void {
  into.tally.seen++;
  if (isKnown(ctx, memory.key)) return;
  const document = storeDocument(ctx, memory, into);
  const outcomes = partsOf(document.text).map((text, index) => {
    const identity = memory.identity && keyOf(memory.identity, index);
    const proposed = propose(ctx, {
      change: changeFor(ctx, draftOf({ text, type: memory.type, scope: document.scope }), identity),
      origin: 'import',
      madeBy: MADE_WITHOUT_MODEL,
      reason: `From ${memory.file}`,
      sources: [{ blockId: document.id, quote: cutAtBreak(text, QUOTE_CHARACTERS) }],
      batchId: into.id,
    });
    if (proposed.outcome === 'proposed' && identity) recordName(ctx, identity, proposed.id);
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

function storeDocument(ctx: Context, memory: FoundMemory & { file: string }, into: Destination): Block {
  const scope = into.scope ?? projectScope(ctx, memory.project);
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
    speaker: label(memory.file),
    externalId: label(memory.externalId),
    text: memory.text,
    createdAt: memory.said?.at,
    utcOffset: memory.said?.utcOffsetMinutes,
  });
  recordKey(ctx, memory.key, document.seq);
  recordIdentity(ctx, memory.identity, document.seq);
  countMasking(into.tally, memory.text, document);
  return document;
}

/** A memory that was edited at its source takes the place of what was proposed for it, or revises what was approved. */
function changeFor(ctx: Context, draft: Draft, identity: string | undefined): Change {
  const earlier = findProposals(ctx, BOOKKEEPING, proposalsGoingBy(ctx, identity));
  for (const { id, state, edits } of earlier) if (state === 'pending' && edits === null) withdraw(ctx, id);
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
