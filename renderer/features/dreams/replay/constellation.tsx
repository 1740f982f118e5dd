import { type CSSProperties, type ReactNode, type RefCallback, useCallback, useMemo, useState } from 'react';
import type { DreamEvent, Replay } from '#shared/api/dream.ts';
import { formatCount, LEVELS, openInspector } from '../../../ui/index.ts';
import styles from './constellation.module.css';
import { describe } from './describe.ts';
import { fit, layOut, middleOf, type Point } from './layout.ts';
import { entriesOf, fateOf, ofKind, type Result } from './story.ts';

interface ConstellationProps extends Pick<Replay, 'events' | 'blocks'> {
  /** The events that have played. */
  played: readonly DreamEvent[];
  results: readonly Result[];
  trail: ReadonlySet<number> | null;
  onSelect: (result: Result) => void;
}

/** In less room than this, the whole picture shrinks, so that its marks do not crowd. */
const ROOMY = { width: 600, height: 330 } as const;
const LEAST_ZOOM = 0.7;

/** Gives a ref, and the width and height of the element that takes it. */
function useSize(): [RefCallback<Element>, { width: number; height: number }] {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: Element | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

function lines(segments: readonly (readonly Point[])[]): string {
  return segments.map((points) => `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`).join('');
}

function at({ x, y }: Point): CSSProperties {
  return { translate: `${x}px ${y}px` };
}

/** The dream so far, as a picture. All that it offers to the pointer, the panes beside it offer to the keyboard. */
export function Constellation({ events, blocks, played, results, trail, onSelect }: ConstellationProps): ReactNode {
  const [ref, { width, height }] = useSize();
  const layouts = useMemo(() => layOut(events), [events]);
  const [drawn, pairs, clusters] = [ofKind(played, 'drawn'), ofKind(played, 'paired'), ofKind(played, 'clustered')];
  const zoom = Math.max(LEAST_ZOOM, Math.min(1, width / ROOMY.width, height / ROOMY.height));
  const places = fit(clusters.length > 0 ? layouts.gathered : layouts.loose, width / zoom, height / zoom);
  const pointsOf = (keys: readonly (string | number)[]): Point[] => keys.flatMap((key) => places.get(key) ?? []);
  const related = pairs.filter((pair) => pair.related);
  const joined = new Set(related.flatMap(({ blockIds }) => blockIds));
  const current = played.at(-1);
  const inHand = current ? entriesOf(current) : [];
  const shown = results.filter(({ first }) => played.includes(first));
  const standing = (event: DreamEvent): Record<string, boolean | undefined> => ({
    'data-current': event === current,
    'data-trail': trail?.has(event.id),
  });
  const summary = [
    formatCount(drawn.length, 'entry', 'entries'),
    formatCount(related.length, 'related pair'),
    formatCount(clusters.length, 'cluster'),
  ].join(' · ');

  return (
    <div ref={ref} className={styles.sky}>
      {width > 0 && (
        <svg
          role="img"
          aria-label={`The dream so far: ${summary}`}
          viewBox={`0 0 ${width / zoom} ${height / zoom}`}
          data-gathered={clusters.length > 0}
        >
          {clusters.map((cluster) => (
            // A wide, round stroke between every two members fills their outline.
            <path
              key={cluster.id}
              className={styles.cluster}
              d={lines(pointsOf(cluster.blockIds).flatMap((a, index, all) => all.slice(index + 1).map((b) => [a, b])))}
              {...standing(cluster)}
            />
          ))}
          {pairs.map((pair) => (
            <path
              key={pair.id}
              className={pair.related ? styles.pair : styles.passed}
              d={lines([pointsOf(pair.blockIds)])}
              {...standing(pair)}
            />
          ))}
          {shown.map(({ first, last }) => (
            <path
              key={first.id}
              className={first.kind === 'linked' ? styles.edge : styles.evidence}
              d={lines(
                first.kind === 'linked'
                  ? [pointsOf(first.blockIds)]
                  : entriesOf(first).map((id) => pointsOf([first.id, id])),
              )}
              {...standing(current === last ? last : first)}
            />
          ))}
          {ofKind(events, 'drawn').map((event, index) => {
            const [id = ''] = event.blockIds;
            const [block, point] = [blocks[id], places.get(id)];
            if (!block || !point) return null;
            return (
              <g
                key={id}
                className={styles.entry}
                style={{ ...at(point), color: `var(${LEVELS[block.level].token})` }}
                data-light={joined.has(id) ? 'joined' : index < drawn.length ? 'drawn' : 'dark'}
                data-hollow={block.level === 'knowledge' && block.tier === 'stm'}
                {...standing(event)}
                data-current={inHand.includes(id)}
                onClick={() => openInspector(id)}
              >
                <title>{block.preview}</title>
                <circle r={10} />
                <path d={LEVELS[block.level].path} />
              </g>
            );
          })}
          {shown.map((result) => {
            const { first, last, number } = result;
            const points = pointsOf(first.kind === 'found' ? [first.id] : first.blockIds);
            if (points.length === 0) return null;
            return (
              <g
                key={first.id}
                className={styles.result}
                style={at(middleOf(points))}
                data-fate={played.includes(last) ? fateOf(result) : 'unchecked'}
                {...standing(current === last ? last : first)}
                onClick={() => onSelect(result)}
              >
                <title>{describe(first).text}</title>
                {first.kind === 'found' ? <circle r={10} /> : <rect x={-8} y={-8} width={16} height={16} rx={4} />}
                <text dy="0.35em">{number}</text>
              </g>
            );
          })}
        </svg>
      )}
      <p aria-hidden>{summary}</p>
    </div>
  );
}
