import type { ReactNode } from 'react';
import type { SpendSummary } from '#shared/api/spend.ts';
import { Card, formatCount, formatMoney, Loaded, Progress, Section, useQuery } from '../../../ui/index.ts';
import { Row, Rows, SwitchRow, TypedRow } from '../controls/rows.tsx';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';

function Used({ limitUsd, spentUsd, reached }: SpendSummary['budget']): ReactNode {
  return (
    <Row
      title={`${formatMoney(spentUsd)} of ${formatMoney(limitUsd)} used today`}
      hint={reached ? 'Paid background work is paused until tomorrow.' : 'It starts afresh at midnight.'}
    >
      <Progress
        className={styles.wide}
        label="Daily budget used"
        share={reached ? 1 : spentUsd / limitUsd}
        colour={reached ? 'var(--warning)' : undefined}
      />
    </Row>
  );
}

function Spend({ today, month, byRole }: SpendSummary): ReactNode {
  return (
    <Section title="Spend" hint="Chat and background work together, worked out from list prices.">
      <div className={styles.figures}>
        {Object.entries({ Today: today, 'This month': month }).map(([period, { costUsd, calls }]) => (
          <Card key={period} role="group" aria-label={period}>
            <p className={styles.faint}>{period}</p>
            <strong>{formatMoney(costUsd)}</strong>
            <p className={styles.faint}>{formatCount(calls, 'call')}</p>
          </Card>
        ))}
      </div>
      {byRole.length > 0 && (
        <Rows>
          {byRole.map(({ role, calls, inputTokens, outputTokens, costUsd }) => (
            <Row
              key={role}
              title={<span className={styles.capital}>{role}</span>}
              hint={`${formatCount(calls, 'call')} and ${formatCount(inputTokens + outputTokens, 'token')} this month`}
            >
              {formatMoney(costUsd)}
            </Row>
          ))}
        </Rows>
      )}
    </Section>
  );
}

export function BudgetPanel({ settings }: PanelProps): ReactNode {
  return (
    <Loaded query={useQuery('spend.summary', {})}>
      {(spend) => (
        <>
          <Section title="Budget" hint="It limits what Reverie does by itself. Chat is never held back.">
            <Rows>
              <TypedRow
                settings={settings}
                name="dailyBudget"
                label="Daily budget"
                hint="For consolidation, capture and dreams."
                unit="dollars"
              />
              <Used {...spend.budget} />
              <SwitchRow
                settings={settings}
                name="modelTitles"
                label="Name new conversations"
                hint="One short call to the cheap model. Otherwise each is called by its opening words."
              />
            </Rows>
          </Section>
          <Spend {...spend} />
        </>
      )}
    </Loaded>
  );
}
