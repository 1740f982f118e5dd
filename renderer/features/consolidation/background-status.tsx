import { CircleCheck, CircleHelp, CirclePause, type LucideIcon, Clock, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ConsolidationStatus } from '#shared/api/consolidation.ts';
import type { IndexStatus } from '#shared/api/recall.ts';
import type { SpendSummary } from '#shared/api/spend.ts';
import { MINUTE } from '#shared/time.ts';
import {
  Button,
  Dialog,
  formatCount,
  formatMoney,
  formatNumber,
  Popover,
  Progress,
  Spinner,
  useQuery,
} from '../../ui/index.ts';
import styles from './consolidation.module.css';
import { ConsolidationEstimate } from './estimate.tsx';
import { Setbacks } from './setbacks.tsx';

interface Headline {
  text: string;
  /** With none, a spinner. */
  icon?: LucideIcon;
  tone?: 'danger' | 'warning' | 'accent';
}

function toEmbed(index: IndexStatus | undefined): number {
  return index?.model ? index.unembedded : 0;
}

/** The one thing most worth saying in a line. */
function headlineOf(status: ConsolidationStatus, index: IndexStatus | undefined): Headline {
  if (status.setbackCount > 0)
    return { text: formatCount(status.setbackCount, 'failure'), icon: TriangleAlert, tone: 'danger' };
  if (status.pausedByBudget) return { text: 'Paused by budget', icon: CirclePause, tone: 'warning' };
  if (status.running) return { text: 'Consolidating' };
  if (toEmbed(index) > 0) return { text: `Embedding ${formatNumber(toEmbed(index))}` };
  if (status.imports.some(({ choice }) => choice === null))
    return { text: 'Learn from an import?', icon: CircleHelp, tone: 'accent' };
  return status.pending > 0
    ? { text: `${formatNumber(status.pending)} to consolidate`, icon: Clock }
    : { text: 'Up to date', icon: CircleCheck };
}

function Spend({ spend: { today, month, budget }, paused }: { spend: SpendSummary; paused: boolean }): ReactNode {
  return (
    <section aria-label="Spend" className={styles.part}>
      <dl className={styles.figures}>
        {Object.entries({ Today: today, 'This month': month }).map(([period, { costUsd, calls }]) => (
          <div key={period}>
            <dt>{period}</dt>
            <dd>
              <strong>{formatMoney(costUsd)}</strong> {formatCount(calls, 'call')}
            </dd>
          </div>
        ))}
      </dl>
      <Progress
        label="Daily budget used"
        share={budget.reached ? 1 : budget.spentUsd / budget.limitUsd}
        colour={paused ? 'var(--warning)' : undefined}
      />
      <p className={styles.faint}>
        Background work has used {formatMoney(budget.spentUsd)} of today’s {formatMoney(budget.limitUsd)}.{' '}
        {paused && 'It goes on tomorrow; chat is not affected. '}
        <Link href="/settings/budget">{paused ? 'Raise the budget' : 'Change'}</Link>
      </p>
    </section>
  );
}

function Work({
  status,
  index,
  onChoose,
}: {
  status: ConsolidationStatus;
  index: IndexStatus | undefined;
  onChoose: (importId: string) => void;
}): ReactNode {
  const leftOut = status.imports.filter(({ choice }) => choice !== 'all');
  return (
    <section aria-label="Work" className={styles.part}>
      <p className={styles.row}>
        Consolidation{' '}
        <span>{status.pending > 0 ? `${formatCount(status.pending, 'conversation')} to go` : 'Up to date'}</span>
      </p>
      {index && (
        <p className={styles.row}>
          Embedding{' '}
          <span>
            {index.model === null
              ? 'No model yet'
              : index.unembedded > 0
                ? `${formatCount(index.unembedded, 'block')} to go`
                : 'Up to date'}
          </span>
        </p>
      )}
      {leftOut.map(({ importId, conversations, choice }) => (
        <p key={importId} className={styles.row}>
          {formatCount(conversations, 'imported conversation')}
          <Button size="sm" onClick={() => onChoose(importId)}>
            {choice === null ? 'See the estimate' : 'Change choice'}
          </Button>
        </p>
      ))}
    </section>
  );
}

/** One line in the sidebar, which opens onto spend, backlogs and failures. */
export function BackgroundStatus(): ReactNode {
  const status = useQuery('consolidation.status', {}, { everyMs: MINUTE }).data;
  const spend = useQuery('spend.summary', {}, { everyMs: MINUTE }).data;
  const index = useQuery('recall.status', {}).data;
  const [choosingFor, setChoosingFor] = useState<string | null>(null);
  if (!status || !spend) return null;

  const { text, icon: Icon, tone } = headlineOf(status, index);
  const line = (
    <button type="button" className={styles.line} data-tone={tone}>
      <span className="visually-hidden">Background work: </span>
      {Icon ? <Icon size={14} aria-hidden /> : <Spinner />}
      <span className="truncate">{text}</span>
      {spend.today.costUsd > 0 && (
        <span className={styles.today} title="Spent today">
          {formatMoney(spend.today.costUsd)}
        </span>
      )}
    </button>
  );
  const close = (): void => setChoosingFor(null);
  return (
    <>
      {/* The key closes it, so that it does not stay on top of the dialog. */}
      <Popover key={choosingFor} label="Background work" trigger={line}>
        <div className={styles.panel}>
          <Spend spend={spend} paused={status.pausedByBudget} />
          <Work status={status} index={index} onChoose={setChoosingFor} />
          <Setbacks status={status} />
        </div>
      </Popover>
      {choosingFor !== null && (
        <Dialog title="Imported conversations" wide onClose={close} actions={<Button onClick={close}>Done</Button>}>
          <ConsolidationEstimate importId={choosingFor} />
        </Dialog>
      )}
    </>
  );
}
