import type { PageLink } from '#shared/api/pages.ts';
import { ReverieError } from '#shared/errors.ts';
import { projectKey } from '#shared/project.ts';
import { getBlock, type Naming, namesHolding, namingsIn, scopeFormerly } from '../data/index.ts';
import { preview } from '../kernel/index.ts';
import { linkTo, type Reader, type Sheet, sheetsCalled, sheetsFor } from '../names/index.ts';
import { holdsKey, nameKey } from '../text/index.ts';

const MOST_OFFERED = 8;

/** Those that have it as a word of a longer name, such as a first name. */
function sheetsPartlyCalled(reader: Reader, name: string): Sheet[] {
  const { ctx, arrangement } = reader;
  const key = nameKey(name);
  if (key === '') return [];
  const ids = [...namesHolding(ctx, key).map(arrangement.pageOf), ...arrangement.labels.map(({ pageId }) => pageId)];
  return sheetsFor(reader, ids).filter(({ keys }) => keys.values().some((each) => holdsKey(each, key)));
}

function sheetsMeant(reader: Reader, page: string): Sheet[] {
  if (page.startsWith('pag_')) return sheetsFor(reader, [reader.arrangement.pageOf({ pageId: page })]);
  const called = sheetsCalled(reader, page);
  if (called.length > 0) return called;
  const renamed = scopeFormerly(reader.ctx, projectKey(page));
  const projects = renamed === null ? [] : sheetsCalled(reader, renamed);
  return projects.length > 0 ? projects : sheetsPartlyCalled(reader, page);
}

/** By its id or any of its names. One that the reader may not see answers as an unknown one does. */
export function getSheet(reader: Reader, page: string): Sheet {
  const meant = sheetsMeant(reader, page);
  const shown = meant.filter(({ hidden }) => !hidden);
  const [sheet, ...others] = shown.length > 0 ? shown : meant;
  const asked = `"${preview(page, 60)}"`;
  // An agent would run the command, which reads as the user and so goes round its grant.
  const advice = reader.audience.client ? 'Try recall.' : '"reverie pages list" names them.';
  if (!sheet) throw new ReverieError('not-found', `There is no page ${asked}. ${advice}`);
  if (others.length === 0) return sheet;
  const offers = [sheet, ...others]
    .slice(0, MOST_OFFERED)
    .map(({ id, name, which, kind }) => `${name}, ${which ?? kind} (${id})`);
  throw new ReverieError(
    'conflict',
    `${others.length + 1} pages go by ${asked}. Give the id of one: ${offers.join('; ')}.`,
  );
}

/** The ids of the pages that each block is on. */
export function pagesByBlock({ arrangement }: Reader, namings: readonly Naming[]): Map<string, Set<string>> {
  const pages = new Map<string, Set<string>>();
  for (const { blockId, pageId, nameId } of namings)
    pages.set(
      blockId,
      (pages.get(blockId) ?? new Set<string>()).add(arrangement.pageOf({ pageId, blockId, id: nameId })),
    );
  return pages;
}

export function pagesOfBlock(reader: Reader, blockId: string): PageLink[] {
  const { ctx, audience } = reader;
  const namings = namingsIn(ctx, audience, [getBlock(ctx, audience, blockId).seq]);
  const sheets = sheetsFor(reader, pagesByBlock(reader, namings).get(blockId) ?? []);
  return sheets.filter(({ hidden }) => !hidden).map(linkTo);
}
