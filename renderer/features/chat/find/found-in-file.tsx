import type { ReactNode } from 'react';
import type { FoundInFile } from '#shared/api/chat.ts';
import type { Attachment } from '#shared/attachment.ts';
import { Button } from '../../../ui/index.ts';
import { viewFile } from '../attachments/viewer.tsx';
import styles from './find.module.css';

/** A file's words are not drawn in the conversation, so the first of them that match are shown beside it. */
export function FileMatch({ found, files }: { found: FoundInFile; files: readonly Attachment[] }): ReactNode {
  const { id, passage } = found;
  const file = files.find((each) => each.id === id);
  if (!file) return null;
  const where = passage && [
    passage.page !== null && `page ${passage.page}`,
    passage.times > 1 && `first of ${passage.times.toLocaleString()}`,
  ];
  return (
    <div className={styles.inFile} data-words={id}>
      <div>
        <b>{file.name}</b>
        {where && <small data-aside>{where.filter(Boolean).join(' · ')}</small>}
        {passage && <p>{passage.excerpt}</p>}
      </div>
      <Button size="sm" onClick={() => viewFile(file, passage?.id)}>
        Open
      </Button>
    </div>
  );
}
