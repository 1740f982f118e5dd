import type { BlockPreview, BlockStatus, EdgeType, Role } from '#shared/memory.ts';

export const STATUS_LABELS: Record<BlockStatus, string> = {
  active: 'Current',
  archived: 'Archived',
  superseded: 'Superseded',
  pruned: 'Pruned',
  retracted: 'Undone',
  unlisted: 'Not remembered',
};

/** How an edge reads from the block that it leaves, and from the block that it reaches. */
export const EDGE_WORDS: Record<EdgeType, { out: string; in: string }> = {
  related: { out: 'Related to', in: 'Related to' },
  supports: { out: 'Supports', in: 'Supported by' },
  contradicts: { out: 'Contradicts', in: 'Contradicted by' },
  supersedes: { out: 'Supersedes', in: 'Superseded by' },
  causes: { out: 'Causes', in: 'Caused by' },
};

const SPEAKERS: Record<Role, string> = { user: 'You', assistant: 'Assistant', system: 'Reverie', document: 'Document' };

export function speakerOf({ speaker, role }: Pick<BlockPreview, 'speaker' | 'role'>): string {
  return speaker ?? SPEAKERS[role ?? 'document'];
}

export function capitalise(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** A memory, as against the record of a conversation, which cannot be reworded. */
export function isMemory({ level, status }: Pick<BlockPreview, 'level' | 'status'>): boolean {
  return (level === 'knowledge' || level === 'core') && (status === 'active' || status === 'archived');
}

export function graphPath(kind: 'page' | 'focus' | 'trace' | 'conversation', id: string): string {
  return `/graph/${kind}/${encodeURIComponent(id)}`;
}
