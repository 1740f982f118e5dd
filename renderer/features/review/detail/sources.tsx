import { ArrowUpRight, UnfoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Passage, Turn } from '#shared/api/review.ts';
import type { Role } from '#shared/memory.ts';
import { Button, formatDate, IconButton, LEVELS, openBlock, Section, useHotkeys } from '../../../ui/index.ts';
import styles from './sources.module.css';

const SPEAKERS: Record<Role, string> = { user: 'You', assistant: 'Assistant', system: 'Reverie', document: 'Document' };

function Quoted({ text, quote }: Pick<Turn, 'text' | 'quote'>): ReactNode {
  const start = quote === null ? -1 : text.indexOf(quote);
  if (quote === null || start < 0) return text;
  return (
    <>
      {text.slice(0, start)}
      <mark>{quote}</mark>
      {text.slice(start + quote.length)}
    </>
  );
}

function Stretch({ passage: { title, turns } }: { passage: Passage }): ReactNode {
  const source = turns.find((turn) => turn.cited);
  if (!source) return null;
  return (
    <div className={styles.passage}>
      <div className={styles.heading}>
        <span className="truncate">{title ?? 'From memory'}</span>
        <time>{formatDate(source.createdAt)}</time>
        <IconButton
          size="sm"
          icon={ArrowUpRight}
          label={source.level === 'message' ? 'Open the conversation' : 'Inspect'}
          onClick={() => openBlock(source)}
        />
      </div>
      <ol>
        {turns.map(({ id, role, level, speaker, text, quote, cited }) => (
          <li key={id} className={styles.turn} data-cited={cited}>
            <span className="truncate">{speaker ?? (role === null ? LEVELS[level].label : SPEAKERS[role])}</span>
            <p dir="auto">
              <Quoted text={text} quote={quote} />
            </p>
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Sources({ passages, onMore }: { passages: Passage[]; onMore: () => void }): ReactNode {
  const more = passages.some((passage) => passage.more);
  useHotkeys({ c: onMore }, { enabled: more });
  if (passages.length === 0) return null;
  return (
    <Section
      title="Where it came from"
      actions={
        more && (
          <Button size="sm" variant="ghost" icon={UnfoldVertical} keys="c" repeats onClick={onMore}>
            More of the conversation
          </Button>
        )
      }
    >
      {passages.map((passage) => (
        <Stretch key={passage.turns.find((turn) => turn.cited)?.id} passage={passage} />
      ))}
    </Section>
  );
}
