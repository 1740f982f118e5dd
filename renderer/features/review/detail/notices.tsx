import { Clock, MessageCircleQuestionMark, ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EarlierRejection } from '#shared/api/review.ts';
import type { Advice, Proposal } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import { Button, Callout, RelativeTime, useAction, WordDiff } from '../../../ui/index.ts';
import type { Drafts } from '../editor/drafts.ts';

const ADVICE = {
  approve: { icon: ThumbsUp, words: 'Reverie would approve this.' },
  reject: { icon: ThumbsDown, words: 'Reverie would reject this.' },
  leave: { icon: MessageCircleQuestionMark, words: 'Reverie left this to you.' },
} as const;

export function StaleNotice({ proposal: { id }, editing }: { proposal: Proposal; editing: Drafts }): ReactNode {
  const update = useAction('proposals.update');
  return (
    <Callout
      tone="warning"
      actions={
        <Button size="sm" busy={update.pending} onClick={() => void editing.replace(() => update.run({ id }))}>
          Bring it up to date
        </Button>
      }
    >
      <strong>Out of date.</strong> The memory that this would change has changed since it was proposed.
    </Callout>
  );
}

export function LaterNotice({ id, at }: { id: string; at: Instant }): ReactNode {
  const later = useAction('proposals.later');
  return (
    <Callout
      icon={Clock}
      actions={
        <Button size="sm" busy={later.pending} onClick={() => void later.run({ ids: [id], later: false })}>
          Put it back
        </Button>
      }
    >
      You moved this to the end of the queue <RelativeTime at={at} />.
    </Callout>
  );
}

export function RejectionNotice({ rejection: { text, by, reason, at } }: { rejection: EarlierRejection }): ReactNode {
  return (
    <Callout icon={ThumbsDown}>
      <p>
        <strong>{by === 'user' ? 'You' : 'Reverie'} rejected something like this</strong> <RelativeTime at={at} />.
      </p>
      <p dir="auto">“{text}”</p>
      {reason && <p dir="auto">Why: {reason}</p>}
    </Callout>
  );
}

export function AdviceNotice({
  advice,
  appliesAt,
  editing,
}: {
  advice: Advice;
  appliesAt: Instant | null;
  editing: Drafts;
}): ReactNode {
  const { icon, words } = ADVICE[advice.decision];
  const { edit } = advice;
  const [draft] = editing.drafts;
  const differs = edit !== null && draft !== undefined && JSON.stringify(edit) !== JSON.stringify(draft);
  return (
    <Callout
      icon={icon}
      actions={
        differs && (
          <Button size="sm" onClick={() => editing.change([edit])}>
            Use its wording
          </Button>
        )
      }
    >
      <p>
        {editing.edited && 'Of the wording before your edit: '}
        <strong>{differs ? 'Reverie would change this, and approve it.' : words}</strong> {advice.reason}
        {appliesAt !== null && (
          <>
            {' '}
            It will do so <RelativeTime at={appliesAt} />, unless you decide first.
          </>
        )}
      </p>
      {differs && (
        <p>
          <WordDiff before={draft.text} after={edit.text} />
        </p>
      )}
    </Callout>
  );
}
