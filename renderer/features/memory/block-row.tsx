import type { ReactNode } from 'react';
import type { BlockPreview } from '#shared/memory.ts';
import { LevelIcon, openInspector } from '../../ui/index.ts';
import styles from './memory.module.css';

interface BlockRowProps {
  block: BlockPreview;
  onOpen?: (block: BlockPreview) => void;
  /** On the right. */
  children?: ReactNode;
}

/** A block in a short list. It opens in the inspector unless told otherwise. */
export function BlockRow({ block, onOpen = ({ id }) => openInspector(id), children }: BlockRowProps): ReactNode {
  return (
    <button type="button" className={styles.blockRow} onClick={() => onOpen(block)}>
      <LevelIcon level={block.level} tier={block.tier} />
      <span className={styles.clamped}>{block.preview}</span>
      {children && <span className={styles.aside}>{children}</span>}
    </button>
  );
}
