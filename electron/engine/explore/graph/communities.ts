/** For each node, the strength of its tie to each neighbour. Ties run both ways. */
export type Ties = Map<number, number>[];

const MOST_SWEEPS = 20;

export function addTie(ties: Ties, one: number, other: number, strength: number): void {
  ties[one]?.set(other, (ties[one].get(other) ?? 0) + strength);
  ties[other]?.set(one, (ties[other].get(one) ?? 0) + strength);
}

function sum(values: Iterable<number>): number {
  return Iterator.from(values).reduce((total, value) => total + value, 0);
}

/** Moves each node to the neighbouring community that it is more tied to than chance would have it. */
function settle(ties: Ties): number[] {
  const nodes = ties.map((own, index) => ({ own, index, degree: sum(own.values()), community: index }));
  const whole = sum(nodes.map((node) => node.degree));
  const degrees = new Map(nodes.map((node) => [node.community, node.degree]));
  for (let sweep = 0, moved = true; moved && sweep < MOST_SWEEPS; sweep++) {
    moved = false;
    for (const node of nodes) {
      degrees.set(node.community, (degrees.get(node.community) ?? 0) - node.degree);
      const pulls = new Map([[node.community, 0]]);
      for (const [other, strength] of node.own) {
        const community = nodes[other]?.community;
        if (community !== undefined && other !== node.index)
          pulls.set(community, (pulls.get(community) ?? 0) + strength);
      }
      let best = { community: node.community, gain: -Infinity };
      for (const [community, pull] of pulls) {
        const gain = pull - ((degrees.get(community) ?? 0) * node.degree) / whole;
        if (gain > best.gain) best = { community, gain };
      }
      moved ||= best.community !== node.community;
      node.community = best.community;
      degrees.set(node.community, (degrees.get(node.community) ?? 0) + node.degree);
    }
  }
  const found = [...new Set(nodes.map((node) => node.community))];
  return nodes.map((node) => found.indexOf(node.community));
}

/** The Louvain method: settle, make each community one node, and go again. It gives each node's community. */
export function communitiesOf(ties: Ties): number[] {
  const communities = settle(ties);
  const count = new Set(communities).size;
  if (count === ties.length) return communities;
  const coarse: Ties = Array.from({ length: count }, () => new Map<number, number>());
  ties.forEach((own, node) => {
    for (const [other, strength] of own) addTie(coarse, communities[node] ?? 0, communities[other] ?? 0, strength / 2);
  });
  const merged = communitiesOf(coarse);
  return communities.map((community) => merged[community] ?? community);
}
