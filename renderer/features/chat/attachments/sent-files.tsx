import type { ReactNode } from 'react';
import type { Attachment } from '#shared/attachment.ts';
import { useQuery } from '../../../ui/index.ts';
import styles from './attachments.module.css';
import { FileCard } from './file-card.tsx';
import { viewFile } from './viewer.tsx';

const BOX = { width: 240, height: 180, least: 48 } as const;

/** It has its size before it has loaded, so that the conversation does not jump. */
function Thumbnail({ file: { id, name, width, height } }: { file: Attachment }): ReactNode {
  const source = useQuery('attachments.thumbnail', { id }).data;
  const scale = Math.min(1, BOX.width / (width ?? 1), BOX.height / (height ?? 1));
  const scaled = (side: number | null): number => Math.max(BOX.least, (side ?? 0) * scale);
  return (
    <span
      role="img"
      aria-label={name}
      title={name}
      className={styles.thumbnail}
      style={{ width: scaled(width), height: scaled(height) }}
    >
      {source && <img src={source} alt="" />}
    </span>
  );
}

export function SentFiles({ files }: { files: readonly Attachment[] }): ReactNode {
  if (files.length === 0) return null;
  return (
    <ul aria-label="Attached files" className={styles.sent}>
      {files.map((file) => (
        <li key={file.id}>
          <button type="button" onClick={() => viewFile(file)}>
            {file.kind === 'image' ? <Thumbnail file={file} /> : <FileCard name={file.name} file={file} />}
          </button>
        </li>
      ))}
    </ul>
  );
}
