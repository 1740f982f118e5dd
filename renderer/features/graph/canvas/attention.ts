import type { Emphasis, Picture } from '../picture.ts';

export interface Attention extends Emphasis {
  /** Nodes that are named in full, whatever is in the way. */
  pointed: readonly string[];
  /** The links at or around them. */
  near: ReadonlySet<string>;
}

/** Hovering over a node lights it and its neighbours, and so fades the rest. */
export function attentionOf({ marks, links }: Picture, { selected, lit }: Emphasis, hovered: string | null): Attention {
  const touching = (ids: readonly string[]): Picture['links'] =>
    links.filter(({ id, fromId, toId }) => ids.includes(id) || ids.includes(fromId) || ids.includes(toId));
  const pointed = [...new Set(hovered === null ? selected : [hovered, ...selected])];
  const node = marks.find(({ id }) => id === hovered);
  return {
    selected,
    pointed,
    near: new Set(touching(pointed).map(({ id }) => id)),
    lit: node ? new Set([node.id, ...touching([node.id]).flatMap(({ fromId, toId }) => [fromId, toId])]) : lit,
  };
}
