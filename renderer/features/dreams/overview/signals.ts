import type { Signal } from '#shared/api/dream.ts';
import { formatBytes, formatNumber } from '../../../ui/index.ts';

interface SignalWords {
  signal: Signal;
  name: string;
  counts: string;
  colour: string;
  format: (amount: number) => string;
}

export const SIGNALS: readonly SignalWords[] = [
  { signal: 'work', name: 'Work', counts: 'your turns', colour: 'var(--accent)', format: formatNumber },
  { signal: 'retries', name: 'Retries', counts: 'unresolved failures', colour: 'var(--danger)', format: formatNumber },
  { signal: 'novelty', name: 'Novelty', counts: 'what is new', colour: 'var(--starlight)', format: formatNumber },
  { signal: 'volume', name: 'Volume', counts: 'new messages', colour: 'var(--level-message)', format: formatBytes },
  { signal: 'backlog', name: 'Backlog', counts: 'unseen notes', colour: 'var(--level-episode)', format: formatNumber },
];
