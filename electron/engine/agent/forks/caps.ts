/** What bounds the work that one message can set off. */
export const CAPS = {
  /** Forks of forks: a conversation is at depth 0. */
  depth: 3,
  /** Unfinished forks of one parent. */
  fanOut: 8,
  /** Forks at any depth since the user last wrote. */
  forksPerMessage: 24,
  /** Dollars that those forks may spend between them. */
  forkSpendUsd: 3,
  /** Model calls in one turn. */
  steps: 20,
  broadcastsPerTurn: 3,
} as const;
