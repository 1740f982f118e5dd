import type { z } from 'zod';
import type { Graph } from '#shared/api/explore.ts';
import type { OutputOf } from '#shared/api/method.ts';
import { MOST_MENTIONS, pageSize, type PagesMap, type pagesMethods, type PageSummary } from '#shared/api/pages.ts';
import { edgesAmong, findBlocks, messageCounts, newestSeq, recentNamings } from '../data/index.ts';
import { summaryOf } from '../explore/index.ts';
import { holdingOn, linkTo, type Reader, type Sheet, sheetsFor } from '../names/index.ts';
import { fold } from '../text/index.ts';
import { getSheet, pagesByBlock } from './finding.ts';
import { countUnread } from './reading.ts';

type List = (typeof pagesMethods)['pages.list'];

/** The map's links come from every memory, and from the messages among so many of the newest blocks. */
const RECENT_BLOCKS = 20_000;
const LINKS_PER_PAGE = 4;

export function summariesOf({ ctx, audience }: Reader, sheets: readonly Sheet[]): PageSummary[] {
  const nameIds = sheets.flatMap(({ names }) => names.map(({ id }) => id));
  const counts = new Map(
    messageCounts(ctx, audience, { nameIds, most: MOST_MENTIONS }).map(({ nameId, messages }) => [nameId, messages]),
  );
  return sheets.map((sheet) => {
    const holding = holdingOn(sheet);
    const messages = sheet.names.map(({ id }) => counts.get(id) ?? ([0, null] as const));
    const times = [...messages.flatMap(([, at]) => at ?? []), ...holding.map(({ createdAt }) => createdAt)];
    return {
      ...linkTo(sheet),
      otherNames: sheet.otherNames,
      memories: holding.length,
      mentions: Math.min(
        MOST_MENTIONS,
        messages.reduce((sum, [count]) => sum + count, 0),
      ),
      lastAt: times.length > 0 ? times.reduce((latest, at) => Math.max(latest, at)) : null,
      hidden: sheet.hidden,
    };
  });
}

type Order = (a: PageSummary, b: PageSummary) => number;

const byName: Order = (a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id);
const ORDERS: Record<z.output<List['input']>['sort'], Order> = {
  name: byName,
  size: (a, b) => pageSize(b) - pageSize(a) || byName(a, b),
  recent: (a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0) || byName(a, b),
};

export function listPages(reader: Reader, query: z.output<List['input']>): OutputOf<List> {
  const { search, kind, hidden, sort, offset, limit } = query;
  const part = fold(search.trim());
  const matching = sheetsFor(reader).filter(
    (sheet) => sheet.hidden === hidden && [sheet.name, ...sheet.otherNames].some((name) => fold(name).includes(part)),
  );
  const kinds: OutputOf<List>['kinds'] = {};
  for (const sheet of matching) kinds[sheet.kind] = (kinds[sheet.kind] ?? 0) + 1;
  const pages = summariesOf(
    reader,
    matching.filter((sheet) => sheet.kind === (kind ?? sheet.kind)),
  ).sort(ORDERS[sort]);
  return { pages: pages.slice(offset, offset + limit), total: pages.length, kinds, unread: countUnread(reader.ctx) };
}

/** Each page keeps its strongest links, or the user's own page would tie all the others into one knot. */
function strongest(links: PagesMap['links']): PagesMap['links'] {
  const kept = new Map<string, number>();
  return links
    .toSorted((a, b) => b.shared - a.shared)
    .filter(({ fromId, toId }) => {
      if ([fromId, toId].every((id) => (kept.get(id) ?? 0) >= LINKS_PER_PAGE)) return false;
      for (const id of [fromId, toId]) kept.set(id, (kept.get(id) ?? 0) + 1);
      return true;
    });
}

export function mapOfPages(reader: Reader, limit: number): PagesMap {
  const { ctx, audience } = reader;
  const sheets = sheetsFor(reader).filter(({ hidden }) => !hidden);
  const pages = summariesOf(reader, sheets).sort(ORDERS.size).slice(0, limit);
  const drawn = new Set(pages.map(({ id }) => id));
  const nameIds = sheets.flatMap(({ id, names }) => (drawn.has(id) ? names.map((name) => name.id) : []));
  const namings = recentNamings(ctx, audience, { nameIds, afterSeq: newestSeq(ctx, audience) - RECENT_BLOCKS });
  const links = new Map<string, PagesMap['links'][number]>();
  for (const together of pagesByBlock(reader, namings).values()) {
    const ids = [...together.intersection(drawn)].sort();
    for (const [index, fromId] of ids.entries())
      for (const toId of ids.slice(index + 1))
        links.set(fromId + toId, { fromId, toId, shared: (links.get(fromId + toId)?.shared ?? 0) + 1 });
  }
  return { pages, links: strongest([...links.values()]), omitted: sheets.length - pages.length };
}

export function memoriesOfPage(reader: Reader, page: string, limit: number): Graph {
  const { ctx, audience } = reader;
  const holding = holdingOn(getSheet(reader, page));
  const ids = holding.slice(0, limit).map(({ id }) => id);
  return {
    nodes: findBlocks(ctx, audience, ids).map((block) => ({ ...summaryOf(block, ctx.clock.now()), depth: 0 })),
    links: edgesAmong(ctx, ids, { audience, filter: {} }),
    omitted: holding.length - ids.length,
  };
}
