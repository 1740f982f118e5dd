import type { LineSource, Page, PageConversation, PageLine, PageLink } from '#shared/api/pages.ts';
import type { Block } from '#shared/memory.ts';
import { findBlocks, lineSources, messagesFiled, namingsIn, privacyOf, titlesOfThreads } from '../data/index.ts';
import { preview } from '../kernel/index.ts';
import { holdingOn, linkTo, type Reader, type Sheet, sheetsCalled, sheetsFor } from '../names/index.ts';
import { splitAtPhrase } from '../text/index.ts';
import { changesOn } from './changes.ts';
import { pagesByBlock } from './finding.ts';
import { summariesOf } from './listing.ts';
import { loopsOn, pendingOn } from './open.ts';

const MOST = { sources: 3, related: 12, conversations: 20 } as const;
/** Related pages and conversations are found among so many of the newest memories, and of each name's messages. */
const NEWEST = 200;
const EXCERPT = { before: 60, chars: 200 } as const;

type Message = ReturnType<typeof messagesFiled>[number];

function titlesOf({ ctx, audience }: Reader, held: readonly Pick<Block, 'threadId'>[]): Map<string | null, string> {
  const threadIds = new Set(held.flatMap(({ threadId }) => threadId ?? []));
  return new Map(titlesOfThreads(ctx, audience, threadIds).map(({ id, title }) => [id, title]));
}

function linesOf(reader: Reader, ids: readonly string[]): PageLine[] {
  const { ctx, audience } = reader;
  const sources = lineSources(ctx, audience, ids);
  const titles = titlesOf(reader, sources);
  const byLine = Map.groupBy(sources, ({ lineId }) => lineId);
  const sourcesOf = (id: string): LineSource[] =>
    (byLine.get(id) ?? []).slice(0, MOST.sources).map(({ blockId, quote, threadId, speaker, createdAt }) => ({
      ...{ blockId, quote, threadId, speaker, createdAt },
      title: titles.get(threadId) ?? null,
    }));
  return findBlocks(ctx, audience, ids).map(
    ({ id, version, text, type, level, scope, validFrom, validUntil, createdAt }) => ({
      ...{ id, version, text, type, level, scope, validFrom, validUntil, createdAt },
      private: privacyOf(ctx, id) !== undefined,
      sources: sourcesOf(id),
    }),
  );
}

function excerptOf(text: string, { names }: Sheet): string {
  const [parts] = names.values().flatMap(({ name }) => {
    const found = splitAtPhrase(text, { text: name, wholeWords: true });
    return found ? [found] : [];
  });
  const lead = parts?.[0] ?? '';
  if (lead.length <= EXCERPT.before) return preview(text, EXCERPT.chars);
  const from = lead.indexOf(' ', lead.length - EXCERPT.before) + 1 || lead.length;
  return `…${preview(text.slice(from), EXCERPT.chars)}`;
}

function conversationsOf(reader: Reader, sheet: Sheet, messages: readonly Message[]): PageConversation[] {
  const byThread = Map.groupBy(
    messages.toSorted((a, b) => b.createdAt - a.createdAt),
    ({ threadId }) => threadId,
  );
  // What is said of somebody tells more than the last thing that they said.
  const chosen = [...byThread.values()]
    .slice(0, MOST.conversations)
    .flatMap((own) => own.find(({ how }) => how !== 'speaker' && how !== 'project') ?? own.slice(0, 1));
  const titles = titlesOf(reader, chosen);
  return findBlocks(
    reader.ctx,
    reader.audience,
    chosen.map(({ id }) => id),
  ).flatMap(({ id, threadId, text, createdAt }) =>
    threadId === null
      ? []
      : {
          threadId,
          title: titles.get(threadId) ?? null,
          messageId: id,
          excerpt: excerptOf(text, sheet),
          at: createdAt,
        },
  );
}

function relatedTo(reader: Reader, { id }: Sheet, seqs: readonly number[]): Page['related'] {
  const shared = new Map<string, number>();
  for (const pageIds of pagesByBlock(reader, namingsIn(reader.ctx, reader.audience, [...new Set(seqs)])).values())
    for (const other of pageIds) if (other !== id) shared.set(other, (shared.get(other) ?? 0) + 1);
  const nearest = [...shared].filter(([other]) => !reader.arrangement.hidden.has(other)).sort(([, a], [, b]) => b - a);
  return sheetsFor(
    reader,
    nearest.slice(0, MOST.related).map(([other]) => other),
  )
    .map((sheet) => ({ ...linkTo(sheet), shared: shared.get(sheet.id) ?? 0 }))
    .sort((a, b) => b.shared - a.shared);
}

function namesakesOf(reader: Reader, sheet: Sheet): PageLink[] {
  const names = [sheet.name, ...sheet.names.filter(({ role }) => role !== 'description').map(({ name }) => name)];
  const others = [...new Set(names)]
    .flatMap((name) => sheetsCalled(reader, name, sheet.id))
    .filter(({ hidden }) => !hidden);
  return [...new Map(others.map((other) => [other.id, linkTo(other)])).values()];
}

/** `limit` is the most lines. */
export function pageOf(reader: Reader, sheet: Sheet, limit: number): Page {
  const { ctx, audience } = reader;
  const holding = holdingOn(sheet);
  const blockIds = holding.map(({ id }) => id);
  const nameIds = sheet.names.map(({ id }) => id);
  const messages = nameIds.flatMap((nameId) => messagesFiled(ctx, audience, nameId, NEWEST));
  const [summary] = summariesOf(reader, [sheet]);
  if (!summary) throw new TypeError('Each sheet has a summary.');
  const loops = loopsOn(reader, sheet);
  return {
    ...summary,
    lines: linesOf(reader, blockIds.slice(0, limit)),
    loops,
    changes: changesOn(reader, sheet),
    related: relatedTo(
      reader,
      sheet,
      [...holding.slice(0, NEWEST), ...messages].map(({ seq }) => seq),
    ),
    conversations: conversationsOf(reader, sheet, messages),
    namesakes: namesakesOf(reader, sheet),
    pendingIds: audience.kind === 'user' ? pendingOn(reader, sheet, loops) : [],
  };
}
