import { Progress as BaseProgress } from '@base-ui/react/progress';
import { clsx } from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './progress.module.css';

interface ProgressProps {
  label: string;
  /** From 0 to 1, or null while it is not known. */
  share: number | null;
  colour?: string;
  className?: string;
}

export function Progress({ label, share, colour, className }: ProgressProps): ReactNode {
  return (
    <BaseProgress.Root
      aria-label={label}
      value={share && Math.min(share, 1) * 100}
      className={clsx(styles.track, className)}
    >
      <BaseProgress.Indicator className={styles.bar} style={{ background: colour }} />
    </BaseProgress.Root>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle size={14} aria-hidden className={styles.spinner} />;
}
