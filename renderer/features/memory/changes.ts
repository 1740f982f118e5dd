import { useQueryClient } from '@tanstack/react-query';
import { useRef } from 'react';
import type { Client } from '#shared/api/index.ts';
import type { Changed } from '#shared/api/review.ts';
import type { Block } from '#shared/memory.ts';
import { formatCount, toast, toastError, useClient } from '../../ui/index.ts';
import { isMemory } from './words.ts';

type Movable = Pick<Block, 'id' | 'level' | 'tier' | 'status' | 'version'>;

export const MOVES = {
  promote: { label: 'Promote', done: 'Promoted', fits: (block) => isMemory(block) && block.level !== 'core' },
  demote: { label: 'Demote', done: 'Demoted', fits: (block) => isMemory(block) && block.tier === 'ltm' },
  prune: { label: 'Prune', done: 'Pruned', fits: (block) => isMemory(block) && block.status === 'active' },
} satisfies Record<string, { label: string; done: string; fits: (block: Movable) => boolean }>;

export type Move = keyof typeof MOVES;

export type Step = (client: Client) => Promise<Pick<Changed, 'verdictId'> | { verdictId: null }>;

/**
 * Makes changes in turn, and offers to undo them together. It stops at a failure, shows it and gives false.
 * A call while another is under way is a second press, and does nothing.
 */
export function useChanges(): (title: (made: number) => string, steps: readonly Step[]) => Promise<boolean> {
  const client = useClient();
  const queries = useQueryClient();
  const running = useRef(false);

  async function undo(verdictIds: string[]): Promise<void> {
    for (const id of verdictIds.toReversed()) await client.call('proposals.undo', { id });
    await queries.invalidateQueries();
  }

  return async (title, steps) => {
    if (running.current) return false;
    running.current = true;
    const verdictIds: string[] = [];
    try {
      for (const step of steps) {
        const { verdictId } = await step(client);
        if (verdictId) verdictIds.push(verdictId);
      }
      return true;
    } catch (error) {
      toastError(error);
      return false;
    } finally {
      running.current = false;
      if (verdictIds.length > 0)
        toast(title(verdictIds.length), { id: 'memory-change', undo: () => undo(verdictIds).catch(toastError) });
      void queries.invalidateQueries();
    }
  };
}

export function useMove(): (move: Move, blocks: readonly Movable[]) => Promise<boolean> {
  const change = useChanges();
  return (move, blocks) =>
    change(
      (made) => `${MOVES[move].done} ${formatCount(made, 'memory', 'memories')}`,
      blocks.filter(MOVES[move].fits).map(
        ({ id, version }) =>
          (client) =>
            client.call(`memory.${move}`, { id, seen: version }),
      ),
    );
}
