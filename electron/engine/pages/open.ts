import type { Item } from '#shared/api/today.ts';
import { pendingClosingsOf, pendingHolding, pendingJoins, pendingOnNames } from '../data/index.ts';
import { holdingOn, namesIn, passageOf, type Reader, type Sheet } from '../names/index.ts';
import { holdsKey, nameKey, writtenWords } from '../text/index.ts';
import { listLoops } from '../today/index.ts';

// Loops and proposals are filed under no page, so they are read for its names each time that it is opened.

/** Of the proposals that may name it, in the order of the queue. */
const MOST_READ = 500;

/** A name that another page shares names neither, and a description must be whole: "my brother", not "her brother". */
function isAbout({ ctx }: Reader, sheet: Sheet, { text, scope }: Pick<Item, 'text' | 'scope'>): boolean {
  if (sheet.kind === 'project' && scope !== null && sheet.keys.has(nameKey(scope))) return true;
  const words = nameKey(text);
  const written = [sheet.name, ...sheet.otherNames].map(nameKey).filter((key) => holdsKey(words, key));
  const filed = new Set(sheet.names.map(({ name }) => nameKey(name)));
  if (written.length === 0) return false;
  // The user gave it this one.
  if (written.some((key) => !filed.has(key))) return true;
  const own = new Set(sheet.names.map(({ id }) => id));
  return namesIn(ctx, passageOf(text)).some((sharing) => sharing.every(({ id }) => own.has(id)));
}

export function loopsOn(reader: Reader, sheet: Sheet): Item[] {
  return listLoops(reader.ctx, reader.audience).filter(({ text, scope, source }) =>
    isAbout(reader, sheet, { text: `${text}\n${source?.quote ?? ''}`, scope }),
  );
}

/** The proposals that would add to a page, change one of its lines, close one of its loops, or join it. */
export function pendingOn(reader: Reader, sheet: Sheet, loops: readonly Item[]): string[] {
  const { ctx, audience, arrangement } = reader;
  const words = [sheet.name, ...sheet.otherNames].flatMap((name) => writtenWords(name).at(-1)?.text ?? []);
  const naming = pendingHolding(ctx, audience, { words, most: MOST_READ }).filter((draft) =>
    isAbout(reader, sheet, draft),
  );
  const joins = pendingJoins(ctx, audience).filter(({ edit }) =>
    [edit.pageId, edit.intoId].some((pageId) => arrangement.pageOf({ pageId }) === sheet.id),
  );
  const closings = loops.flatMap(({ id }) => pendingClosingsOf(ctx, audience, id));
  return pendingOnNames(ctx, audience, {
    nameIds: sheet.names.map(({ id }) => id),
    blockIds: holdingOn(sheet).map(({ id }) => id),
    ids: [...[...naming, ...joins].map(({ id }) => id), ...closings],
  });
}
