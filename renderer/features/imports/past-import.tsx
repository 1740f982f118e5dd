import { CheckCheck, Ellipsis } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportState, PastImport } from '#shared/api/imports.ts';
import {
  Badge,
  Button,
  formatCount,
  formatNumber,
  IconButton,
  Menu,
  MenuItem,
  navigate,
  RelativeTime,
  toast,
  type Tone,
  useAction,
} from '../../ui/index.ts';
import { ConsolidationEstimate } from '../consolidation/index.ts';
import { ForgetDialog, UndoImportDialog } from '../forget/index.ts';
import { PrivateButton } from '../privacy/index.ts';
import { describeCounts, Skipped } from './findings.tsx';
import { dismiss, isWorking, useFlow, useImporter } from './flow.ts';
import styles from './imports.module.css';
import { Unanswered } from './questions.tsx';

const STATES: Partial<Record<ImportState, { label: string; tone: Tone }>> = {
  running: { label: 'Running', tone: 'accent' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
  failed: { label: 'Failed', tone: 'danger' },
};

export function PastImportRow({ past }: { past: PastImport }): ReactNode {
  const importer = useImporter();
  const busy = useFlow(isWorking);
  const approve = useAction('imports.approve');
  const cancel = useAction('imports.cancel');
  const [undoing, setUndoing] = useState(false);
  const [forgetting, setForgetting] = useState(false);
  const [estimating, setEstimating] = useState(false);
  const state = STATES[past.state];

  function resume(): void {
    importer.start({ paths: past.paths, scope: past.scope ?? undefined, watch: past.watched, ...past.options });
  }

  async function approveAll(): Promise<void> {
    const result = await approve.run({ id: past.id });
    if (result) toast(`Approved ${formatCount(result.approved, 'memory', 'memories')}`);
  }

  function undone(): void {
    if (useFlow.getState().step === 'imported') dismiss();
    toast('Import undone');
  }

  return (
    <li className={styles.past}>
      <div className={styles.about}>
        <div className={styles.row}>
          <strong className="truncate">{past.name}</strong>
          {state && <Badge tone={state.tone}>{state.label}</Badge>}
        </div>
        <p className={styles.faint}>
          <RelativeTime at={past.startedAt} /> · {describeCounts(past)}
          {past.scope !== null && ` · in ${past.scope}`}
        </p>
        {past.failure && <p className={styles.faint}>{past.failure.message}</p>}
        <Unanswered unanswered={past.unanswered} />
        <Skipped skipped={past.skipped} />
      </div>
      {past.state === 'running' ? (
        <Button onClick={() => void cancel.run({ id: past.id })}>Stop</Button>
      ) : (
        <div className={styles.row}>
          {past.state !== 'done' && (
            <Button disabled={busy} onClick={resume}>
              Resume
            </Button>
          )}
          {past.pending > 0 && (
            <>
              <Button onClick={() => navigate(`/review?batch=${past.id}`)}>Review</Button>
              <Button icon={CheckCheck} busy={approve.pending} onClick={() => void approveAll()}>
                Approve all {formatNumber(past.pending)}
              </Button>
            </>
          )}
          <PrivateButton id={past.id} />
          <Button variant="ghost" onClick={() => setUndoing(true)}>
            Undo
          </Button>
          <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
            <MenuItem danger onSelect={() => setForgetting(true)}>
              Forget for good…
            </MenuItem>
          </Menu>
        </div>
      )}
      {past.state !== 'running' && past.messages > 0 && (
        <details className={styles.learning} onToggle={({ currentTarget }) => setEstimating(currentTarget.open)}>
          <summary>Learn from it</summary>
          {estimating && <ConsolidationEstimate importId={past.id} />}
        </details>
      )}
      {undoing && (
        <UndoImportDialog id={past.id} name={past.name} onClose={() => setUndoing(false)} onUndone={undone} />
      )}
      {forgetting && <ForgetDialog target={{ kind: 'import', id: past.id }} onClose={() => setForgetting(false)} />}
    </li>
  );
}
