import type { PageKind } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  countSighting,
  fileNameUnder,
  findBlocks,
  giveName,
  type Giver,
  type How,
  insertPageName,
  makeDue,
  memoriesRestingOn,
  mentionsIn,
  namesOfPages,
  namesWithHead,
  namesWithKey,
  type PageName,
  type Readable,
  readableAmong,
  setMention,
  tagsOfMemory,
  titlesBehind,
  versionsMadeBy,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { holdsKey, nameKey } from '../text/index.ts';
import { arrangementOf } from './arrangement.ts';
import { namesIn } from './matching.ts';
import { couldBeName, ENTITY, kindByName, passageOf, proseOf, sightingsIn } from './sighting.ts';

/** So that one long list of names makes no flood of pages. */
const MOST_PER_BLOCK = 40;
/** A speaker's label that is a file, an address, or the app's own word. */
const NO_SPEAKER = /\.\w{2,5}$|[/@]|^(?:pasted text|human|ai|bot|slackbot|chatgpt|claude|gemini|unknown)$/i;
const NO_TITLE = /^(?:untitled|readme|index|inbox|todo|notes?|home|memory|changelog|license|claude|agents)(?: \d+)?$/i;
const WIKI_LINK = /(?<!!)\[\[(?:[^[\]|#\n]*\/)?([^[\]|#\n/]+)[^[\]\n]*\]\]/g;
const KINDS_OF_ENTITY: readonly [PageKind, RegExp][] = [
  ['person', /person|people|contact|friend|user|employee/i],
  ['organisation', /organi[sz]ation|company|team|institution/i],
  ['place', /place|location|city|country/i],
  ['project', /project|repo|product/i],
];

export type NewName = Pick<PageName, 'name' | 'kind' | 'givenBy'> & Partial<Pick<PageName, 'pageId' | 'role' | 'key'>>;

/** A subject is a word like any other, and so is a name in a script that has no capitals. */
function isAnyCase({ name, kind, givenBy }: NewName): boolean {
  return givenBy !== null && (kind === 'subject' || !/^\p{Lu}/u.test(name));
}

export function addName(ctx: Context, given: NewName): number {
  const { role = 'first', key = nameKey(given.name), pageId = newId(ctx.random, 'pag') } = given;
  const [head = ''] = key.split(' ', 1);
  const anyCase = role === 'description' || isAnyCase(given);
  return insertPageName(ctx, { ...given, pageId, key, head, role, anyCase, due: given.givenBy !== null });
}

/** What was only sighted, or of no particular kind, takes the kind that it is now given. */
export function adopt(ctx: Context, known: PageName, given: NewName): number {
  if (known.givenBy === null || (known.kind === 'subject' && given.kind !== 'subject'))
    giveName(ctx, { ...given, id: known.id, anyCase: isAnyCase(given) });
  return known.id;
}

/** A person whom the extractor has told apart is not taken to be a speaker or a note of the same name. */
function nameGiven(ctx: Context, name: string, kind: PageKind, givenBy: Giver): number {
  const same = namesWithKey(ctx, nameKey(name)).find(
    (known) => known.role === 'first' && (known.givenBy !== 'tag' || known.kind !== 'person'),
  );
  const given = { name, kind, givenBy };
  return same ? adopt(ctx, same, given) : addName(ctx, given);
}

/** A project keeps its page under a new name, with the user's edits and all else that is filed there. */
export function carryProjectPage(ctx: Context, from: string, to: string): void {
  const [old] = namesWithKey(ctx, nameKey(from)).filter(({ kind, role }) => kind === 'project' && role === 'first');
  if (!old || nameKey(to) === '') return;
  const known = namesWithKey(ctx, nameKey(to)).find(({ kind, givenBy }) => kind === 'project' || givenBy === null);
  // What has only been sighted, and too seldom, has no page of its own yet.
  const { pageId } = known && (known.givenBy !== null || known.recurs) ? known : old;
  const name = { name: to, kind: 'project', givenBy: 'project', pageId } as const;
  if (known?.id === old.id) return void giveName(ctx, { ...name, id: old.id, anyCase: isAnyCase(name) });
  for (const { id, role } of namesOfPages(ctx, [old.pageId]))
    fileNameUnder(ctx, { id, pageId, role: role === 'first' ? 'other' : role });
  fileNameUnder(ctx, { id: known?.id ?? addName(ctx, name), pageId, role: 'first' });
}

/** The title of a note, or the entity that an observation is of. */
function subjectOfNote({ text, speaker }: Readable): { name: string; kind: PageKind } | null {
  const [, entity, type = ''] = ENTITY.exec(text) ?? [];
  if (entity) return { name: entity, kind: KINDS_OF_ENTITY.find(([, words]) => words.test(type))?.[0] ?? 'subject' };
  if (!/\.(?:md|markdown)$/i.test(speaker ?? '')) return null;
  // A note starts with its title, and so does each observation that was taken from one.
  const [, title] = /^(?:# )?([^\n]+?)(?:\n|: |$)/.exec(text) ?? [];
  return title && !NO_TITLE.test(title) && !/[.?!]$/.test(title)
    ? { name: title.trim(), kind: kindByName(title) }
    : null;
}

function* namesGivenBy(block: Readable): Iterable<[string, PageKind, Giver]> {
  const { speaker, role, scope, isNote, text } = block;
  const subject = isNote ? subjectOfNote(block) : null;
  if (subject && couldBeName(subject.name)) yield [subject.name, subject.kind, 'title'];
  // A document's label is its file and page, or the client that passed it on.
  if (role !== 'document' && speaker !== null && !NO_SPEAKER.test(speaker) && /\p{L}/u.test(speaker))
    if (!/^(?:user|assistant|you|me)$/i.test(speaker)) yield [speaker, 'person', 'speaker'];
  if (scope !== null && nameKey(scope) !== '') yield [scope, 'project', 'project'];
  if (!isNote) return;
  for (const [, target = ''] of Array.from(text.matchAll(WIKI_LINK)).slice(0, MOST_PER_BLOCK)) {
    const name = target.replace(/\.md$|\\$/i, '').trim();
    if (couldBeName(name) && !NO_TITLE.test(name) && !/\.\w{2,5}$/.test(name)) yield [name, kindByName(name), 'link'];
  }
}

/** One that may be the rest of a known name, or its start, is looked at without waiting for it to recur. */
function firstSighting(ctx: Context, name: string, key: string): number {
  const [head = ''] = key.split(' ', 1);
  const hasKin = namesWithHead(ctx, head).some((known) => (known.key === head) !== (key === head));
  const id = addName(ctx, { name, kind: 'subject', givenBy: null });
  if (hasKin) makeDue(ctx, id);
  return id;
}

/** The pages that a block's words name. One that several share names none of them, or two people would be made one. */
function namedInText(ctx: Context, { text, tier }: Readable, sharing: readonly PageName[][]): Map<number, How> {
  const sighted = new Map(sightingsIn(proseOf(text), tier === 'ltm').map((name) => [nameKey(name), name]));
  const arrangement = sharing.some((names) => names.length > 1) ? arrangementOf(ctx) : null;
  const found = new Map<number, How>();
  for (const names of sharing) {
    const [name, ...others] = names.filter(({ role }) => role !== 'description');
    if (!name || others.some((other) => arrangement?.pageOf(other) !== arrangement?.pageOf(name))) continue;
    found.set(name.id, sighted.has(name.key) ? 'sighted' : 'text');
  }
  // The capitals inside a longer name, such as a note's title, are no names of their own.
  const isPart = (key: string): boolean =>
    sharing.some(([name]) => name?.key !== key && holdsKey(name?.key ?? '', key));
  for (const [key, name] of [...sighted].filter(([key]) => !isPart(key)).slice(0, MOST_PER_BLOCK)) {
    const known = namesWithKey(ctx, key);
    if (known.some(({ givenBy, recurs }) => givenBy !== null || recurs)) continue;
    found.set(known[0]?.id ?? firstSighting(ctx, name, key), 'sighted');
  }
  return found;
}

/** What the extractor said outranks the words, unless an edit has since taken the name out of them. */
function addTags(ctx: Context, block: Readable, sharing: readonly PageName[][], found: Map<number, How>): void {
  const named = sharing.flat();
  for (const { nameId, pageId, key, kind, role, grounds, inText } of tagsOfMemory(ctx, BOOKKEEPING, block.id)) {
    const isWritten = holdsKey(nameKey(block.text), key);
    if (inText && !isWritten && named.every((name) => name.pageId !== pageId)) continue;
    for (const namesake of named) if (namesake.key === key && namesake.pageId !== pageId) found.delete(namesake.id);
    // Whoever sees the memory would learn a name that the user took out of it. Only a subject's need not be written.
    const vouches = grounds && (isWritten || (kind === 'subject' && role === 'first'));
    if (found.get(nameId) !== 'tag') found.set(nameId, vouches ? 'tag' : 'text');
  }
  for (const nameId of titlesBehind(ctx, BOOKKEEPING, block.id)) found.set(nameId, 'title');
}

/** Puts a memory or a message on the pages that it names. Doing it again changes nothing. */
export function fileBlock(ctx: Context, block: Readable): void {
  const isMemory = block.tier === 'ltm';
  const given = Array.from(namesGivenBy(block), (name): [number, How] => [nameGiven(ctx, ...name), name[2]]);
  const sharing = namesIn(ctx, passageOf(block.text));
  const found = namedInText(ctx, block, sharing);
  if (isMemory) addTags(ctx, block, sharing, found);
  for (const [nameId, how] of given.toReversed()) found.set(nameId, how);

  const before = new Map(mentionsIn(ctx, block.seq).map(({ nameId, how }) => [nameId, how]));
  // It keeps its hold on a name that a correction took out, so that forgetting the memory still takes the name.
  // One that a second person has taken since still means whom it meant.
  const stillWritten = new Set(sharing.flat().map(({ id }) => id));
  if (isMemory)
    for (const nameId of before.keys()) if (!found.has(nameId) && !stillWritten.has(nameId)) found.set(nameId, 'past');
  for (const [nameId, how] of found) {
    if (before.get(nameId) === how || (!isMemory && before.get(nameId) === 'tag')) continue;
    setMention(ctx, { nameId, how, isMemory, blockSeq: block.seq });
    if (how === 'sighted') countSighting(ctx, { id: nameId, weight: isMemory ? 2 : 1 });
  }
  if (!isMemory && given.some(([, how]) => how === 'title'))
    fileAll(ctx, seqsOf(memoriesRestingOn(ctx, BOOKKEEPING, [block.id])));
}

const seqsOf = (blocks: readonly { seq: number }[]): number[] => blocks.map(({ seq }) => seq);

export function fileAll(ctx: Context, seqs: readonly number[]): void {
  for (const block of readableAmong(ctx, BOOKKEEPING, seqs)) fileBlock(ctx, block);
}

/** For the gate, so that a verdict shows on its pages at once. */
export function fileMemoriesOf(ctx: Context, verdictId: string): void {
  const ids = versionsMadeBy(ctx, BOOKKEEPING, verdictId).map(({ blockId }) => blockId);
  fileAll(ctx, seqsOf(findBlocks(ctx, BOOKKEEPING, ids)));
}
