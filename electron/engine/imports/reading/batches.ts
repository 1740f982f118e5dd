import { FORMAT_NAMES, type ImportFormat, type ReadOptions } from '#shared/api/imports.ts';
import { type Failure, hasCode, toFailure } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { type Instant, isoDay } from '#shared/time.ts';
import type { ImportFile, ImportFiles, TextWatcher } from '../../ports/import-files.ts';
import { STRETCH_MESSAGES } from './chat.ts';
import { Refusal } from './format.ts';
import { type FoundConversation, type FoundMemory, keyOf, type Skip, skip, WHY } from './found.ts';
import { type Neighbours, neighboursOf } from './neighbours.ts';
import { prepared } from './prepared.ts';
import { readFile } from './read.ts';
import { emptyRemarks, noteHead, noteSpeakers, type Remarks } from './remarks.ts';

// All of this needs no store, and what goes in and comes out is plain data, so it can run on another thread.

export interface ReadRequest {
  paths: string[];
  options: ReadOptions;
  now: Instant;
  /** Masks each message and finds its terms. Where most are known already, it is less work to leave that to the writer. */
  prepare?: boolean;
  /** A file that is still of the version given here is not read. */
  versions?: Versions;
}

/** By `fileKey`. */
export type Versions = ReadonlyMap<string, string | null>;

/** `path` is where its file is, in full. */
export type Stretch = FoundConversation & { title: string; path: string };

export interface Notes extends Pick<FoundMemory, 'project' | 'projectId'> {
  kind: 'notes';
  /** What the user would call their file. */
  file: string;
  path: string;
  /** These are all that the file says, so whatever else it once said has been edited away. */
  isWhole: boolean;
  memories: FoundMemory[];
}

type Read =
  | Stretch
  | Notes
  | Skip
  | { kind: 'format'; format: ImportFormat }
  | { kind: 'refusal'; failure: Failure }
  | { kind: 'encoding'; encoding: string; file: string };

/** As much as one transaction takes: chat waits for no longer than that. */
export interface ReadBatch {
  found: Read[];
  file: string;
  share: number;
  /** With the first: every file that the paths hold. */
  listed?: Versions;
  /** With the last. */
  remarks?: Remarks;
}

interface Reader extends ReadRequest {
  neighbours: Neighbours;
  remarks: Remarks;
  /** Their folders or names, by id. */
  projects: Map<string, string>;
}

const BATCH_CHARACTERS = 1_500_000;
/** What a row costs beside its text, in characters. */
const ROW_COST = { message: 1000, memory: 15_000, other: 100 };
const WHOLE_NOTES = new Set<ImportFormat | null>(['markdown', 'notion', 'instructions', 'text', 'pdf', 'docx']);
const LOST_BYTES = skip('', 'bytes that are no text in the file’s encoding, and now stand as \uFFFD');
const TOO_LONG = skip('', `a text of more than ${LIMITS.messageChars.toLocaleString('en')} characters`);
const EXPIRED = skip('', 'a memory that has expired');

export function fileKey(path: string): string {
  return keyOf('file', path);
}

function versionOf({ bytes, modifiedAt }: ImportFile): string {
  return `${bytes} ${modifiedAt}`;
}

export async function* readBatches(
  importFiles: Pick<ImportFiles, 'open'>,
  request: ReadRequest,
  signal: AbortSignal,
): AsyncGenerator<ReadBatch> {
  const listing = await importFiles.open(request.paths, signal, request.options.encoding);
  try {
    const neighbours = neighboursOf(listing.files, signal);
    const reader: Reader = { ...request, neighbours, remarks: emptyRemarks(), projects: new Map() };
    const files = listing.files.filter((file) => request.versions?.get(fileKey(file.path)) !== versionOf(file));
    const total = files.reduce((sum, file) => sum + file.bytes, 0);
    const found: Read[] = listing.passedOver.map(({ name, reason }) => skip(name, reason));
    let listed: Versions | undefined = new Map(listing.files.map((file) => [fileKey(file.path), versionOf(file)]));
    let [name, cost, bytes] = ['', 0, 0];

    async function* everything(): AsyncGenerator<Read> {
      // The file that names a project may come after the memories that belong to it.
      const homeless: Notes[] = [];
      for (const file of files) {
        signal.throwIfAborted();
        const before = bytes;
        name = file.name;
        for await (const read of readOrRefuse(reader, file, (count) => (bytes = before + count))) {
          if (read.kind === 'notes' && read.projectId) homeless.push(read);
          else yield read.kind === 'skip' ? { ...read, place: within(file, read.place) } : read;
        }
        bytes = before + file.bytes;
      }
      for (const notes of homeless) yield { ...notes, project: reader.projects.get(notes.projectId ?? '') };
    }

    for await (const read of everything()) {
      found.push(read);
      if ((cost += costOf(read)) < BATCH_CHARACTERS) continue;
      yield { found: found.splice(0), file: name, share: bytes / total, listed };
      [cost, listed] = [0, undefined];
      signal.throwIfAborted();
    }
    yield { found, file: name, share: 1, listed, remarks: reader.remarks };
  } finally {
    await listing.close();
  }
}

function within({ name }: ImportFile, place: string): string {
  return place ? `${name}, ${place}` : name;
}

async function* readOrRefuse(reader: Reader, file: ImportFile, onBytes: (read: number) => void): AsyncGenerator<Read> {
  const { options, neighbours, remarks } = reader;
  const decoded = { encoding: 'UTF-8', hasLoss: false };
  const watcher: TextWatcher = {
    onBytes,
    onEncoding: (encoding) => (decoded.encoding = encoding),
    onLoss: () => (decoded.hasLoss = true),
  };
  try {
    const { format, head, found } = await readFile(file, { options, neighbours, watcher });
    if (format) yield { kind: 'format', format };
    const note: FoundMemory[] = [];
    let isEmptied = false;
    for await (const item of found) {
      if (item.kind === 'project') reader.projects.set(item.id, item.name);
      else if (item.kind === 'ambiguous-date')
        remarks.ambiguousDate ??= { place: within(file, item.place), example: item.example };
      else if (item.kind === 'conversation') yield* stretchesOf(reader, item, format ?? 'messages', file);
      else if (item.kind === 'skip') {
        isEmptied ||= item.reason === WHY.emptyNote;
        yield item;
      } else if (item.text.length > LIMITS.messageChars) yield TOO_LONG;
      else if ((item.expiresAt ?? Infinity) <= reader.now) yield EXPIRED;
      else if (WHOLE_NOTES.has(format)) note.push(item);
      else yield notesOf(file, [item], false);
    }
    if (note.length > 0 || isEmptied) yield notesOf(file, note, true);
    if (head) noteHead(remarks, file.name, decoded.encoding, head);
  } catch (error) {
    if (!hasCode(error, 'unknown-format', 'unreadable-file')) throw error;
    if (file.chosen) yield { kind: 'refusal', failure: toFailure(error) };
    yield skip('', error instanceof Refusal ? error.reason : 'a file that cannot be read');
  }
  if (decoded.encoding !== 'UTF-8') yield { kind: 'encoding', encoding: decoded.encoding, file: file.name };
  if (decoded.hasLoss) yield LOST_BYTES;
}

function notesOf({ name, path }: ImportFile, memories: FoundMemory[], isWhole: boolean): Notes {
  const [{ project, projectId } = {}] = memories;
  return { kind: 'notes', file: name, path, isWhole, project, projectId, memories };
}

function* stretchesOf(
  { remarks, prepare }: Reader,
  conversation: FoundConversation,
  format: ImportFormat,
  { path }: ImportFile,
): Generator<Read> {
  if (conversation.betweenPeople) noteSpeakers(remarks, conversation);
  const messages: FoundConversation['messages'] = [];
  for (const message of conversation.messages) {
    if (message.text.length > LIMITS.messageChars) yield TOO_LONG;
    else messages.push(prepare ? prepared(message) : message);
  }
  const said = messages[0]?.said;
  const untitled = said ? `${FORMAT_NAMES[format]}, ${isoDay(said.at, said.utcOffsetMinutes)}` : FORMAT_NAMES[format];
  const title = conversation.title?.trim() ? conversation.title : untitled;
  for (let start = 0; start < messages.length; start += STRETCH_MESSAGES) {
    yield { ...conversation, title, path, messages: messages.slice(start, start + STRETCH_MESSAGES) };
  }
}

function costOf(read: Read): number {
  if (read.kind === 'conversation')
    return read.messages.reduce((sum, { text }) => sum + text.length + ROW_COST.message, 0);
  if (read.kind === 'notes') return read.memories.reduce((sum, { text }) => sum + text.length + ROW_COST.memory, 0);
  return ROW_COST.other;
}
