import type { Outlook, Pressure, Signal } from '#shared/api/dream.ts';
import type { Settings } from '#shared/settings.ts';
import { MINUTE } from '#shared/time.ts';

/** The amount at which a signal alone reaches the default threshold. */
const FULL: Record<Signal, number> = { work: 400, retries: 6, novelty: 12, volume: 400_000, backlog: 40 };

export interface Circumstances {
  turns: number;
  /** Null before the first dream. */
  sinceLastMs: number | null;
  sinceReplyMs: number;
  dreaming: boolean;
  overBudget: boolean;
}

export function pressureOf(amounts: Record<Signal, number>): Pressure {
  const read = (signal: Signal): Pressure['signals'][Signal] => ({
    amount: amounts[signal],
    full: FULL[signal],
    share: Math.min(1, amounts[signal] / FULL[signal]),
  });
  const signals = {
    work: read('work'),
    retries: read('retries'),
    novelty: read('novelty'),
    volume: read('volume'),
    backlog: read('backlog'),
  };
  return { score: Object.values(signals).reduce((sum, { share }) => sum + share, 0), signals };
}

function gapWords({ turns, sinceLastMs }: Circumstances, settings: Settings): string | null {
  if (sinceLastMs === null) return null;
  const [minutes, more] = [Math.ceil(settings.dreamGapMinutes - sinceLastMs / MINUTE), settings.dreamGapTurns - turns];
  const left = [
    minutes > 0 && `${minutes} more min`,
    more > 0 && `${more} more ${more === 1 ? 'turn' : 'turns'}`,
  ].filter(Boolean);
  return left.length > 0 ? left.join(' and ') : null;
}

/** Whether a dream starts now. The gap between dreams wins over both the pressure and the floor. */
export function outlook({ score }: Pressure, now: Circumstances, settings: Settings): Outlook {
  const due = score >= settings.dreamThreshold ? 'pressure' : now.turns >= settings.dreamEveryTurns ? 'floor' : null;
  const held = (heldBy: Outlook['heldBy'], words: string): Outlook => ({ due, heldBy, words });
  if (now.dreaming) return held('dreaming', 'A dream has started, and has not finished.');
  if (due === null) {
    const when = `when the pressure reaches ${settings.dreamThreshold}, or in ${settings.dreamEveryTurns - now.turns} more turns`;
    return held(
      null,
      settings.capture === 'manual'
        ? `Capture is manual, so dreams start only when you ask. One would be due ${when}.`
        : `The next dream starts ${when}.`,
    );
  }
  if (settings.capture === 'manual')
    return held('capture', 'A dream is due, but capture is manual, so none starts by itself.');
  const gap = gapWords(now, settings);
  if (gap !== null) return held('gap', `A dream is due, but the last was recent: it waits for ${gap}.`);
  if (now.overBudget)
    return held(
      'budget',
      "A dream is due, but today's budget is spent. It starts tomorrow, or when you raise the budget.",
    );
  if (now.sinceReplyMs < settings.dreamQuietMinutes * MINUTE)
    return held(
      'replying',
      `A dream is due, and starts once no reply has streamed for ${settings.dreamQuietMinutes} min.`,
    );
  return held(null, 'A dream is about to start.');
}
