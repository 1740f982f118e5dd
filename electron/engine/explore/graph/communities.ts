import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';

/** For each node, the strength of its tie to each neighbour. Ties run both ways. */
export type Ties = Map<number, number>[];

export function addTie(ties: Ties, one: number, other: number, strength: number): void {
  ties[one]?.set(other, (ties[one].get(other) ?? 0) + strength);
  ties[other]?.set(one, (ties[other].get(one) ?? 0) + strength);
}

/** Each node's community, by the Louvain method. The same ties always give the same answer. */
export function communitiesOf(ties: Ties): number[] {
  const graph = new UndirectedGraph();
  for (const node of ties.keys()) graph.addNode(node);
  for (const [node, own] of ties.entries())
    for (const [other, weight] of own) if (node <= other) graph.addEdge(node, other, { weight });
  const communities = louvain(graph, { randomWalk: false });
  return ties.map((_, node) => communities[node] ?? node);
}
