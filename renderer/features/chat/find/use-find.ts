import { useState } from 'react';
import type { Found, FoundInFile } from '#shared/api/chat.ts';
import { useDebounced, useHotkeys, useQuery } from '../../../ui/index.ts';

export const FIND_KEYS = '$mod+f';

/** One place where the words are: the `nth` in its message, from 0. */
export interface Match {
  messageId: string;
  nth: number;
  /** Set if it is in one of the message's files. */
  file?: FoundInFile;
  /** Changes each time that it should be brought into sight. */
  visit: string;
}

export interface Find {
  /** Null while the bar is closed. */
  typed: string | null;
  type: (text: string) => void;
  open: () => void;
  close: () => void;
  /** Changes each time that the bar is asked for. */
  openings: number;
  error: Error | null;
  spellings: readonly string[] | undefined;
  match: Match | undefined;
  /** Null until there is an answer. `at` counts from 1. */
  tally: { at: number; total: number } | null;
  step: (by: 1 | -1) => void;
}

function matchAt({ messages }: Found, index: number, visit: string): Match | undefined {
  let nth = index;
  for (const { id, count, file } of messages) {
    if (nth < count) return { messageId: id, nth, file, visit };
    nth -= count;
  }
  return undefined;
}

/** The engine searches, since the page holds only a window of the conversation. It starts from the newest match. */
export function useFind(threadId: string): Find {
  const [typed, setTyped] = useState<string | null>(null);
  const [openings, setOpenings] = useState(0);
  const [moved, setMoved] = useState({ text: '', index: 0, steps: 0 });
  const text = useDebounced(typed?.trim() ?? '');
  const active = typed !== null && text !== '';
  const query = useQuery('conversations.find', { id: threadId, text }, { enabled: active });
  const found = active ? query.data : undefined;
  const total = found?.messages.reduce((sum, { count }) => sum + count, 0) ?? 0;
  const index = Math.min(moved.text === text ? moved.index : total, total - 1);

  function open(): void {
    setTyped((current) => current ?? '');
    setOpenings((count) => count + 1);
  }

  function step(by: 1 | -1): void {
    if (total > 0) setMoved({ text, index: (index + by + total) % total, steps: moved.steps + 1 });
  }

  useHotkeys({ [FIND_KEYS]: open }, { everywhere: true });

  return {
    typed,
    openings,
    open,
    step,
    type: setTyped,
    close: () => setTyped(null),
    error: active ? query.error : null,
    spellings: found?.spellings,
    match: found && matchAt(found, index, `${moved.steps} ${text}`),
    tally: found ? { at: index + 1, total } : null,
  };
}
