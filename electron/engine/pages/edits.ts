import type { Changed } from '#shared/api/review.ts';
import { ReverieError } from '#shared/errors.ts';
import { draftOf, type PageEdit, type PageKind } from '#shared/proposal.ts';
import { findVerdict, namingsIn, pendingJoins, setTag, THE_USER } from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { arrangementOf, descriptionKey, fileMemoriesOf, type Reader, readerOf, type Sheet } from '../names/index.ts';
import { markedIf } from '../privacy/index.ts';
import { changeAsUser, decide, remembering, withdraw } from '../review/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { nameKey } from '../text/index.ts';
import { getSheet } from './finding.ts';

const NAME_CHARS = 100;

function typedName(name: string): string {
  const text = safeToStore(name).replace(/\s+/g, ' ');
  if (nameKey(text) === '') throw new ReverieError('invalid-input', 'A name needs a letter or a digit.');
  if (text.length > NAME_CHARS)
    throw new ReverieError('invalid-input', `A name can have ${NAME_CHARS} characters at most.`);
  return text;
}

/** An edit is a proposal that is approved as it is made, so it is undone like any other. */
function edit(ctx: Context, page: string, make: (sheet: Sheet, reader: Reader) => PageEdit): Changed {
  return ctx.store.transaction(() => {
    const reader = readerOf(ctx, THE_USER);
    const made = make(getSheet(reader, page), reader);
    const { verdictId } = changeAsUser(ctx, () => ({ kind: 'page', edit: made }));
    return { id: 'intoId' in made ? made.intoId : made.pageId, verdictId };
  });
}

/** A page that was split off with no name of its own has its memories under another's. */
function filingOf({ ctx, audience }: Reader, { names: [own], memories }: Sheet): { nameId: number; pageId: string } {
  if (own) return { nameId: own.id, pageId: own.pageId };
  const [filed] = memories.values();
  const borrowed = filed && namingsIn(ctx, audience, [filed.seq]).find(({ nameId }) => nameId === filed.nameId);
  if (!borrowed) throw new TypeError('A page has a name or a memory.');
  return borrowed;
}

export function writeOnPage(ctx: Context, input: { id: string; text: string; private?: boolean }): Changed {
  return markedIf(ctx, input.private, () => {
    const reader = readerOf(ctx, THE_USER);
    const sheet = getSheet(reader, input.id);
    const { nameId, pageId } = filingOf(reader, sheet);
    const made = changeAsUser(ctx, () => remembering(ctx, draftOf({ text: input.text })));
    const proposalId = findVerdict(ctx, THE_USER, made.verdictId)?.proposalId;
    if (!proposalId) throw new TypeError('A verdict has its proposal.');
    setTag(ctx, { proposalId, nameId, grounds: false, inText: false, place: 0 });
    fileMemoriesOf(ctx, made.verdictId);
    const landedOn = reader.arrangement.pageOf({ pageId, id: nameId, blockId: made.id });
    const move = { pageId: landedOn, intoId: sheet.id, text: sheet.name, memoryIds: [made.id], nameIds: [] };
    if (landedOn !== sheet.id) changeAsUser(ctx, () => ({ kind: 'page', edit: { do: 'split', ...move } }));
    return made;
  });
}

export function joinPages(ctx: Context, { id, intoId }: { id: string; intoId: string }): Changed {
  return ctx.store.transaction(() => {
    const reader = readerOf(ctx, THE_USER);
    const [from, into] = [getSheet(reader, id), getSheet(reader, intoId)];
    if (from.id === into.id)
      throw new ReverieError('invalid-input', `Both are the page "${into.name}". Choose another.`);
    // Where this very join was waiting, it is that one's verdict, so that undoing it asks again.
    const waiting = pendingJoins(ctx, THE_USER).find(
      ({ edit: join }) => join.pageId === from.id && join.intoId === into.id,
    );
    const verdictId =
      (waiting && decide(ctx, waiting.id, { decision: 'approve', by: 'user' }).verdictId) ??
      edit(ctx, from.id, () => ({ do: 'join', pageId: from.id, intoId: into.id })).verdictId;
    const { pageOf } = arrangementOf(ctx);
    for (const { id: proposalId, edit: join } of pendingJoins(ctx, THE_USER))
      if (pageOf(join) === pageOf({ pageId: join.intoId })) withdraw(ctx, proposalId);
    return { id: into.id, verdictId };
  });
}

function nameIdsOn(sheet: Sheet, name: string): number[] {
  const found = sheet.names.filter(({ key }) => key === nameKey(name) || key === descriptionKey(name));
  if (found.length === 0)
    throw new ReverieError('invalid-input', `Nothing on the page "${sheet.name}" was filed under "${name}".`);
  return found.map(({ id }) => id);
}

export function splitPage(
  ctx: Context,
  input: { id: string; name: string; memoryIds: string[]; names: string[] },
): Changed {
  const { memoryIds } = input;
  return edit(ctx, input.id, (sheet) => {
    const nameIds = [...new Set(input.names.flatMap((name) => nameIdsOn(sheet, name)))];
    const stray = memoryIds.find((id) => !sheet.memories.has(id));
    if (stray !== undefined) throw new ReverieError('invalid-input', `${stray} is not on the page "${sheet.name}".`);
    if (memoryIds.length + nameIds.length === 0)
      throw new ReverieError('invalid-input', 'Choose the memories or the names that belong on the new page.');
    if (nameIds.length > 0 && nameIds.length === sheet.names.length)
      throw new ReverieError('invalid-input', 'That would leave the page with no name. Rename it instead.');
    return {
      do: 'split',
      pageId: sheet.id,
      intoId: newId(ctx.random, 'pag'),
      text: typedName(input.name),
      memoryIds,
      nameIds,
    };
  });
}

export function renamePage(ctx: Context, { id, name, kind }: { id: string; name: string; kind?: PageKind }): Changed {
  return edit(ctx, id, (sheet) => ({ do: 'rename', pageId: sheet.id, text: typedName(name), pageKind: kind ?? null }));
}

export function hidePage(ctx: Context, { id, hidden }: { id: string; hidden: boolean }): Changed {
  return edit(ctx, id, (sheet) => ({ do: 'hide', pageId: sheet.id, hidden }));
}
