import type { Graph, GraphLink, MapView, MemoryMap } from '#shared/api/explore.ts';
import type { Page, PageLink, PagesMap } from '#shared/api/pages.ts';
import { mentionsIn } from '../pages/index.ts';
import { circlesOf } from './layout/circles.ts';

export type View = MapView | { kind: 'pages' } | { kind: 'page'; id: string };

/** A `page` link joins a page to one of its memories or to another page, and its `citations` are what they share. */
export interface Link extends Omit<GraphLink, 'type'> {
  type: GraphLink['type'] | 'page';
}

export interface PageNode extends PageLink {
  /** Null where it is only passed on the way from another page. */
  known: { memories: number; mentions: number } | null;
  subject: string | null;
}

/** What there is to draw, in any view. */
export interface Atlas extends Omit<MemoryMap, 'links'> {
  pages: PageNode[];
  links: Link[];
}

const NAMES_ON_A_CLUSTER = 2;
/** With more, the ring around a page has no room for related pages that no memory names. */
const FEW_MEMORIES = 8;

export function isOfPages(view: View): view is Exclude<View, MapView> {
  return view.kind === 'pages' || view.kind === 'page';
}

function pageLink(fromId: string, toId: string, citations = 1): Link {
  return {
    id: `${fromId} ${toId}`,
    type: 'page',
    fromId,
    toId,
    citations,
    state: 'approved',
    reason: null,
    proposalId: null,
  };
}

/** Each cluster is named after its largest pages. */
export function atlasOfPages({ pages, links, omitted }: PagesMap): Atlas {
  const subjects = new Map(
    circlesOf(pages, links)
      .filter((circle) => circle.length > 1)
      .flatMap((circle) => {
        const names = circle.slice(0, NAMES_ON_A_CLUSTER).map(({ name }) => name);
        return circle.map(({ id }) => [id, names.join(' · ')] as const);
      }),
  );
  return {
    pages: pages.map((page) => ({ ...page, known: page, subject: subjects.get(page.id) ?? null })),
    links: links.map(({ fromId, toId, shared }) => pageLink(fromId, toId, shared)),
    nodes: [],
    omitted,
    earliestAt: null,
  };
}

/** The page, then its memories, then the related pages, each beside the memories that name it. */
export function atlasOfPage(page: Page, { nodes, links, omitted }: Graph): Atlas {
  const onward = nodes.flatMap(({ id, preview }) => {
    const named = mentionsIn(preview, [page, ...page.related]).flatMap((part) => part.page?.id ?? []);
    return [...new Set(named)].filter((other) => other !== page.id).map((other) => pageLink(id, other));
  });
  const isNamed = ({ id }: PageLink): boolean => onward.some(({ toId }) => toId === id);
  const related = page.related.filter((other) => isNamed(other) || nodes.length <= FEW_MEMORIES);
  const unnamed = related.filter((other) => !isNamed(other));
  return {
    pages: [
      { ...page, known: page, subject: null },
      ...related.map((other) => ({ ...other, known: null, subject: null })),
    ],
    nodes: nodes.map((node) => ({ ...node, conversation: null, subject: null, position: null })),
    links: [
      ...nodes.map(({ id }) => pageLink(page.id, id)),
      ...links,
      ...onward,
      ...unnamed.map(({ id, shared }) => pageLink(page.id, id, shared)),
    ],
    omitted,
    earliestAt: null,
  };
}
