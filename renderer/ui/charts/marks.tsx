import { area, curveMonotoneX } from 'd3-shape';
import type { ReactNode } from 'react';
import { Chart, type ChartProps, type Layer } from './chart.tsx';

const WIDEST_BAR = 28;

export function BarChart(props: ChartProps): ReactNode {
  return (
    <Chart {...props}>
      {(layers, step) => {
        const width = Math.min(WIDEST_BAR, step * 0.7);
        return layers.map(({ name, colour, spans }) => (
          <g key={name} fill={colour}>
            {spans.map(({ x, top, bottom }, index) => (
              <rect key={index} x={x - width / 2} y={top} width={width} height={bottom - top} rx={2} />
            ))}
          </g>
        ));
      }}
    </Chart>
  );
}

const band = area<Layer['spans'][number]>()
  .curve(curveMonotoneX)
  .x(({ x }) => x)
  .y0(({ bottom }) => bottom)
  .y1(({ top }) => top);

export function AreaChart(props: ChartProps): ReactNode {
  return (
    <Chart {...props}>
      {(layers) =>
        layers.map(({ name, colour, spans }) => (
          <g key={name} fill={colour}>
            <path d={band(spans) ?? ''} fillOpacity={0.16} />
            <path d={band.lineY1()(spans) ?? ''} fill="none" stroke={colour} strokeWidth={1.5} />
            <circle cx={spans.at(-1)?.x} cy={spans.at(-1)?.top} r={spans.length > 0 ? 2.5 : 0} />
          </g>
        ))
      }
    </Chart>
  );
}
