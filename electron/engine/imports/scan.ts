import { setImmediate } from 'node:timers/promises';
import { FORMAT_NAMES, type ImportFormat } from '#shared/api/imports.ts';
import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { isoDay } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import type { ImportFile } from '../ports/import-files.ts';
import { wouldComeBack } from './ledger.ts';
import { type Found, type FoundConversation, type FoundMemory, type Skip, skip } from './reading/found.ts';
import { readFile } from './reading/read.ts';
import { countSkip, type Tally } from './tally.ts';

export type Item = (FoundConversation & { title: string }) | (FoundMemory & { file: string });

/** As much as one transaction takes: chat waits for no longer than that. */
export interface Batch {
  items: Item[];
  file: string;
  share: number;
}

const BATCH_CHARACTERS = 400_000;
/** What a row costs beside its text, in characters. */
const ROW_COST = { message: 500, memory: 4000, skip: 100 };
const STRETCH_MESSAGES = 200;
const FORGOTTEN = skip('', 'something that you had forgotten, in a file that has changed since');

/** Reads the paths in batches, giving way to other work after each. What is not to be stored goes into the tally. */
export async function* scan(ctx: Context, paths: string[], tally: Tally, signal: AbortSignal): AsyncGenerator<Batch> {
  const listing = await ctx.importFiles.open(paths, signal);
  try {
    for (const { name, reason } of listing.passedOver) countSkip(tally, reason, name);
    const total = listing.files.reduce((sum, file) => sum + file.bytes, 0);
    const projects = new Map<string, string>();
    const homeless: (FoundMemory & Item)[] = [];
    let items: Item[] = [];
    let [cost, bytesBefore, bytes] = [0, 0, 0];
    for (const file of listing.files) {
      for await (const found of readOrRefuse(ctx, file, tally, (read) => (bytes = bytesBefore + read))) {
        if (found.kind === 'project') projects.set(found.id, found.name);
        else if (found.kind === 'skip')
          countSkip(tally, found.reason, [file.name, found.place].filter(Boolean).join(', '));
        else if (found.kind === 'memory' && found.projectId) homeless.push(found);
        else items.push(found);
        if ((cost += costOf(found)) < BATCH_CHARACTERS) continue;
        yield { items, file: file.name, share: bytes / total };
        [items, cost] = [[], 0];
        await giveWay(signal);
      }
      bytesBefore += file.bytes;
      signal.throwIfAborted();
    }
    if (tally.formats.length === 0) throw nothingReadable(paths, tally);
    yield { items, file: listing.files.at(-1)?.name ?? '', share: 1 };
    // The file that names a project may come after the memories that belong to it.
    for (const { projectId = '', ...memory } of homeless) {
      await giveWay(signal);
      yield {
        items: [{ ...memory, project: projects.get(projectId) ?? lastWord(projectId) }],
        file: memory.file,
        share: 1,
      };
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
  ctx: Context,
  file: ImportFile,
  tally: Tally,
  onBytes: (read: number) => void,
): AsyncGenerator<Scanned> {
  try {
    const { format, found } = await readFile(file, onBytes);
    if (!tally.formats.includes(format)) tally.formats.push(format);
    for await (const item of found) {
      if (item.kind === 'conversation') yield* stretchesOf(ctx, item, format);
      else if (item.kind !== 'memory') yield item;
      else if (item.text.length > LIMITS.messageChars) yield tooLong();
      else if ((item.expiresAt ?? Infinity) < ctx.clock.now()) yield skip('', 'a memory that has expired');
      else if (wouldComeBack(ctx, item)) yield FORGOTTEN;
      else yield { ...item, file: file.name };
    }
  } catch (error) {
    if (!hasCode(error, 'unknown-format', 'unreadable-file')) throw error;
    if (file.chosen) tally.refused.push(toFailure(error));
    yield skip('', error.code === 'unknown-format' ? 'a file in no known format' : 'a file that cannot be read');
  }
}

function* stretchesOf(ctx: Context, conversation: FoundConversation, format: ImportFormat): Generator<Scanned> {
  const messages: FoundConversation['messages'] = [];
  for (const message of conversation.messages) {
    if (message.text.length > LIMITS.messageChars) yield tooLong();
    else if (wouldComeBack(ctx, message)) yield FORGOTTEN;
    else messages.push(message);
  }
  const said = messages[0]?.said;
  const untitled = said ? `${FORMAT_NAMES[format]}, ${isoDay(said.at, said.utcOffsetMinutes)}` : FORMAT_NAMES[format];
  const title = conversation.title?.trim() ? conversation.title : untitled;
  for (let start = 0; start < messages.length; start += STRETCH_MESSAGES) {
    yield { ...conversation, title, messages: messages.slice(start, start + STRETCH_MESSAGES) };
  }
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

function nothingReadable(paths: string[], { refused: [first] }: Tally): ReverieError {
  if (first) return new ReverieError(first.code, first.message);
  return new ReverieError(
    'unknown-format',
    `${nameOf(paths)} holds nothing in a format that Reverie reads. Choose a chat export, transcripts or Markdown notes.`,
  );
}

function lastSegment(path: string): string {
  return path.split(/[/\\]/).findLast((segment) => segment !== '') ?? path;
}

export function nameOf([first = '', ...others]: string[]): string {
  return others.length === 0 ? lastSegment(first) : `${lastSegment(first)} and ${others.length} more`;
}
