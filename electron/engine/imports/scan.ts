import { setImmediate } from 'node:timers/promises';
import { FORMAT_NAMES, type ImportFormat, type ReadOptions } from '#shared/api/imports.ts';
import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { isoDay } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import type { ImportFile, TextWatcher } from '../ports/import-files.ts';
import { isKnown, wouldComeBack } from './ledger.ts';
import { STRETCH_MESSAGES } from './reading/chat.ts';
import { Refusal } from './reading/format.ts';
import { type Found, type FoundConversation, type FoundMemory, type Skip, skip } from './reading/found.ts';
import { type Neighbours, neighboursOf } from './reading/neighbours.ts';
import { readFile } from './reading/read.ts';
import { emptyRemarks, noteHead, noteSpeakers, questionsOf, type Remarks } from './reading/remarks.ts';
import { countEncoding, countSkip, type Tally } from './tally.ts';

/** `path` is where its file is, in full. */
export type Item = ((FoundConversation & { title: string }) | (FoundMemory & { file: string })) & { path: string };

/** As much as one transaction takes: chat waits for no longer than that. */
export interface Batch {
  items: Item[];
  /** The keys of messages that an earlier import stored, and that have been rewound, edited or replaced since. */
  takenBack: string[];
  file: string;
  share: number;
}

interface Scanning {
  ctx: Context;
  tally: Tally;
  options: ReadOptions;
  remarks: Remarks;
  neighbours: Neighbours;
}

const BATCH_CHARACTERS = 400_000;
/** What a row costs beside its text, in characters. */
const ROW_COST = { message: 500, memory: 4000, skip: 100 };
const REASONS_NAMED = 3;
const FORGOTTEN = skip('', 'something that you had forgotten, in a file that has changed since');
const LOST_BYTES = skip('', 'bytes that are no text in the file’s encoding, and now stand as \uFFFD');

/** Reads the paths in batches, giving way to other work after each. What is not to be stored goes into the tally. */
export async function* scan(
  ctx: Context,
  paths: string[],
  tally: Tally,
  signal: AbortSignal,
  options: ReadOptions = {},
  remarks: Remarks = emptyRemarks(),
): AsyncGenerator<Batch> {
  const listing = await ctx.importFiles.open(paths, signal, options.encoding);
  try {
    for (const { name, reason } of listing.passedOver) countSkip(tally, reason, name);
    const scanning = { ctx, tally, options, remarks, neighbours: neighboursOf(listing.files, signal) };
    const total = listing.files.reduce((sum, file) => sum + file.bytes, 0);
    const projects = new Map<string, string>();
    const homeless: (FoundMemory & Item)[] = [];
    const items: Item[] = [];
    const takenBack: string[] = [];
    const batch = (file: string, share: number): Batch => ({
      items: items.splice(0),
      takenBack: takenBack.splice(0),
      file,
      share,
    });
    let [cost, bytesBefore, bytes] = [0, 0, 0];
    for (const file of listing.files) {
      const within = (place: string): string => [file.name, place].filter(Boolean).join(', ');
      for await (const found of readOrRefuse(scanning, file, (read) => (bytes = bytesBefore + read))) {
        if (found.kind === 'project') projects.set(found.id, found.name);
        else if (found.kind === 'ambiguous-date')
          remarks.ambiguousDate ??= { place: within(found.place), example: found.example };
        else if (found.kind === 'memory' && found.projectId) homeless.push(found);
        else if (found.kind !== 'skip') items.push(found);
        else {
          countSkip(tally, found.reason, within(found.place));
          if (found.takenBack !== undefined && isKnown(ctx, found.takenBack)) takenBack.push(found.takenBack);
        }
        if ((cost += costOf(found)) < BATCH_CHARACTERS) continue;
        cost = 0;
        yield batch(file.name, bytes / total);
        await giveWay(signal);
      }
      bytesBefore += file.bytes;
      signal.throwIfAborted();
    }
    if (tally.formats.length === 0) throw nothingReadable(paths, tally);
    tally.unanswered = questionsOf(remarks, options).map(({ option }) => option);
    yield batch(listing.files.at(-1)?.name ?? '', 1);
    // The file that names a project may come after the memories that belong to it.
    for (const { projectId = '', ...memory } of homeless) {
      await giveWay(signal);
      const project = projects.get(projectId);
      // Where the project is only a guess, the id stays, for a store that knows the folder.
      items.push(
        project === undefined ? { ...memory, projectId, project: lastWord(projectId) } : { ...memory, project },
      );
      yield batch(memory.file, 1);
    }
  } finally {
    await listing.close();
  }
}

export async function giveWay(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}

type Scanned = Item | Exclude<Found, FoundConversation | FoundMemory>;

async function* readOrRefuse(
  { ctx, tally, options, remarks, neighbours }: Scanning,
  file: ImportFile,
  onBytes: (read: number) => void,
): AsyncGenerator<Scanned> {
  const decoded = { encoding: 'UTF-8', hasLoss: false };
  const watcher: TextWatcher = {
    onBytes,
    onEncoding: (encoding) => (decoded.encoding = encoding),
    onLoss: () => (decoded.hasLoss = true),
  };
  try {
    const { format, head, found } = await readFile(file, { options, neighbours, watcher });
    if (format && !tally.formats.includes(format)) tally.formats.push(format);
    for await (const item of found) {
      if (item.kind === 'memory') yield memoryFrom(ctx, item, file);
      else if (item.kind !== 'conversation') yield item;
      else {
        if (item.betweenPeople) noteSpeakers(remarks, item);
        yield* stretchesOf(ctx, item, format ?? 'messages', file);
      }
    }
    if (head) noteHead(remarks, file.name, decoded.encoding, head);
  } catch (error) {
    if (!hasCode(error, 'unknown-format', 'unreadable-file')) throw error;
    if (file.chosen) tally.refused.push(toFailure(error));
    yield skip('', error instanceof Refusal ? error.reason : 'a file that cannot be read');
  }
  if (decoded.encoding !== 'UTF-8') countEncoding(tally, decoded.encoding, file.name);
  if (decoded.hasLoss) yield LOST_BYTES;
}

function memoryFrom(ctx: Context, found: FoundMemory, { name, path }: ImportFile): Scanned {
  const memory = asStored(ctx, found);
  if (memory.text.length > LIMITS.messageChars) return tooLong();
  if ((memory.expiresAt ?? Infinity) <= ctx.clock.now()) return skip('', 'a memory that has expired');
  return wouldComeBack(ctx, memory) ? FORGOTTEN : { ...memory, file: name, path };
}

function* stretchesOf(
  ctx: Context,
  conversation: FoundConversation,
  format: ImportFormat,
  { path }: ImportFile,
): Generator<Scanned> {
  const messages: FoundConversation['messages'] = [];
  for (const message of conversation.messages) {
    if (message.text.length > LIMITS.messageChars) yield tooLong();
    else if (wouldComeBack(ctx, message)) yield FORGOTTEN;
    else messages.push(asStored(ctx, message));
  }
  const said = messages[0]?.said;
  const untitled = said ? `${FORMAT_NAMES[format]}, ${isoDay(said.at, said.utcOffsetMinutes)}` : FORMAT_NAMES[format];
  const title = conversation.title?.trim() ? conversation.title : untitled;
  for (let start = 0; start < messages.length; start += STRETCH_MESSAGES) {
    yield { ...conversation, title, path, messages: messages.slice(start, start + STRETCH_MESSAGES) };
  }
}

/** What an earlier version stored under another key keeps that key, and so is a duplicate. */
function asStored<Keyed extends { key: string; formerKey?: string }>(ctx: Context, found: Keyed): Keyed {
  const { key, formerKey = key } = found;
  return formerKey !== key && isKnown(ctx, formerKey) ? { ...found, key: formerKey } : found;
}

function tooLong(): Skip {
  return skip('', `a text of more than ${LIMITS.messageChars.toLocaleString('en')} characters`);
}

function costOf(found: Scanned): number {
  if (found.kind === 'conversation')
    return found.messages.reduce((sum, { text }) => sum + text.length + ROW_COST.message, 0);
  return found.kind === 'memory' ? found.text.length + ROW_COST.memory : ROW_COST.skip;
}

/** All that can be told from "-home-ida-oven", Claude Code's lossy spelling of a folder. */
function lastWord(projectId: string): string {
  return projectId.split('-').at(-1) ?? projectId;
}

function nothingReadable(paths: string[], { refused: [first], skipped }: Tally): ReverieError {
  if (first) return new ReverieError(first.code, first.message);
  const passedOver = skipped.slice(-REASONS_NAMED).map(({ count, reason }) => ` Skipped ${count} × ${reason}.`);
  return new ReverieError(
    'unknown-format',
    `${nameOf(paths)} holds nothing in a format that Reverie reads.${passedOver.join('')} Choose a chat export, transcripts or notes.`,
  );
}

function lastSegment(path: string): string {
  return path.split(/[/\\]/).findLast((segment) => segment !== '') ?? path;
}

export function nameOf([first = '', ...others]: string[]): string {
  return others.length === 0 ? lastSegment(first) : `${lastSegment(first)} and ${others.length} more`;
}
