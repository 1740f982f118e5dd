import { z } from 'zod';
import type { Block } from '#shared/memory.ts';
import { PageKind } from '#shared/proposal.ts';
import {
  type Audience,
  BOOKKEEPING,
  dropMention,
  dropOtherTags,
  groundsOfNames,
  hasBlock,
  mentionsIn,
  namedSubjects,
  namesWithKey,
  type PageName,
  privacyOf,
  proposalRow,
  setMention,
  setTag,
} from '../data/index.ts';
import { type Context, element, newId } from '../kernel/index.ts';
import {
  addName,
  adopt,
  couldBeFullName,
  couldBeName,
  descriptionKey,
  type Reader,
  readerOf,
  type Sheet,
  sheetsCalled,
  sheetsFor,
  sheetsNamedIn,
} from '../names/index.ts';
import { tellsOfWhatIsApart } from '../privacy/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { holdsKey, nameKey } from '../text/index.ts';
import { areToldApart, differ, type Marks, marksOf } from './joining.ts';

const MOST = { shown: 30, usualSubjects: 15, subjects: 4, names: 4 } as const;

/** Whom or what the extractor says that a memory is about. */
export const Subject = z.object({
  name: z.string(),
  kind: PageKind,
  otherNames: z.array(z.string()),
  which: z.string().nullable(),
  page: z.string().nullable(),
});
export type Subject = z.infer<typeof Subject>;

/** The pages that the extractor was shown, by the keys that it answers with. */
export interface ShownPages {
  audience: Audience;
  ids: ReadonlyMap<string, string>;
}

export interface About {
  subjects: readonly Subject[];
  /** The memory's wording, and where it is from. */
  text: string;
  message: Block;
  shown: ShownPages;
}

/** For the extractor's prompt, so that it can say which Sam is meant, and does not give one subject two names. `blockIds` are those that the names came from. */
export function pagesToShow(
  ctx: Context,
  audience: Audience,
  said: readonly Block[],
): { key: string; id: string; markup: string; blockIds: string[] }[] {
  const reader = readerOf(ctx, audience);
  const named = sheetsNamedIn(reader, said.map(({ text }) => text).join('\n'));
  const usual = namedSubjects(ctx, audience, MOST.usualSubjects).map((pageId) => reader.arrangement.pageOf({ pageId }));
  const sheets = [...named, ...sheetsFor(reader, new Set(usual).difference(new Set(named.map(({ id }) => id))))];
  return sheets.slice(0, MOST.shown).map(({ id, name, kind, otherNames, names }, index) => {
    const key = `p${index + 1}`;
    const markup = element('page', { key, kind, also: otherNames.join('; ') || null }, name);
    return {
      key,
      id,
      markup,
      blockIds: groundsOfNames(
        ctx,
        audience,
        names.map((each) => each.id),
      ),
    };
  });
}

type Given = Pick<PageName, 'name' | 'key' | 'role'>;
type Filed = Given & Pick<PageName, 'id'>;

/** Those of a subject's names that were really written. Only a lasting subject may be named by the model. */
function namesOf({ name, otherNames, which, kind }: Subject, written: string, mayCoin: boolean): Given[] {
  const proper = [name, ...otherNames.slice(0, MOST.names)].map((each): Given => {
    const key = descriptionKey(each);
    // "My landlady" is a description wherever the model puts it, and "The Hague" a name.
    return kind === 'person' && key !== nameKey(each)
      ? { name: each, key, role: 'description' }
      : { name: each, key: nameKey(each), role: 'other' };
  });
  const described: Given[] =
    which && kind === 'person' ? [{ name: which, key: descriptionKey(which), role: 'description' }] : [];
  const usable = [...proper, ...described].filter(
    (each, index) =>
      couldBeName(each.name) &&
      !/^(?:the )?user$/.test(each.key) &&
      safeToStore(each.name) === each.name &&
      (holdsKey(written, each.key) || (kind === 'subject' && index === 0 && mayCoin)),
  );
  return [...Map.groupBy(usable, ({ key }) => key).values()].flatMap(([first]) =>
    first ? { ...first, name: first.name.replace(/\s+/g, ' ').trim() } : [],
  );
}

/** The page that a subject has already; `unsure` where it may be any of several. */
function pageFor(reader: Reader, subject: Subject, names: Given[], shown: ShownPages): Sheet | 'unsure' | undefined {
  const marks: Marks = {
    fullNames: names.filter(({ role, key }) => role !== 'description' && couldBeFullName(key)).map(({ key }) => key),
    descriptions: subject.which ? [descriptionKey(subject.which)] : [],
  };
  const isPerson = subject.kind === 'person';
  const chosenId = shown.ids.get(subject.page ?? '');
  const [chosen] = chosenId === undefined ? [] : sheetsFor(reader, [reader.arrangement.pageOf({ pageId: chosenId })]);
  if (chosen && !(isPerson && differ(marks.fullNames, marksOf(chosen).fullNames))) return chosen;

  const proper = names.filter(({ role }) => role !== 'description');
  const called = (proper.length > 0 ? proper : names).flatMap(({ name }) => sheetsCalled(reader, name));
  const [fitting, ...others] = [...new Map(called.map((sheet) => [sheet.id, sheet])).values()].filter((sheet) =>
    isPerson
      ? (sheet.kind === 'person' || sheet.names.every(({ givenBy }) => givenBy !== 'tag' && givenBy !== 'project')) &&
        !areToldApart(marks, marksOf(sheet))
      : sheet.kind !== 'person' || sheet.names.every(({ givenBy }) => givenBy === null),
  );
  if (others.length > 0) return isPerson ? 'unsure' : fitting;
  // The model saw this one, and said that it means somebody else.
  const wasRefused =
    isPerson &&
    marks.descriptions.length + marks.fullNames.length > 0 &&
    fitting?.names.some(({ givenBy }) => givenBy !== null) &&
    [...shown.ids.values()].includes(fitting.id) &&
    ![...marks.descriptions, ...marks.fullNames].some((key) => fitting.keys.has(key));
  return wasRefused ? undefined : fitting;
}

/** Gives each name its row, on the subject's page or on a new one. */
function fileNames(ctx: Context, { kind }: Subject, names: Given[], sheet: Sheet | undefined): Filed[] {
  // What was only sighted has its mentions already. A place or a project is the same one, whoever has yet to hear of it.
  const [first] = names;
  const isFree = (known: PageName): boolean =>
    known.role === 'first' &&
    (known.givenBy === null ? !known.recurs || kind !== 'person' : kind !== 'person' && known.kind !== 'person');
  const taken = sheet || !first ? undefined : namesWithKey(ctx, first.key).find(isFree);
  const pageId = sheet?.id ?? taken?.pageId ?? newId(ctx.random, 'pag');
  return names.map((given, index) => {
    const known = [
      ...(sheet?.names ?? []),
      ...namesWithKey(ctx, given.key).filter((row) => row.pageId === pageId),
    ].find(({ key }) => key === given.key);
    const isFirst = index === 0 && !sheet && (given.role !== 'description' || names.length === 1);
    const named = { ...given, kind, givenBy: 'tag', role: isFirst ? 'first' : given.role } as const;
    return { ...given, id: known ? adopt(ctx, known, named) : addName(ctx, { ...named, pageId }) };
  });
}

function fileMessage(ctx: Context, { seq }: Block, name: Pick<Filed, 'id' | 'key'>, how: 'tag' | 'text'): void {
  const earlier = mentionsIn(ctx, seq).filter(({ key }) => key === name.key);
  if (how === 'tag' || earlier.every(({ nameId }) => nameId !== name.id))
    setMention(ctx, { nameId: name.id, blockSeq: seq, isMemory: false, how });
}

/** Notes what a proposal is about, in place of what was said before. Approving it puts the memory on those pages. */
export function tagProposal(ctx: Context, proposalId: string, { subjects, text, message, shown }: About): void {
  if (subjects.length === 0 || !hasBlock(ctx, shown.audience, message.id)) return;
  const reader = readerOf(ctx, shown.audience);
  const wording = nameKey(text);
  const said = nameKey(message.text);
  const change = proposalRow(ctx, BOOKKEEPING, proposalId)?.change;
  const readers = {
    vouched: text,
    scope: change && 'draft' in change ? change.draft.scope : null,
    isPrivate: privacyOf(ctx, proposalId) !== undefined,
  };
  const tagged: number[] = [];
  const meant: Filed[] = [];
  for (const [place, subject] of subjects.slice(0, MOST.subjects).entries()) {
    const names = namesOf(subject, `${wording} ${said}`, !tellsOfWhatIsApart(ctx, subject.name, readers));
    const sheet = pageFor(reader, subject, names, shown);
    if (sheet === 'unsure') continue;
    const filed = fileNames(ctx, subject, names, sheet);
    // A name is known through the words that it came from, and is hidden and forgotten with them.
    // A quote's words are its message's, which not all may see who see the memory.
    const inOwn = filed.filter(({ key }) => holdsKey(wording, key) || !holdsKey(said, key));
    for (const name of filed.filter(({ key }) => holdsKey(said, key))) {
      fileMessage(ctx, message, name, inOwn.includes(name) ? 'text' : 'tag');
      meant.push(name);
    }
    const tags = inOwn.map(({ id, key }) => ({ nameId: id, grounds: true, inText: holdsKey(wording, key) }));
    const main = sheet?.names[0] ?? filed[0];
    // It may call the page by none of these names.
    if (main && filed.every(({ key }) => !holdsKey(said, key))) fileMessage(ctx, message, main, 'text');
    if (main && tags.every(({ nameId }) => nameId !== main.id))
      tags.push({ nameId: main.id, grounds: false, inText: false });
    // An edit that takes the name out of the wording takes the memory off the page, whichever names it was given.
    const inText = tags.some((tag) => tag.inText);
    for (const tag of tags) setTag(ctx, { ...tag, inText, proposalId, place });
    tagged.push(...tags.map(({ nameId }) => nameId));
  }
  dropOtherTags(ctx, proposalId, tagged);
  dropNamesakes(ctx, message, meant);
}

/** The message may have been read before anybody knew that there are two of a name. */
function dropNamesakes(ctx: Context, { seq }: Block, meant: readonly Filed[]): void {
  for (const { nameId, key, how } of mentionsIn(ctx, seq)) {
    const isNamesake = meant.some((name) => name.key === key) && meant.every(({ id }) => id !== nameId);
    if (isNamesake && (how === 'text' || how === 'sighted')) dropMention(ctx, seq, nameId);
  }
}
