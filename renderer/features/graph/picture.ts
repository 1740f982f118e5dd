import type { GraphLink, MapNode, MapView, Point } from '#shared/api/explore.ts';
import { LEVELS } from '../../ui/index.ts';

export interface PlacedNode extends MapNode, Point {}

/** A map with a place for every node. */
export interface Picture {
  kind: MapView['kind'];
  /** The view is fitted to the picture whenever this changes. */
  framing: string;
  nodes: PlacedNode[];
  links: GraphLink[];
}

/** What stands out. With `lit`, all else is faded. */
export interface Emphasis {
  selected: readonly string[];
  lit: ReadonlySet<string> | null;
}

const DIAMETERS = { message: 9, episode: 13, knowledge: 17, core: 30 } as const;
const MOST_GROWTH = 24;

/** It grows with citations or, for a conversation, with its length. */
export function diameterOf({ level, citations, conversation }: MapNode): number {
  const growth = conversation ? 1.5 * Math.log2(conversation.messages) : 4.5 * Math.sqrt(citations);
  return DIAMETERS[level] + Math.min(MOST_GROWTH, growth);
}

export function titleOf({ conversation, preview }: MapNode): string {
  return conversation?.title ?? preview;
}

export function isTree(kind: MapView['kind']): boolean {
  return kind === 'trace' || kind === 'conversation';
}

export function kindOf({ level, tier, conversation }: MapNode): string {
  if (conversation) return 'Conversation';
  return level === 'knowledge' && tier === 'stm' ? 'Note' : LEVELS[level].label;
}
