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
    node.threadTitle,
    formatDate(node.createdAt),
    ARRIVALS[node.origin],
    node.status !== 'active' && STATUS_LABELS[node.status].toLowerCase(),
  ]
    .filter(Boolean)
    .join(' · ');
}

function covers(node: TraceNode, id: string): boolean {
  return node.sources.some((source) => source.id === id || covers(source, id));
}

/** An episode covers a whole stretch of talk, so it shows only the quoted messages in it until it is opened. */
function Sources({ of, quoted = [] }: { of: TraceNode; quoted?: TraceNode[] }): ReactNode {
  const [all, setAll] = useState(false);
  const episodes = of.sources.filter((source) => source.level === 'episode');
  const quotes = of.sources.filter((source) => source.quote !== null);
  const episodeOf = (quote: TraceNode): TraceNode | undefined => episodes.find((episode) => covers(episode, quote.id));
  const own = of.sources.filter((source) => source.quote === null || !episodeOf(source));
  const folded = of.level === 'episode' ? quoted : own.slice(0, SHOWN_AT_FIRST);
  const shown = all ? own : folded;
  const more = own.filter((source) => !shown.some(({ id }) => id === source.id)).length;
  if (shown.length + more + of.omitted === 0) return null;
  return (
    <ul className={styles.sources}>
      {shown.map((source) => (
        <li key={source.id}>
          <button type="button" className={styles.source} onClick={() => openBlock(source)}>
            <LevelIcon level={source.level} tier={source.tier} />
            <span>
              {source.quote === null ? <span className={styles.gist}>{source.preview}</span> : <q>{source.quote}</q>}
              <small>{caption(source)}</small>
            </span>
          </button>
          <Sources of={source} quoted={[...quoted, ...quotes].filter(({ id }) => covers(source, id))} />
        </li>
      ))}
      {more > 0 && (
        <li>
          <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
            {of.level === 'episode' ? 'Show all that it covers' : `Show ${more} more`}
          </Button>
        </li>
      )}
      {of.omitted > 0 && more === 0 && (
        <li className={styles.faint}>{formatCount(of.omitted, 'more source')}: open the one above to go on.</li>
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
      <Loaded query={trace}>
        {(root) => <Sources of={root} quoted={root.level === 'episode' ? root.sources : []} />}
      </Loaded>
      <p className={styles.faint}>{maker(block)}</p>
    </Part>
  );
}
