import type { PageEdit, PageKind } from '#shared/proposal.ts';
import { approvedPageEdits, BOOKKEEPING, namesOfPages } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** A name as it was filed, or a memory as it was filed under a name. */
export interface Filing {
  pageId: string;
  /** The name's. */
  id?: number;
  blockId?: string | null;
}

/** A name that the user gave to the page `onId`, which is now part of `pageId`. */
export interface Label {
  name: string;
  kind: PageKind | null;
  onId: string;
  /** Its place among the edits. */
  turn: number;
  pageId: string;
}

/** The user's edits, played in order over the pages as they were filed. Undoing one is leaving it out. */
export interface Arrangement {
  pageOf: (filing: Filing) => string;
  /** Whether it was on the page when that was given this name. */
  wasCalled(filing: Filing, label: Label): boolean;
  /** These pages, and all from which something may have come to them. */
  originsOf(pageIds: Iterable<string>): Set<string>;
  /** Oldest first. */
  labels: Label[];
  hidden: ReadonlySet<string>;
}

type Move = Extract<PageEdit, { intoId: string }> & { turn: number };

function takes(move: Move, { id, blockId }: Filing): boolean {
  return move.do === 'join' || move.nameIds.includes(id ?? 0) || move.memoryIds.includes(blockId ?? '');
}

export function arrangementOf(ctx: Context): Arrangement {
  const movesFrom = new Map<string, Move[]>();
  const comeFrom = new Map<string, string[]>();
  const named: Omit<Label, 'pageId'>[] = [];
  const hidden = new Set<string>();

  function pageAt(filing: Filing, lastTurn: number): string {
    for (let turn = -1, pageId = filing.pageId; ;) {
      const move = movesFrom.get(pageId)?.find((each) => each.turn > turn && takes(each, filing));
      if (!move || move.turn > lastTurn) return pageId;
      [turn, pageId] = [move.turn, move.intoId];
    }
  }
  const pageOf = (filing: Filing): string => pageAt(filing, Infinity);

  approvedPageEdits(ctx, BOOKKEEPING).forEach(({ edit }, turn) => {
    // A join may be approved after one of its pages has been joined to a third.
    const pageId = pageOf({ pageId: edit.pageId });
    if (edit.do === 'rename') named.push({ name: edit.text, kind: edit.pageKind, onId: pageId, turn });
    else if (edit.do === 'hide') hidden[edit.hidden ? 'add' : 'delete'](pageId);
    else {
      const intoId = pageOf({ pageId: edit.intoId });
      if (intoId === pageId) return;
      movesFrom.set(pageId, [...(movesFrom.get(pageId) ?? []), { ...edit, intoId, turn }]);
      comeFrom.set(intoId, [...(comeFrom.get(intoId) ?? []), pageId]);
      if (edit.do === 'split') named.push({ name: edit.text, kind: null, onId: intoId, turn });
    }
  });

  return {
    pageOf,
    wasCalled: (filing, { onId, turn }) => pageAt(filing, turn) === onId,
    originsOf(pageIds) {
      const origins = new Set(pageIds);
      for (const pageId of origins) for (const earlier of comeFrom.get(pageId) ?? []) origins.add(earlier);
      return origins;
    },
    labels: named.map((label) => ({ ...label, pageId: pageOf({ pageId: label.onId }) })),
    hidden,
  };
}

/** An edit in words, for the user alone. Each page is called what it was filed as, since a join leaves both one name. */
export function describeEdit(ctx: Context, edit: PageEdit): string {
  function called(pageId: string): string {
    const names = namesOfPages(ctx, [pageId]);
    const name = names[0]?.name ?? arrangementOf(ctx).labels.find(({ onId }) => onId === pageId)?.name;
    const which = names.find(({ role }) => role === 'description');
    return name === undefined ? 'a page that is gone' : `"${name}"${which ? ` (${which.name})` : ''}`;
  }
  switch (edit.do) {
    case 'join':
      return `Join the page ${called(edit.pageId)} to ${called(edit.intoId)}`;
    case 'split':
      return `Split "${edit.text}" off the page ${called(edit.pageId)}`;
    case 'rename':
      return `Rename the page ${called(edit.pageId)} to "${edit.text}"`;
    case 'hide':
      return `${edit.hidden ? 'Hide' : 'Show'} the page ${called(edit.pageId)}`;
  }
}
