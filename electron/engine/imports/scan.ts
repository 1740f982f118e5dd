import { setImmediate } from 'node:timers/promises';
import { ReverieError } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import { asStored, FORGOTTEN_BEFORE, wouldComeBack } from './ledger.ts';
import {
  type Notes,
  type ReadBatch,
  readBatches,
  type ReadRequest,
  type Stretch,
  type Versions,
} from './reading/batches.ts';
import { questionsOf } from './reading/remarks.ts';
import { countEncoding, countSkip, type Tally } from './tally.ts';

/** A message that has been rewound, edited or replaced. An earlier import may have stored it. */
export interface TakenBack {
  kind: 'taken-back';
  key: string;
  /** The key of the conversation in which that happened. */
  from: string;
}

export type Item = Stretch | Notes | TakenBack;

export interface Batch extends Omit<ReadBatch, 'found'> {
  /** In the files' order. */
  items: Item[];
  listed: Versions;
}

const REASONS_NAMED = 3;

/** Reads the paths in batches, giving way to other work after each. What is not to be stored goes into the tally. */
export async function* scan(
  ctx: Context,
  request: Omit<ReadRequest, 'now'>,
  tally: Tally,
  signal: AbortSignal,
  where: 'here' | 'apart',
): AsyncGenerator<Batch> {
  const reading = { ...request, now: ctx.clock.now() };
  const apart = where === 'apart' ? ctx.importFiles.readApart?.(reading, signal) : undefined;
  let listed: Versions = new Map();
  for await (const { found, ...batch } of apart ?? readBatches(ctx.importFiles, reading, signal)) {
    signal.throwIfAborted();
    const items = itemsIn(ctx, found, tally);
    listed = batch.listed ?? listed;
    if (batch.remarks) {
      // A watched folder may be empty, or have nothing new in it.
      if (tally.formats.length === 0 && !request.versions) throw nothingReadable(request.paths, tally);
      tally.unanswered = questionsOf(batch.remarks, request.options).map(({ option }) => option);
    }
    yield { ...batch, items, listed };
    if (!batch.remarks) await giveWay(signal);
  }
}

export async function giveWay(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}

function itemsIn(ctx: Context, found: ReadBatch['found'], tally: Tally): Item[] {
  const items: Item[] = [];
  for (const read of found) {
    if (read.kind === 'conversation') items.push(withoutForgotten(ctx, read, tally));
    else if (read.kind === 'notes') items.push({ ...read, memories: read.memories.map((each) => asStored(ctx, each)) });
    else if (read.kind === 'refusal') tally.refused.push(read.failure);
    else if (read.kind === 'encoding') countEncoding(tally, read.encoding, read.file);
    else if (read.kind === 'format') tally.formats = [...new Set([...tally.formats, read.format])];
    else {
      countSkip(tally, read.reason, read.place);
      if (read.takenBack && read.takenFrom)
        items.push({ kind: 'taken-back', key: read.takenBack, from: read.takenFrom });
    }
  }
  return withoutRetyped(items);
}

/** Where keys are made from the words, a turn that was rewound and typed again has the key that it had. */
function withoutRetyped(items: Item[]): Item[] {
  const shaken = new Set(items.flatMap((item) => (item.kind === 'taken-back' ? item.from : [])));
  const standing = new Set<string>();
  return items
    .toReversed()
    .filter((item) => {
      if (item.kind === 'conversation' && shaken.has(item.key))
        for (const { key } of item.messages) standing.add(item.key + key);
      return item.kind !== 'taken-back' || !standing.has(item.from + item.key);
    })
    .reverse();
}

function withoutForgotten(ctx: Context, stretch: Stretch, tally: Tally): Stretch {
  const messages: Stretch['messages'] = [];
  for (const message of stretch.messages) {
    if (wouldComeBack(ctx, message.key, message.identity))
      countSkip(tally, FORGOTTEN_BEFORE, lastSegment(stretch.path));
    else messages.push(asStored(ctx, message));
  }
  return { ...stretch, messages };
}

function nothingReadable(paths: string[], { refused: [first], skipped }: Tally): ReverieError {
  if (first) return new ReverieError(first.code, first.message);
  const passedOver = skipped.slice(-REASONS_NAMED).map(({ count, reason }) => ` Skipped ${count} × ${reason}.`);
  return new ReverieError(
    'unknown-format',
    `${nameOf(paths)} holds nothing in a format that Reverie reads.${passedOver.join('')} Choose a chat export, transcripts or notes.`,
  );
}

export function lastSegment(path: string): string {
  return path.split(/[/\\]/).findLast((segment) => segment !== '') ?? path;
}

export function nameOf([first = '', ...others]: string[]): string {
  return others.length === 0 ? lastSegment(first) : `${lastSegment(first)} and ${others.length} more`;
}
