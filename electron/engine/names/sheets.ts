import type { PageLink } from '#shared/api/pages.ts';
import {
  type Audience,
  type Filed,
  knownNames,
  knownNamesOf,
  memoriesFiled,
  namesOfPages,
  namesWithKey,
  type PageName,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { holdsKey, nameKey } from '../text/index.ts';
import { type Arrangement, arrangementOf, type Filing, type Label } from './arrangement.ts';
import { namesIn } from './matching.ts';
import { isAt, passageOf } from './sighting.ts';

/** A page as one audience knows it. */
export interface Sheet extends PageLink {
  otherNames: string[];
  /** The keys of all that it is called. */
  keys: ReadonlySet<string>;
  names: PageName[];
  /** By id, with those that no longer hold. */
  memories: Map<string, Filed>;
  hidden: boolean;
}

/** Who is reading, with the user's edits as they are for this read. */
export interface Reader {
  ctx: Context;
  audience: Audience;
  arrangement: Arrangement;
}

export function readerOf(ctx: Context, audience: Audience): Reader {
  return { ctx, audience, arrangement: arrangementOf(ctx) };
}

export function linkTo({ id, name, kind, which }: PageLink): PageLink {
  return { id, name, kind, which };
}

/** "My landlady" and "the user's landlady" are one description. */
export function descriptionKey(description: string): string {
  return nameKey(description).replace(/^(?:the user|user|my|our|the|an?|meine?|unsere?) /, '');
}

interface Gathered extends Pick<Sheet, 'names' | 'memories'> {
  /** The names under which its memories were filed, for a page that was split off with none of its own. */
  borrowed: PageName[];
  filings: Filing[];
}

/**
 * Of the names that the user gave a page, those that were given to something which the reader sees. One that repeats a
 * name which is hidden from the reader, as a corrected spelling does, is hidden with it.
 */
function labelsKnown({ ctx, audience, arrangement }: Reader, id: string, gathered: Gathered): Label[] {
  const { names, borrowed, filings } = gathered;
  const labels = arrangement.labels.filter(
    (label) => label.pageId === id && filings.some((filing) => arrangement.wasCalled(filing, label)),
  );
  if (labels.length === 0 || audience.kind === 'user') return labels;
  const wordsOf = (all: readonly { name: string }[]): Set<string> =>
    new Set(all.flatMap(({ name }) => descriptionKey(name).split(' ')));
  const unknown = wordsOf(namesOfPages(ctx, arrangement.originsOf([id]))).difference(wordsOf([...names, ...borrowed]));
  return labels.filter((label) => wordsOf([label]).isDisjointFrom(unknown));
}

function sheetOf(id: string, gathered: Gathered, labels: readonly Label[], hidden: boolean): Sheet[] {
  const { names, memories, borrowed } = gathered;
  const own = labels.filter(({ onId }) => onId === id);
  const proper = names.filter(({ role }) => role !== 'description');
  const filedHere = proper.filter(({ pageId }) => pageId === id);
  const first = filedHere.find(({ role }) => role === 'first') ?? filedHere[0] ?? proper[0] ?? names[0] ?? borrowed[0];
  if (!first || (proper.length === 0 && memories.size === 0)) return [];
  const fullest = proper
    .filter(({ pageId, key }) => pageId === first.pageId && holdsKey(key, first.key))
    .reduce((best, name) => (name.key.length > best.key.length ? name : best), first);
  const name = own.at(-1)?.name ?? fullest.name;
  const all = new Map([...names, ...labels, { name }].map((each) => [nameKey(each.name), each.name]));
  const keys = new Set([...all.keys(), ...names.map(({ key }) => key)]);
  all.delete(nameKey(name));
  return [
    {
      id,
      name,
      kind: own.findLast(({ kind }) => kind !== null)?.kind ?? first.kind,
      which: names.find((each) => each.role === 'description' && each.name !== name)?.name ?? null,
      otherNames: [...all.values()],
      keys,
      names,
      memories,
      hidden,
    },
  ];
}

/** The pages with these ids, or all, that exist for the reader. Only the user is given a hidden one. */
export function sheetsFor(reader: Reader, pageIds?: Iterable<string>): Sheet[] {
  const { ctx, audience, arrangement } = reader;
  const wanted = pageIds && new Set(pageIds);
  if (wanted?.size === 0) return [];
  // The extractor must know whom it has already named, though nothing has been approved yet.
  const proposed = audience.kind === 'user' || audience.kind === 'job';
  const names = wanted
    ? knownNamesOf(ctx, audience, { proposed, pageIds: arrangement.originsOf(wanted) })
    : knownNames(ctx, audience, { proposed });
  const pages = new Map<string, Gathered>();
  function gather(name: PageName, blockId?: string): Gathered {
    const filing = { pageId: name.pageId, id: name.id, blockId };
    const id = arrangement.pageOf(filing);
    const page: Gathered = pages.get(id) ?? { names: [], memories: new Map(), borrowed: [], filings: [] };
    pages.set(id, page);
    page.filings.push(filing);
    return page;
  }

  for (const name of names) gather(name).names.push(name);
  const byId = new Map(names.map((name) => [name.id, name]));
  for (const filed of memoriesFiled(ctx, audience, { nameIds: [...byId.keys()], now: ctx.clock.now() })) {
    const name = byId.get(filed.nameId);
    if (!name) continue;
    const { memories, borrowed } = gather(name, filed.id);
    if (!memories.get(filed.id)?.holds) memories.set(filed.id, filed);
    if (borrowed.length === 0) borrowed.push(name);
  }
  return [...pages]
    .filter(([id]) => wanted?.has(id) ?? true)
    .flatMap(([id, gathered]) => sheetOf(id, gathered, labelsKnown(reader, id, gathered), arrangement.hidden.has(id)))
    .filter(({ hidden }) => !hidden || audience.kind === 'user' || audience.kind === 'job');
}

/** The pages that go by a name, or else by that description, but for one. */
export function sheetsCalled(reader: Reader, name: string, exceptId?: string): Sheet[] {
  const { ctx, arrangement } = reader;
  for (const key of new Set([nameKey(name), descriptionKey(name)])) {
    const filed = namesWithKey(ctx, key).map((known) => arrangement.pageOf(known));
    const labelled = arrangement.labels.filter((label) => nameKey(label.name) === key).map(({ pageId }) => pageId);
    const ids = [...filed, ...labelled].filter((id) => id !== exceptId);
    const sheets = sheetsFor(reader, ids).filter(({ keys }) => keys.has(key));
    if (sheets.length > 0) return sheets;
  }
  return [];
}

/** The pages that a message names. A name that two share names both, and a description that two share, neither. */
export function sheetsNamedIn(reader: Reader, text: string): Sheet[] {
  const { ctx, arrangement } = reader;
  const passage = passageOf(text);
  const names = namesIn(ctx, passage, 'typed')
    .flatMap((sharing) => (sharing.length > 1 ? sharing.filter(({ role }) => role !== 'description') : sharing))
    .map((name) => ({ key: name.key, pageId: arrangement.pageOf(name) }));
  const labels = arrangement.labels
    .map(({ name, pageId }) => ({ key: nameKey(name), pageId }))
    .filter(({ key }) => passage.words.some((_, from, words) => isAt(words, from, key.split(' '))));
  const named = [...names, ...labels];
  if (named.length === 0) return [];
  const sheets = sheetsFor(
    reader,
    named.map(({ pageId }) => pageId),
  );
  return sheets.filter(({ id, keys }) => named.some(({ key, pageId }) => pageId === id && keys.has(key)));
}

/** Core memories first, then the newest. */
export function holdingOn({ memories }: Sheet): Filed[] {
  return [...memories.values()]
    .filter(({ holds }) => holds)
    .sort(
      (a, b) => Number(b.level === 'core') - Number(a.level === 'core') || b.createdAt - a.createdAt || b.seq - a.seq,
    );
}
