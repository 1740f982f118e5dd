import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Answer, ChatMessage } from '#shared/api/chat.ts';
import { Level, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { Badge, Button, formatCount, formatDate, LevelIcon } from '../../../ui/index.ts';
import { citationOrder, useOpenBlock } from './citation.tsx';
import styles from './fold.module.css';
import { SentDialog } from './sent-dialog.tsx';

function Memories({
  label,
  blocks,
  cited,
  className,
}: {
  label: string;
  blocks: Answer['given'];
  cited: string[];
  className?: string;
}): ReactNode {
  const open = useOpenBlock();
  const place = (id: string): number => (cited.includes(id) ? cited.indexOf(id) : cited.length);
  if (blocks.length === 0) return null;
  return (
    <>
      <p className={styles.heading}>{label}</p>
      <ul aria-label={label} className={className}>
        {blocks
          .toSorted((a, b) => place(a.id) - place(b.id))
          .map((block) => (
            <li key={block.id}>
              <button type="button" title={block.preview} className={styles.recalled} onClick={() => open(block)}>
                <LevelIcon level={block.level} tier={block.tier} size={10} />
                <span className="truncate">
                  {block.speaker !== null && `${block.speaker}: `}
                  {block.preview}
                </span>
                {cited.includes(block.id) && <Badge tone="accent">Source {place(block.id) + 1}</Badge>}
                <time>{formatDate(block.createdAt)}</time>
              </button>
            </li>
          ))}
      </ul>
    </>
  );
}

/** Every memory that the model was shown for an answer, the cited ones first. */
export function Recalled({
  message: { id, text, madeBy },
  answer: { given, lexicalOnly },
}: {
  message: ChatMessage;
  answer: Answer;
}): ReactNode {
  // Standing memory is a long list by every answer, so it is drawn only when it is looked at.
  const [unfolded, setUnfolded] = useState(false);
  const [showsSent, setShowsSent] = useState(false);
  const cited = citationOrder(text, given);
  const standing = given.filter((block) => block.standing);
  const recalled = given.filter((block) => !block.standing);
  const levels = Level.options.filter((level) => given.some((block) => block.level === level));
  const summary = [
    given.length === 0 && 'Nothing recalled',
    standing.length > 0 && formatCount(standing.length, 'standing memory', 'standing memories'),
    recalled.length > 0 && `Recalled ${formatCount(recalled.length, 'memory', 'memories')}`,
    cited.length > 0 && `${String(cited.length)} cited`,
    lexicalOnly && 'by words only',
  ];

  return (
    <details className={styles.fold} onToggle={(event) => setUnfolded(event.currentTarget.open)}>
      <summary>
        <ChevronRight size={13} aria-hidden />
        {summary.filter(Boolean).join(' · ')}
        <span className={styles.levels}>
          {levels.map((level) => (
            <LevelIcon key={level} level={level} size={10} decorative />
          ))}
        </span>
        {madeBy === MADE_WITHOUT_MODEL && <Badge>Made without a model</Badge>}
      </summary>
      <div className={styles.inside}>
        {given.length === 0 && <p>No memory matched this message.</p>}
        {lexicalOnly && <p>The embedding model was not ready, so only matching words could be found, not meanings.</p>}
        <Memories label="Recalled memories" blocks={recalled} cited={cited} />
        {unfolded && <Memories label="Standing memory" blocks={standing} cited={cited} className={styles.standing} />}
        {madeBy !== MADE_WITHOUT_MODEL && (
          <Button size="sm" className={styles.sent} onClick={() => setShowsSent(true)}>
            Show exactly what was sent
          </Button>
        )}
        {showsSent && <SentDialog messageId={id} onClose={() => setShowsSent(false)} />}
      </div>
    </details>
  );
}
