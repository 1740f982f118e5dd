import type { ReactNode } from 'react';
import { type Excerpt, type Forgetting, isNothing, type Listed } from '#shared/api/forget.ts';
import { formatCount, formatDate, formatNumber, LevelIcon } from '../../ui/index.ts';
import styles from './preview.module.css';

interface GroupProps {
  title: string;
  listed: Listed;
  matches?: Forgetting['matches'];
}

function Match({ before, match, after }: Excerpt): ReactNode {
  return (
    <>
      {before}
      <mark>{match}</mark>
      {after}
    </>
  );
}

export function Group({ title, listed: { count, blocks }, matches }: GroupProps): ReactNode {
  if (count === 0) return null;
  return (
    <section aria-label={title}>
      <h3 className={styles.title}>
        {title} <span>{formatNumber(count)}</span>
      </h3>
      <ul className={styles.blocks}>
        {blocks.map(({ id, level, tier, role, speaker, preview, createdAt }) => (
          <li key={id}>
            <LevelIcon level={level} tier={tier} />
            <span className="truncate" title={preview}>
              {role === 'document' && speaker !== null && `${speaker}: `}
              {matches?.[id] ? <Match {...matches[id]} /> : preview}
            </span>
            <small>{formatDate(createdAt)}</small>
          </li>
        ))}
        {count > blocks.length && <li className={styles.note}>and {formatNumber(count - blocks.length)} more</li>}
      </ul>
    </section>
  );
}

function consequencesOf(plan: Forgetting): string[] {
  const { conversations, proposals, openItems, traces, episodes, backups, onlyInBackups } = plan;
  const removed = [
    conversations > 0 && formatCount(conversations, 'conversation'),
    proposals > 0 && formatCount(proposals, 'proposal'),
    openItems > 0 && `${formatCount(openItems, 'open item')} in Today`,
    traces > 0 && `${formatCount(traces, 'copy', 'copies')} in titles, names, quotes, drafts, logs or files`,
  ].filter(Boolean);
  return [
    removed.length > 0 && `Also removed: ${removed.join(', ')}.`,
    episodes > 0 && `${formatCount(episodes, 'summary', 'summaries')} will be written again without it.`,
    onlyInBackups > 0 && `It is only in ${formatCount(onlyInBackups, 'automatic backup')}.`,
    backups > 0 && 'It is taken out of the automatic backups, and the rest of each is kept.',
    'Backups and exports that you have saved yourself are not changed.',
  ].filter((sentence) => sentence !== false);
}

export function Preview({ plan, withSources }: { plan: Forgetting; withSources: boolean }): ReactNode {
  if (isNothing(plan)) return <p className={styles.note}>Nothing that is stored holds it.</p>;
  return (
    <>
      <div role="group" aria-label="What will be forgotten" tabIndex={0} className={styles.groups}>
        <Group title="To be forgotten" listed={plan.named} matches={plan.matches} />
        <Group title="Derived from it" listed={plan.derived} />
        <Group title="Answers that cite or repeat it" listed={plan.answers} />
        {!withSources && <Group title="Sources, which stay" listed={plan.sources} />}
      </div>
      <p className={styles.note}>{consequencesOf(plan).join(' ')}</p>
    </>
  );
}
