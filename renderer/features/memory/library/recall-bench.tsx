import { FlaskConical, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Hit, Recalled } from '#shared/api/recall.ts';
import { LIMITS } from '#shared/limits.ts';
import type { Tier } from '#shared/memory.ts';
import {
  Callout,
  Checkbox,
  EmptyState,
  formatCount,
  formatDuration,
  formatPercent,
  Loaded,
  type Option,
  PageBody,
  SearchField,
  Segmented,
  TIER_LABELS,
  Toolbar,
  useDebounced,
  useQuery,
} from '../../../ui/index.ts';
import { BlockRow } from '../block-row.tsx';
import styles from './recall-bench.module.css';

const HITS = 20;
const TIERS: Option<Tier | 'any'>[] = [
  { value: 'any', label: 'Any' },
  { value: 'ltm', label: TIER_LABELS.ltm },
  { value: 'stm', label: TIER_LABELS.stm },
];
const SIGNALS = [
  { key: 'lexical', name: 'Lexical', hint: 'same words', colour: 'var(--starlight)' },
  { key: 'semantic', name: 'Semantic', hint: 'same meaning', colour: 'var(--accent-solid)' },
  { key: 'lifecycle', name: 'Life cycle', hint: 'its weight', colour: 'var(--success)' },
  { key: 'other', name: 'Other', hint: 'who, when', colour: 'var(--text-faint)' },
] as const;

function Shares({ shares }: Hit): ReactNode {
  return SIGNALS.map(({ key, name, colour }) => (
    <span key={key} className={styles.signal}>
      <span className="visually-hidden">{name} </span>
      {formatPercent(shares[key])}
      <span aria-hidden className={styles.track}>
        <i style={{ width: `${shares[key] * 100}%`, background: colour }} />
      </span>
    </span>
  ));
}

function Hits({ hits, ms, lexicalOnly, unembedded }: Recalled): ReactNode {
  return (
    <div className={styles.results}>
      {lexicalOnly && <Callout>There is no embedding model at work, so recall went by words alone.</Callout>}
      {!lexicalOnly && unembedded > 0 && (
        <Callout>{formatCount(unembedded, 'entry', 'entries')} not yet embedded can be found by words alone.</Callout>
      )}
      <div className={styles.heading}>
        <span aria-hidden>Score</span>
        <span role="status">
          {formatCount(hits.length, 'hit')} in {formatDuration(ms.embed + ms.search)}
        </span>
        {SIGNALS.map(({ key, name, hint }) => (
          <span key={key} aria-hidden>
            <b>{name}</b>
            {hint}
          </span>
        ))}
      </div>
      {hits.length === 0 && <EmptyState icon={SearchX} title="Nothing matches" />}
      <ol aria-label="Hits">
        {hits.map((hit) => (
          <li key={hit.id} className={styles.hit}>
            <b title="Score">{hit.score.toFixed(2)}</b>
            <BlockRow block={hit} />
            <Shares {...hit} />
          </li>
        ))}
      </ol>
    </div>
  );
}

export function RecallBench(): ReactNode {
  const [typed, setTyped] = useState('');
  const [tier, setTier] = useState<Tier | 'any'>('any');
  const [archived, setArchived] = useState(false);
  const cue = useDebounced(typed.trim(), 250);
  const recalled = useQuery(
    'recall.search',
    { cue, tier, archived, k: HITS },
    { enabled: cue !== '', keepPrevious: true },
  );
  return (
    <>
      <Toolbar>
        <SearchField
          label="Cue"
          placeholder="Type a cue, such as “where do I live?”"
          value={typed}
          maxLength={LIMITS.cueChars}
          className={styles.cue}
          onChange={setTyped}
        />
        <Segmented label="Tier" value={tier} options={TIERS} onChange={setTier} />
        <Checkbox checked={archived} onChange={setArchived}>
          Archived too
        </Checkbox>
      </Toolbar>
      <PageBody>
        {cue === '' ? (
          <EmptyState icon={FlaskConical} title="See what a question brings to mind">
            Each hit shows what share of its score came from its words, its meaning and its weight. Trying a cue changes
            nothing.
          </EmptyState>
        ) : (
          <Loaded query={recalled}>{(result) => <Hits {...result} />}</Loaded>
        )}
      </PageBody>
    </>
  );
}
