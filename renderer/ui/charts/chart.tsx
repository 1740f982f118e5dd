import { scaleLinear } from 'd3-scale';
import { type ReactNode, useState } from 'react';
import { formatNumber } from '../format.ts';
import { useWidth } from '../hooks.ts';
import styles from './chart.module.css';

interface Series {
  name: string;
  /** Such as `var(--level-core)`. */
  colour: string;
  /** One for each label. */
  values: readonly number[];
}

export interface ChartProps {
  label: string;
  labels: readonly string[];
  /** Stacked, the first at the bottom. */
  series: readonly Series[];
  height?: number;
  format?: (value: number) => string;
}

/** A series in pixels: for each label, its middle, and the bottom and top of this series' part of the stack. */
export interface Layer {
  name: string;
  colour: string;
  spans: { x: number; bottom: number; top: number }[];
}

const MARGIN = { top: 8, left: 44, bottom: 20 };
const LABEL_WIDTH = 72;

function stacked(series: readonly Series[], index: number): number {
  return series.reduce((sum, { values }) => sum + (values[index] ?? 0), 0);
}

/** The axes, legend and readout around a chart's marks, and the same figures as a table for screen readers. */
export function Chart({
  label,
  labels,
  series,
  height = 150,
  format = formatNumber,
  children,
}: ChartProps & { children: (layers: Layer[], step: number) => ReactNode }): ReactNode {
  const [ref, width] = useWidth();
  const [hovered, setHovered] = useState<number | null>(null);
  const step = Math.max(0, width - MARGIN.left) / Math.max(1, labels.length);
  const x = (index: number): number => MARGIN.left + (index + 0.5) * step;
  const highest = Math.max(0, ...labels.map((_, index) => stacked(series, index))) || 1;
  const y = scaleLinear([0, highest], [height - MARGIN.bottom, MARGIN.top]).nice(3);
  const whole = series.every(({ values }) => values.every(Number.isInteger));
  const labelEvery = Math.ceil(LABEL_WIDTH / Math.max(step, 1));
  const layers = series.map(({ name, colour }, depth) => ({
    name,
    colour,
    spans: labels.map((_, index) => ({
      x: x(index),
      bottom: y(stacked(series.slice(0, depth), index)),
      top: y(stacked(series.slice(0, depth + 1), index)),
    })),
  }));

  return (
    <figure ref={ref} aria-label={label} className={styles.chart}>
      <svg
        aria-hidden
        width="100%"
        height={height}
        onPointerLeave={() => {
          setHovered(null);
        }}
      >
        {y
          .ticks(3)
          .filter((tick) => !whole || Number.isInteger(tick))
          .map((tick) => (
            <g key={tick}>
              <line x1={MARGIN.left} x2="100%" y1={y(tick)} y2={y(tick)} />
              <text x={MARGIN.left - 6} y={y(tick)} dy="0.32em" textAnchor="end">
                {format(tick)}
              </text>
            </g>
          ))}
        {children(layers, step)}
        {labels.map((text, index) => (
          <g key={index}>
            {index % labelEvery === 0 && (
              <text x={x(index)} y={height - 4} textAnchor="middle">
                {text}
              </text>
            )}
            <rect
              className={styles.band}
              x={x(index) - step / 2}
              width={step}
              height={height - MARGIN.bottom}
              onPointerEnter={() => {
                setHovered(index);
              }}
            />
          </g>
        ))}
      </svg>
      <div aria-hidden className={styles.legend}>
        {series.map(({ name, colour, values }) => (
          <span key={name}>
            <i style={{ background: colour }} />
            {name} {hovered !== null && <b>{format(values[hovered] ?? 0)}</b>}
          </span>
        ))}
        {hovered !== null && <span className={styles.hovered}>{labels[hovered]}</span>}
      </div>
      <div className="visually-hidden">
        <table>
          <tbody>
            {labels.map((text, index) => (
              <tr key={index}>
                <th scope="row">{text}</th>
                {series.map(({ name, values }) => (
                  <td key={name}>{`${name}: ${format(values[index] ?? 0)}`}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
