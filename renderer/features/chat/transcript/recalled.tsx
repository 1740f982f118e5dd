import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Answer, ChatMessage } from '#shared/api/chat.ts';
import { Level, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { Badge, formatCount, formatDate, LevelIcon } from '../../../ui/index.ts';
import { citationOrder, useOpenBlock } from './citation.tsx';
import styles from './fold.module.css';

/** Every memory that the model was shown for an answer, the cited ones first. */
export function Recalled({
  message: { text, madeBy },
  answer: { given, lexicalOnly },
}: {
  message: ChatMessage;
  answer: Answer;
}): ReactNode {
  const open = useOpenBlock();
  const cited = citationOrder(text, given);
  const place = (id: string): number => (cited.includes(id) ? cited.indexOf(id) : cited.length);
  const levels = Level.options.filter((level) => given.some((block) => block.level === level));
  const summary = [
    given.length === 0 ? 'Nothing recalled' : `Recalled ${formatCount(given.length, 'memory', 'memories')}`,
    cited.length > 0 && `${String(cited.length)} cited`,
    lexicalOnly && 'by words only',
  ];

  return (
    <details className={styles.fold}>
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
        <ul aria-label="Recalled memories">
          {given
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
      </div>
    </details>
  );
}
