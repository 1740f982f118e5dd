import type { Edge } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';

export type NewEdge = Pick<Edge, 'fromId' | 'toId' | 'type' | 'state' | 'reason'> &
  Partial<Pick<Edge, 'proposalId' | 'verdictId'>>;

export function insertEdge(ctx: Context, edge: NewEdge): void {
  ctx.store.insert('edge', { ...edge, reason: edge.reason && safeToStore(edge.reason), createdAt: ctx.clock.now() });
}

/** In both directions, and in every state. */
export function edgesOf(ctx: Context, blockId: string): Edge[] {
  return ctx.store.all<Edge>('SELECT * FROM edge WHERE fromId = @blockId OR toId = @blockId ORDER BY id', { blockId });
}
