import { Wrench } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { type Approval, argumentsInWords, cautionInWords, type Verdict } from '#shared/api/tools.ts';
import { Badge, Button, Callout, useAction, useQuery } from '../../ui/index.ts';
import styles from './approvals.module.css';

function ApprovalCard({ approval, inThread }: { approval: Approval; inThread: string }): ReactNode {
  const { id, threadId, threadTitle, server, tool } = approval;
  const caution = cautionInWords(approval);
  const answer = useAction('tools.answer');
  const given = argumentsInWords(approval.arguments);
  const says = (verdict: Verdict): { size: 'sm'; disabled: boolean; onClick: () => void } => ({
    size: 'sm',
    disabled: answer.pending,
    onClick: () => void answer.run({ id, verdict }),
  });

  return (
    <div role="group" aria-label={`Allow ${tool}?`} className={styles.card}>
      <div className={styles.heading}>
        <Wrench aria-hidden />
        <span>
          Allow <b>{tool}</b> from <b>{server}</b>?
        </span>
        {threadId !== inThread && <Badge>For {threadTitle}</Badge>}
      </div>
      {given.length === 0 ? (
        <p className={styles.none}>It is sent no arguments.</p>
      ) : (
        <dl className={styles.arguments}>
          {given.map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>
                <pre>{value}</pre>
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {caution && <Callout tone="warning">{caution}</Callout>}
      <div className={styles.actions}>
        <Button variant="primary" {...says('once')}>
          Allow once
        </Button>
        {!caution && <Button {...says('always')}>Always allow this tool</Button>}
        <Button variant="ghost" {...says('no')}>
          No
        </Button>
      </div>
    </div>
  );
}

/** The calls of a thread and its forks that wait for an answer. None takes the focus, so no keystroke can answer one by chance. */
export function Approvals({ threadId }: { threadId: string }): ReactNode {
  const { data } = useQuery('tools.approvals', { threadId }, { urgent: true });
  return data?.approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} inThread={threadId} />);
}
