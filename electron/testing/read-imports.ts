import type { ReadOptions } from '#shared/api/imports.ts';
import { createImportFiles } from '../adapters/import-files/index.ts';
import type { Found, FoundConversation, FoundMemory, FoundMessage, Skip } from '../engine/imports/reading/found.ts';
import { neighboursOf } from '../engine/imports/reading/neighbours.ts';
import { readFile } from '../engine/imports/reading/read.ts';
import type { ImportFile } from '../engine/ports/import-files.ts';

interface Read {
  conversations: FoundConversation[];
  messages: FoundMessage[];
  texts: string[];
  /** "user: Hello" for each message. */
  turns: string[];
  memories: FoundMemory[];
  skips: Skip[];
  takenBack: string[];
}

/** All that the readers find in the files, with no store. */
export async function readAll(files: ImportFile[], options?: ReadOptions): Promise<Read> {
  const found: Found[] = [];
  const neighbours = neighboursOf(files);
  for (const file of files)
    found.push(...(await Array.fromAsync((await readFile(file, { options, neighbours })).found)));
  const conversations = found.filter((item) => item.kind === 'conversation');
  const messages = conversations.flatMap((conversation) => conversation.messages);
  const skips = found.filter((item) => item.kind === 'skip');
  return {
    conversations,
    messages,
    texts: messages.map(({ text }) => text),
    turns: messages.map(({ role, text }) => `${role}: ${text}`),
    memories: found.filter((item) => item.kind === 'memory'),
    skips,
    takenBack: skips.flatMap(({ takenBack }) => takenBack ?? []),
  };
}

export async function read(path: string, options?: ReadOptions): Promise<Read> {
  const listing = await createImportFiles().open([path], undefined, options?.encoding);
  return readAll(listing.files, options).finally(() => listing.close());
}

export function timesOf(found: (FoundMessage | FoundMemory)[]): string[] {
  return found.map(({ said }) => (said ? new Date(said.at).toISOString().slice(0, 16) : ''));
}
