import type { ReactNode } from 'react';
import type { Installation, ModelKind } from '#shared/api/models.ts';
import { Button, Card, formatBytes, formatPercent, Progress, useAction } from '../../../ui/index.ts';
import styles from '../settings.module.css';
import { KINDS, useInstallation } from './use-install.ts';

const STAGES: Record<Installation['stage'], string> = {
  detecting: 'Getting ready',
  waiting: 'Waiting for another download of it',
  downloading: 'Downloading',
  converting: 'Converting',
  testing: 'Testing it on this machine',
};

function shareOf({ stage, doneBytes, totalBytes }: Installation): number | null {
  return stage === 'downloading' && totalBytes > 0 ? doneBytes / totalBytes : null;
}

export function InstallationCard({ installation }: { installation: Installation }): ReactNode {
  const { kind, stage, doneBytes, totalBytes } = installation;
  const cancel = useAction('models.cancel');
  const share = shareOf(installation);
  return (
    <Card className={styles.stack}>
      <div className={styles.line}>
        <strong role="status">{STAGES[stage]}</strong>
        <span className={styles.faint}>
          {share !== null && `${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`}
        </span>
        <Button size="sm" className={styles.end} busy={cancel.pending} onClick={() => void cancel.run({ kind })}>
          Cancel
        </Button>
      </div>
      <Progress label={KINDS[kind].title} share={share} />
      <p className={styles.faint}>There is no need to wait here. If it is cut short, it goes on from where it was.</p>
    </Card>
  );
}

function Download({ kind }: { kind: ModelKind }): ReactNode {
  const installation = useInstallation(kind);
  if (!installation) return null;
  const share = shareOf(installation);
  return (
    <div className={styles.download}>
      <p className={styles.line}>
        {KINDS[kind].title}
        <span className={styles.end}>{share === null ? 'Setting up' : formatPercent(share)}</span>
      </p>
      <Progress label={`${KINDS[kind].title} download`} share={share} />
    </div>
  );
}

/** A small bar for each model that is on its way; nothing otherwise. */
export function Downloads(): ReactNode {
  return (
    <>
      <Download kind="embedding" />
      <Download kind="chat" />
    </>
  );
}
