import type { ImportFormat, ReadOptions } from '#shared/api/imports.ts';
import { pathTo } from './format.ts';
import { keyOf, skip, takenBack, WHY, type Found, type FoundConversation, type FoundMessage } from './found.ts';
import type { Moment } from './time.ts';

export const STRETCH_MESSAGES = 200;

/** What one record of a chat turned out to be. */
export type Entry = FoundMessage | Exclude<Found, FoundConversation>;

interface Chat extends Partial<Omit<FoundConversation, 'kind' | 'messages' | 'title'>> {
  key: string;
  title?: string | null;
  place?: string;
  /** When it began, for a first message with no time. */
  said?: Moment | null;
}

/** Gathers a chat's messages into stretches, and passes on all else. One with no time takes that of the one before. */
export async function* conversationOf(
  { place = '', said: began = null, title = null, project = null, ...chat }: Chat,
  entries: Iterable<Entry> | AsyncIterable<Entry>,
): AsyncGenerator<Found> {
  const messages: FoundMessage[] = [];
  const stretch = (): Found => ({ kind: 'conversation', ...chat, title, project, messages: messages.splice(0) });
  let [said, isEmpty] = [began, true];
  for await (const entry of entries) {
    isEmpty = false;
    if ('kind' in entry) yield entry.kind === 'skip' && entry.takenBack ? { ...entry, takenFrom: chat.key } : entry;
    else messages.push({ ...entry, said: (said = entry.said ?? said) });
    if (messages.length === STRETCH_MESSAGES) yield stretch();
  }
  if (messages.length > 0) yield stretch();
  if (isEmpty) yield skip(place, WHY.emptyChat);
}

type Spoken = Pick<FoundMessage, 'key' | 'role' | 'text'> & Partial<FoundMessage>;

/** The message, or a skip if it has no text. */
export function messageOf(place: string, { text, ...fields }: Spoken, ifBlank: string = WHY.noText): Entry {
  const words = text.trim();
  return words ? { externalId: null, speaker: null, said: null, ...fields, text: words } : skip(place, ifBlank);
}

/** The entry as it is reported once its turn has been taken back. */
export function withdrawn(place: string, entry: Entry): Exclude<Entry, FoundMessage> {
  return 'kind' in entry ? entry : takenBack(place, entry.key);
}

/** Keys for messages that have no ids. Each rests on those before it, so appending changes none. */
export function keyChain(...seed: (string | number)[]): (role: string, text: string) => string {
  let key = keyOf(...seed);
  return (role, text) => (text.trim() ? (key = keyOf(key, role, text.trim())) : key);
}

export function roleNamed(name: string | null | undefined): 'user' | 'assistant' | undefined {
  const role = name?.trim().toLowerCase();
  if (role === 'user' || role === 'human') return 'user';
  return role === 'assistant' || role === 'ai' || role === 'model' ? 'assistant' : undefined;
}

/** In a chat between people, only the one who is the user speaks as `user`. Nobody else's words are evidence. */
export function roleOfPerson({ me = [] }: ReadOptions, ...names: string[]): FoundMessage['role'] {
  const plain = (name: string): string =>
    name
      .normalize('NFKC')
      .replace(/^[~@]|[\s\p{Cf}\p{Pd}()]/gu, '')
      .toLowerCase();
  return me.some((mine) => names.some((name) => plain(name) === plain(mine))) ? 'user' : 'document';
}

export interface Node {
  id: string | null | undefined;
  parent: string | null | undefined;
  /** A node with none is not kept, but the branch still runs through it. */
  role: 'user' | 'assistant' | undefined;
  said: Moment | null;
}

/** The branch that was on show: down to `leafId`, or else to the newest leaf. Without links, all, by time. */
export function displayedBranch<Each extends Node>(nodes: Each[], leafId: string | null | undefined): Each[] {
  // A prompt and its reply can have one time.
  const rank = ({ said, role }: Node): number => (said?.at ?? 0) + (role === 'user' ? 0 : 0.5);
  const inOrder = nodes.every(({ said }) => said) ? nodes.toSorted((a, b) => rank(a) - rank(b)) : nodes;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const named = (id: Node['id']): Each | undefined => (id ? byId.get(id) : undefined);
  const parents = new Set(nodes.map(({ parent }) => named(parent)));
  parents.delete(undefined);
  if (parents.size === 0) return inOrder;
  return pathTo(named(leafId) ?? inOrder.findLast((node) => !parents.has(node)), ({ parent }) => named(parent));
}

export interface TextNode extends Node {
  text: string;
  formerKey?: string;
  /** Why it is no message, whatever its text. */
  leftOut?: string;
}

interface Tree extends Omit<Chat, 'key' | 'place'> {
  id: string;
  place: string;
  leaf?: string | null;
}

/** A chat whose edits and regenerations are branches. An undefined node is a record that could not be read. */
export function treeOf(
  format: ImportFormat,
  { id: chatId, leaf, ...chat }: Tree,
  records: (TextNode | undefined)[],
): AsyncIterable<Found> {
  const { place } = chat;
  const entryOf = ({ id, role, text, said, formerKey, leftOut }: TextNode): Entry => {
    if (leftOut !== undefined || !role) return skip(place, leftOut ?? WHY.unknownMessage);
    const key = keyOf(format, chatId, id ?? keyOf(role, said?.at, text));
    return messageOf(place, { key, formerKey, externalId: id ?? null, role, text, said });
  };
  const nodes = records.filter((node) => node !== undefined);
  const branch = new Set(displayedBranch(nodes, leaf));
  const shown = new Set([...branch].map(({ id }) => id));
  const others = records.flatMap((node) => {
    if (!node) return [skip(place, WHY.unknownMessage)];
    if (branch.has(node)) return [];
    return [node.id && shown.has(node.id) ? skip(place, WHY.copy) : withdrawn(place, entryOf(node))];
  });
  return conversationOf({ ...chat, key: keyOf(format, chatId) }, [...[...branch].map(entryOf), ...others]);
}
