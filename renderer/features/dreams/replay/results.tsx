import type { ReactNode } from 'react';
import type { DreamEvent } from '#shared/api/dream.ts';
import { formatCount } from '../../../ui/index.ts';
import { ProposalCard } from '../../review/index.ts';
import { STAGINGS } from '../words.ts';
import { describe } from './describe.ts';
import styles from './results.module.css';
import { type Fate, fateOf, type Result } from './story.ts';

const FATES: Record<Fate, string> = {
  pending: 'Waiting',
  approved: 'Accepted',
  rejected: 'Rejected',
  withdrawn: 'Withdrawn',
  'left-out': 'Left out',
  unchecked: 'Not checked yet',
};

const ADVICE = { approve: 'would accept it', reject: 'would reject it', leave: 'left it for you' } as const;

/** It may have been selected in the graph, with its row out of sight. */
function reveal(element: Element | null): void {
  element?.parentElement?.scrollIntoView({ block: 'nearest' });
}

function Opened({ result: { first, staging, proposal }, led }: { result: Result; led: number }): ReactNode {
  const advice = proposal?.state === 'pending' ? proposal.advice : null;
  return (
    <div ref={reveal} className={styles.opened}>
      {proposal ? <ProposalCard proposal={proposal} /> : <p dir="auto">{describe(first).text}</p>}
      {!proposal && staging !== null && <small>{STAGINGS[staging].why}</small>}
      {advice && (
        <small>
          The wake review {ADVICE[advice.decision]}: {advice.reason}
        </small>
      )}
      <small>{formatCount(led, 'event')} led here. Step to follow them.</small>
    </div>
  );
}

interface ResultsProps {
  results: readonly Result[];
  played: readonly DreamEvent[];
  selected: Result | undefined;
  trail: ReadonlySet<number> | null;
  /** What to say when there are none. */
  none: string;
  onSelect: (result: Result) => void;
}

export function Results({ results, played, selected, trail, none, onSelect }: ResultsProps): ReactNode {
  return (
    <section aria-label="Candidates and edges" className={styles.results}>
      <h2>Candidates and edges</h2>
      {results.length === 0 && <p className={styles.none}>{none}</p>}
      <ul>
        {results.map((result) => {
          const { title, text } = describe(result.first);
          const open = result === selected;
          return (
            <li key={result.first.id} data-ahead={!played.includes(result.first)}>
              <button type="button" aria-expanded={open} onClick={() => onSelect(result)}>
                <span className={styles.number} data-fate={fateOf(result)} data-kind={result.first.kind}>
                  {result.number}
                </span>
                <b>{title}</b>
                <small>{FATES[fateOf(result)]}</small>
                <span className={open ? 'visually-hidden' : styles.text} dir="auto">
                  {text}
                </span>
              </button>
              {open && <Opened result={result} led={(trail?.size ?? 1) - 1} />}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
