import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleEllipsis,
  LoaderCircle,
  type LucideIcon,
  RotateCw,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { type Thread, type ThreadState, UNFINISHED_STATES } from '#shared/thread.ts';
import { Badge, Button, Spinner, type Tone, useAction } from '../../ui/index.ts';

export const STATES: Record<ThreadState, { label: string; icon: LucideIcon; tone: Tone }> = {
  queued: { label: 'Queued', icon: CircleDashed, tone: 'neutral' },
  running: { label: 'Running', icon: LoaderCircle, tone: 'accent' },
  waiting: { label: 'Waiting', icon: CircleEllipsis, tone: 'accent' },
  suspended: { label: 'Suspended', icon: CirclePause, tone: 'warning' },
  done: { label: 'Done', icon: CircleCheck, tone: 'success' },
  failed: { label: 'Failed', icon: CircleAlert, tone: 'danger' },
  cancelled: { label: 'Cancelled', icon: Ban, tone: 'neutral' },
};

export function StateIcon({ state }: { state: ThreadState }): ReactNode {
  const { icon: Icon, tone } = STATES[state];
  return (
    <span style={{ display: 'flex', color: `var(--${tone === 'neutral' ? 'text-faint' : tone})` }}>
      {state === 'running' ? <Spinner /> : <Icon size={14} aria-hidden />}
    </span>
  );
}

export function StateBadge({ state }: { state: ThreadState }): ReactNode {
  const { label, icon, tone } = STATES[state];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

/** Cancel while it is unfinished, and try again once it has stopped short. */
export function ThreadActions({ thread: { id, state, title } }: { thread: Thread }): ReactNode {
  const cancel = useAction('threads.cancel');
  const requeue = useAction('threads.retry');

  if (UNFINISHED_STATES.includes(state)) {
    return (
      <Button size="sm" aria-label={`Cancel ${title}`} busy={cancel.pending} onClick={() => void cancel.run({ id })}>
        Cancel
      </Button>
    );
  }
  if (state === 'done') return null;
  return (
    <Button
      size="sm"
      icon={RotateCw}
      aria-label={`Retry ${title}`}
      busy={requeue.pending}
      onClick={() => void requeue.run({ id })}
    >
      Retry
    </Button>
  );
}
