import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ErrorCode } from '#shared/errors.ts';
import { type Thread, UNFINISHED_STATES } from '#shared/thread.ts';
import { SECOND } from '#shared/time.ts';
import { Button, Callout, formatDuration, navigate, useAction, useNow } from '../../../ui/index.ts';

const FIXED_IN_SETTINGS: readonly ErrorCode[] = [
  'no-model',
  'no-key',
  'bad-key',
  'no-credit',
  'bad-config',
  'over-budget',
  'model-damaged',
  'request-refused',
];

function Countdown({ until }: { until: number }): ReactNode {
  const left = until - useNow(SECOND);
  return left > SECOND ? `Trying again in ${formatDuration(left)}.` : 'Trying again.';
}

/** Why the last message has no answer, and the way on. */
export function Setback({ thread, unanswered }: { thread: Thread; unanswered: boolean }): ReactNode {
  const { id, kind, state, failure, heldUntil } = thread;
  const retry = useAction('threads.retry');

  if (UNFINISHED_STATES.includes(state)) {
    if (!failure || state !== 'queued') return null;
    return (
      <Callout tone="warning">
        {failure.message} <Countdown until={heldUntil ?? 0} />
      </Callout>
    );
  }

  const again = kind !== 'job' && (
    <Button size="sm" icon={RotateCw} busy={retry.pending} onClick={() => void retry.run({ id })}>
      Try again
    </Button>
  );
  if (state !== 'failed' || !failure)
    return unanswered && <Callout actions={again}>This message has no answer.</Callout>;

  const settings = FIXED_IN_SETTINGS.includes(failure.code) && (
    <Button size="sm" onClick={() => navigate('/settings')}>
      Open settings
    </Button>
  );
  return (
    <Callout
      tone="danger"
      actions={
        <>
          {settings}
          {again}
        </>
      }
    >
      {failure.message}
    </Callout>
  );
}
