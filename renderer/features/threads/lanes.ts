import type { Thread, ThreadState } from '#shared/thread.ts';

export interface Lane {
  thread: Thread;
  depth: number;
}

/** What is at work comes first, then what needs the user, and the long tail of a queue last. */
const URGENCY: Record<ThreadState, number> = {
  running: 0,
  waiting: 0,
  suspended: 1,
  failed: 1,
  done: 2,
  cancelled: 2,
  queued: 3,
};

/** The tree as rows: each thread, then its forks in the order in which they were started. */
export function lanesOf(threads: Thread[]): Lane[] {
  const ids = new Set(threads.map(({ id }) => id));
  const byParent = Map.groupBy(threads, ({ parentId }) => (parentId !== null && ids.has(parentId) ? parentId : null));
  const branch = (thread: Thread, depth: number): Lane[] => [
    { thread, depth },
    ...(byParent.get(thread.id) ?? [])
      .toSorted((a, b) => a.createdAt - b.createdAt)
      .flatMap((fork) => branch(fork, depth + 1)),
  ];

  return (byParent.get(null) ?? [])
    .map((root) => {
      const lanes = branch(root, 0);
      return { root, lanes, urgency: Math.min(...lanes.map(({ thread }) => URGENCY[thread.state])) };
    })
    .sort((a, b) => a.urgency - b.urgency || b.root.priority - a.root.priority || b.root.updatedAt - a.root.updatedAt)
    .flatMap(({ lanes }) => lanes);
}
