import { Eraser } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ForgetTarget, isNothing } from '#shared/api/forget.ts';
import { Button, Loaded, useQuery } from '../../../ui/index.ts';
import { ForgetDialog, ForgetPreview } from '../../forget/index.ts';
import styles from './forget-card.module.css';

/** What an answer offers to forget. Only the newest shows its preview unasked, since making one reads the whole store. */
export function ForgetCard({ target, isNewest }: { target: ForgetTarget; isNewest: boolean }): ReactNode {
  const [stage, setStage] = useState<'offered' | 'confirming' | 'kept'>('offered');
  const showsPreview = isNewest && stage === 'offered';
  const preview = useQuery('forget.preview', { target, withSources: false }, { enabled: showsPreview });
  if (target.kind === 'any') return null;

  return (
    <div role="group" aria-label="Offer to forget" className={styles.card}>
      <div className={styles.heading}>
        <Eraser aria-hidden />
        <span className="truncate">{target.kind === 'phrase' ? `Forget “${target.text}”?` : 'Forget this?'}</span>
      </div>
      {showsPreview && <Loaded query={preview}>{(plan) => <ForgetPreview plan={plan} withSources={false} />}</Loaded>}
      <div className={styles.actions}>
        <Button
          size="sm"
          variant="danger"
          disabled={preview.data && isNothing(preview.data)}
          onClick={() => setStage('confirming')}
        >
          Forget…
        </Button>
        {showsPreview && (
          <Button size="sm" variant="ghost" onClick={() => setStage('kept')}>
            Keep it
          </Button>
        )}
        <span>Nothing goes until you confirm.</span>
      </div>
      {stage === 'confirming' && <ForgetDialog target={target} onClose={() => setStage('kept')} />}
    </div>
  );
}
