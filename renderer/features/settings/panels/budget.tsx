import type { ReactNode } from 'react';
import type { SpendSummary } from '#shared/api/spend.ts';
import {
  Card,
  formatCount,
  formatMoney,
  formatNumber,
  Loaded,
  Progress,
  Section,
  useQuery,
} from '../../../ui/index.ts';
import { Row, Rows, SwitchRow, TypedRow } from '../controls/rows.tsx';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';

interface UsedProps {
  label: string;
  /** So much of so much. */
  amount: string;
  share: number;
  reached: boolean;
  /** What stops at the limit. */
  work: string;
}

function Used({ label, amount, share, reached, work }: UsedProps): ReactNode {
  return (
    <Row
      title={`${amount} used today`}
      hint={reached ? `${work} is paused until tomorrow.` : 'It starts afresh at midnight.'}
    >
      <Progress
        className={styles.wide}
        label={label}
        share={reached ? 1 : share}
        colour={reached ? 'var(--warning)' : undefined}
      />
    </Row>
  );
}

function Unpriced({ settings, tokenBudget, unpriced }: PanelProps & SpendSummary): ReactNode {
  const { usedTokens, limitTokens, reached } = tokenBudget;
  const roles = Object.values(useQuery('providers.list', {}).data?.roles ?? {});
  if (unpriced.length === 0 && roles.every(({ usdPerMillion }) => usdPerMillion)) return null;
  return (
    <Section title="Models of unknown price" hint="No figure in dollars counts them. Enter a price in Brain.">
      <Rows>
        <TypedRow
          settings={settings}
          name="dailyTokens"
          label="Daily limit"
          hint="For background work on them."
          unit="tokens"
        />
        <Used
          label="Daily tokens used"
          amount={`${formatNumber(usedTokens)} of ${formatCount(limitTokens, 'token')}`}
          share={usedTokens / limitTokens}
          reached={reached}
          work="Background work on them"
        />
        {unpriced.map(({ model, calls, tokens }) => (
          <Row
            key={model}
            title={model}
            hint={`${formatCount(calls, 'call')} and ${formatCount(tokens, 'token')} this month`}
          >
            Cost unknown
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

function Spend({ today, month, byRole, unpriced }: SpendSummary): ReactNode {
  return (
    <Section
      title="Spend"
      hint={`Chat and background work together, worked out from list prices${unpriced.length > 0 ? ', where those are known' : ''}.`}
    >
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
              <Used
                label="Daily budget used"
                amount={`${formatMoney(spend.budget.spentUsd)} of ${formatMoney(spend.budget.limitUsd)}`}
                share={spend.budget.spentUsd / spend.budget.limitUsd}
                reached={spend.budget.reached}
                work="Paid background work"
              />
              <SwitchRow
                settings={settings}
                name="modelTitles"
                label="Name new conversations"
                hint="One short call to the cheap model. Otherwise each is called by its opening words."
              />
            </Rows>
          </Section>
          <Unpriced settings={settings} {...spend} />
          <Spend {...spend} />
        </>
      )}
    </Loaded>
  );
}
