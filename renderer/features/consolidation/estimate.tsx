import type { ReactNode } from 'react';
import { type Estimate, type ImportChoice, RECENT_DAYS, type Workload } from '#shared/api/consolidation.ts';
import { formatCount, formatMoney, formatNumber, Loaded, useAction, useQuery } from '../../ui/index.ts';
import styles from './consolidation.module.css';

function describeCost({ calls, tokens, costUsd }: Workload, { dailyBudgetUsd, dailyTokens }: Estimate): string {
  if (dailyTokens !== null && calls > 0) return `Price unknown, about ${formatCount(tokens, 'token')}`;
  if (costUsd === 0) return calls === 0 ? 'No cost' : `No cost, ${formatCount(calls, 'call')}`;
  const price = costUsd < 0.01 ? 'Under $0.01' : `About ${formatMoney(costUsd)}`;
  return costUsd > dailyBudgetUsd && dailyBudgetUsd > 0
    ? `${price}, over ${formatNumber(Math.ceil(costUsd / dailyBudgetUsd))} days`
    : price;
}

function explain({ model, choice, all, recent, dailyBudgetUsd, dailyTokens, leavesFor }: Estimate): string {
  if (choice === 'none') return 'These stay searchable, and nothing is learnt from them. You can change your mind.';
  if (choice === 'recent' && recent.conversations === 0) return 'The recent ones are done. The rest stay searchable.';
  if (choice !== null) return 'This goes on in the background. What is learnt comes to Review.';
  if (model === null)
    return 'You can ask about them already. With no chat model, learning only picks out passages, so Reverie asks again, with a price, once you have one.';
  const limit = all.costUsd > 0 ? ` It spends at most ${formatMoney(dailyBudgetUsd)} a day.` : '';
  const cap = dailyTokens === null ? limit : ` It uses at most ${formatCount(dailyTokens, 'token')} a day.`;
  const where = leavesFor === null ? '' : ` They would be sent to ${leavesFor}.`;
  return `${model} would summarise them and propose memories for you to review.${cap}${where}`;
}

function Choices({ importId, estimate }: { importId: string; estimate: Estimate }): ReactNode {
  const choose = useAction('consolidation.choose');
  const size = ({ conversations }: Workload): string =>
    formatCount(conversations, 'conversation') + (estimate.choice === null ? '' : ' left');
  const options: [ImportChoice, string, string, string][] = [
    ['all', 'All', size(estimate.all), describeCost(estimate.all, estimate)],
    ['recent', `Its last ${RECENT_DAYS} days`, size(estimate.recent), describeCost(estimate.recent, estimate)],
    ['none', 'None', 'Keep for search only', 'No cost'],
  ];
  return (
    <div className={styles.choices}>
      {options.map(([choice, label, what, cost]) => (
        <button
          key={choice}
          type="button"
          aria-pressed={estimate.choice === choice}
          onClick={() => void choose.run({ importId, choice })}
        >
          <strong>{label}</strong> <span>{what}</span> <span>{cost}</span>
        </button>
      ))}
    </div>
  );
}

/** What it would cost to consolidate an import. Nothing is spent on one until the user has chosen here. */
export function ConsolidationEstimate({ importId }: { importId: string }): ReactNode {
  const query = useQuery('consolidation.estimate', { importId });
  return (
    <Loaded query={query}>
      {(estimate) =>
        estimate.all.conversations === 0 ? (
          estimate.choice !== null && <p className={styles.faint}>These conversations have been consolidated.</p>
        ) : (
          <section aria-label="Learn from these conversations" className={styles.estimate}>
            <h3>Learn from these conversations?</h3>
            <Choices importId={importId} estimate={estimate} />
            <p className={styles.faint}>{explain(estimate)}</p>
          </section>
        )
      }
    </Loaded>
  );
}
