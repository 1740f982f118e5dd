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
  { key: 'lexical', name: 'Lexical', hint: 'the same words', colour: 'var(--starlight)' },
  { key: 'semantic', name: 'Semantic', hint: 'the same meaning', colour: 'var(--accent-solid)' },
  { key: 'lifecycle', name: 'Life cycle', hint: 'its weight', colour: 'var(--text-faint)' },
] as const;

function Shares({ hit, best }: { hit: Hit; best: number }): ReactNode {
  const whole = SIGNALS.reduce((sum, { key }) => sum + hit.signals[key], 0) || 1;
  const shares = SIGNALS.map((signal) => ({ ...signal, share: hit.signals[signal.key] / whole }));
  return (
    <div className={styles.shares}>
      <div aria-hidden className={styles.bar} style={{ width: `${(hit.score / best) * 100}%` }}>
        {shares.map(
          ({ key, share, colour }) => share > 0 && <i key={key} style={{ flex: share, background: colour }} />,
        )}
      </div>
      <p>
        {shares.map(({ key, name, share, colour }) => (
          <span key={key} title={`${name} signal ${hit.signals[key].toFixed(2)}`}>
            <i style={{ background: colour }} />
            <span className="visually-hidden">{name} </span>
            {formatPercent(share)}
          </span>
        ))}
      </p>
    </div>
  );
}

function Hits({ hits, ms, lexicalOnly, unembedded }: Recalled): ReactNode {
  const best = Math.max(...hits.map(({ score }) => score));
  return (
    <div className={styles.results}>
      {lexicalOnly && <Callout>There is no embedding model at work, so recall went by words alone.</Callout>}
      {!lexicalOnly && unembedded > 0 && (
        <Callout>{formatCount(unembedded, 'entry', 'entries')} not yet embedded can be found by words alone.</Callout>
      )}
      <div className={styles.legend}>
        <span role="status">
          {formatCount(hits.length, 'hit')} in {formatDuration(ms.embed + ms.search)}
        </span>
        {SIGNALS.map(({ key, name, hint, colour }) => (
          <span key={key}>
            <i style={{ background: colour }} />
            <b>{name}</b> {hint}
          </span>
        ))}
      </div>
      {hits.length === 0 && <EmptyState icon={SearchX} title="Nothing comes to mind" />}
      <ol aria-label="Hits">
        {hits.map((hit) => (
          <li key={hit.id} className={styles.hit}>
            <b title="Score">{hit.score.toFixed(2)}</b>
            <BlockRow block={hit} />
            <Shares hit={hit} best={best} />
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
            Each hit shows how much it owes to its words, its meaning and its weight. Trying a cue changes nothing.
          </EmptyState>
        ) : (
          <Loaded query={recalled}>{(result) => <Hits {...result} />}</Loaded>
        )}
      </PageBody>
    </>
  );
}
