import type { Places, Plan } from './plan.ts';

const GAP = { column: 165, row: 64, roomyRow: 130 } as const;
/** Up to this many messages, there is height to spare for the labels between the rows. */
const FEW_ROWS = 6;

/** A trace or an episode tree: each block stands to the left of what it came from, with the messages last, in order. */
export function layers({ nodes, links }: Plan): Places {
  const sourceLinks = links.filter((link) => link.source);
  const sources = Map.groupBy(sourceLinks, (link) => link.fromId);
  const columns = new Map(nodes.map(({ id }) => [id, 0]));
  // Bounded by the number of nodes, should sources ever run in a circle.
  for (let round = 0, moved = true; moved && round < nodes.length; round++) {
    moved = false;
    for (const { fromId, toId } of sourceLinks) {
      const beyond = (columns.get(fromId) ?? 0) + 1;
      if ((columns.get(toId) ?? 0) >= beyond) continue;
      columns.set(toId, beyond);
      moved = true;
    }
  }
  const last = Math.max(0, ...columns.values());
  const leaves = new Set(nodes.filter(({ leaf }) => leaf).map(({ id }) => id));

  const rowGap = leaves.size <= FEW_ROWS ? GAP.roomyRow : GAP.row;
  const places: Places = new Map();
  const entered = new Set<string>();
  let nextRow = 0;
  function place(id: string): number {
    entered.add(id);
    const rows = (sources.get(id) ?? []).flatMap(({ toId }) => (entered.has(toId) ? [] : place(toId)));
    const row = rows.length > 0 ? (Math.min(...rows) + Math.max(...rows)) / 2 : nextRow++;
    places.set(id, { x: (leaves.has(id) ? last : (columns.get(id) ?? 0)) * GAP.column, y: row * rowGap });
    return row;
  }
  for (const { id } of nodes) if (!entered.has(id)) place(id);
  return places;
}
