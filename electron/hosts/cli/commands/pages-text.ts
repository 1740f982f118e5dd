import { MOST_MENTIONS, type Page, type PageLine, type PageLink, type PageSummary } from '#shared/api/pages.ts';
import { factDay, isoDay } from '#shared/time.ts';
import { counted, table } from '../terminal.ts';
import { itemsText } from './today.ts';

const calledBy = ({ name, which }: PageLink): string => (which === null ? name : `${name} (${which})`);

function sizeOf({ memories, mentions }: PageSummary): string[] {
  const more = mentions < MOST_MENTIONS ? '' : ' or more';
  return [counted(memories, 'memory', 'memories'), counted(mentions, 'mention') + more];
}

export function listText(pages: readonly PageSummary[]): string {
  return table(pages.map((page) => [page.id, page.kind, ...sizeOf(page), calledBy(page)]));
}

function lineText({ id, text, scope, validUntil, private: isPrivate, sources }: PageLine): string {
  const marks = [
    isPrivate && 'private',
    scope !== null && `in ${scope}`,
    validUntil !== null && `until ${factDay(validUntil)}`,
  ];
  const from = sources.map(
    ({ title, createdAt }) => `${title === null ? 'memory' : `"${title}"`}, ${isoDay(createdAt)}`,
  );
  const about = [id, ...marks, from.length > 0 && `from ${[...new Set(from)].join('; ')}`].filter(Boolean);
  return `- ${text.replaceAll('\n', '\n  ')}\n    ${about.join(', ')}`;
}

export function pageText(page: Page): string {
  const {
    id,
    name,
    kind,
    otherNames,
    hidden,
    memories,
    lines,
    loops,
    changes,
    related,
    conversations,
    namesakes,
    pendingIds,
  } = page;
  const part = (heading: string, items: readonly string[]): string | false =>
    items.length > 0 && [heading, ...items].join('\n');
  return [
    [
      `${name}: ${kind}${hidden ? ', hidden' : ''}, ${id}`,
      ...(otherNames.length > 0 ? [`Also: ${otherNames.join(', ')}`] : []),
    ].join('\n'),
    part('Believed now', lines.map(lineText)) || 'No approved memory is about it yet.',
    memories > lines.length && `And ${memories - lines.length} more: raise --limit to see them.`,
    loops.length > 0 && `Open loops\n${itemsText(loops)}`,
    pendingIds.length > 0 &&
      `Waiting for review: ${counted(pendingIds.length, 'proposal')}. See "reverie proposals list --by-page".`,
    part(
      'How it changed',
      changes.map(
        ({ at, how, before, after }) => `- ${isoDay(at)}, ${how}: ${before}${after === null ? '' : ` → ${after}`}`,
      ),
    ),
    related.length > 0 && `Related: ${related.map(calledBy).join(', ')}`,
    part(
      'Others of this name',
      namesakes.map((other) => `- ${calledBy(other)}, ${other.id}`),
    ),
    part(
      'Where it came up',
      conversations.map(({ at, title, excerpt }) => `- ${isoDay(at)}, ${title ?? 'a conversation'}: ${excerpt}`),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}
