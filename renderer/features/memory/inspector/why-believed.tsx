import { Route } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TraceNode } from '#shared/api/memory.ts';
import { type Block, MADE_BY_USER, MADE_WITHOUT_MODEL, type Origin } from '#shared/memory.ts';
import {
  Button,
  formatCount,
  formatDate,
  LevelIcon,
  Loaded,
  navigate,
  openBlock,
  useQuery,
} from '../../../ui/index.ts';
import { graphPath, speakerOf, STATUS_LABELS } from '../words.ts';
import styles from './inspector.module.css';
import { Part } from './part.tsx';

const SHOWN_AT_FIRST = 5;

const ARRIVALS: Partial<Record<Origin, string>> = {
  import: 'imported',
  hook: 'from a coding session',
  mcp: 'from an MCP client',
};

function maker({ madeBy, origin }: Block): string {
  if (madeBy === MADE_BY_USER) return 'You wrote this yourself.';
  if (madeBy === MADE_WITHOUT_MODEL) return 'Made without a model.';
  if (origin === 'mcp') return 'Noted by an MCP client.';
  return madeBy === null ? 'Noted during live work.' : `Written by ${madeBy}.`;
}

function caption(node: TraceNode): string {
  return [
    node.level === 'message' && speakerOf(node),
    node.level === 'message' && node.threadTitle,
    node.level === 'episode' ? 'Summary' : formatDate(node.createdAt),
    ARRIVALS[node.origin],
    node.status !== 'active' && STATUS_LABELS[node.status].toLowerCase(),
  ]
    .filter(Boolean)
    .join(' · ');
}

function Sources({ of, isRoot = false }: { of: TraceNode; isRoot?: boolean }): ReactNode {
  const [all, setAll] = useState(false);
  // Below the top, an episode shows only what was quoted from it; the rest is a click away.
  const folded = of.level === 'episode' && !isRoot;
  const sources = folded ? of.sources.filter(({ quote }) => quote !== null) : of.sources;
  const shown = all ? sources : sources.slice(0, SHOWN_AT_FIRST);
  const more = sources.length - shown.length;
  const omitted = folded ? 0 : of.omitted;
  if (sources.length + omitted === 0) return null;
  return (
    <ul className={styles.sources}>
      {shown.map((source) => (
        <li key={source.id}>
          <button type="button" className={styles.source} onClick={() => openBlock(source)}>
            <LevelIcon level={source.level} tier={source.tier} />
            <span>
              {source.level === 'message' && source.quote !== null ? (
                <q>{source.quote}</q>
              ) : (
                <span className={styles.gist}>{source.preview}</span>
              )}
              <small>{caption(source)}</small>
            </span>
          </button>
          <Sources of={source} />
        </li>
      ))}
      {more > 0 && (
        <li>
          <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
            Show {more} more
          </Button>
        </li>
      )}
      {omitted > 0 && more === 0 && (
        <li className={styles.faint}>{formatCount(omitted, 'more source')}: open the one above to go on.</li>
      )}
    </ul>
  );
}

export function WhyBelieved({ block }: { block: Block }): ReactNode {
  const trace = useQuery('memory.trace', { id: block.id });
  const traceButton = (
    <Button size="sm" variant="ghost" icon={Route} onClick={() => navigate(graphPath('trace', block.id))}>
      Trace
    </Button>
  );
  return (
    <Part
      title={block.level === 'episode' ? 'What it sums up' : 'Why I believe this'}
      aside={Boolean(trace.data?.sources.length) && traceButton}
    >
      <Loaded query={trace}>{(root) => <Sources of={root} isRoot />}</Loaded>
      <p className={styles.faint}>{maker(block)}</p>
    </Part>
  );
}
