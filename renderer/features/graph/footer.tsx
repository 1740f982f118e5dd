import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { GRAPH_NODES } from '#shared/api/explore.ts';
import type { Tier } from '#shared/memory.ts';
import { DAY, type Instant, startOfLocalDay } from '#shared/time.ts';
import { Button, formatCount, formatDate, formatNumber, Slider, useNow } from '../../ui/index.ts';
import type { Atlas, View } from './atlas.ts';
import styles from './graph.module.css';
import { isEdge, isWhole } from './picture.ts';
import type { Controls } from './use-exploration.ts';

interface FooterProps {
  view: View;
  map: Atlas;
  found: ReadonlySet<string> | null;
  controls: Controls;
  adjust: (change: Partial<Controls>) => void;
}

function TimeSlider({ earliestAt, controls: { asOf }, adjust }: FooterProps & { earliestAt: Instant }): ReactNode {
  const today = startOfLocalDay(useNow());
  const daysFromToday = (at: Instant): number => Math.round((startOfLocalDay(at) - today) / DAY);
  const endOfDay = (days: number): Instant => new Date(today).setDate(new Date(today).getDate() + days + 1) - 1;
  const first = daysFromToday(earliestAt);
  if (first >= 0) return null;
  const day = asOf === undefined ? 'Today' : formatDate(asOf);
  return (
    <span className={styles.time}>
      <History aria-hidden />
      <Slider
        label="Day"
        value={asOf === undefined ? 0 : daysFromToday(asOf)}
        valueText={day}
        min={first}
        max={0}
        onChange={(days) => adjust({ asOf: days === 0 ? undefined : endOfDay(days) })}
      />
      <span className={asOf === undefined ? undefined : styles.past}>{day}</span>
    </span>
  );
}

function census({ view, map: { pages, nodes, links, omitted }, found }: FooterProps): string {
  const conversations = nodes.filter((node) => node.conversation).length;
  const statements = nodes.filter(({ level }) => level === 'knowledge' || level === 'core');
  const inTier = (tier: Tier): number => statements.filter((node) => node.tier === tier).length;
  const atLevel = (level: string): number => nodes.filter((node) => node.level === level && !node.conversation).length;
  const counts: [number, string, string?][] = [
    [pages.length, 'page'],
    [inTier('ltm'), 'memory', 'memories'],
    [inTier('stm'), 'note'],
    [conversations, 'conversation'],
    [atLevel('episode'), 'episode'],
    [atLevel('message'), 'message'],
    [links.filter(isEdge).length, 'edge'],
  ];
  return [
    found && formatCount(found.size, 'hit'),
    ...counts.filter(([count]) => count > 0).map((count) => formatCount(...count)),
    omitted > 0 && `${isWhole(view) ? '' : 'at least '}${formatNumber(omitted)} left out`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Footer(props: FooterProps): ReactNode {
  const { map, controls, adjust } = props;
  return (
    <div className={styles.footer}>
      <span role="status" className="truncate">
        {census(props)}
      </span>
      {map.omitted > 0 && controls.limit < GRAPH_NODES.most && (
        <Button size="sm" variant="ghost" onClick={() => adjust({ limit: controls.limit + GRAPH_NODES.usual })}>
          Show more
        </Button>
      )}
      {map.earliestAt !== null && <TimeSlider {...props} earliestAt={map.earliestAt} />}
    </div>
  );
}
