import { z } from 'zod';
import {
  type BlockPreview,
  BlockType,
  type Edge,
  EdgeState,
  type EdgeType,
  Id,
  InstantInput,
  Level,
  Name,
  Tier,
} from '../memory.ts';
import type { Instant } from '../time.ts';
import { ANYONE, method, USER } from './method.ts';

/** A canvas stays smooth at the usual size, and usable at the most. */
export const GRAPH_NODES = { usual: 500, most: 2000 } as const;
export const MOST_DEPTH = 6;
export const SEARCH_CHARS = 200;

/** The same in the library and in the graph. */
export const BlockFilter = z.object({
  level: Level.optional(),
  tier: Tier.optional(),
  type: BlockType.optional(),
  /** That project alone; null is what holds everywhere. */
  scope: Name.nullable().optional(),
  /** What has an edge in that state; `none` is an orphan, a memory that is joined to no other. */
  edges: z.enum([...EdgeState.options, 'none']).optional(),
});
export type BlockFilter = z.infer<typeof BlockFilter>;

export interface BlockSummary extends BlockPreview {
  weight: number;
  citations: number;
  version: number;
}

export interface Stats {
  /** The current blocks, which are what all but `retired` counts. */
  blocks: number;
  levels: Record<Level, number>;
  tiers: Record<Tier, number>;
  levelsByTier: Record<Tier, Record<Level, number>>;
  retired: { archived: number; superseded: number; pruned: number };
  /** Ten bins from 0 to 1. */
  weights: ({ from: number; to: number } & Record<Tier, number>)[];
  mostCited: BlockSummary[];
  edges: Record<EdgeState, number>;
  pendingProposals: number;
  dreamBucket: number;
  unembedded: number;
}

export interface Finding {
  kind: 'spike' | 'unreviewed-edges' | 'collapsing-weights' | 'core-full';
  title: string;
  detail: string;
}

export interface Health {
  stats: Stats;
  /** How many of today's blocks there were by the end of each day, oldest first. */
  growth: ({ at: Instant } & Record<Tier, number>)[];
  findings: Finding[];
}

export interface Point {
  x: number;
  y: number;
}

export interface GraphNode extends BlockSummary {
  /** Steps from where the picture started. */
  depth: number;
}

export interface GraphLink extends Pick<Edge, 'fromId' | 'toId' | 'state' | 'reason' | 'proposalId' | 'citations'> {
  id: string;
  /** A `source` link runs from a block to what it came from, and its `reason` is the quote. */
  type: EdgeType | 'source';
}

export interface Graph<Node extends GraphNode = GraphNode> {
  nodes: Node[];
  links: GraphLink[];
  /** Blocks that belong in it, and were left out to keep it small. */
  omitted: number;
}

export interface MapNode extends GraphNode {
  /** On the overview, a conversation's first message stands for the whole of it. */
  conversation: { title: string; messages: number } | null;
  subject: string | null;
  /** Where it was left on the overview. */
  position: Point | null;
}

export interface MemoryMap extends Graph<MapNode> {
  /** The first thing that was said or believed. */
  earliestAt: Instant | null;
}

export const MapView = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('overview') }),
  z.object({ kind: z.literal('focus'), id: Id, depth: z.int().min(1).max(MOST_DEPTH) }),
  z.object({ kind: z.literal('trace'), id: Id }),
  z.object({ kind: z.literal('conversation'), id: Id }),
]);
export type MapView = z.infer<typeof MapView>;

const NodeLimit = z.int().min(1).max(GRAPH_NODES.most).default(GRAPH_NODES.usual);
const SomeIds = z.array(Id).max(GRAPH_NODES.usual).default([]);

export const MapQuery = z.object({
  view: MapView.default({ kind: 'overview' }),
  filter: BlockFilter.default({}),
  asOf: InstantInput.optional(),
  /** Nodes whose neighbours are shown too. */
  expanded: SomeIds,
  /** Blocks that the overview must show, such as the hits of a search. */
  including: SomeIds,
  limit: NodeLimit,
});
export type MapQuery = z.infer<typeof MapQuery>;

export const ListSort = z.enum(['level', 'newest', 'oldest', 'strongest', 'weakest', 'cited']);
export type ListSort = z.infer<typeof ListSort>;

export const ListQuery = z.object({
  filter: BlockFilter.default({}),
  /** Every word must be in the text, in any case; or it is an id. */
  search: z.string().max(SEARCH_CHARS).default(''),
  /** Lists what is archived, superseded or pruned, in place of what is current. */
  retired: z.boolean().default(false),
  sort: ListSort.default('level'),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(500).default(100),
});
export type ListQuery = z.infer<typeof ListQuery>;

export interface BlockPage {
  blocks: BlockSummary[];
  total: number;
}

export const SnapshotCursor = z.object({ section: z.int().min(0), created: InstantInput, seq: z.int() });
export type SnapshotCursor = z.infer<typeof SnapshotCursor>;

/** The parts, joined as they are, make the snapshot. */
export interface SnapshotPart {
  markdown: string;
  next: SnapshotCursor | null;
}

const Coordinate = z.number().min(-1e7).max(1e7);

export const exploreMethods = {
  'memory.stats': method(ANYONE, z.object({})).returns<Stats>(),
  /** What is within `depth` edges of a block. Rejected edges are not followed. */
  'memory.graph': method(
    ANYONE,
    z.object({
      id: Id,
      depth: z.int().min(0).max(MOST_DEPTH).default(2),
      sources: z.boolean().default(false),
      limit: NodeLimit,
    }),
  ).returns<Graph>(),
  'memory.render': method(
    ANYONE,
    z.object({ tier: Tier.default('ltm'), after: SnapshotCursor.optional() }),
  ).returns<SnapshotPart>(),

  'memory.list': method(USER, ListQuery).reads('memory').returns<BlockPage>(),
  'memory.health': method(USER, z.object({ days: z.int().min(1).max(366).default(30) }))
    .reads('memory', 'proposals', 'index', 'settings')
    .returns<Health>(),
  'memory.map': method(USER, MapQuery).reads('memory', 'proposals', 'threads', 'index').returns<MemoryMap>(),
  /** Saves places on the overview. With `afresh`, every other place is dropped. */
  'memory.place': method(
    USER,
    z.object({
      places: z.array(z.object({ id: Id, x: Coordinate, y: Coordinate })).max(GRAPH_NODES.most),
      afresh: z.boolean().default(false),
    }),
  ).returns(),
};
