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
import { Row, Rows, TypedRow } from '../controls/rows.tsx';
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

function Unpriced({ settings, budget, unpriced }: PanelProps & SpendSummary): ReactNode {
  const { usedTokens, limitTokens, reached } = budget.unpriced;
  const roles = Object.values(useQuery('providers.list', {}).data?.roles ?? {});
  if (unpriced.length === 0 && roles.every(({ usdPerMillion }) => usdPerMillion)) return null;
  return (
    <Section
      title="Models of unknown price"
      hint="No figure in dollars counts them. Enter a price beside a role in Brain."
    >
      <Rows>
        <TypedRow
          settings={settings}
          name="dailyTokens"
          label="Daily limit"
          hint="For background work on them."
          unit="tokens"
        />
        <Row
          title={`${formatNumber(usedTokens)} of ${formatCount(limitTokens, 'token')} used today`}
          hint={reached ? 'Background work on them is paused until tomorrow.' : 'It starts afresh at midnight.'}
        >
          <Progress
            className={styles.wide}
            label="Daily tokens used"
            share={reached ? 1 : usedTokens / limitTokens}
            colour={reached ? 'var(--warning)' : undefined}
          />
        </Row>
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
              <Used {...spend.budget} />
            </Rows>
          </Section>
          <Unpriced settings={settings} {...spend} />
          <Spend {...spend} />
        </>
      )}
    </Loaded>
  );
}
