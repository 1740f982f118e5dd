import { ArrowLeft, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import type { Dream } from '#shared/api/dream.ts';
import {
  Button,
  Callout,
  formatDateTime,
  formatMoney,
  Loaded,
  navigate,
  PageHeader,
  useAction,
  useQuery,
} from '../../../ui/index.ts';
import { StateBadge } from '../../threads/index.ts';
import { hadModel, isUnderWay, modelOf, TRIGGERS } from '../words.ts';
import styles from './replay.module.css';
import { Replay } from './replay.tsx';

function StopOrResume({ dream }: { dream: Dream }): ReactNode {
  const cancel = useAction('threads.cancel');
  const retry = useAction('threads.retry');
  if (dream.state === 'done') return null;
  return isUnderWay(dream) ? (
    <Button busy={cancel.pending} onClick={() => void cancel.run({ id: dream.threadId })}>
      Stop
    </Button>
  ) : (
    <Button icon={RotateCw} busy={retry.pending} onClick={() => void retry.run({ id: dream.threadId })}>
      Resume
    </Button>
  );
}

export function ReplayPage({ id }: { id: string }): ReactNode {
  const replay = useQuery('dream.replay', { id });
  const [search] = useSearchParams();
  const dream = replay.data?.dream;
  return (
    <>
      <PageHeader
        title={dream ? `Dream of ${formatDateTime(dream.startedAt)}` : 'Dream'}
        actions={
          <>
            {dream && <StopOrResume dream={dream} />}
            <Button variant="ghost" icon={ArrowLeft} onClick={() => navigate('/dreams')}>
              All dreams
            </Button>
          </>
        }
      >
        {dream && dream.state !== 'done' && <StateBadge state={dream.state} />}
        {dream && (
          <span className={styles.facts}>
            {[TRIGGERS[dream.trigger], modelOf(dream), formatMoney(dream.costUsd), `seed ${dream.seed}`].join(' · ')}
          </span>
        )}
      </PageHeader>
      {dream?.failure && (
        <Callout tone={isUnderWay(dream) ? 'warning' : 'danger'} className={styles.notice}>
          {dream.failure.message}
        </Callout>
      )}
      {dream && !hadModel(dream) && (
        <Callout className={styles.notice}>
          Made without a model: it only looked for near-duplicates and for links by similarity.
        </Callout>
      )}
      <Loaded query={replay}>{(recording) => <Replay recording={recording} autoplay={search.has('play')} />}</Loaded>
    </>
  );
}
