import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import type { PagesMap } from '#shared/api/pages.ts';

/** Pages that come up together, each circle in the order given. The same links always give the same circles. */
export function circlesOf<Page extends { id: string }>(pages: readonly Page[], links: PagesMap['links']): Page[][] {
  const graph = new UndirectedGraph();
  for (const { id } of pages) graph.addNode(id);
  for (const { fromId, toId, shared } of links) graph.addEdge(fromId, toId, { weight: shared });
  const circles = louvain(graph, { randomWalk: false });
  return [...Map.groupBy(pages, ({ id }) => circles[id]).values()];
}
