import { type ReactNode, useMemo, useState } from 'react';
import { type DreamEvent, type Replay as Recording, STAGES } from '#shared/api/dream.ts';
import { Spinner, useHotkeys, useInspectedId } from '../../../ui/index.ts';
import { isUnderWay, STAGE_WORDS } from '../words.ts';
import { axisOf } from './axis.ts';
import { Constellation } from './constellation.tsx';
import { EventDetail } from './event-detail.tsx';
import styles from './replay.module.css';
import { Results } from './results.tsx';
import { type Result, resultsOf, trailOf } from './story.ts';
import { Timeline } from './timeline.tsx';
import { Transport } from './transport.tsx';
import { usePlayer } from './use-player.ts';

function whyNone({ dream, events }: Recording): string {
  if (dream.state !== 'done') return 'None so far.';
  return events.length === 0 ? 'There was nothing to dream about.' : 'It found nothing, which is a good result.';
}

export function Replay({ recording, autoplay }: { recording: Recording; autoplay: boolean }): ReactNode {
  const { dream, stages, events, blocks } = recording;
  const live = isUnderWay(dream);
  const axis = useMemo(() => axisOf(events), [events]);
  const player = usePlayer(axis, { live, autoplay });
  const [selectedId, setSelectedId] = useState<number | null>(null);
  const results = resultsOf(recording);
  const selected = results.find(({ first }) => first.id === selectedId);
  const trail = selected ? new Set(trailOf(events, selected.last).map(({ id }) => id)) : null;
  const played = events.slice(0, player.position);
  const coming = STAGES[stages.length];
  const inspecting = useInspectedId() !== null;
  useHotkeys({ Escape: () => setSelectedId(null) }, { enabled: selected !== undefined && !inspecting });

  const seekTo = (event: DreamEvent): void => player.seek(events.indexOf(event) + 1);
  const select = (result: Result): void => {
    setSelectedId(result === selected ? null : result.first.id);
    if (result !== selected) seekTo(result.last);
  };

  return (
    <>
      <Transport axis={axis} player={player} trail={trail}>
        {live && coming && (
          <span role="status">
            <Spinner />
            {dream.state === 'running' ? `${STAGE_WORDS[coming].doing}…` : 'Waiting for its turn…'}
          </span>
        )}
      </Transport>
      <Timeline axis={axis} logs={stages} live={live} player={player} trail={trail} />
      <div className={styles.panes}>
        <Constellation
          events={events}
          blocks={blocks}
          played={played}
          results={results}
          trail={trail}
          onSelect={select}
        />
        <Results
          results={results}
          played={played}
          selected={selected}
          trail={trail}
          none={whyNone(recording)}
          onSelect={select}
        />
        <EventDetail event={played.at(-1)} events={events} blocks={blocks} onSeek={seekTo} />
      </div>
    </>
  );
}
