// The package is CommonJS, but its own types declare an ES default export, which does not exist.
declare module 'graphology-communities-louvain' {
  import type { UndirectedGraph } from 'graphology';

  export default function louvain(graph: UndirectedGraph, options: { randomWalk: boolean }): Record<string, number>;
}
