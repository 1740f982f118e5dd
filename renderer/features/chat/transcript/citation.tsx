import { createContext, type ReactNode, use } from 'react';
import { citedIds, replaceCitations } from '#shared/citations.ts';
import type { BlockPreview } from '#shared/memory.ts';
import { formatDate, LevelIcon, LEVELS, Markdown, openBlock, openInspector, Tooltip } from '../../../ui/index.ts';
import styles from './citation.module.css';

/** Whether the conversation on screen would be erased by leaving it. */
export const Incognito = createContext(false);

export function useOpenBlock(): (block: BlockPreview) => void {
  return use(Incognito) ? ({ id }) => openInspector(id) : openBlock;
}

function Citation({ number, block }: { number: number; block: BlockPreview }): ReactNode {
  const open = useOpenBlock();
  const preview = (
    <span className={styles.preview}>
      <small>
        <LevelIcon level={block.level} tier={block.tier} size={10} decorative />
        {block.speaker ?? LEVELS[block.level].label} · {formatDate(block.createdAt)}
      </small>
      <span>{block.preview}</span>
    </span>
  );
  return (
    <Tooltip label={preview}>
      <button
        type="button"
        aria-label={`Source ${String(number)}: ${block.preview}`}
        className={styles.chip}
        onClick={() => open(block)}
      >
        <LevelIcon level={block.level} tier={block.tier} size={9} decorative />
        {number}
      </button>
    </Tooltip>
  );
}

/** Keeps a `!` before a citation from turning its link into an image. */
const WORD_JOINER = '\u2060';

/** `given` is null while the answer is being written, when its citations have not been checked yet. */
export function CitedText({ text, given }: { text: string; given: BlockPreview[] | null }): ReactNode {
  const ids = citationOrder(text, given);
  const linked = replaceCitations(text, (id) => (ids.includes(id) ? `${WORD_JOINER}[source](#${id})` : ''));

  function renderAnchor(id: string): ReactNode {
    const number = ids.indexOf(id) + 1;
    const block = given?.find((candidate) => candidate.id === id);
    if (number === 0) return null;
    return block ? <Citation number={number} block={block} /> : <span className={styles.chip}>{number}</span>;
  }

  return <Markdown text={linked} renderAnchor={renderAnchor} />;
}

/** A cited memory that has since been forgotten has no number. */
export function citationOrder(text: string, given: BlockPreview[] | null): string[] {
  return citedIds(text).filter((id) => given?.some((block) => block.id === id) ?? true);
}
