import { type Instant, MINUTE } from '#shared/time.ts';

/** After this long without a slot, a thread is favoured. Only one is at a time, so a backlog cannot crowd out chat. */
export const STARVING_MS = 5 * MINUTE;

export interface Contender {
  id: string;
  priority: number;
  ticket: number;
  queuedAt: Instant;
  favoured: number;
}

export interface Plan {
  suspend: Contender[];
  start: Contender[];
}

/** Higher priority first, and first come first served within one. */
function queueOrder(a: Contender, b: Contender): number {
  return b.priority - a.priority || a.ticket - b.ticket;
}

function starving(running: readonly Contender[], ready: readonly Contender[], now: Instant): Contender | undefined {
  if (running.some((thread) => thread.favoured)) return undefined;
  return ready.filter((thread) => now - thread.queuedAt >= STARVING_MS).sort((a, b) => a.queuedAt - b.queuedAt)[0];
}

/** Who gives up a slot and who gets one. Afterwards at most `limit` are running. */
export function plan(running: readonly Contender[], ready: readonly Contender[], limit: number, now: Instant): Plan {
  const chosen = starving(running, ready, now);
  // With a single slot, favouring would make chat wait.
  const queue = ready.map((thread) => (thread === chosen && limit > 1 ? { ...thread, favoured: 1 } : thread));
  const holds = new Set(running);
  const ranked = [...running, ...queue].sort(
    (a, b) =>
      b.favoured - a.favoured ||
      b.priority - a.priority ||
      Number(holds.has(b)) - Number(holds.has(a)) ||
      queueOrder(a, b),
  );
  return {
    suspend: ranked.slice(limit).filter((thread) => holds.has(thread)),
    start: ranked.slice(0, limit).filter((thread) => !holds.has(thread)),
  };
}
