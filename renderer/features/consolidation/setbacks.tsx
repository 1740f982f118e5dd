import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ConsolidationStatus } from '#shared/api/consolidation.ts';
import { Button, conversationPath, formatNumber, useAction } from '../../ui/index.ts';
import styles from './consolidation.module.css';

export function Setbacks({ status: { setbacks, setbackCount } }: { status: ConsolidationStatus }): ReactNode {
  const retryOne = useAction('threads.retry');
  const retryAll = useAction('consolidation.retry');
  if (setbackCount === 0) return null;
  return (
    <section aria-label="Failures" className={styles.part}>
      <div className={styles.row}>
        <h3>Could not be done</h3>
        <Button size="sm" icon={RotateCw} busy={retryAll.pending} onClick={() => void retryAll.run({})}>
          {setbackCount === 1 ? 'Retry' : `Retry all ${formatNumber(setbackCount)}`}
        </Button>
      </div>
      <ul className={styles.setbacks}>
        {setbacks.map(({ jobId, threadId, title, failure, retryAt }) => (
          <li key={jobId}>
            <div className={styles.row}>
              {threadId === null ? (
                title
              ) : (
                <Link href={conversationPath(threadId)} className="truncate">
                  {title || 'Untitled'}
                </Link>
              )}
              {retryAt === null && setbackCount > 1 && (
                <Button
                  size="sm"
                  variant="ghost"
                  aria-label={`Retry ${title}`}
                  onClick={() => void retryOne.run({ id: jobId })}
                >
                  Retry
                </Button>
              )}
            </div>
            <p className={styles.faint}>
              {failure.message} {retryAt !== null && 'Reverie will try again by itself.'}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
