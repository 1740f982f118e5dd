import {
  ArrowDown,
  ArrowUp,
  BookUser,
  Check,
  Flag,
  Link2,
  type LucideIcon,
  Merge,
  PenLine,
  Plus,
  Scissors,
} from 'lucide-react';
import { type EdgeType, MADE_BY_USER, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Proposal, ProposalKind, ProposalOrigin } from '#shared/proposal.ts';

export const KINDS: Record<ProposalKind, { label: string; icon: LucideIcon }> = {
  create: { label: 'New memory', icon: Plus },
  revise: { label: 'Revision', icon: PenLine },
  merge: { label: 'Merge', icon: Merge },
  promote: { label: 'Promotion', icon: ArrowUp },
  demote: { label: 'Demotion', icon: ArrowDown },
  prune: { label: 'Prune', icon: Scissors },
  link: { label: 'Link', icon: Link2 },
  loop: { label: 'Open loop', icon: Flag },
  'close-loop': { label: 'Loop to close', icon: Check },
  page: { label: 'Pages', icon: BookUser },
};

export const ORIGINS: Record<ProposalOrigin, string> = {
  asked: 'Asked for',
  'per-turn': 'Per turn',
  background: 'Background',
  import: 'Import',
  dream: 'Dream',
  mcp: 'MCP client',
  user: 'Your own change',
};

export const RELATIONS: Record<EdgeType, string> = {
  related: 'is related to',
  supports: 'supports',
  contradicts: 'contradicts',
  supersedes: 'supersedes',
  causes: 'causes',
};

export function authorOf({ madeBy }: Proposal): string {
  if (madeBy === MADE_WITHOUT_MODEL) return 'Made without a model';
  return madeBy === MADE_BY_USER ? 'Written by you' : `Proposed by ${madeBy}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
