import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DreamEvent, Replay } from '#shared/api/dream.ts';
import type { BlockPreview } from '#shared/memory.ts';
import { Badge, formatDate, formatPercent, LevelIcon, openInspector } from '../../../ui/index.ts';
import { STAGE_WORDS } from '../words.ts';
import { describe } from './describe.ts';
import styles from './event-detail.module.css';
import { entriesOf, ofKind } from './story.ts';

function Entry({ block, quote }: { block: BlockPreview; quote: string | null | undefined }): ReactNode {
  const { id, level, tier, preview, createdAt } = block;
  const start = quote ? preview.indexOf(quote) : -1;
  return (
    <li>
      <button type="button" className={styles.entry} onClick={() => openInspector(id)}>
        <LevelIcon level={level} tier={tier} />
        <span dir="auto">
          {quote && start >= 0 ? (
            <>
              {preview.slice(0, start)}
              <mark>{quote}</mark>
              {preview.slice(start + quote.length)}
            </>
          ) : (
            preview
          )}{' '}
          <small>{formatDate(createdAt)}</small>
        </span>
      </button>
    </li>
  );
}

interface EventDetailProps extends Pick<Replay, 'events' | 'blocks'> {
  event: DreamEvent | undefined;
  onSeek: (event: DreamEvent) => void;
}

/** The current event: what went in, beside what came out. */
export function EventDetail({ event, events, blocks, onSeek }: EventDetailProps): ReactNode {
  if (!event) {
    return (
      <p className={styles.start}>{events.length > 0 && 'Play, step or drag along the timeline to see each event.'}</p>
    );
  }
  const { title, text, note } = describe(event);
  const causes = events.filter(({ id }) => event.causeIds.includes(id));
  const finding = ofKind([event, ...causes], 'found')[0]?.finding;
  const confidence = finding?.confidence ?? null;

  return (
    <div className={styles.detail}>
      <section aria-label="Input" tabIndex={0}>
        <h2>Input</h2>
        <ul>
          {entriesOf(event)
            .flatMap((id) => blocks[id] ?? [])
            .map((block) => (
              <Entry
                key={block.id}
                block={block}
                quote={finding?.evidence.find(({ blockId }) => blockId === block.id)?.quote}
              />
            ))}
        </ul>
      </section>
      <ArrowRight aria-hidden />
      <section aria-label="Output" tabIndex={0}>
        <h2>Output of {STAGE_WORDS[event.stage].name.toLowerCase()}</h2>
        <div className={styles.badges}>
          <Badge tone="accent">{title}</Badge>
          {confidence !== null && <Badge>{formatPercent(confidence)} confident</Badge>}
        </div>
        {event.kind === 'staged' && finding && <p dir="auto">{finding.text}</p>}
        <p dir="auto">{event.kind === 'staged' ? <small>{text}</small> : text}</p>
        {note !== undefined && <small dir="auto">{note}</small>}
        {causes.length > 0 && (
          <div className={styles.causes}>
            <small>From</small>
            {causes.map((cause) => (
              <button key={cause.id} type="button" title={describe(cause).text} onClick={() => onSeek(cause)}>
                {events.indexOf(cause) + 1} · {describe(cause).title}
              </button>
            ))}
          </div>
        )}
      </section>
    </div>
  );
}
